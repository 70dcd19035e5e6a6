"""How a whole project has moved: a chained geometric mean of its timelines.

Each moment's movement is the mean over the timelines that span it, and the movements are summed.
So a benchmark that starts or stops moves nothing.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from site_builder.analysis.inventory.sittings import middle
from site_builder.analysis.summaries import DatedRevision, TimelineSummary
from site_builder.model import Machine, Metric
from site_builder.stats.steps import POINTS_TO_JUDGE

# A revision's name, or the time of a sitting that has none.
Mark = str | datetime


class TrendPoint(NamedTuple):
    moment: datetime
    revision: DatedRevision | None
    # The mean, as a multiple of the first point's.
    value: float


class Trend(NamedTuple):
    machine: Machine
    metric: Metric
    timelines: int
    points: list[TrendPoint]


def trends(
    timelines: Sequence[TimelineSummary], revisions: Mapping[str, DatedRevision]
) -> list[Trend]:
    """Without baselines. Speed comes first, and then the most measured."""
    alike: dict[tuple[Machine, Metric], list[dict[Mark, float]]] = defaultdict(list)
    for timeline in timelines:
        if not timeline.is_baseline and len(figures := _own_figures(timeline, revisions)) > 1:
            alike[timeline.machine, timeline.metric].append(figures)
    every = [Trend(*key, len(series), _chained(series, revisions)) for key, series in alike.items()]
    long = [trend for trend in every if len(trend.points) >= POINTS_TO_JUDGE]
    return sorted(long, key=lambda t: (not t.metric.is_speed, -t.timelines * len(t.points)))


def _own_figures(
    timeline: TimelineSummary, revisions: Mapping[str, DatedRevision]
) -> dict[Mark, float]:
    """Of several sittings of one revision, the middle one stands for it."""
    values_at: dict[Mark, list[float]] = defaultdict(list)
    for mark, value in zip(timeline.marks, timeline.values, strict=True):
        if value and mark and (mark in revisions or isinstance(mark, datetime)):
            values_at[mark].append(value)
    higher = timeline.metric.better == "higher"
    return {
        mark: middle(sorted(values, reverse=higher)) if len(values) > 1 else values[0]
        for mark, values in values_at.items()
    }


def _chained(
    series: Sequence[dict[Mark, float]], revisions: Mapping[str, DatedRevision]
) -> list[TrendPoint]:
    def moment_of(mark: Mark) -> datetime:
        return revisions[mark].moment if isinstance(mark, str) else mark

    marks = sorted(set().union(*series), key=lambda mark: (moment_of(mark), str(mark)))
    position = {mark: number for number, mark in enumerate(marks)}
    moves = [0.0] * len(marks)
    joining: Counter[int] = Counter()
    for figures in series:
        steps = sorted([(position[mark], value) for mark, value in figures.items()])
        joining[steps[0][0]] += 1
        joining[steps[-1][0]] -= 1
        for (_, before), (number, after) in pairwise(steps):
            moves[number] += math.log(after / before)
    points, spanning, total = [], 0, 0.0
    for number, mark in enumerate(marks):
        total += moves[number] / spanning if spanning else 0
        revision = revisions[mark] if isinstance(mark, str) else None
        points.append(TrendPoint(moment_of(mark), revision, math.exp(total)))
        spanning += joining[number]
    return points
