"""Finds what changed in a timeline: steps, drifts, and runs that began or ceased to fail."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby, pairwise
from statistics import median

from msgspec.structs import replace

from site_builder.analysis.cohorts.verdicts import why_it_failed
from site_builder.analysis.history.acceptance import Setback, acceptance
from site_builder.analysis.inventory.kernel_runs import KernelRuns
from site_builder.analysis.inventory.sittings import LONG_AGO
from site_builder.analysis.results import Change, ChangeSide, Level, Point, Timeline
from site_builder.config import Decision
from site_builder.published.changes import Direction
from site_builder.stats.jumps import POINTS_TO_CONFIRM
from site_builder.stats.samples import quantile
from site_builder.stats.steps import Step, find_steps

# One crash between passes is a flake.
_LASTING_FAILURES = 2
_NEARBY_POINTS = 12
# Code that is suddenly this many times better than ever has more often stopped doing the work.
COLLAPSE = 20


def with_changes(timeline: Timeline, kernel: KernelRuns) -> Timeline:
    if not timeline.ordered:
        return timeline
    values = [point.value for point in timeline.points]
    timed = [index for index, value in enumerate(values) if value]
    series = [value for value in values if value]
    steps = [
        step._replace(last=timed[step.last], start=timed[step.start])
        for step in find_steps(series, timeline.threshold)
    ]
    timeline = replace(timeline, levels=tuple(_levels(steps, timed, series)))
    failures = _failures(timeline) if len(timed) < len(values) else ()
    if not (turns := sorted([*steps, *failures], key=lambda step: step.start)):
        return timeline
    changes = [_change(timeline, kernel, turns, n) for n in range(len(turns))]
    if kernel.decisions:
        changes = list(_with_acceptances(changes, timeline.points, kernel.decisions))
    return replace(timeline, changes=tuple(_with_what_remains(changes)))


def _change(timeline: Timeline, kernel: KernelRuns, turns: Sequence[Step], number: int) -> Change:
    step, points = turns[number], timeline.points
    undoing = next((later for later in turns[number + 1 :] if _undoes(later, step, timeline)), None)
    upgrades = [text for at, text in timeline.upgrades if step.last < at <= step.start]
    return Change(
        kernel_id=kernel.id,
        kernel=kernel.kernel,
        timeline_id=timeline.id,
        cohort_id=timeline.cohort_id,
        implementation=timeline.implementation,
        workload=timeline.workload,
        machine=timeline.machine,
        metric=timeline.metric,
        direction=_direction(step, timeline.metric.better),
        before=_side(points, step.last, step.before),
        after=_side(points, step.start, step.after),
        confirmed=step.confirmed,
        tested=step.tested,
        software="; ".join(upgrades[-3:]),
        is_baseline=timeline.is_baseline,
        reason="" if step.after else why_it_failed(points[step.start].result),
        nearby=_nearby(points, step),
        drift=sum(other.drift for other in turns[: number + 1]) if step.drift else 0,
        is_collapse=_is_collapse(step, timeline),
        recovered=undoing and _side(points, undoing.start, undoing.after),
        settled_at=_settled_at(points, undoing or step),
        now=_now(points, turns),
        threshold=timeline.threshold,
    )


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
        if point.value or point.result.has_failed
    ]
    stretches = [
        (passed, [index for index, _ in own]) for passed, own in groupby(tried, lambda p: p[1])
    ]
    for number, ((passed, old), (_, new)) in enumerate(pairwise(stretches), start=2):
        newest = number == len(stretches)
        confirmed = not newest or len(new) >= POINTS_TO_CONFIRM
        if passed and (newest or _is_no_flake(new, timeline)):
            yield Step(old[-1], new[0], timeline.level_at(old[-1]) or 0, 0, confirmed)
        elif not passed and _is_no_flake(old, timeline):
            yield Step(old[-1], new[0], 0, timeline.level_at(new[0]) or 0, confirmed)


def _is_no_flake(failing: Sequence[int], timeline: Timeline) -> bool:
    """Wrong output is never the machine's fault, however soon it was mended."""
    is_wrong = any(timeline.points[index].result.is_wrong for index in failing)
    return is_wrong or len(failing) >= _LASTING_FAILURES


def _undoes(later: Step, step: Step, timeline: Timeline) -> bool:
    """Whether less than the threshold is left of it, on evidence that can be trusted."""
    if not _is_borne_out(later, timeline) or _is_collapse(later, timeline):
        return False
    if not (step.before and step.after):
        return not (later.before and later.after)
    if not (later.before and later.after):
        return False
    rose = step.after > step.before
    left = later.after / step.before if rose else step.before / later.after
    return left < 1 + timeline.threshold and (later.after > later.before) != rose


def _is_borne_out(step: Step, timeline: Timeline) -> bool:
    """A step from a single point stays unconfirmed, though the level that it led to may be sure."""
    return step.confirmed or len(timeline.points) - step.start >= POINTS_TO_CONFIRM


def _is_collapse(step: Step, timeline: Timeline) -> bool:
    """A gain too good to believe, of code whose output nobody checked."""
    earlier = [level.value for level in timeline.levels if level.start <= step.last]
    if not (step.before and step.after and earlier):
        return False
    lower = timeline.metric.better == "lower"
    gain = min(earlier) / step.after if lower else step.after / max(earlier)
    since = (point.details for point in timeline.points[step.start :] if point.value)
    return gain >= COLLAPSE and not any(details.is_checked for details in since)


def _with_acceptances(
    changes: Sequence[Change], points: Sequence[Point], decisions: Sequence[Decision]
) -> Iterator[Change]:
    unspent = list(decisions)
    for change in changes:
        before, after = change.before, change.after
        setback = Setback(
            host=points[after.index].host,
            runs=[point.result.run for point in points[before.index + 1 : after.index + 1]],
            previous=points[before.index].result.run,
            figures=(before.value, after.value) if before.value and after.value else None,
            unit=change.metric.unit,
        )
        decision = acceptance(unspent, setback) if change.direction == "worse" else None
        if decision and decision.slowdowns:
            unspent.remove(decision)
        yield replace(change, accepted=decision.accept) if decision else change


def _with_what_remains(changes: Sequence[Change]) -> Iterator[Change]:
    """The newest measurements against those before each, less what was accepted since."""
    for number, change in enumerate(changes):
        if not (change.now and change.before.value and change.size):
            yield change
            continue
        is_masked = any(
            later.is_collapse and not later.recovered for later in changes[number + 1 :]
        )
        ratio = change.now / change.before.value
        for later in changes[number + 1 :]:
            if later.accepted and later.size and not later.recovered:
                ratio /= 1 + later.size
        yield replace(change, remains=ratio, is_masked=is_masked)


def _now(points: Sequence[Point], turns: Sequence[Step]) -> float | None:
    """The middle of the newest few measurements, none from before the last change."""
    if not turns[-1].after:
        return None
    values = [value for point in points[turns[-1].start :] if (value := point.value)]
    return median(values[-POINTS_TO_CONFIRM:])


def _nearby(
    points: Sequence[Point], step: Step
) -> tuple[tuple[float | None, ...], tuple[float | None, ...]]:
    before = points[max(step.start - _NEARBY_POINTS, 0) : step.start]
    if step.drift:
        before = points[step.last : step.start : (step.start - step.last) // _NEARBY_POINTS + 1]
    after = points[step.start : step.start + _NEARBY_POINTS]
    return tuple(point.value for point in before), tuple(point.value for point in after)


def _settled_at(points: Sequence[Point], step: Step) -> datetime:
    confirming = points[step.start : step.start + (1 if step.drift else POINTS_TO_CONFIRM)]
    return confirming[-1 if step.confirmed else 0].timed_at or LONG_AGO


def _direction(step: Step, better: str) -> Direction:
    if not step.before or not step.after:
        return "better" if step.after else "worse"
    return "better" if (step.after < step.before) == (better == "lower") else "worse"


def _side(points: Sequence[Point], index: int, level: float) -> ChangeSide:
    point = points[index]
    return ChangeSide(
        index, level or None, point.value, point.revision, point.observed_at, point.sitting
    )
