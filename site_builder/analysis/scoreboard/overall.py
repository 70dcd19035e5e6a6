"""Ranks implementations across workloads of one host, protocol and metric."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from site_builder.analysis.summaries import Absence, CohortSummary, Outcome, count_of
from site_builder.columns import Floats, Mask
from site_builder.identity import natural_key
from site_builder.published.warning import Code
from site_builder.stats.ranking import geometric_mean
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


class _Record(NamedTuple):
    """One implementation's figures, with a row for each workload that its mean is of."""

    behind: Floats
    value: Floats
    low: Floats
    high: Floats
    has_interval: Mask


def ranking_of(cohorts: Sequence[CohortSummary]) -> Ranking | None:
    """Only workloads that several implementations tried say anything."""
    contests = [cohort for cohort in cohorts if cohort.leaders and len(cohort.outcomes) > 1]
    if not contests:
        return None
    weights = {cohort.id: cohort.weight for cohort in contests}
    passes, failures = _passes_and_failures(contests)
    ranked, shared = _with_enough_in_common(passes, weights)
    wrong = {o.name for cohort in cohorts for o in cohort.outcomes if o.is_wrong}
    records = {
        name: _record([own[key] for key in own if key in shared or name not in ranked])
        for name, own in passes.items()
    }

    def unplaced(name: str) -> Overall:
        own = passes.get(name, {})
        return Overall(
            implementation=name,
            behind=geometric_mean(records[name].behind) if own else None,
            passed=sum([weights[key] for key in own]),
            failed=failures[name],
            ahead=sum([weights[key] for key in own if own[key].place == "best"]),
            rank=None,
            doubts=tuple(sorted({code for outcome in own.values() for code in outcome.doubts})),
            is_wrong=name in wrong,
        )

    def order(row: Overall) -> tuple[object, ...]:
        name = row.implementation
        coverage = -len(records[name].value) if name in records else 0
        return name not in ranked, row.is_wrong, coverage, row.behind or 0, natural_key(name), name

    rows = sorted(map(unplaced, passes.keys() | failures), key=order)
    higher = contests[0].metric.better == "higher"
    if ranked:
        rows[: len(ranked)] = _placed(rows[: len(ranked)], records, higher)
    in_common = sum([weights[key] for key in shared])
    return Ranking(count_of(contests), rows, in_common, _absent(cohorts, rows))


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
                failures[outcome.name] += cohort.weight
    return passes, failures


def _record(outcomes: Sequence[Outcome]) -> _Record:
    """Those of lone cohorts come first. Records of the same cohorts still match row for row."""
    lone = [
        (own.behind or 1, own.value, *own.bounds, own.has_interval)
        for own in outcomes
        if own.bounds and not own.figures
    ]
    several = [
        (
            np.where(f.behind, f.behind, 1),
            f.value,
            f.low,
            f.high,
            np.full(len(f.low), own.has_interval),
        )
        for own in outcomes
        if (f := own.figures)
    ]
    parts = [np.array(lone, float).reshape(-1, 5).T, *map(np.array, several)]
    behind, value, low, high, has_interval = np.hstack(parts)
    return _Record(behind, value, low, high, has_interval > 0)


def _placed(rows: list[Overall], records: dict[str, _Record], higher: bool) -> list[Overall]:
    """`rows` are in order. Each shares the rank of the first that it cannot be told from."""
    bounds = {row.implementation: _bounds(row, records[row.implementation], higher) for row in rows}
    first, rank = rows[0], 1
    placed = []
    for number, row in enumerate(rows, start=1):
        ours, theirs = first.implementation, row.implementation
        if row is not first and (
            row.is_wrong != first.is_wrong
            or bounds[ours][1] < bounds[theirs][0]
            or _wins_most_and_loses_none(records[ours], records[theirs])
        ):
            first, rank = row, number
        placed.append(row._replace(rank=rank))
    return placed


def _wins_most_and_loses_none(ours: _Record, theirs: _Record) -> bool:
    """One noisy workload widens a mean's bounds, and must not level what the rest tell apart."""
    ratio = theirs.behind / ours.behind
    are_apart = (ours.high < theirs.low) | (theirs.high < ours.low)
    is_clear = are_apart & ours.has_interval & theirs.has_interval
    is_clear &= np.maximum(ratio, 1 / ratio) >= CLOSE
    wins, losses = np.sum(is_clear & (ratio > 1)), np.sum(is_clear & (ratio < 1))
    return bool(not losses and 2 * wins > len(ratio))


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
    passes: dict[str, dict[str, Outcome]], weights: dict[str, int]
) -> tuple[set[str], set[str]]:
    """The implementations to rank, and the cohorts that all of them passed."""

    def count(cohorts: Iterable[str]) -> int:
        return sum([weights[key] for key in cohorts])

    shared, ranked, contests = set(weights), set(), count(weights)
    for name in sorted(passes, key=lambda name: (-count(passes[name]), name)):
        rest = shared & passes[name].keys()
        if count(passes[name]) >= NEARLY_ALL * contests and 2 * count(rest) >= contests:
            shared = rest
            ranked.add(name)
    # To have outlasted every rival is not to be the fastest.
    return ranked if len(ranked) > 1 else set(), shared


def _bounds(row: Overall, record: _Record, higher: bool) -> tuple[float, float]:
    """As if every run lay at one end of its interval, since one sitting's errors go together."""
    lows, highs = record.low / record.value, record.high / record.value
    # Means within 2% are level, as single results are.
    low = min(np.exp(np.log(lows).mean()) if lows.min() > 0 else 0.0, CLOSE**-0.5)
    high = max(np.exp(np.log(highs).mean()), CLOSE**0.5)
    mean = row.behind or 1
    if higher:
        return mean / high, mean / low if low else float("inf")
    return mean * low, mean * high
