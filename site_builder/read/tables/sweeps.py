"""Takes a table's rows straight into columns, where they differ only in sizes and one figure."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np
from msgspec.structs import replace

from site_builder.columns import (
    Coded,
    Floats,
    Groups,
    Ints,
    Mask,
    grouped,
    narrowed,
    parts_of,
    starts_of,
)
from site_builder.diagnostics import InputError
from site_builder.model import Measurement, Run, Sweep
from site_builder.read.decode.column import coded, picked
from site_builder.read.decode.numbers import plain_numbers
from site_builder.read.plain.sweeps import (
    LONE_FIGURES,
    figures_of,
    like_of,
    resizable,
    subject_of,
    without_dust,
)
from site_builder.read.reading import Reading
from site_builder.read.tables.blank_runs import BlankRuns
from site_builder.read.tables.cells import Absent
from site_builder.read.tables.lanes import Key, Lane
from site_builder.read.tables.layout import IGNORE
from site_builder.read.tables.names import COUNTER_COLUMNS
from site_builder.read.tables.sizes import Sizes
from site_builder.read.tallies import Tally, Topic

_ROWS_TO_JUDGE_BY = 2_000
# A run with more has an interval, and so is judged on its own.
_MOST_SAMPLES = 5
_WIDE = 1.1
_REPEATS = Topic(
    "rows that repeat an earlier one: {}. Runs whose repeats differ by over 10%: {}",
    "A run's figure is the median of its rows, and it is marked as having few samples, or as"
    ' noisy. If a column that is left out tells them apart, give it the role "variant".',
)


def read_sweeps(lanes: Sequence[Lane], runs: BlankRuns, reading: Reading) -> list[Mask]:
    """Marks, for each lane, the rows that are left to be read one by one."""
    table = runs.layout.table
    every_row = [np.ones(len(table.lines), bool) for _ in lanes]
    if not (all(_has_lone_figures(lane, runs) for lane in lanes) and _is_a_sweep(lanes, runs)):
        return every_row
    fields = table.alike(runs.fields.columns)
    blanks = [
        Coded(fields.of_row, [_blank(lane, row, runs) for row in fields.first_rows.tolist()])
        for lane in lanes
    ]
    defaults = dict(reading.workload({}).parameters)
    stated = {
        name
        for own in blanks
        for run in filter(None, own.values)
        for name, value in run.workload.parameters
        if repr(value) != repr(defaults.get(name))
    }
    # Where a title or another column gives a parameter too, unlike cells may make one workload.
    if not stated.isdisjoint(runs.fields.parameters.values()):
        return every_row
    sizes = Sizes(table, runs.fields, defaults)
    kinds = table.alike(runs.layout.having("observed_at"), fields.of_row, *sizes.form).of_row
    timed = _timed_alike(blanks, sizes)
    is_repeat = timed.shared().reshape(len(lanes), -1)
    # Which stamped samples make a run depends on all the others. A stamped summary is a run.
    if runs.stamps and any(
        own.any() for own in compress(is_repeat, (lane.samples for lane in lanes))
    ):
        return every_row
    # Repeats that differ in their fields, or lie in different lanes, bear on each other.
    kind_of_row = np.concatenate([kinds + at * len(kinds) for at in range(len(lanes))])
    is_mixed = timed.beside(kind_of_row != kind_of_row[timed.first_rows][timed.of_row])
    filler = _Filler(runs, reading, sizes, kinds)
    by_lane = (own.reshape(len(lanes), -1) for own in (timed.of_row, is_mixed))
    return [
        filler.fill(lane, run, ~mixed | bool(runs.stamps))
        for lane, run, mixed in zip(lanes, *by_lane, strict=True)
    ]


def _has_lone_figures(lane: Lane, runs: BlankRuns) -> bool:
    sources = list(lane.series.sources)
    is_lone = len(sources) == 1 and sources[0] in LONE_FIGURES and runs.is_plain(lane.series)
    return is_lone and isinstance(lane.rows, range) and not (lane.repeats or runs.adapt)


def _is_a_sweep(lanes: Sequence[Lane], runs: BlankRuns) -> bool:
    """Whether its first rows differ mostly in their parameters. If not, columns are no gain."""
    table, names = runs.layout.table, runs.fields.parameters.values()
    count = min(len(table.lines), _ROWS_TO_JUDGE_BY)
    head = table.only(np.arange(count)) if count < len(table.lines) else table
    fields = head.alike(runs.fields.columns)
    if not 0 < 2 * len(fields.first_rows) <= count or len(set(names)) < len(names):
        return False
    if not any(lane.samples for lane in lanes):
        return True
    return _MOST_SAMPLES * len(head.alike(runs.fields.parameters, fields.of_row).sizes) >= count


def _blank(lane: Lane, row: int, runs: BlankRuns) -> Run | None:
    try:
        return runs.blank(lane, _cells(runs.fields.columns, row, runs), row)[0]
    except InputError:
        return None


def _cells(columns: Iterable[str], row: int, runs: BlankRuns) -> Key:
    return tuple([runs.layout.table.cells[column][row] for column in columns])


def _timed_alike(blanks: Sequence[Coded[Run | None]], sizes: Sizes) -> Groups:
    """The rows that may be samples of one run, in one lane after another.

    `blanks` has, for each lane, each row's run but for its parameters and figure.
    """
    numbers: dict[object, int] = {}

    def number_of(run: Run | None) -> int:
        subject = run and (run.kernel, run.workload.key, run.details.notes, subject_of(run))
        return numbers.setdefault(subject, len(numbers))

    subjects = np.concatenate([own.numbers(number_of) for own in blanks]).astype(np.intp)
    return grouped(subjects, *(np.tile(own, len(blanks)) for own in sizes.shown))


class _Filler:
    """Makes sweeps of the rows of each kind: those that differ only in sizes and figures."""

    def __init__(self, runs: BlankRuns, reading: Reading, sizes: Sizes, kinds: Ints) -> None:
        self._runs, self._reading, self._sizes, self._kinds = runs, reading, sizes, kinds
        self._table = runs.layout.table

    def fill(self, lane: Lane, run: Ints, wanted: Mask) -> Mask:
        """Marks the rows that it leaves. Those with one number in `run` time the same thing."""
        main = lane.series.main
        cells = self._table.cells[main.column]
        figures = figures_of(plain_numbers(cells), main.quantity.factor if main.quantity else 0)
        is_unread = np.ones(len(figures), bool)
        odd = np.flatnonzero(wanted & (figures == 0))
        if len(odd):
            gaps = Coded.of(map(lane.gap, odd.tolist()))
            same_cell = grouped(self._kinds[odd], coded(picked(cells, odd)), gaps).of_row
            for places in parts_of(same_cell, np.arange(len(odd))):
                is_unread[odd[places]] = not self._add_untimed(lane, odd[places])
        is_timed = wanted & (figures > 0)
        if not self._runs.stamps:
            # A cell that needs a closer look may yet be one of its run's samples.
            is_timed &= ~np.isin(run, run[odd[is_unread[odd]]])
            counts = np.bincount(run, is_timed)[run].astype(np.intp)
        else:
            counts = np.ones(len(run), np.intp)
        if lane.samples:
            self._count_repeats(figures, run, np.flatnonzero(is_timed & (counts > 1)))
        alike = narrowed(grouped(self._kinds, counts).of_row)
        for rows in map(self._sizes.in_order, parts_of(alike, np.flatnonzero(is_timed))):
            each = counts[rows[0]]
            is_unread[rows] = not self._add_timed(
                lane, rows[::each], figures[rows].reshape(-1, each)
            )
        return is_unread

    def _count_repeats(self, figures: Floats, run: Ints, rows: Ints) -> None:
        """Unless the table numbers them, and so means to repeat its runs."""
        if not len(rows) or COUNTER_COLUMNS & {*self._runs.layout.having(IGNORE)}:
            return
        rows = rows[np.argsort(run[rows], kind="stable")]
        starts = starts_of(run[rows])
        least, most = (end.reduceat(figures[rows], starts) for end in (np.minimum, np.maximum))
        wide = rows[starts[most > _WIDE * least]]
        repeats, first = len(rows) - len(starts), (wide if len(wide) else rows).min()
        tally = Tally(_REPEATS, (repeats, len(wide)), self._table.lines[first])
        self._reading.result.tallies.append(tally)

    def _unmeasured(self, lane: Lane, row: int) -> tuple[Run | None, int | None]:
        runs, fields = self._runs, self._runs.fields
        key = _cells(fields.columns, row, runs), _cells(fields.parameters, row, runs)
        try:
            return runs.unmeasured(lane, key, row)
        except InputError:
            return None, None

    def _add_untimed(self, lane: Lane, rows: Ints) -> bool:
        """For rows with one cell in place of a figure. False if each needs a closer look."""
        run, _ = self._unmeasured(lane, row := int(rows[0]))
        if not run:
            return False
        if run.status != "passed":
            return self._add_failed(run, rows)
        try:
            absent = self._runs.cells.figures(lane.series, row)
        except InputError:
            return False
        if not isinstance(absent, Absent):
            return False
        failure = self._runs.absences.failure(run, absent, lane, row)
        if failure and not self._add_failed(failure, rows):
            return False
        self._runs.absences.count(failure, absent, lane, row, len(rows))
        return True

    def _add_failed(self, run: Run, rows: Ints) -> bool:
        if like := resizable(run, self._sizes.named_in(rows[0]), self._reading):
            self._add(like, rows, np.zeros(len(rows)))
        return bool(like)

    def _add_timed(self, lane: Lane, rows: Ints, samples: Floats) -> bool:
        """`samples` has a row for each run. False if each needs a closer look."""
        run, count = self._unmeasured(lane, row := int(rows[0]))
        statistic, each = next(iter(lane.series.sources)), samples.shape[1]
        like = run and like_of(run, statistic, count, self._sizes.named_in(row), self._reading)
        if not (like and like.measurement):
            return False
        if each == 1:
            self._add(like, rows, samples[:, 0])
            return True
        if not like.measurement.samples:
            return False
        ordered = np.sort(samples)
        below, above = ordered[:, (each - 1) // 2], ordered[:, each // 2]
        like = replace(like, measurement=Measurement(samples=array("d", [1.0] * each)))
        self._add(like, rows, without_dust(below + (above - below) * 0.5), _packed(samples))
        return True

    def _add(
        self, like: Run, rows: Ints, figures: Floats, samples: "array[float] | None" = None
    ) -> None:
        sweep = Sweep(like, _packed(figures), self._sizes.of(rows), [], samples)
        self._reading.result.runs.parts.append(sweep)


def _packed(figures: Floats) -> "array[float]":
    return array("d", figures.tobytes())
