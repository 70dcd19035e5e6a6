"""Reports as text, Markdown, CSV or JSON. A record's text stays text in each."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from site_builder.export.cells import text_cells
from site_builder.export.job_summary import literal
from site_builder.pages.result_tables.table import Cell, Column, Table
from site_builder.privacy import printable
from site_builder.show.report import Record, Report

_GAP = "  "


def as_text(reports: Iterable[Report]) -> Iterator[str]:
    for number, report in enumerate(reports):
        yield from [""] if number else []
        # On GitHub's runners, a line that starts with "::" is a command.
        yield from (re.sub(r"^(\s*):(?=:)", r"\1: ", line) for line in _text_lines(report.table))


def _text_lines(table: Table) -> Iterator[str]:
    if heading := list(filter(None, (table.title, table.finding))):
        yield from (*heading, "")
    columns = [_aligned(column, table) for column in table.columns]
    yield from (_GAP.join(cells).rstrip() for cells in zip(*columns, strict=True))
    if notes := table.small_print:
        yield from ("", *notes)


def _aligned(column: Column, table: Table) -> list[str]:
    """Its heading and its cells, all of one width. Figures end at one place."""
    texts = [printable(cell.text) for cell in column.cells]
    remarks = [" ".join(filter(None, (c.remark, table.marks(c)))) for c in column.cells]
    heading = f"{printable(column.heading)} {table.marks(column)}".rstrip()
    if column.has_figures:
        width = max((cell_len(text) for text in texts if text[:1].isdigit()), default=0)
        width = width if any(remarks) else max(width, cell_len(heading))
        heading, *texts = [_padding(text, width) + text for text in (heading, *texts)]
    lines = [
        heading,
        *(f"{text} {remark}".rstrip() for text, remark in zip(texts, remarks, strict=True)),
    ]
    width = max(map(cell_len, lines))
    return [line + _padding(line, width) for line in lines]


def _padding(text: str, width: int) -> str:
    return " " * (width - cell_len(text))


def as_markdown(reports: Iterable[Report]) -> Iterator[str]:
    for number, report in enumerate(reports):
        table = report.table
        yield from [""] if number else []
        if table.title:
            yield from (f"**{escaped(table.title)}**", "")
        if table.finding:
            yield from (escaped(table.finding), "")
        yield _markdown_row(escaped(f"{c.heading} {table.marks(c)}") for c in table.columns)
        yield _markdown_row("--:" if column.has_figures else "---" for column in table.columns)
        for row in table.rows:
            yield _markdown_row(_markdown_cell(cell, table) for cell in row)
        for note in table.small_print:
            yield from ("", escaped(note))


def escaped(text: str) -> str:
    return literal(printable(text))


def _markdown_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _markdown_cell(cell: Cell, table: Table) -> str:
    text = escaped(cell.text)
    if text and cell.tone:
        text = f"**{text}**" if cell.tone == "best" else f"*{text}*"
    remark = f"({escaped(cell.remark)})" if cell.remark else ""
    return " ".join(filter(None, (text, remark, escaped(table.marks(cell)))))


def as_json(reports: Iterable[Report]) -> str:
    return json.dumps({"schema_version": 1, "rows": _records(reports)}, indent=2)


def as_csv(reports: Iterable[Report]) -> Iterator[str]:
    """Each parameter has a column."""
    rows = list(map(_flat, _records(reports)))
    names = list({name: None for row in rows for name in row})
    yield text_cells(*names)
    for row in rows:
        yield ",".join(_csv_cell(row.get(name)) for name in names)


def _records(reports: Iterable[Report]) -> list[Record]:
    return [record for report in reports for record in report.records()]


def _flat(record: Record) -> Record:
    flat: dict[str, object] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= {f"parameter.{key}": parameter for key, parameter in value.items()}
        else:
            flat[name] = value
    return flat


def _csv_cell(value: object) -> str:
    if isinstance(value, str):
        return text_cells(printable(value))
    if isinstance(value, Sequence):
        return _csv_cell("; ".join(value))
    return "" if value is None else json.dumps(value)
