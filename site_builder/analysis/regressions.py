"""The regressions that are still open: neither undone nor accepted."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from site_builder.analysis.events import Event, Story
from site_builder.analysis.results import Change


class OpenRegression(NamedTuple):
    """Of one implementation of a kernel, on one machine and in one metric."""

    # The open change of which most is left.
    change: Change
    story: Story
    # How many times worse than before it that workload still is. Infinite if it fails.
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
        change, story = max(own, key=lambda pair: _left_of(pair[0]))
        counts = Counter(other.timeline_id for other, _ in own)
        others = counts[change.timeline_id] - 1
        found.append(OpenRegression(change, story, _left_of(change), others, len(counts)))
    return sorted(found, key=_order)


def _left_of(change: Change) -> float:
    """Later gains may have made up for a part. Later losses are changes of their own."""
    before, after = change.before.value, change.after.value
    if not (before and after):
        return math.inf
    ratios = after / before, (change.now or after) / before
    left = [ratio if change.metric.better == "lower" else 1 / ratio for ratio in ratios]
    return min(left) if min(left) > 1 else left[0]


def _order(found: OpenRegression) -> tuple[object, ...]:
    change = found.change
    quantity = not change.metric.is_speed, change.metric.name
    return change.is_baseline, quantity, not change.confirmed, -found.factor, change.timeline_id
