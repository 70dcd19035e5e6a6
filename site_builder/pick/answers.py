"""The answer for one shape, within one sweep. static/shape/answer.js does the same for pages."""

import math
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from statistics import median_low
from typing import Literal, NamedTuple

from site_builder.pick.rows import (
    LEAD,
    NAME,
    PLACE,
    REASON,
    REVISION,
    VALUE,
    Row,
    doubts_of,
    has_failed,
    revisions_named,
)
from site_builder.stats.interpolation import Grid, Point, less_aligned
from site_builder.units import counted, factor_of, listed

Basis = Literal["measured", "estimated", "none"]
# As a cohort's verdict has them, and "unclear" for any other reason.
Lead = Literal["clear", "reported", "close", "tie", "alone", "unclear"]

_MOST_NEIGHBOURS = 8
_NEAREST = 4
_FOLLOWS_WITHIN = 1.02
# A range whose ends lie further apart than this says less than its neighbours do.
_WIDEST_RANGE = 4
_NOT_TIMED = "not timed at this shape"
_TOO_FEW = "too few sizes were measured to check an estimate"
_TOO_WIDE = "its times nearby are too far apart or too irregular for an estimate"
_WRONG_ELSEWHERE = "it gave wrong output at another shape"
WRONG, FAILS = "wrong-elsewhere", "fails-elsewhere"


class Figure(NamedTuple):
    implementation: str
    basis: Basis
    value: float | None = None
    range: tuple[float, float] | None = None
    # Why it has no value, or what must be known of the one that it has.
    reason: str | None = None
    doubts: tuple[str, ...] = ()
    # The version or commit that counted. An estimate or a sum names each that it rests on.
    revision: str | None = None


class Answer(NamedTuple):
    basis: Basis
    # Every implementation on the machine: the pick first, and those with no value last.
    figures: list[Figure]
    # The leader's row of each measured workload that it rests on, or else of the nearest.
    neighbours: Sequence[Row] = ()
    # Why there is none, or what it cannot see.
    reason: str | None = None
    lead: Lead | None = None
    # Why the lead is unclear, where the figures do not show that.
    caveat: str | None = None

    @property
    def clear(self) -> bool:
        return self.lead == "clear"

    @property
    def margin(self) -> float | None:
        """How many times the pick's figure and the next lie apart."""
        values = [own.value for own in self.figures[:2] if own.value and own.basis == self.basis]
        return factor_of(values[0] / values[1]) if len(values) == 2 else None


class _Grounded(NamedTuple):
    figure: Figure
    # The measured points that it rests on, and the axes on which it is less aligned than they.
    points: Sequence[Point] = ()
    unaligned: Sequence[int] = ()


class Sweep:
    """The rows of one setting that differ only in their sizes."""

    def __init__(
        self,
        rows: Sequence[Row],
        columns: Mapping[str, int],
        given: Sequence[str],
        *,
        higher_is_better: bool = False,
        others: Sequence[Figure] = (),
        versions: Sequence[str] = (),
    ) -> None:
        """`columns` are those of its sizes. Of sizes that move together, a `given` one leads.

        `others` are the machine's implementations that have no row here.
        `versions` are the revisions that are in an order, oldest first.
        """
        self._rows, self._columns, self._others = rows, columns, others
        self._way = -1 if higher_is_better else 1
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
        self._points: dict[str, list[tuple[Point, float]]] = defaultdict(list)
        self._failures: dict[str, list[Point]] = defaultdict(list)
        places = [columns[name] for name in self.axes]
        for row in rows:
            point = tuple([row[at] for at in places])
            self._at[point][row[NAME]] = row
            self._points[row[NAME]].append((point, row[VALUE] or math.nan))
            if not row[VALUE] and has_failed(row):
                self._failures[row[NAME]].append(point)
        self._grids = {name: Grid(own) for name, own in self._points.items()}
        self._newest = {
            name: Grid(points)
            for name in self._points
            if (points := self._points_of_newest(name, versions))
        }
        self._all = Grid((point, 1.0) for point in self._at)
        self._unsupported: dict[str, int] = {}

    def answer(self, asked: Mapping[str, float]) -> Answer:
        point = tuple([asked.get(name, self.sizes[name][0]) for name in self.axes])
        if reason := self._out_of_reach(point, asked):
            figures = [Figure(name, "none", reason=_NOT_TIMED) for name in self._grids]
            answer = Answer("none", figures, self._leaders_at(self._nearest(point)), reason)
        elif point in self._at:
            answer = self._measured(point)
        else:
            answer = self._estimated(point)
        return answer._replace(figures=[*answer.figures, *self._others])

    def not_given(self, asked: Container[str]) -> list[str]:
        """The sizes that an answer still needs."""
        lacking = {name for name in self.axes if name not in asked and len(self.sizes[name]) > 1}
        return [name for name in self._columns if name in lacking]

    def example(self, asked: Mapping[str, float]) -> dict[str, float]:
        """The measured shape nearest to those sizes, and to the middle of the others."""
        wanted = [asked.get(name, median_low(self.sizes[name])) for name in self.axes]
        return dict(zip(self.axes, self._nearest(tuple(wanted))[0], strict=True))

    def _out_of_reach(self, point: Point, asked: Mapping[str, float]) -> str | None:
        for name, size in zip(self.axes, point, strict=True):
            spans = _spans(self.sizes[name])
            if not any(least <= size <= most for least, most in spans):
                told = " and ".join(f"{a} to {b}" if a < b else str(a) for a, b in spans)
                return f"{name}={size} lies outside what was measured, which is {name}={told}"
        for name, leader in self.followers.items():
            if not self._keeps_up(name, asked):
                return f"{name} was only measured in step with {leader}"
        return None

    def _measured(self, point: Point) -> Answer:
        """The cohort's own verdict. An estimate for one that it lacks can only cast doubt."""
        rows = self._at[point]
        timed = self._in_order([_of_row(row) for row in rows.values()])
        untimed = self._in_order([self._untimed(n, point) for n in self._grids if n not in rows])
        figures = sorted([*timed, *untimed], key=lambda figure: not figure.value)
        best, neighbours = timed[0], self._leaders_at([point])
        if not best.value:
            return Answer("none", figures, neighbours, "nothing has a ranked result at this shape")
        lead, caveat = rows[best.implementation][LEAD], self._why_passed_over(best, timed)
        threats = [
            own.implementation for own in untimed if own.value and not self._beats(best, own)
        ]
        if threats and not caveat:
            caveat = f"{listed(threats)} may be better, and {_was(threats)} not timed here"
        elif lead == "doubted" and not caveat:
            caveat = _doubt_of(best)
        return Answer(
            "measured",
            figures,
            neighbours,
            None,
            "unclear" if caveat else lead or "unclear",
            caveat,
        )

    def _untimed(self, name: str, point: Point) -> Figure:
        figure = self._estimate(name, point).figure
        reasons = (_NOT_TIMED, figure.reason if figure.value else None)
        return figure._replace(reason="; ".join(filter(None, reasons)))

    def _estimated(self, point: Point) -> Answer:
        grounded = [self._estimate(name, point) for name in self._grids]
        figures = self._in_order([own.figure for own in grounded])
        points = sorted({near for own in grounded for near in own.points})
        neighbours = self._leaders_at(points[:_MOST_NEIGHBOURS] or self._nearest(point))
        if reason := self._why_no_estimate(grounded):
            return Answer("none", figures, neighbours, reason)
        unaligned = sorted({self.axes[at] for own in grounded for at in own.unaligned})
        names = listed(unaligned, len(self.axes))
        cliff = f"the neighbours are better aligned in {names}, so a cliff may go unseen"
        lead, caveat = self._lead_between(figures, points)
        return Answer("estimated", figures, neighbours, cliff if unaligned else None, lead, caveat)

    def _why_no_estimate(self, grounded: Sequence[_Grounded]) -> str | None:
        if not any(own.figure.value for own in grounded):
            reasons = (own.figure.reason for own in grounded if own.points)
            return next(reasons, "it lies outside the shapes that were measured")
        for figure, points, _ in grounded:
            name = figure.implementation
            leads_nearby = any(self._at[near][name][PLACE] == "best" for near in points)
            if leads_nearby and figure.reason in (_TOO_FEW, _TOO_WIDE):
                return f"{name} leads nearby, but {figure.reason}"
        return None

    def _lead_between(self, figures: list[Figure], points: list[Point]) -> tuple[Lead, str | None]:
        """No surer than the verdict at each of the measured `points` that it rests on."""
        best, *rivals = figures
        if caveat := self._why_passed_over(best, figures):
            return "unclear", caveat
        if WRONG in best.doubts or FAILS in best.doubts:
            return "unclear", _doubt_of(best)
        if not any(rival.value or rival.reason in (_TOO_FEW, _TOO_WIDE) for rival in rivals):
            return "alone", None
        if unknown := [rival.implementation for rival in rivals if not rival.value]:
            return "unclear", f"there is no figure for {listed(unknown)}"
        if not all(self._beats(best, rival) for rival in rivals):
            return "unclear", "the ranges overlap"
        rows = [self._at[near].get(best.implementation) for near in points]
        leads = {row[LEAD] if row and row[PLACE] == "best" else None for row in rows}
        if leads <= {"clear", "reported"}:
            return "reported" if "reported" in leads else "clear", None
        return "unclear", "it does not clearly lead at every measured neighbour"

    def _points_of_newest(self, name: str, versions: Sequence[str]) -> list[tuple[Point, float]]:
        """Empty unless it has several revisions here, and all are versions."""
        points = self._points[name]
        revisions = [self._at[point][name][REVISION] for point, _ in points]
        distinct = set(revisions)
        if len(distinct) == 1 or not distinct.issubset(versions):
            return []
        newest = max(distinct, key=versions.index)
        return [pair for pair, own in zip(points, revisions, strict=True) if own == newest]

    def _estimate(self, name: str, point: Point) -> _Grounded:
        """From its newest version alone if it can be: an older one's times may be far off."""
        if name in self._newest:
            grounded = self._estimate_on(self._newest[name], name, point)
            if grounded.figure.value:
                return grounded
        return self._estimate_on(self._grids[name], name, point)

    def _estimate_on(self, grid: Grid, name: str, point: Point) -> _Grounded:
        if not (blend := grid.blend(point)):
            return _Grounded(Figure(name, "none", reason=f"{_NOT_TIMED}, nor on both sides of it"))
        points = [near for near, _ in blend.points]
        rows = [self._at[near][name] for near in points]
        if lacking := next((row for row in rows if not row[VALUE]), None):
            reason = f"a neighbour has no figure ({_why_no_value(lacking)})"
            return _Grounded(Figure(name, "none", reason=reason), points)
        doubts, remark = doubts_of(rows), rows[0][REASON]
        if not (ends := grid.range_of(point, blend, higher_is_better=self._way < 0)):
            return _Grounded(_unknown(name, _TOO_FEW, doubts), points)
        if ends[1] > _WIDEST_RANGE * ends[0]:
            return _Grounded(_unknown(name, _TOO_WIDE, doubts), points)
        if WRONG not in doubts and (count := self._unsupported_sizes(name)):
            doubts = (*doubts, FAILS)
            remark = f"It failed at {counted(count, 'measured shape')}, and may at yours."
        revision = revisions_named(row[REVISION] for row in rows)
        figure = Figure(name, "estimated", blend.value, ends, remark, doubts, revision)
        return _Grounded(figure, points, less_aligned(point, blend))

    def _unsupported_sizes(self, name: str) -> int:
        """Failures that size alone cannot explain, since it passed at a shape at least as large."""
        if name not in self._unsupported:
            failures = self._failures.get(name, ())
            passes = [point for point, value in self._points[name] if failures and value > 0]
            largest = _largest(passes)
            self._unsupported[name] = sum(
                any(_is_within(failure, point) for point in largest) for failure in failures
            )
        return self._unsupported[name]

    def _in_order(self, figures: list[Figure]) -> list[Figure]:
        """Code that is wrong on any workload comes after all that is not."""
        return sorted(
            figures, key=lambda f: (not f.value, WRONG in f.doubts, self._way * (f.value or 0))
        )

    def _why_passed_over(self, best: Figure, figures: Sequence[Figure]) -> str | None:
        for own in figures:
            if own.value and best.value and self._way * own.value < self._way * best.value:
                return f"{own.implementation} has a better figure, but gave wrong output elsewhere"
        return None

    def _beats(self, best: Figure, rival: Figure) -> bool:
        """Whether its whole range is better than the rival's."""
        ours, theirs = (
            [self._way * end for end in own.range or [own.value or 0]] for own in (best, rival)
        )
        return max(ours) < min(theirs)

    def _follows(self, name: str, axis: str) -> bool:
        count = len(self.sizes[name])
        if not count == len(self.sizes[axis]) > 1:
            return False
        pairs = self._pairs(name, axis)
        return count == len(pairs) and all(bool(lead) == bool(size) for (lead,), size in pairs)

    def _pairs(self, name: str, axis: str) -> set[tuple[Point, float]]:
        return {((row[self._columns[axis]],), row[self._columns[name]]) for row in self._rows}

    def _keeps_up(self, name: str, asked: Mapping[str, float]) -> bool:
        leader = self.followers[name]
        blend = name in asked and Grid(self._pairs(name, leader)).blend((asked[leader],))
        if not blend:
            return True
        # At a measured size it must be exact, or another shape's figure would pass for its own.
        leeway = _FOLLOWS_WITHIN if len(blend.points) > 1 else 1
        return max(blend.value, asked[name]) <= leeway * min(blend.value, asked[name])

    def _nearest(self, point: Point) -> list[Point]:
        return [near for near, _ in self._all.nearest(point, _NEAREST)]

    def _leaders_at(self, points: Sequence[Point]) -> list[Row]:
        return [next(iter(self._at[point].values())) for point in points]


def _spans(sizes: Sequence[float]) -> list[tuple[float, float]]:
    """Of sorted sizes. Nothing is estimated between 0 and the next."""
    if sizes[0] == 0 and len(sizes) > 1:
        return [(0, 0), (sizes[1], sizes[-1])]
    return [(sizes[0], sizes[-1])]


def _of_row(row: Row) -> Figure:
    if not row[VALUE]:
        return Figure(row[NAME], "none", reason=_why_no_value(row), revision=row[REVISION])
    doubts = doubts_of([row])
    return Figure(row[NAME], "measured", row[VALUE], None, row[REASON], doubts, row[REVISION])


def _unknown(name: str, reason: str, doubts: tuple[str, ...]) -> Figure:
    if WRONG in doubts:
        return Figure(name, "none", reason=_WRONG_ELSEWHERE, doubts=(WRONG,))
    return Figure(name, "none", reason=reason)


def _why_no_value(row: Row) -> str:
    return str(row[REASON] or "it failed")


def _doubt_of(figure: Figure) -> str:
    reason = figure.reason or f"its result is marked {listed(figure.doubts, 9)}"
    return reason[0].lower() + reason[1:].removesuffix(".")


def _was(names: Sequence[str]) -> str:
    return "was" if len(names) == 1 else "were"


def _largest(points: Sequence[Point]) -> list[Point]:
    """Those that no other is as large as on every axis."""
    largest: list[Point] = []
    for point in sorted(points, reverse=True):
        if not any(_is_within(point, other) for other in largest):
            largest.append(point)
    return largest


def _is_within(point: Point, other: Point) -> bool:
    return all(size <= bound for size, bound in zip(point, other, strict=True))
