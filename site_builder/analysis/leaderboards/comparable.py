"""The widest sets of cohorts that one board may count."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from site_builder.analysis.summaries import CohortSummary
from site_builder.model import Metric
from site_builder.units import unit_scale


def comparable(cohorts: Iterable[CohortSummary]) -> list[list[CohortSummary]]:
    """The current cohorts that measure speed, by suite, host, protocol and metric."""
    alike = defaultdict(list)
    for c in cohorts:
        if (measure := _speed(c.metric)) and c.outcomes and not c.outdated:
            alike[c.kernel.suite, c.host_id, c.protocol_key, measure].append(c)
    return list(alike.values())


@lru_cache(maxsize=256)
def _speed(metric: Metric) -> tuple[str, str, str] | None:
    """The same for GFLOPS and TFLOPS."""
    if not metric.is_speed or metric.role != "primary":
        return None
    return metric.name, metric.statistic, unit_scale(metric.unit)[0]
