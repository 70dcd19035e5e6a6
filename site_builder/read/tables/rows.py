"""Reads a table that has been laid out: each series of each row becomes a plain row."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from datetime import datetime
from functools import cache, cached_property, lru_cache, partial
from itertools import compress, islice

import numpy as np
from msgspec.structs import replace

from site_builder import limits
from site_builder.columns import Coded, Floats, Mask, parts_of
from site_builder.diagnostics import InputError
from site_builder.model import Metric, Run, Workload
from site_builder.read.decode import Place
from site_builder.read.decode.dates import evident_order
from site_builder.read.decode.numbers import MISSING, Numbers, plain_number
from site_builder.read.plain.collector import STATISTICS, RunCollector
from site_builder.read.plain.samples import Samples
from site_builder.read.plain.schema import ITERATIONS
from site_builder.read.plain.sweeps import LONE_FIGURES, figure_of, like_of
from site_builder.read.reading import Reading
from site_builder.read.tables.cells import NO_VALUE, ZERO_STEP, Absent, Cells
from site_builder.read.tables.fields import Fields
from site_builder.read.tables.headings import heading
from site_builder.read.tables.layout import FIGURE, IGNORE, UNIT, Layout, Series
from site_builder.read.tables.names import COUNTER_COLUMNS
from site_builder.read.tables.outcomes import Outcomes
from site_builder.read.tables.sweeps import Sizes, rows_alike, timed_twice
from site_builder.read.tables.values import rough_figure, split_unit
from site_builder.units import Quantity, scaled

# Makes a run that of a particular tool, before it has its measurement.
Adapt = Callable[[Run], Run]
_Key = tuple[str, ...]

_MOST_ERRORS = 1_000
_MOST_REMEMBERED = 50_000
_ROWS_TO_JUDGE_BY = 2_000


class _Lane:
    """One series on its way down the table."""

    def __init__(self, series: Series, samples: list[str], layout: Layout) -> None:
        self.series, self._layout = series, layout
        self.rows, self.repeats = _rows_of(layout, series)
        self.not_entered = _rows_not_entered(layout, series)
        # Its cells, if each is one sample. A row like an earlier one then needs little reading.
        self.samples = samples
        self.factor = measured.factor if samples and (measured := series.main.quantity) else 0.0
        # The unit that its cells may carry, as in `1.5 ms`.
        number, unit = split_unit(samples[0]) if samples else ("", None)
        carried = unit and unit == series.main.quantity and samples[0].startswith(number)
        self.suffix = samples[0].removeprefix(number) if carried else ""
        # By a row's fields: its run but for the workload, and the number of samples behind it.
        self.runs: dict[_Key, tuple[Run, int | None]] = {}
        # By its fields and its parameters: where more samples go, and their largest error.
        self.pools: dict[tuple[_Key, _Key], tuple[Samples, float | None]] = {}

    @cached_property
    def contested(self) -> set[int]:
        """The rows of each workload in which several rivals have a figure, so that one may win."""
        layout, table = self._layout, self._layout.table
        works = list(table.keys(layout.work_columns()))
        names = table.keys(layout.having("implementation"))
        rows = zip(works, names, table.cells[self.series.main.column], strict=True)
        timed = {(work, name) for work, name, cell in rows if rough_figure(cell)}
        rivals = Counter(work for work, _ in timed)
        return {row for row, work in enumerate(works) if rivals[work] > 1}


class RowReader:
    def __init__(self, layout: Layout, reading: Reading, adapt: Adapt | None = None) -> None:
        table, outcomes = layout.table, Outcomes(reading.rule.statuses)
        self._layout, self._table, self._reading, self._adapt = layout, table, reading, adapt
        lists = {s.sources["samples"].column for s in layout.series if "samples" in s.sources}
        derived = [c for c in layout.having(IGNORE) if heading(table.title(c)).quantity]
        measured = [column for column in layout.having(FIGURE) if column not in lists] + derived
        # JSON and Parquet hold numbers, which we have written with a point.
        self._numbers = Numbers(table, reading.rule.decimal if table.delimiter else ".", measured)
        self._cells = Cells(layout, self._numbers, outcomes)
        self._fields = Fields(layout, self._numbers, outcomes, reading)
        dates = (table.cells[column] for column in layout.having("observed_at", "committed_at"))
        self._collector = RunCollector(reading, evident_order(d for cells in dates for d in cells))
        self._stamps = next((table.cells[c] for c in layout.having("observed_at")), None)
        counters = (c for c in layout.having(IGNORE) if c.partition("_")[0] in ITERATIONS)
        self._counters = [table.cells[column] for column in counters]
        self._workload = lru_cache(_MOST_REMEMBERED)(partial(_workload_of, self._fields, reading))

    def read(self) -> None:
        series = self._layout.series or [Series()]
        lanes = [_Lane(one, self._plain_samples(one), self._layout) for one in series]
        unread = self._read_sweeps(lanes)
        errors = 0
        for row, key in self._keys(np.logical_or.reduce(unread)):
            for lane, is_unread in zip(lanes, unread, strict=True):
                if row not in lane.rows or not is_unread[row]:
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

    def _read_sweeps(self, lanes: list[_Lane]) -> list[Mask]:
        """Takes plain rows straight into columns. Marks, for each lane, the rows that are left."""
        table, unread = self._table, [np.ones(len(self._table.lines), bool) for _ in lanes]
        if not (all(map(self._has_lone_figures, lanes)) and self._is_a_sweep(lanes)):
            return unread
        fields = rows_alike(table, self._fields.columns)
        sizes = Sizes(table, self._fields.parameters, self._numbers.parameter)
        alike = rows_alike(table, self._layout.having("observed_at"), fields.of_row, sizes.form)
        blanks = [
            Coded(fields.of_row, [self._blank_or_none(lane, row) for row in fields.first_rows])
            for lane in lanes
        ]
        repeats = timed_twice(blanks, sizes)
        # Which stamped samples make a run depends on all the others.
        sampled = compress(repeats, (lane.samples for lane in lanes))
        if self._stamps and any(is_repeat.any() for is_repeat in sampled):
            return unread
        for lane, is_repeat, is_unread in zip(lanes, repeats, unread, strict=True):
            figures = self._figures(lane, ~is_repeat if lane.samples else is_unread)
            for rows in parts_of(alike.of_row, np.flatnonzero(figures)):
                if like := self._like(lane, rows[0], sizes.named_in(rows[0])):
                    self._reading.result.runs.sweeps.append(sizes.sweep(like, rows, figures))
                    is_unread[rows] = False
        return unread

    def _has_lone_figures(self, lane: _Lane) -> bool:
        sources = list(lane.series.sources)
        is_lone = len(sources) == 1 and sources[0] in LONE_FIGURES and self._is_plain(lane.series)
        return is_lone and isinstance(lane.rows, range) and not (lane.repeats or self._adapt)

    def _is_a_sweep(self, lanes: list[_Lane]) -> bool:
        """Whether its first rows differ mostly in their parameters. If not, columns are no gain."""
        names = self._fields.parameters.values()
        keys = list(islice(self._every_key(), _ROWS_TO_JUDGE_BY))
        varies = not any(lane.samples for lane in lanes) or 2 * len(set(keys)) > len(keys)
        shares_fields = 2 * len({fields for fields, _ in keys}) <= len(keys)
        return bool(keys) and varies and shares_fields and len(set(names)) == len(names)

    def _figures(self, lane: _Lane, wanted: Mask) -> Floats:
        """Zero for a cell that needs a closer look."""
        main, figures = lane.series.main, np.zeros(len(wanted))
        factor = main.quantity.factor if main.quantity else 0
        cells = compress(self._table.cells[main.column], wanted.tobytes())
        figures[wanted] = [figure_of(plain_number(cell), factor) for cell in cells]
        return figures

    def _blank_or_none(self, lane: _Lane, row: int) -> Run | None:
        try:
            return self._blank(lane, self._cells_in(self._fields.columns, row), row)[0]
        except InputError:
            return None

    def _like(self, lane: _Lane, row: int, sizes: list[str]) -> Run | None:
        fields = self._fields
        key = self._cells_in(fields.columns, row), self._cells_in(fields.parameters, row)
        try:
            run, count = self._unmeasured(lane, key, row)
        except InputError:
            return None
        return like_of(run, next(iter(lane.series.sources)), count, sizes, self._reading)

    def _cells_in(self, columns: Iterable[str], row: int) -> _Key:
        return tuple([self._table.cells[column][row] for column in columns])

    def _keys(self, wanted: Mask) -> Iterable[tuple[int, tuple[_Key, _Key]]]:
        return compress(enumerate(self._every_key()), wanted.tobytes()) if wanted.any() else ()

    def _every_key(self) -> Iterator[tuple[_Key, _Key]]:
        """Each row's fields and parameters. A check that one sample failed is failed by its run."""
        fields, table = self._fields, self._table
        keys = zip(table.keys(fields.columns), table.keys(fields.parameters), strict=True)
        if self._layout.wide or self._stamps or not fields.verdicts:
            return keys
        named = table.keys(
            [c for c in fields.columns if c not in fields.verdicts] + [*fields.parameters]
        )
        rows = list(zip(named, keys, strict=True))
        kinds = {key[0] for _, key in rows}
        bad = {own for own in kinds if fields.fails(dict(zip(fields.columns, own, strict=True)))}
        failed = {run: key for run, key in rows if key[0] in bad}
        return (failed.get(run, key) for run, key in rows)

    def _plain_samples(self, series: Series) -> list[str]:
        is_sampled = list(series.sources) == ["time"] and self._is_plain(series)
        return self._table.cells[series.main.column] if is_sampled else []

    def _is_plain(self, series: Series) -> bool:
        """Whether a bare number in its column needs nothing from the rest of the table."""
        is_plain = not (self._cells.half_digit or self._layout.having(UNIT))
        return is_plain and self._numbers.mark(series.main.column) != ","

    def _add_sample(self, pool: Samples, error: float | None, lane: _Lane, row: int) -> bool:
        """False if the cell needs a closer look."""
        try:
            value = float(lane.samples[row].removesuffix(lane.suffix))
        except ValueError:
            return False
        if not 0 < value <= limits.LARGEST_VALUE:
            return False
        if not self._stamps:
            pool.values.append(scaled(value, lane.factor))
        elif pool.stamped and (stamp := self._stamp(row)):
            pool.add_stamped(scaled(value, lane.factor), stamp, self._counter(row))
        else:
            return False
        if error is not None:
            pool.note_error(error)
        return True

    def _blank(self, lane: _Lane, cells: _Key, row: int) -> tuple[Run, int | None]:
        if cells not in lane.runs:
            if len(lane.runs) > _MOST_REMEMBERED:
                lane.runs.clear()
            lane.runs[cells] = self._blank_run(cells, lane.series, Place(self._table.lines[row]))
        return lane.runs[cells]

    def _unmeasured(self, lane: _Lane, key: tuple[_Key, _Key], row: int) -> tuple[Run, int | None]:
        """A row's run but for its figures, and the number of samples behind them."""
        run, count = self._blank(lane, key[0], row)
        stamp = self._stamp(row) if self._stamps else None
        run = replace(run, workload=self._workload(run.workload, key[1]), observed_at=stamp)
        return self._adapt(run) if self._adapt else run, count

    def _add(self, lane: _Lane, key: tuple[_Key, _Key], row: int) -> None:
        place, series = Place(self._table.lines[row]), lane.series
        run, count = self._unmeasured(lane, key, row)
        if run.status != "passed" or not series.sources:
            self._collector.add(run, {}, place)
            return
        found = self._cells.figures(series, row)
        if isinstance(found, Absent):
            self._add_absent(run, found, lane, row)
            return
        usual = found.quantity == series.main.quantity
        run = run if usual else replace(run, metric=self._metric(series, found.quantity))
        figures = found.by_statistic
        centre = next((name for name in STATISTICS if name in figures), "")
        if lane.repeats and centre:
            # Each repeat's summary is one sample of the run.
            run = replace(run, metric=_metric(found.quantity, STATISTICS[centre]))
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

    def _add_absent(self, run: Run, absent: Absent, lane: _Lane, row: int) -> None:
        # Not every implementation has every step, nor every kernel every rival.
        optional = "step" in lane.series.parameters or row in lane.not_entered
        if optional and absent.zero and run.metric.better == "lower" and row in lane.contested:
            # Whether it was skipped or too quick to time, no rival took less.
            absent = Absent("incomplete_evidence", ZERO_STEP, too_small=True)
        elif optional and absent.reason == NO_VALUE:
            if self._table.cells[lane.series.main.column][row]:
                self._reading.pass_over("steps with 0 or no figure for a time")
            return
        details = replace(
            run.details, too_small=absent.too_small, under=absent.under, unranked=None
        )
        self._reading.add(replace(run, status=absent.status, reason=absent.reason, details=details))

    def _blank_run(self, cells: _Key, series: Series, place: Place) -> tuple[Run, int | None]:
        fields, doubt = self._fields.of(dict(zip(self._fields.columns, cells, strict=True)), series)
        run = self._collector.blank_run(fields, place, self._layout.tool.protocol)
        if series.sources and (measured := series.main.quantity):
            run = replace(run, metric=self._metric(series, measured))
        if doubt and run.status == "passed":
            run = replace(run, details=replace(run.details, unranked=doubt))
        return run, (count := fields.get("count")) and int(count)

    def _metric(self, series: Series, measured: Quantity) -> Metric:
        # A rate beside its range does not say which statistic it is.
        unknown = measured.name != "latency" and len(series.sources) > 1
        return _metric(measured, "reported" if unknown else self._layout.tool.statistic)

    def _stamp(self, row: int) -> datetime | None:
        text = self._stamps[row] if self._stamps else ""
        return None if text.lower() in MISSING else self._collector.moment(text)

    def _counter(self, row: int) -> object:
        return [cells[row] for cells in self._counters] or None


def _workload_of(fields: Fields, reading: Reading, rest: Workload, cells: _Key) -> Workload:
    """`rest` is what the rule, the title and the other fields say of the work."""
    own, token = fields.workload(cells)
    if not (own or token):
        return rest
    others = {name: value for name, value in rest.parameters if name not in own}
    return reading.workload(own | others, token)


def _rows_of(layout: Layout, series: Series) -> tuple[Container[int], bool]:
    """The rows that hold its figures, and whether several of them are repeats of one run."""
    table, beside = layout.table, layout.is_beside(series)
    run = [*layout.work_columns(), *layout.occasion_columns()]
    if beside:
        # A rival's figure that is copied into several rows was measured once.
        keys = enumerate(table.keys([series.main.column, *run]))
        rows = {key: row for row, key in keys if key[0]}
        return set(rows.values()), len({key[1:] for key in rows}) < len(rows)
    counted = series.sources.keys() - {"time"} and COUNTER_COLUMNS & {*layout.having(IGNORE)}
    runs = table.keys([*run, *layout.having("implementation")])
    return range(len(table.lines)), bool(counted) and len(set(runs)) < len(table.lines)


def _rows_not_entered(layout: Layout, series: Series) -> set[int]:
    """Those of kernels for which all its cells are blank. Each kernel may have its own rivals."""
    if not (series.name and layout.having("kernel")):
        return set()
    kernels = list(layout.table.keys(layout.having("kernel")))
    cells = layout.table.cells[series.main.column]
    entered = {kernel for kernel, cell in zip(kernels, cells, strict=True) if cell}
    return {row for row, kernel in enumerate(kernels) if entered and kernel not in entered}


@cache
def _metric(measured: Quantity, statistic: str) -> Metric:
    return Metric(measured.name, statistic, measured.unit, measured.better)
