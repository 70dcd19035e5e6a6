"""Timelines as small panels, each with its own axis so that a step of 5% can be seen."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from site_builder.analysis.cohorts.verdicts import why_it_failed
from site_builder.analysis.results import Change, Point, Timeline
from site_builder.export.change_text import commits_url, fate, happened, short_revision
from site_builder.git import is_commit
from site_builder.model import Workload, workload_of
from site_builder.pages.chart_data.chart import Chart, Facet, axis, short, with_interval
from site_builder.pages.renderer import embedded_json
from site_builder.units import counted, display_unit, shortened
from site_builder.words import UNCONFIRMED

_MOST_PANELS = 12
_LONG_TIMELINE = 50
# The panels of a chart share these points, though each has at least a narrow panel's worth.
_POINTS_IN_A_CHART = 400
_POINTS_IN_A_PANEL = 120
# A longer timeline keeps its newest points, and the extremes of each stretch before them.
_NEWEST = 30
_AROUND = 4
_MOST_UPGRADES = 30
_CHANGES_IN_WORDS = 3

# A revision, then when it was measured and committed, in minutes since 1970.
_Sitting = tuple[str, int | None, int | None]


def history_charts(timelines: Sequence[Timeline], repository: str | None) -> list[Chart]:
    """The timelines share a machine, a protocol and a metric. Those that changed come first."""
    labels = _differences({timeline.workload for timeline in timelines})
    ordered = sorted(timelines, key=lambda timeline: not timeline.changes)
    longest = max((len(timeline.points) for timeline in timelines), default=1)
    count = _MOST_PANELS // 2 if longest > _LONG_TIMELINE else _MOST_PANELS
    return [
        _chart(ordered[start : start + count], labels, repository)
        for start in range(0, len(ordered), count)
    ]


def occasion(timeline: Timeline) -> str:
    """What each point is: a commit, if most are of another, or else a rerun."""
    commits = set(filter(is_commit, {point.revision_name or "" for point in timeline.points}))
    return "commit" if 2 * len(commits) > len(timeline.points) else "rerun"


def _chart(
    timelines: Sequence[Timeline], labels: dict[Workload, str], repository: str | None
) -> Chart:
    sittings: dict[_Sitting, int] = {}
    most = max(_POINTS_IN_A_PANEL, _POINTS_IN_A_CHART // len(timelines))
    series = [_series(timeline, most, sittings, repository) for timeline in timelines]
    caption = f"A point for each {occasion(timelines[0])}."
    if any(timeline.levels for timeline in timelines):
        caption += " Level lines are the usual value between changes."
    if upgrades := max(len(timeline.upgrades) for timeline in timelines):
        caption += " A triangle marks new software on the machine."
        if upgrades > _MOST_UPGRADES:
            caption += f" Before the last {_MOST_UPGRADES}, only those at a change are drawn."
    if any(point.value is None for timeline in timelines for point in timeline.points):
        caption += " A cross is a failure."
    if any(len(timeline.points) > most for timeline in timelines):
        caption += " Older points are thinned to the extremes of each stretch."
    if not all(timeline.ordered for timeline in timelines):
        caption += " Reruns that cannot be put in order of time are in order of file."
    data = {"sittings": list(sittings), "timelines": series}
    panels = [
        _panel(timeline, labels.get(timeline.workload, ""), repository) for timeline in timelines
    ]
    return Chart("history", embedded_json(data), caption, panels=panels)


def _panel(timeline: Timeline, workload: str, repository: str | None) -> Facet:
    changes = [
        (
            _tone(change),
            _in_words(change, _where(change)),
            commits_url(change.before, change, repository),
        )
        for change in timeline.changes[-_CHANGES_IN_WORDS:]
    ]
    if earlier := timeline.changes[:-_CHANGES_IN_WORDS]:
        changes.insert(0, ("", counted(len(earlier), "earlier change"), None))
    detail = [shortened(workload, 120), counted(len(timeline.points), occasion(timeline))]
    if failed := sum(point.value is None for point in timeline.points):
        detail.append(f"{failed:,} failed")
    return Facet(timeline.id, timeline.implementation, " · ".join(filter(None, detail)), changes)


def _series(
    timeline: Timeline, most: int, sittings: dict[_Sitting, int], repository: str | None
) -> dict[str, Any]:
    values = [point.value for point in timeline.points]
    passed = [value for value in values if value]
    unit = display_unit(timeline.metric.unit, min(passed, default=1))
    upgrades = _upgrades(timeline)
    points, notes = [], []
    for index in _kept(timeline, values, most, upgrades):
        point = timeline.points[index]
        sitting = sittings.setdefault(_sitting(point), len(sittings))
        points.append((index, sitting, *(with_interval(point, unit.size) if point.value else ())))
        if note := _note(point):
            notes.append((index, note))
    return {
        "name": timeline.implementation,
        "value": axis(unit.name, passed),
        "points": points,
        "notes": notes,
        "levels": [
            (level.start, level.end, short(level.value / unit.size), short(level.final / unit.size))
            for level in timeline.levels
        ],
        "changes": [
            (
                c.before.index,
                c.after.index,
                _tone(c),
                _in_words(c),
                commits_url(c.before, c, repository),
            )
            for c in timeline.changes
        ],
        "upgrades": [(index, shortened(text, 160)) for index, text in upgrades.items()],
    }


def _upgrades(timeline: Timeline) -> dict[int, str]:
    """Nightly software would mark every point. Those that may explain a change always stay."""
    steps = {change.after.index for change in timeline.changes}
    earlier, newest = timeline.upgrades[:-_MOST_UPGRADES], timeline.upgrades[-_MOST_UPGRADES:]
    return {index: text for index, text in earlier if index in steps} | dict(newest)


def _kept(
    timeline: Timeline, values: Sequence[float | None], most: int, upgrades: dict[int, str]
) -> Sequence[int]:
    if len(values) <= most:
        return range(len(values))
    older = len(values) - _NEWEST
    # A link to a change narrows the chart to the points around it.
    steps = [
        index
        for change in timeline.changes
        for side in (change.before, change.after)
        for index in range(max(side.index - _AROUND, 0), min(side.index + _AROUND + 1, len(values)))
    ]
    extremes = _extremes(values[:older], (most - _NEWEST) // 2)
    return sorted({0, *extremes, *steps, *upgrades, *range(older, len(values))})


def _extremes(values: Sequence[float | None], stretches: int) -> Iterator[int]:
    """The least, the greatest and a failure from each stretch."""
    size = math.ceil(len(values) / stretches)
    for start in range(0, len(values), size):
        stretch = values[start : start + size]
        if passed := [value for value in stretch if value is not None]:
            yield start + stretch.index(min(passed))
            yield start + stretch.index(max(passed))
        if len(passed) < len(stretch):
            yield start + stretch.index(None)


def _sitting(point: Point) -> _Sitting:
    return short_revision(point.revision), _minutes(point.observed_at), _minutes(point.committed_at)


def _minutes(when: datetime | None) -> int | None:
    return int(when.timestamp() // 60) if when else None


def _note(point: Point) -> str:
    if not point.value:
        return shortened(why_it_failed(point.result), 100)
    if not point.repeats:
        return ""
    failed = sum(not result.estimate for result in point.repeats)
    return f"the middle of {len(point.repeats)} runs" + (f"; {failed} failed" if failed else "")


def _tone(change: Change) -> str:
    return change.direction if change.confirmed else "unconfirmed"


def _in_words(change: Change, where: str = "") -> str:
    text = happened([change]).removeprefix("got ") + where
    text += "" if change.confirmed else f", {UNCONFIRMED}"
    text += ", and its output was not checked" if change.is_collapse else ""
    return f"{text}. {shortened(since, 120)}" if (since := fate(change)) else text


def _where(change: Change) -> str:
    side, word = (
        change.after,
        "by" if change.drift or change.after.index > change.before.index + 1 else "",
    )
    if revision := short_revision(side.revision):
        return f" {word or 'at'} {revision}"
    return f" {word or 'on'} {side.observed_at:%Y-%m-%d}" if side.observed_at else ""


def _differences(workloads: set[Workload]) -> dict[Workload, str]:
    """Each one's label, less the parameters that all share."""
    if len(workloads) < 2:
        return {}
    shared = set.intersection(*(set(workload.parameters) for workload in workloads))
    return {
        workload: workload_of(dict(p for p in workload.parameters if p not in shared)).label
        or workload.label
        for workload in workloads
    }
