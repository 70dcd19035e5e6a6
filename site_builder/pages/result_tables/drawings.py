"""A table's figures as the data of one of the Altair charts, as a view in static/charts/ has it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from site_builder import words
from site_builder.analysis.cohorts.sweeps import Series, by_merit, series_of
from site_builder.analysis.results import Result, measured
from site_builder.analysis.worklog import Entry
from site_builder.pages.axis import needs_log
from site_builder.pages.chart_data.chart import MOST_SERIES
from site_builder.pages.result_tables.by_revision import RevisionTable, revision_label, subject_of
from site_builder.pages.result_tables.by_workload import Showing, WorkloadRows
from site_builder.pages.result_tables.measures import Measure
from site_builder.pages.result_tables.table import Cell
from site_builder.units import display_unit, shortened

_MOST_ROWS = 60
_ROW_HEIGHT = 26
_SWEEP_HEIGHT = 300
_LONGEST_LABEL = 56
_MOST_LABELLED_SIZES = 8
# A peak that lies further above every figure would squeeze them together.
_REACH_OF_A_PEAK = 4
# A picture cannot be zoomed, but a linear axis is the easier to read.
_LOG_FROM = 15

Row = dict[str, Any]


class Drawing(NamedTuple):
    spec: str
    # A row's `slot` is its implementation's place in `names`.
    datasets: dict[str, list[Row]]
    names: Sequence[str]
    # The title of each axis, whether it is logarithmic, and any ticks.
    axes: dict[str, dict[str, Any]]
    height: int
    # Of each row of a chart of dots.
    labels: Sequence[str] = ()

    @property
    def key(self) -> str:
        """What its marks mean."""
        rows = self.datasets["rows"]
        is_sweep = self.spec == "sweep"
        parts = {
            "Points are measured, and lines only join them.": is_sweep,
            f"{'Bands' if is_sweep else 'Bars'} are 95% intervals.": any(
                row["low"] for row in rows
            ),
            "Large points lead.": any(row.get("leads") for row in rows),
            f"A faint dot {words.IN_DOUBT}.": any(row.get("doubted") for row in rows),
        }
        return " ".join(text for text, holds in parts.items() if holds)


class _Scale:
    """Turns runs into heights on one axis."""

    def __init__(self, measure: Measure, results: Sequence[Result], reference: str = "") -> None:
        """With a `reference`, heights are speed-ups over that."""
        self._measure, self._as_speedups = measure, bool(reference)
        numbers = [number for result in results if (number := measure.number(result))] or [1]
        unit = display_unit(measure.unit, math.sqrt(min(numbers) * max(numbers)))
        self._size, self._unit = unit.size, "×" if reference else unit.name
        is_named = measure.heading == measure.unit
        self._title = measure.unit if is_named else f"{measure.heading} ({unit.name})"
        self.peaks = [peak for peak in measure.peaks if peak[0] < _REACH_OF_A_PEAK * max(numbers)]
        if reference:
            is_speed = all(result.run.metric.is_speed for result in results)
            noun = "Speed-up over" if is_speed else "Saving against"
            self._title = f"{noun} {shortened(reference, _LONGEST_LABEL)} (×)"
            self.peaks = []

    def heights(self, result: Result | None, speedup: float | None) -> tuple[float | None, ...]:
        """The figure, and the two ends of its interval."""
        if self._as_speedups or not result or not result.value:
            return speedup if self._as_speedups else None, None, None
        if not (number := self._measure.number(result)):
            return None, None, None
        height, interval = number / self._size, measured(result).interval
        if not interval or not interval[0] > 0:
            return height, None, None
        # A rate is high where its time is low.
        way = -1 if result.run.metric.unit == "ns" != self._measure.unit else 1
        return height, *sorted(height * (end / result.value) ** way for end in interval)

    def axis(self, heights: Sequence[float | None]) -> dict[str, Any]:
        known = [*filter(None, heights), *(peak for peak, _ in self.peaks)] or [1]
        is_wide = max(known) / min(known) >= _LOG_FROM
        return {"title": self._title, "unit": self._unit, "log": is_wide}


class _Dots:
    """A row for each thing, with a dot for each of its figures and a few words at its end."""

    def __init__(self, scale: _Scale, names: Sequence[str]) -> None:
        self._scale, self._names = scale, names
        self._labels: list[str] = []
        self._dots: list[Row] = []
        self._remarks: list[Row] = []

    def add_row(self, label: str, remark: str = "", *, is_fault: bool = False) -> None:
        self._remarks.append({"row": len(self._labels), "label": remark, "fault": is_fault})
        self._labels.append(shortened(label, _LONGEST_LABEL))

    def add_dot(
        self, name: str, result: Result | None, speedup: float | None, *, is_doubted: bool
    ) -> None:
        x, low, high = self._scale.heights(result, speedup)
        if x:
            slot = self._names.index(name) if self._names else 0
            dot = {"row": len(self._labels) - 1, "slot": slot, "doubted": is_doubted}
            self._dots.append(dot | {"x": x, "low": low, "high": high})

    def drawing(self) -> Drawing:
        peaks = [{"x": peak, "label": label} for peak, label in self._scale.peaks]
        datasets = {"rows": self._dots, "remarks": self._remarks, "peaks": peaks}
        axes = {"x": self._scale.axis([dot["x"] for dot in self._dots])}
        return Drawing(
            "dots", datasets, self._names, axes, _ROW_HEIGHT * len(self._labels), self._labels
        )


def revisions_drawing(table: RevisionTable) -> Drawing:
    """Of the newest rows. The baseline has a dot of its own on each."""
    entries, baseline = table.worklog.entries[-_MOST_ROWS:], table.worklog.baseline
    shown = [entry for own in entries for entry in (own, own.reference) if entry and entry.value]
    reference = (baseline or "the first revision") if table.as_speedups else ""
    scale = _Scale(table.measure, [entry.result for entry in shown if entry.result], reference)
    ours = table.names[0] if len(table.names) == 1 else "the row's own"
    dots = _Dots(scale, [ours, baseline] if baseline else [ours])
    for entry in entries:
        name = entry.implementation if len(table.names) > 1 else ""
        label = _joined(name, revision_label(entry), subject_of(entry))
        is_fault = entry.is_doubted or bool(entry.failed)
        dots.add_row(label, _remark_on(entry, table), is_fault=is_fault)
        if baseline and (other := entry.reference) and other.value:
            dots.add_dot(baseline, other.result, 1, is_doubted=other.is_doubted)
        dots.add_dot(ours, entry.result, _speedup_of(entry), is_doubted=entry.is_doubted)
    return dots.drawing()


def _remark_on(entry: Entry, table: RevisionTable) -> str:
    checks = table.correctness(entry)
    return _joined(
        _with_unit(table.figure(entry), entry.result, table.measure),
        table.compared(entry.against_reference if table.as_speedups else entry.against_last),
        checks.text if checks.tone and entry.value else "",
        words.IN_DOUBT if entry.doubts else "",
    )


def _speedup_of(entry: Entry) -> float | None:
    if entry.against_reference:
        return entry.against_reference.ratio
    return 1 if entry.value and not entry.reference else None


def workloads_drawing(rows: WorkloadRows) -> Drawing:
    """Lines for a sweep, and otherwise dots."""
    results = [showing.result for row in rows.showings for showing in row if showing.result]
    reference = rows.baselines[0] if len(rows.baselines) == 1 else "the baseline"
    scale = _Scale(rows.measure, results, reference if rows.as_speedups else "")
    if len(rows.cohorts) == 1:
        return _ranking(rows, scale)
    series, *others = series_of(rows.cohorts)
    best = set(by_merit(Series(rows.cohorts), MOST_SERIES // 2)[:MOST_SERIES])
    names = [name for name in rows.names if name in best]
    if series.axis and not others:
        return _sweep(rows, series, names, scale)
    dots = _Dots(scale, names)
    for cohort, showings in list(zip(rows.cohorts, rows.showings, strict=True))[:_MOST_ROWS]:
        faults = [f"{own.name}: {own.status}" for own in showings if own.is_fault]
        remark = shortened("; ".join(faults), _LONGEST_LABEL)
        dots.add_row(rows.labels.own[cohort.workload.key], remark, is_fault=True)
        for showing in showings:
            if showing.name in best:
                dots.add_dot(
                    showing.name, showing.result, showing.speedup, is_doubted=showing.is_doubted
                )
    return dots.drawing()


def _ranking(rows: WorkloadRows, scale: _Scale) -> Drawing:
    dots = _Dots(scale, ())
    for showing in rows.showings[0][:_MOST_ROWS]:
        figure = _with_unit(rows.figure(showing), showing.result, rows.measure)
        remark = _joined(figure, rows.remark(showing), _doubt(showing))
        dots.add_row(showing.name, remark, is_fault=showing.is_fault or showing.is_doubted)
        dots.add_dot(showing.name, showing.result, showing.speedup, is_doubted=showing.is_doubted)
    return dots.drawing()


def _doubt(showing: Showing) -> str:
    if not showing.outcome or not showing.is_doubted:
        return ""
    return "wrong at another size" if showing.outcome.is_wrong else words.IN_DOUBT


def _sweep(rows: WorkloadRows, series: Series, names: Sequence[str], scale: _Scale) -> Drawing:
    showings = dict(zip([cohort.id for cohort in rows.cohorts], rows.showings, strict=True))
    points = []
    for size, cohort in zip(series.sizes, series.cohorts, strict=True):
        for showing in showings[cohort.id]:
            if showing.name in names:
                # A missing point breaks the line, which would otherwise cross a failure.
                y, low, high = scale.heights(showing.result, showing.speedup)
                leads = bool(showing.outcome and showing.outcome.place == "best")
                point = {
                    "slot": names.index(showing.name),
                    "leads": leads and not showing.is_doubted,
                }
                points.append(point | {"x": size, "y": y, "low": low, "high": high})
    sizes = series.sizes
    across: dict[str, Any] = {"title": series.axis, "log": needs_log(sizes[0], sizes[-1])}
    if len(sizes) <= _MOST_LABELLED_SIZES:
        across["ticks"] = sizes
    peaks = [{"y": peak, "label": label} for peak, label in scale.peaks]
    axes = {"x": across, "y": scale.axis([point["y"] for point in points])}
    return Drawing(
        "sweep", {"rows": points, "changes": [], "peaks": peaks}, names, axes, _SWEEP_HEIGHT
    )


def _with_unit(figure: Cell, result: Result | None, measure: Measure) -> str:
    has_number = result and result.value and measure.number(result)
    return (
        f"{figure.text} {measure.unit}"
        if has_number and measure.heading == measure.unit
        else figure.text
    )


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
