"""Ranks that allow ties, and means of ratios."""

import math
from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from site_builder.columns import Floats, Ints, in_order, places_in, sort_key

# For fewer, NumPy is the slower.
_MANY = 200


def ranks(group: Ints, value: Floats, low: Floats, high: Floats) -> Ints:
    """A row is a run, with its interval. Rows are sorted by group and then by value, least first.

    A rank is 1 plus the number of the group's intervals that lie wholly below this one. It is then
    raised to that of any better value, so that a wide interval buys nothing.
    """
    count = len(value)
    group_start = np.arange(count) - places_in(group)
    # Both ends of every interval in one order, where a low end comes before an equal high one.
    is_high = np.repeat([False, True], count)
    ends = in_order(sort_key([np.tile(group, 2), np.concatenate([low, high])]))
    highs_so_far = np.empty(2 * count, np.intp)
    highs_so_far[ends] = np.cumsum(is_high[ends])
    # Here ranks run on from one group to the next, so that an earlier group's are never higher.
    running = highs_so_far[:count]
    is_new_value = (np.diff(value, prepend=np.nan) != 0) | (group_start == np.arange(count))
    first_with_value = np.maximum.accumulate(np.where(is_new_value, np.arange(count), 0))
    worst_before = np.append(0, np.maximum.accumulate(running))[first_with_value]
    ranked: Ints = 1 + np.maximum(running, worst_before) - group_start
    return ranked


def packed(numbers: Floats) -> "array[float]":
    """It reads like a list of floats, in a quarter of the memory."""
    return array("d", numbers.tobytes())


def pooled(lists: Iterable[Sequence[float]]) -> "array[float]":
    together = array("d")
    for numbers in lists:
        together.extend(numbers)
    return together


def inverses(ratios: Sequence[float]) -> Sequence[float]:
    return [1 / ratios[0]] if len(ratios) == 1 else packed(np.divide(1, ratios))


def geometric_mean(ratios: Sequence[float] | Floats) -> float:
    """Their order never moves its last digit."""
    if len(ratios) > _MANY:
        return math.exp(np.log(np.sort(ratios)).mean())
    return math.exp(math.fsum(map(math.log, ratios)) / len(ratios))
