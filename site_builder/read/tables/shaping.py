"""Picks a file's table of results, and rids it of what is no run."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from site_builder.config import NO_RULE
from site_builder.diagnostics import refusal
from site_builder.read.decode import Table
from site_builder.read.decode.column import possible_words
from site_builder.read.decode.measurements import holds_a_figure
from site_builder.read.decode.numbers import looks_numeric
from site_builder.read.decode.table import column_name
from site_builder.read.plain.schema import FIELDS, field_for, names_plain_row
from site_builder.read.tables.figures import is_familiar
from site_builder.read.tables.headings import heading, split_label, unit_of_label
from site_builder.read.tables.layout import Tool
from site_builder.read.tables.names import RATE_WORDS
from site_builder.read.tables.roles import lay_out
from site_builder.read.tables.turning import upright
from site_builder.read.tables.values import Values, split_unit
from site_builder.units import time_unit

_ONLY_SUMMARIES = {"average", "avg", "geomean", "geometric mean"}
_SUMMARIES = {*_ONLY_SUMMARIES, "total", "totals", "sum", "mean", "median", "overall"}

# These head tables of times as often as of rates.
_VAGUE = {"perf", "performance", "speed"}

SECTION = "section"
Choice = str | int | list[int] | None


def with_figures(tables: Sequence[Table]) -> tuple[dict[int, Table], dict[int, Table]]:
    """By place, the tables that seem to hold results, and the others that hold numbers."""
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
    return (sure, bare) if sure else (bare, {})


def unit_above(table: Table) -> str:
    """The `ms` of a heading such as `Latency (ms)`."""
    labels = (split_label(name.rstrip(":."))[1] for name in reversed(table.names))
    return next((label for label in labels if label and unit_of_label(label)), "")


def measure_in(words: str) -> str:
    """The unit that a heading or a file's name hints at, or else "time" or "rate", or nothing."""
    found = heading(words)
    if found.quantity:
        return found.quantity.unit if found.quantity.name != "latency" else _time_unit_in(words)
    rate = not RATE_WORDS.isdisjoint({*column_name(words).split("_")} - _VAGUE)
    return "rate" if rate else "time" if found.timed else ""


def _time_unit_in(words: str) -> str:
    units = filter(None, map(time_unit, reversed(column_name(words).split("_"))))
    return next(units, "time")


def measure_above(table: Table) -> str:
    """What its headings say of its figures, unless its own titles or cells give their unit."""
    hints = (measure_in(name) for name in reversed(table.names) if len(name.split()) < 7)
    hint = unit_above(table) or next(filter(None, hints), "")
    series = lay_out(table, NO_RULE, "", Tool()).series if hint else []
    return "" if all(one.main.quantity for one in series) else hint


def alike(tables: Mapping[int, Table]) -> list[list[int]]:
    """The places of those that make one table: they have one header, and one unit or their own."""
    by_header: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for place, table in tables.items():
        by_header[tuple(table.columns)].append(place)
    groups = []
    for places in by_header.values():
        by_measure: dict[str, list[int]] = defaultdict(list)
        for place in places if places[1:] else ():
            by_measure[measure_above(tables[place])].append(place)
        clash = len(by_measure.keys() - {""}) > 1
        own_units = all(unit_above(tables[place]) for place in places)
        groups += list(by_measure.values()) if clash and not own_units else [places]
    return groups


def named(tables: Mapping[int, Table], choice: Choice) -> dict[int, Table]:
    """Those that a rule's `table` means."""
    if isinstance(choice, str):
        return {n: t for n, t in tables.items() if choice.casefold() in map(str.casefold, t.names)}
    places = [choice] if isinstance(choice, int) else choice or tables
    return {place: tables[place] for place in places if place in tables}


def chosen_table(tables: Mapping[int, Table], choice: Choice) -> Table | None:
    """Tables with one header are one table, whose `section` says where each row stood."""
    chosen = named(tables, choice)
    found = list(chosen.values())
    if len(found) < 2 or len(alike(chosen)) > 1:
        return found[0] if len(found) == 1 else None
    shared = set.intersection(*({*table.names} for table in found))
    own = [[name for name in table.names if name not in shared] for table in found]
    # As few of its headings as tell each from the others.
    ways = ([" / ".join(names[:depth]) for names in own] for depth in range(1, 8))
    if not (labels := next((way for way in ways if len(set(way)) == len(way)), [])):
        labels = [" / ".join(names[:1]) for names in own]
        labels = [f"{label} (table {place})".lstrip() for place, label in enumerate(labels, 1)]
    added = {SECTION: _down_the_rows(labels, found)}
    if len(set(map(measure_above, found)) - {""}) > 1:
        added["unit"] = _down_the_rows(list(map(unit_above, found)), found)
    whole = Table.joined(found)
    return Table.of(added | whole.by_title(), whole.lines, whole)


def _down_the_rows(cells: Sequence[str], tables: Sequence[Table]) -> list[str]:
    return [cell for cell, table in zip(cells, tables, strict=True) for _ in table.lines]


def tidied(table: Table) -> Table:
    return without_repeats(upright(table))


def without_repeats(table: Table) -> Table:
    """Less each column that repeats an earlier one, and each row of totals or averages."""
    first = {title: column for column, title in reversed(table.columns.items())}
    twins = {
        c for c in table.repeated if [*table.cells[c]] == [*table.cells[first[table.columns[c]]]]
    }
    if twins:
        table = table.without(twins)
    totals = _summary_rows(table)
    return table.only([r for r in range(len(table.lines)) if r not in totals]) if totals else table


def _summary_rows(table: Table) -> set[int]:
    """`sum` is also a kernel, so the word must stand among numbers, or open a row with gaps."""
    rows = set()
    for cells in table.cells.values():
        distinct = possible_words(cells)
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


def is_misread(table: Table, *, promised: bool, ruled: bool) -> bool:
    """Whether what was taken for delimited text is printed lines, or has no header.

    A file is `promised` to be a table by a suffix such as .csv. One that is `ruled` has a rule
    that speaks of its columns, and so is doubted only where it cannot be a table.
    """
    rows = zip(*table.cells.values(), strict=True) if table.delimiter == "|" else ()
    if not all(any(map(str.isdigit, "".join(row))) for row in rows):
        return True
    if _header_is_a_row(table, ruled=ruled):
        return True
    return not (promised or ruled) and _is_ragged(table)


def _header_is_a_row(table: Table, *, ruled: bool) -> bool:
    titles = list(table.columns.values())
    numbers = [title for title in titles if looks_numeric(title)]
    pairs = list(zip(titles, table.first_row, strict=False))
    repeats = any(title == cell for title, cell in pairs)
    if ruled:
        return repeats and not all(map(str.isdigit, numbers))
    if numbers and (repeats or not _are_sizes(numbers, titles)):
        return True
    return any("." in title and holds_a_figure(title) and holds_a_figure(c) for title, c in pairs)


def _is_ragged(table: Table) -> bool:
    """Whether its header or most of its rows are only lines that happen to hold the delimiter."""
    if _has_stray_lines(table):
        return True
    if 2 * (table.short_rows + len(table.faults)) > len(table.lines):
        return not names_plain_row(list(table.columns))
    return any(map(holds_a_figure, table.columns.values()))


def _has_stray_lines(table: Table) -> bool:
    """Words and numbers under a unit, as in `Running with 16 ranks`, are no figure or status."""
    values = Values(table)
    measured = [column for column, title in table.columns.items() if heading(title).quantity]
    return any(
        re.search(r"[0-9] +[^\W\d]", cell) and not looks_numeric(split_unit(cell)[0])
        for column in measured
        for cell in values.of(column)
    )


def _are_sizes(numbers: list[str], titles: list[str]) -> bool:
    """Titles such as 1024 and 2048, or 0.5 and 0.9, rather than a row's own figures."""
    if field_for(titles[0]) in FIELDS:
        return True
    whole = [number.isdigit() for number in numbers]
    return all(whole) or (not any(whole) and all(len(n) <= 4 for n in numbers) and len(numbers) > 1)


def refuse_units_under_header(table: Table) -> None:
    first = [cell.strip("()[]") for cell in table.first_row]
    dashes = any(first) and all(cell in ("", "-") for cell in first)
    if (dashes or any(map(time_unit, first))) and not any(map(looks_numeric, first)):
        remedy = "Remove it, and put each unit in its column's name, as in time_ms."
        raise refusal("the row under the header holds units", remedy, line=table.header.line)
