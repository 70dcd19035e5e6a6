"""Tells changes together: all those at one revision, and an implementation's across workloads."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from datetime import datetime

from msgspec import Struct

from site_builder.analysis.inventory.sittings import LONG_AGO
from site_builder.analysis.results import Change, ChangeSide
from site_builder.analysis.summaries import DatedRevision, KernelSummary, TaggedRevision
from site_builder.identity import fingerprint, natural_key


class Story(Struct, frozen=True, gc=False):
    """What happened to one implementation of one kernel, on one machine and in one metric.

    Its changes all went one way.
    """

    id: str
    # The gravest first.
    changes: tuple[Change, ...]
    # How many workloads it is followed on.
    workloads: int
    # The timelines whose baseline stepped the same way here, so that the code may be innocent.
    with_baseline: frozenset[str]

    @property
    def gravest(self) -> Change:
        return self.changes[0]

    @property
    def confirmed(self) -> bool:
        return any(change.confirmed for change in self.changes)

    @property
    def is_collapse(self) -> bool:
        return any(change.is_collapse for change in self.changes)

    @property
    def status(self) -> str:
        """Open while any of its changes is."""
        statuses = {change.status for change in self.changes}
        return next(status for status in ("open", "accepted", "recovered") if status in statuses)

    @property
    def before(self) -> ChangeSide:
        """The earliest, since a workload may have missed some sittings."""
        return min((change.before for change in self.changes), key=moment_of)


class Event(Struct, frozen=True, gc=False):
    """Everything that changed at one revision, or else in one sitting."""

    id: str
    after: ChangeSide
    moment: datetime
    stories: tuple[Story, ...]
    software: tuple[str, ...]


def moment_of(side: ChangeSide) -> datetime:
    """When its revision was made, or else when it was timed."""
    committed = side.revision.committed_at if side.revision else None
    return committed or side.observed_at or LONG_AGO


def timed_at(side: ChangeSide) -> datetime:
    return side.observed_at or moment_of(side)


def when(change: Change) -> datetime:
    """When its revision was made, or when it was timed if the revision stayed the same."""
    old, new = change.before, change.after
    return timed_at(new) if new.revision == old.revision else moment_of(new)


def subject_of(change: Change) -> Hashable:
    """What readers call a benchmark: all the workloads of an implementation, in one setting."""
    return change.kernel_id, change.implementation, change.machine, change.metric


def revisions_in(kernels: Sequence[KernelSummary]) -> dict[str, DatedRevision]:
    """By name, oldest first."""
    moments: dict[TaggedRevision, datetime] = {}
    for kernel in kernels:
        moments |= kernel.foresight.revisions | kernel.revisions
    merged: dict[str, DatedRevision] = {}
    # One commit may have come with its tags or its subject in some files, and without in others.
    for (revision, tags), moment in sorted(moments.items(), key=lambda pair: pair[1]):
        known = merged.get(revision.name) or DatedRevision(revision, moment, frozenset())
        fuller = known.revision if known.revision.subject else revision
        merged[revision.name] = DatedRevision(fuller, moment, known.tags.union(tags))
    merged.pop("", None)
    return dict(sorted(merged.items(), key=lambda pair: (pair[1].moment, natural_key(pair[0]))))


def events_of(kernels: Sequence[KernelSummary]) -> list[Event]:
    """Newest first."""
    followed: Counter[Hashable] = Counter()
    at_mark: dict[str, list[Change]] = defaultdict(list)
    for kernel in kernels:
        for timeline in kernel.timelines:
            followed[kernel.id, timeline.implementation, timeline.machine, timeline.metric] += 1
            for change in timeline.changes:
                at_mark[mark_of(change)].append(change)
    events = [_event(mark, changes, followed) for mark, changes in at_mark.items()]
    return sorted(events, key=lambda event: (event.moment, event.id), reverse=True)


def mark_of(change: Change) -> str:
    """The revision that a change came with, or its sitting if the revision stayed the same."""
    old, new = change.before, change.after
    if change.drift:
        # Its ends move as it goes on.
        return f"drift {change.drift} {change.direction} {change.kernel_id}"
    if new.revision and new.revision.name and new.revision != old.revision:
        return new.revision.name
    return new.sitting.label or (new.sitting.began or timed_at(new)).isoformat()


def _event(mark: str, changes: list[Change], followed: Counter[Hashable]) -> Event:
    def setting(change: Change) -> Hashable:
        where = change.kernel_id, change.workload.key, change.machine
        return where, change.metric, change.direction, change.size is None

    moved = {setting(change) for change in changes if change.is_baseline}
    alike: dict[tuple[Hashable, str], list[Change]] = defaultdict(list)
    for change in sorted(changes, key=_gravity):
        alike[subject_of(change), change.direction].append(change)
    stories: dict[str, Story] = {}
    for (subject, direction), told in alike.items():
        first = told[0]
        where = first.machine.label, first.machine.hardware.id
        what = first.kernel_id, first.implementation, first.metric.name, first.metric.statistic
        shared = (c.timeline_id for c in told if not c.is_baseline and setting(c) in moved)
        story_id = fingerprint(mark, where, what, first.metric.unit)
        # Some workloads got worse and others better, and the worse have taken the plain id.
        if story_id in stories:
            story_id = fingerprint(story_id, direction)
        stories[story_id] = Story(story_id, tuple(told), followed[subject], frozenset(shared))
    earliest = min(changes, key=when)
    software = sorted({change.software for change in changes} - {""})
    return Event(
        fingerprint(mark), earliest.after, when(earliest), tuple(stories.values()), tuple(software)
    )


def _gravity(change: Change) -> tuple[object, ...]:
    """Sizes of different quantities are never sorted together."""
    size = math.inf if change.size is None else abs(math.log1p(change.size))
    return (
        change.direction != "worse",
        change.metric.role != "primary",
        change.metric.name,
        change.status != "open",
        not change.confirmed,
        -size,
        natural_key(change.workload.label),
        change.timeline_id,
    )
