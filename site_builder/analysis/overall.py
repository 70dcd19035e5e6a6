"""Ranks implementations across workloads of one host, protocol and metric."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analysis.summaries import CohortSummary, Outcome
from site_builder.analysis.verdicts import CLOSE
from site_builder.analysis.warning import Code
from site_builder.identity import natural_key
from site_builder.stats.ranking import geometric_mean, ranks

# An implementation is ranked across workloads if it passed this share of them.
NEARLY_ALL = 0.8


class Overall(NamedTuple):
    implementation: str
    # The geometric mean of how many times it is behind each workload's best. None if it never ran.
    behind: float | None
    passed: int
    failed: int
    # On how many workloads it is ahead, alone.
    ahead: int
    # Only for those that passed nearly all, since one that skips the hard ones would look good.
    rank: int | None
    doubts: tuple[Code, ...]


class Ranking(NamedTuple):
    workloads: int
    rows: list[Overall]
    # How many of the workloads all the ranked rows passed. Their means are of those.
    shared: int

    @property
    def leaders(self) -> list[Overall]:
        return [row for row in self.rows if row.rank == 1]

    @property
    def margin(self) -> float | None:
        """Of a sole leader, over the next."""
        first, second = self.rows[:2]
        alone = first.rank == 1 and second.rank != 1
        return second.behind / first.behind if alone and first.behind and second.behind else None


def ranking_of(cohorts: Sequence[CohortSummary]) -> Ranking | None:
    """Only workloads that several implementations tried say anything."""
    contests = [c for c in cohorts if c.leaders and c.outcomes[0].name != c.outcomes[-1].name]
    if not contests:
        return None
    runs: dict[str, dict[str, Outcome]] = defaultdict(dict)
    failed: Counter[str] = Counter()
    for cohort in contests:
        for outcome in cohort.outcomes:
            if outcome.value:
                runs[outcome.name][cohort.id] = outcome
            else:
                failed[outcome.name] += 1
    ranked, shared = _with_enough_in_common(runs, {cohort.id for cohort in contests})
    counted = {
        name: [outcome for key, outcome in own.items() if key in shared or name not in ranked]
        for name, own in runs.items()
    }
    means = {name: geometric_mean([o.behind or 1 for o in own]) for name, own in counted.items()}

    def order(name: str) -> tuple[object, ...]:
        coverage = -len(counted.get(name, ()))
        return name not in ranked, coverage, means.get(name, 0), natural_key(name), name

    names = sorted(runs.keys() | failed, key=order)
    higher = contests[0].metric.better == "higher"
    bounded = [_with_bounds(means[name], counted[name], higher) for name in names[: len(ranked)]]
    placed = dict(zip(names, ranks(bounded), strict=False))
    rows = [
        Overall(
            implementation=name,
            behind=means.get(name),
            passed=len(runs[name]),
            failed=failed[name],
            ahead=sum([outcome.place == "best" for outcome in runs[name].values()]),
            rank=placed.get(name),
            doubts=tuple(sorted({code for own in runs[name].values() for code in own.doubts})),
        )
        for name in names
    ]
    return Ranking(len(contests), rows, len(shared))


def _with_enough_in_common(
    runs: dict[str, dict[str, Outcome]], contests: set[str]
) -> tuple[set[str], set[str]]:
    """The implementations to rank, and the cohorts that all of them passed."""
    shared, ranked = contests, set()
    for name in sorted(runs, key=lambda name: (-len(runs[name]), name)):
        rest = shared & runs[name].keys()
        if len(runs[name]) >= NEARLY_ALL * len(contests) and 2 * len(rest) >= len(contests):
            shared = rest
            ranked.add(name)
    # To have outlasted every rival is not to be the fastest.
    return ranked if len(ranked) > 1 else set(), shared


def _with_bounds(mean: float, runs: list[Outcome], higher: bool) -> tuple[float, float, float]:
    """As if every run lay at one end of its interval, since one sitting's errors go together."""
    ends = [(o.bounds[0] / o.value, o.bounds[1] / o.value) for o in runs if o.bounds and o.value]
    lows, highs = zip(*ends, strict=True)
    # Means within 2% are level, as single results are.
    low = min(geometric_mean(lows) if min(lows) > 0 else 0.0, CLOSE**-0.5)
    high = max(geometric_mean(highs), CLOSE**0.5)
    if higher:
        return mean, mean / high, mean / low if low else float("inf")
    return mean, mean * low, mean * high
