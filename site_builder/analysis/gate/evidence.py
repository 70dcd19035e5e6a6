"""The figures that a pair is judged on: one for each sitting, on a scale that both sides share."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from site_builder.analysis.gate.sides import Benchmark
from site_builder.analysis.results import Point, Result, measured
from site_builder.analysis.sittings import middle, shared_sittings
from site_builder.stats.between_sittings import ENOUGH_SITTINGS
from site_builder.stats.intervals import Interval, ratio_interval
from site_builder.units import unit_scale

RangeKind = Literal["intervals", "quantiles"]

# A busy machine can make a whole sitting twice as slow.
_LARGEST_SPIKE = 2.5


class Figure(Struct, frozen=True, gc=False):
    """One sitting's value in the old side's unit, or else as a multiple of its baseline's."""

    result: Result
    value: float
    # The best that is known of where the value lies. Without a `kind`, it is too little for a test.
    range: Interval
    kind: RangeKind | None
    samples: Sequence[float] = ()
    # What the value was divided by.
    baseline: float = 1.0


class Evidence(Struct, frozen=True, gc=False):
    """Each side is oldest first, and its figures are of the current code as far as is known."""

    old: list[Figure]
    new: list[Figure]
    # The one figure that stands for each side.
    before: Figure
    after: Figure
    # The newest of `old`, if it has just jumped. A change must show against this as well.
    jumped_to: Figure | None = None
    # The new side has other sittings too, so a lone slow one is more likely a spike.
    singled_out: bool = False


def weaker_kind(one: Figure, other: Figure) -> RangeKind | None:
    if not (one.kind and other.kind):
        return None
    return "quantiles" if "quantiles" in (one.kind, other.kind) else "intervals"


def evidence_of(old: Benchmark, new: Benchmark, relative: bool) -> Iterator[Evidence]:
    """All their sittings; and then the newest, which are asked only whether they got slower."""
    unit = old.cohort.metric.unit
    before = _figures(old, old.sittings.points, unit, relative)
    after = _figures(new, new.sittings.points, unit, relative)
    if not before or not after:
        return
    ids = {point.result.id for point in new.sittings.newest_code}
    newest = [figure for figure in after if figure.result.id in ids] or after
    after = after if len(after) >= ENOUGH_SITTINGS else newest
    ids = {point.result.id for point in old.sittings.since_jump}
    jumped = [figure for figure in before if figure.result.id in ids]

    def between(ours: list[Figure], theirs: list[Figure], jumped_to: Figure | None) -> Evidence:
        return Evidence(
            ours, theirs, _standing_for(old, ours), _standing_for(new, theirs), jumped_to
        )

    last_jump = jumped[-1] if jumped else None
    yield between(before, after, last_jump)
    if len(newest) < len(after):
        yield replace(between(before, newest, last_jump), singled_out=True)
    # One lucky or unlucky sitting says little, unless no busy machine could explain it.
    if jumped[1:] or (jumped and _is_no_spike(jumped[0], before[:-1])):
        yield between(jumped, after, None)
    if new.sittings.ordered and after[1:] and _is_no_spike(after[-1], before):
        yield between(before, after[-1:], last_jump)


def _standing_for(benchmark: Benchmark, figures: list[Figure]) -> Figure:
    if len(figures) < ENOUGH_SITTINGS and benchmark.sittings.ordered:
        return figures[-1]
    higher = benchmark.cohort.metric.better == "higher"
    return middle(sorted(figures, key=lambda figure: figure.value, reverse=higher))


def _is_no_spike(figure: Figure, others: list[Figure]) -> bool:
    values = [other.value for other in others]
    return (
        bool(values)
        and max(figure.value / max(values), min(values) / figure.value) > _LARGEST_SPIKE
    )


def _figures(
    benchmark: Benchmark, points: Sequence[Point], unit: str, relative: bool
) -> list[Figure]:
    if relative:
        pairs = _with_baseline(points, benchmark.baseline.points if benchmark.baseline else ())
        return [
            _over(_figure(a.result), _figure(b.result)) for a, b in pairs if a.value and b.value
        ]
    scale = unit_scale(benchmark.cohort.metric.unit)[1] / unit_scale(unit)[1]
    return [_figure(point.result, scale) for point in points if point.value]


def _with_baseline(points: Sequence[Point], baseline: Sequence[Point]) -> list[tuple[Point, Point]]:
    if pairs := shared_sittings(points, baseline):
        return pairs
    # Rows that say nothing of their sitting have only their cohort in common.
    return [(points[0], baseline[0])] if len(points) == len(baseline) == 1 else []


def _figure(result: Result, scale: float = 1.0) -> Figure:
    found = measured(result)
    figures, (low, high) = found.figures, found.bounds
    kind: RangeKind | None = "intervals"
    if not found.interval:
        quantiles = [value for _, value in figures.quantiles] if not figures.samples else []
        spread = quantiles if len(quantiles) > 1 else found.extent or ()
        low, high = min([low, *spread]), max([high, *spread])
        kind = "quantiles" if spread and not figures.samples else None
    samples = figures.samples if scale == 1 else [sample * scale for sample in figures.samples]
    return Figure(result, found.value * scale, (low * scale, high * scale), kind, samples)


def _over(own: Figure, baseline: Figure) -> Figure:
    kind, bounds = weaker_kind(own, baseline), ratio_interval(own.range, baseline.range)
    return Figure(own.result, own.value / baseline.value, bounds, kind, baseline=baseline.value)
