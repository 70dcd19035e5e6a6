"""A KernelIndex run's metric and measurement."""

import math
from functools import lru_cache

from site_builder.diagnostics import InputError, refusal
from site_builder.model import Measurement, Metric
from site_builder.read.decode import Place
from site_builder.read.formats.kernelindex.schema_bundle import Figure, RunSpec, Timing
from site_builder.read.suites import KERNELBENCH_DIGITS
from site_builder.units import NANOSECONDS_PER, half_last_digit, quantity, scaled
from site_builder.validation import field_name

_FIELDS = {"min": "minimum", "best": "minimum", "max": "maximum", "p50": "median"}
_SPREADS = ("std", "stddev", "mad")
# Runs share their metric, as they do their kernel and host.
_metric = lru_cache(maxsize=256)(Metric)


def measured(spec: RunSpec, place: Place) -> tuple[Metric, Measurement]:
    """`place` is the spec's."""
    if spec.timing:
        return _timed(spec, spec.timing, place)
    for figure in spec.measurements:
        if figure.statistic not in _SPREADS and (kind := quantity(figure.unit)):
            value = scaled(figure.value, kind.factor)
            mean = value if figure.statistic == "mean" else None
            deviation = _in_nanoseconds(spec.measurements, figure.metric, *_SPREADS[:2])
            metric = _metric(figure.metric, figure.statistic, kind.unit, kind.better)
            return metric, Measurement(value, figure.sample_count, mean, deviation)
    raise _refusal("the run passed, but gives no time, rate or size", "Add `timing`.", place)


def _timed(spec: RunSpec, timing: Timing, place: Place) -> tuple[Metric, Measurement]:
    latency, statistic = timing.latency_ns, timing.primary_statistic
    stated = {
        name: float(value)
        for name in ("mean", "median", "p05", "p95", "minimum", "maximum")
        if (value := getattr(latency, name)) is not None
    }
    primary = _FIELDS.get(statistic, statistic)
    at = place.at("timing", "latencyNs")
    value = stated.get(primary) or _in_nanoseconds(spec.measurements, "latency", statistic)
    if not value and primary not in stated and stated.get("median"):
        # As upstream does, but under its own name.
        statistic = primary = "median"
        value = stated[primary]
    if not value:
        message = f"the primary statistic, {statistic}, is missing or zero"
        raise _refusal(message, "Give it, or change primaryStatistic.", at.at(primary))
    _check_against_source(spec, stated, primary, at)
    deviation = _in_nanoseconds(spec.measurements, "latency", *_SPREADS[:2])
    if deviation is not None and not 0 <= deviation < math.inf:
        raise _refusal("the deviation is negative or huge", "Correct it.", place.at("measurements"))
    rounds = spec.source_native and spec.source_native.source == "kernelbench"
    bounds = latency.confidence95
    percents = ((5, "p05"), (50, "median"), (95, "p95"))
    return _metric(statistic=statistic), Measurement(
        value=value,
        count=timing.samples,
        mean=stated.get("mean"),
        deviation=deviation,
        minimum=stated.get("minimum"),
        maximum=stated.get("maximum"),
        interval=(float(bounds[0]), float(bounds[1])) if bounds else None,
        quantiles=tuple((percent, stated[name]) for percent, name in percents if name in stated),
        rounding=half_last_digit(value, KERNELBENCH_DIGITS) if rounds and 0 < value < 1e30 else 0.0,
    )


def _in_nanoseconds(figures: list[Figure], metric: str, *statistics: str) -> float | None:
    for figure in figures:
        if figure.metric == metric and figure.statistic in statistics:
            return scaled(figure.value, NANOSECONDS_PER.get(figure.unit, 1.0))
    return None


def _check_against_source(spec: RunSpec, stated: dict[str, float], primary: str, at: Place) -> None:
    """A record that keeps its source's own figures shows up a slip of units."""
    for key, theirs in spec.source_native.metrics.items() if spec.source_native else ():
        stem, _, unit = key.rpartition("_")
        name = primary if stem == "latency" else _FIELDS.get(stem, stem)
        if name in stated and unit in NANOSECONDS_PER:
            expected = theirs * NANOSECONDS_PER[unit]
            if not math.isclose(stated[name], expected, rel_tol=0.01, abs_tol=1):
                message = (
                    f"{stated[name]:,.0f} ns disagrees with sourceNative's {key} of {theirs:g}"
                )
                raise _refusal(message, "Check the units of both.", at.at(name))


def _refusal(message: str, remedy: str, place: Place) -> InputError:
    return refusal(message, remedy, line=place.line or 1, field=field_name(place.path))
