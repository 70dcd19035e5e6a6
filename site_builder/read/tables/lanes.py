"""One series of a table: which rows are its own, and what it remembers of them."""

from collections import Counter
from collections.abc import Container
from functools import cached_property
from typing import Literal

from site_builder.model import Run
from site_builder.read.decode.column import Column
from site_builder.read.plain.samples import Samples
from site_builder.read.tables.layout import IGNORE, VARIANT, Layout, Series
from site_builder.read.tables.names import COUNTER_COLUMNS
from site_builder.read.tables.values import rough_figure, split_unit

# A row's cells in some columns.
Key = tuple[str, ...]
# What it means for a row to have no figure. In a contested one, some rival's figure may win.
Gap = Literal["fault", "allowed", "contested"]


class Lane:
    """One series on its way down the table."""

    def __init__(self, series: Series, samples: Column, layout: Layout) -> None:
        self.series, self._layout = series, layout
        self.rows, self.repeats = _rows_of(layout, series)
        self._not_entered = _rows_not_entered(layout, series)
        # Its cells, if each is one sample. A row like an earlier one then needs little reading.
        self.samples = samples
        self.factor = measured.factor if samples and (measured := series.main.quantity) else 0.0
        # The unit that its cells may carry, as in `1.5 ms`.
        number, unit = split_unit(samples[0]) if samples else ("", None)
        carried = unit and unit == series.main.quantity and samples[0].startswith(number)
        self.suffix = samples[0].removeprefix(number) if carried else ""
        # By a row's fields: its run but for the workload, and the number of samples behind it.
        self.runs: dict[Key, tuple[Run, int | None]] = {}
        # By its fields and its parameters: where more samples go, and their largest error.
        self.pools: dict[tuple[Key, Key], tuple[Samples, float | None]] = {}

    def gap(self, row: int) -> Gap:
        """Not every implementation has every step, nor every kernel every rival."""
        if "step" not in self.series.parameters and row not in self._not_entered:
            return "fault"
        return "contested" if row in self._contested else "allowed"

    @cached_property
    def _contested(self) -> set[int]:
        """The rows of each workload in which several rivals have a figure, so that one may win."""
        layout, table = self._layout, self._layout.table
        works = list(table.keys(layout.work_columns()))
        names = table.keys(layout.having("implementation"))
        rows = zip(works, names, table.cells[self.series.main.column], strict=True)
        timed = {(work, name) for work, name, cell in rows if rough_figure(cell)}
        rivals = Counter(work for work, _ in timed)
        return {row for row, work in enumerate(works) if rivals[work] > 1}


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
    runs = table.keys([*run, *layout.having("implementation", VARIANT)])
    return range(len(table.lines)), bool(counted) and len(set(runs)) < len(table.lines)


def _rows_not_entered(layout: Layout, series: Series) -> set[int]:
    """Those of kernels for which all its cells are blank. Each kernel may have its own rivals."""
    if not (series.name and layout.having("kernel")):
        return set()
    kernels = list(layout.table.keys(layout.having("kernel")))
    cells = layout.table.cells[series.main.column]
    entered = {kernel for kernel, cell in zip(kernels, cells, strict=True) if cell}
    return {row for row, kernel in enumerate(kernels) if entered and kernel not in entered}
