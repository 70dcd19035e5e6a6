"""Where a run stands in its cohort, and an implementation across one setting's workloads."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from site_builder.analysis.results import Cohort, Result, measured
from site_builder.analysis.verdicts import CLOSE
from site_builder.analysis.warning import Code
from site_builder.identity import natural_key
from site_builder.stats.ranking import geometric_mean, ranks

# "near": within 2% of another at the front, which a rerun could reverse.
Place = Literal["best", "tie", "near", "behind", "alone", "unranked"]

_FEWEST_WORKLOADS = 3
# An implementation is ranked across workloads if it passed this share of them.
NEARLY_ALL = 0.8


class Overall(NamedTuple):
    """An implementation across the workloads of one host, protocol and metric."""

    implementation: str
    # The geometric mean of how many times it is behind each workload's best. None if it never ran.
    behind: float | None
    passed: int
    failed: int
    # The workloads on which it is at the front, alone or not.
    leads: int
    # Only for those that passed nearly all, since one that skips the hard ones would look good.
    rank: int | None
    doubts: tuple[Code, ...]


class Ranking(NamedTuple):
    workloads: int
    rows: list[Overall]
    # How many of the workloads all the ranked rows passed. Their means are of those.
    shared: int


def places(cohort: Cohort) -> list[Place]:
    """One for each of the cohort's contenders."""
    contenders, leaders = cohort.contenders, cohort.verdict.leaders
    if len(contenders) < 2 or not leaders:
        return ["alone" if leaders else "unranked"] * len(contenders)
    tied = {result.id for result in leaders} if len(leaders) > 1 else ()
    found: list[Place] = [
        "tie" if result.id in tied else "near" if (result.behind or 1) < CLOSE else "behind"
        for result in contenders
    ]
    if found[0] == "near" and found[1] == "behind":
        found[0] = "best"
    return found


def at_the_front(cohort: Cohort) -> list[Result]:
    """The leaders, and any within 2% of them."""
    placed = zip(cohort.contenders, places(cohort), strict=True)
    return [result for result, place in placed if place not in ("behind", "unranked")]


def skipped_rank(cohort: Cohort) -> tuple[int, int] | None:
    """The first rank that is not its run's position, and how many runs are listed above it."""
    previous = None
    for above, result in enumerate(cohort.passed):
        if result.rank and result.rank != previous and result.rank != above + 1:
            return result.rank, above
        previous = result.rank
    return None


def doubts(result: Result) -> list[Code]:
    return [warning.code for warning in result.warnings if warning.severity == "serious"]


def ranking_of(cohorts: Sequence[Cohort]) -> Ranking | None:
    """The cohorts share a setting. Only those that several implementations tried say anything."""
    contests = [
        cohort
        for cohort in cohorts
        if cohort.verdict.leaders and len({r.name for r in cohort.contenders + cohort.failed}) > 1
    ]
    if len(contests) < _FEWEST_WORKLOADS:
        return None
    runs: dict[str, dict[str, Result]] = defaultdict(dict)
    leads: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    for cohort in contests:
        for result in cohort.contenders:
            runs[result.name][cohort.id] = result
        leads.update([result.name for result in at_the_front(cohort)])
        failed.update({result.name for result in cohort.failed})
    shared, ranked = {cohort.id for cohort in contests}, []
    for name in sorted(runs, key=lambda name: (-len(runs[name]), name)):
        rest = shared & runs[name].keys()
        if len(runs[name]) >= NEARLY_ALL * len(contests) and 2 * len(rest) >= len(contests):
            shared = rest
            ranked.append(name)
    # To have outlasted every rival is not to be the fastest.
    ranked = ranked if ranked[1:] else []
    counted = {
        name: [result for key, result in own.items() if key in shared or name not in ranked]
        for name, own in runs.items()
    }
    means = {name: geometric_mean([r.behind or 1 for r in own]) for name, own in counted.items()}
    names = sorted(
        runs.keys() | failed,
        key=lambda n: (
            n not in ranked,
            -len(counted.get(n, ())),
            means.get(n, 0),
            natural_key(n),
            n,
        ),
    )
    higher = contests[0].metric.better == "higher"
    bounded = [_with_bounds(means[name], counted[name], higher) for name in names[: len(ranked)]]
    placed = dict(zip(names, ranks(bounded), strict=False))
    rows = [
        Overall(
            name,
            means.get(name),
            len(runs[name]),
            failed[name],
            leads[name],
            placed.get(name),
            tuple(sorted({code for result in runs[name].values() for code in doubts(result)})),
        )
        for name in names
    ]
    return Ranking(len(contests), rows, len(shared))


def _with_bounds(mean: float, runs: list[Result], higher: bool) -> tuple[float, float, float]:
    """As if every run lay at one end of its interval, since one sitting's errors go together."""
    estimates = [measured(result) for result in runs]
    lows = [found.bounds[0] / found.value for found in estimates]
    low = geometric_mean(lows) if min(lows) > 0 else 0.0
    high = geometric_mean([found.bounds[1] / found.value for found in estimates])
    if not all(found.interval for found in estimates):
        # With nothing to measure the noise by, means within 2% are level.
        low, high = min(low, CLOSE**-0.5), max(high, CLOSE**0.5)
    if higher:
        return mean, mean / high, mean / low if low else float("inf")
    return mean, mean * low, mean * high
