"""The regressions that are still open: neither undone nor accepted."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from site_builder.analysis.events import Story
from site_builder.analysis.overview import Overview
from site_builder.analysis.results import Change
from site_builder.analysis.summaries import TimelineSummary

# Longer than a weekly job waits.
_DROPPED_AFTER = timedelta(days=14)


class OpenRegression(NamedTuple):
    """Of one implementation of a kernel, on one machine and in one metric."""

    # The largest open change of the workload that is worst off.
    change: Change
    story: Story
    # How many times worse it still leaves that workload, and all its open changes do together.
    # Infinite if it fails.
    factor: float
    total: float
    # How many other open changes that workload has, and how many workloads have any.
    others: int
    workloads: int
    # When it was last timed, if its machine has long since gone on without it.
    dropped: datetime | None


def open_regressions(overview: Overview) -> list[OpenRegression]:
    """The project's own before its baselines', and in each metric the worst first."""
    dropped = _dropped([timeline for kernel in overview.kernels for timeline in kernel.timelines])
    subjects: dict[Hashable, list[tuple[Change, Story]]] = defaultdict(list)
    for story in (story for event in overview.events for story in event.stories):
        for c in story.changes:
            if c.direction == "worse" and c.status == "open":
                subjects[c.kernel_id, c.implementation, c.machine, c.metric].append((c, story))
    found = []
    for own in subjects.values():
        by_timeline = defaultdict(list)
        for change, story in sorted(own, key=lambda pair: pair[0].after.index):
            by_timeline[change.timeline_id].append((change, story))
        timed = [pairs for key, pairs in by_timeline.items() if key not in dropped]
        worst = max(timed or by_timeline.values(), key=_still)
        change, story = max(worst, key=lambda pair: _left_of([pair[0]]))
        found.append(
            OpenRegression(
                change=change,
                story=story,
                factor=_left_of([change]),
                total=_still(worst),
                others=len(worst) - 1,
                workloads=len(by_timeline),
                dropped=dropped.get(change.timeline_id),
            )
        )
    return sorted(found, key=_order)


def _dropped(timelines: Sequence[TimelineSummary]) -> dict[str, datetime]:
    """By the id of each timeline that has changes and is no longer timed, when it last was."""
    dated = [(timeline, when) for timeline in timelines if (when := timeline.last_timed)]
    newest = {own.machine: when for own, when in sorted(dated, key=lambda pair: pair[1])}
    return {
        own.changes[0].timeline_id: when
        for own, when in dated
        if own.changes and newest[own.machine] - when > _DROPPED_AFTER
    }


def _still(timeline: Sequence[tuple[Change, Story]]) -> float:
    """Its open changes add up. A gain between two may have made up for the earlier."""
    changes = [change for change, _ in timeline]
    return max(_left_of(changes[first:]) for first in range(len(changes)))


def _left_of(changes: Sequence[Change]) -> float:
    """How many times worse they leave it, less what later gains have made up for."""
    sizes = [change.size for change in changes if change.size is not None]
    first = changes[0]
    if len(sizes) < len(changes) or not first.before.value:
        return math.inf
    total = math.prod(1 + size for size in sizes)
    ratios = total, first.now / first.before.value if first.now else total
    left = [ratio if first.metric.better == "lower" else 1 / ratio for ratio in ratios]
    return min(left) if min(left) > 1 else left[0]


def _order(found: OpenRegression) -> tuple[object, ...]:
    change = found.change
    quantity = not change.metric.is_speed, change.metric.name
    unsure = bool(found.dropped), not change.confirmed
    return change.is_baseline, quantity, unsure, -found.total, change.timeline_id
