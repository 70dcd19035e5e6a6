"""Finds the steps and drifts in a series of positive values. docs/methods.md gives the method."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from site_builder.stats.between_sittings import LEAST_NOISE
from site_builder.stats.jumps import POINTS_TO_CONFIRM, gap_between, large_jumps
from site_builder.stats.samples import quantile
from site_builder.stats.spells import recent_jump, with_ended_spells

# With fewer, no step can have enough points on both sides.
POINTS_TO_JUDGE = 2 * POINTS_TO_CONFIRM
# The median and upper quartile of the gap between two normal values, in deviations.
_MEDIAN_GAP, _UPPER_GAP = 0.954, 1.627
# With fewer gaps, a step or two would be the upper quartile.
_GAPS_FOR_A_QUARTILE = 12
_POINTS_FOR_A_DRIFT = 12
# In deviations.
_LEAP, _NEWEST_LEAP = 10, 5
# How far a cut may be moved, in points, and how much worse a place may fit and still be in doubt.
_REACH, _AS_LIKELY = 12, 0.3
# The share of a step that must lie between the two points that are named.
_HELD = 0.6
# A stretch that spends this share of its points at its neighbour's level has two levels.
_FLIPPING = 1 / 3


class Step(NamedTuple):
    # The indexes of the last point surely before it, and of the first surely after it.
    last: int
    start: int
    before: float
    after: float
    confirmed: bool = True
    # It was a slow movement from `last` to `start`.
    drift: bool = False
    # False for a jump that is told only for its size.
    tested: bool = True


def find_steps(values: Sequence[float], threshold: float) -> list[Step]:
    """The changes of at least `threshold`, a fraction. `values` are oldest first."""
    if not values or max(values) <= min(values) * (1 + threshold * 0.99):
        return []
    logs = [math.log(value) for value in values]
    least_noise = max(math.log1p(threshold) * LEAST_NOISE, _rounding(logs), 1e-6)
    cuts, noise = _lasting_cuts(values, least_noise, threshold)
    # A fix or a relapse looks like a visit to an old level, which puts earlier cuts in doubt.
    leap = _newest_leap(logs, max(_NEWEST_LEAP * noise, math.log1p(threshold)))
    earlier = _lasting_cuts(values[:leap], least_noise, threshold) if leap else (cuts, noise)
    if jump := recent_jump(logs, earlier[0], least_noise, threshold):
        cuts, noise = (
            earlier if jump == leap else _lasting_cuts(values[:jump], least_noise, threshold)
        )
    lasting = logs[: jump or None]
    steps: list[Step] = []
    if len(lasting) >= _POINTS_FOR_A_DRIFT:
        from site_builder.stats.drifts import find_drifts

        cuts, ramps = find_drifts(lasting, cuts, noise, math.log1p(threshold))
        steps = [
            Step(r.first, r.last, math.exp(r.low), math.exp(r.high), drift=True) for r in ramps
        ]
    cuts = [*_without_flips(lasting, cuts, steps), *filter(None, [jump])]
    untested = {
        index
        for index in large_jumps(logs, cuts, math.log1p(threshold))
        if not any(drift.last < index <= drift.start for drift in steps)
    }
    steps += _placed(values, logs, sorted({*cuts, *untested}), untested, len(lasting), steps)
    return sorted(step for step in steps if abs(step.after / step.before - 1) >= threshold)


def _without_flips(logs: list[float], cuts: list[int], drifts: list[Step]) -> list[int]:
    """Of a series that flips between two levels, the median leaps whenever the mix shifts."""
    edges = [0, *cuts, len(logs)]
    for start, cut, end in zip(edges, cuts, edges[2:], strict=False):
        old, new = logs[start:cut], logs[cut:end]
        flips = _visits(old, new) or _visits(new, old)
        if flips and not any(start <= drift.last < end for drift in drifts):
            return _without_flips(logs, [other for other in cuts if other != cut], drifts)
    return cuts


def _visits(stretch: list[float], other: list[float]) -> bool:
    level = median(other)
    reach = abs(level - median(stretch)) / 4
    visits = sum(abs(value - level) < reach for value in stretch)
    return visits >= max(_FLIPPING * len(stretch), 2 * POINTS_TO_CONFIRM)


def _placed(
    values: Sequence[float],
    logs: list[float],
    cuts: list[int],
    untested: set[int],
    settled: int,
    drifts: list[Step],
) -> Iterator[Step]:
    """Each cut with its range, and with the level on either side as far as the next change.

    Only the first `settled` points can confirm one. The rest are a recent jump.
    """
    for earlier, cut, later in zip([0, *cuts], cuts, [*cuts[1:], len(values)], strict=False):
        leading = [drift for drift in drifts if earlier <= drift.last < cut]
        following = [drift for drift in drifts if cut <= drift.last < later]
        first = leading[-1].start if leading else earlier
        end = following[0].last + 1 if following else later
        before = leading[-1].after if leading else median(values[first:cut])
        after = following[0].before if following else median(values[cut:end])
        if before != after:
            size = math.log(after / before)
            shares = [(value - math.log(before)) / size for value in logs[first:end]]
            last, start = _range_of_the_jump(shares, cut - first)
            tested = cut not in untested
            confirmed = tested and settled - cut >= POINTS_TO_CONFIRM
            yield Step(first + last, first + start, before, after, confirmed, tested=tested)


def _range_of_the_jump(shares: list[float], cut: int) -> tuple[int, int]:
    """`shares` are 0 at the old level and 1 at the new. The cut that found the step may be off.

    To it, a point far from both levels is a spike, and equally cheap on either side.
    """
    if shares[cut] - shares[cut - 1] >= _HELD:
        return cut - 1, cut
    costs = list(accumulate(2 * min(max(share, 0), 1) - 1 for share in shares[:-1]))
    least = min(costs[max(cut - _REACH, 0) : cut + _REACH])
    near = range(max(cut - _REACH, 0), min(cut + _REACH, len(costs)))
    likely = [index for index in near if costs[index] < least + _AS_LIKELY]
    last, start = likely[0], likely[-1] + 1
    while shares[start] - shares[last] < _HELD and (last or start < len(shares) - 1):
        # The end that is less like its level gives way.
        if last and (start == len(shares) - 1 or shares[last] > 1 - shares[start]):
            last -= 1
        else:
            start += 1
    return last, start


def _rounding(logs: list[float]) -> float:
    """A series that flickers among a few values is no more exact than the gap between them."""
    distinct = len(set(logs))
    if distinct > len(logs) / 2:
        return 0.0
    gaps = [abs(b - a) for a, b in pairwise(logs) if a != b]
    return min(gaps) / 3 if len(gaps) > 2 * distinct else 0.0


def _lasting_cuts(
    values: Sequence[float], least_noise: float, threshold: float
) -> tuple[list[int], float]:
    """With the deviation of a point's logarithm."""
    if len(values) < 2 * POINTS_TO_CONFIRM - 1:
        return [], least_noise
    logs = [math.log(value) for value in values]
    # NumPy is slow to import, and most sites have no history.
    from site_builder.stats.cuts import cheapest_cuts, leaps
    from site_builder.stats.stretches import Series

    # Noise is read from the gaps between neighbours, which a few steps hardly disturb.
    gaps = sorted(abs(b - a) for a, b in pairwise(logs))
    usual = max(quantile(gaps, 0.5) / _MEDIAN_GAP, least_noise)
    wide = quantile(gaps, 0.75) / _UPPER_GAP if len(gaps) >= _GAPS_FOR_A_QUARTILE else 0.0
    # Points with two modes have a narrow median gap. Few points give an unsure one.
    cuts = cheapest_cuts(logs, max(usual, wide / 1.5) * (1 + 1 / len(gaps)))
    noise = max(usual, wide)
    gap_at = leaps(logs, POINTS_TO_CONFIRM, math.log1p(threshold) / 2)
    # Three points between two other stretches never repay their cuts, however far out they lie.
    clear = (index for index, gap in gap_at.items() if gap >= max(_LEAP * noise, threshold))
    cuts = sorted({*cuts, *clear})
    if cuts:
        cuts = Series(values, noise, least_noise, POINTS_TO_CONFIRM).supported(cuts, threshold)
    return with_ended_spells(logs, cuts, gap_at, least_noise, threshold), noise


def _newest_leap(logs: list[float], least: float) -> int | None:
    """Where the last point or two begin, if they lie `least` beyond each of the three before."""
    for start in range(max(len(logs) - POINTS_TO_CONFIRM + 1, POINTS_TO_CONFIRM), len(logs)):
        old, new = logs[start - POINTS_TO_CONFIRM : start], logs[start:]
        if gap_between(old, new) >= least:
            return start
    return None
