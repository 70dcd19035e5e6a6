"""Ranks implementations across workloads of one host, protocol and metric."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analysis.summaries import Absence, CohortSummary, Outcome
from site_builder.identity import natural_key
from site_builder.published.warning import Code
from site_builder.stats.ranking import geometric_mean
from site_builder.units import factor_of
from site_builder.words import CLOSE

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
    # Its current code gave wrong output on some workload, so it ranks below all that did not.
    is_wrong: bool


class Ranking(NamedTuple):
    workloads: int
    rows: list[Overall]
    # How many of the workloads all the ranked rows passed. Their means are of those.
    shared: int
    # Those with no row, such as the stale, each with one of its reasons.
    absent: list[Absence]

    @property
    def leaders(self) -> list[Overall]:
        return [row for row in self.rows if row.rank == 1]

    @property
    def margin(self) -> float | None:
        """Of a sole leader, over the next."""
        first, second = self.rows[:2]
        alone = first.rank == 1 and second.rank != 1 and first.is_wrong == second.is_wrong
        return second.behind / first.behind if alone and first.behind and second.behind else None


def ranking_of(cohorts: Sequence[CohortSummary]) -> Ranking | None:
    """Only workloads that several implementations tried say anything."""
    contests = [cohort for cohort in cohorts if cohort.leaders and len(cohort.outcomes) > 1]
    if not contests:
        return None
    passes, failures = _passes_and_failures(contests)
    ranked, shared = _with_enough_in_common(passes, {cohort.id for cohort in contests})
    wrong = {o.name for cohort in cohorts for o in cohort.outcomes if o.is_wrong}
    counted = {
        name: [outcome for key, outcome in own.items() if key in shared or name not in ranked]
        for name, own in passes.items()
    }

    def unplaced(name: str) -> Overall:
        own, behind = passes.get(name, {}).values(), [o.behind or 1 for o in counted.get(name, ())]
        return Overall(
            implementation=name,
            behind=geometric_mean(behind) if behind else None,
            passed=len(own),
            failed=failures[name],
            ahead=sum([outcome.place == "best" for outcome in own]),
            rank=None,
            doubts=tuple(sorted({code for outcome in own for code in outcome.doubts})),
            is_wrong=name in wrong,
        )

    def order(row: Overall) -> tuple[object, ...]:
        name = row.implementation
        coverage = -len(counted.get(name, ()))
        return name not in ranked, row.is_wrong, coverage, row.behind or 0, natural_key(name), name

    rows = sorted(map(unplaced, passes.keys() | failures), key=order)
    higher = contests[0].metric.better == "higher"
    if ranked:
        rows[: len(ranked)] = _placed(rows[: len(ranked)], counted, higher)
    return Ranking(len(contests), rows, len(shared), _absent(cohorts, rows))


def _passes_and_failures(
    contests: Sequence[CohortSummary],
) -> tuple[dict[str, dict[str, Outcome]], Counter[str]]:
    """By name. Passes are also by their cohort's id."""
    passes: dict[str, dict[str, Outcome]] = defaultdict(dict)
    failures: Counter[str] = Counter()
    for cohort in contests:
        for outcome in cohort.outcomes:
            if outcome.value:
                passes[outcome.name][cohort.id] = outcome
            else:
                failures[outcome.name] += 1
    return passes, failures


def _placed(rows: list[Overall], counted: dict[str, list[Outcome]], higher: bool) -> list[Overall]:
    """`rows` are in order. Each shares the rank of the first that it cannot be told from."""
    first, rank = rows[0], 1
    placed = []
    for number, row in enumerate(rows, start=1):
        ours, theirs = counted[first.implementation], counted[row.implementation]
        if row is not first and (
            row.is_wrong != first.is_wrong
            or _bounds(first, ours, higher)[1] < _bounds(row, theirs, higher)[0]
            or _wins_most_and_loses_none(ours, theirs)
        ):
            first, rank = row, number
        placed.append(row._replace(rank=rank))
    return placed


def _wins_most_and_loses_none(ours: list[Outcome], theirs: list[Outcome]) -> bool:
    """One noisy workload widens a mean's bounds, and must not level what the rest tell apart."""
    results = [_against(own, other) for own, other in zip(ours, theirs, strict=True)]
    return -1 not in results and 2 * results.count(1) > len(results)


def _against(own: Outcome, other: Outcome) -> int:
    """1 for a clear win in their cohort, -1 for a clear loss, and otherwise 0."""
    assert own.bounds and other.bounds
    ratio = (other.behind or 1) / (own.behind or 1)
    are_apart = own.bounds[1] < other.bounds[0] or other.bounds[1] < own.bounds[0]
    if not (are_apart and own.has_interval and other.has_interval) or factor_of(ratio) < CLOSE:
        return 0
    return 1 if ratio > 1 else -1


def _absent(cohorts: Sequence[CohortSummary], rows: Sequence[Overall]) -> list[Absence]:
    listed = {row.implementation for row in rows}
    absent = {}
    for cohort in cohorts:
        for outcome in cohort.outcomes:
            if outcome.name not in listed:
                reason = "It has no workload in common with a rival that passed."
                absent[outcome.name] = Absence(outcome.name, "alone", reason, outcome.status)
        absent |= {own.name: own for own in cohort.absences if own.name not in listed}
    return [absent[name] for name in sorted(absent, key=natural_key)]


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


def _bounds(row: Overall, runs: list[Outcome], higher: bool) -> tuple[float, float]:
    """As if every run lay at one end of its interval, since one sitting's errors go together."""
    ends = [(o.bounds[0] / o.value, o.bounds[1] / o.value) for o in runs if o.bounds and o.value]
    lows, highs = zip(*ends, strict=True)
    # Means within 2% are level, as single results are.
    low = min(geometric_mean(lows) if min(lows) > 0 else 0.0, CLOSE**-0.5)
    high = max(geometric_mean(highs), CLOSE**0.5)
    mean = row.behind or 1
    if higher:
        return mean / high, mean / low if low else float("inf")
    return mean * low, mean * high
