"""How far a whole comparison moved, in each quantity."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analysis.gate.by_kernel import is_baseline
from site_builder.analysis.gate.findings import Finding
from site_builder.model import Metric
from site_builder.stats.ranking import geometric_mean


class Overall(NamedTuple):
    metric: Metric
    # The geometric mean of new over old, and how many results it is of.
    ratio: float
    results: int


def overall(findings: Sequence[Finding], *, of_baselines: bool = False) -> list[Overall]:
    """Of the baselines, or else of the rest. Speed comes first, and then the most measured."""
    metrics: dict[str, Metric] = {}
    ratios: dict[str, list[float]] = defaultdict(list)
    for finding in findings:
        if finding.change is not None and finding.metric and is_baseline(finding) == of_baselines:
            metrics.setdefault(finding.metric.name, finding.metric)
            ratios[finding.metric.name].append(1 + finding.change)
    means = [Overall(metrics[name], geometric_mean(of), len(of)) for name, of in ratios.items()]
    return sorted(means, key=lambda mean: (not mean.metric.is_speed, -mean.results))
