"""The parts of a table that let its plain rows go straight into columns."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from site_builder.columns import Coded, Floats, Groups, Ints, Mask, grouped
from site_builder.diagnostics import InputError
from site_builder.model import Parameter, Run, Sweep
from site_builder.read.decode import Table
from site_builder.read.plain.sweeps import subject_of


def rows_alike(table: Table, columns: Iterable[str], *more: Ints) -> Groups:
    cells = (Coded.of(table.cells[column]) for column in columns)
    return grouped(np.zeros(len(table.lines), np.intp), *cells, *more)


class Sizes:
    """A table's parameters: its whole numbers, and whatever else tells its workloads apart."""

    def __init__(
        self, table: Table, names: Mapping[str, str], parse: Callable[[str, str], Parameter]
    ) -> None:
        """`names` has each column's name as a parameter. `parse` is given a column and a cell."""
        self._numbers: dict[str, Ints] = {}
        self._is_whole: dict[str, Mask] = {}
        values, forms = [], []
        for column, name in names.items():
            cells = Coded.of(table.cells[column])
            parsed = Coded(cells.codes, [_parsed(parse, column, cell) for cell in cells.values])
            self._is_whole[name] = parsed.where(_is_whole)
            whole = parsed.numbers(lambda value: int(value) if _is_whole(value) else 0)
            self._numbers[name] = whole.astype(np.int64)
            # By their text, since True equals 1.
            values.append(parsed.map(repr).codes)
            forms.append(parsed.map(lambda value: "" if _is_whole(value) else repr(value)).codes)
        # A number for each row's parameters, and one that leaves its whole numbers out.
        self.workload = rows_alike(table, (), *values).of_row
        self.form = rows_alike(table, (), *forms).of_row

    def named_in(self, row: int) -> list[str]:
        return [name for name, is_whole in self._is_whole.items() if is_whole[row]]

    def sweep(self, like: Run, rows: Ints, figures: Floats) -> Sweep:
        sizes = {
            name: array("q", self._numbers[name][rows].tobytes()) for name in self.named_in(rows[0])
        }
        return Sweep(like, array("d", figures[rows].tobytes()), sizes, [])


def _parsed(parse: Callable[[str, str], Parameter], column: str, cell: str) -> Parameter:
    try:
        return cell and parse(column, cell)
    except InputError:
        # Its row is refused when it is read.
        return cell


def _is_whole(value: Parameter) -> bool:
    return type(value) is int


def timed_twice(blanks: Sequence[Coded[Run | None]], sizes: Sizes) -> list[Mask]:
    """For each series, the rows that may be samples of one run with some other.

    `blanks` has, for each series, each row's run but for its parameters and figure.
    """
    numbers: dict[object, int] = {}

    def number_of(run: Run | None) -> int:
        subject = run and (run.kernel, run.workload.key, subject_of(run))
        return numbers.setdefault(subject, len(numbers))

    subjects = np.concatenate([own.numbers(number_of) for own in blanks]).astype(np.intp)
    repeated = grouped(subjects, np.tile(sizes.workload, len(blanks))).shared()
    return list(repeated.reshape(len(blanks), -1))
