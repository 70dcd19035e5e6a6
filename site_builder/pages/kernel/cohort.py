"""One cohort's evidence, as templates/kernel/evidence.html shows it."""

from collections.abc import Container, Sequence
from functools import cached_property
from itertools import groupby

from markupsafe import Markup

from site_builder import words
from site_builder.analysis.checks.of_cohorts import pairing_of
from site_builder.analysis.cohorts.places import doubts
from site_builder.analysis.cohorts.verdicts import failure_tally
from site_builder.analysis.results import Cohort, Result, measured, metric_title
from site_builder.pages import chart_data
from site_builder.pages.axis import Axis
from site_builder.pages.kernel import marks, markup, run_facts
from site_builder.pages.kernel.figures import Figures
from site_builder.pages.kernel.notices import title_of
from site_builder.pages.kernel.run_facts import Fact
from site_builder.units import figure, listed


class CohortView:
    """`stated` holds the warnings, and the codes of the notes, that the page gives once."""

    def __init__(self, cohort: Cohort, stated: Container[object], *, is_sure: bool) -> None:
        self.cohort, self._stated, self._is_sure = cohort, stated, is_sure
        self.figures = Figures(cohort)
        self._estimates = [result.estimate for result in cohort.current if result.estimate]
        self.timed = len(self._estimates)
        self._marks: dict[str, str] = {}
        self.has_speedups = any(result.speedup for result in cohort.passed)
        self.warnings = [w for w in cohort.warnings if w.severity != "note" and w not in stated]

    @cached_property
    def axis(self) -> Axis:
        return marks.axis_for(self._estimates)

    def scale_of(self, axis: Axis) -> str:
        scale = ", log scale" if axis.log else ""
        return f"{self.figures.unit.name}{scale} · {self.cohort.metric.better} is better"

    def mark(self, result: Result) -> str:
        """The panel shows the same one."""
        if result.id not in self._marks:
            self._marks[result.id] = marks.mark(measured(result), self.axis)
        return self._marks[result.id]

    @cached_property
    def ticks(self) -> list[tuple[str, str]]:
        return self.axis.ticks(self.figures.unit.size)

    @property
    def table_head(self) -> Markup:
        return markup.table_head(self._headings(), self.scale_of(self.axis), self.ticks)

    def _headings(self) -> tuple[str, ...]:
        """Of the columns of figures. One that would be empty has none."""
        cohort, metric, estimates = self.cohort, self.cohort.metric, self._estimates
        statistic = metric.statistic if metric_title([cohort]) != metric.name else "value"
        has_range = any(e.extent or len(e.figures.quantiles) > 1 for e in estimates)
        ratio = "Against the best" if len(cohort.contenders) > 1 else ""
        return (
            statistic.capitalize(),
            f"95% interval of the {statistic}" if any(e.interval for e in estimates) else "",
            "Range of single runs" if has_range else "",
            "Against the baseline" if self.has_speedups else ratio,
        )

    @property
    def facts(self) -> Markup:
        return markup.facts(self._facts[0])

    @property
    def tags(self) -> list[str]:
        cohort = self.cohort
        codes = {code: None for result in cohort.verdict.leaders for code in doubts(result)}
        tally = [failure_tally(cohort.failed)] if cohort.failed and cohort.passed else []
        return [*map(title_of, codes), *tally]

    @property
    def best(self) -> str:
        leaders = self.cohort.verdict.leaders
        return self.figures.amount(measured(leaders[0]).value) if leaders else ""

    @cached_property
    def samples(self) -> chart_data.Chart | None:
        is_set_up = self.cohort.metric.role == "setup"
        return None if is_set_up else chart_data.samples_chart(self.cohort, self.figures.unit)

    @cached_property
    def experiment(self) -> dict[str, object] | None:
        return _experiment(self.cohort)

    def matrix_cells(self, columns: Sequence[str]) -> Markup:
        return markup.matrix_cells(self.cohort, self.figures, self.standings, columns)

    def rows(self, runs: range) -> Markup:
        cohort, current, own_facts = self.cohort, self.cohort.current, self._facts[1]
        mixed = any(warning.code == "mixed-software" for warning in cohort.warnings)
        rows = []
        for at in runs:
            result = current[at]
            warnings = markup.unstated(result, self._stated)
            name = markup.name_cell(result, cohort, self.figures, warnings, with_software=mixed)
            cells = self._cells(result) if result.estimate else markup.failure_cells(result)
            facts = [*((title_of(w.code), w.message) for w in warnings), *own_facts[at]]
            rows.append(
                markup.run_row(result, self._places.get(result.rank, "–"), name, cells, facts)
            )
        return Markup("\n".join(rows))

    def failures(self, runs: range) -> int:
        return sum(not result.estimate for result in self.cohort.current[runs.start : runs.stop])

    def earlier(self, results: Sequence[Result]) -> list[tuple[str, Markup]]:
        return [
            (name, markup.earlier_rows(own, self.figures, self._stated))
            for name, own in groupby(results, lambda result: result.name)
        ]

    @cached_property
    def _facts(self) -> tuple[list[Fact], list[list[Fact]]]:
        return run_facts.shared_and_own(self.cohort.current, self.cohort.metric, self.figures.unit)

    @cached_property
    def _places(self) -> dict[int | None, str]:
        """By rank, as in a race: six that share the first are each `=1`, and the next is `7`."""
        places: dict[int | None, str] = {}
        for position, result in enumerate(self.cohort.passed, start=1):
            if result.rank:
                earlier = places.get(result.rank)
                places[result.rank] = f"={earlier.lstrip('=')}" if earlier else str(position)
        return places

    @cached_property
    def standings(self) -> dict[str, str]:
        return markup.standings(self.cohort, is_sure=self._is_sure)

    def _cells(self, result: Result) -> str:
        estimate, figures = measured(result), self.figures
        if self.has_speedups:
            ratio = markup.against_baseline(result, self.cohort)
        else:
            ratio = markup.text(self.standings.get(result.id, ""))
        return (
            f"<td>{figures.amount_html(estimate.value)}<td>{figures.interval(estimate)}"
            f"<td>{figures.spread(estimate)}<td>{ratio}<td>{self.mark(result)}"
        )


def _experiment(cohort: Cohort) -> dict[str, object] | None:
    pairing, paired = pairing_of(cohort), cohort.paired
    if not pairing:
        return None
    return {
        "differences": listed(pairing.differing_artifacts, 12),
        "ratios": paired and [(number, figure(ratio, 4)) for number, ratio in paired.ratios[:200]],
        "median": paired and figure(paired.median, 4),
        "interval": paired and paired.interval and words.ratio_span(*paired.interval),
        "chart": chart_data.paired_chart(paired) if paired and len(paired.ratios) > 1 else None,
    }
