"""A sweep: each implementation's value, distance from the best and throughput as a size grows."""

import math
from itertools import pairwise
from typing import Any

from site_builder.analysis.cohorts.places import at_the_front
from site_builder.analysis.cohorts.sweeps import Series, by_merit, lead_changes
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.results import Cohort, measured
from site_builder.pages.chart_data.chart import (
    MOST_SERIES,
    Chart,
    View,
    axis,
    thinned,
    with_interval,
)
from site_builder.pages.chart_data.throughput import Throughput, throughput_of
from site_builder.pages.renderer import embedded_json
from site_builder.units import display_unit

_MOST_SIZES = 120
_MOST_LABELLED_SIZES = 8
# A tooltip lists this many of the best and of the failures, beside those that are drawn.
_MOST_LISTED = 12


def sweep_chart(series: Series) -> Chart:
    stride = math.ceil(len(series.sizes) / _MOST_SIZES)
    shown = Series(series.cohorts[::stride], series.axis, series.sizes[::stride])
    sizes, cohorts = shown.sizes, shown.cohorts
    metric, swept = cohorts[0].metric, series.axis or ""
    names = by_merit(shown, MOST_SERIES // 2)
    drawn = sorted(names[:MOST_SERIES])
    values = [measured(r).value for c in cohorts for r in c.contenders if r.name in drawn]
    unit = display_unit(metric.unit, math.sqrt(min(values, default=1) * max(values, default=1)))
    throughput = throughput_of(cohorts)
    numbers = {name: number for number, name in enumerate(drawn)}
    columns = [
        {"x": size, **_column(cohort, numbers, len(drawn), unit.size, throughput)}
        for size, cohort in zip(sizes, cohorts, strict=True)
    ]
    x_axis = axis(swept, sizes)
    if len(sizes) <= _MOST_LABELLED_SIZES:
        x_axis["ticks"] = sizes
    data = {
        "size": x_axis,
        "value": axis(f"{metric.name} ({unit.name})", values),
        "unit": unit.name,
        "names": list(numbers),
        "drawn": len(drawn),
        "columns": columns,
        "changes": _changes_of_leader(shown, x_axis["log"]),
    }
    views = [View("sweep", f"Each implementation as {swept} grows", metric.name.capitalize())]
    caption = "Points are measured, and lines only join them."
    if any(measured(result).interval for cohort in cohorts for result in cohort.contenders):
        caption += " Bands are 95% intervals."
    if any(len(cohort.contenders) > 1 for cohort in cohorts):
        label = "Each implementation against the best at each size"
        views.append(View("relative", label, "Against the best"))
    if data["changes"]:
        caption += " An upright rule marks a change of winner."
    if throughput:
        data["throughput"] = {"unit": throughput.unit, "peaks": throughput.peaks}
        if throughput.is_derived:
            views.append(View("throughput", f"Throughput as {swept} grows", "Throughput"))
    caption += thinned(len(drawn), len(names), "implementations, the best")
    caption += thinned(len(sizes), len(series.sizes), "sizes")
    return Chart("sweep", embedded_json(data), caption, views)


def _column(
    cohort: Cohort,
    numbers: dict[str, int],
    drawn: int,
    unit_size: float,
    throughput: Throughput | None,
) -> dict[str, Any]:
    """One size, best first. `numbers` gains the names that only a tooltip shows."""
    passed, failed = (
        [r for at, r in enumerate(some) if at < _MOST_LISTED or numbers.get(r.name, drawn) < drawn]
        for some in (cohort.contenders, cohort.failed)
    )
    for result in passed + failed:
        numbers.setdefault(result.name, len(numbers))
    column: dict[str, Any] = {
        "runs": [(numbers[r.name], *with_interval(measured(r), unit_size)) for r in passed]
    }
    if len(cohort.contenders) > 1:
        column["leaders"] = [numbers[r.name] for r in at_the_front(cohort) if r.name in numbers]
    if failed:
        column["failed"] = [(numbers[r.name], STATUS_WORDS[r.run.status]) for r in failed]
    if unlisted := len(cohort.contenders) + len(cohort.failed) - len(passed) - len(failed):
        column["unlisted"] = unlisted
    if throughput and throughput.is_derived:
        column["rates"] = [throughput.rate(result) for result in passed]
    return column


def _changes_of_leader(series: Series, log: bool) -> list[float]:
    """Halfway, on the axis, from the last size that one leads to the first that the next does."""
    stretches, _ = lead_changes(series)
    gaps = [(before.sizes[-1], after.sizes[0]) for before, after in pairwise(stretches)]
    return [math.sqrt(left * right) if log else (left + right) / 2 for left, right in gaps]
