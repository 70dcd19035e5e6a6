"""What a count of wins can hide of the leader: the one that has more than any other."""

from collections import Counter
from typing import NamedTuple

from site_builder.analysis.scoreboard.leads import Leads
from site_builder.analysis.summaries import CohortSummary, count_of

# Of the comparisons. Fewer ties than this change no reader's view of the leader.
_NOTABLE = 0.1


class Upset(NamedTuple):
    """Counted in another way, a rival has more wins than the leader."""

    rival: str
    wins: int
    leader_wins: int


class SplitVote(NamedTuple):
    """Rivals that tie with each other win nothing, though they beat the leader."""

    beaten: int
    # Of those, where several share the front.
    by_ties: int


def upset_by_family(leader: str, tally: Leads) -> Upset | None:
    """`ours` and `ours (tiled)` are one family, whose wins over itself do not count."""
    wins: Counter[str] = Counter()
    for cohort in tally.cohorts:
        ahead = set(map(_family_of, cohort.leaders))
        entered = {_family_of(outcome.name) for outcome in cohort.outcomes if outcome.value}
        if len(ahead) == 1 and len(entered) > 1:
            wins[ahead.pop()] += cohort.weight
    ours = wins[_family_of(leader)]
    rival, theirs = max(wins.items(), key=lambda pair: pair[1], default=("", 0))
    return Upset(rival, theirs, ours) if theirs > ours else None


def upset_where_both_ran(leader: str, tally: Leads) -> Upset | None:
    """By the runner-up."""
    if len(tally.ahead) < 2:
        return None
    rival = tally.ahead[1][0]
    ours, theirs = _wins_beside(leader, rival, tally), _wins_beside(rival, leader, tally)
    return Upset(rival, theirs, ours) if theirs > ours else None


def split_vote(leader: str, tally: Leads) -> SplitVote | None:
    beaten = [cohort for cohort in tally.cohorts if _place(leader, cohort) == "behind"]
    by_ties = count_of(cohort for cohort in beaten if len(cohort.leaders) > 1)
    return SplitVote(count_of(beaten), by_ties) if by_ties > _NOTABLE * tally.contested else None


def _family_of(name: str) -> str:
    return name.partition(" (")[0]


def _wins_beside(name: str, rival: str, tally: Leads) -> int:
    led = (cohort for cohort in tally.cohorts if cohort.has_sole_leader)
    return count_of(c for c in led if c.outcomes[0].implementation == name and _place(rival, c))


def _place(name: str, cohort: CohortSummary) -> str | None:
    """None if it did not try."""
    return next((own.place for own in cohort.outcomes if own.implementation == name), None)
