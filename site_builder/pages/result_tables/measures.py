"""The ways to give a run's figure: as it was measured, as a rate, or as a share of the peak."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from site_builder.analysis.results import Result, measured
from site_builder.model import Metric
from site_builder.pages.chart_data.throughput import throughput_among
from site_builder.units import amount, figure

Kind = Literal["time", "rate", "speedup", "peak"]


class Measure(NamedTuple):
    heading: str
    unit: str
    # Of a run that passed. None if what it needs was not recorded.
    number: Callable[[Result], float | None]
    # (value, label) of the device's limits.
    peaks: Sequence[tuple[float, str]] = ()

    def text(self, result: Result) -> str:
        """Without its unit, if the heading gives that."""
        if (number := self.number(result)) is None:
            return "not known"
        if self.unit == "%":
            return f"{number:.0f}%" if number >= 1 else f"{figure(number, 1)}%"
        return figure(number) if self.unit == self.heading else amount(number, self.unit)


def measure_of(kind: Kind, metric: Metric, results: Sequence[Result]) -> Measure | None:
    """For these runs, which passed. None if they cannot be given so.

    A speed-up is no figure of one run, and is printed beside the times that it is the ratio of.
    """
    if kind == "peak":
        is_known = any(result.peak for result in results)
        return Measure("Share of peak", "%", _percent_of_peak) if is_known else None
    if kind == "rate" and metric.better == "lower":
        rates = throughput_among(results)
        return Measure(rates.unit, rates.unit, rates.rate, rates.peaks) if rates else None
    return as_measured(metric)


def as_measured(metric: Metric) -> Measure:
    heading = "Time" if metric.name == "latency" else metric.name[:1].upper() + metric.name[1:]
    return Measure(heading, metric.unit, lambda result: measured(result).value)


def _percent_of_peak(result: Result) -> float | None:
    return 100 * result.peak.share if result.peak else None
