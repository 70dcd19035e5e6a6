"""A run's value and how far to trust it, from whatever figures its source gives."""

from array import array
from collections.abc import Sequence

from msgspec import Struct

from site_builder.model import IntervalMethod, Measurement
from site_builder.stats.intervals import Interval, mean_interval, median_interval
from site_builder.stats.samples import mean_and_deviation, quantile

_PERCENTS = (5, 25, 50, 75, 95, 99)


class Estimate(Struct, frozen=True, gc=False):
    value: float
    interval: Interval | None
    method: IntervalMethod | None
    # What runs are compared by: the interval, or else the value, widened for rounding.
    bounds: Interval
    # The source's figures, completed from its samples if it has any.
    figures: Measurement
    # Of single runs: min to max, and where most of them lie.
    extent: Interval | None
    spread: Interval | None
    ordered: Sequence[float] = ()

    @property
    def is_median(self) -> bool:
        """Under that statistic: false for a lone time, of which the file says nothing more."""
        figures = self.figures
        return bool(self.interval) or len(figures.samples) > 1 or 50 in dict(figures.quantiles)


def estimate(figures: Measurement, statistic: str) -> Estimate:
    if figures.value is None:
        return _from_samples(figures.samples)
    value, interval = figures.value, figures.interval
    method: IntervalMethod | None = figures.interval_method if interval else None
    if not interval and statistic == "mean" and figures.count and figures.deviation is not None:
        interval = mean_interval(
            value, figures.deviation, figures.count, figures.minimum, figures.maximum
        )
        method = interval and "student-t"
    low, high = interval or (value, value)
    bounds = max(low - figures.rounding, 0.0), high + figures.rounding
    extent, spread = _extent(figures), _spread(figures)
    ordered = array("d", sorted(figures.samples)) if figures.samples else ()
    return Estimate(value, interval, method, bounds, figures, extent, spread, ordered)


def _from_samples(samples: Sequence[float]) -> Estimate:
    ordered = sorted(samples)
    value = round(quantile(ordered, 0.5), 6)
    interval = median_interval(ordered)
    # Rounded like the value, which would otherwise stray outside the interval of equal samples.
    interval = interval and (round(interval[0], 6), round(interval[1], 6))
    mean, deviation = mean_and_deviation(ordered)
    # Tail quantiles of a handful of samples would be interpolation, not measurement.
    percents = [p for p in _PERCENTS if len(ordered) * min(p, 100 - p) >= 100]
    quantiles = tuple((percent, quantile(ordered, percent / 100)) for percent in percents)
    figures = Measurement(
        value=value,
        count=len(ordered),
        mean=mean,
        deviation=deviation,
        minimum=ordered[0],
        maximum=ordered[-1],
        interval=None,
        quantiles=quantiles,
        samples=samples,
    )
    method: IntervalMethod | None = interval and "order-statistic"
    bounds, extent, spread = interval or (value, value), _extent(figures), _spread(figures)
    return Estimate(value, interval, method, bounds, figures, extent, spread, array("d", ordered))


def _extent(figures: Measurement) -> Interval | None:
    low, high = figures.minimum, figures.maximum
    return (low, high) if low and high and figures.count != 1 else None


def _spread(figures: Measurement) -> Interval | None:
    """The outer quantiles if there are any, or else ±1 deviation within min and max."""
    if len(figures.quantiles) > 1:
        return figures.quantiles[0][1], figures.quantiles[-1][1]
    if figures.mean and figures.deviation:
        low, high = figures.mean - figures.deviation, figures.mean + figures.deviation
        return max(low, figures.minimum or 0.0), min(high, figures.maximum or high)
    return None
