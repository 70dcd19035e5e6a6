"""The answer for one shape, within one sweep. static/shape/answer.js does the same for pages."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from site_builder.stats.interpolation import Grid, Point, less_aligned
from site_builder.units import listed

Basis = Literal["measured", "estimated", "none"]
Row = Sequence[Any]
# A row's last columns, after its parameters.
NAME, VALUE, STATUS, PLACE, DOUBTS, COHORT, SETTING = -8, -6, -5, -4, -3, -2, -1

_MOST_NEIGHBOURS = 8
_NEAREST = 4
_FOLLOWS_WITHIN = 1.02
_OUTSIDE = "it lies outside the shapes that were measured"
_TOO_FEW = "too few sizes were measured to check an estimate"


class Figure(NamedTuple):
    implementation: str
    basis: Basis
    value: float | None = None
    range: tuple[float, float] | None = None
    reason: str | None = None
    doubts: tuple[str, ...] = ()


class Answer(NamedTuple):
    basis: Basis
    # The best first, and those with no value last.
    figures: list[Figure]
    clear: bool
    # A row of each measured workload that it rests on, or else of the nearest.
    neighbours: list[Row]
    # Why there is none, or what it cannot see.
    reason: str | None


class Sweep:
    """The rows of one setting that differ only in their sizes."""

    def __init__(
        self, rows: Sequence[Row], columns: Mapping[str, int], given: Sequence[str]
    ) -> None:
        """`columns` are those of its sizes. Of sizes that move together, a `given` one leads."""
        self._rows, self._columns = rows, columns
        self.sizes = {name: sorted({row[at] for row in rows}) for name, at in columns.items()}
        self.axes: list[str] = []
        # Those such as n and k in m = n = k, and the axis that each follows.
        self.followers: dict[str, str] = {}
        for name in sorted(columns, key=lambda name: (-len(self.sizes[name]), name not in given)):
            if leader := next((axis for axis in self.axes if self._follows(name, axis)), None):
                self.followers[name] = leader
            else:
                self.axes.append(name)
        self._at: dict[Point, dict[str, Row]] = defaultdict(dict)
        points = defaultdict(list)
        places = [columns[name] for name in self.axes]
        for row in rows:
            point = tuple([row[at] for at in places])
            # A failure comes last, and so stands for one that also passed.
            self._at[point][row[NAME]] = row
        for point, own in self._at.items():
            for name, row in own.items():
                points[name].append((point, row[VALUE] or math.nan))
        self._grids = {name: Grid(own) for name, own in points.items()}
        self._all = Grid((point, 1.0) for point in self._at)

    def answer(self, asked: Mapping[str, float], *, higher_is_better: bool) -> Answer:
        point = tuple([asked.get(name, self.sizes[name][0]) for name in self.axes])
        nearest = [own for own, _ in self._all.around(point, 2)][:_NEAREST]
        if apart := [name for name in self.followers if not self._keeps_up(name, asked)]:
            reason = f"{apart[0]} was only measured in step with {self.followers[apart[0]]}"
            return Answer("none", [], False, self._rows_at(nearest), reason)
        found = [self._figure(name, point) for name in self._grids]
        way = -1 if higher_is_better else 1
        figures = sorted(
            (own for own, *_ in found), key=lambda f: (not f.value, way * (f.value or 0))
        )
        neighbours = [own for _, points, _ in found for own in points] or nearest
        rows = self._rows_at(sorted(set(neighbours))[:_MOST_NEIGHBOURS])
        if not figures[0].value:
            reasons = [figure.reason for figure in figures if figure.reason != _OUTSIDE]
            return Answer("none", figures, False, rows, reasons[0] if reasons else _OUTSIDE)
        for own, points, _ in found:
            name = own.implementation
            if own.reason == _TOO_FEW and any(self._at[p][name][PLACE] == "best" for p in points):
                return Answer("none", figures, False, rows, f"{name} leads nearby, but {_TOO_FEW}")
        if all(figure.basis != "estimated" for figure in figures):
            clear = self._at[point][figures[0].implementation][PLACE] == "best"
            return Answer("measured", figures, clear and not figures[0].doubts, rows, None)
        unaligned = sorted({self.axes[at] for *_, axes in found for at in axes})
        names = listed(unaligned, len(self.axes))
        reason = f"the neighbours are better aligned in {names}, so a cliff may go unseen"
        return Answer("estimated", figures, _is_clear(figures), rows, reason if unaligned else None)

    def _figure(self, name: str, point: Point) -> tuple[Figure, list[Point], list[int]]:
        """With the points that it rests on, and the axes on which it is less aligned."""
        grid = self._grids[name]
        if not (blend := grid.blend(point)):
            return Figure(name, "none", reason=_OUTSIDE), [], []
        points = [own for own, _ in blend.points]
        rows = [self._at[own][name] for own in points]
        doubts = tuple(sorted({code for row in rows for code in (row[DOUBTS] or "").split()}))
        if math.isnan(blend.value):
            status = next(row[STATUS] for row in rows if not row[VALUE]).replace("_", " ")
            reason = f"a neighbour failed: {status}" if points[1:] else f"it failed: {status}"
            return Figure(name, "none", reason=reason), points, []
        if not points[1:]:
            return Figure(name, "measured", blend.value, doubts=doubts), points, []
        if not (ends := grid.range_of(point, blend)):
            return Figure(name, "none", reason=_TOO_FEW), points, []
        figure = Figure(name, "estimated", blend.value, ends, doubts=doubts)
        return figure, points, less_aligned(point, blend)

    def _follows(self, name: str, axis: str) -> bool:
        count = len(self.sizes[name])
        return count == len(self.sizes[axis]) > 1 and count == len(self._pairs(name, axis))

    def _pairs(self, name: str, axis: str) -> set[tuple[Point, float]]:
        return {((row[self._columns[axis]],), row[self._columns[name]]) for row in self._rows}

    def _keeps_up(self, name: str, asked: Mapping[str, float]) -> bool:
        leader = self.followers[name]
        blend = name in asked and Grid(self._pairs(name, leader)).blend((asked[leader],))
        return not blend or abs(math.log(blend.value / asked[name])) <= math.log(_FOLLOWS_WITHIN)

    def _rows_at(self, points: Sequence[Point]) -> list[Row]:
        return [next(iter(self._at[point].values())) for point in points]


def _is_clear(figures: list[Figure]) -> bool:
    """Its range meets no rival's, and no rival is unknown but one that failed on this shape."""
    best, *rest = figures
    rivals = [figure for figure in rest if not (figure.reason or "").startswith("it failed")]
    low, high = best.range or (best.value or 0,) * 2
    ranges = [figure.range or (figure.value, figure.value) for figure in rivals]
    apart = all(least and most and (high < least or most < low) for least, most in ranges)
    return bool(rivals) and apart and not best.doubts
