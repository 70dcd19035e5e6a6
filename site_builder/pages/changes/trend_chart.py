"""A trend as a chart that needs no script. Positions are percentages of its box."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from site_builder.analysis.across_kernels.trend import Trend, TrendPoint
from site_builder.export.change_text import by_how_much, commit_url, short_revision
from site_builder.units import factor_of, shortened
from site_builder.words import CLOSE

_MOST_POINTS = 240
# The axis spans this at least, or noise would fill it and look large.
_LEAST_SPAN = 1.1
_MARGIN = 6
_TICK_FACTORS = (1.02, 1.05, 1.1, 1.2, 1.5, 2, 4, 10, 100)
_MOST_STEPS = 4.5


class Dot(NamedTuple):
    x: float
    y: float
    title: str
    link: str | None


class TrendChart(NamedTuple):
    trend: Trend
    # Empty if it ends level with its start.
    moved: str
    dots: list[Dot]
    # (height, label)
    ticks: list[tuple[float, str]]
    start: float
    # Of the first, the middle and the last point.
    dates: list[str]


def trend_chart(trend: Trend, repository: str | None) -> TrendChart:
    """The points are evenly spaced, so that each can be pointed at."""
    stride = math.ceil(len(trend.points) / _MOST_POINTS)
    points = [trend.points[0], *trend.points[:0:-stride][::-1]]
    logs = [math.log(point.value) for point in points]
    spare = max(math.log(_LEAST_SPAN) - (max(logs) - min(logs)), 0) / 2
    low, high = min(logs) - spare, max(logs) + spare

    def height(value: float) -> float:
        share = (math.log(value) - low) / (high - low)
        return round(100 - _MARGIN - (100 - 2 * _MARGIN) * share, 1)

    dots = [
        Dot(
            x=round(100 * (number + 0.5) / len(points), 2),
            y=height(point.value),
            title=_title(point, trend),
            link=_link(point, repository),
        )
        for number, point in enumerate(points)
    ]
    last = points[-1].value
    return TrendChart(
        trend=trend,
        moved=by_how_much([last], trend.metric) if factor_of(last) >= CLOSE else "",
        dots=dots,
        ticks=[(height(v), by_how_much([v], trend.metric)) for v in _ticks(low, high)],
        start=height(1),
        dates=_dates([points[0], points[len(points) // 2], points[-1]]),
    )


def _ticks(low: float, high: float) -> list[float]:
    """Round factors on either side of the start, between two logarithms."""
    fitting = (f for f in _TICK_FACTORS if (high - low) / math.log(f) <= _MOST_STEPS)
    factor = next(fitting, math.exp((high - low) / 2))
    steps = range(1, math.ceil(_MOST_STEPS) + 2)
    factors = [factor**n if factor >= 2 else 1 + (factor - 1) * n for n in steps]
    return [v for f in factors for v in (f, 1 / f) if low <= math.log(v) <= high]


def _dates(points: Sequence[TrendPoint]) -> list[str]:
    days = [f"{point.moment:%Y-%m-%d}" for point in points]
    if days[0] != days[-1]:
        return days
    times = [f"{point.moment:%H:%M}" for point in points]
    return [f"{days[0]} {times[0]}", *times[1:]]


def _title(point: TrendPoint, trend: Trend) -> str:
    parts = [f"{point.moment:%Y-%m-%d}", by_how_much([point.value], trend.metric)]
    if dated := point.revision:
        names = " ".join([short_revision(dated.revision), *sorted(dated.tags)])
        parts += [names, shortened(dated.revision.subject, 80)]
    return " · ".join(filter(None, parts))


def _link(point: TrendPoint, repository: str | None) -> str | None:
    """To its commit; or, where that has no address, to what changed with it."""
    if not point.revision:
        return None
    revision = point.revision.revision
    return commit_url(revision, repository) or f"?to={quote(revision.name, safe='')}"
