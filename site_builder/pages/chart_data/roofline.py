"""Runs by arithmetic intensity and throughput, under the roof that the device's peaks make."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analysis.results import Cohort, PeakShare, measured
from site_builder.analysis.summaries import CohortSummary
from site_builder.model.peaks import TERA
from site_builder.pages.chart_data.chart import MOST_SERIES, Chart, View, short, thinned
from site_builder.pages.renderer import embedded_json
from site_builder.units import shortened

_MOST_POINTS = 200
_OTHERS = "others"
_VIEWS = (View("roofline", "Throughput against arithmetic intensity, under the device's peaks"),)


class _Point(NamedTuple):
    series: str
    title: str
    workload: str
    link: str
    flops: float
    bytes_moved: float
    nanoseconds: float
    peak: PeakShare


def roofline_chart(cohorts: Sequence[Cohort]) -> Chart | None:
    """Every implementation in the cohorts of one kernel on one hardware."""
    points = [
        _Point(
            series=result.name,
            title=result.name,
            workload=cohort.workload.label,
            link=f"#{result.id}",
            flops=details.flops,
            bytes_moved=details.bytes_moved,
            nanoseconds=measured(result).value,
            peak=result.peak,
        )
        for cohort in cohorts
        if cohort.metric.unit == "ns" and not cohort.outdated
        for result in cohort.contenders[:MOST_SERIES]
        if result.peak and (details := result.run.details).flops and details.bytes_moved
    ]
    return _chart(points, "A point for each run that records its operations and bytes.")


def hardware_roofline_chart(cohorts: Sequence[CohortSummary]) -> Chart | None:
    """The best run in each cohort of one hardware, for a page in `hardware/`."""
    points = [
        _Point(
            series=cohort.kernel.name,
            title=f"{cohort.kernel.name}: {best.implementation}",
            workload=cohort.workload,
            link=f"../kernels/{cohort.link}",
            flops=best.flops,
            bytes_moved=best.bytes_moved,
            nanoseconds=best.value,
            peak=best.peak,
        )
        for cohort in cohorts
        if cohort.metric.unit == "ns" and not cohort.outdated
        for best in cohort.outcomes[:1]
        if best.peak and best.flops and best.bytes_moved and best.value
    ]
    return _chart(points, "The best run of each workload that records its operations and bytes.")


def _chart(points: Sequence[_Point], caption: str) -> Chart | None:
    # A point can be read only against both of its own peaks.
    roofed = [
        (point, roof.bandwidth, roof.compute, roof.number_type)
        for point in points
        if (roof := point.peak.roof) and roof.bandwidth and roof.compute
    ]
    if not roofed:
        return None
    bandwidth = roofed[0][1]
    alike = [entry for entry in roofed if entry[1] == bandwidth]
    stride = -(-len(alike) // _MOST_POINTS)
    shown = [point for point, *_ in alike[::stride]]
    types: dict[float, dict[str, None]] = {}
    for _, _, compute, number_type in alike[::stride]:
        types.setdefault(short(compute / TERA), {})[number_type] = None
    names = [name for name, _ in Counter(point.series for point in shown).most_common()]
    names = sorted(names) if len(names) <= MOST_SERIES else [*names[: MOST_SERIES - 1], _OTHERS]
    data = {
        "names": names,
        "bandwidth": short(bandwidth / TERA),
        "roofs": [(peak, f"{', '.join(own)}: {peak:,g} TFLOP/s") for peak, own in types.items()],
        "points": [_row(point, names) for point in shown],
    }
    caption += " Under the slope, memory bandwidth is the limit; under a flat roof, compute is."
    caption += thinned(len(shown), len(points), "runs")
    return Chart("roofline", embedded_json(data), caption, _VIEWS)


def _row(point: _Point, names: list[str]) -> tuple[object, ...]:
    peak = point.peak
    return (
        names.index(point.series) if point.series in names else len(names) - 1,
        short(point.flops / point.bytes_moved),
        short(point.flops / (point.nanoseconds * 1e-9) / TERA),
        f"{peak.share:.0%} of {peak.label}. {peak.note}".strip(),
        shortened(point.title, 160),
        shortened(point.workload, 120),
        point.link,
    )
