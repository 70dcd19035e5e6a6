"""Finds the implementations that a machine has gone on without."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from operator import itemgetter
from statistics import median

from site_builder.analysis.inventory.sittings import LONG_AGO, Sitting, ages
from site_builder.analysis.results import Point, Timeline

SITTINGS_TO_GO_STALE = 3
_LEAST_ABSENCE = timedelta(days=7)
_USUAL_GAPS = 3


def can_tell_stale(timeline: Timeline) -> bool:
    return timeline.ordered and len(timeline.points) >= SITTINGS_TO_GO_STALE


def stale_in(points: Mapping[str, Sequence[Point]]) -> dict[str, str]:
    """Of one cohort, by name, with the reason to show. `points` has all of each one's."""
    sittings = _newest_first(points)
    recent = [{name for name, _ in own} for own in sittings[:SITTINGS_TO_GO_STALE]]
    # In a contest each sitting has other entries, and the earlier ones have not been given up.
    if len(recent) < SITTINGS_TO_GO_STALE or any(lineup != recent[0] for lineup in recent):
        return {}
    ago: dict[str, int] = {}
    dates: dict[str, list[datetime]] = defaultdict(list)
    for count, own in enumerate(sittings):
        for name, point in own:
            ago.setdefault(name, count)
            dates[name].append(point.timed_at or LONG_AGO)
    now = max(map(max, dates.values()))
    return {
        name: f"Stale: last timed on {max(own):%Y-%m-%d}, {ago[name]} reruns ago."
        for name, own in dates.items()
        if name not in recent[0] and now - max(own) >= _absence_allowed(own)
    }


def _newest_first(points: Mapping[str, Sequence[Point]]) -> list[list[tuple[str, Point]]]:
    """The dated points with their names, by sitting."""
    dated = [(name, point) for name, own in points.items() for point in own if point.timed_at]
    aged = zip(ages([point for _, point in dated]), dated, strict=True)
    sittings: dict[Sitting, list[tuple[str, Point]]] = defaultdict(list)
    for _, (name, point) in sorted(filter(itemgetter(0), aged), key=itemgetter(0), reverse=True):
        sittings[point.sitting].append((name, point))
    return list(sittings.values())


def _absence_allowed(dates: Sequence[datetime]) -> timedelta:
    """What is timed monthly has not been given up after a week."""
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(sorted(dates))]
    return max(_LEAST_ABSENCE, timedelta(seconds=_USUAL_GAPS * median(gaps or [0])))
