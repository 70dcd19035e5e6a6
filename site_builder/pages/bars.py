"""Stacked bars. A segment has the colour of the implementation that is fastest there."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.scoreboard.leads import most_first
from site_builder.analysis.scoreboard.result_sets import ResultSet
from site_builder.pages.colours import slots_of
from site_builder.units import counted

_NAMED = 3


class Segment(NamedTuple):
    # Its class is `is-KIND`.
    kind: str
    total: int
    # In percent of the bar.
    start: float
    width: float


class MachineBar(NamedTuple):
    host: KnownHost
    # `250 kernels`
    whole: str
    segments: list[Segment]


class LeadBars(NamedTuple):
    """Who is fastest how often, on each of some machines."""

    bars: list[MachineBar]
    # What each kind of segment that is drawn stands for.
    key: dict[str, str]


def stacked(parts: Sequence[tuple[str, int]], whole: int) -> list[Segment]:
    segments, start = [], 0.0
    for kind, count in parts:
        if count:
            segments.append(Segment(kind, count, round(start, 1), round(100 * count / whole, 1)))
            start += 100 * count / whole
    return segments


def rival_kinds(name: str, rival: str | None, colours: Mapping[str, int]) -> tuple[str, str]:
    """The kinds of segment for an implementation's wins, and for its losses to one or to any."""
    if not rival or rival == name:
        return f"colour-{slots_of([name], colours)[0]}", "rest"
    theirs, ours = slots_of([rival, name], colours)
    return f"colour-{ours}", f"colour-{theirs}"


def lead_bars(machines: Sequence[ResultSet], colours: Mapping[str, int]) -> LeadBars:
    """Where every kernel has a winner of its own, a bar would tell nothing."""
    drawn = [r for r in machines if r.counts and r.leads.contested and not r.leads.is_scattered]
    totals: Counter[str] = Counter()
    for results in drawn:
        totals.update(dict(results.leads.ahead))
    names = [name for name, _ in most_first(totals)[:_NAMED]]
    kinds = {f"colour-{slot}": n for n, slot in zip(names, slots_of(names, colours), strict=True)}
    bars = []
    for results in drawn:
        ahead, contested = dict(results.leads.ahead), results.leads.contested
        parts = [(kind, ahead.pop(name, 0)) for kind, name in kinds.items()]
        parts += [("rest", sum(ahead.values())), ("tie", results.leads.ties)]
        bars.append(
            MachineBar(results.host, counted(contested, results.noun), stacked(parts, contested))
        )
    used = {segment.kind for bar in bars for segment in bar.segments}
    key = kinds | {"rest": "others", "tie": "too close to call"}
    return LeadBars(bars, {kind: text for kind, text in key.items() if kind in used})
