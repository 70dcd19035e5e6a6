"""Estimates between the measured points of a grid that may be ragged, with a checked range.

static/shape/grid.js does the same for pages, and tests hold the two to the same figures.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, islice
from typing import NamedTuple

Point = tuple[float, ...]

COVERAGE = 0.9
_FEWEST_CHECKS = 2
# The range is checked on so many points, of twice as many nearest: an edge cannot be checked.
_CHECKS = 49
# Neighbours that lie much less apart than this, in logarithms, count as level.
_LEVEL = 0.1
# Student's t for that coverage, by the number of checks, while they are too few for a quantile.
_T = {2: 2.92, 3: 2.35, 4: 2.13, 5: 2.02, 6: 1.94, 7: 1.89, 8: 1.86}
_LEAST_RANGE = 1.02
# On a ragged grid, so many sizes on each side are tried for one that spans the other axes.
_REACH = 3
# Kernels often take another path for a size that is no multiple of this, or of a divisor of it.
_ALIGNMENT = 16
# Such a size may cost as much as the next multiple of this, since kernels work in tiles.
_TILE = 256
# A cliff is looked for at so many of the nearest sizes that are badly aligned.
_CLIFF_CHECKS = 8
# Where the sweep shows neither, its range still grows by this share on the worse side.
_WIDER_IF_UNALIGNED = 0.25
# Stands for 0 in a distance, so that any other size is nearer.
_NEXT_TO_NOTHING = 1e-70


class Blend(NamedTuple):
    # NaN if a point that it rests on failed.
    value: float
    # The measured points that it rests on, and their values.
    points: tuple[tuple[Point, float], ...]

    @property
    def extremes(self) -> tuple[float, float]:
        values = [value for _, value in self.points]
        return min(values), max(values)

    @property
    def leeway(self) -> float:
        """In proportion to its likely error: the further apart its points' values, the more."""
        least, most = self.extremes
        return math.sqrt(math.log(most / least) + _LEVEL)

    @property
    def bounds(self) -> tuple[float, float]:
        least, most = self.extremes
        return least / _LEAST_RANGE, most * _LEAST_RANGE


class Grid:
    """A level for each axis. Values are positive, and a failure's is NaN.

    A size of 0 has no logarithm, and is often another path in the code. So it is only ever matched:
    an estimate and its checks have 0 on just those axes where the point has.
    """

    def __init__(self, points: Iterable[tuple[Point, float]], depth: int = 0) -> None:
        self._own = list(points)
        self._depth = depth
        self._below: dict[float, Grid] = {}
        self._sizes: list[float] = []
        self._sizes_by_axis: dict[int, list[float]] = {}

    def blend(self, point: Point, hidden: Sequence[bool] = ()) -> Blend | None:
        """None outside the grid. On `hidden` axes, it does without the point's own size."""
        depth = self._depth
        if depth == len(point):
            return Blend(self._own[0][1], (self._own[0],))
        sizes, size = self._split(), point[depth]
        start, end = bisect_left(sizes, size), bisect_right(sizes, size)
        has_size = start < end and not (hidden and hidden[depth])
        if has_size and (exact := self._below[size].blend(point, hidden)):
            return exact
        sides = []
        first = max(start - _REACH, bisect_right(sizes, 0))
        for near in (sizes[first:start][::-1], sizes[end : end + _REACH]):
            found = ((own, self._below[own].blend(point, hidden)) for own in near)
            if not (side := next(((own, blend) for own, blend in found if blend), None)):
                return None
            sides.append(side)
        (low, below), (high, above) = sides
        return Blend(
            _between(size, low, high, below.value, above.value), below.points + above.points
        )

    def range_of(
        self, point: Point, blend: Blend, *, higher_is_better: bool = False
    ) -> tuple[float, float] | None:
        """From how far off it is on the nearest measured points, when it is not shown them."""
        checks = list(islice(self._checks(point, blend), _CHECKS))
        if len(checks) < _FEWEST_CHECKS:
            return None
        error = max(_error_of(blend, checks), math.log(_LEAST_RANGE))
        low, high = blend.value / math.exp(error), blend.value * math.exp(error)
        if axes := less_aligned(point, blend):
            widening = math.exp(error * _WIDER_IF_UNALIGNED)
            if higher_is_better:
                # Without its work, a rate does not tell what a tile or a cliff costs.
                return low / widening, high
            cliff = max(1, *(self._cliff(point, blend, axis) for axis in axes))
            tiles = max(1, self._whole_tiles(point, blend, axes))
            return low, high * max(widening, cliff * tiles)
        if all(guess.bounds[0] <= true <= guess.bounds[1] for guess, true in checks):
            return max(low, blend.bounds[0]), min(high, blend.bounds[1])
        return low, high

    def nearest(self, point: Point, most: int) -> Iterator[tuple[Point, float]]:
        """In order of how many times their sizes lie from the point's, multiplied together."""
        arrival = count()
        queue = [(1.0, next(arrival), self)]
        while queue and most:
            distance, _, grid = heappop(queue)
            if grid._depth == len(point):
                most -= 1
                yield grid._own[0]
                continue
            sizes, size = grid._split(), point[grid._depth]
            at = bisect_left(sizes, size)
            for near in sizes[max(at - most, 0) : at + most]:
                further = distance * _apart(near, size)
                heappush(queue, (further, next(arrival), grid._below[near]))

    def _checks(self, point: Point, blend: Blend) -> Iterator[tuple[Blend, float]]:
        """For measured points nearby, the guess between the same axes, and the true value."""
        hidden = [any(own[at] != size for own, _ in blend.points) for at, size in enumerate(point)]
        for near, true in self.nearest(point, 2 * _CHECKS):
            if list(map(bool, near)) != list(map(bool, point)):
                continue
            if (guess := self.blend(near, hidden)) and not math.isnan(guess.value * true):
                yield guess, true

    def _whole_tiles(self, point: Point, blend: Blend, axes: Sequence[int]) -> float:
        """How many times as much it costs with those sizes rounded up, at most to a neighbour."""
        sizes = list(point)
        for axis in axes:
            if point[axis] > _ALIGNMENT:
                next_measured = max(near[axis] for near, _ in blend.points)
                sizes[axis] = min(math.ceil(point[axis] / _TILE) * _TILE, next_measured)
        return (self._value_at(tuple(sizes)) or blend.value) / blend.value

    def _cliff(self, point: Point, blend: Blend, axis: int) -> float:
        """The most times that a badly aligned size costs what the next well aligned one does."""

        def cost_at(size: float) -> float | None:
            return self._value_at((*point[:axis], size, *point[axis + 1 :]))

        if axis not in self._sizes_by_axis:
            self._sizes_by_axis[axis] = sorted({own[axis] for own, _ in self._own})
        sizes, asked = self._sizes_by_axis[axis], point[axis]
        well = min(_alignment(near[axis]) for near, _ in blend.points)
        aligned = [size for size in sizes if _alignment(size) >= well]
        # A cliff that catches multiples of 2 catches odd sizes too, but not the other way round.
        alike = [s for s in sizes if _alignment(asked) <= _alignment(s) < well and s < aligned[-1]]
        largest = next(filter(None, map(cost_at, reversed(aligned))), 0)
        ratios = []
        for size in sorted(alike, key=lambda size: _apart(size, asked))[:_CLIFF_CHECKS]:
            cost, above = cost_at(size), cost_at(aligned[bisect_right(aligned, size)])
            # Where more is quicker, as with threads, a fall is no cliff.
            if cost and above and cost < largest:
                ratios.append(cost / above)
        return max(ratios, default=1)

    def _value_at(self, point: Point) -> float | None:
        blend = self.blend(point)
        return blend.value if blend and not math.isnan(blend.value) else None

    def _split(self) -> list[float]:
        """Only when it is reached, since one question touches little of a large grid."""
        if not self._sizes:
            parts: dict[float, list[tuple[Point, float]]] = {}
            for pair in self._own:
                parts.setdefault(pair[0][self._depth], []).append(pair)
            self._below = {size: Grid(own, self._depth + 1) for size, own in parts.items()}
            self._sizes = sorted(parts)
        return self._sizes


def less_aligned(point: Point, blend: Blend) -> list[int]:
    """The axes on which it is less aligned than all its neighbours, so a cliff may go unseen."""
    return [
        at
        for at, size in enumerate(point)
        if all(_alignment(size) < _alignment(own[at]) for own, _ in blend.points)
    ]


def _alignment(size: float) -> int:
    return math.gcd(int(size), _ALIGNMENT) if size == int(size) else 0


def _apart(one: float, other: float) -> float:
    one, other = one or _NEXT_TO_NOTHING, other or _NEXT_TO_NOTHING
    return max(one / other, other / one)


def _error_of(blend: Blend, checks: Sequence[tuple[Blend, float]]) -> float:
    """What its miss should stay within, in logarithms, as often as `COVERAGE` says."""
    misses = [(abs(math.log(guess.value / true)), guess) for guess, true in checks]
    if len(checks) in _T:
        return _T[len(checks)] * math.sqrt(sum(miss * miss for miss, _ in misses) / len(checks))
    scaled = sorted(miss / guess.leeway for miss, guess in misses)
    return scaled[math.ceil(COVERAGE * (len(checks) + 1) - 1e-9) - 1] * blend.leeway


def _between(size: float, low: float, high: float, below: float, above: float) -> float:
    share = math.log(size / low) / math.log(high / low)
    return below * math.exp(share * math.log(above / below))
