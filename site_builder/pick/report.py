"""Picks as text, as JSON, or as a dispatch table in CSV."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

from site_builder import urls
from site_builder.export.spreadsheet import text_cells
from site_builder.model import workload_of
from site_builder.pick.answers import COHORT, Figure, Row
from site_builder.pick.choosing import Pick
from site_builder.units import amount, counted, display_unit, figure, listed, times

_NO_WALL_TIME = "This sums kernels' times, and is not a model's wall time."
_CSV_FIELDS = (
    "calls",
    "hardware",
    "host",
    "basis",
    "best",
    "clear",
    "value",
    "low",
    "high",
    "unit",
    "share",
    "reason",
)


def as_data(picks: Sequence[Pick], root: str) -> dict[str, Any]:
    timed = [pick for pick in picks if _time(pick)]
    total = math.fsum(map(_time, timed))
    baselines = [_baseline_time(pick) for pick in timed]
    return {
        "schema_version": 1,
        "picks": [_pick(pick, root, total) for pick in picks],
        "total": {
            "best": total if timed else None,
            "baseline": math.fsum(baselines) if timed and all(baselines) else None,
            "covered": len(timed),
            "of": len(picks),
            "note": _NO_WALL_TIME,
        },
    }


def as_csv(picks: Sequence[Pick], root: str) -> Iterator[str]:
    found = as_data(picks, root)["picks"]
    names = list({name: None for pick in found for name in pick["parameters"]})
    taken = ("kernel", *_CSV_FIELDS)
    yield text_cells(
        "kernel", *(f"parameter.{n}" if n in taken else n for n in names), *_CSV_FIELDS
    )
    for pick, lacking in zip(found, map(_lacking, picks), strict=True):
        best = pick["implementations"][0] if pick["best"] else {}
        low, high = best.get("range") or (None, None)
        cells = pick | {"value": best.get("value"), "low": low, "high": high}
        cells["reason"] = "; ".join(filter(None, (pick["reason"], lacking))) or None
        values = (pick["kernel"], *map(pick["parameters"].get, names), *map(cells.get, _CSV_FIELDS))
        yield text_cells(*(v if v is None or isinstance(v, str) else json.dumps(v) for v in values))


def one_as_text(pick: Pick, root: str) -> Iterator[str]:
    answer, setting = pick.answer, pick.setting
    yield f"- {_title(pick)}" + (f" on {setting.label}" if setting else "")
    if answer.basis == "none" or not setting:
        yield f"No estimate: {answer.reason}."
    else:
        best, *rest = answer.figures
        lead = "is clearly best" if answer.clear else "may be best, but has no clear lead"
        lead = lead if rest and rest[0].value else "alone has a figure"
        yield f"{answer.basis.capitalize()}: {best.implementation} {lead}."
        unit = setting.metric.unit
        yield from _table(
            [(own.implementation, _value(own, unit), _remark(own, unit)) for own in answer.figures]
        )
        if answer.reason:
            yield f"The range is wider because {answer.reason}."
    if answer.neighbours:
        yield {"measured": "Its page:", "estimated": "Between:", "none": "Nearest measured:"}[
            answer.basis
        ]
        found = [_neighbour(pick, row, root) for row in answer.neighbours]
        varying = [
            n
            for n in found[0]["parameters"]
            if any(f["parameters"][n] != pick.parameters.get(n) for f in found)
        ]
        yield from _table(
            [(", ".join(f"{n}={f['parameters'][n]}" for n in varying), f["url"]) for f in found]
        )


def list_as_text(picks: Sequence[Pick], root: str) -> Iterator[str]:
    """Where most of the time goes comes first."""
    total = as_data(picks, root)["total"]
    rows = [("Share", "Calls", "Workload", "Best", "Each", "")]
    for pick in sorted(filter(_time, picks), key=_time, reverse=True):
        best, sure = pick.answer.figures[0], "" if pick.answer.clear else "no clear lead"
        unaligned = "unaligned" * bool(pick.answer.reason)
        remarks = "; ".join(filter(None, (_remark(best, "ns"), sure, unaligned, _lacking(pick))))
        share, calls = f"{_time(pick) / total['best']:.0%}", f"{pick.question.calls:,.10g}"
        rows.append((share, calls, _title(pick), best.implementation, _value(best, "ns"), remarks))
    if total["best"]:
        yield from _table(rows)
        where = next(pick.setting for pick in picks if pick.setting and _time(pick))
        about = "about " * any(pick.answer.basis == "estimated" for pick in picks)
        text = f"Total on {where.hardware_name}: {about}{amount(total['best'], 'ns')}"
        if baseline := total["baseline"]:
            ratio = times(baseline / total["best"])
            text += f", against the baseline's {amount(baseline, 'ns')} ({ratio})"
        yield f"{text}. {_NO_WALL_TIME}"
    yield f"Covered: {total['covered']:,} of {counted(total['of'], 'workload')}."
    left = [
        (
            _title(p),
            (p.answer.basis == "none" and p.answer.reason) or "it is not measured as a time",
        )
        for p in picks
        if not _time(p)
    ]
    yield from _table(left)


def _pick(pick: Pick, root: str, total: float) -> dict[str, Any]:
    answer, setting = pick.answer, pick.setting
    return {
        "kernel": pick.kernel.name if pick.kernel else pick.question.kernel,
        "parameters": dict(pick.parameters),
        "hardware": setting and setting.hardware,
        "host": setting and setting.host,
        "calls": pick.question.calls,
        "unit": setting and setting.metric.unit,
        "basis": answer.basis,
        "reason": answer.reason,
        "best": None if answer.basis == "none" else answer.figures[0].implementation,
        "clear": answer.clear,
        "share": _time(pick) / total if _time(pick) else None,
        "neighbours": [_neighbour(pick, row, root) for row in answer.neighbours],
        "implementations": [own._asdict() for own in answer.figures],
    }


def _neighbour(pick: Pick, row: Row, root: str) -> dict[str, Any]:
    assert pick.kernel and pick.table and pick.setting
    pairs = [pair for pair in zip(pick.table.parameters, row, strict=False) if pair[1] is not None]
    view = f"#{row[COHORT]}" if row[COHORT] else urls.shape(pairs, pick.setting.environment_id)
    return {"parameters": dict(pairs), "url": root + urls.html(urls.kernel(pick.kernel.id)) + view}


def _lacking(pick: Pick) -> str:
    """The rivals that a pick was made without."""
    names = [own.implementation for own in pick.answer.figures if not own.value]
    return f"no figure for {listed(names)}" if names and pick.answer.basis != "none" else ""


def _time(pick: Pick) -> float:
    """Of all its calls. Zero unless it has a time."""
    is_timed = pick.setting and pick.setting.metric.unit == "ns" and pick.answer.basis != "none"
    return (pick.answer.figures[0].value or 0) * pick.question.calls if is_timed else 0


def _baseline_time(pick: Pick) -> float:
    name = pick.setting and pick.setting.baseline
    value = next((own.value for own in pick.answer.figures if own.implementation == name), None)
    return (value or 0) * pick.question.calls


def _title(pick: Pick) -> str:
    name = pick.kernel.name if pick.kernel else pick.question.kernel
    return f"{name} {workload_of(pick.parameters).label}".strip()


def _value(own: Figure, unit: str) -> str:
    return "~" * bool(own.range) + amount(own.value, unit) if own.value else "–"


def _remark(own: Figure, unit: str) -> str:
    size = display_unit(unit, own.value or 1).size
    span = own.range and f"90% range {'–'.join(figure(end / size) for end in own.range)}"
    return "; ".join(filter(None, (span, own.reason, *own.doubts)))


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The bar keeps a name that starts with "::" from being a GitHub workflow command."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  | " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
