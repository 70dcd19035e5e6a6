"""Ranks that allow ties, and means of ratios."""

import math
from collections.abc import Sequence

import numpy as np

from site_builder.columns import Floats, Ints, places_in


def ranks(group: Ints, value: Floats, low: Floats, high: Floats) -> Ints:
    """A row is a run, with its interval. Rows are sorted by group and then by value, least first.

    A rank is 1 plus the number of the group's intervals that lie wholly below this one. It is then
    raised to that of any better value, so that a wide interval buys nothing.
    """
    count = len(value)
    group_start = np.arange(count) - places_in(group)
    # Both ends of every interval in one order, where a low end comes before an equal high one.
    is_high = np.repeat([False, True], count)
    ends = np.lexsort((is_high, np.concatenate([low, high]), np.tile(group, 2)))
    highs_so_far = np.empty(2 * count, np.intp)
    highs_so_far[ends] = np.cumsum(is_high[ends])
    # Here ranks run on from one group to the next, so that an earlier group's are never higher.
    running = highs_so_far[:count]
    is_new_value = (np.diff(value, prepend=np.nan) != 0) | (group_start == np.arange(count))
    first_with_value = np.maximum.accumulate(np.where(is_new_value, np.arange(count), 0))
    worst_before = np.append(0, np.maximum.accumulate(running))[first_with_value]
    ranked: Ints = 1 + np.maximum(running, worst_before) - group_start
    return ranked


def geometric_mean(ratios: Sequence[float]) -> float:
    return math.exp(math.fsum(map(math.log, ratios)) / len(ratios))
