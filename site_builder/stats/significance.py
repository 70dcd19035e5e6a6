"""Tests of whether two sets of samples differ."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

ALPHA = 0.05
# Beyond this the exact distribution is slow, and the normal one is as good.
_MOST_SAMPLES_FOR_EXACT = 30

_Method = Literal["exact", "asymptotic"]


class RankTest(NamedTuple):
    p_value: float
    # The p-value that samples this few would give if they did not overlap at all.
    least_possible: float


def mann_whitney(old: Sequence[float], new: Sequence[float]) -> RankTest:
    few = max(len(old), len(new)) <= _MOST_SAMPLES_FOR_EXACT
    method: _Method = "exact" if few and len({*old, *new}) == len(old) + len(new) else "asymptotic"
    return RankTest(_p_value(old, new, method), _least_p_value(len(old), len(new), method))


def benjamini_hochberg(tests: Sequence[RankTest]) -> list[tuple[float, bool]]:
    """Each test's adjusted p-value, and whether any data could have made it significant."""
    from scipy.stats import false_discovery_control

    if not tests:
        return []
    adjusted = [float(p) for p in false_discovery_control([test.p_value for test in tests])]
    bar = ALPHA * (sum(p <= ALPHA for p in adjusted) + 1) / len(tests)
    return [
        (p, p <= ALPHA or test.least_possible <= min(bar, ALPHA))
        for p, test in zip(adjusted, tests, strict=True)
    ]


def _p_value(old: Sequence[float], new: Sequence[float], method: _Method) -> float:
    from scipy.stats import mannwhitneyu

    if min(*old, *new) == max(*old, *new):
        return 1.0
    return float(mannwhitneyu(old, new, method=method).pvalue)


@cache
def _least_p_value(old_count: int, new_count: int, method: _Method) -> float:
    return _p_value(range(old_count), range(old_count, old_count + new_count), method)
