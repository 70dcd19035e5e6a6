"""The inline SVG in a run's row. It holds numbers only, and is sized by attributes, not styles."""

from collections.abc import Sequence

from markupsafe import Markup

from site_builder.catalog.estimate import Estimate
from site_builder.render.axis import Axis
from site_builder.stats.intervals import Interval
from site_builder.stats.samples import bin_counts

_STRIP_BINS = 50
_STRIP_HEIGHT = 12


def axis_for(estimates: Sequence[Estimate]) -> Axis:
    # An interval from two samples can reach zero, and would hide everything else.
    cores = [(max(e.bounds[0], e.value / 3), min(e.bounds[1], e.value * 3)) for e in estimates]
    spreads = [_range_of(e) or spread_of(e) for e in estimates]
    return Axis(cores, [spread for spread in spreads if spread])


def spread_of(found: Estimate) -> Interval | None:
    """Where most single runs lie: the outer quantiles if given, or else ±1 deviation."""
    figures = found.figures
    if len(figures.quantiles) > 1:
        return figures.quantiles[0][1], figures.quantiles[-1][1]
    if figures.mean and figures.deviation:
        low, high = figures.mean - figures.deviation, figures.mean + figures.deviation
        return max(low, figures.minimum or 0.0), min(high, figures.maximum or high)
    return None


def ticks(axis: Axis, unit_size: float) -> Markup:
    labels = "".join(
        f'<text x="{x:.1f}%" y="11">{label}</text>'
        f'<line x1="{x:.1f}%" x2="{x:.1f}%" y1="14" y2="18"/>'
        for x, label in axis.ticks(unit_size)
    )
    return Markup(f'<svg class="axis" aria-hidden="true">{labels}</svg>')


def mark(found: Estimate, axis: Axis) -> Markup:
    at = axis.percent
    parts = []
    if len(found.ordered) > 1:
        parts.append(_strip(found.ordered, axis))
    elif spread := spread_of(found):
        parts.append(_bar("spread", at(spread[0]), at(spread[1])))
    extent = _range_of(found)
    if extent:
        parts.append(_bar("range", at(extent[0]), at(extent[1])))
    if found.figures.rounding:
        parts.append(_bar("rounding", at(found.bounds[0]), at(found.bounds[1])))
    if found.interval:
        parts.append(_bar("interval", at(found.interval[0]), at(found.interval[1])))
    low, high = extent or spread_of(found) or found.bounds
    if min(low, found.bounds[0]) < axis.low:
        parts.append('<text class="clip" x="0" y="20">‹</text>')
    if max(high, found.bounds[1]) > axis.high:
        parts.append('<text class="clip end" x="100%" y="20">›</text>')
    parts.append(f'<circle cx="{at(found.value):.1f}%" cy="16" r="3"/>')
    return Markup(f'<svg class="mark" aria-hidden="true">{"".join(parts)}</svg>')


def _range_of(found: Estimate) -> Interval | None:
    low, high = found.figures.minimum, found.figures.maximum
    return (low, high) if low and high else None


def _bar(kind: str, start: float, end: float) -> str:
    return f'<line class="{kind}" x1="{start:.1f}%" x2="{end:.1f}%" y1="16" y2="16"/>'


def _strip(ordered: Sequence[float], axis: Axis) -> str:
    """A histogram of the samples on the cohort's axis. Any bin with a sample in it shows."""
    step = 100 / _STRIP_BINS
    first = max(int(axis.percent(ordered[0]) / step) - 1, 0)
    last = min(int(axis.percent(ordered[-1]) / step) + 2, _STRIP_BINS)
    counts = bin_counts(ordered, [axis.value_at(n * step) for n in range(first, last + 1)])
    scale = (_STRIP_HEIGHT - 1) / (max(counts) or 1)
    outline = "".join([f"V{15 - int(count * scale) if count else 16}h1" for count in counts])
    return (
        f'<svg viewBox="0 0 {_STRIP_BINS} 16" y="-3" height="16" preserveAspectRatio="none">'
        f'<path class="density" d="M{first} 16{outline}V16z"/></svg>'
    )
