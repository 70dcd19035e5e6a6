"""Finds the implementations that a machine has gone on without."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from site_builder.analysis.inventory.sittings import LONG_AGO, Sitting, ages
from site_builder.analysis.results import Result, Timeline

SITTINGS_TO_GO_STALE = 3
_LEAST_ABSENCE = timedelta(days=7)
_USUAL_GAPS = 3


def stale_in(current: Sequence[Result], timelines: Mapping[str, Timeline]) -> dict[str, str]:
    """Of one cohort, by name, with the reason to show. `timelines` are those that end in it."""
    if not _may_have_stale(current, timelines):
        return {}
    results = [point.result for timeline in timelines.values() for point in timeline.points]
    results += [result for result in current if result.name not in timelines]
    sittings = _newest_first(results)
    recent = [{result.name for result in own} for own in sittings[:SITTINGS_TO_GO_STALE]]
    # In a contest each sitting has other entries, and the earlier ones have not been given up.
    if len(recent) < SITTINGS_TO_GO_STALE or any(lineup != recent[0] for lineup in recent):
        return {}
    ago: dict[str, int] = {}
    dates: dict[str, list[datetime]] = defaultdict(list)
    for count, own in enumerate(sittings):
        for result in own:
            ago.setdefault(result.name, count)
            dates[result.name].append(result.run.timed_at or LONG_AGO)
    now = max(map(max, dates.values()))
    return {
        name: f"Stale: last timed on {max(own):%Y-%m-%d}, {ago[name]} reruns ago."
        for name, own in dates.items()
        if name not in recent[0] and now - max(own) >= _absence_allowed(own)
    }


def _may_have_stale(current: Sequence[Result], timelines: Mapping[str, Timeline]) -> bool:
    """A quick look, since nearly always the newest sitting timed them all."""
    is_followed = (t.ordered and len(t.points) >= SITTINGS_TO_GO_STALE for t in timelines.values())
    return any(is_followed) and len({result.sitting for result in current}) > 1


def _newest_first(results: Sequence[Result]) -> list[list[Result]]:
    """The dated results, by sitting."""
    dated = [result for result in results if result.run.timed_at]
    aged = [(age, r) for age, r in zip(ages([r.run for r in dated]), dated, strict=True) if age]
    sittings: dict[Sitting, list[Result]] = defaultdict(list)
    for _, result in sorted(aged, key=lambda pair: pair[0], reverse=True):
        sittings[result.sitting].append(result)
    return list(sittings.values())


def _absence_allowed(dates: Sequence[datetime]) -> timedelta:
    """What is timed monthly has not been given up after a week."""
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(sorted(dates))]
    return max(_LEAST_ABSENCE, timedelta(seconds=_USUAL_GAPS * median(gaps or [0])))
