"""The regressions that are still open: neither undone nor accepted."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from site_builder.analysis.events import Event, Story
from site_builder.analysis.results import Change


class OpenRegression(NamedTuple):
    """Of one implementation of a kernel, on one machine and in one metric."""

    # The largest open change of the workload that is worst off.
    change: Change
    story: Story
    # How many times worse its open changes leave that workload. Infinite if it fails.
    factor: float
    # How many other open changes that workload has, and how many workloads have any.
    others: int
    workloads: int


def open_regressions(events: Sequence[Event]) -> list[OpenRegression]:
    """The project's own before its baselines', and in each metric the worst first."""
    subjects: dict[Hashable, list[tuple[Change, Story]]] = defaultdict(list)
    for story in (story for event in events for story in event.stories):
        for c in story.changes:
            if c.direction == "worse" and c.status == "open":
                subjects[c.kernel_id, c.implementation, c.machine, c.metric].append((c, story))
    found = []
    for own in subjects.values():
        by_timeline = defaultdict(list)
        for change, story in sorted(own, key=lambda pair: pair[0].after.index):
            by_timeline[change.timeline_id].append((change, story))
        worst = max(by_timeline.values(), key=_still)
        change, story = max(worst, key=lambda pair: _left_of([pair[0]]))
        found.append(OpenRegression(change, story, _still(worst), len(worst) - 1, len(by_timeline)))
    return sorted(found, key=_order)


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
    return change.is_baseline, quantity, not change.confirmed, -found.factor, change.timeline_id
