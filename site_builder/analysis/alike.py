"""Finds the cohorts that differ only in their sizes and figures, so that one can speak for all."""

from collections.abc import Sequence

import numpy as np

from site_builder.analysis.checks.of_table import may_have_peak
from site_builder.analysis.cohorts.sizes import is_size
from site_builder.analysis.judging import Judged
from site_builder.analysis.summaries import Alike
from site_builder.columns import Ints, Mask, grouped, lineups, members, places_in
from site_builder.model import Workload


def alike_cohorts(judged: Judged, marked: Mask) -> list[Ints]:
    """The marked cohorts, in sets. Whatever a summary says in words is the same within a set."""
    if not marked.any():
        return []
    table, cohorts = judged.table, judged.table.cohorts
    numbers = np.flatnonzero(marked)
    rows = np.flatnonzero(marked[table.cohort] & judged.is_shown)
    sets = grouped(
        lineups(_kinds_of_run(judged)[rows], table.cohort[rows]).of_row,
        cohorts.kernel[numbers],
        cohorts.setting[numbers],
        cohorts.workload[numbers].map(_without_sizes),
        judged.placing.verdict[numbers],
        judged.history.is_outdated[numbers],
        judged.held[numbers],
    )
    return [numbers[own] for own in members(sets.of_row, np.arange(len(numbers)))]


def _kinds_of_run(judged: Judged) -> Ints:
    table, runs, ranking = judged.table, judged.table.runs, judged.ranking
    position = np.zeros(len(table), np.intp)
    position[ranking.contenders] = 1 + places_in(table.cohort[ranking.contenders])
    # What is said of a share of the peak depends on the figure itself.
    is_unique = np.where(may_have_peak(table), 1 + np.arange(len(table)), 0)
    return grouped(
        *(table.name, runs.implementation, runs.status, runs.reason, runs.details),
        *(runs.observed_at, table.table.origins, runs.is_timed, table.figures.has_interval),
        *(judged.is_current, judged.exclusion, judged.warnings, is_unique),
        *(position, judged.placing.is_leader, judged.placing.place, judged.placing.outcome),
    ).of_row


def _without_sizes(workload: Workload) -> tuple[object, ...]:
    parameters = [name if is_size(value) else (name, value) for name, value in workload.parameters]
    return bool(workload.key), bool(workload.label), *parameters


def figures_of(judged: Judged, sets: Sequence[Ints]) -> dict[str, Alike]:
    """By the id of each set's first cohort."""
    table, ranking, figures = judged.table, judged.ranking, judged.table.figures
    first_contender = np.cumsum(ranking.rivals) - ranking.rivals
    place = np.zeros(table.cohort_count, np.intp)
    place[judged.exists] = places_in(table.cohorts.kernel[judged.exists])
    found = {}
    for numbers, first_id in zip(sets, table.cohorts.ids([own[0] for own in sets]), strict=True):
        # A row for each cohort, and a column for each of its contenders.
        rivals = np.arange(ranking.rivals[numbers[0]])
        rows = ranking.contenders[first_contender[numbers, np.newaxis] + rivals]
        found[first_id] = Alike(
            places=place[numbers],
            workloads=table.cohorts.workload.at(numbers),
            value=figures.value[rows],
            low=figures.low[rows],
            high=figures.high[rows],
            behind=ranking.behind.ratio[rows],
            speedup=ranking.speedup.ratio[rows],
        )
    return found
