"""Picks a file's table of results, and rids it of what is no run."""

from collections.abc import Mapping, Sequence

from site_builder.config import NO_RULE
from site_builder.diagnostics import refusal
from site_builder.read.decode import Table
from site_builder.read.decode.numbers import looks_numeric
from site_builder.read.tables.figures import is_familiar
from site_builder.read.tables.headings import heading, split_label, unit_of_label
from site_builder.read.tables.layout import Tool
from site_builder.read.tables.roles import lay_out
from site_builder.units import time_unit
from site_builder.validation import quoted

_ONLY_SUMMARIES = {"average", "avg", "geomean", "geometric mean"}
_SUMMARIES = {*_ONLY_SUMMARIES, "total", "totals", "sum", "mean", "median", "overall"}

SECTION = "section"
Choice = str | int | list[int] | None


def with_figures(tables: Sequence[Table]) -> dict[int, Table]:
    """The tables that may hold results, by place. Whole numbers count if nothing else does."""
    sure, bare = {}, {}
    for place, table in enumerate(tables, 1):
        layout = lay_out(table, NO_RULE, "", Tool())
        values, mains = layout.values, [series.main for series in layout.series]
        mains = [main for main in mains if values.numeric(main.column) or values.lists(main.column)]
        said = any(main.quantity or heading(table.title(main.column)).timed for main in mains)
        # In JSON, one row of bare numbers is an object of settings.
        likely = (table.delimiter or table.lines[1:]) and any(
            values.fractional(main.column) or is_familiar(main.column) or unit_above(table)
            for main in mains
        )
        if said or likely:
            sure[place] = table
        elif mains and (table.delimiter or layout.values.fractional(mains[0].column)):
            bare[place] = table
    return sure or bare


def unit_above(table: Table) -> str:
    """The `ms` of a heading such as `Latency (ms)`."""
    labels = (split_label(name.rstrip(":."))[1] for name in reversed(table.names))
    return next((label for label in labels if label and unit_of_label(label)), "")


def named(tables: Mapping[int, Table], choice: Choice) -> dict[int, Table]:
    """Those that a rule's `table` means."""
    if isinstance(choice, str):
        return {n: t for n, t in tables.items() if choice.casefold() in map(str.casefold, t.names)}
    places = [choice] if isinstance(choice, int) else choice or tables
    return {place: tables[place] for place in places if place in tables}


def chosen_table(tables: Mapping[int, Table], choice: Choice) -> Table | None:
    """Tables with one header are one table, whose `section` says where each row stood."""
    found = list(named(tables, choice).values())
    if len(found) < 2 or len({tuple(table.columns) for table in found}) > 1:
        return found[0] if len(found) == 1 else None
    shared = set.intersection(*({*table.names} for table in found))
    own = [[name for name in table.names if name not in shared] for table in found]
    # As few of its headings as tell each from the others.
    ways = ([" / ".join(names[:depth]) for names in own] for depth in range(1, 8))
    if not (labels := next((way for way in ways if len(set(way)) == len(way)), [])):
        labels = [" / ".join(names[:1]) for names in own]
        labels = [f"{label} (table {place})".lstrip() for place, label in enumerate(labels, 1)]
    sections = [label for label, table in zip(labels, found, strict=True) for _ in table.lines]
    whole = Table.joined(found)
    return Table.of({SECTION: sections} | whole.by_title(), whole.lines, whole)


def without_repeats(table: Table) -> Table:
    """Less each column that repeats an earlier one, and each row of totals or averages."""
    first = {title: column for column, title in reversed(table.columns.items())}
    twins = {c for c in table.repeated if table.cells[c] == table.cells[first[table.columns[c]]]}
    if twins:
        table = table.without(twins)
    totals = _summary_rows(table)
    return table.only([r for r in range(len(table.lines)) if r not in totals]) if totals else table


def _summary_rows(table: Table) -> set[int]:
    """`sum` is also a kernel, so the word must stand among numbers, or open a row with gaps."""
    rows = set()
    for cells in table.cells.values():
        distinct = set(cells)
        words = {cell for cell in distinct if len(cell) < 20 and _word(cell) in _SUMMARIES}
        others = distinct - words - {""} if words else ()
        numeric = 2 * sum(map(looks_numeric, others)) > len(others)
        for row, cell in enumerate(cells) if words else ():
            last = 0 < row == len(cells) - 1 and cell in words and cells.count(cell) == 1
            gaps = last and any(own[0] and not own[row] for own in table.cells.values())
            if (cell in words and numeric) or gaps or (last and _word(cell) in _ONLY_SUMMARIES):
                rows.add(row)
    return rows


def _word(cell: str) -> str:
    return cell.lower().rstrip(":")


def refuse_if_shapeless(table: Table) -> None:
    """For delimited text, whose header is only the first line that looks like one."""
    line = table.header.line
    rows = zip(*table.cells.values(), strict=True) if table.delimiter == "|" else ()
    if not table.names and not all(any(map(str.isdigit, "".join(row))) for row in rows):
        message = "seems to be a program's printed output, with other lines among its rows"
        raise refusal(message, "Save the table alone, as CSV or Markdown.", line=line)
    first = [cell.strip("()[]") for cell in table.first_row]
    dashes = any(first) and all(cell in ("", "-") for cell in first)
    if (dashes or any(map(time_unit, first))) and not any(map(looks_numeric, first)):
        remedy = "Remove it, and put each unit in its column's name, as in time_ms."
        raise refusal("the row under the header holds units", remedy, line=line)
    figures = [t for t in table.columns.values() if looks_numeric(t) and not t.isdigit()]
    below = zip(table.columns.values(), table.first_row, strict=False)
    if figures and any(title == cell or title.isdigit() for title, cell in below):
        raise refusal(
            f"has no header: its first row holds the figure {quoted(figures[0])}",
            "Add a line above it that names each column, such as implementation,n,time_ms.",
            line=line,
        )
