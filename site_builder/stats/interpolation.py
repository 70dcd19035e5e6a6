"""Estimates between the measured points of a grid that may be ragged, with a checked range.

static/shape/grid.js does the same for pages, and tests hold the two to the same figures.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

Point = tuple[float, ...]

COVERAGE = 0.9
_FEWEST_CHECKS = 2
# The range is checked on about so many of the nearest points.
_CHECKS = 100
# Student's t for that coverage, by the number of checks, while they are too few for a quantile.
_T = {2: 2.92, 3: 2.35, 4: 2.13, 5: 2.02, 6: 1.94, 7: 1.89, 8: 1.86}
_LEAST_RANGE = 1.02
# On a ragged grid, so many sizes on each side are tried for one that spans the other axes.
_REACH = 3
# Kernels often take another path for a size that is no multiple of this, or of a divisor of it.
_ALIGNMENT = 16
_WIDER_IF_UNALIGNED = 1.5


class Blend(NamedTuple):
    # NaN if a point that it rests on failed.
    value: float
    # The measured points that it rests on, and their values.
    points: tuple[tuple[Point, float], ...]


class Grid:
    """A level for each axis. Sizes and values are positive, and a failure's value is NaN."""

    def __init__(self, points: Iterable[tuple[Point, float]], depth: int = 0) -> None:
        self._own = list(points)
        self._depth = depth
        self._below: dict[float, Grid] = {}
        self._sizes: list[float] = []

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
        for near in (sizes[max(start - _REACH, 0) : start][::-1], sizes[end : end + _REACH]):
            found = ((own, self._below[own].blend(point, hidden)) for own in near)
            if not (side := next(((own, blend) for own, blend in found if blend), None)):
                return None
            sides.append(side)
        (low, below), (high, above) = sides
        return Blend(
            _between(size, low, high, below.value, above.value), below.points + above.points
        )

    def range_of(self, point: Point, blend: Blend) -> tuple[float, float] | None:
        """From how far off it is on the nearest measured points, when it is not shown them."""
        hidden = [any(own[at] != size for own, _ in blend.points) for at, size in enumerate(point)]
        width = math.ceil(_CHECKS ** (1 / len(point)) - 1e-9)
        errors, always_between = [], True
        for own, value in self.around(point, width):
            if (found := self.blend(own, hidden)) and not math.isnan(found.value * value):
                errors.append(abs(math.log(found.value / value)))
                least, most = _extremes(found)
                always_between &= least <= value <= most
        if (count := len(errors)) < _FEWEST_CHECKS:
            return None
        if count in _T:
            error = _T[count] * math.sqrt(sum(one * one for one in errors) / count)
        else:
            error = sorted(errors)[math.ceil(COVERAGE * (count + 1) - 1e-9) - 1]
        if less_aligned(point, blend):
            error, always_between = error * _WIDER_IF_UNALIGNED, False
        factor = max(math.exp(error), _LEAST_RANGE)
        least, most = _extremes(blend) if always_between else (0, math.inf)
        return max(blend.value / factor, least), min(blend.value * factor, most)

    def around(self, point: Point, width: int) -> Iterator[tuple[Point, float]]:
        """The points at the `width` nearest sizes of each axis in turn."""
        if self._depth == len(point):
            yield self._own[0]
            return
        sizes, size = self._split(), point[self._depth]
        at = bisect_left(sizes, size)
        near = sizes[max(at - width, 0) : at + width]
        for own in sorted(near, key=lambda own: max(own / size, size / own))[:width]:
            yield from self._below[own].around(point, width)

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

    def alignment(size: float) -> int:
        return math.gcd(int(size), _ALIGNMENT) if size == int(size) else 0

    return [
        at
        for at, size in enumerate(point)
        if all(alignment(size) < alignment(own[at]) for own, _ in blend.points)
    ]


def _between(size: float, low: float, high: float, below: float, above: float) -> float:
    share = math.log(size / low) / math.log(high / low)
    return below * math.exp(share * math.log(above / below))


def _extremes(blend: Blend) -> tuple[float, float]:
    values = [value for _, value in blend.points]
    return min(values) / _LEAST_RANGE, max(values) * _LEAST_RANGE
