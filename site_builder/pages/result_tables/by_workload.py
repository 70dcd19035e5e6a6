"""One setting's cohorts as a table: each implementation's newest figure at each workload."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder import words
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS, failure_text
from site_builder.analysis.results import Cohort, Result, metric_title
from site_builder.analysis.summaries import CohortSummary, Outcome
from site_builder.identity import natural_key
from site_builder.pages.kernel.labels import workload_labels
from site_builder.pages.kernel.markup import standings
from site_builder.pages.kernel.sentences import is_sure
from site_builder.pages.kernel.versions import versions_that_count
from site_builder.pages.result_tables.measures import Measure
from site_builder.pages.result_tables.table import (
    Cell,
    Column,
    Table,
    serious,
    title_of,
    words_column,
)

MOST_COLUMNS = 8
# Nobody reads a longer table.
_MOST_WORKLOADS = 200


class Showing(NamedTuple):
    """How one implementation did in one cohort."""

    name: str
    # Both are present exactly when it has a figure that is ranked.
    outcome: Outcome | None = None
    result: Result | None = None
    # How it stands to the best, in the words of the kernel's page.
    standing: str = ""
    # Otherwise why not: in a word or two, and then in full.
    status: str = "not timed"
    reason: str = ""
    is_fault: bool = False

    @property
    def is_doubted(self) -> bool:
        return bool(self.outcome and self.outcome.doubted)

    @property
    def speedup(self) -> float | None:
        return self.result.speedup if self.result else None


def showings_in(
    cohort: Cohort, summary: CohortSummary, names: Sequence[str], *, as_rates: bool = False
) -> list[Showing]:
    """One for each of `names`, best first. Code that is wrong elsewhere comes after the rest."""
    results = {result.name: result for result in cohort.contenders}
    said, showings = standings(cohort, is_sure=is_sure(summary), as_rates=as_rates), {}
    for outcome in sorted(summary.outcomes, key=lambda own: (not own.value, own.is_wrong)):
        name = outcome.name
        if result := results.get(name):
            showings[name] = Showing(name, outcome, result, said.get(result.id, ""), "passed")
        else:
            why = failure_text(outcome.status, outcome.reason) if outcome.reason else ""
            showings[name] = Showing(
                name, status=STATUS_WORDS[outcome.status], reason=why, is_fault=True
            )
    for absence in summary.absences:
        why = "" if absence.reason == absence.why else absence.reason
        showings[absence.name] = Showing(absence.name, status=absence.why, reason=why)
    return [*showings.values(), *(Showing(name) for name in names if name not in showings)]


class WorkloadRows:
    """`names` are all that the setting has, on these workloads or on others."""

    def __init__(
        self,
        cohorts: Sequence[tuple[Cohort, CohortSummary]],
        names: Sequence[str],
        measure: Measure,
        *,
        as_speedups: bool = False,
    ) -> None:
        self.all_workloads = len(cohorts)
        self.labels = workload_labels(cohort for cohort, _ in cohorts)
        self._versions = versions_that_count(summary for _, summary in cohorts)
        cohorts = cohorts[:_MOST_WORKLOADS]
        self.cohorts = [cohort for cohort, _ in cohorts]
        self.measure, self.as_speedups = measure, as_speedups
        self.baselines = list({c.baseline.name: None for c in self.cohorts if c.baseline})
        self.names = sorted(names, key=lambda name: (name not in self.baselines, natural_key(name)))
        self.showings = [
            showings_in(*pair, self.names, as_rates=measure.unit != cohorts[0][0].metric.unit)
            for pair in cohorts
        ]
        self._metric = self.cohorts[0].metric
        cautions = [_cautions(cohort) for cohort in self.cohorts]
        self._shared_cautions = [text for text in cautions[0] if all(text in c for c in cautions)]

    def table(self, kernel_name: str, setting: str, finding: str, notes: Sequence[str]) -> Table:
        is_matrix = len(self.cohorts) > 1 and len(self.names) <= MOST_COLUMNS
        columns = self._matrix() if is_matrix else self._list()
        unit = self.measure.heading if is_matrix and self.measure.unit != self._metric.unit else ""
        basis = metric_title(self.cohorts)
        basis = f"{unit}, by {basis}" if unit else basis
        title = title_of(kernel_name, self.cohorts[0], setting, self.labels.shared, basis)
        return Table(title, columns, finding, [*self._shared_cautions, *notes])

    def _matrix(self) -> Iterator[Column]:
        """A row for each workload, and a column for each implementation."""
        yield from self._workload_columns(self.cohorts)
        rows = [{showing.name: showing for showing in row} for row in self.showings]
        for name in self.names:
            cells = [self.figure(row[name])._replace(remark=self.remark(row[name])) for row in rows]
            yield Column(name, cells, has_figures=True)

    def remark(self, showing: Showing) -> str:
        standing = showing.standing
        if not self.as_speedups:
            return standing
        is_behind = showing.outcome and showing.outcome.place == "behind"
        parts = self._speedup(showing), "" if is_behind else standing
        return ", ".join(filter(None, parts))

    def _list(self) -> Iterator[Column]:
        """A row for each implementation at each workload, best first."""
        rows = [
            (cohort, showing)
            for cohort, showings in zip(self.cohorts, self.showings, strict=True)
            for showing in showings
        ]
        if len(self.cohorts) > 1:
            yield from self._workload_columns([cohort for cohort, _ in rows])
        yield words_column("Implementation", (showing.name for _, showing in rows))
        yield Column(self.measure.heading, [self.figure(s) for _, s in rows], has_figures=True)
        yield words_column("Against the best", (showing.standing for _, showing in rows))
        baseline = self.baselines[0] if len(self.baselines) == 1 else "its baseline"
        if self.as_speedups or any(c.contenders[:1] != (c.baseline,) for c in self.cohorts):
            yield words_column(f"Against {baseline}", (self._speedup(s) for _, s in rows))

    def _workload_columns(self, cohorts: Sequence[Cohort]) -> Iterator[Column]:
        """Under its one parameter's name, if that is all that differs."""
        heading, labels = "Workload", [self.labels.own[c.workload.key] for c in cohorts]
        if len(varying := self.labels.varying) == 1:
            prefix = f"{varying[0]}="
            if all(label.startswith(prefix) for label in labels):
                heading, labels = varying[0], [label.removeprefix(prefix) for label in labels]
        cells = [
            Cell(label, footnotes=tuple(t for t in _cautions(c) if t not in self._shared_cautions))
            for c, label in zip(cohorts, labels, strict=True)
        ]
        yield Column(heading, cells)

    def figure(self, showing: Showing) -> Cell:
        name, outcome, result = showing.name, showing.outcome, showing.result
        if not (outcome and result):
            footnotes = (f"{name}: {showing.reason}",) if showing.reason else ()
            return Cell(
                showing.status, tone="fault" if showing.is_fault else "", footnotes=footnotes
            )
        return Cell(
            self.measure.text(result),
            tone="fault" if outcome.doubted else "best" if outcome.place == "best" else "",
            footnotes=tuple(
                f"{name}: {text}" for text in (*serious(result.warnings), *self._version(outcome))
            ),
        )

    def _version(self, outcome: Outcome) -> Iterator[str]:
        """It is named only where the implementation has a newer one at another workload."""
        older = self._versions.get(outcome.name, [])[1:]
        if any(version == outcome.revision for version, _ in older):
            yield f"This is of {outcome.revision}, the last version that timed it."

    def _speedup(self, showing: Showing) -> str:
        if not (outcome := showing.outcome):
            return ""
        if outcome.kind == "baseline":
            return "baseline"
        if not outcome.speedup:
            return ""
        return words.compared(outcome.speedup, self._metric, tie=outcome.kind == "tie")


def _cautions(cohort: Cohort) -> list[str]:
    return [warning.message for warning in cohort.warnings if warning.severity != "note"]
