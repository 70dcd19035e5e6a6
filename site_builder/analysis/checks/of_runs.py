"""Warnings about one run's figures."""

from site_builder.analysis.estimate import Estimate
from site_builder.model import Metric
from site_builder.published.warning import EvidenceWarning
from site_builder.stats.samples import drift
from site_builder.units import amount

_NOISY = 0.1
_OUTLIER = 2
_ENOUGH_SAMPLES = 6

_SINGLE_SAMPLE = EvidenceWarning("single-sample", "caution", "It was measured once.")
_NO_INTERVAL = EvidenceWarning(
    "no-interval", "note", "Its source gives too little for an interval."
)
_ROUNDED = EvidenceWarning("rounded", "note", "Its rounding is coarser than its interval.")


def run_warnings(
    found: Estimate, flagged: str | None, metric: Metric
) -> tuple[EvidenceWarning, ...]:
    """`flagged` is why the source itself doubts the figure."""
    if metric.role == "setup":
        return ()
    warnings = [warning for check in _CHECKS if (warning := check(found, metric))]
    if flagged:
        warnings.append(EvidenceWarning("flagged", "serious", flagged))
    return tuple(warnings)


def _noisy(found: Estimate, _: Metric) -> EvidenceWarning | None:
    mean, deviation = found.figures.mean, found.figures.deviation
    if not mean or not deviation or deviation < _NOISY * mean:
        return None
    return EvidenceWarning(
        "noisy", "caution", f"It is noisy: its deviation is {deviation / mean:.0%} of its mean."
    )


def _outlier(found: Estimate, metric: Metric) -> EvidenceWarning | None:
    maximum = found.figures.maximum
    if not maximum or maximum <= _OUTLIER * found.value:
        return None
    message = (
        f"The maximum, {amount(maximum, metric.unit)}, is {maximum / found.value:.1f}× the value."
    )
    return EvidenceWarning("outlier", "caution", message)


def _drift(found: Estimate, _: Metric) -> EvidenceWarning | None:
    change = drift(found.figures.samples) if found.ordered else None
    if change is None:
        return None
    way = "rose" if change > 0 else "fell"
    message = f"The median {way} {abs(change):.0%} from the first third of the samples to the last."
    return EvidenceWarning("drift", "caution", message)


def _few_samples(found: Estimate, _: Metric) -> EvidenceWarning | None:
    count = found.figures.count
    if not count or count >= _ENOUGH_SAMPLES:
        return None
    if count == 1:
        return _SINGLE_SAMPLE
    return EvidenceWarning("few-samples", "caution", f"It has only {count} samples.")


def _no_interval(found: Estimate, _: Metric) -> EvidenceWarning | None:
    return None if found.interval else _NO_INTERVAL


def _rounded(found: Estimate, _: Metric) -> EvidenceWarning | None:
    interval = found.interval
    return (
        _ROUNDED if interval and found.figures.rounding > (interval[1] - interval[0]) / 2 else None
    )


_CHECKS = (_noisy, _outlier, _drift, _few_samples, _no_interval, _rounded)
