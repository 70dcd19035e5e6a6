"""The rank test gives SciPy's p-values, ties included."""

import random

import pytest
from scipy.stats import mannwhitneyu

from site_builder.stats.significance import mann_whitney


@pytest.mark.parametrize("sizes", [(1, 1), (2, 9), (30, 30), (31, 4), (200, 90)])
@pytest.mark.parametrize("decimals", [0, 9])
def test_p_values_are_the_least_of_scipys_methods_that_apply(sizes, decimals):
    dice = random.Random(0)
    old, new = (
        [round(dice.gauss(at, 1), decimals) for _ in range(n)] for at, n in enumerate(sizes)
    )
    is_few, has_ties = max(sizes) <= 30, len({*old, *new}) < sum(sizes)
    methods = ["exact"] * is_few + ["asymptotic"] * (has_ties or not is_few)
    apart = range(sizes[0]), range(sizes[0], sum(sizes))
    expected = [
        min(mannwhitneyu(*pair, method=method).pvalue for method in methods)
        for pair in ((old, new), apart)
    ]
    assert mann_whitney(old, new) == pytest.approx(expected, rel=1e-9, abs=0)


def test_samples_that_are_all_equal_show_no_difference():
    assert mann_whitney([5.0] * 40, [5.0] * 40).p_value == 1
