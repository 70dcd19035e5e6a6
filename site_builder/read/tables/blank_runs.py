"""What a table's rows say of their runs, as far as the figures."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache, lru_cache, partial

from msgspec.structs import replace

from site_builder.model import Metric, Run, Workload
from site_builder.read.decode import Place
from site_builder.read.decode.column import Column
from site_builder.read.decode.dates import evident_order
from site_builder.read.decode.numbers import MISSING, Numbers
from site_builder.read.plain.collector import RunCollector
from site_builder.read.reading import Reading
from site_builder.read.tables.absences import Absences
from site_builder.read.tables.cells import Cells
from site_builder.read.tables.fields import Fields
from site_builder.read.tables.headings import heading
from site_builder.read.tables.lanes import Key, Lane
from site_builder.read.tables.layout import FIGURE, IGNORE, NAMED_VARIANT, UNIT, Layout, Series
from site_builder.read.tables.outcomes import Outcomes
from site_builder.units import Quantity

# Makes a run that of a particular tool, before it has its measurement.
Adapt = Callable[[Run], Run]

_MOST_REMEMBERED = 50_000


class BlankRuns:
    def __init__(self, layout: Layout, reading: Reading, adapt: Adapt | None) -> None:
        table, outcomes = layout.table, Outcomes(reading.rule.statuses)
        self.layout, self.adapt = layout, adapt
        lists = {s.sources["samples"].column for s in layout.series if "samples" in s.sources}
        derived = [c for c in layout.having(IGNORE) if heading(table.title(c)).quantity]
        measured = [column for column in layout.having(FIGURE) if column not in lists] + derived
        # JSON and Parquet hold numbers, which we have written with a point.
        self.numbers = Numbers(table, reading.rule.decimal if table.delimiter else ".", measured)
        self.cells = Cells(layout, self.numbers, outcomes)
        self.absences = Absences(table, reading)
        self.fields = Fields(layout, self.numbers, outcomes, reading)
        dates = (table.cells[column] for column in layout.having("observed_at", "committed_at"))
        self.collector = RunCollector(reading, evident_order(d for cells in dates for d in cells))
        self.stamps = next((table.cells[c] for c in layout.having("observed_at")), None)
        self._workload = lru_cache(_MOST_REMEMBERED)(partial(_workload_of, self.fields, reading))

    def lanes(self) -> list[Lane]:
        series = self.layout.series or [Series()]
        return [Lane(one, self._plain_samples(one), self.layout) for one in series]

    def keys(self) -> Iterator[tuple[Key, Key]]:
        """Each row's fields and parameters. A check that one sample failed is failed by its run."""
        fields, table = self.fields, self.layout.table
        keys = zip(table.keys(fields.columns), table.keys(fields.parameters), strict=True)
        if self.layout.wide or self.stamps or not fields.verdicts:
            return keys
        named = table.keys(
            [c for c in fields.columns if c not in fields.verdicts] + [*fields.parameters]
        )
        rows = list(zip(named, keys, strict=True))
        kinds = {key[0] for _, key in rows}
        bad = {own for own in kinds if fields.fails(dict(zip(fields.columns, own, strict=True)))}
        failed = {run: key for run, key in rows if key[0] in bad}
        return (failed.get(run, key) for run, key in rows)

    def _plain_samples(self, series: Series) -> Column:
        is_sampled = list(series.sources) == ["time"] and self.is_plain(series)
        return self.layout.table.cells[series.main.column] if is_sampled else []

    def is_plain(self, series: Series) -> bool:
        """Whether a bare number in its column needs nothing from the rest of the table."""
        is_plain = not (self.cells.half_digit or self.layout.having(UNIT))
        return is_plain and self.numbers.mark(series.main.column) != ","

    def blank(self, lane: Lane, cells: Key, row: int) -> tuple[Run, int | None]:
        if cells not in lane.runs:
            if len(lane.runs) > _MOST_REMEMBERED:
                lane.runs.clear()
            lane.runs[cells] = self._blank_run(
                cells, lane.series, Place(self.layout.table.lines[row])
            )
        return lane.runs[cells]

    def unmeasured(self, lane: Lane, key: tuple[Key, Key], row: int) -> tuple[Run, int | None]:
        """A row's run but for its figures, and the number of samples behind them."""
        run, count = self.blank(lane, key[0], row)
        stamp = self.stamp(row) if self.stamps else None
        run = replace(run, workload=self._workload(run.workload, key[1]), observed_at=stamp)
        return self.adapt(run) if self.adapt else run, count

    def _blank_run(self, cells: Key, series: Series, place: Place) -> tuple[Run, int | None]:
        by_column = dict(zip(self.fields.columns, cells, strict=True))
        fields, doubt = self.fields.of(by_column, series)
        run = self.collector.blank_run(fields, place, self.layout.tool.protocol)
        if notes := self.fields.notes(by_column):
            run = replace(run, details=replace(run.details, notes=run.details.notes + notes))
        if variant := by_column.get(NAMED_VARIANT):
            run = replace(run, implementation=f"{run.implementation} ({variant})")
        if series.sources and (measured := series.main.quantity):
            run = replace(run, metric=self.metric(series, measured))
        if doubt and run.status == "passed":
            run = replace(run, details=replace(run.details, unranked=doubt))
        return run, (count := fields.get("count")) and int(count)

    def metric(self, series: Series, measured: Quantity) -> Metric:
        # A rate beside its range does not say which statistic it is.
        unknown = measured.name != "latency" and len(series.sources) > 1
        return metric_of(measured, "reported" if unknown else self.layout.tool.statistic)

    def stamp(self, row: int) -> datetime | None:
        text = self.stamps[row] if self.stamps else ""
        return None if text.lower() in MISSING else self.collector.moment(text)


def _workload_of(fields: Fields, reading: Reading, rest: Workload, cells: Key) -> Workload:
    """`rest` is what the rule, the title and the other fields say of the work."""
    own, token = fields.workload(cells)
    if not (own or token):
        return rest
    others = {name: value for name, value in rest.parameters if name not in own}
    return reading.workload(own | others, token)


@cache
def metric_of(measured: Quantity, statistic: str) -> Metric:
    return Metric(measured.name, statistic, measured.unit, measured.better)
