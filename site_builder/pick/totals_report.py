"""Each implementation's total for a list of calls, as text, as JSON or as CSV."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from site_builder.pick.answers import FAILS, WRONG
from site_builder.pick.choosing import Pick
from site_builder.pick.printing import csv_line, name_text, remark, table, value_text
from site_builder.pick.totals import Sum, Total, order_of, totals_of
from site_builder.units import counted, listed
from site_builder.words import compared

_CSV_FIELDS = (
    *("implementation", "group", "covered", "of", "estimated", "basis", "value", "low", "high"),
    *("unit", "best", "shared_covered", "shared_basis", "shared_value", "doubts", "uncovered"),
    "revision",
)
_FAULTS = {WRONG: "gave wrong output at some shape", FAILS: "fails at some measured shapes"}
_MOST_TITLES = 3


def as_data(picks: Sequence[Pick]) -> list[dict[str, Any]]:
    groups = _groups(totals_of(picks))
    return [
        {
            "implementation": total.whole.figure.implementation,
            "group": number,
            "of": len(picks),
            **_sum_data(total.whole),
            "shared": _sum_data(total.shared),
            "uncovered": [{"reason": why, "picks": rows} for why, rows in total.uncovered.items()],
        }
        for number, group in enumerate(groups, 1)
        for total in group
    ]


def _sum_data(one: Sum) -> dict[str, Any]:
    return {
        "covered": len(one.rows),
        "estimated": one.estimated,
        "basis": one.figure.basis,
        "value": one.figure.value,
        "range": one.figure.range,
        "best": one.best.value,
        "doubts": one.figure.doubts,
        "revision": one.figure.revision,
    }


def as_csv(picks: Sequence[Pick]) -> Iterator[str]:
    yield csv_line(_CSV_FIELDS)
    titles = [pick.title for pick in picks]
    for total in as_data(picks):
        low, high = total["range"] or (None, None)
        gaps = (
            f"{' | '.join(titles[row] for row in gap['picks'])} ({gap['reason']})"
            for gap in total["uncovered"]
        )
        cells = total | {f"shared_{name}": value for name, value in total["shared"].items()}
        cells |= {"low": low, "high": high, "unit": "ns", "uncovered": "; ".join(gaps) or None}
        cells["doubts"] = " ".join(total["doubts"]) or None
        yield csv_line(cells[name] for name in _CSV_FIELDS)


def as_text(picks: Sequence[Pick]) -> Iterator[str]:
    if not (totals := totals_of(picks)):
        return
    groups = _groups(totals)
    yield ""
    yield "With one implementation throughout. Compare only totals over the same workloads."
    for group in groups:
        yield from _sums([total.whole for total in group], f"of {counted(len(picks), 'workload')}")
    shared = sorted((total.shared for total in totals if total.shared.rows), key=order_of)
    if shared and all(len(group) < len(shared) for group in groups):
        yield from _sums(shared, "that all of those cover")
    if gaps := [line for total in totals for line in _gaps(total, picks)]:
        yield "Each also leaves uncovered:"
        yield from table(gaps)


def _groups(totals: Sequence[Total]) -> list[list[Total]]:
    """Those that cover the same rows."""
    return [list(group) for _, group in groupby(totals, key=lambda total: total.whole.rows)]


def _sums(sums: Sequence[Sum], which: str) -> Iterator[str]:
    """Of sums over the same rows."""
    rows, best = sums[0].rows, sums[0].best
    if not rows:
        names = [one.figure.implementation for one in sums]
        yield f"On none: {listed(names, len(names))}."
        return
    yield f"On {len(rows):,} {which}, against {value_text(best, 'ns')} with the best of each:"
    yield from table(
        [
            (
                name_text(one.figure),
                value_text(one.figure, "ns"),
                compared((best.value or 1) / (one.figure.value or 1)),
                "; ".join(filter(None, _remarks(one))),
            )
            for one in sums
        ]
    )


def _remarks(one: Sum) -> Iterator[str]:
    yield from (words for code, words in _FAULTS.items() if code in one.figure.doubts)
    yield remark(one.figure, "ns", f"{one.estimated:,} estimated, range")


def _gaps(total: Total, picks: Sequence[Pick]) -> Iterator[tuple[str, str, str]]:
    """But for the rows that nobody covers, which were listed once."""
    for reason, rows in total.uncovered.items():
        if lacking := [picks[row] for row in rows if picks[row].time]:
            titles = [pick.title for pick in lacking[:_MOST_TITLES]]
            if len(lacking) > _MOST_TITLES:
                titles.append(f"and {len(lacking) - _MOST_TITLES:,} more")
            name = total.whole.figure.implementation
            yield name, counted(len(lacking), "workload"), f"{reason}: {'; '.join(titles)}"
