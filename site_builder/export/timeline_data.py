"""A timeline as its published JSON."""

from datetime import datetime
from functools import lru_cache

from site_builder.analysis.results import Point, Result, Timeline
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
    stacks = [(point.software, point.result.run.details.software) for point in points]
    return TimelineData(
        id=timeline.id,
        implementation=timeline.implementation,
        cohort=timeline.cohort_id,
        ordered=timeline.ordered,
        points=[_point(point) for point in points[:first_whole]],
        runs=[point.result.id for point in points[first_whole:]],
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
    data = _outcome(point.result)
    if point.repeats:
        data.repeats = [_outcome(other) for other in point.repeats if other is not point.result]
    return data


def _outcome(result: Result) -> PointData:
    """A point has no `max_error`, so one that erred grossly is kept as wrong output."""
    run, found = result.run, result.estimate if result.value else None
    return PointData(
        id=result.id,
        value=found.value if found else None,
        interval=found.interval if found else None,
        revision=run.revision_name,
        committed_at=run.committed_at,
        observed_at=run.observed_at,
        status="incorrect_numerical" if result.gross_error else run.status,
        reason=None if found else result.gross_error or run.reason,
        too_small=run.details.too_small,
        subject=run.subject,
        tags=run.tags,
    )
