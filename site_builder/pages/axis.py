"""The one labelled axis that a cohort's marks share."""

import math
from collections.abc import Sequence
from functools import cached_property

from site_builder.stats.intervals import Interval

_LOG_FROM = 8
# A rival that is a few times slower would squeeze the others' samples into a corner.
_MARKS_LOG_FROM = 4
# Without a least width, a difference of 0.1% would fill the axis and look large.
_NARROWEST = 1.08
_PADDING = 0.07
_MOST_TICKS = 5
_BINS = 50
_PERCENT_PER_PIXEL = 0.3
# Formatting a float costs more than all the arithmetic of a mark.
_POSITIONS = [f"{tenths / 10:g}%" for tenths in range(1001)]


def needs_log(low: float, high: float) -> bool:
    return low > 0 and high / low >= _LOG_FROM


class Axis:
    """Fits the intervals, and as much of the spread as leaves them readable."""

    def __init__(self, cores: Sequence[Interval], spreads: Sequence[Interval]) -> None:
        low, high = min([core[0] for core in cores]), max([core[1] for core in cores])
        reach = max(math.sqrt(high / low), 1.15) if high < 4 * low else 2
        if spreads:
            low = min(low, max(min([spread[0] for spread in spreads]), low / reach))
            high = max(high, min(max([spread[1] for spread in spreads]), high * reach))
        if high < low * _NARROWEST:
            middle = (low + high) / 2
            low, high = middle / math.sqrt(_NARROWEST), middle * math.sqrt(_NARROWEST)
        self.log = low > 0 and high / low >= _MARKS_LOG_FROM
        start, end = (math.log(low), math.log(high)) if self.log else (low, high)
        margin = (end - start) * _PADDING
        self._start = start - margin
        self._percent_per_step = 100 / (end - start + 2 * margin)
        self.low, self.high = self.value_at(0), self.value_at(100)

    def position(self, value: float) -> str:
        """As a percentage of the width, clipped to the axis."""
        if not self.low < value < self.high:
            return "0%" if value <= self.low else "100%"
        percent = ((math.log(value) if self.log else value) - self._start) * self._percent_per_step
        return _POSITIONS[int(percent * 10 + 0.5)]

    def pixel_at(self, value: float) -> float:
        """About the least difference from `value` that can be seen."""
        step = _PERCENT_PER_PIXEL / self._percent_per_step
        return value * step if self.log else step

    def value_at(self, percent: float) -> float:
        position = self._start + percent / self._percent_per_step
        return math.exp(position) if self.log else position

    @cached_property
    def bin_edges(self) -> list[float]:
        """For histograms along the axis."""
        return [self.value_at(100 * step / _BINS) for step in range(_BINS + 1)]

    def ticks(self, unit_size: float) -> list[tuple[str, str]]:
        """`(position, label)` at round numbers of the display unit, clear of both ends."""
        low, high = self.value_at(4) / unit_size, self.value_at(96) / unit_size
        values = log_ticks(low, high) if self.log else _linear_ticks(low, high)
        return [(self.position(value * unit_size), f"{value:,.10g}") for value in values]


def _linear_ticks(low: float, high: float) -> list[float]:
    magnitude = 10.0 ** math.floor(math.log10((high - low) / _MOST_TICKS))
    step = next(
        m * magnitude for m in (1, 2, 5, 10, 20) if (high - low) / (m * magnitude) < _MOST_TICKS
    )
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def log_ticks(low: float, high: float, most: int = _MOST_TICKS) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for multiples in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        values = [v for d in decades for m in multiples if low <= (v := m * 10.0**d) <= high]
        if len(values) <= most:
            return values
    return values[:: math.ceil(len(values) / (most - 1))]
