"""Ranks that allow ties, and means of ratios."""

import math
from bisect import bisect_left
from collections.abc import Sequence


def ranks(runs: Sequence[tuple[float, float, float]]) -> list[int]:
    """Ranks `(value, low, high)` triples that are sorted by value, where lower is better.

    A rank is 1 plus the number of intervals wholly below this one. It is then raised to that
    of any better value, so that a wide interval buys nothing.
    """
    highs = sorted([high for _, _, high in runs])
    result = []
    worst = floor = 1
    previous = -math.inf
    for value, low, _ in runs:
        if value != previous:
            floor, previous = worst, value
        rank = max(1 + bisect_left(highs, low), floor)
        worst = max(worst, rank)
        result.append(rank)
    return result


def geometric_mean(ratios: Sequence[float]) -> float:
    return math.exp(math.fsum(map(math.log, ratios)) / len(ratios))
