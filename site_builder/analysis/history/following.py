"""The timelines of a batch of kernels, and what they say of the table's rows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from site_builder.analysis.cohorts.baselines import baselines_among
from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.cohorts.staleness import can_tell_stale, stale_in
from site_builder.analysis.history.changes import with_changes
from site_builder.analysis.history.points import points_at, runs_of_points, series_of
from site_builder.analysis.history.timelines import outdated_cohorts, timelines_of
from site_builder.analysis.inventory.decisions import threshold_for
from site_builder.analysis.inventory.kernel_runs import KernelRuns
from site_builder.analysis.results import Point, Timeline
from site_builder.columns import Coded, Ints, Mask, any_in, grouped, members
from site_builder.config import Config


class History(NamedTuple):
    timelines: list[Timeline]
    # The row of each one's newest point.
    ends: Ints
    # A row for each run: the timeline of its implementation that ends in its cohort.
    timeline: Coded[Timeline | None]
    # Whether `history_detail` keeps it only as a point.
    is_compacted: Mask
    # A row for each cohort: whether its machine has since measured it with other software.
    is_outdated: Mask


def history_of(table: CohortTable, left_out: Mask, config: Config) -> History:
    """`left_out` marks the runs that are on no timeline."""
    sittings = runs_of_points(table)
    followed = ~(table.is_setup | table.runs.is_withdrawn | left_out)
    timelines = [
        timeline
        for series in series_of(table, sittings, followed)
        for timeline in timelines_of(series, table, _kernel_of(series[0], table), config)
    ]
    ends = np.array([timeline.points[-1].row for timeline in timelines], np.intp)
    timelines = [
        _with_changes(timeline, table, config, is_baseline=is_baseline)
        for timeline, is_baseline in zip(
            timelines, _are_baselines(table, ends, config), strict=True
        )
    ]
    entrants = table.entrants
    of_entrant = Coded.filled(None, len(entrants.first_rows))
    compacted = np.zeros(len(table), bool)
    compacted[[point.row for own in timelines for point in own.points[: own.compacted]]] = True
    is_outdated = np.zeros(table.cohort_count, bool)
    is_outdated[table.cohort[outdated_cohorts(timelines)]] = True
    return History(
        timelines,
        ends,
        of_entrant.appended(entrants.of_row[ends], timelines)[entrants.of_row],
        sittings.beside(compacted) & followed,
        is_outdated,
    )


def _kernel_of(point: Point, table: CohortTable) -> KernelRuns:
    return table.kernels[int(table.kernel[point.row])]


def _are_baselines(table: CohortTable, ends: Ints, config: Config) -> list[bool]:
    """A baseline that has gone stale, or was withdrawn, is still the baseline."""
    if not len(ends):
        return []
    has_timeline = np.isin(table.cohort, table.cohort[ends])
    rows = grouped(table.entrants.of_row, table.runs.implementation, table.runs.baseline).first_rows
    baselines = baselines_among(table, rows[has_timeline[rows]], config.baseline)
    entrant = table.entrants.of_row
    marked: list[bool] = np.isin(entrant[ends], entrant[baselines]).tolist()
    return marked


def _with_changes(
    timeline: Timeline, table: CohortTable, config: Config, *, is_baseline: bool
) -> Timeline:
    newest = timeline.points[-1]
    kernel, percent = _kernel_of(newest, table), config.change_threshold
    if kernel.decisions and (
        own := threshold_for(kernel.decisions, newest.result.run, newest.host)
    ):
        percent = own.threshold or percent
    return with_changes(replace(timeline, threshold=percent / 100, is_baseline=is_baseline), kernel)


def stale_rows(table: CohortTable, is_current: Mask, history: History) -> Coded[str | None]:
    """For each current run of an implementation that its machine has gone on without, why."""
    cohort, count = table.cohort, table.cohort_count
    current = np.flatnonzero(is_current)
    # A quick look, since nearly always the newest sitting timed them all.
    sittings = current[grouped(cohort[current], table.sitting.codes[current]).first_rows]
    may_have_stale = np.bincount(cohort[sittings], minlength=count) > 1
    may_have_stale &= any_in(
        cohort, history.timeline.where(lambda t: t and can_tell_stale(t)), count
    )
    rows = current[may_have_stale[cohort[current]]]
    timelines = history.timeline.at(rows)
    lone = rows[np.array([timeline is None for timeline in timelines], bool)]
    point_in = dict(zip(lone.tolist(), points_at(table, lone), strict=True))
    reasons: list[str | None] = []
    for together in members(cohort, rows):
        names = table.name.at(together)
        points: dict[str, Sequence[Point]] = defaultdict(tuple)
        for row, name, timeline in zip(together, names, history.timeline.at(together), strict=True):
            points[name] = timeline.points if timeline else (*points[name], point_in[row])
        reasons += map(stale_in(points).get, names)
    return Coded.of(reasons).spread(rows, len(table), None)
