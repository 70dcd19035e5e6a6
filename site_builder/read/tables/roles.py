"""Gives each column of a table one role: from a rule, a tool's layout, or its exact name."""

import re

from site_builder.config import Rule
from site_builder.diagnostics import refusal
from site_builder.read.decode import Table
from site_builder.read.decode.table import column_name
from site_builder.read.plain.schema import FIELDS, FIELDS_BY_RULE, field_for, is_time, time_field
from site_builder.read.tables import names
from site_builder.read.tables.headings import Heading, heading, is_derived, unit_of_label
from site_builder.read.tables.layout import (
    CORRECT,
    FIGURE,
    IGNORE,
    INCORRECT,
    NOTE,
    OUTCOMES,
    PARAMETER,
    RIVAL,
    STEP,
    UNIT,
    VARIANT,
    Layout,
    Tool,
)
from site_builder.read.tables.outcomes import NO, YES, are_verdicts
from site_builder.read.tables.series import series_of
from site_builder.read.tables.values import Values
from site_builder.units import quantity
from site_builder.validation import quoted

_NO_FIGURES = {*FIELDS, *FIELDS_BY_RULE, PARAMETER, IGNORE, NOTE, VARIANT, CORRECT, INCORRECT, UNIT}
_AMOUNTS = ("count", "bytes", "flops")
_RATIO = re.compile(r"[~≈]?[0-9]+\.[0-9]+ ?[x×](?: |$)")
_MOMENT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}")


def lay_out(table: Table, rule: Rule, stem: str, tool: Tool) -> Layout:
    layout = Layout(table, Values(table), tool, dict(tool.roles))
    ruled = _take_rule(layout, rule)
    layout.stated = {*layout.roles, *(tool.rivals if tool.sure else ())}
    _find_fields(layout, rule)
    layout.series = series_of(layout, ruled, rule, stem)
    for series in layout.series:
        layout.roles |= {source.column: FIGURE for source in series.sources.values()}
    _find_owned(layout)
    for column in table.columns.keys() - layout.roles.keys():
        # Whatever is not known to be anything else is a parameter, which can only part cohorts.
        left_out = rule.parameters is not None or _is_derived(column, layout)
        layout.roles[column] = IGNORE if left_out else PARAMETER
    _find_swept_amounts(layout)
    return layout


def _take_rule(layout: Layout, rule: Rule) -> dict[str, Heading]:
    """Gives the roles, and returns the heading that the rule gives each of its figures."""
    table, figures = layout.table, {}
    for name, role in (dict.fromkeys(rule.parameters or (), PARAMETER) | rule.columns).items():
        if not (column := table.column_for(name)):
            continue
        field = field_for(role)
        if field == CORRECT and column.rpartition("_")[2] in names.FAULTS:
            field = INCORRECT
        if field in _NO_FIGURES:
            layout.roles[column] = field
        else:
            layout.roles[column] = field if field in (STEP, RIVAL) else FIGURE
            figures[column] = _as_ruled(heading(table.title(column)), name, role)
    return figures


def _as_ruled(found: Heading, name: str, role: str) -> Heading:
    field = field_for(role)
    if field in (STEP, RIVAL, "time"):
        return found._replace(subject=found.subject or name * (field != "time"))
    if is_time(field):
        return found._replace(statistic=field)
    if time_field(field):
        statistic, _, unit = field.rpartition("_")
        return found._replace(statistic=statistic, quantity=quantity(unit))
    if measured := unit_of_label(role):
        return found._replace(statistic="time", quantity=measured)
    raise refusal(
        f"what the rule gives for the column {quoted(name)} is not a role: {quoted(role)}",
        'Use "parameter", "implementation", "kernel", "ignore", a time such as "median_us", '
        'a rate such as "GB/s", or another role from docs/tables.md.',
    )


def _find_fields(layout: Layout, rule: Rule) -> None:
    roles, titles = layout.roles, layout.table.columns
    has_times = any(
        (unit := heading(title).quantity) and unit.unit == "ns" for title in titles.values()
    )
    # Of `date` and `timestamp`, the finer counts. Of `gpu` and `hardware`, the field's own name.
    for column in sorted(titles, key=lambda c: (c not in FIELDS, c == "date")):
        if column in layout.stated:
            continue
        # JSON's `machine.gpu` goes by its last part too, but `os.kernel` does not say what ran.
        inner = _named_role(titles[column].rpartition(".")[2], column, layout.values)
        role = _named_role(titles[column], column, layout.values)
        role = role or (None if inner in ("kernel", "implementation") else inner)
        if role in roles.values() and role not in (*OUTCOMES, "implementation", IGNORE):
            role = IGNORE if role == "observed_at" else None
        if role and not (role == UNIT and has_times):
            roles[column] = role
    if not (layout.having("implementation") or rule.implementation or layout.having(FIGURE)[1:]):
        found = [column for column in names.RIVAL_COLUMNS if column in titles.keys() - roles.keys()]
        roles |= dict.fromkeys(found[:1], "implementation")


def _named_role(title: str, column: str, values: Values) -> str | None:
    """A name decides only where the values agree with it: a `valid` of 128 is no verdict."""
    name, field, cells = column_name(title), field_for(title), values.of(column)
    if "%" in title:
        return None
    if _is_a_counter(name, column, values):
        return IGNORE
    if name in names.FAULTS and cells and all(c.isdigit() or c.lower() in YES | NO for c in cells):
        return INCORRECT
    if name != "status" and are_verdicts(cells, named=name in names.VERDICTS):
        return CORRECT
    if name in names.UNIT_COLUMNS and cells and all(map(unit_of_label, cells)):
        return UNIT if name != "metric" or _differ_in_unit(cells) else None
    if field in FIELDS:
        return field if _fits(field, column, values) else None
    return "observed_at" if cells and all(map(_MOMENT.match, cells)) else None


def _is_a_counter(name: str, column: str, values: Values) -> bool:
    named = not name or name in names.COUNTER_COLUMNS or re.fullmatch(r"unnamed_\d+", name)
    return bool(named) and (values.counts(column) or not values.of(column))


def _differ_in_unit(metrics: list[str]) -> bool:
    """The metrics `run_ms` and `compile_ms` must not become samples of one run."""
    return len({unit.unit for unit in map(unit_of_label, metrics) if unit}) == len(metrics)


def _fits(field: str, column: str, values: Values) -> bool:
    cells = values.of(column)
    if field == "parameters":
        return all(cell.startswith("{") for cell in cells)
    if field == "baseline":
        return not values.numeric(column) or {*cells} <= YES | NO
    if field == "error":
        return values.text(column) or not cells
    numeric = (*_AMOUNTS, "max_error", "software", "revision", "observed_at", "committed_at")
    return field in numeric or not values.fractional(column)


def _find_owned(layout: Layout) -> None:
    """`triton_correct` is about the series `triton` alone."""
    series = sorted({column_name(one.name) for one in layout.series} - {""}, key=len, reverse=True)
    for column in layout.table.columns:
        name = column_name(layout.table.title(column))
        if owner := next((one for one in series if name.startswith(f"{one}_")), None):
            rest = name.removeprefix(f"{owner}_")
            role = layout.roles.get(column) or _named_role(rest, column, layout.values)
            if role in (*OUTCOMES, "error", *_AMOUNTS):
                layout.roles[column], layout.owners[column] = role, owner


def _is_derived(column: str, layout: Layout) -> bool:
    """A speed-up, or a rate or a spread beside the figure that it was worked out from."""
    title, values = layout.table.title(column), layout.values
    found = heading(title)
    if is_derived(title):
        return True
    if (cells := values.of(column)) and all(map(_RATIO.match, cells)):
        return True
    measured = found.quantity or values.unit(column)
    if measured and measured.name != "memory":
        return True
    return values.fractional(column) and (not found.subject or found.statistic != "time")


def _find_swept_amounts(layout: Layout) -> None:
    """A `count` or `bytes` that tells one implementation's rows apart is a size."""
    for column in layout.having(*_AMOUNTS):
        if column not in layout.stated and column not in layout.owners:
            run = (
                layout.work_columns() + layout.occasion_columns() + layout.having("implementation")
            )
            keys = set(layout.table.keys([*run, column]))
            if len({key[:-1] for key in keys}) < len(keys):
                layout.roles[column] = PARAMETER
