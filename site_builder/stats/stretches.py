"""Keeps the cuts of a series that its points support, and joins the stretches around the rest."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from site_builder.stats.between_sittings import two_sided_p
from site_builder.stats.cuts import Floats
from site_builder.stats.jumps import BURST

# For a cut, once multiplied by the number of places where it might have been made.
_ALPHA = 0.01
# Errors are pulled in to this many deviations.
_REACH = 2.5
# What the two stretches' common variance is worth beside each one's own, in points.
_WEIGHT_OF_COMMON = 4
_POINTS_FOR_RANKS = 5
# A short stretch between two that agree is more often a noisy week than two changes.
_DOUBT_OF_A_BURST, _DOUBT_OF_A_SHORT_START = 1_000, 100


class _Stretch(NamedTuple):
    start: int
    size: int
    value: float
    # Of the logarithms about the level, with spikes pulled in.
    errors: Floats


class Series:
    def __init__(
        self, values: Sequence[float], noise: float, least_noise: float, shortest: int
    ) -> None:
        self._values, self._logs = values, np.log(values)
        self._noise, self._least_variance, self._shortest = noise, least_noise**2, shortest

    def supported(self, cuts: list[int], threshold: float) -> list[int]:
        """Takes out the most doubtful cut, again and again, until none is in doubt."""
        stretches = [self._stretch(a, b - a) for a, b in pairwise([0, *cuts, len(self._logs)])]
        doubts = [self._doubt(stretches, index, threshold) for index in range(len(cuts))]
        while doubts and (worst := max(doubts)):
            index = doubts.index(worst)
            first, second = stretches[index : index + 2]
            stretches[index : index + 2] = [self._stretch(first.start, first.size + second.size)]
            del doubts[index]
            for near in range(max(index - 2, 0), min(index + 2, len(doubts))):
                doubts[near] = self._doubt(stretches, near, threshold)
        return [stretch.start for stretch in stretches[1:]]

    def _stretch(self, start: int, size: int) -> _Stretch:
        value = median(self._values[start : start + size])
        errors = self._logs[start : start + size] - math.log(value)
        deviation = 1.48 * float(np.sort(np.abs(errors))[(size - 1) // 2])
        reach = _REACH * max(self._noise, deviation)
        return _Stretch(start, size, value, errors.clip(-reach, reach))

    def _doubt(self, stretches: list[_Stretch], index: int, threshold: float) -> float:
        """Of the cut after `stretches[index]`. It is 0 if the cut holds."""
        old, new = stretches[index : index + 2]
        step = abs(math.log(new.value / old.value))
        if new.size < self._shortest or old.size < self._shortest - (index == 0):
            # These go first, each to the neighbour that it is nearer.
            return 2 + 1 / (1 + step)
        large = abs(new.value / old.value - 1) >= threshold
        if large and self._corrected_p(stretches, index, step) <= _ALPHA:
            return 0
        # Small stretches join each other, or else one would swallow the whole of a slow creep.
        return 1 / (1 + step * math.sqrt(min(old.size, new.size)))

    def _corrected_p(self, stretches: list[_Stretch], index: int, step: float) -> float:
        old, new = stretches[index : index + 2]
        places = old.size + new.size
        p_value = self._by_levels(old, new, step)
        if p_value * places > _ALPHA and min(old.size, new.size) >= _POINTS_FOR_RANKS:
            p_value = min(p_value, self._by_ranks(old, new))
        p_value = max(p_value, self._by_chance_visits(old, new, step)) * places
        if old.size < self._shortest:
            p_value *= _DOUBT_OF_A_SHORT_START
        burst = _is_burst(stretches, index) or _is_burst(stretches, index + 1)
        return p_value * _DOUBT_OF_A_BURST if burst else p_value

    def _by_levels(self, old: _Stretch, new: _Stretch, step: float) -> float:
        """A t-test that allows for unequal noise, and for neighbours that stray together."""
        errors = np.concatenate((old.errors, new.errors))
        freedom = len(errors) - 2
        common = max(float(errors @ errors) / freedom, self._least_variance)
        worth = inflation(errors, common * freedom)
        variance = 0.0
        for side in (old, new):
            squares = float(side.errors @ side.errors) + _WEIGHT_OF_COMMON * common
            own = max(squares / (side.size - 1 + _WEIGHT_OF_COMMON), self._least_variance)
            variance += own * min(worth / side.size, 1)
        return two_sided_p(step / math.sqrt(variance), freedom)

    def _by_ranks(self, old: _Stretch, new: _Stretch) -> float:
        """The like on ranks, which sees more where spikes are many."""
        logs = self._logs[old.start : new.start + new.size]
        ordered = np.sort(logs)
        ranks = (ordered.searchsorted(logs) + ordered.searchsorted(logs, "right")) / 2
        before, after = ranks[: old.size], ranks[old.size :]
        errors = np.concatenate((before - before.mean(), after - after.mean()))
        squares, freedom = max(float(errors @ errors), 1.0), len(errors) - 2
        variance = squares / freedom * (1 / old.size + 1 / new.size) * inflation(errors, squares)
        return two_sided_p(float(after.mean() - before.mean()) / math.sqrt(variance), freedom)

    def _by_chance_visits(self, old: _Stretch, new: _Stretch, step: float) -> float:
        """That the longer stretch, which visits the other's level now and then, stayed a while."""
        short, long = sorted((old, new), key=lambda stretch: stretch.size)
        gaps = np.abs(self._logs[long.start : long.start + long.size] - math.log(short.value))
        return float((np.count_nonzero(gaps < step / 2) / long.size) ** short.size)


def inflation(errors: Floats, squares: float) -> float:
    """How many points are worth one independent point."""
    correlation = min(max(float(errors[1:] @ errors[:-1]) / squares, 0), 0.9)
    return (1 + correlation) / (1 - correlation)


def _is_burst(stretches: list[_Stretch], index: int) -> bool:
    if not 0 < index < len(stretches) - 1 or stretches[index].size >= BURST:
        return False
    before, during, after = (math.log(s.value) for s in stretches[index - 1 : index + 2])
    return abs(after - before) < abs(during - before) / 2
