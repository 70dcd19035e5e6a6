"""Every run that was read, as one table of columns."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from site_builder.analysis.inventory.grids import Folded, workloads_of
from site_builder.analysis.inventory.repeats import Repeats
from site_builder.analysis.inventory.workloads import Workloads
from site_builder.columns import ROW_NUMBER, Coded, Floats, Ints, Mask, Rows, grouped
from site_builder.model import (
    NO_DETAILS,
    Details,
    Host,
    Kernel,
    Measurement,
    Metric,
    Origin,
    Protocol,
    Revision,
    Run,
    Runs,
    Status,
    Sweep,
)

_FIELDS = Run.__struct_fields__


@dataclass(frozen=True, eq=False)
class RunTable:
    """A row for each run, and a column for each of a `Run`'s fields.

    A sweep may be folded, and then its first run's row stands for them all.
    """

    kernel: Coded[Kernel]
    workload: Workloads
    host: Coded[Host]
    protocol: Coded[Protocol]
    metric: Coded[Metric]
    implementation: Coded[str]
    origin: Coded[Origin]
    # The runs of a sweep share one, which stands for its form. Any other run has its own.
    measurement: Coded[Measurement | None]
    status: Coded[Status]
    reason: Coded[str | None]
    observed_at: Coded[datetime | None]
    baseline: Coded[str | None]
    details: Coded[Details]
    revision: Coded[Revision | None]
    sitting: Coded[str]
    branch: Coded[str]
    tags: Coded[tuple[str, ...]]
    # The figure of a timed run in a sweep, and 0 for any other run.
    figure: Floats
    repeats: Repeats
    folded: Coded[Folded | None]

    @staticmethod
    def of(given: Iterable[Run]) -> "RunTable":
        """With each sweep of one kernel folded."""
        runs = given if isinstance(given, Runs) else Runs(given)
        likes = runs.likes
        sweeps = {row: part for row, part in enumerate(runs.parts) if isinstance(part, Sweep)}
        workloads, folded = workloads_of(likes, sweeps)
        figure = np.zeros(len(likes))
        figure[list(sweeps)] = [sweep.figures[0] for sweep in sweeps.values()]
        columns: dict[str, Any] = {
            "workload": workloads,
            "repeats": Repeats.of(sweeps, len(likes)),
            "measurement": Coded(np.arange(len(likes)), [run.measurement for run in likes]),
            "figure": figure,
            "folded": Coded.filled(None, len(likes)).appended(list(folded), list(folded.values())),
        }
        for name in (name for name in _FIELDS if name not in columns):
            columns[name] = Coded.of(map(attrgetter(name), likes))
        # A worker's copy is the same object again, which is quicker to tell.
        columns["details"] = columns["details"].map(lambda d: NO_DETAILS if d == NO_DETAILS else d)
        table = RunTable(**columns)
        return table.unfolded(table.folded.where(lambda own: own and own.sweep.kernels))[0]

    def __len__(self) -> int:
        return len(self.figure)

    def __getitem__(self, rows: Rows) -> "RunTable":
        return RunTable(*(getattr(self, field.name)[rows] for field in dataclasses.fields(self)))

    def unfolded(self, marked: Mask) -> tuple["RunTable", Ints]:
        """With a row for each run of the marked sweeps. Also the row that each row came from."""
        marked = marked & self.folded.where()
        if not marked.any():
            return self, np.arange(len(self))
        sweeps = [folded for folded in self.folded.at(marked) if folded]
        source = np.repeat(np.arange(len(self)), np.where(marked, self.weights, 1))
        table, is_new = self[source], marked[source]
        table.figure[is_new] = np.concatenate([folded.sweep.figures for folded in sweeps])
        table.workload.place[is_new] = np.concatenate([folded.places for folded in sweeps])
        table.workload.key[is_new] = np.concatenate([own.keys[own.places] for own in sweeps])
        kernel = table.kernel
        if listed := list(chain.from_iterable(folded.sweep.kernels for folded in sweeps)):
            is_listed = is_new & table.folded.where(lambda own: own and own.sweep.kernels)
            kernel = kernel.overlaid([(is_listed, Coded.of(listed))])
        folded = self.folded[~marked].spread(~is_new, len(table), None)
        repeats = table.repeats.unfolded(source, table.sample_counts())
        return dataclasses.replace(table, kernel=kernel, folded=folded, repeats=repeats), source

    def every_workload(self) -> tuple[Workloads, Ints]:
        """Each row's, and then all of each folded sweep's grid. Also a row that has each."""
        folded_rows = np.flatnonzero(self.folded.where())
        rows = folded_rows[
            grouped(self.workload.grid[folded_rows], self.kernel[folded_rows]).first_rows
        ]
        columns, sources = [self.workload], [np.arange(len(self))]
        for row, folded in zip(rows, self.folded.at(rows), strict=True):
            assert folded
            places = np.arange(len(folded.keys), dtype=ROW_NUMBER)
            grid = Coded.filled(self.workload.grid.of_row(row), len(places))
            columns.append(Workloads(grid, places, folded.keys.astype(ROW_NUMBER)))
            sources.append(np.full(len(places), row))
        return Workloads.joined(columns), np.concatenate(sources)

    def at(self, rows: Rows = slice(None)) -> list[Run]:
        columns = (
            self.measurements(rows) if name == "measurement" else getattr(self, name).at(rows)
            for name in _FIELDS
        )
        return list(map(Run, *columns))

    def measurements(self, rows: Rows) -> list[Measurement | None]:
        figures, starts = self.figure[rows].tolist(), self.repeats.start[rows].tolist()
        return list(map(self._measurement, self.measurement.at(rows), figures, starts))

    def _measurement(
        self, form: Measurement | None, figure: float, start: int
    ) -> Measurement | None:
        if not (form and figure):
            return form
        return self.repeats.measurement(start, form) if start else form.with_figure(figure)

    def sample_counts(self) -> Floats:
        return self.measurement.numbers(lambda own: len(own.samples) if own else 0)

    def changed(self, rows: Rows, runs: Sequence[Run]) -> "RunTable":
        """With these runs in those rows, whose workloads stay."""
        figure = self.figure.copy()
        figure[rows] = 0
        columns: dict[str, Any] = {
            "figure": figure,
            "repeats": self.repeats.without(rows),
            "folded": self.folded,
            "workload": self.workload,
            "measurement": self.measurement.appended(rows, [run.measurement for run in runs]),
        }
        for name in (name for name in _FIELDS if name not in columns):
            columns[name] = getattr(self, name).changed(rows, list(map(attrgetter(name), runs)))
        return RunTable(**columns)

    @property
    def weights(self) -> Ints:
        """How many runs each row stands for."""
        return self.folded.numbers(lambda own: len(own.places) if own else 1).astype(np.intp)

    @property
    def workload_key(self) -> Ints:
        return self.workload.key

    @property
    def rough_key(self) -> Ints:
        """As `workload_key`, but the same throughout a folded kernel, whose sweeps may all meet."""
        is_folded = grouped(self.kernel).beside(self.folded.where())
        return np.where(is_folded, 0, self.workload.key + 1)

    @cached_property
    def is_timed(self) -> Mask:
        return self.measurement.where()

    @cached_property
    def is_withdrawn(self) -> Mask:
        return self.details.where(attrgetter("withdrawn"))
