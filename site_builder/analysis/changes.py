"""Finds what changed in a timeline: steps, drifts, and runs that began or ceased to fail."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby, pairwise

from msgspec.structs import replace

from site_builder.analysis.decisions import acceptance
from site_builder.analysis.inventory import KernelRuns
from site_builder.analysis.results import Change, ChangeSide, Direction, Level, Point, Timeline
from site_builder.analysis.sittings import LONG_AGO
from site_builder.analysis.verdicts import failure_text
from site_builder.stats.samples import quantile
from site_builder.stats.steps import POINTS_TO_CONFIRM, Step, find_steps

# One failure between passes is a flake.
_LASTING_FAILURES = 2
_NEARBY_POINTS = 12


def with_changes(
    timeline: Timeline, kernel: KernelRuns, threshold: float, *, is_baseline: bool
) -> Timeline:
    if not timeline.ordered:
        return timeline
    points = timeline.points
    values = [point.value for point in points]
    timed = [index for index, value in enumerate(values) if value]
    series = [value for value in values if value]
    steps = [
        s._replace(last=timed[s.last], start=timed[s.start]) for s in find_steps(series, threshold)
    ]
    timeline = replace(timeline, levels=tuple(_levels(steps, timed, series)), threshold=threshold)
    turns = sorted([*steps, *_failures(timeline)], key=lambda step: step.start)
    changes = []
    for number, step in enumerate(turns):
        last, first = step.last, step.start
        run, direction = points[first].result.run, _direction(step, timeline.metric.better)
        undoing = next(
            (later for later in turns[number + 1 :] if _undoes(later, step, threshold)), None
        )
        earlier = (other for other in turns[: number + 1] if other.drift)
        span = range(max(first - _NEARBY_POINTS, 0), first)
        span = range(last, first, (first - last) // _NEARBY_POINTS + 1) if step.drift else span
        suspects = [point.result.run for point in points[last + 1 : first + 1]]
        ratio = step.after / step.before if step.before and step.after else None
        changes.append(
            Change(
                kernel_id=kernel.id,
                kernel=kernel.kernel,
                timeline_id=timeline.id,
                cohort_id=timeline.cohort_id,
                implementation=timeline.implementation,
                workload=timeline.workload,
                machine=timeline.machine,
                metric=timeline.metric,
                direction=direction,
                before=_side(points, last, step.before),
                after=_side(points, first, step.after),
                confirmed=step.confirmed,
                software="; ".join(
                    [text for at, text in timeline.upgrades if last < at <= first][-3:]
                ),
                is_baseline=is_baseline,
                reason="" if step.after else failure_text(run.status, run.reason),
                nearby=(
                    tuple(values[at] for at in span),
                    tuple(values[first : first + _NEARBY_POINTS]),
                ),
                drift=len(list(earlier)) if step.drift else 0,
                recovered=undoing and _side(points, undoing.start, undoing.after),
                accepted=acceptance(kernel.decisions, suspects, points[first].host, ratio)
                if direction == "worse"
                else None,
                settled_at=_settled_at(points, undoing or step),
                now=_present_level(timeline, turns),
            )
        )
    return replace(timeline, changes=tuple(changes))


def _levels(
    steps: Sequence[Step], timed: Sequence[int], series: Sequence[float]
) -> Iterator[Level]:
    if not timed:
        return
    start = timed[0]
    for step in steps:
        end = step.last if step.drift else step.start
        if start < end:
            yield Level(start, end, step.before, step.before)
        if step.drift:
            yield Level(step.last, step.start + 1, step.before, step.after)
        start = max(start, step.start + step.drift)
    if start <= timed[-1]:
        value = steps[-1].after if steps else quantile(sorted(series), 0.5)
        yield Level(start, timed[-1] + 1, value, value)


def _failures(timeline: Timeline) -> Iterator[Step]:
    """A side that fails has a level of 0."""
    tried = [
        (index, bool(point.value))
        for index, point in enumerate(timeline.points)
        if point.result.run.status != "skipped" and not point.result.run.details.too_small
    ]
    stretches = [
        (passed, [index for index, _ in own]) for passed, own in groupby(tried, lambda p: p[1])
    ]
    for number, ((passed, old), (_, new)) in enumerate(pairwise(stretches), start=2):
        newest = number == len(stretches)
        confirmed = not newest or len(new) >= POINTS_TO_CONFIRM
        if passed and (newest or len(new) >= _LASTING_FAILURES):
            yield Step(old[-1], new[0], timeline.level_at(old[-1]) or 0, 0, confirmed)
        elif not passed and len(old) >= _LASTING_FAILURES:
            yield Step(old[-1], new[0], 0, timeline.level_at(new[0]) or 0, confirmed)


def _undoes(later: Step, step: Step, threshold: float) -> bool:
    """Whether less than the threshold is left of it, as more sittings have confirmed."""
    if not (step.before and step.after):
        return later.confirmed and not (later.before and later.after)
    if not (later.confirmed and later.before and later.after):
        return False
    left = later.after / step.before if step.after > step.before else step.before / later.after
    return left < 1 + threshold and (later.after > later.before) != (step.after > step.before)


def _settled_at(points: Sequence[Point], step: Step) -> datetime:
    confirming = points[step.start : step.start + (1 if step.drift else POINTS_TO_CONFIRM)]
    run = confirming[-1 if step.confirmed else 0].result.run
    return run.timed_at or LONG_AGO


def _present_level(timeline: Timeline, turns: Sequence[Step]) -> float | None:
    statuses = [turn for turn in turns if not (turn.before and turn.after)]
    return None if statuses and not statuses[-1].after else timeline.levels[-1].final


def _direction(step: Step, better: str) -> Direction:
    if not step.before or not step.after:
        return "better" if step.after else "worse"
    return "better" if (step.after < step.before) == (better == "lower") else "worse"


def _side(points: tuple[Point, ...], index: int, value: float) -> ChangeSide:
    run = points[index].result.run
    return ChangeSide(index, value or None, run.revision, run.observed_at, run.sitting)
