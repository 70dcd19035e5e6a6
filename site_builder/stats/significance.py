"""Tests of whether two sets of samples differ."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

ALPHA = 0.05
# Beyond this the exact distribution is slow, and the normal one is as good.
_MOST_SAMPLES_FOR_EXACT = 30

_Method = Literal["exact", "asymptotic"]


class RankTest(NamedTuple):
    p_value: float
    # The p-value that samples this few would give if they did not overlap at all.
    least_possible: float


def mann_whitney(pairs: Sequence[tuple[Sequence[float], Sequence[float]]]) -> list[RankTest]:
    """Tests each pair of old and new samples. Those of one size take one call to SciPy."""
    alike: dict[tuple[int, int, _Method], list[int]] = defaultdict(list)
    for index, (old, new) in enumerate(pairs):
        few = max(len(old), len(new)) <= _MOST_SAMPLES_FOR_EXACT
        exact = few and len({*old, *new}) == len(old) + len(new)
        alike[len(old), len(new), "exact" if exact else "asymptotic"].append(index)
    tests: dict[int, RankTest] = {}
    for (old_count, new_count, method), indexes in alike.items():
        apart = range(old_count), range(old_count, old_count + new_count)
        least, *p_values = _p_values([apart, *(pairs[index] for index in indexes)], method)
        tests |= {index: RankTest(p, least) for index, p in zip(indexes, p_values, strict=True)}
    return [tests[index] for index in range(len(pairs))]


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


def _p_values(pairs: list[tuple[Sequence[float], Sequence[float]]], method: _Method) -> list[float]:
    import numpy as np
    from scipy.stats import mannwhitneyu

    old, new = (np.array(side, dtype=float) for side in zip(*pairs, strict=True))
    # Samples that are all equal have no variance, and show no difference.
    with np.errstate(divide="ignore", invalid="ignore"):
        found = mannwhitneyu(old, new, method=method, axis=1).pvalue
    return [float(p) for p in np.nan_to_num(found, nan=1.0)]
