"""The sentence that a kernel's page opens with, for any of its workloads."""

from collections.abc import Sequence
from functools import partial

from site_builder.analysis.cohorts.sizes import is_size
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.scoreboard.overall import ranking_of
from site_builder.analysis.summaries import CohortSummary, count_of
from site_builder.pages.kernel import sentences
from site_builder.pages.result_tables.by_workload import MOST_COLUMNS
from site_builder.units import listed

# A page tells these above its sentence.
_DOUBTS = {
    "example": "These figures are made up.",
    "suspect-workload": "Its inputs probably differed between machines.",
}


def finding_in(cohorts: Sequence[CohortSummary]) -> str:
    """They share a kernel, a host, a protocol and a metric."""
    if count_of(cohorts) == 1:
        sentence = sentences.of_one(cohorts[0], _why_no_winner(cohorts[0]))
    elif (ranking := ranking_of(cohorts)) and ranking.leaders and len(ranking.rows) > MOST_COLUMNS:
        sentence = sentences.of_contest(cohorts, ranking)
    else:
        axis = _axis_of(cohorts)
        noun = "size" if axis else "workload"
        sentence = sentences.of_many(cohorts, ranking, noun, partial(sentences.where_along, axis))
    doubts = [text for code, text in _DOUBTS.items() if any(code in c.flags for c in cohorts)]
    return " ".join(filter(None, (sentence.head + sentence.rest, sentence.trouble, *doubts)))


def _why_no_winner(cohort: CohortSummary) -> str:
    reasons = [f"{o.name} ({STATUS_WORDS[o.status]})" for o in cohort.outcomes if not o.value]
    reasons += [f"{absence.name} ({absence.why})" for absence in cohort.absences]
    return f"No winner: {listed(reasons)}." if reasons else "No winner."


def _axis_of(cohorts: Sequence[CohortSummary]) -> str | None:
    """A size that tells them all apart."""
    if any(cohort.alike for cohort in cohorts):
        # As on the page of a long sweep.
        return None
    workloads = [dict(own.parameters) for cohort in cohorts for own in cohort.workloads]
    for name in workloads[0]:
        sizes = {workload.get(name) for workload in workloads}
        if name != "seed" and len(sizes) == len(workloads) and all(map(is_size, sizes)):
            return name
    return None
