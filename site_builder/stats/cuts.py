"""Cuts a series into level stretches, in a way that spikes cannot sway."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A point this many deviations from its level costs no more by being further away.
_SPIKE = 3.0
# For each cut. A stretch that returns to its level needs four points to repay its two.
_PENALTY = 17.5
_MOST_LEVELS = 96
_BLOCK = 128


def cheapest_cuts(values: Sequence[float], noise: float) -> list[int]:
    """The first index of each stretch but the first.

    It minimises the capped squared errors, plus a penalty for each cut, over a grid of levels.
    """
    scaled = np.array(values) / noise
    levels = _levels(scaled)
    # The least cost of each prefix, and of the points so far for each level that they may end on.
    least, ending = np.zeros(len(scaled) + 1), np.zeros(len(levels))
    starts = np.zeros(len(levels), dtype=int)
    last_start = [0]
    for first in range(0, len(scaled), _BLOCK):
        block = scaled[first : first + _BLOCK]
        costs = np.minimum(np.subtract.outer(block, levels) ** 2, _SPIKE**2)
        totals = costs.cumsum(axis=0)
        earlier = totals - costs
        prefixes = least[first : first + len(block) + 1]
        prefixes[1:] = (totals + ending).min(axis=1)
        # Each round allows one more cut in the block, and works on all its points at once.
        while True:
            opened = prefixes[:-1, None] + _PENALTY - earlier
            best = np.minimum(np.minimum.accumulate(opened), ending)
            improved = (best + totals).min(axis=1)
            if (improved >= prefixes[1:] - 1e-9).all():
                break
            prefixes[1:] = improved
        rows = np.arange(first, first + len(block))[:, None]
        opened_at = np.maximum.accumulate(np.where(opened <= best, rows, starts))
        last_start += opened_at[np.arange(len(block)), (best + totals).argmin(axis=1)].tolist()
        ending, starts = best[-1] + totals[-1], opened_at[-1]
    cuts = [len(scaled)]
    while cuts[-1]:
        cuts.append(last_start[cuts[-1]])
    return cuts[-2:0:-1]


def leaps(values: Sequence[float] | Floats, points: int, least: float) -> dict[int, float]:
    """Where the next `points` all lie `least` or more beyond as many before, and how far."""
    if len(values) < 2 * points:
        return {}
    windows = sliding_window_view(np.asarray(values), points)
    lows, highs = windows.min(axis=1), windows.max(axis=1)
    gaps = np.maximum(lows[points:] - highs[:-points], lows[:-points] - highs[points:])
    return {int(index) + points: float(gaps[index]) for index in np.flatnonzero(gaps >= least)}


def _levels(scaled: Floats) -> Floats:
    """Half a deviation apart, or further if that would be too many, and only where points lie."""
    spacing = 0.5
    while len(cells := np.unique(np.round(scaled / spacing))) > _MOST_LEVELS and spacing < 2:
        spacing *= 2
    if len(cells) > 8 * _MOST_LEVELS:
        cells = cells[np.linspace(0, len(cells) - 1, 8 * _MOST_LEVELS).astype(int)]
    return cells * spacing
