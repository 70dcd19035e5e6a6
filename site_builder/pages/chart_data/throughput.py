"""The rate that a sweep reaches, and the device's peak for it."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analysis.peaks.share import achieved_rates
from site_builder.analysis.results import Cohort, Result, measured
from site_builder.model.peaks import TERA
from site_builder.pages.chart_data.chart import short
from site_builder.units import unit_scale

_MOST_PEAKS = 3


class Throughput(NamedTuple):
    counts_operations: bool
    unit: str
    unit_size: float
    # Worked out from times. Otherwise the metric is itself this rate.
    is_derived: bool
    # (value, label)
    peaks: list[tuple[float, str]]

    def rate(self, result: Result) -> float | None:
        operations, traffic = _rates(result)
        return short((operations if self.counts_operations else traffic) / self.unit_size) or None


def throughput_of(cohorts: Sequence[Cohort]) -> Throughput | None:
    return throughput_among([cohort.contenders[0] for cohort in cohorts if cohort.contenders])


def throughput_among(leaders: Sequence[Result]) -> Throughput | None:
    """Of whichever limit binds the last of them. None where the work is not recorded."""
    largest = next((result for result in reversed(leaders) if any(_rates(result))), None)
    if not largest:
        return None
    operations, traffic = _rates(largest)
    is_memory_bound = traffic and largest.peak and largest.peak.limit == "memory"
    counts_operations = bool(operations and not is_memory_bound)
    unit = largest.run.metric.unit
    if is_derived := unit == "ns":
        unit = ("TFLOP/s" if operations >= TERA else "GFLOP/s") if counts_operations else "GB/s"
    size = unit_scale(unit)[1]
    roofs = [result.peak.roof for result in leaders if result.peak and result.peak.roof]
    peaks = {
        short(peak / size): roof.number_type if counts_operations else "memory"
        for roof in roofs
        if (peak := roof.compute if counts_operations else roof.bandwidth)
    }
    labelled = [(peak, f"{name} peak, {peak:,.10g} {unit}") for peak, name in peaks.items()]
    return Throughput(counts_operations, unit, size, is_derived, labelled[:_MOST_PEAKS])


def _rates(result: Result) -> tuple[float, float]:
    return achieved_rates(result.run, measured(result).value, result.run.metric)
