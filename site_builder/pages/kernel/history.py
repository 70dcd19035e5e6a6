"""A kernel's timelines as charts. Those that changed come first."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.analysis.across_kernels.events import when
from site_builder.analysis.results import Timeline
from site_builder.export.change_text import change_text
from site_builder.pages import chart_data
from site_builder.pages.chart_data.history import occasion
from site_builder.units import counted, shortened
from site_builder.words import UNCONFIRMED


class Finding(NamedTuple):
    """What the title of the history's fold says."""

    text: str
    is_worse: bool = False


class History(NamedTuple):
    """The timelines of one machine, protocol and metric."""

    first: Timeline
    timelines: int
    sittings: int
    worse: int
    better: int
    opened: bool


class HistoryPart(NamedTuple):
    history: History
    chart: chart_data.Chart
    # It follows another chart, and is folded.
    later: bool

    @property
    def rows(self) -> float:
        return self.chart.rows

    @property
    def anchors(self) -> list[str]:
        return self.chart.anchors


def history_parts(timelines: Sequence[Timeline], repository: str | None) -> Iterator[HistoryPart]:
    settings: dict[object, list[Timeline]] = defaultdict(list)
    for timeline in timelines:
        settings[timeline.machine, timeline.protocol.key, timeline.metric].append(timeline)
    for number, own in enumerate(sorted(settings.values(), key=_interest)):
        directions = [change.direction for timeline in own for change in timeline.changes]
        history = History(
            first=own[0],
            timelines=len(own),
            sittings=max(len(timeline.points) for timeline in own),
            worse=directions.count("worse"),
            better=directions.count("better"),
            opened=number == 0,
        )
        for place, chart in enumerate(chart_data.history_charts(own, repository)):
            yield HistoryPart(history, chart, later=place > 0)


def history_finding(timelines: Sequence[Timeline]) -> Finding | None:
    """The latest change: of those at one moment, one for the worse, and then the largest."""
    if not timelines:
        return None
    changes = [change for timeline in timelines for change in timeline.changes]
    if not changes:
        return Finding(_no_change(timelines))
    latest = max(changes, key=lambda c: (when(c), c.direction == "worse", abs(c.size or math.inf)))
    text = shortened(change_text(latest), 400)
    if len(changes) > 1:
        text = f"{counted(len(changes), 'change')}. The latest: {text}"
    if not latest.confirmed:
        text += f" ({UNCONFIRMED})"
    return Finding(text, latest.direction == "worse")


def _no_change(timelines: Sequence[Timeline]) -> str:
    """Said only of the histories that are long enough to show one."""
    judged = [len(timeline.points) for timeline in timelines if not timeline.is_short]
    longest = max(timelines, key=lambda timeline: len(timeline.points))
    if not judged:
        most = counted(len(longest.points), occasion(longest))
        is_dated = all(timeline.ordered for timeline in timelines)
        return f"{most}, {'too few' if is_dated else 'with no dates'} to show a small change"
    span = counted(max(judged), occasion(longest))
    text = f"no change in {'' if min(judged) == max(judged) else 'up to '}{span}"
    if short := len(timelines) - len(judged):
        text += f"; {short:,} of {len(timelines):,} histories are too short to tell"
    return text


def _interest(timelines: list[Timeline]) -> tuple[bool, bool, bool, int]:
    metric = timelines[0].metric
    return (
        metric.role != "primary",
        not metric.is_speed,
        not any(timeline.changes for timeline in timelines),
        -sum(len(timeline.points) for timeline in timelines),
    )
