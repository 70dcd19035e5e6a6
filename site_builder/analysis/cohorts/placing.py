"""What "ahead" means in one cohort: its verdict, and each contender's place and outcome.

Every page, badge and export takes these from here. Each is an ordered list of cases.
"""

from typing import NamedTuple

import numpy as np

from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.cohorts.comparisons import is_a_clear_gap
from site_builder.analysis.cohorts.ranking import NONE, Ranking
from site_builder.analysis.results import OutcomeKind, Place
from site_builder.columns import Coded, Mask, any_in, first_that_holds
from site_builder.published.kernel import VerdictKind
from site_builder.words import CLOSE


class Placing(NamedTuple):
    # A row for each cohort.
    verdict: Coded[VerdictKind]
    # A row for each run. Only a contender's says anything.
    is_leader: Mask
    place: Coded[Place]
    outcome: Coded[OutcomeKind]


def placed(table: CohortTable, may_win: Mask, ranking: Ranking) -> Placing:
    cohort, count = table.cohort, table.cohort_count
    # A run too quick for its file to show may be the fastest, so nobody else can be called that.
    too_small = table.runs.details.where(lambda details: details.too_small)
    is_undecided = any_in(cohort, may_win & too_small & ~table.runs.is_timed, count)
    is_undecided |= ~any_in(cohort, may_win & table.runs.is_timed, count)
    has_leaders = ~is_undecided & (ranking.rivals > 0)

    is_leader = _leaders(table, ranking) & has_leaders[cohort]
    is_tie = np.bincount(cohort[is_leader], minlength=count) > 1
    lead, runner_up = ranking.behind, ranking.runner_up
    verdicts: list[tuple[Mask, VerdictKind]] = [
        (is_undecided, "none"),
        (any_in(cohort, table.is_setup, count), "setup"),
        (ranking.rivals == 1, "alone"),
        (is_tie, "tie"),
        (~lead.has_interval[runner_up], "reported"),
        (lead.ratio[runner_up] < CLOSE, "close"),
    ]

    is_contested = (has_leaders & (ranking.rivals > 1))[cohort]
    is_contender = np.zeros(len(table), bool)
    is_contender[ranking.contenders] = True
    is_near = lead.ratio < CLOSE
    is_best = np.arange(len(table)) == ranking.best[cohort]
    is_tied = is_leader & is_tie[cohort]
    places: list[tuple[Mask, Place]] = [
        (~(has_leaders[cohort] & is_contender), "unranked"),
        (~is_contested, "alone"),
        (is_tied, "tie"),
        (is_best & ~is_near[runner_up][cohort], "best"),
        (is_near, "near"),
    ]
    place = first_that_holds(places, "behind")
    outcome = _outcomes(table, ranking, place, is_contested)
    return Placing(first_that_holds(verdicts, "clear"), is_leader, place, outcome)


def _leaders(table: CohortTable, ranking: Ranking) -> Mask:
    """The best and those of its rank. If there are none, the next unless it is clearly worse."""
    rows = ranking.contenders
    is_leader = np.zeros(len(table), bool)
    is_leader[rows] = ranking.rank[rows] == ranking.rank[ranking.best[table.cohort[rows]]]
    leaders = np.bincount(table.cohort[is_leader], minlength=table.cohort_count)
    next_best = ranking.runner_up[(leaders == 1) & (ranking.rivals > 1)]
    is_leader[next_best] = ranking.behind.low[next_best] <= 1
    return is_leader


def _outcomes(
    table: CohortTable, ranking: Ranking, place: Coded[Place], is_contested: Mask
) -> Coded[OutcomeKind]:
    """Against the baseline if there is one, and otherwise against the field."""
    baseline, speedup = ranking.baseline[table.cohort], ranking.speedup
    in_the_field = baseline == NONE
    is_clear = is_a_clear_gap(np.where(speedup.ratio, speedup.ratio, 1), speedup.low, speedup.high)
    outcomes: list[tuple[Mask, OutcomeKind]] = [
        (baseline == np.arange(len(table)), "baseline"),
        (~is_contested, "alone"),
        (in_the_field & place.where(lambda own: own == "best"), "win"),
        (in_the_field & place.where(lambda own: own == "behind"), "loss"),
        (in_the_field, "tie"),
        (~table.runs.is_timed[baseline], "alone"),
        (is_clear & (speedup.ratio > 1), "win"),
        (is_clear, "loss"),
    ]
    return first_that_holds(outcomes, "tie")
