"""How many times better one run is than another of its cohort."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.results import PairedRounds, Result
from site_builder.columns import Floats, Ints, Mask
from site_builder.stats.intervals import Interval, median_interval, ratio_interval
from site_builder.stats.samples import quantile
from site_builder.words import CLOSE


class Comparisons(NamedTuple):
    """A row for each run. Where it was not compared, its ratio is 0."""

    ratio: Floats
    # From the widened bounds; `has_interval` says whether there is more than rounding in them.
    low: Floats
    high: Floats
    has_interval: Mask

    @property
    def direction(self) -> Ints:
        """1 where it is clearly better, and -1 where clearly worse."""
        return np.select([self.low > 1, self.high < 1], [1, -1])

    def ratios(self, rows: Ints) -> list[float | None]:
        return [ratio or None for ratio in self.ratio[rows].tolist()]

    def intervals(self, rows: Ints) -> list[Interval | None]:
        ends = zip(self.low[rows].tolist(), self.high[rows].tolist(), strict=True)
        known = self.has_interval[rows].tolist()
        return [own if is_known else None for own, is_known in zip(ends, known, strict=True)]


def is_a_clear_gap(ratio: ArrayLike, low: ArrayLike, high: ArrayLike) -> Mask:
    """Whether a ratio is 2% or more from 1, either way, and its bounds leave 1 out."""
    is_wide = np.maximum(ratio, np.divide(1, ratio)) >= CLOSE
    is_clear: Mask = is_wide & (np.greater(low, 1) | np.less(high, 1))
    return is_clear


def compared(
    table: CohortTable, rows: Ints, ours: Ints, theirs: Ints, paired: Mapping[int, PairedRounds]
) -> Comparisons:
    """In each of `rows`, how many times better the run in `ours` is than the one in `theirs`.

    `paired` has the cohorts that are A/B experiments, whose rounds give the ratio.
    """
    figures, length = table.figures, len(table)
    result = Comparisons(np.zeros(length), np.ones(length), np.ones(length), np.zeros(length, bool))
    result.ratio[rows[ours == theirs]] = 1
    rows, ours, theirs = (own[ours != theirs] for own in (rows, ours, theirs))
    is_rate = table.higher_is_better[rows]
    top, bottom = np.where(is_rate, ours, theirs), np.where(is_rate, theirs, ours)
    result.ratio[rows] = figures.value[top] / figures.value[bottom]
    result.low[rows], result.high[rows] = ratio_interval(
        (figures.low[top], figures.high[top]), (figures.low[bottom], figures.high[bottom])
    )
    result.has_interval[rows] = figures.has_interval[top] & figures.has_interval[bottom]
    in_experiment = np.isin(table.cohort[rows], list(paired))
    for row, name in zip(rows[in_experiment], table.name.at(ours[in_experiment]), strict=True):
        if by_rounds := _by_rounds(paired[table.cohort[row]], name, result.ratio[row]):
            for column, value in zip(result, by_rounds, strict=True):
                column[row] = value
    return result


def _by_rounds(
    paired: PairedRounds, name: str, ratio_of_values: float
) -> tuple[float, float, float, bool] | None:
    """A row of `Comparisons`. None where the values, with their intervals, say the same."""
    has_several = len(paired.ratios) > 1
    ratio, (low, high) = paired.median, paired.interval or (paired.median, paired.median)
    if name != paired.other:
        ratio, low, high = 1 / ratio, 1 / high, 1 / low
    # The one complete round counts, whatever other rounds either variant finished alone.
    if not has_several and math.isclose(ratio, ratio_of_values, rel_tol=1e-6):
        return None
    return ratio, low, high, bool(paired.interval)


def paired_rounds(reference: Result, other: Result) -> PairedRounds | None:
    ours, theirs = reference.run.details.pairing, other.run.details.pairing
    if not ours or not theirs or ours.experiment != theirs.experiment:
        return None
    times = dict(theirs.rounds)
    ratios = tuple((n, time / times[n]) for n, time in ours.rounds if n in times)
    if not ratios:
        return None
    ordered = sorted(ratio for _, ratio in ratios)
    median = quantile(ordered, 0.5)
    return PairedRounds(reference.name, other.name, ratios, median, median_interval(ordered))
