"""Tests in which a whole sitting is one observation. All values are logarithms."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

ENOUGH_SITTINGS = 3
# Sittings that agree exactly were rounded or lucky: noise is at least this share of the threshold.
LEAST_NOISE = 0.1
_CAPS_BETWEEN_VALUES = 8


def rise_p(old: Sequence[float], new: Sequence[float], threshold: float) -> float:
    """Student's test that `new` lies higher, as a two-sided p-value.

    One far higher value would swell the variance, and so hide the rise of the rest. So the new
    values are capped wherever that shows most, and raising any of them can only lower p.
    """
    freedom, ordered = len(old) + len(new) - 2, sorted(new)
    # Capped below their middle, the new values would say nothing of the noise.
    edges = ordered[len(new) // 2 :] if len(old) < ENOUGH_SITTINGS else ordered
    shares = [step / _CAPS_BETWEEN_VALUES for step in range(_CAPS_BETWEEN_VALUES)]
    caps = [low + (high - low) * share for low, high in pairwise(edges) for share in shares]
    centre, squares = fmean(old), _squares(old)
    least_noise = max(threshold * LEAST_NOISE, 1e-9)
    # A cap must leave a rise that matters.
    caps = [cap for cap in caps if fmean(min(value, cap) for value in new) > centre + threshold]

    def t(cap: float) -> float:
        capped = [min(value, cap) for value in new]
        variance = max((squares + _squares(capped)) / freedom, least_noise**2)
        return (fmean(capped) - centre) / math.sqrt(variance * (1 / len(old) + 1 / len(new)))

    return two_sided_p(max(0, *map(t, [*caps, ordered[-1]])), freedom)


def two_sided_p(t: float, freedom: float) -> float:
    from scipy.special import stdtr

    return 2 * float(stdtr(freedom, -abs(t)))


def _squares(values: Sequence[float]) -> float:
    mean = fmean(values)
    return math.fsum((value - mean) ** 2 for value in values)
