"""Tests of whether two sets of samples differ."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

ALPHA = 0.05
# Beyond this the exact distribution is slow, and the normal one is as good.
_MOST_SAMPLES_FOR_EXACT = 30
_QUANTILES_FOR_RATIO = 100


class Significance(NamedTuple):
    p_value: float
    # The p-value that samples this few would give if they did not overlap at all.
    least_possible: float = 0.0


def mann_whitney(old: Sequence[float], new: Sequence[float]) -> Significance:
    """Two-sided. It gives SciPy's p-values, without the second that `scipy.stats` takes to load."""
    import numpy as np

    sizes, most = (len(old), len(new)), len(old) * len(new)
    ordered = np.sort(old)
    # Of all pairs of an old and a new sample, those in which the new is higher. A tie is half.
    rises = (
        float((ordered.searchsorted(new, "left") + ordered.searchsorted(new, "right")).sum()) / 2
    )
    statistic = max(rises, most - rises)
    _, repeats = np.unique(np.concatenate([ordered, new]), return_counts=True)
    ties = float((repeats.astype(float) ** 3 - repeats).sum())
    normal = Significance(_normal_p(statistic, *sizes, ties), _normal_p(most, *sizes, 0))
    if max(sizes) > _MOST_SAMPLES_FOR_EXACT:
        return normal
    exact = Significance(_exact_p(statistic, *sizes), _exact_p(most, *sizes))
    # Ties make the exact p-value too large, and few samples the other: the lesser is taken.
    return Significance(*map(min, exact, normal)) if ties else exact


def _normal_p(statistic: float, old: int, new: int, ties: float) -> float:
    count = old + new
    variance = old * new / 12 * (count + 1 - ties / (count * (count - 1)))
    # Samples that are all equal have no variance, and show no difference.
    if variance <= 0:
        return 1.0
    return min(math.erfc((statistic - old * new / 2 - 0.5) / math.sqrt(2 * variance)), 1.0)


def _exact_p(statistic: float, old: int, new: int) -> float:
    as_far_out = sum(_orderings(old, new)[int(statistic) :])
    return min(2 * as_far_out / math.comb(old + new, old), 1.0)


@cache
def _orderings(old: int, new: int) -> list[int]:
    """How many orderings give each statistic: the coefficients of a Gaussian binomial."""
    counts = [1] + [0] * (old * new)
    for step in range(1, old + 1):
        # Times 1 - q^(new + step), and then over 1 - q^step.
        for at in reversed(range(new + step, len(counts))):
            counts[at] -= counts[at - new - step]
        for at in range(step, len(counts)):
            counts[at] += counts[at - step]
    return counts


def typical_ratio(old: Sequence[float], new: Sequence[float]) -> float:
    """The median of every new sample over every old one: the size of what the rank test sees."""
    import numpy as np

    def thinned(side: Sequence[float]) -> Sequence[float]:
        if len(side) <= _QUANTILES_FOR_RATIO:
            return side
        shares = (np.arange(_QUANTILES_FOR_RATIO) + 0.5) / _QUANTILES_FOR_RATIO
        return list(np.quantile(side, shares, method="nearest"))

    # For the usual few samples, a sort takes a fifth of the time of `np.median`.
    ratios = np.sort(np.divide.outer(thinned(new), thinned(old)), axis=None)
    return float(ratios[(ratios.size - 1) // 2] + ratios[ratios.size // 2]) / 2
