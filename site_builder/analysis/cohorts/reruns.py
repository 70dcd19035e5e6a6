"""What other sittings say of a run's value, and of a cohort's verdict."""

from collections.abc import Sequence

from site_builder.analysis.results import Point, Timeline
from site_builder.published.kernel import Held, Reruns
from site_builder.stats.between_sittings import ENOUGH_SITTINGS


def reruns_of(timeline: Timeline) -> Reruns | None:
    values = [value for point in timeline.settled if (value := point.value)]
    enough = len(values) >= ENOUGH_SITTINGS
    return Reruns(len(values), min(values), max(values)) if enough else None


def held(leader: Timeline, rival: Timeline) -> Held | None:
    """Of a cohort's first two."""
    pairs = taken_together(leader.settled, rival.settled)
    gaps = [theirs.value - ours.value for ours, theirs in pairs if ours.value and theirs.value]
    if len(gaps) < ENOUGH_SITTINGS:
        return None
    ahead = sum(gap > 0 if leader.metric.better == "lower" else gap < 0 for gap in gaps)
    return Held(leader.implementation, rival.implementation, ahead, len(gaps))


def taken_together(first: Sequence[Point], second: Sequence[Point]) -> list[tuple[Point, Point]]:
    """The points of two timelines that share a sitting."""
    theirs = {point.sitting: point for point in second}
    return [(point, other) for point in first if (other := theirs.get(point.sitting))]
