"""Every run that was read, as one table of columns."""

import dataclasses
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from site_builder.analysis.inventory.repeats import Repeats
from site_builder.columns import Coded, Floats, Ints, Mask, Rows, grouped, stretches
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
    Workload,
    resized,
)

_FIELDS = Run.__struct_fields__


@dataclass(frozen=True, eq=False)
class RunTable:
    """A row for each run, and a column for each of a `Run`'s fields."""

    kernel: Coded[Kernel]
    workload: Coded[Workload]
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

    @staticmethod
    def of(given: Iterable[Run]) -> "RunTable":
        runs = given if isinstance(given, Runs) else Runs(given)
        likes = runs.likes
        sweeps = {at: part for at, part in enumerate(runs.parts) if isinstance(part, Sweep)}
        sizes = np.ones(len(likes), np.intp)
        sizes[list(sweeps)] = [len(sweep.figures) for sweep in sweeps.values()]
        like_of_row = np.repeat(np.arange(len(likes)), sizes)
        figure = np.zeros(len(like_of_row))
        figures = [np.zeros(0), *(np.asarray(sweep.figures) for sweep in sweeps.values())]
        figure[np.isin(like_of_row, list(sweeps))] = np.concatenate(figures)
        first_rows = (np.cumsum(sizes) - sizes)[list(sweeps)].tolist()
        columns: dict[str, Any] = {
            "repeats": Repeats.of(dict(zip(first_rows, sweeps.values(), strict=True)), len(figure)),
            "kernel": _kernels(likes, sweeps, like_of_row),
            "workload": _workloads(likes, sweeps, like_of_row),
            "measurement": Coded(like_of_row, [run.measurement for run in likes]),
            "figure": figure,
        }
        for name in (name for name in _FIELDS if name not in columns):
            columns[name] = Coded.of(map(attrgetter(name), likes))[like_of_row]
        # A worker's copy is the same object again, which is quicker to tell.
        columns["details"] = columns["details"].map(lambda d: NO_DETAILS if d == NO_DETAILS else d)
        return RunTable(**columns)

    def __len__(self) -> int:
        return len(self.figure)

    def __getitem__(self, rows: Rows) -> "RunTable":
        return RunTable(*(getattr(self, field.name)[rows] for field in dataclasses.fields(self)))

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
        """With these runs in those rows."""
        figure = self.figure.copy()
        figure[rows] = 0
        columns: dict[str, Any] = {
            "figure": figure,
            "repeats": self.repeats.without(rows),
            "measurement": self.measurement.appended(rows, [run.measurement for run in runs]),
        }
        for name in (name for name in _FIELDS if name not in columns):
            columns[name] = getattr(self, name).changed(rows, list(map(attrgetter(name), runs)))
        return RunTable(**columns)

    @cached_property
    def workload_key(self) -> Coded[str]:
        return self.workload.map(attrgetter("key"))

    @cached_property
    def is_timed(self) -> Mask:
        return self.measurement.where()

    @cached_property
    def is_withdrawn(self) -> Mask:
        return self.details.where(attrgetter("withdrawn"))


def _kernels(likes: list[Run], sweeps: dict[int, Sweep], like_of_row: Ints) -> Coded[Kernel]:
    """`sweeps` are by their place among `likes`."""
    is_listed = np.isin(like_of_row, [at for at, sweep in sweeps.items() if sweep.kernels])
    listed = Coded.of(chain.from_iterable(sweep.kernels for sweep in sweeps.values()))
    return Coded.of([run.kernel for run in likes])[like_of_row].overlaid([(is_listed, listed)])


def _workloads(likes: list[Run], sweeps: dict[int, Sweep], like_of_row: Ints) -> Coded[Workload]:
    """Each distinct one is made once, however many sweeps have it."""
    alike = defaultdict(list)
    for at, sweep in sweeps.items():
        if sweep.sizes:
            alike[_form(sweep)].append(at)
    first_rows = np.searchsorted(like_of_row, np.arange(len(likes) + 1))
    parts = []
    for places in alike.values():
        # Of one workload's spellings, that of the first of its sweeps is kept.
        places.sort(key=lambda at: _names(likes[at].workload), reverse=True)
        rows = np.concatenate([np.arange(first_rows[at], first_rows[at + 1]) for at in places])
        parts.append((rows, _resized([sweeps[at] for at in places])))
    return Coded.of([run.workload for run in likes])[like_of_row].overlaid(parts)


def _resized(alike: list[Sweep]) -> Coded[Workload]:
    sizes = {name: np.concatenate([own.sizes[name] for own in alike]) for name in alike[0].sizes}
    distinct = grouped(*(np.unique(own, return_inverse=True)[1] for own in sizes.values()))
    sweep_of_row = np.repeat(np.arange(len(alike)), [len(own.figures) for own in alike])
    workloads = []
    for own in stretches(sweep_of_row[distinct.first_rows]):
        rows = distinct.first_rows[own]
        columns = {name: column[rows].tolist() for name, column in sizes.items()}
        workloads += resized(alike[sweep_of_row[rows[0]]].like.workload, columns)
    return Coded(distinct.of_row, workloads)


def _form(sweep: Sweep) -> Hashable:
    """Its parameters without their sizes."""
    parameters = sweep.like.workload.parameters
    form = [repr(name if name in sweep.sizes else (name, value)) for name, value in parameters]
    # Tables of one kernel may have their columns in different orders.
    return tuple(form) if sweep.kernels else (sweep.like.kernel, frozenset(form))


def _names(workload: Workload) -> tuple[str, ...]:
    return tuple([name for name, _ in workload.parameters])
