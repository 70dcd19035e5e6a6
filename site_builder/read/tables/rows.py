"""Reads a table that has been laid out: each series of each row becomes a plain row."""

from itertools import compress

import numpy as np
from msgspec.structs import replace

from site_builder import limits
from site_builder.diagnostics import InputError
from site_builder.model import Run
from site_builder.read.decode import Place
from site_builder.read.plain.collector import STATISTICS
from site_builder.read.plain.samples import Samples
from site_builder.read.plain.schema import ITERATIONS
from site_builder.read.reading import Reading
from site_builder.read.tables.blank_runs import Adapt, BlankRuns, metric_of
from site_builder.read.tables.cells import Absent
from site_builder.read.tables.lanes import Key, Lane
from site_builder.read.tables.layout import IGNORE, Layout
from site_builder.read.tables.sweeps import read_sweeps
from site_builder.units import scaled

_MOST_ERRORS = 1_000


class RowReader:
    def __init__(self, layout: Layout, reading: Reading, adapt: Adapt | None = None) -> None:
        self._table, self._reading = layout.table, reading
        self._runs = BlankRuns(layout, reading, adapt)
        self._cells, self._collector = self._runs.cells, self._runs.collector
        self._stamps = self._runs.stamps
        counters = (c for c in layout.having(IGNORE) if c.partition("_")[0] in ITERATIONS)
        self._counters = [layout.table.cells[column] for column in counters]
        self._untimed: set[Run] = set()

    def read(self) -> None:
        lanes = self._runs.lanes()
        unread = read_sweeps(lanes, self._runs, self._reading)
        wanted = np.logical_or.reduce(unread)
        keys = compress(enumerate(self._runs.keys()), wanted.tobytes()) if wanted.any() else ()
        marked = [(lane, own.tobytes()) for lane, own in zip(lanes, unread, strict=True)]
        errors = 0
        for row, key in keys:
            for lane, is_unread in marked:
                if not is_unread[row] or row not in lane.rows:
                    continue
                try:
                    pool = lane.pools.get(key)
                    if not (pool and self._add_sample(*pool, lane, row)):
                        self._add(lane, key, row)
                except InputError as error:
                    errors += 1
                    if errors <= _MOST_ERRORS:
                        self._reading.record(error, Place(self._table.lines[row]))
        self._collector.finish()
        self._reading.pass_over("further errors in a table", max(errors - _MOST_ERRORS, 0))

    def _add_sample(self, pool: Samples, error: float | None, lane: Lane, row: int) -> bool:
        """False if the cell needs a closer look."""
        try:
            value = float(lane.samples[row].removesuffix(lane.suffix))
        except ValueError:
            return False
        if not 0 < value <= limits.LARGEST_VALUE:
            return False
        if not self._stamps:
            pool.values.append(scaled(value, lane.factor))
        elif pool.stamped and (stamp := self._runs.stamp(row)):
            pool.add_stamped(scaled(value, lane.factor), stamp, self._counter(row))
        else:
            return False
        if error is not None:
            pool.note_error(error)
        return True

    def _add(self, lane: Lane, key: tuple[Key, Key], row: int) -> None:
        place, series = Place(self._table.lines[row]), lane.series
        run, count = self._runs.unmeasured(lane, key, row)
        if run.status != "passed" or not series.sources:
            self._add_untimed(run, place)
            return
        found = self._cells.figures(series, row)
        if isinstance(found, Absent):
            self._add_absent(run, found, lane, row)
            return
        usual = found.quantity == series.main.quantity
        run = run if usual else replace(run, metric=self._runs.metric(series, found.quantity))
        figures = found.by_statistic
        centre = next((name for name in STATISTICS if name in figures), "")
        if lane.repeats and centre:
            # Each repeat's summary is one sample of the run.
            run = replace(run, metric=metric_of(found.quantity, STATISTICS[centre]))
            figures = {"time": figures[centre]}
        pool = self._collector.add(
            run,
            figures,
            place,
            count=count,
            counter=self._counter(row),
            rounding=found.rounding,
        )
        if pool and usual and lane.samples:
            lane.pools[key] = pool, run.details.max_error

    def _add_untimed(self, run: Run, place: Place) -> None:
        """Numbered rows are the samples of one run, which fails once."""
        if not self._counters:
            self._collector.add(run, {}, place)
        elif run not in self._untimed:
            self._collector.add(run, {}, place)
            self._untimed.add(run)

    def _add_absent(self, run: Run, absent: Absent, lane: Lane, row: int) -> None:
        if failure := self._runs.absences.failure(run, absent, lane, row):
            self._reading.add(failure)
        self._runs.absences.count(failure, absent, lane, row, 1)

    def _counter(self, row: int) -> object:
        return [cells[row] for cells in self._counters] or None
