"""Charts of what one sitting measured: raw samples, and the rounds of an A/B experiment."""

import math
from collections.abc import Sequence
from typing import Any

from site_builder.analysis.estimate import Estimate
from site_builder.analysis.results import Cohort, PairedRounds, Result, measured
from site_builder.pages.chart_data.chart import MOST_SERIES, Chart, View, axis, short, thinned
from site_builder.pages.renderer import embedded_json
from site_builder.stats.samples import cumulative_points, extremes_in_order, quantile
from site_builder.units import DisplayUnit

_MOST_POINTS = 240
_MOST_ROUNDS = 1000
_VIEWS = (
    View("cumulative", "Cumulative share of samples, with p50, p95 and p99"),
    View("sequence", "Samples in the order measured"),
)


def samples_chart(cohort: Cohort, unit: DisplayUnit) -> Chart | None:
    sampled = [result for result in cohort.passed if len(measured(result).ordered) > 1]
    if not sampled:
        return None
    shown = sampled[:MOST_SERIES]
    estimates = [measured(result) for result in shown]
    runs = [
        _sampled_run(name, found, unit.size)
        for name, found in zip(_names(shown), estimates, strict=True)
    ]
    extremes = [x for found in estimates for x in (found.ordered[0], found.ordered[-1])]
    caption = "Markers on the curves are p50, p95 and p99, where there are samples enough."
    caption += thinned(len(shown), len(sampled), "implementations")
    if any("order" in run for run in runs):
        caption += " Long runs are thinned: in sample order, to the extremes of each stretch."
    value = axis(f"{cohort.metric.name} ({unit.name})", extremes)
    data = {"value": value, "unit": unit.name, "runs": runs}
    return Chart("samples", embedded_json(data), caption, _VIEWS)


def samples_rows(cohort: Cohort) -> float:
    """How many of a page's rows its chart is worth."""
    counts = [len(measured(result).ordered) for result in cohort.passed[:MOST_SERIES]]
    return sum([8 if count > _MOST_POINTS else 0.5 + count / 300 for count in counts if count > 1])


def paired_chart(paired: PairedRounds) -> Chart:
    rounds = [(number, round(ratio, 5)) for number, ratio in paired.ratios[:_MOST_ROUNDS]]
    data = {"title": f"{paired.reference} ÷ {paired.other}", "rounds": rounds}
    caption = f"One ratio for each round. Above the line, {paired.other} was faster."
    caption += thinned(len(rounds), len(paired.ratios), "rounds")
    return Chart(
        "paired", embedded_json(data), caption, [View("paired", "The ratio in each round")]
    )


def _sampled_run(name: str, found: Estimate, size: float) -> dict[str, Any]:
    ordered, samples = found.ordered, found.figures.samples
    run: dict[str, Any] = {
        "name": name,
        "quantiles": [
            [p / 100, short(x / size)] for p, x in found.figures.quantiles if p in (50, 95, 99)
        ],
    }
    if len(samples) <= _MOST_POINTS:
        spread = quantile(ordered, 0.75) - quantile(ordered, 0.25)
        return run | _as_steps(samples, ordered[0], spread, size)
    return run | {
        "order": [(i, short(x / size)) for i, x in extremes_in_order(samples, _MOST_POINTS)],
        "cumulative": [
            (short(x / size), short(p)) for x, p in cumulative_points(ordered, _MOST_POINTS)
        ],
    }


def _as_steps(samples: Sequence[float], least: float, spread: float, size: float) -> dict[str, Any]:
    """Samples as whole steps above the least, which is short. They keep 3 to 5 digits."""
    finest = math.floor(math.log10(least / size)) - 4
    # A step of a fiftieth of the interquartile range is a pixel or two at most.
    enough = math.floor(math.log10(spread / size / 50)) if spread else finest
    exponent = min(max(enough, finest), finest + 2)
    factor = 10.0**-exponent / size
    base = round(least * factor)
    steps = [round(sample * factor) - base for sample in samples]
    return {"base": base, "exponent": exponent, "steps": steps}


def _names(results: list[Result]) -> list[str]:
    """A chart would join runs that share a name."""
    seen: dict[str, int] = {}
    names = []
    for result in results:
        seen[result.name] = count = seen.get(result.name, 0) + 1
        names.append(result.name if count == 1 else f"{result.name} (run {count})")
    return names
