"""Sets a few points that left their level against the history around them. All are logarithms.

A cut is tested on its two stretches alone. A short one has little to show, least of all beside
another short one, as when a regression is fixed within days.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from site_builder.stats.between_sittings import two_sided_p
from site_builder.stats.jumps import BURST, LARGE, MARGIN_OVER_SPIKES, POINTS_TO_CONFIRM

# Of a jump in the newest point, or in several, which every timeline is asked for every night.
_ALPHA_OF_ONE, _ALPHA_OF_SEVERAL = 0.001, 0.004
# Of a spell that ended, once multiplied by the number of places where it might have been.
_ALPHA_OF_AN_ENDED_SPELL = 0.01
# A spell is set against this many points on either side.
_NEARBY_POINTS = 40
# If more of them than this are spikes, that is the history's noise.
_SHARE_OF_SPIKES = 0.2


class _Spell(NamedTuple):
    start: int
    end: int
    # Of the level that it left.
    points_before: int
    # From that level to its nearest point. It is 0 unless they all lie to one side.
    jump: float
    # From its lowest point to its highest.
    spread: float

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def is_level(self) -> bool:
        """Spikes that happen to come in a row seldom agree in size."""
        return self.spread <= abs(self.jump) / 2

    def reaches(self, threshold: float) -> bool:
        return abs(math.expm1(self.jump)) >= threshold

    def is_striking(self, threshold: float) -> bool:
        return self.is_level and abs(self.jump) >= LARGE * math.log1p(threshold)


def recent_jump(
    logs: Sequence[float], cuts: Sequence[int], least_noise: float, threshold: float
) -> int | None:
    """Where the newest few points left their level, though no cut there is confirmed yet."""
    first = cuts[-1] if cuts else 0
    earliest = max(first + (POINTS_TO_CONFIRM if cuts else 2), len(logs) - BURST + 1)
    for start in range(earliest, len(logs)):
        spell = _spell(logs, first, start, len(logs))
        # With points enough for a cut, the tests have already turned it down.
        is_open = spell.size < POINTS_TO_CONFIRM or spell.is_striking(threshold)
        if is_open and spell.reaches(threshold):
            errors = _errors(logs, [0, *cuts, start])[-_NEARBY_POINTS:]
            alpha = _ALPHA_OF_ONE if spell.size == 1 else _ALPHA_OF_SEVERAL
            outweighs_spikes = spell.size > _spikes(spell, errors)
            if outweighs_spikes and _chance(spell, errors, least_noise, threshold) <= alpha:
                return start
    return None


def with_ended_spells(
    logs: Sequence[float],
    cuts: list[int],
    starts: Iterable[int],
    least_noise: float,
    threshold: float,
) -> list[int]:
    """The `cuts`, and both ends of each spell that begins at one of `starts` and stands out."""
    spells = list(_ended_spells(logs, cuts, starts, threshold))
    if not spells:
        return cuts
    # About each spell's own level, or two regressions would each pass for the other's noise.
    edges = {edge for spell in spells for edge in (spell.start, spell.end)}
    errors = _errors(logs, sorted({0, *cuts, *edges, len(logs)}))
    kept = set(cuts)
    for spell in spells:
        nearby = errors[: spell.start][-_NEARBY_POINTS:] + errors[spell.end :][:_NEARBY_POINTS]
        # A machine that was as slow on other nights may well be so for a few in a row.
        outweighs_spikes = spell.size >= POINTS_TO_CONFIRM + _spikes(spell, nearby)
        places = len(nearby) + spell.size
        chance = _chance(spell, nearby, least_noise, threshold) * places
        if outweighs_spikes and chance <= _ALPHA_OF_AN_ENDED_SPELL:
            kept |= {spell.start, spell.end}
    return sorted(kept)


def _ended_spells(
    logs: Sequence[float], cuts: Sequence[int], starts: Iterable[int], threshold: float
) -> Iterator[_Spell]:
    edges = {0, *cuts}
    for start in starts:
        first = max(start - _NEARBY_POINTS, *(edge for edge in edges if edge < start))
        end = _first_back(logs, start, median(logs[first:start]))
        if end is None:
            continue
        # No stretch may be left too short to confirm, but the newest.
        too_near = range(start - POINTS_TO_CONFIRM + 1, end + POINTS_TO_CONFIRM)
        if edges.intersection(too_near) - {start, end}:
            continue
        spell = _spell(logs, first, start, end)
        if spell.is_level and spell.reaches(threshold):
            edges |= {start, end}
            yield spell


def _first_back(logs: Sequence[float], start: int, level: float) -> int | None:
    """Where, within a burst, the next few points are nearer to `level` than to those at `start`."""
    away = median(logs[start : start + POINTS_TO_CONFIRM])
    for index in range(start + POINTS_TO_CONFIRM, min(start + BURST, len(logs))):
        following = logs[index : index + POINTS_TO_CONFIRM]
        if all(abs(value - level) < abs(value - away) for value in following):
            return index
    return None


def _spell(logs: Sequence[float], first: int, start: int, end: int) -> _Spell:
    """Of the points from `start`, which left the level of those from `first`."""
    level = median(logs[first:start])
    lowest, highest = min(logs[start:end]), max(logs[start:end])
    nearest = min(max(level, lowest), highest)
    return _Spell(start, end, start - first, nearest - level, highest - lowest)


def _spikes(spell: _Spell, errors: Sequence[float]) -> int:
    """How many other points went about as far by themselves."""
    return sum(MARGIN_OVER_SPIKES * abs(error) >= abs(spell.jump) for error in errors)


def _chance(spell: _Spell, errors: Sequence[float], least_noise: float, threshold: float) -> float:
    """Of such a spell, in a history whose other points have these `errors`."""
    spikes = _spikes(spell, errors)
    # Left in, one spike would pass for the noise of a short history.
    if spell.is_striking(threshold) and spikes <= _SHARE_OF_SPIKES * len(errors):
        errors = sorted(errors, key=abs)[: len(errors) - spikes]
    freedom = len(errors) - 1
    deviation = max(math.hypot(*errors) / math.sqrt(freedom), least_noise)
    t = spell.jump / deviation / math.sqrt(1 / spell.size + 1 / spell.points_before)
    return two_sided_p(t, freedom)


def _errors(logs: Sequence[float], edges: Sequence[int]) -> list[float]:
    """Of each point, about the level of its stretch."""
    errors: list[float] = []
    for start, end in pairwise(edges):
        level = median(logs[start:end])
        errors += (value - level for value in logs[start:end])
    return errors
