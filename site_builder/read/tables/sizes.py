"""A table's parameters as columns: its whole numbers, and whatever else tells workloads apart."""

from array import array

import numpy as np

from site_builder.columns import Coded, Ints
from site_builder.diagnostics import InputError
from site_builder.model import Parameter
from site_builder.read.decode import Table
from site_builder.read.tables.fields import Fields


class Sizes:
    def __init__(self, table: Table, fields: Fields, defaults: dict[str, Parameter]) -> None:
        """`defaults` stand in blank cells."""
        self._values: dict[str, Coded[Parameter | None]] = {}
        self._numbers: dict[str, Ints] = {}
        self._arrays: dict[tuple[str, bytes], array[int]] = {}
        # Rows differ in no more than their whole numbers if they agree in each of `form`.
        self.form: list[Ints] = []
        of_numbers: list[Ints] = []
        of_others: list[Ints] = []
        for column, name in fields.parameters.items():
            cells = table.coded(column)
            values = [_parsed(fields, column, c) if c else defaults.get(name) for c in cells.values]
            self._values[name] = parsed = Coded(cells.codes, values)
            is_whole = [type(value) is int for value in values]
            if any(is_whole):
                self._numbers[name] = np.array([v if type(v) is int else 0 for v in values])
            if len(values) > 1:
                # By their text, since True equals 1.
                (of_numbers if any(is_whole) else of_others).append(parsed.map(repr).codes)
                if not all(is_whole):
                    self.form.append(np.where(is_whole, 0, 1 + np.arange(len(values)))[cells.codes])
        self._same_numbers = table.alike((), *of_numbers).of_row
        # Rows show the same parameters if they agree in each of these.
        self.shown = [self._same_numbers, *of_others]

    def in_order(self, rows: Ints) -> Ints:
        """Those with the same sizes side by side, and in one order for every sweep of the table."""
        count = len(self._same_numbers)
        return np.sort(self._same_numbers[rows] * count + rows) % count

    def named_in(self, row: int) -> list[str]:
        return [name for name in self._numbers if type(self._values[name].of_row(row)) is int]

    def of(self, rows: Ints) -> "dict[str, array[int]]":
        """The whole numbers of rows that have one form."""
        return {
            name: self._packed(self._numbers[name].take(self._values[name].codes[rows]))
            for name in self.named_in(rows[0])
        }

    def _packed(self, numbers: Ints) -> "array[int]":
        """In the smallest type. Sweeps that go through the same sizes share them."""
        smallest = np.min_scalar_type(numbers.max())
        is_small = numbers.min() >= 0 and smallest.itemsize < 8
        packed = numbers.astype(smallest if is_small else np.longlong)
        key = packed.dtype.char, packed.tobytes()
        if key not in self._arrays:
            self._arrays[key] = array(*key)
        return self._arrays[key]


def _parsed(fields: Fields, column: str, cell: str) -> Parameter | None:
    try:
        return fields.parameter(column, cell)
    except InputError:
        # Its row is refused when it is read.
        return None
