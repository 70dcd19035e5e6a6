"""A table of text cells, held by column so that millions of rows stay small."""

import json
import re
from array import array
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from site_builder import limits
from site_builder.columns import Coded, Groups, Ints, grouped
from site_builder.diagnostics import InputError, refusal
from site_builder.identity import one_spelling
from site_builder.read.decode.column import Column, coded, joined, picked
from site_builder.read.decode.records import Place

# Is given normalised column names and the cells of the row under them.
HeaderTest = Callable[[Sequence[str], Sequence[str]], bool]

# The delimiter of a table that was printed, and has none.
PRINTED = " "
# What is left of a cell whose figure its author struck out.
STRUCK_OUT = "struck out"

# Few enough to stay in the processor's cache, which nearly halves the time.
_ROWS_AT_A_TIME = 500


class Row(NamedTuple):
    # Normalised column name to text. Empty cells are left out.
    cells: dict[str, str]
    place: Place


class Table:
    def __init__(self, header: Sequence[str], line: int, delimiter: str = "") -> None:
        self.delimiter = delimiter
        self.header = Place(line)
        # Normalised name to the name as written, in the file's order.
        self.columns = dict(zip(column_names(header), header, strict=True))
        self.cells: dict[str, Column] = {column: [] for column in self.columns}
        self.lines = array("q")
        # What a rule's `table` may call it: the headings above it, or its path in JSON.
        self.names: tuple[str, ...] = ()
        # The last of them, if that is a paragraph and no heading.
        self.caption = ""
        # The titles whose cells come from around the rows of JSON, and not from a row.
        self.around: frozenset[str] = frozenset()
        self.lines_passed_over = 0
        # Of delimited text, the rows that had fewer cells than the header.
        self.short_rows = 0
        # Of printed text, the lines that it was made from.
        self.lines_used: set[int] = set()
        self.faults: list[InputError] = []

    @classmethod
    def of(
        cls, columns: Mapping[str, Column], lines: Iterable[int], like: "Table | None" = None
    ) -> "Table":
        """From each title's cells. Its place in the file is that of the table that it is `like`."""
        table = (
            cls(list(columns), like.header.line or 1, like.delimiter)
            if like
            else cls([*columns], 1)
        )
        table.cells = dict(zip(table.columns, columns.values(), strict=True))
        table.lines.extend(lines)
        table.names = like.names if like else ()
        table.around = like.around if like else frozenset()
        return table

    @classmethod
    def of_rows(cls, rows: Sequence[tuple[int, Mapping[str, str]]]) -> "Table":
        """From each row's line, and its cells by title."""
        titles = list({title: None for _, cells in rows for title in cells})
        if len(titles) > limits.COLUMNS or len(titles) * len(rows) > limits.CELLS:
            raise too_many_cells()
        table = cls(titles, rows[0][0] if rows else 1)
        table.extend((line, [cells.get(title, "") for title in titles]) for line, cells in rows)
        return table

    @classmethod
    def joined(cls, tables: Sequence["Table"]) -> "Table":
        """The rows of tables that have the same titles, one after another."""
        whole = tables[0].only(())
        for table in tables:
            whole.around |= table.around
            whole.lines.extend(table.lines)
        whole.cells = {
            column: joined([table.cells.get(column) or [""] * len(table.lines) for table in tables])
            for column in whole.cells
        }
        return whole

    def by_title(self) -> dict[str, Column]:
        titles = self.columns | {column: column for column in self.repeated}
        return {titles[column]: cells for column, cells in self.cells.items()}

    def without(self, columns: Container[str]) -> "Table":
        kept = [column for column in self.columns if column not in columns]
        table = Table([self.columns[c] for c in kept], self.header.line or 1, self.delimiter)
        table.cells = dict(zip(table.columns, (self.cells[c] for c in kept), strict=True))
        table.lines, table.names, table.caption = self.lines, self.names, self.caption
        table.around = self.around
        table.lines_used = self.lines_used
        return table

    def only(self, rows: Sequence[int] | Ints) -> "Table":
        part, chosen = copy(self), np.asarray(rows, np.intp)
        part.cells = {column: picked(cells, chosen) for column, cells in self.cells.items()}
        part.lines = array("q", np.asarray(self.lines)[chosen].tobytes())
        return part

    @property
    def first_row(self) -> list[str]:
        return [cells[0] for cells in self.cells.values() if cells]

    @property
    def repeated(self) -> list[str]:
        """The columns that have the title of an earlier one."""
        first = {title: column for column, title in reversed(self.columns.items())}
        return [c for c, title in self.columns.items() if title and first[title] != c]

    def extend(self, rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Takes each row's line, and exactly one cell for each column."""
        rows = iter(rows)
        columns = [list(cells) for cells in self.cells.values()]
        self.cells = dict(zip(self.cells, columns, strict=True))
        while batch := list(islice(rows, _ROWS_AT_A_TIME)):
            self.lines.extend(line for line, _ in batch)
            by_column = zip(*(cells for _, cells in batch), strict=True)
            for kept, cells in zip(columns, by_column, strict=True):
                # Equal cells become one object.
                spellings = {cell: one_spelling(cell) for cell in set(cells)}
                kept.extend(map(spellings.__getitem__, cells))

    @property
    def rows(self) -> Iterator[Row]:
        for line, *cells in zip(self.lines, *self.cells.values(), strict=True):
            pairs = zip(self.cells, cells, strict=True)
            yield Row({column: cell for column, cell in pairs if cell}, Place(line))

    def keys(self, columns: Iterable[str]) -> Iterator[tuple[str, ...]]:
        """Each row's cells in these columns."""
        chosen = [self.cells[column] for column in columns]
        return zip(*chosen, strict=True) if chosen else (() for _ in self.lines)

    def coded(self, column: str) -> Coded[str]:
        return coded(self.cells[column])

    def alike(self, columns: Iterable[str], *more: Ints) -> Groups:
        """The rows that have the same cells in these columns, and the same numbers in `more`."""
        cells = [own for column in columns if len((own := self.coded(column)).values) > 1]
        return grouped(np.zeros(len(self.lines), np.intp), *cells, *more)

    def title(self, column: str) -> str:
        """The name as written, or a stand-in where there is none."""
        return self.columns[column] or column

    def column_for(self, name: str) -> str | None:
        """The column that a rule means by `name`."""
        written = (column for column, title in self.columns.items() if name in (title, column))
        return next(written, None) or (c if (c := column_name(name)) in self.columns else None)


def too_many_cells() -> InputError:
    message = f"is over the limit of {limits.COLUMNS:,} columns or {limits.CELLS:,} cells"
    return refusal(message, "Give each sample a row of its own, or split the file.")


def cell_text(value: object) -> str:
    """A typed value as a CSV would hold it."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str).strip('"')


@lru_cache(maxsize=4096)
def column_name(text: str) -> str:
    """`Time (µs)`, `time [us]` and `timeUs` are all `time_us`."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", "_", normalize("NFKC", text)).lower()
    return re.sub(r"[\W_]+", "_", text.replace("μ", "u")).strip("_")


def column_names(header: Sequence[str]) -> list[str]:
    """Columns whose names differ only in case or punctuation keep their own spelling."""
    names = [column_name(cell) or f"unnamed_{index}" for index, cell in enumerate(header)]
    uses, spellings = Counter(names), Counter(header)
    return [
        name if uses[name] == 1 else cell if spellings[cell] == 1 else f"{name} #{index}"
        for index, (name, cell) in enumerate(zip(names, header, strict=True))
    ]
