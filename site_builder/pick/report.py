"""Picks as text, as JSON, or as a dispatch table in CSV."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from site_builder import urls
from site_builder.export.cells import text_cells
from site_builder.pick import totals_report
from site_builder.pick.answers import Answer
from site_builder.pick.choosing import Pick
from site_builder.pick.code import Code
from site_builder.pick.printing import csv_line, folded, name_text, remark, table, value_text
from site_builder.pick.rows import COHORT, LEAD, NAME, VALUE, Row
from site_builder.units import amount, counted, listed
from site_builder.words import compared, times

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
    "lead",
    "margin",
    "doubts",
    "source_file",
    "code_url",
    "command",
    "revision",
)
# What is said of the pick, by its lead.
_LEADS = {
    "clear": "is clearly best",
    "close": "leads by under 2%, which is no clear lead",
    "alone": "is the only one with a result",
}
_NO_LEAD = "may be best, but has no clear lead"


def as_data(picks: Sequence[Pick], root: str) -> dict[str, Any]:
    total = _overall(picks)
    return {
        "schema_version": 1,
        "picks": [_pick(pick, root, total["best"]) for pick in picks],
        "total": total,
        "implementations": totals_report.as_data(picks),
    }


def _overall(picks: Sequence[Pick]) -> dict[str, Any]:
    timed = [pick for pick in picks if pick.time]
    baselines = [_baseline_time(pick) for pick in timed]
    return {
        "best": math.fsum(pick.time for pick in timed) if timed else None,
        "baseline": math.fsum(baselines) if timed and all(baselines) else None,
        "covered": len(timed),
        "of": len(picks),
        "note": _NO_WALL_TIME,
    }


def as_csv(picks: Sequence[Pick], root: str) -> Iterator[str]:
    found = as_data(picks, root)["picks"]
    names = list({name: None for pick in found for name in pick["parameters"]})
    taken = ("kernel", *_CSV_FIELDS)
    yield text_cells(
        "kernel", *(f"parameter.{n}" if n in taken else n for n in names), *_CSV_FIELDS
    )
    for pick, lacking in zip(found, map(_lacking, picks), strict=True):
        code = pick["code"] or {}
        best = pick["implementations"][0] if pick["best"] else {}
        low, high = best.get("range") or (None, None)
        cells = pick | code | {"value": best.get("value"), "low": low, "high": high}
        cells["reason"] = "; ".join(filter(None, (pick["reason"], pick["caveat"], lacking))) or None
        cells["code_url"] = code.get("url") or code.get("source_url")
        cells["revision"] = best.get("revision") or code.get("revision")
        cells["doubts"] = " ".join(pick["doubts"]) or None
        values = (pick["kernel"], *map(pick["parameters"].get, names), *map(cells.get, _CSV_FIELDS))
        yield csv_line(values)


def one_as_text(pick: Pick, root: str) -> Iterator[str]:
    answer, setting = pick.answer, pick.setting
    yield f"- {pick.title}" + (f" on {setting.label}" if setting else "")
    if not setting:
        yield f"No estimate: {answer.reason}."
        return
    unit = setting.metric.unit
    yield _sentence(answer, setting.metric.better)
    yield from table([(name_text(f), value_text(f, unit), remark(f, unit)) for f in answer.figures])
    if answer.basis == "estimated" and answer.reason:
        yield f"The range is wider because {answer.reason}."
    if pick.code:
        yield from _way_to(pick.code)
    neighbours = [_neighbour(pick, row, root) for row in answer.neighbours]
    if answer.basis == "measured":
        yield f"Its page: {neighbours[0]['url']}"
    elif neighbours:
        yield "Between:" if answer.basis == "estimated" else "Nearest measured:"
        yield from table(list(_neighbour_rows(neighbours, pick, unit)))


def _way_to(code: Code) -> Iterator[str]:
    if places := [place for place in (code.source_file, code.url or code.source_url) if place]:
        yield f"Its code: {', at '.join(places)}"
    if code.revision:
        yield f"Its revision: {code.revision}" + (f" ({code.subject})" if code.subject else "")
    if code.command:
        yield "Its command:"
        yield from table([(line,) for line in code.command.split("\n")])


def _sentence(answer: Answer, better: str) -> str:
    if answer.basis == "none":
        return f"No estimate: {answer.reason}."
    claim = _LEADS.get(answer.lead or "", _NO_LEAD)
    if answer.lead == "reported":
        extreme = "lowest" if better == "lower" else "highest"
        claim = f"has the {extreme} reported value, by {times(answer.margin or 1)}"
        claim += "; single values cannot show a clear lead"
    caveat = f": {answer.caveat}" if answer.caveat else ""
    return f"{answer.basis.capitalize()}: {answer.figures[0].implementation} {claim}{caveat}."


def _neighbour_rows(
    neighbours: Sequence[dict[str, Any]], pick: Pick, unit: str
) -> Iterator[tuple[str, str, str]]:
    """Each by the sizes in which any differs from the shape asked for, with who led there."""
    shapes = [neighbour["parameters"] for neighbour in neighbours]
    names = [n for n in shapes[0] if any(own.get(n) != pick.parameters.get(n) for own in shapes)]
    for neighbour, shape in zip(neighbours, shapes, strict=True):
        led = "no result"
        if best := neighbour["best"]:
            led = f"{best} {amount(neighbour['value'], unit)}"
            led += "" if neighbour["lead"] in ("clear", "reported", "alone") else ", no clear lead"
        yield ", ".join(f"{n}={shape[n]}" for n in names if n in shape), led, neighbour["url"]


def list_as_text(picks: Sequence[Pick]) -> Iterator[str]:
    """Where most of the time goes comes first."""
    total = _overall(picks)
    rows = [("Share", "Calls", "Workload", "Best", "Each", "")]
    for pick in sorted((pick for pick in picks if pick.time), key=lambda pick: -pick.time):
        best, remarks = pick.answer.figures[0], "; ".join(filter(None, _remarks(pick)))
        share, calls = f"{pick.time / total['best']:.0%}", f"{pick.question.calls:,.10g}"
        rows.append((share, calls, pick.title, name_text(best), value_text(best, "ns"), remarks))
    if total["best"]:
        yield from table(folded(rows, rows[0].index("Workload")))
        where = next(pick.setting for pick in picks if pick.setting and pick.time)
        about = "about " * any(pick.answer.basis == "estimated" for pick in picks)
        text = f"Total on {where.hardware_name}: {about}{amount(total['best'], 'ns')}"
        if baseline := total["baseline"]:
            ratio = compared(baseline / total["best"])
            text += f", against the baseline's {amount(baseline, 'ns')} ({ratio})"
        yield f"{text}. {_NO_WALL_TIME}"
    yield f"Covered: {total['covered']:,} of {counted(total['of'], 'workload')}."
    uncovered = [(pick.title, pick.why_no_time) for pick in picks if not pick.time]
    yield from table(folded(uncovered, 0))
    yield from totals_report.as_text(picks)


def _remarks(pick: Pick) -> Iterator[str | None]:
    answer = pick.answer
    yield remark(answer.figures[0], "ns")
    if answer.lead not in ("clear", "alone"):
        yield "lowest reported" if answer.lead == "reported" else "no clear lead"
    yield answer.caveat if answer.figures[0].reason is None else None
    yield "unaligned" if answer.reason else None
    names = [own.implementation for own in answer.figures if own.basis != answer.basis]
    yield f"no figure for {listed(names, len(names))}" if names else None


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
        "lead": answer.lead,
        "margin": answer.margin,
        "caveat": answer.caveat,
        "doubts": answer.figures[0].doubts if answer.basis != "none" else (),
        "share": pick.time / total if pick.time else None,
        "neighbours": [_neighbour(pick, row, root) for row in answer.neighbours],
        "code": pick.code and pick.code._asdict(),
        "implementations": [own._asdict() for own in answer.figures],
    }


def _neighbour(pick: Pick, row: Row, root: str) -> dict[str, Any]:
    assert pick.kernel and pick.table and pick.setting
    pairs = [pair for pair in zip(pick.table.parameters, row, strict=False) if pair[1] is not None]
    view = f"#{row[COHORT]}" if row[COHORT] else urls.shape(pairs, pick.setting.environment_id)
    return {
        "parameters": dict(pairs),
        "url": root + urls.html(urls.kernel(pick.kernel.id)) + view,
        "best": row[NAME] if row[VALUE] else None,
        "value": row[VALUE],
        "lead": row[LEAD],
    }


def _lacking(pick: Pick) -> str:
    """The rivals that a pick was made without, each with its reason."""
    basis = pick.answer.basis
    figures = pick.answer.figures
    lacking = [own for own in figures if not own.value or basis not in (own.basis, "none")]
    return "; ".join(f"no figure for {own.implementation} ({own.reason})" for own in lacking)


def _baseline_time(pick: Pick) -> float:
    name = pick.setting and pick.setting.baseline
    value = next((own.value for own in pick.answer.figures if own.implementation == name), None)
    return (value or 0) * pick.question.calls
