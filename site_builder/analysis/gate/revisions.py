"""Two revisions of one history as the gate's sides. Neighbouring sittings lend their evidence."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from site_builder.analysis.gate.comparing import result_of
from site_builder.analysis.gate.differences import differences
from site_builder.analysis.gate.findings import GateOptions, GateResult
from site_builder.analysis.gate.matching import Pair
from site_builder.analysis.gate.sides import Benchmark, Sittings, analyses_of
from site_builder.analysis.results import KernelAnalysis, Point, Timeline
from site_builder.config import Config
from site_builder.diagnostics import refusal
from site_builder.model import Run
from site_builder.units import listed
from site_builder.validation import quoted

_NEIGHBOURS = 5
_ANY_SOFTWARE = frozenset({"software", "host"})


def compare_revisions(
    runs: list[Run],
    names: tuple[str, str],
    config: Config,
    options: GateOptions,
    commit_named: Callable[[str], str],
) -> GateResult:
    """`commit_named` is asked about a name that no run has, such as a tag made since."""
    old, new = (_revision_named(name, runs, commit_named) for name in names)
    if old == new:
        raise refusal(f"{quoted(names[0])} and {quoted(names[1])} are one revision", "Name two.")
    analyses = analyses_of(runs, config, every_branch=False)
    pairs = [pair for analysis in analyses for pair in _pairs(analysis, old, new)]
    result = result_of(pairs, analyses, [], options)
    return dataclasses.replace(
        result, old_revisions=[names[0]], new_revisions=[names[1]], is_gate=False
    )


def _revision_named(
    name: str, runs: Sequence[Run], commit_named: Callable[[str], str]
) -> frozenset[str]:
    """Every spelling that the runs have for it."""

    def spellings(wanted: str) -> set[str]:
        return {own for run in runs if (own := run.revision_name) and run.is_at(wanted)}

    found = spellings(name) or spellings(commit_named(name))
    if found and all(own.startswith(min(found, key=len)) for own in found):
        return frozenset(found)
    if found:
        message = f"{quoted(name)} names several revisions: {listed(sorted(found))}"
        raise refusal(message, "Give the commit.")
    tags = sorted({tag for run in runs for tag in run.tags})
    known = tags + sorted({own for run in runs if (own := run.revision_name)})
    remedy = "Give a commit that was timed, or a tag of one."
    if known:
        remedy += f" There are {listed(get_close_matches(name, known) or known, 6)}."
    raise refusal(f"no run is of the revision {quoted(name)}", remedy)


def _pairs(analysis: KernelAnalysis, old: frozenset[str], new: frozenset[str]) -> Iterator[Pair]:
    cohorts = {cohort.id: cohort for cohort in analysis.cohorts}
    by_point = {(p.cohort_id, t.implementation): t for t in analysis.timelines for p in t.points}

    def benchmark(point: Point, points: Sequence[Point]) -> Benchmark:
        cohort = cohorts[point.cohort_id]
        baseline = by_point.get((cohort.id, cohort.baseline.name if cohort.baseline else ""))
        return Benchmark(
            kernel_id=analysis.id,
            kernel=analysis.kernel,
            cohort=cohort,
            metric=cohort.metric,
            result=point.result,
            sittings=Sittings(tuple(points)),
            baseline=Sittings(baseline.points) if baseline else None,
            superseded=False,
            decisions=analysis.decisions,
        )

    for timeline in analysis.timelines:
        ours, theirs = (_index_of(timeline, names) for names in (old, new))
        sides = [
            None if at is None else benchmark(timeline.points[at], _around(timeline, at, other))
            for at, other in ((ours, theirs), (theirs, ours))
        ]
        before, after = sides
        if before and after and ours is not None and theirs is not None:
            between = [
                c
                for c in timeline.changes
                if ours < c.after.index <= theirs
                and not (c.recovered and c.recovered.index <= theirs)
            ]
            worse = [c for c in between if c.direction == "worse"]
            after = replace(
                after,
                accepted=worse[-1].accepted if worse and all(c.accepted for c in worse) else None,
                changed=frozenset(c.direction for c in between if c.confirmed),
            )
            yield Pair(before, after, differences(before, after, _ANY_SOFTWARE))
        elif before or after:
            yield Pair(before, after)
    for cohort in analysis.cohorts:
        for result in (r for r in cohort.current if (cohort.id, r.name) not in by_point):
            point = Point(result, cohort.id, cohort.host)
            if result.run.revision_name in old | new:
                lone = benchmark(point, [point])
                yield Pair(lone, None) if result.run.revision_name in old else Pair(None, lone)


def _index_of(timeline: Timeline, names: frozenset[str]) -> int | None:
    found = [
        i for i, point in enumerate(timeline.points) if point.result.run.revision_name in names
    ]
    return found[-1] if found else None


def _around(timeline: Timeline, index: int, other: int | None) -> list[Point]:
    """Its revision's own points, and the nearest at its level that are not the other side's."""
    points = timeline.points
    revision = points[index].result.run.revision
    own = [point for point in points if point.result.run.revision == revision]
    if not (timeline.ordered and points[index].value):
        return own
    first, last = 0, len(points) - 1
    for change in (change for change in timeline.changes if change.size is not None):
        # Inside a drift, or inside the range of a step, only the very nearest are alike.
        inside = change.before.index < index < change.after.index
        reach = _NEIGHBOURS // 2 if change.drift else 0
        if inside or (change.drift and index in (change.before.index, change.after.index)):
            first, last = max(first, index - reach), min(last, index + reach)
        elif change.after.index <= index:
            first = max(first, change.after.index)
        else:
            last = min(last, change.before.index)
    near = [
        at
        for at in sorted(range(first, last + 1), key=lambda at: abs(at - index))
        if points[at].value and points[at].result.run.revision != revision
        if other is None or abs(at - index) < abs(at - other)
    ]
    return own + [points[at] for at in near[: max(_NEIGHBOURS - len(own), 0)]]
