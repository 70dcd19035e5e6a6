"""A timeline as its published JSON."""

from datetime import datetime
from functools import lru_cache

from site_builder.analysis.results import Point, Timeline
from site_builder.model import Metric
from site_builder.published.kernel import (
    LevelData,
    MetricData,
    PointData,
    SoftwareData,
    TimelineData,
)


@lru_cache(maxsize=4096)
def timestamp(when: datetime | None) -> str | None:
    return when.isoformat().replace("+00:00", "Z") if when else None


def metric_data(metric: Metric) -> MetricData:
    setup = metric.role == "setup"
    return MetricData(metric.name, metric.statistic, metric.unit, metric.better, setup)


def timeline_data(timeline: Timeline) -> TimelineData:
    points, first_whole = timeline.points, timeline.compacted
    stacks = [(point.software, point.details.software) for point in points]
    return TimelineData(
        id=timeline.id,
        implementation=timeline.implementation,
        cohort=timeline.cohort_id,
        ordered=timeline.ordered,
        points=[_point(point) for point in points[:first_whole]],
        runs=[point.id for point in points[first_whole:]],
        levels=[
            LevelData(level.start, level.end - 1, level.value, level.final)
            for level in timeline.levels
        ],
        software=[
            SoftwareData(i, dict(versions), [name for name, _ in on_runs])
            for i, (versions, on_runs) in enumerate(stacks)
            if not i or stacks[i] != stacks[i - 1]
        ],
        metric=metric_data(timeline.metric),
    )


def _point(point: Point) -> PointData:
    data = _outcome(point)
    if point.repeats:
        others = (result for result in point.repeats if result.id != point.id)
        data.repeats = [_outcome(Point.of(own, point.cohort_id, point.host)) for own in others]
    return data


def _outcome(point: Point) -> PointData:
    """A point has no `max_error`, so one that erred grossly is kept as wrong output."""
    data = PointData(
        id=point.id,
        value=point.value,
        interval=point.interval,
        revision=point.revision_name,
        committed_at=point.committed_at,
        observed_at=point.observed_at,
        status="passed",
        subject=(point.revision and point.revision.subject) or None,
        tags=point.tags,
    )
    if not point.value:
        result = point.result
        data.status = "incorrect_numerical" if result.gross_error else result.run.status
        data.reason = result.gross_error or result.run.reason
        data.interval, data.too_small = None, point.details.too_small
    return data
