"""Plain rows from JSON or YAML, where a key's name is all that gives its meaning."""

from collections import Counter
from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from site_builder.config import ASK
from site_builder.diagnostics import refusal
from site_builder.model import Run
from site_builder.read.decode import Place, Records
from site_builder.read.formats.rows.sweeps import Described, SweepFiller
from site_builder.read.plain.collector import WAS_RIGHT, Figure, RunCollector, is_a_sample
from site_builder.read.plain.schema import (
    CHECKS,
    COUNTERS,
    FIELDS,
    ITERATIONS,
    field_for,
    is_time,
    names_plain_row,
    status_for,
    time_field,
)
from site_builder.read.reading import Reading
from site_builder.units import NANOSECONDS_PER, time_unit
from site_builder.validation import quoted

_MOST_REMEMBERED = 4096


def read_records(records: Records, reading: Reading) -> None:
    collector = RunCollector(reading)
    # Row after row repeats everything but its parameters and its times.
    blanks: dict[str, Run] = {}

    def described(value: Any, place: Place) -> Described:
        fields, figures, counter = _sort_keys(value, reading)
        parameters = fields.pop("parameters") if type(fields.get("parameters")) is dict else {}
        if not (run := blanks.get(key := repr(fields))):
            if len(blanks) > _MOST_REMEMBERED:
                blanks.clear()
            run = blanks[key] = collector.blank_run(fields, place)
        run = replace(run, workload=reading.workload(parameters)) if parameters else run
        count = fields.get("count")
        return Described(run, figures, count and int(count), counter)

    sweeps = SweepFiller(reading, collector, described)
    for value, place in records:
        if sweeps.add(value, place):
            continue
        with reading.item(place):
            run, figures, count, counter = described(value, place)
            if run.status == "passed" and is_a_sample(run, *figures):
                sweeps.give_up_samples()
            collector.add(run, figures, place, count=count, counter=counter)
    sweeps.finish()
    collector.finish()


def are_plain(head: list[dict[str, Any]]) -> bool:
    """Whether these follow our format. Keys that may set rows apart make them a table instead."""
    ours = [row for row in head if names_plain_row(list(row)) or "kernel" in row]
    if not ours or any(field_for(key) == "parameters" for row in ours for key in row):
        return bool(ours)
    usual = (
        key
        for key, n in Counter(key for row in ours for key in row).items()
        if n > 1 or not ours[1:]
    )
    return all(_is_field(key) or _is_slip(key, ours) for key in usual)


def _is_field(key: str) -> bool:
    field = field_for(key)
    return (
        key == "$schema"
        or field in (*FIELDS, *COUNTERS, *CHECKS)
        or bool(time_field(field) or is_time(field))
    )


def _is_slip(key: str, rows: list[dict[str, Any]]) -> bool:
    """A misspelt field, or one remark on rows that are otherwise ours to the letter."""
    first = rows[0].get(key)
    remark = isinstance(first, str) and all(
        row.get(key) == first and "implementation" in row for row in rows
    )
    return remark or bool(get_close_matches(field_for(key), sorted(FIELDS), cutoff=0.85))


def _sort_keys(value: Any, reading: Reading) -> tuple[dict[str, Any], dict[str, Figure], object]:
    if not isinstance(value, dict):
        raise refusal(f"a row should be an object; found {quoted(value)}", "Correct it.")
    fields: dict[str, Any] = {}
    figures: dict[str, Figure] = {}
    checks: dict[str, bool] = {}
    counters = []
    for key, item in value.items():
        if item is None or item == "" or key == "$schema":
            continue
        if key in FIELDS and key not in fields:
            fields[key] = item
            continue
        field = field_for(key)
        name, factor = time_field(field) or (field, 0.0)
        if name in fields or name in figures:
            raise refusal(f"{name} is given twice", "Keep one.", field=key)
        if field in COUNTERS:
            counters += [item] if field in ITERATIONS else []
        elif field in CHECKS and isinstance(item, bool):
            checks[key] = item
        elif is_time(name):
            figures[name] = Figure(item, key, factor or _ruled_unit(key, reading))
        else:
            fields[name if name in FIELDS else key] = item
    return _checked(fields, checks) if checks else fields, figures, counters or None


def _checked(fields: dict[str, Any], checks: dict[str, bool]) -> dict[str, Any]:
    """A check that is false fails a run that has not failed already."""
    if any(held and field_for(key) == "correct" for key, held in checks.items()):
        fields = fields | {WAS_RIGHT: True}
    failed = [key for key, held in checks.items() if not held]
    if failed and status_for(str(fields.get("status", "passed"))) == "passed":
        return {"error": f"{failed[0]} is false", **fields, "status": "incorrect_numerical"}
    return fields


def _ruled_unit(key: str, reading: Reading) -> float:
    if unit := time_unit(reading.rule.unit or ""):
        return NANOSECONDS_PER[unit]
    raise refusal(
        "this time has no unit",
        f"Rename it {key}_ns, {key}_us, {key}_ms or {key}_s, or add this rule to site.toml, "
        f"with ns, us, ms or s in place of {ASK}:",
        field=key,
        keys={"unit": ASK},
    )
