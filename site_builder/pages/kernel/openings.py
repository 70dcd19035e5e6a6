"""What a kernel's page opens with: a sentence and a matrix for one machine, and their charts.

Every opening lies on the first page, for the controls to choose among. Whatever has no room there
is still among the runs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from site_builder import urls
from site_builder.analysis.cohorts.panels import Panel, by_setting, grouped, panels_of
from site_builder.analysis.cohorts.sweeps import Series, series_of
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.results import Cohort, metric_title
from site_builder.analysis.scoreboard.leads import disagree, kernel_lead
from site_builder.analysis.scoreboard.overall import Ranking, ranking_of
from site_builder.analysis.summaries import CohortSummary, count_of
from site_builder.export.workloads import setting_key
from site_builder.model import Metric
from site_builder.pages import chart_data
from site_builder.pages.kernel import sentences
from site_builder.pages.kernel.controls import Choices, addresses_of, controls_for
from site_builder.pages.kernel.labels import (
    host_notes,
    protocol_notes,
    workload_labels,
)
from site_builder.pages.kernel.matrix import MOST_COLUMNS, Matrix, matrix_of
from site_builder.pages.kernel.sentences import Sentence
from site_builder.pages.kernel.shapes import dense_sweeps
from site_builder.published.workloads import WorkloadTable
from site_builder.units import amount
from site_builder.words import device_name

# Of a page's rows.
_ROWS = 240
_CELLS_IN_A_ROW = 10
_FEWEST_IN_A_MATRIX = 7
_MOST_RANKED = 100
_MOST_ROOFLINES = 8


class SweepChart(NamedTuple):
    axis: str
    # What its workloads share, if they are not all of the matrix's.
    fixed: str
    chart: chart_data.Chart


@dataclass
class Opening:
    """Like workloads of one host, protocol and metric."""

    # Its panel is shown until another is chosen.
    first: Cohort
    summaries: Sequence[CohortSummary]
    # The parameters that its workloads share, and the names of those that differ.
    fixed: Mapping[str, str]
    varying: Sequence[str]
    # What was measured, such as `rows=4096` and `median latency`.
    workload: str
    measure: str
    sentence: Sentence
    ranking: Ranking | None = None
    is_contest: bool = False
    matrix: Matrix | None = None
    sweep: SweepChart | None = None
    # Who leads over all the workloads of its setting, if there are more than these.
    overall: str = ""

    @property
    def titled(self) -> list[tuple[Cohort, str]]:
        """The cohorts that it offers a panel for, `first` first."""
        if self.matrix:
            rows = sorted(self.matrix.rows, key=lambda row: row.cohort is not self.first)
            return [(row.cohort, row.title) for row in rows]
        return [(self.first, self.first.workload.label if self.varying else "")]

    @property
    def best(self) -> str:
        """Of a lone workload."""
        only = self.summaries[0]
        value = count_of(self.summaries) == 1 and only.leaders and only.outcomes[0].value
        return amount(value, only.metric.unit) if value else ""

    @property
    def rows(self) -> float:
        """How many of a page's rows it is worth."""
        ranked = min(len(self.ranking.rows), _MOST_RANKED) / 4 if self.ranking else 0
        cells = len(self.matrix.rows) * _width(self.matrix) if self.matrix else 0
        return 1 + ranked + cells / _CELLS_IN_A_ROW + (self.sweep.chart.rows if self.sweep else 0)


class Machines(NamedTuple):
    """The openings that differ only in where, or how, they were measured."""

    # Their places among all, in order of hardware.
    numbers: list[int]
    disagree: bool
    # The doubt that all their sentences have, if they do.
    shared_doubt: str


class Openings:
    def __init__(
        self,
        cohorts: Sequence[Cohort],
        summaries: Sequence[CohortSummary],
        table: WorkloadTable,
        *,
        dense: bool,
    ) -> None:
        """Of a dense kernel, `cohorts` are only those that are published whole."""
        current = [cohort for cohort in cohorts if not cohort.outdated and cohort.current]
        self._settings: dict[object, list[CohortSummary]] = defaultdict(list)
        for summary in summaries:
            self._settings[setting_key(summary)].append(summary)
        self.summaries = {summary.id: summary for summary in summaries}
        self._overall: dict[object, str] = {}
        self.all: list[Opening] = []
        self.machines: list[Machines] = []
        self.rooflines = [] if dense else list(_rooflines(current))
        self.rows = sum(chart.rows for _, chart in self.rooflines)
        for alike in self._of_dense(current, table) if dense else self._of_matrices(current):
            self._add(alike)
        shown = sum(len(own.titled) for own in self.all)
        self.left_out = 0 if dense else len(current) - shown
        self.notes = host_notes({own.first.host for own in self.all})
        self.protocols = protocol_notes([own.first for own in self.all])
        choices = self._choices()
        self.addresses = addresses_of(choices)
        names = {own.first.host.id: self.name_of(own.first.host) for own in self.all}
        self.controls = controls_for(choices, names)

    def name_of(self, host: KnownHost) -> str:
        return " · ".join(filter(None, (device_name(host.hardware), self.notes[host.id])))

    def workload_of(self, opening: Opening) -> list[tuple[str, bool]]:
        """Each part of its description, and whether a control shows that already."""
        keys = {control.key for control in self.controls}
        shown = {f"{n}={value}" for n, value in opening.fixed.items() if urls.parameter(n) in keys}
        return [(part, part in shown) for part in opening.workload.split(", ") if part]

    def setting_of(self, opening: Opening) -> int:
        """Its place among the settings of the table of workloads."""
        return list(self._settings).index(setting_key(opening.summaries[0]))

    def _add(self, alike: Iterator[Opening]) -> None:
        start = len(self.all)
        for opening in alike:
            self.rows += opening.rows
            opening.overall = self._over_its_setting(opening)
            self.all.append(opening)
        numbers = sorted(range(start, len(self.all)), key=lambda at: self.all[at].first.host.order)
        if len(numbers) > 1:
            leads = [kernel_lead(self.all[at].summaries) for at in numbers]
            doubts = {self.all[at].sentence.doubt for at in numbers}
            shared_doubt = doubts.pop() if len(doubts) == 1 else ""
            self.machines.append(Machines(numbers, disagree(leads), shared_doubt))

    def _of_matrices(self, current: list[Cohort]) -> Iterator[Iterator[Opening]]:
        set_up = [cohort for cohort in current if cohort.metric.role == "setup"]
        costs = [Panel(own, swept=False) for own in grouped(set_up, lambda c: c.metric)]
        return map(self._on_each_machine, [*panels_of(current), *costs])

    def _on_each_machine(self, panel: Panel) -> Iterator[Opening]:
        """The best measured comes first."""
        for cohorts in sorted(by_setting(panel.cohorts), key=_how_well_measured, reverse=True):
            room = int((_ROWS - self.rows) * _CELLS_IN_A_ROW / (MOST_COLUMNS + 1))
            if room >= min(len(cohorts), _FEWEST_IN_A_MATRIX):
                yield self._opening(cohorts)

    def _opening(self, cohorts: list[Cohort]) -> Opening:
        summaries = [self.summaries[cohort.id] for cohort in cohorts]
        labels, first = workload_labels(cohorts), cohorts[0]
        about = summaries, labels.fixed, labels.varying, labels.shared, metric_title(cohorts)
        if len(cohorts) == 1:
            return Opening(first, *about, sentences.of_one(summaries[0], first.verdict.text))
        ranking = ranking_of(summaries)
        matrix = matrix_of(cohorts, labels, ranking)
        del matrix.rows[int((_ROWS - self.rows) * _CELLS_IN_A_ROW / _width(matrix)) :]
        sweeps = [series for series in series_of(cohorts) if series.axis]
        series = sweeps[0] if len(sweeps) == 1 and first.metric.role != "setup" else None
        is_contest = bool(ranking and ranking.leaders and not matrix.columns)
        if ranking and is_contest:
            sentence = sentences.of_contest(summaries, ranking)
        else:
            axis = series.axis if series and len(series.cohorts) == len(cohorts) else None
            noun = "size" if axis else "workload"
            sentence = sentences.of_many(
                summaries, ranking, noun, partial(sentences.where_along, axis)
            )
        sweep = _sweep_chart(series, len(cohorts)) if series else None
        first = _bearing_out(sentence, [row.cohort for row in matrix.rows]) or first
        return Opening(first, *about, sentence, ranking, is_contest, matrix, sweep)

    def _of_dense(self, current: list[Cohort], table: WorkloadTable) -> Iterator[Iterator[Opening]]:
        whole = {cohort.id: cohort for cohort in current}
        of_setting = {setting_key(self.summaries[cohort.id]): cohort for cohort in current}

        def opening(fixed: dict[str, str], summaries: list[CohortSummary]) -> Opening:
            stand_in = of_setting[setting_key(summaries[0])]
            ranking = ranking_of(summaries)
            sentence = sentences.of_many(
                summaries, ranking, "workload", partial(sentences.where_along, None)
            )
            with_panels = [whole[own.id] for own in summaries if own.id in whole] or [stand_in]
            first = _bearing_out(sentence, with_panels) or with_panels[0]
            workload = ", ".join(f"{name}={value}" for name, value in fixed.items())
            measure = metric_title([first])
            return Opening(
                first, summaries, fixed, table.sizes, workload, measure, sentence, ranking
            )

        settings = [own for key, own in self._settings.items() if key in of_setting]
        for fixed, on_each in dense_sweeps(settings, table):
            yield (opening(fixed, own) for own in on_each if self.rows < _ROWS)

    def _over_its_setting(self, opening: Opening) -> str:
        key = setting_key(opening.summaries[0])
        every = self._settings[key]
        if not opening.ranking or len(every) == len(opening.summaries):
            return ""
        if key not in self._overall and (ranking := ranking_of(every)):
            finding = sentences.of_ranking(ranking, every[0].metric)
            self._overall[key] = (
                f"Over all {ranking.workloads:,} workloads of this machine, {finding}."
            )
        return self._overall.get(key, "")

    def _choices(self) -> list[Choices]:
        metrics = {(own.first.metric.name, own.first.metric.unit) for own in self.all}
        units = Counter(name for name, _ in metrics)

        def named(metric: Metric) -> str:
            return metric.name if units[metric.name] == 1 else f"{metric.name} ({metric.unit})"

        return [
            Choices(own.first.host.id, named(own.first.metric), own.fixed, own.varying, protocol)
            for own, protocol in zip(self.all, self.protocols, strict=True)
        ]


def _bearing_out(sentence: Sentence, cohorts: Sequence[Cohort]) -> Cohort | None:
    ids = {summary.id for summary in sentence.evidence}
    return next((cohort for cohort in cohorts if cohort.id in ids), None)


def _width(matrix: Matrix) -> int:
    return 1 + (len(matrix.columns) or 4)


def _how_well_measured(cohorts: list[Cohort]) -> tuple[bool, int, int]:
    has_rivals = any(len(cohort.contenders) > 1 for cohort in cohorts)
    estimates = [result.estimate for cohort in cohorts for result in cohort.contenders]
    return has_rivals, len(estimates), sum(bool(own and own.interval) for own in estimates)


def _sweep_chart(series: Series, workloads: int) -> SweepChart:
    fixed = workload_labels(series.cohorts).shared if len(series.cohorts) < workloads else ""
    return SweepChart(series.axis or "", fixed, chart_data.sweep_chart(series))


def _rooflines(current: list[Cohort]) -> Iterator[tuple[KnownHost, chart_data.Chart]]:
    placed = [cohort for cohort in current if any(result.peak for result in cohort.contenders)]
    for cohorts in grouped(placed, lambda cohort: cohort.host)[:_MOST_ROOFLINES]:
        if chart := chart_data.roofline_chart(cohorts):
            yield cohorts[0].host, chart
