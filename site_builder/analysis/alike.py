"""Finds the cohorts that differ only in their sizes and figures, so that one can speak for all."""

from collections.abc import Mapping, Sequence

import numpy as np

from site_builder.analysis.checks.of_table import may_have_peak
from site_builder.analysis.cohorts.sizes import size_names
from site_builder.analysis.judging import Judged
from site_builder.analysis.summaries import Alike, FigureColumns
from site_builder.columns import (
    ROW_NUMBER,
    Ints,
    Mask,
    grouped,
    in_order,
    lineups,
    narrowed,
    parts_of,
    places_in,
    sort_key,
)
from site_builder.model import Workload

# The names of each kernel's sizes, by its number.
_Sizes = Mapping[int, set[str]]


def sizes_by_kernel(judged: Judged, marked: Mask) -> _Sizes:
    """Of the kernels that have a marked cohort."""
    table = judged.table
    numbers = np.unique(table.cohorts.kernel[marked]).tolist()
    return {number: size_names([table.kernels[number].workloads.pairs()]) for number in numbers}


def alike_cohorts(judged: Judged, marked: Mask, sizes: _Sizes) -> list[Ints]:
    """Sets of the marked cohorts. Whatever a summary says in words is the same within a set."""
    if not marked.any():
        return []
    table, cohorts = judged.table, judged.table.cohorts
    numbers = np.flatnonzero(marked)
    rows = np.flatnonzero(marked[table.cohort] & judged.is_shown)
    kind, cohort = _kinds_of_run(judged)[rows], table.cohort[rows]
    sets = grouped(
        lineups(kind[in_order(sort_key([cohort, kind]))], cohort).of_row,
        cohorts.kernel[numbers],
        cohorts.setting[numbers],
        _without_sizes(judged, numbers, sizes),
        judged.placing.verdict[numbers],
        judged.history.is_outdated[numbers],
        judged.held[numbers],
    )
    return [numbers[own] for own in parts_of(sets.of_row, np.flatnonzero(sets.shared()))]


def _kinds_of_run(judged: Judged) -> Ints:
    """All that `summarising` and a cohort's warnings read of a run, apart from its figures."""
    table, runs, ranking = judged.table, judged.table.runs, judged.ranking
    position = np.zeros(len(table), np.intp)
    position[ranking.contenders] = 1 + places_in(table.cohort[ranking.contenders])
    # What is said of a share of the peak, or of paired rounds, depends on the figures.
    is_paired = runs.details.where(lambda details: details.pairing)
    is_unique = np.where(may_have_peak(table) | is_paired, 1 + np.arange(len(table)), 0)
    # Of the lesser warnings only the codes are read, and their words may hold figures.
    warnings = judged.warnings.map(
        lambda every: tuple([one if one.severity == "serious" else one.code for one in every])
    )
    sources = table.origins.map(lambda every: tuple([(one.credit, one.example) for one in every]))
    counted = grouped(runs.status, runs.is_timed, runs.observed_at, runs.details, sources)
    described = grouped(
        *(table.name, runs.implementation, runs.reason, table.figures.has_interval),
        runs.revision.map(lambda revision: revision and revision.name),
        *(judged.is_current, judged.exclusion, warnings, is_unique),
        *(position, judged.placing.is_leader, judged.placing.place, judged.placing.outcome),
    )
    # An earlier run of an implementation that has a current one is only counted.
    is_earlier = ~(judged.is_current | runs.is_withdrawn) & table.entrants.beside(judged.is_current)
    return narrowed(grouped(counted.of_row, np.where(is_earlier, 0, described.of_row + 1)).of_row)


def _without_sizes(judged: Judged, numbers: Ints, sizes: _Sizes) -> Ints:
    """A number for each of these cohorts' workloads, which leaves out their kernel's sizes."""
    table = judged.table
    kernel, forms = table.cohorts.kernel[numbers], np.zeros(len(numbers), np.intp)
    for rows in parts_of(kernel, np.arange(len(numbers))):
        workload = table.cohorts.workload[numbers[rows]]
        names = {name for grid in workload.grid.values for name, _ in grid.like.parameters}
        chosen = (workload.named(name, repr) for name in names - sizes[kernel[rows[0]]])
        forms[rows] = grouped(workload.like(_form), *chosen).of_row
    return forms


def _form(workload: Workload) -> tuple[object, ...]:
    return bool(workload.key), bool(workload.label), *(name for name, _ in workload.parameters)


def figures_of(judged: Judged, sets: Sequence[Ints], sizes: _Sizes) -> dict[str, Alike]:
    """By the id of each set's first cohort."""
    table, ranking, figures = judged.table, judged.ranking, judged.table.figures
    columns = figures.value, figures.low, figures.high, ranking.behind.ratio, ranking.speedup.ratio
    first_contender = np.cumsum(ranking.rivals) - ranking.rivals
    place = np.zeros(table.cohort_count, ROW_NUMBER)
    place[judged.exists] = places_in(table.cohorts.kernel[judged.exists])
    found = {}
    for numbers, first_id in zip(sets, table.cohorts.ids([own[0] for own in sets]), strict=True):
        first_rows = first_contender[numbers]
        rivals = [ranking.contenders[first_rows + at] for at in range(ranking.rivals[numbers[0]])]
        found[first_id] = Alike(
            places=place[numbers],
            workloads=table.cohorts.workload[numbers],
            sizes=sizes[table.cohorts.kernel[numbers[0]]],
            figures=[
                FigureColumns.of(*(column.take(rows) for column in columns)) for rows in rivals
            ],
        )
    return found
