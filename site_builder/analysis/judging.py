"""Judges a batch of kernels on the table of results. This is how a run gets its rank."""

from dataclasses import dataclass

import numpy as np

from site_builder.analysis.checks import of_table
from site_builder.analysis.cohorts.branches import off_the_branch
from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.cohorts.eligibility import Exclusion, exclusions
from site_builder.analysis.cohorts.newest import current_rows, superseded_rows
from site_builder.analysis.cohorts.placing import Placing, placed
from site_builder.analysis.cohorts.ranking import Ranking, ranked
from site_builder.analysis.cohorts.reruns import held, reruns_of
from site_builder.analysis.history.following import History, history_of, stale_rows
from site_builder.analysis.results import PeakShare
from site_builder.columns import Coded, Mask, any_in
from site_builder.config import Config
from site_builder.published.kernel import Held, Reruns


@dataclass(frozen=True, eq=False)
class Judged:
    """Every judgement. Objects copy theirs from here."""

    table: CohortTable
    history: History
    ranking: Ranking
    placing: Placing

    # A row for each cohort. One whose every run is compacted lives on only in timelines.
    exists: Mask
    held: Coded[Held | None]

    # A row for each run. One that is shown is in a cohort, as a current run or an earlier one.
    is_shown: Mask
    is_current: Mask
    exclusion: Coded[Exclusion | None]
    warnings: of_table.Warnings
    peak: Coded[PeakShare | None]
    reruns: Coded[Reruns | None]


def judge(
    table: CohortTable, config: Config, *, every_branch: bool = False, every_version: bool = False
) -> Judged:
    """Undated versions that a later one superseded are on timelines only with `every_version`."""
    off_branch = off_the_branch(table.runs.branch, table.kernel, config.branch) & (not every_branch)
    superseded = superseded_rows(table, off_branch)
    history = history_of(table, off_branch if every_version else off_branch | superseded, config)
    exists = any_in(table.cohort, ~history.is_compacted, table.cohort_count)
    is_current = current_rows(table, off_branch, superseded) & exists[table.cohort]
    is_shown = is_current | ~history.is_compacted

    exclusion = exclusions(table, is_current, stale_rows(table, is_current, history), off_branch)
    may_win = is_current & ~exclusion.where()
    ranking = ranked(table, may_win, config.baseline)
    placing = placed(table, may_win, ranking)

    has_value = is_current & table.runs.is_timed & ~table.gross_error.where()
    still_counts = is_current & ~history.is_outdated[table.cohort]
    still_counts &= exclusion.where(lambda own: not own or own.bar in ("failed", "stale"))
    of_figures, peak = of_table.of_figures(table, is_shown)
    of_code = of_table.of_code(table, has_value, history.timeline, still_counts)
    reruns = history.timeline[has_value].map(
        lambda timeline: reruns_of(timeline) if timeline else None
    )
    return Judged(
        table=table,
        history=history,
        ranking=ranking,
        placing=placing,
        exists=exists,
        held=_held(history, ranking),
        is_shown=is_shown,
        is_current=is_current,
        exclusion=exclusion,
        warnings=of_table.joined(of_figures, of_code),
        peak=peak,
        reruns=reruns.spread(has_value, len(table), None),
    )


def _held(history: History, ranking: Ranking) -> Coded[Held | None]:
    is_followed = history.timeline.where()
    cohorts = np.flatnonzero(
        (ranking.rivals > 1) & is_followed[ranking.best] & is_followed[ranking.runner_up]
    )
    first_two = (history.timeline.at(rows[cohorts]) for rows in (ranking.best, ranking.runner_up))
    return Coded.of(map(held, *first_two)).spread(cohorts, len(ranking.rivals), None)
