"""Finds slow, lasting movements, which cuts alone would miss or tell as a flight of steps."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from site_builder.stats.between_sittings import two_sided_p
from site_builder.stats.cuts import Floats, leaps
from site_builder.stats.stretches import inflation

# In points. Two steps in noise can look like a short ramp, so it takes more to replace cuts.
_SHORTEST, _SHORTEST_OVER_CUTS = 10, 18
# A jump of this many deviations between neighbours is a step, whatever lies around it.
_ABRUPT = 4
_NEIGHBOURS = 3
# What each further step costs, and by how much a ramp must beat the steps, in squared deviations.
_COST_OF_A_CUT, _MARGIN = 9, 12
_ALPHA = 1e-7
_KNOTS = 20


class Ramp(NamedTuple):
    """Level at `low` up to the point `first`, straight to `high` at `last`, and then level."""

    first: int
    last: int
    low: float
    high: float


def find_drifts(
    logs: Sequence[float], cuts: list[int], noise: float, least: float
) -> tuple[list[int], list[Ramp]]:
    """The cuts that remain, and the ramps that replace the rest or lie between them."""
    series = np.array(logs)
    # The median of three, by which a spike moves nothing and a step stays sharp.
    smooth = np.median(sliding_window_view(np.pad(series, 1, "reflect"), 3), axis=1)
    if np.ptp(smooth) < least:
        return cuts, []
    series = series.clip(smooth - 2 * noise, smooth + 2 * noise)
    abrupt = _abrupt_cuts(series, cuts, noise, least)
    kept, ramps = [cut for cut in abrupt if cut in cuts], []
    between = pairwise([0, *sorted(abrupt), len(series)])
    for first, end in (region for span in between for region in _one_way(smooth, *span, least)):
        inner = [cut for cut in cuts if first < cut <= end and cut not in abrupt]
        if ramp := _ramp(series[first:end], [c - first for c in inner if c < end], noise, least):
            ramps.append(ramp._replace(first=first + ramp.first, last=first + ramp.last))
            # A step in the middle of a creep is lost among the cuts, and found again here.
            kept += [edge for edge in (first, end) if edge in abrupt]
        else:
            kept += inner
    return sorted(set(kept)), ramps


def _abrupt_cuts(series: Floats, cuts: list[int], noise: float, least: float) -> set[int]:
    """The given cuts that are sharp, and any other point where the series leaps and stays."""
    leaping = leaps(series, _NEIGHBOURS, max(_ABRUPT * noise, least))
    others = [leap for leap in leaping if all(abs(leap - cut) >= _NEIGHBOURS for cut in cuts)]
    middles = np.median(sliding_window_view(series, _NEIGHBOURS), axis=1)

    def is_sharp(cut: int) -> bool:
        starts = np.arange(-2, 2) * _NEIGHBOURS + cut
        earlier, jump, later = np.diff(middles[starts.clip(0, len(middles) - 1)])
        # On a steep slope, the points on either side climb as fast.
        slope = max(0, np.sign(jump) * (earlier + later) / 2)
        return bool(abs(jump) - slope > (_ABRUPT + 1) * noise and abs(jump) > 2 * slope)

    return set(filter(is_sharp, cuts + others))


def _one_way(smooth: Floats, first: int, end: int, least: float) -> Iterator[tuple[int, int]]:
    """Divides a span wherever it turns round, since a ramp goes only one way."""
    width = max((end - first) // 10, _NEIGHBOURS)
    if end - first > 2 * _SHORTEST:
        means = np.convolve(smooth[first:end], np.ones(width) / width, "valid")
        ends = means[0], means[-1]
        beyond = np.maximum(means - max(ends), min(ends) - means)
        if beyond.max() >= least:
            turn = first + int(beyond.argmax()) + width // 2
            yield from _one_way(smooth, first, turn, least)
            yield from _one_way(smooth, turn, end, least)
            return
    yield first, end


def _ramp(values: Floats, cuts: list[int], noise: float, least: float) -> Ramp | None:
    """The one that fits best, if it is large, is no chance, and fits better than steps do."""
    count, edge = len(values), max(len(values) // 8, _NEIGHBOURS)
    if count <= _SHORTEST or abs(np.median(values[-edge:]) - np.median(values[:edge])) < least / 2:
        return None
    knots = np.unique(np.linspace(0, count - 1, _KNOTS).round().astype(int))
    firsts, lasts = (knots[side] for side in np.triu_indices(len(knots), 1))
    shapes = ((np.arange(count) - firsts[:, None]) / (lasts - firsts)[:, None]).clip(0, 1)
    centred = shapes - shapes.mean(axis=1, keepdims=True)
    spreads = (centred**2).sum(axis=1)
    sizes = centred @ values / spreads
    gains = sizes**2 * spreads
    # Of those that fit about as well, the longest, since a drift is blamed on no commit.
    best = int(np.argmax(np.where(gains > gains.max() - 2 * noise**2, lasts - firsts, 0)))
    size, errors = float(sizes[best]), values - values.mean() - sizes[best] * centred[best]
    length = (lasts - firsts)[gains.argmax()]
    if length < (_SHORTEST_OVER_CUTS if cuts else _SHORTEST) or abs(size) < least:
        return None
    squares = max(float(errors @ errors), 1e-12)
    variance = max(squares / (count - 4), noise**2 / 4)
    error = math.sqrt(variance * inflation(errors, squares) / spreads[best])
    if two_sided_p(size / error, count - 4) > _ALPHA:
        return None
    if cuts:
        stepped = sum(float(part.var()) * len(part) for part in np.split(values, cuts))
        if (stepped - squares) / variance + _COST_OF_A_CUT * (len(cuts) - 1) < _MARGIN:
            return None
    low = float(values.mean() - size * shapes[best].mean())
    return Ramp(int(firsts[best]), int(lasts[best]), low, low + size)
