"""Each implementation's points: one for every sitting that timed it on a workload and machine."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.inventory.sittings import middle
from site_builder.analysis.results import Point, Result, measured
from site_builder.columns import Coded, Groups, Ints, Mask, grouped, members, stretches


def runs_of_points(table: CohortTable) -> Groups:
    """The runs that make one point."""
    return grouped(table.entrants.of_row, table.sitting, table.runs.revision)


def series_of(table: CohortTable, sittings: Groups, followed: Mask) -> Iterator[list[Point]]:
    """Of the `followed` rows, those that have several points. They span a machine's upgrades."""
    alike = table.setting.map(lambda own: (own.host.machine, own.protocol.key, own.metric))
    benchmark = grouped(table.kernel, table.runs.workload_key, alike).of_row
    series = grouped(benchmark, table.name).of_row
    rows = np.flatnonzero(followed)
    points = grouped(sittings.of_row[rows])
    has_others = grouped(series[rows[points.first_rows]]).shared()
    rows = rows[has_others[points.of_row]]

    repeats = _repeats(table, sittings.of_row, rows)
    is_alone = ~grouped(sittings.of_row[rows]).shared()
    standing = np.concatenate([rows[is_alone], np.array(list(repeats), np.intp)])
    standing = standing[np.lexsort((table.name.order()[standing], benchmark[standing]))]
    made = points_at(table, standing)
    if repeats:
        made = [replace(point, repeats=repeats.get(point.row, ())) for point in made]
    return (made[stretch] for stretch in stretches(series[standing]))


def points_at(table: CohortTable, rows: Ints) -> list[Point]:
    runs, cohorts = table.runs, grouped(table.cohort[rows])
    has_value = (runs.is_timed & ~table.gross_error.where())[rows]
    # Whatever follows a point that has no value asks why.
    table.results(rows[~has_value])
    values = np.where(has_value, table.figures.value[rows], 0).tolist()
    cohort_ids = Coded(cohorts.of_row, table.cohorts.ids(table.cohort[rows[cohorts.first_rows]]))
    columns = (
        table.ids(rows),
        [value or None for value in values],
        table.figures.estimate[rows].map(lambda own: own and own.interval).at(),
        cohort_ids.at(),
        table.setting.map(attrgetter("host")).at(rows),
        table.sitting.at(rows),
        runs.revision.at(rows),
        runs.revision.map(lambda own: own and own.committed_at).at(rows),
        runs.observed_at.at(rows),
        runs.tags.at(rows),
        runs.details.at(rows),
        table.origins.at(rows),
        rows.tolist(),
        [table.result] * len(rows),
    )
    return list(map(Point, *columns))


def _repeats(table: CohortTable, sitting: Ints, rows: Ints) -> dict[int, tuple[Result, ...]]:
    """Every run of each sitting that has several, by the row of the one that stands for them."""
    repeated = rows[grouped(sitting[rows]).shared()]
    table.results(repeated)
    repeats = {}
    for together in members(sitting, repeated):
        together.sort(key=lambda row: table.result(row).id)
        results = table.results(together)
        is_rate = bool(table.higher_is_better[together[0]])
        repeats[together[_standing(results, is_rate=is_rate)]] = tuple(results)
    return repeats


def _standing(results: Sequence[Result], *, is_rate: bool) -> int:
    """The place of the middle one that passed, or else of a failure."""
    if passed := [at for at, result in enumerate(results) if result.estimate]:
        return middle(sorted(passed, key=lambda at: measured(results[at]).value, reverse=is_rate))
    return max(range(len(results)), key=lambda at: results[at].has_failed)
