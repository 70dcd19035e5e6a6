"""The regressions that are still open: neither undone nor accepted."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from site_builder.analysis.across_kernels.events import Story, subject_of, when
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.results import Change
from site_builder.analysis.summaries import TimelineSummary
from site_builder.units import factor_of

# Longer than a weekly job waits.
_DROPPED_AFTER = timedelta(days=14)


class OpenRegression(NamedTuple):
    """Of one implementation of a kernel, on one machine and in one metric."""

    # The largest open change of the workload that is worst off.
    change: Change
    story: Story
    # The newest open change of any workload, and the moment of its event.
    latest: Change
    latest_story: Story
    since: datetime
    # How many times worse its newest measurements are than before it began to slow down.
    # Infinite if it fails, and None if they no longer show it, which is yet to be confirmed.
    factor: float | None
    # How many open changes that workload has, and how many workloads have any.
    changes: int
    workloads: int
    # When it was last timed, if its machine has long since gone on without it.
    dropped: datetime | None

    @property
    def seems_gone(self) -> bool:
        return not (self.factor or self.change.is_masked)


def open_regressions(overview: Overview) -> list[OpenRegression]:
    """The project's own before its baselines', and in each metric the worst first."""
    dropped = _dropped(overview.timelines)
    moments = {story.id: event.moment for event in overview.events for story in event.stories}
    stories: dict[int, Story] = {}
    subjects: dict[Hashable, dict[str, list[Change]]] = defaultdict(lambda: defaultdict(list))
    for story in (story for event in overview.events for story in event.stories):
        for change in story.changes:
            if change.direction == "worse" and change.status == "open":
                subjects[subject_of(change)][change.timeline_id].append(change)
                stories[id(change)] = story
    regressions = []
    for timelines in subjects.values():
        worst = max(
            timelines.values(), key=lambda own: (own[0].timeline_id not in dropped, _still(own))
        )
        change = max(worst, key=lambda change: (change.still_shows, _size(change)))
        every = (change for changes in timelines.values() for change in changes)
        latest = max(every, key=lambda change: (change.still_shows, when(change), _size(change)))
        regressions.append(
            OpenRegression(
                change=change,
                story=stories[id(change)],
                latest=latest,
                latest_story=stories[id(latest)],
                since=moments[stories[id(latest)].id],
                factor=_still(worst) or None,
                changes=len(worst),
                workloads=len(timelines),
                dropped=dropped.get(change.timeline_id),
            )
        )
    return sorted(regressions, key=_order)


def _dropped(timelines: Sequence[TimelineSummary]) -> dict[str, datetime]:
    """By the id of each timeline that has changes and is no longer timed, when it last was."""
    dated = [(timeline, last) for timeline in timelines if (last := timeline.last_timed)]
    newest = {timeline.machine: last for timeline, last in sorted(dated, key=lambda pair: pair[1])}
    return {
        timeline.id: last
        for timeline, last in dated
        if timeline.changes and newest[timeline.machine] - last > _DROPPED_AFTER
    }


def _still(changes: Sequence[Change]) -> float:
    """The most that remains of any, or 0."""
    showing = (change for change in changes if change.still_shows)
    return max((factor_of(c.remains) if c.remains else math.inf for c in showing), default=0)


def _size(change: Change) -> float:
    return math.inf if change.size is None else factor_of(1 + change.size)


def _order(found: OpenRegression) -> tuple[object, ...]:
    change = found.change
    quantity = not change.metric.is_speed, change.metric.name
    unsure = bool(found.dropped), not change.confirmed
    worst_first = -(found.factor or 0)
    return found.seems_gone, change.is_baseline, quantity, unsure, worst_first, change.timeline_id
