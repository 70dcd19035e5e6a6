"""Reads a table by its columns' roles, unless a question must be answered first."""

import re
from collections.abc import Sequence

from site_builder import limits
from site_builder.diagnostics import InputError, refusal
from site_builder.read.decode import Table
from site_builder.read.decode.measurements import holds_a_figure
from site_builder.read.decode.numbers import looks_numeric
from site_builder.read.decode.table import too_many_cells
from site_builder.read.plain.schema import FIELDS_BY_RULE, names_plain_row
from site_builder.read.reading import Reading
from site_builder.read.tables.excerpts import ROWS_KEPT_WHOLE, excerpt
from site_builder.read.tables.headings import heading
from site_builder.read.tables.lacking import may_lack, no_such_columns
from site_builder.read.tables.layout import IGNORE, OUTCOMES, Layout, Tool
from site_builder.read.tables.logs import proposals_for, sample_of
from site_builder.read.tables.notes import contradictions
from site_builder.read.tables.printed import (
    PASSED_OVER,
    lines_left,
    report_lines_left,
    ruled_tables,
)
from site_builder.read.tables.questions import is_blocked
from site_builder.read.tables.rows import RowReader
from site_builder.read.tables.shaping import (
    named,
    refuse_units_under_header,
    tidied,
    with_figures,
)
from site_builder.read.tables.sheets import Case, Sheet
from site_builder.read.tables.values import split_unit
from site_builder.read.tables.variants import with_variants

_NO_TOOL = Tool()


def has_figures(names: Sequence[str], first_row: Sequence[str]) -> bool:
    headed = sum(not name.startswith("unnamed_") for name in names) >= 2
    return headed and any(looks_numeric(split_unit(cell)[0]) for cell in first_row[1:])


def names_fields(names: Sequence[str], _first_row: Sequence[str]) -> bool:
    """A row such as `naive,time_ms,1.5` names a field too, but is no header."""
    return names_plain_row(names) and not any(re.fullmatch("[0-9]+_[0-9]+", n) for n in names)


def names_a_unit(names: Sequence[str], first_row: Sequence[str]) -> bool:
    """Surer than `has_figures`, which two lines of a log can pass."""
    if len(names) < 2 or any(map(looks_numeric, names)):
        return False
    units = [index for index, name in enumerate(names) if heading(name).quantity]
    if len(names) == len(first_row) and any(looks_numeric(first_row[index]) for index in units):
        return True
    # The first row may be one that failed.
    return len(units) > 1 and not any(re.search("(?:^|_)[0-9]+_", names[i]) for i in units)


def read_table(table: Table, reading: Reading, tool: Tool = _NO_TOOL) -> None:
    if len(table.columns) > limits.COLUMNS:
        raise too_many_cells()
    if table.delimiter:
        refuse_units_under_header(table)
    rule = reading.rule.model_copy(update={"table": None}) if reading.rule.table else reading.rule
    read_sheet(Sheet(reading.file, rule, {1: tidied(table)}, tool), reading)


def read_one_of(tables: Sequence[Table], reading: Reading) -> bool:
    """False if none of them holds figures."""
    sheet = _sheet_of(tables, reading)
    if sheet.tables:
        read_sheet(sheet, reading)
    return bool(sheet.tables)


def _sheet_of(tables: Sequence[Table], reading: Reading) -> Sheet:
    tidy, choice = list(map(tidied, tables)), reading.rule.table
    found, others = with_figures(tidy)
    if choice and not named(found, choice):
        found |= named(dict(enumerate(tidy, 1)), choice)
    others = {place: table for place, table in others.items() if place not in found}
    return Sheet(reading.file, reading.rule, found, _NO_TOOL, others=others)


def read_text(text: str, tables: Sequence[Table], reading: Reading, *, promised: bool) -> bool:
    """Printed text, or Markdown and its `tables`. False if nothing in it looks like results.

    Only of a file that is `promised` to hold results is it asked where they are.
    """
    if ruled := ruled_tables(text, reading.rule, dict(enumerate(tables, 1))):
        _read_ruled(text, ruled, reading)
        return True
    in_tables = frozenset(
        line for table in tables for line in (table.header.line or 0, *table.lines)
    )
    sheet = _sheet_of(tables, reading)._replace(text=sample_of(text), lines_in_tables=in_tables)
    if sheet.tables:
        read_sheet(sheet, reading)
        left = (line for _, line in lines_left(text, tables) if "<t" not in line)
        reading.pass_over(PASSED_OVER, sum(map(holds_a_figure, left)))
        reading.pass_over("rows that are struck out", sum(t.lines_passed_over for t in tables))
        return True
    proposals = proposals_for(sheet.text, in_tables, whole=False) if promised else []
    if proposals:
        read_sheet(sheet._replace(shape=proposals[0].shape), reading)
    return bool(proposals)


def _read_ruled(text: str, tables: dict[int, Table], reading: Reading) -> None:
    rule = reading.rule
    for fault in (fault for table in tables.values() for fault in table.faults):
        reading.record(fault)
    if not any(table.lines for table in tables.values()):
        remedy = "Check that the benchmark ran. To have a pattern proposed, remove this one."
        raise refusal("no line matches the last of the rule's `lines`", remedy)
    if rule.lines or rule.header:
        rule = rule.model_copy(update={"table": None})
    read_sheet(Sheet(reading.file, rule, tables, _NO_TOOL), reading)
    passed_over = sum(table.lines_passed_over for table in tables.values())
    reading.pass_over("lines of titles, logs or comments", passed_over)
    if not rule.header:
        report_lines_left(text, tables.values(), reading)


def read_sheet(sheet: Sheet, reading: Reading) -> None:
    case, result = Case([sheet]), reading.result
    reading.begin(sheet.tool.format)
    if case.parts:
        result.understood += case.layout.described()
        _check(case.layout, reading)
    if is_blocked(case):
        result.sheet = _kept(case, is_read=False)
        return
    layout = case.layout
    result.tallies += contradictions(layout, sheet.rule)
    RowReader(with_variants(layout, reading), reading).read()
    others = len(sheet.tables) + len(sheet.others) - len(named(sheet.tables, sheet.rule.table))
    reading.pass_over("tables of figures that a rule did not choose", others)
    reading.pass_over("columns that are not parameters", len(layout.having(IGNORE)))
    result.sheet = _kept(case, is_read=True)


def _kept(case: Case, *, is_read: bool) -> Sheet:
    """With an excerpt in place of a long table, unless that would stop or start its reading."""
    sheet = case.sheets[0]._replace(read=is_read)
    if not case.parts or len(sheet.tables) > 1 or len(case.layout.table.lines) <= ROWS_KEPT_WHOLE:
        return sheet
    short = sheet._replace(tables=dict.fromkeys(sheet.tables, excerpt(case.layout)))
    # Only text can leave its decimal mark to a few of its cells.
    is_alike = (is_read and not case.layout.table.delimiter) or is_blocked(Case([short])) != is_read
    return short if is_alike else sheet


def _check(layout: Layout, reading: Reading) -> None:
    table, rule = layout.table, reading.rule
    if not (layout.series or layout.having(*OUTCOMES, "error")):
        message = f"no time or rate is in its columns: {layout.titles(*table.columns)}"
        remedy = 'Give one a role such as "time_ms" in a rule\'s `columns`, or `ignore` the file.'
        raise refusal(message, remedy, line=table.header.line)
    stated = (*rule.columns, *(rule.parameters or ()))
    if unknown := [n for n in stated if not (table.column_for(n) or may_lack(rule, n))]:
        reading.record(InputError(no_such_columns(unknown)), table.header)
    if unplaced := [column for column in layout.open_parameters() if column in FIELDS_BY_RULE]:
        message = f"{layout.titles(*unplaced)} is read as part of the workload"
        remedy = "If it says which code was timed, or how, add this rule to site.toml:"
        columns = rule.columns | {table.title(column): column for column in unplaced}
        reading.report("info", message, remedy, table.header, columns=columns)
