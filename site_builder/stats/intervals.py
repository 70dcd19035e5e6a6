"""95% confidence intervals."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from site_builder.columns import Floats

Interval = tuple[float, float]

_TAIL = 0.025
# With fewer samples, the true mean may well lie outside the values seen.
_SAMPLES_TO_TRUST_RANGE = 10


@cache
def median_ranks(count: int) -> tuple[int, int] | None:
    """The 1-based ranks of the samples that bound the median. None under 6 samples."""
    if 0.5**count > _TAIL:
        return None
    from scipy.special import bdtr

    low = max(0, int(count / 2 - math.sqrt(count)) - 2)
    while bdtr(low, count, 0.5) <= _TAIL:
        low += 1
    return low, count + 1 - low


def median_interval(ordered: Sequence[float]) -> Interval | None:
    ranks = median_ranks(len(ordered))
    return ranks and (ordered[ranks[0] - 1], ordered[ranks[1] - 1])


@cache
def _standard_errors_per_deviation(count: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 1 - _TAIL)) / math.sqrt(count)


def mean_interval(
    mean: float, deviation: float, count: int, minimum: float | None, maximum: float | None
) -> Interval | None:
    """Student's t interval, never below zero."""
    if count < 2:
        return None
    margin = _standard_errors_per_deviation(count) * deviation
    low, high = max(mean - margin, 0.0), mean + margin
    if count >= _SAMPLES_TO_TRUST_RANGE:
        if minimum is not None and low < minimum:
            low = min(minimum, mean)
        if maximum is not None and high > maximum:
            high = max(maximum, mean)
    return low, high


def ratio_interval(
    numerator: tuple[ArrayLike, ArrayLike], denominator: tuple[ArrayLike, ArrayLike]
) -> tuple[Floats, Floats]:
    """Worst by best and best by worst: it excludes 1 exactly when the two do not overlap."""
    with np.errstate(divide="ignore"):
        return np.divide(numerator[0], denominator[1]), np.divide(numerator[1], denominator[0])
