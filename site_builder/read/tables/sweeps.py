"""Takes the rows of a table that are plain runs straight into columns."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import compress, islice

import numpy as np

from site_builder.columns import Coded, Floats, Groups, Ints, Mask, grouped, parts_of
from site_builder.diagnostics import InputError
from site_builder.model import Parameter, Run, Sweep
from site_builder.read.decode import Table
from site_builder.read.decode.numbers import plain_number
from site_builder.read.plain.sweeps import LONE_FIGURES, figure_of, like_of, subject_of
from site_builder.read.reading import Reading
from site_builder.read.tables.blank_runs import BlankRuns
from site_builder.read.tables.fields import Fields
from site_builder.read.tables.lanes import Key, Lane

_ROWS_TO_JUDGE_BY = 2_000


def read_sweeps(lanes: Sequence[Lane], runs: BlankRuns, reading: Reading) -> list[Mask]:
    """Marks, for each lane, the rows that are left to be read one by one."""
    table = runs.layout.table
    unread = [np.ones(len(table.lines), bool) for _ in lanes]
    if not (all(_has_lone_figures(lane, runs) for lane in lanes) and _is_a_sweep(lanes, runs)):
        return unread
    fields = _rows_alike(table, runs.fields.columns)
    sizes = _Sizes(table, runs.fields)
    alike = _rows_alike(table, runs.layout.having("observed_at"), fields.of_row, sizes.form)
    blanks = [
        Coded(fields.of_row, [_blank(lane, row, runs) for row in fields.first_rows.tolist()])
        for lane in lanes
    ]
    stated = {
        name for own in blanks for run in own.values if run for name, _ in run.workload.parameters
    }
    # Where something else gives a parameter too, unlike cells may make one workload.
    if not stated.isdisjoint(runs.fields.parameters.values()):
        return unread
    repeats = _timed_twice(blanks, sizes)
    # Which stamped samples make a run depends on all the others. A stamped summary is a run.
    if runs.stamps and any(
        own.any() for own in compress(repeats, (lane.samples for lane in lanes))
    ):
        return unread
    for lane, is_repeat, is_unread in zip(lanes, repeats, unread, strict=True):
        figures = _figures(lane, ~is_repeat | bool(runs.stamps), table)
        for rows in parts_of(alike.of_row, np.flatnonzero(figures)):
            if like := _like(lane, rows[0], sizes.named_in(rows[0]), runs, reading):
                reading.result.runs.parts.append(sizes.sweep(like, rows, figures))
                is_unread[rows] = False
    return unread


def _has_lone_figures(lane: Lane, runs: BlankRuns) -> bool:
    sources = list(lane.series.sources)
    is_lone = len(sources) == 1 and sources[0] in LONE_FIGURES and runs.is_plain(lane.series)
    return is_lone and isinstance(lane.rows, range) and not (lane.repeats or runs.adapt)


def _is_a_sweep(lanes: Sequence[Lane], runs: BlankRuns) -> bool:
    """Whether its first rows differ mostly in their parameters. If not, columns are no gain."""
    names = runs.fields.parameters.values()
    keys = list(islice(runs.keys(), _ROWS_TO_JUDGE_BY))
    varies = not any(lane.samples for lane in lanes) or 2 * len(set(keys)) > len(keys)
    shares_fields = 2 * len({fields for fields, _ in keys}) <= len(keys)
    return bool(keys) and varies and shares_fields and len(set(names)) == len(names)


def _figures(lane: Lane, wanted: Mask, table: Table) -> Floats:
    """Zero for a cell that needs a closer look."""
    main, figures = lane.series.main, np.zeros(len(wanted))
    factor = main.quantity.factor if main.quantity else 0
    cells = compress(table.cells[main.column], wanted.tobytes())
    figures[wanted] = [figure_of(plain_number(cell), factor) for cell in cells]
    return figures


def _blank(lane: Lane, row: int, runs: BlankRuns) -> Run | None:
    try:
        return runs.blank(lane, _cells(runs.fields.columns, row, runs), row)[0]
    except InputError:
        return None


def _like(lane: Lane, row: int, sizes: list[str], runs: BlankRuns, reading: Reading) -> Run | None:
    key = _cells(runs.fields.columns, row, runs), _cells(runs.fields.parameters, row, runs)
    try:
        run, count = runs.unmeasured(lane, key, row)
    except InputError:
        return None
    return like_of(run, next(iter(lane.series.sources)), count, sizes, reading)


def _cells(columns: Iterable[str], row: int, runs: BlankRuns) -> Key:
    return tuple([runs.layout.table.cells[column][row] for column in columns])


def _rows_alike(table: Table, columns: Iterable[str], *more: Ints) -> Groups:
    cells = (Coded.of(table.cells[column]) for column in columns)
    return grouped(np.zeros(len(table.lines), np.intp), *cells, *more)


class _Sizes:
    """A table's parameters: its whole numbers, and whatever else tells its workloads apart."""

    def __init__(self, table: Table, fields: Fields) -> None:
        self._numbers: dict[str, Ints] = {}
        self._is_whole: dict[str, Mask] = {}
        values, forms = [], []
        for column, name in fields.parameters.items():
            cells = Coded.of(table.cells[column])
            parsed = Coded(cells.codes, [_parsed(fields, column, cell) for cell in cells.values])
            self._is_whole[name] = is_whole = parsed.where(lambda value: type(value) is int)
            whole = parsed.numbers(lambda value: value if type(value) is int else 0)
            self._numbers[name] = whole.astype(np.int64)
            # By their text, since True equals 1.
            values.append(parsed.map(repr).codes)
            forms.append(np.where(is_whole, 0, cells.codes.astype(np.intp) + 1))
        # A number for what each row shows of its parameters, and one for all but its whole numbers.
        self.shown = _rows_alike(table, (), *values).of_row
        self.form = _rows_alike(table, (), *forms).of_row

    def named_in(self, row: int) -> list[str]:
        return [name for name, is_whole in self._is_whole.items() if is_whole[row]]

    def sweep(self, like: Run, rows: Ints, figures: Floats) -> Sweep:
        sizes = {
            name: array("q", self._numbers[name][rows].tobytes()) for name in self.named_in(rows[0])
        }
        return Sweep(like, array("d", figures[rows].tobytes()), sizes, [])


def _parsed(fields: Fields, column: str, cell: str) -> Parameter | None:
    try:
        return fields.parameter(column, cell)
    except InputError:
        # Its row is refused when it is read.
        return None


def _timed_twice(blanks: Sequence[Coded[Run | None]], sizes: _Sizes) -> list[Mask]:
    """For each series, the rows that may be samples of one run with some other.

    `blanks` has, for each series, each row's run but for its parameters and figure.
    """
    numbers: dict[object, int] = {}

    def number_of(run: Run | None) -> int:
        subject = run and (run.kernel, run.workload.key, subject_of(run))
        return numbers.setdefault(subject, len(numbers))

    subjects = np.concatenate([own.numbers(number_of) for own in blanks]).astype(np.intp)
    repeated = grouped(subjects, np.tile(sizes.shown, len(blanks))).shared()
    return list(repeated.reshape(len(blanks), -1))
