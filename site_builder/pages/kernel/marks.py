"""A run's samples, or its summary, drawn on its cohort's axis. Nothing is drawn that was not given.

Lines and points lie at y=0, and the style sheet moves and sizes them for a table or for the panel.
"""

from bisect import bisect_right
from collections.abc import Sequence

from site_builder.analysis.estimate import Estimate
from site_builder.pages.axis import Axis
from site_builder.stats.samples import bin_counts

# With more samples than this, a histogram stands in for a dot each.
MOST_DOTS = 60
_HEIGHT = 40
_DOT_STEP = 5


def axis_for(estimates: Sequence[Estimate]) -> Axis:
    # An interval from two samples can reach zero, and would hide everything else.
    cores = [(max(e.bounds[0], e.value / 3), min(e.bounds[1], e.value * 3)) for e in estimates]
    return Axis(cores, [spread for e in estimates if (spread := e.extent or e.spread)])


def shows_rounding(estimate: Estimate, axis: Axis) -> bool:
    return estimate.figures.rounding > axis.pixel_at(estimate.value)


def mark(estimate: Estimate, axis: Axis) -> str:
    at, extent, spread = axis.position, estimate.extent, estimate.spread
    low, high = estimate.bounds
    shapes = ""
    if len(estimate.ordered) > 1:
        shapes = _samples(estimate.ordered, axis)
    else:
        if spread:
            shapes = f'<line class="spread" x1="{at(spread[0])}" x2="{at(spread[1])}"/>'
        if extent:
            shapes += f'<line x1="{at(extent[0])}" x2="{at(extent[1])}"/>'
    if shows_rounding(estimate, axis):
        shapes += f'<line class="rounding" x1="{at(low)}" x2="{at(high)}"/>'
    least, most = extent or spread or estimate.bounds
    if min(least, low) < axis.low:
        shapes += '<text class="clip">‹</text>'
    if max(most, high) > axis.high:
        shapes += '<text class="clip" x="100%">›</text>'
    if interval := estimate.interval:
        shapes += f'<line class="interval" x1="{at(interval[0])}" x2="{at(interval[1])}"/>'
        shapes += f'<rect class="value" x="{at(estimate.value)}" width="2" height="16"/>'
    else:
        shapes += f'<circle class="value" cx="{at(estimate.value)}" r="5"/>'
    return f'<svg class="mark">{shapes}</svg>'


def grid(ticks: Sequence[tuple[str, str]]) -> str:
    """The panel's axis, which lies behind its marks."""
    lines = [
        f'<line x1="{x}" x2="{x}" y2="100%"/><text x="{x}" y="100%">{n}</text>' for x, n in ticks
    ]
    return f'<svg class="scale" aria-hidden="true">{"".join(lines)}</svg>'


def _samples(ordered: Sequence[float], axis: Axis) -> str:
    """Any bin with a sample in it shows."""
    edges = axis.bin_edges
    first = max(bisect_right(edges, ordered[0]) - 1, 0)
    counts = bin_counts(ordered, edges[first : bisect_right(edges, ordered[-1]) + 1])
    tallest = max(counts, default=0) or 1
    if len(ordered) > MOST_DOTS:
        scale = (_HEIGHT - 2) / tallest
        bars = [f"V{_HEIGHT - 2 - int(n * scale) if n else _HEIGHT}h1" for n in counts]
        kind, path = "density", f"M{first} {_HEIGHT}{''.join(bars)}V{_HEIGHT}z"
    else:
        # A line of no length is drawn as its round cap.
        above = f"m0-{min(_DOT_STEP, _HEIGHT / tallest):.2g}h0"
        stacks = [(at, n) for at, n in enumerate(counts, start=first) if n]
        kind, path = "dots", "".join([f"M{at}.5 {_HEIGHT}h0{above * (n - 1)}" for at, n in stacks])
    return (
        f'<svg viewBox="0 0 {len(edges) - 1} {_HEIGHT}" height="60%" preserveAspectRatio="none">'
        f'<path class="{kind}" d="{path}"/></svg>'
    )
