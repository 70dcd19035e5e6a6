"""What the changes page needs of a kernel's timelines."""

from array import array
from collections.abc import Iterator, Sequence
from datetime import datetime

from site_builder.analysis.results import Point, Timeline
from site_builder.analysis.summaries import TaggedRevision, TimelineSummary
from site_builder.model import Facts, Status


def summary_of(timeline: Timeline) -> TimelineSummary:
    points = timeline.points if timeline.ordered else ()
    return TimelineSummary(
        id=timeline.id,
        implementation=timeline.implementation,
        workload=timeline.workload.label,
        machine=timeline.machine,
        metric=timeline.metric,
        is_baseline=timeline.is_baseline,
        marks=[point.revision_name or point.sitting.began for point in points],
        values=array("d", [point.value or 0 for point in points]),
        failures=dict(_failures(points)),
        levels=timeline.levels,
        changes=timeline.changes,
        threshold=timeline.threshold,
        last_timed=timeline.points[-1].timed_at,
        is_short=timeline.is_short,
        software=dict(_software(points)),
    )


def _software(points: Sequence[Point]) -> Iterator[tuple[int, Facts]]:
    previous: Facts = ()
    for index, point in enumerate(points):
        if point.software != previous:
            yield index, (previous := point.software)


def _failures(points: Sequence[Point]) -> Iterator[tuple[int, Status]]:
    """The gravest of each point that has any."""
    for index, point in enumerate(points):
        if point.value and not point.repeats:
            continue
        if failed := [result for result in point.results if result.has_failed]:
            gravest = max(failed, key=lambda result: result.is_wrong)
            yield index, "incorrect_numerical" if gravest.gross_error else gravest.run.status


def revisions_of(timelines: Sequence[Timeline]) -> dict[TaggedRevision, datetime]:
    """Each is dated by its commit, or else by the last of its sittings."""
    points = [point for timeline in timelines for point in timeline.points]
    return {
        (point.revision, point.tags): moment
        for point in points
        if point.revision and (moment := point.committed_at or point.observed_at)
    }
