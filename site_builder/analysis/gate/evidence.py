"""The figures that a pair is judged on: one for each sitting, on a scale that both sides share."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from site_builder.analysis.cohorts.reruns import taken_together
from site_builder.analysis.gate.sides import Benchmark
from site_builder.analysis.inventory.sittings import middle
from site_builder.analysis.results import Point, Result, measured
from site_builder.stats.between_sittings import ENOUGH_SITTINGS
from site_builder.stats.intervals import Interval, ratio_interval
from site_builder.stats.jumps import LARGEST_SPIKE
from site_builder.units import unit_scale

RangeKind = Literal["intervals", "quantiles"]


class Observation(Struct, frozen=True, gc=False):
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
    """Which sittings are set against which. Each side is oldest first."""

    old: list[Observation]
    new: list[Observation]
    # The one that stands for each side.
    before: Observation
    after: Observation
    # The newest of `old`, if it has just jumped. A change must show against this as well.
    jumped_to: Observation | None = None
    # The new side has other sittings too, so a lone slow one is more likely a spike.
    singled_out: bool = False


class _Sides(NamedTuple):
    old: Benchmark
    new: Benchmark
    before: list[Observation]
    after: list[Observation]
    # The parts of those that follow the old side's recent jump, and are of the newest revision.
    jumped: list[Observation]
    newest: list[Observation]

    def evidence(
        self, old: list[Observation], new: list[Observation], *, singled_out: bool = False
    ) -> Evidence:
        before, after = _standing_for(self.old, old), _standing_for(self.new, new)
        jumped_to = self.jumped[-1] if self.jumped else None
        return Evidence(old, new, before, after, jumped_to, singled_out)


def evidence_of(old: Benchmark, new: Benchmark, relative: bool) -> list[Evidence]:
    """All their sittings; and then any parts of them, which are asked only if they got slower."""
    unit = old.cohort.metric.unit
    before, after = _observations(old, unit, relative), _observations(new, unit, relative)
    if not before or not after:
        return []
    newest = _among(after, new.sittings.newest_code) or after
    after = after if len(after) >= ENOUGH_SITTINGS else newest
    sides = _Sides(old, new, before, after, _among(before, old.sittings.since_jump), newest)
    return [sides.evidence(before, after), *filter(None, (look(sides) for look in SECOND_LOOKS))]


def _at_the_newest_revision(sides: _Sides) -> Evidence | None:
    """Earlier revisions on the new side must not outvote it."""
    if len(sides.newest) == len(sides.after):
        return None
    return sides.evidence(sides.before, sides.newest, singled_out=True)


def _at_the_newest_sitting(sides: _Sides) -> Evidence | None:
    """If no busy machine could explain it."""
    if sides.new.sittings.ordered and len(sides.after) > 1:
        last = sides.after[-1]
        return sides.evidence(sides.before, [last]) if _is_no_spike(last, sides.before) else None
    return None


def _against_a_recent_jump(sides: _Sides) -> Evidence | None:
    """A gain that has just landed can be lost again. One lucky sitting is no such gain."""
    jumped = sides.jumped
    if len(jumped) > 1 or (jumped and _is_no_spike(jumped[0], sides.before[:-1])):
        return sides.evidence(jumped, sides.after)
    return None


SECOND_LOOKS: tuple[Callable[[_Sides], Evidence | None], ...] = (
    _at_the_newest_revision,
    _at_the_newest_sitting,
    _against_a_recent_jump,
)


def weakest_kind(observations: Sequence[Observation]) -> RangeKind | None:
    kinds = {observation.kind for observation in observations}
    return None if None in kinds else "quantiles" if "quantiles" in kinds else "intervals"


def _among(observations: list[Observation], points: Sequence[Point]) -> list[Observation]:
    ids = {point.result.id for point in points}
    return [observation for observation in observations if observation.result.id in ids]


def _standing_for(benchmark: Benchmark, observations: list[Observation]) -> Observation:
    if len(observations) < ENOUGH_SITTINGS and benchmark.sittings.ordered:
        return observations[-1]
    higher = benchmark.cohort.metric.better == "higher"
    return middle(sorted(observations, key=lambda own: own.value, reverse=higher))


def _is_no_spike(observation: Observation, others: list[Observation]) -> bool:
    if not (values := [other.value for other in others]):
        return False
    return max(observation.value / max(values), min(values) / observation.value) > LARGEST_SPIKE


def _observations(benchmark: Benchmark, unit: str, relative: bool) -> list[Observation]:
    points = benchmark.sittings.points
    if relative:
        pairs = taken_together(points, benchmark.baseline.points if benchmark.baseline else ())
        timed = [(own.result, other.result) for own, other in pairs if own.value and other.value]
        return [_over(_observed(own), _observed(baseline)) for own, baseline in timed]
    scale = unit_scale(benchmark.cohort.metric.unit)[1] / unit_scale(unit)[1]
    return [_observed(point.result, scale) for point in points if point.value]


def _observed(result: Result, scale: float = 1.0) -> Observation:
    found = measured(result)
    figures, (low, high) = found.figures, found.bounds
    kind: RangeKind | None = "intervals"
    if not found.interval:
        quantiles = [value for _, value in figures.quantiles] if not figures.samples else []
        spread = quantiles if len(quantiles) > 1 else found.extent or ()
        low, high = min([low, *spread]), max([high, *spread])
        kind = "quantiles" if spread and not figures.samples else None
    samples = figures.samples if scale == 1 else [sample * scale for sample in figures.samples]
    return Observation(result, found.value * scale, (low * scale, high * scale), kind, samples)


def _over(own: Observation, baseline: Observation) -> Observation:
    low, high = map(float, ratio_interval(own.range, baseline.range))
    kind, bounds = weakest_kind((own, baseline)), (low, high)
    value = own.value / baseline.value
    return Observation(own.result, value, bounds, kind, baseline=baseline.value)
