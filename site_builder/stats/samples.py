"""Descriptions of raw samples. `ordered` always means sorted ascending."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from site_builder.stats.intervals import median_interval

_SMALLEST_DRIFT = 0.05


def quantile(ordered: Sequence[float], share: float) -> float:
    """Interpolates between neighbours, as NumPy does by default."""
    position = share * (len(ordered) - 1)
    below = int(position)
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + (ordered[above] - ordered[below]) * (position - below)


def mean_and_deviation(samples: Sequence[float]) -> tuple[float, float | None]:
    count = len(samples)
    mean = math.fsum(samples) / count
    if count < 2:
        return mean, None
    return mean, math.dist(samples, [mean] * count) / math.sqrt(count - 1)


def drift(samples: Sequence[float]) -> float | None:
    """The relative change from the first third to the last, if it is clear and 5% or more."""
    third = len(samples) // 3
    if not third:
        return None
    first, last = sorted(samples[:third]), sorted(samples[-third:])
    change = quantile(last, 0.5) / quantile(first, 0.5) - 1
    if abs(change) < _SMALLEST_DRIFT:
        return None
    early, late = median_interval(first), median_interval(last)
    return change if early and late and (early[1] < late[0] or late[1] < early[0]) else None


def bin_counts(ordered: Sequence[float], edges: Sequence[float]) -> list[int]:
    """Samples in each `[edge, next edge)`."""
    positions = [bisect_left(ordered, edge) for edge in edges]
    return [end - start for start, end in pairwise(positions)]


def cumulative_points(ordered: Sequence[float], most: int) -> list[tuple[float, float]]:
    """`(sample, share at or below it)` at evenly spaced ranks, both extremes included."""
    count = len(ordered)
    indexes = sorted({step * (count - 1) // (most - 1) for step in range(most)})
    return [(ordered[index], (index + 1) / count) for index in indexes]


def extremes_in_order(samples: Sequence[float], most: int) -> list[tuple[int, float]]:
    """`(index, sample)` of the least and greatest in each stretch, so no spike is thinned away."""
    size = math.ceil(len(samples) / (most // 2))
    points = set()
    for start in range(0, len(samples), size):
        stretch = samples[start : start + size]
        points |= {(start + stretch.index(x), x) for x in (min(stretch), max(stretch))}
    return sorted(points)
