"""A table's column: a list of texts, or numbers that become texts only when they are looked at."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import overload

import numpy as np

from site_builder.columns import Coded, Floats, Ints

Column = Sequence[str]

_CELLS_AT_A_TIME = 500


class _Packed(Sequence[str]):
    @abstractmethod
    def texts(self, rows: slice) -> list[str]: ...

    @abstractmethod
    def text(self, row: int) -> str: ...

    @overload
    def __getitem__(self, rows: int) -> str: ...

    @overload
    def __getitem__(self, rows: slice) -> list[str]: ...

    def __getitem__(self, rows: int | slice) -> str | list[str]:
        return self.texts(rows) if isinstance(rows, slice) else self.text(rows)

    def __iter__(self) -> Iterator[str]:
        starts = range(0, len(self), _CELLS_AT_A_TIME)
        return chain.from_iterable(self.texts(slice(at, at + _CELLS_AT_A_TIME)) for at in starts)


class CodedColumn(_Packed):
    def __init__(self, cells: Coded[str]) -> None:
        self.cells = cells

    def __len__(self) -> int:
        return len(self.cells)

    def texts(self, rows: slice) -> list[str]:
        return self.cells.at(rows)

    def text(self, row: int) -> str:
        return self.cells.of_row(row)

    def __contains__(self, cell: object) -> bool:
        return cell in self.cells.values


class FloatColumn(_Packed):
    """Measurements seldom repeat, so codes would save nothing."""

    def __init__(self, numbers: Floats) -> None:
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def texts(self, rows: slice) -> list[str]:
        return [repr(number).removesuffix(".0") for number in self.numbers[rows].tolist()]

    def text(self, row: int) -> str:
        return repr(float(self.numbers[row])).removesuffix(".0")


def coded(column: Column) -> Coded[str]:
    if isinstance(column, CodedColumn):
        return column.cells
    if isinstance(column, FloatColumn):
        numbers, codes = np.unique(column.numbers, return_inverse=True)
        return Coded(codes, list(FloatColumn(numbers)))
    return Coded.of(column)


def first_distinct(column: Column, enough: int) -> list[str]:
    """At least so many distinct cells, if it has them."""
    if isinstance(column, CodedColumn):
        return column.cells.values
    if isinstance(column, FloatColumn):
        numbers = column.numbers[: 2 * enough]
        if len(np.unique(numbers)) < enough:
            numbers = column.numbers
        first_rows = np.sort(np.unique(numbers, return_index=True)[1])
        return FloatColumn(numbers[first_rows[:enough]])[:]
    seen: dict[str, None] = {}
    cells = iter(column)
    while len(seen) < enough and (batch := list(islice(cells, enough))):
        seen |= dict.fromkeys(batch)
    return list(seen)


def possible_words(column: Column) -> set[str]:
    """Its distinct cells, unless it is known to hold only numbers."""
    if isinstance(column, FloatColumn):
        return set()
    return set(column.cells.values if isinstance(column, CodedColumn) else column)


def picked(column: Column, rows: Ints) -> Column:
    if isinstance(column, CodedColumn):
        return CodedColumn(column.cells[rows])
    if isinstance(column, FloatColumn):
        return FloatColumn(column.numbers[rows])
    return list(map(column.__getitem__, rows.tolist()))


def joined(columns: Sequence[Column]) -> Column:
    """One after another."""
    numbers = [column.numbers for column in columns if isinstance(column, FloatColumn)]
    if len(numbers) == len(columns):
        return FloatColumn(np.concatenate(numbers))
    parts = [column.cells for column in columns if isinstance(column, CodedColumn)]
    if len(parts) < len(columns):
        return list(chain.from_iterable(columns))
    firsts = np.cumsum([0, *(len(part.values) for part in parts[:-1])])
    codes = np.concatenate([part.codes + first for part, first in zip(parts, firsts, strict=True)])
    return CodedColumn(Coded(codes, [cell for part in parts for cell in part.values]).map(str))
