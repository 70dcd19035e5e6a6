"""Ranks and speed-ups, which exist only inside a cohort. They are worked out for all at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from site_builder.analysis.cohorts.baselines import baselines_among
from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.cohorts.comparisons import Comparisons, compared, paired_rounds
from site_builder.analysis.inventory.sittings import place_of_middle
from site_builder.analysis.results import PairedRounds
from site_builder.columns import Floats, Ints, Mask, grouped, members, places_in, sorted_by
from site_builder.stats.ranking import ranks

# In a column of rows, where a cohort has no such run.
NONE = -1


class Ranking(NamedTuple):
    # The rows that are ranked, cohort by cohort and best value first.
    passed: Ints
    # Of those, one for each implementation.
    contenders: Ints

    # A row for each cohort: how many contenders it has, and the rows of three of its runs.
    rivals: Ints
    best: Ints
    runner_up: Ints
    # It may have failed, and then there are no speed-ups.
    baseline: Ints
    paired: dict[int, PairedRounds]

    # A row for each run. The rank is 0 where there is none, as for a run that is alone.
    rank: Ints
    # How many times better the cohort's best is.
    behind: Comparisons
    speedup: Comparisons


def ranked(table: CohortTable, may_win: Mask, baselines: Sequence[str]) -> Ranking:
    """`may_win` marks the current runs that nothing excludes, whether they passed or failed."""
    cohort, is_timed = table.cohort, table.runs.is_timed
    entered = may_win & ~table.is_setup
    cost = np.where(table.higher_is_better, -table.figures.value, table.figures.value)
    passed = _in_order(table, np.flatnonzero(entered & is_timed), cost)
    failed = _in_order(table, np.flatnonzero(entered & ~is_timed), cost)
    contenders = _one_for_each_implementation(table, passed)

    rivals = np.bincount(cohort[contenders], minlength=table.cohort_count)
    place = places_in(cohort[contenders])
    best, runner_up = (_by_cohort(table, contenders[place == at]) for at in (0, 1))
    candidates = np.concatenate([contenders, failed])
    baseline = _by_cohort(table, baselines_among(table, candidates, baselines))

    runs_passed = np.bincount(cohort[passed], minlength=table.cohort_count)
    paired = _experiments(
        table, passed[((runs_passed == 2) & (rivals == 2))[cohort[passed]]], baseline
    )
    rows = passed[runs_passed[cohort[passed]] > 1]
    behind = compared(table, rows, best[cohort[rows]], rows, paired)
    has_yardstick = (baseline != NONE) & is_timed[baseline] & (rivals > 1)
    measured = rows[has_yardstick[cohort[rows]]]
    speedup = compared(table, measured, measured, baseline[cohort[measured]], paired)

    rank = np.zeros(len(table), np.intp)
    rank[rows] = _ranks(table, rows, cost)
    # Several paired rounds say more than the two intervals do.
    for number in (number for number, rounds in paired.items() if len(rounds.ratios) > 1):
        rank[best[number]], rank[runner_up[number]] = 1, 1 + (behind.low[runner_up[number]] > 1)
    return Ranking(
        passed, contenders, rivals, best, runner_up, baseline, paired, rank, behind, speedup
    )


def _in_order(table: CohortTable, rows: Ints, cost: Floats) -> Ints:
    keys: list[Ints | Floats] = [table.cohort[rows], cost[rows], table.name.order()[rows]]
    return rows[sorted_by(keys, lambda tied: table.ids(rows[tied]))]


def _one_for_each_implementation(table: CohortTable, passed: Ints) -> Ints:
    """The middle one of its repeats."""
    entrants = grouped(table.entrants.of_row[passed])
    together = np.argsort(entrants.of_row, kind="stable")
    entrant = entrants.of_row[together]
    is_middle = places_in(entrant) == place_of_middle(entrants.sizes[entrant])
    places: Ints = np.sort(together[is_middle])
    return passed[places]


def _by_cohort(table: CohortTable, rows: Ints) -> Ints:
    """Each cohort's one row among these."""
    column = np.full(table.cohort_count, NONE)
    column[table.cohort[rows]] = rows
    return column


def _experiments(table: CohortTable, in_twos: Ints, baseline: Ints) -> dict[int, PairedRounds]:
    """Among the cohorts of two runs, those whose runs were timed in turns."""
    rows = in_twos[table.runs.details.where(lambda details: details.pairing)[in_twos]]
    table.results(rows)
    experiments = {}
    for two in (two for two in members(table.cohort, rows) if len(two) == 2):
        number = int(table.cohort[two[0]])
        reference, other = two[::-1] if two[1] == baseline[number] else two
        if rounds := paired_rounds(table.result(reference), table.result(other)):
            experiments[number] = rounds
    return experiments


def _ranks(table: CohortTable, rows: Ints, cost: Floats) -> Ints:
    figures, is_rate = table.figures, table.higher_is_better[rows]
    low = np.where(is_rate, -figures.high[rows], figures.low[rows])
    high = np.where(is_rate, -figures.low[rows], figures.high[rows])
    return ranks(table.cohort[rows], cost[rows], low, high)
