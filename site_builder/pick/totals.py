"""What a list of calls would take with one implementation throughout."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from site_builder.pick.answers import WRONG, Figure
from site_builder.pick.choosing import Pick
from site_builder.pick.rows import revisions_named

_NOT_OF_THAT_KERNEL = "it has no result for that kernel on this machine"


class Sum(NamedTuple):
    """One implementation's time over some rows of the list."""

    # An estimate if any row's is, and then its range sums the ends of theirs.
    figure: Figure
    # By their places in the list. Only sums over the same rows can be compared.
    rows: tuple[int, ...]
    estimated: int
    # With the pick of each of those rows.
    best: Figure


class Total(NamedTuple):
    whole: Sum
    # Over the rows that are covered by every implementation that covers any.
    shared: Sum
    # All its other rows, by the reason.
    uncovered: dict[str, list[int]]


def totals_of(picks: Sequence[Pick]) -> list[Total]:
    """The widest first. Time orders only those that cover the very same rows."""
    figures: dict[str, dict[int, Figure]] = defaultdict(dict)
    for row, pick in enumerate(picks):
        for figure in pick.answer.figures:
            figures[figure.implementation][row] = figure
    covered = {
        name: [row for row, figure in by_row.items() if figure.value and picks[row].time]
        for name, by_row in figures.items()
    }
    coverages = [set(rows) for rows in covered.values() if rows]
    shared = sorted(set.intersection(*coverages)) if coverages else []
    totals = [
        Total(
            _sum(name, picks, by_row, covered[name]),
            _sum(name, picks, by_row, shared if covered[name] else []),
            _uncovered(picks, by_row),
        )
        for name, by_row in sorted(figures.items())
    ]
    return sorted(totals, key=lambda total: order_of(total.whole))


def order_of(one: Sum) -> tuple[object, ...]:
    """Code that is wrong on any workload comes after all that is not."""
    return -len(one.rows), one.rows, WRONG in one.figure.doubts, one.figure.value or 0


def _sum(
    name: str, picks: Sequence[Pick], figures: Mapping[int, Figure], rows: Sequence[int]
) -> Sum:
    calls = [picks[row].question.calls for row in rows]
    # A doubt about the code holds though the row that shows it is not in this sum.
    doubts = {code for row in rows for code in figures[row].doubts}
    doubts |= {WRONG for figure in figures.values() if WRONG in figure.doubts}
    return Sum(
        _summed(name, [figures[row] for row in rows], calls)._replace(doubts=tuple(sorted(doubts))),
        tuple(rows),
        sum(figures[row].basis == "estimated" for row in rows),
        _summed("", [picks[row].answer.figures[0] for row in rows], calls),
    )


def _summed(name: str, figures: Sequence[Figure], calls: Sequence[float]) -> Figure:
    def over_all_calls(times: Iterable[float | None]) -> float:
        return math.fsum((time or 0) * count for time, count in zip(times, calls, strict=True))

    if not figures:
        return Figure(name, "none")
    value = over_all_calls(figure.value for figure in figures)
    revision = revisions_named(figure.revision for figure in figures)
    if not any(figure.range for figure in figures):
        return Figure(name, "measured", value, revision=revision)
    lows, highs = zip(*(one.range or (one.value, one.value) for one in figures), strict=True)
    ends = over_all_calls(lows), over_all_calls(highs)
    return Figure(name, "estimated", value, ends, revision=revision)


def _uncovered(picks: Sequence[Pick], figures: Mapping[int, Figure]) -> dict[str, list[int]]:
    rows_by_reason = defaultdict(list)
    for row, pick in enumerate(picks):
        if not pick.time:
            rows_by_reason[pick.why_no_time].append(row)
        elif row not in figures:
            rows_by_reason[_NOT_OF_THAT_KERNEL].append(row)
        elif not figures[row].value:
            rows_by_reason[figures[row].reason or "it has no figure"].append(row)
    return dict(rows_by_reason)
