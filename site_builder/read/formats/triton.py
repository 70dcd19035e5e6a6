"""Triton's `perf_report` CSV: parameters, then a column for each line of its plot.

From 3.6 on each line's title ends in the axis label. Before that it is only a name.
"""

import re
from itertools import takewhile

from site_builder.config import NO_RULE, Rule
from site_builder.read.decode import Table
from site_builder.read.decode.column import Column
from site_builder.read.format import TableFormat
from site_builder.read.reading import Reading
from site_builder.read.tables.headings import Heading, heading, split_label, unit_of_label
from site_builder.read.tables.home_made import has_figures, names_fields, read_table
from site_builder.read.tables.layout import PARAMETER, Tool
from site_builder.read.tables.proposals import names_a_part, names_work
from site_builder.read.tables.values import Values

_SPREAD = re.compile(r"(.+)-(min|max)")
_FIXED_POINT = re.compile(r"-?[0-9]+[.,]([0-9]+)")


def _fits(table: Table) -> bool:
    """It has no signature, but writes every number to the same decimals, sizes and all."""
    first = table.first_row
    numbers = [cell for cell in first if cell[-1:].isdigit() and cell[0] in "-0123456789"]
    places = {len(found[1]) if (found := _FIXED_POINT.fullmatch(c)) else 0 for c in numbers}
    if len(places) != 1 or 0 in places or names_fields(list(table.columns), first):
        return False
    lines = _lines(table, NO_RULE)
    if _has_other_measures(table, lines):
        return False
    names = [line.subject for line in lines.values()]
    named = all(heading(name).subject and not names_a_part(name) for name in names)
    return (first[0] in numbers and _is_round(first[:1])) or (places == {6} and named)


def _has_other_measures(table: Table, lines: dict[str, Heading]) -> bool:
    """Triton's own titles give no unit but the label of its lines."""
    titles = [heading(title) for title in table.columns.values()]
    measured = [
        one for one in titles if (one.quantity.name != "memory" if one.quantity else one.timed)
    ]
    labelled = all(split_label(table.title(column))[1] is not None for column in lines)
    return len(measured) > (len(lines) if labelled else 0)


def _is_round(cells: Column) -> bool:
    """A person chose 0.250000, where a timer gave 0.253184."""
    return all(re.search(r"^-?[0-9]+(?:[.,]0*|[.,][0-9]*000)?$", cell) for cell in cells)


def _lines(table: Table, rule: Rule) -> dict[str, Heading]:
    ruled = {table.column_for(name) for name in (*rule.columns, *(rule.parameters or ()))}
    free = [column for column, title in table.columns.items() if title and column not in ruled]
    split = {column: split_label(table.title(column)) for column in free}
    label = split[free[-1]][1] if free else None
    unit = unit_of_label(label) if label else None
    if label == "" or unit or (label and sum(own == label for _, own in split.values()) > 1):
        names = {column: name for column, (name, own) in split.items() if own == label}
    else:
        names = {column: table.title(column) for column in _after_parameters(table, free, rule)}
    lines = {}
    for column, name in names.items():
        spread = _SPREAD.fullmatch(name)
        owner, statistic = (
            spread.groups() if spread and spread[1] in names.values() else (name, "time")
        )
        lines[column] = Heading(name, owner, statistic, unit, timed=False)
    return lines


def _after_parameters(table: Table, free: list[str], rule: Rule) -> list[str]:
    """Where no label marks the lines, they follow the columns of words and round numbers."""
    values = Values(table)
    front = list(takewhile(lambda c: not values.numeric(c) or _is_round(values.of(c)), free))
    if len(front) == len(free) or not front:
        front = [] if rule.parameters is not None else free[:1]
    elif rule.parameters is not None:
        # A size that the rule forgot must not become a rival.
        front = list(takewhile(lambda c: not values.numeric(c) or names_work(c), front))
    return free[len(front) :]


def _read(table: Table, reading: Reading) -> None:
    lines = _lines(table, reading.rule)
    front = takewhile(lambda column: column not in lines, table.columns)
    roles = {column: PARAMETER for column in front if table.columns[column]}
    # Six decimals are also what C prints. Only Triton writes a size with them.
    sure = bool(reading.rule.format) or any(_is_round(table.cells[column]) for column in roles)
    protocol = "Triton perf_report"
    tool = Tool("triton", protocol, roles, lines, "reported", numbers_only=True, sure=sure)
    read_table(table, reading, tool)


FORMAT = TableFormat("triton", has_figures, _read, guessed=True, repeats_names=True, fits=_fits)
