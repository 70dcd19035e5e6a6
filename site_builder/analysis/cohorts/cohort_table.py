"""The table of results with each run in its cohort, and the way from a row to a `Result`."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from site_builder.analysis.cohorts.run_ids import ids_of
from site_builder.analysis.estimate import Estimate, estimate
from site_builder.analysis.inventory.kernel_runs import KernelRuns
from site_builder.analysis.inventory.result_table import ResultTable, Setting
from site_builder.analysis.inventory.workloads import Workloads
from site_builder.analysis.results import Result
from site_builder.columns import Coded, Floats, Groups, Ints, Mask, Rows, grouped
from site_builder.identity import fingerprint
from site_builder.model import Workload


class Cohorts(NamedTuple):
    """A row for each cohort, in the order in which they are published."""

    # The kernel's place in its batch.
    kernel: Ints
    kernel_id: Coded[str]
    workload: Workloads
    setting: Coded[Setting]
    # Whether any of its runs, of any age, has a figure.
    is_timed: Mask

    def ids(self, rows: Rows) -> list[str]:
        parts = (column.at(rows) for column in (self.kernel_id, self.workload, self.setting))
        return list(map(_cohort_id, *parts, self.is_timed[rows].tolist()))


def _cohort_id(kernel_id: str, workload: Workload, setting: Setting, is_timed: bool) -> str:
    metric = setting.metric
    # Failures alone state no metric, and their id has none. A set-up cost's must still differ.
    is_stated = is_timed or metric.role != "primary"
    stated = (metric.name, metric.statistic, metric.unit) if is_stated else None
    return fingerprint(kernel_id, workload.key, setting.host.id, setting.protocol.key, stated)


class Estimates(NamedTuple):
    """A row for each run. A failure's numbers are 0."""

    # Runs of a sweep share one, which says only what they lack and how far they spread.
    estimate: Coded[Estimate | None]
    value: Floats
    # See `Estimate.bounds`.
    low: Floats
    high: Floats
    has_interval: Mask


class CohortTable:
    """A row for each run, in the order of their cohorts."""

    def __init__(
        self,
        kernels: Sequence[KernelRuns],
        table: ResultTable,
        cohort: Ints,
        name: Coded[str],
        cohorts: Cohorts,
    ) -> None:
        self.kernels, self.cohorts, self._table = kernels, cohorts, table
        self.runs, self.origins = table.runs, table.origins
        self.setting, self.sitting = table.setting, table.sitting
        # Each run's row of `cohorts`, and its kernel's place in `kernels`.
        self.cohort, self.kernel = cohort, cohorts.kernel[cohort]
        self.cohort_count = len(cohorts.kernel)
        self.is_setup = table.setting.where(lambda own: own.metric.role == "setup")
        self.higher_is_better = table.setting.where(lambda own: own.metric.better == "higher")
        # The implementation's name, marked if another in the cohort shares it.
        self.name = name
        self.gross_error = table.fault.map(
            lambda fault: fault.reason if fault and fault.status == "passed" else None
        )
        self._ids = np.full(len(table), "", object)
        self._results: dict[int, Result] = {}

    def __len__(self) -> int:
        return len(self._table)

    @cached_property
    def entrants(self) -> Groups:
        """The runs of one implementation in one cohort."""
        return grouped(self.cohort, self.name)

    @cached_property
    def figures(self) -> Estimates:
        runs = self.runs
        cases = grouped(runs.measurement, runs.metric, runs.repeats.spreads(runs.sample_counts()))
        pairs = zip(
            runs.measurements(cases.first_rows), runs.metric.at(cases.first_rows), strict=True
        )
        estimates = [estimate(own, metric.statistic) if own else None for own, metric in pairs]
        found = Coded(cases.of_row, estimates)
        has_interval = found.where(lambda own: own and own.interval)
        # An estimate that has an interval is no other run's.
        in_sweep = (runs.figure > 0) & ~has_interval
        return Estimates(
            found,
            np.where(in_sweep, runs.figure, found.numbers(lambda e: e.value if e else 0)),
            np.where(in_sweep, runs.figure, found.numbers(lambda e: e.bounds[0] if e else 0)),
            np.where(in_sweep, runs.figure, found.numbers(lambda e: e.bounds[1] if e else 0)),
            has_interval,
        )

    def ids(self, rows: Ints) -> list[str]:
        unknown = rows[self._ids[rows] == ""]
        if len(unknown):
            self._ids[unknown] = ids_of(self._table, unknown)
        ids: list[str] = self._ids[rows].tolist()
        return ids

    def results(self, rows: Iterable[int]) -> list[Result]:
        """As yet unjudged. Many rows cost little more than one."""
        rows = rows.tolist() if isinstance(rows, np.ndarray) else list(rows)
        if lacking := [row for row in rows if row not in self._results]:
            self._results.update(zip(lacking, self._made(np.array(lacking)), strict=True))
        return list(map(self._results.__getitem__, rows))

    def result(self, row: int) -> Result:
        return self._results.get(row) or self.results([row])[0]

    def _made(self, rows: Ints) -> Iterable[Result]:
        table, runs = self._table, self.runs.at(rows)
        shared = self.figures.estimate.at(rows)
        estimates = [
            estimate(run.measurement, run.metric.statistic) if figure and run.measurement else own
            for run, own, figure in zip(runs, shared, self.runs.figure[rows].tolist(), strict=True)
        ]
        return map(
            Result,
            self.ids(rows),
            runs,
            table.origins.at(rows),
            self.name.at(rows),
            table.sitting.at(rows),
            estimates,
            table.aliases.at(rows),
            self.gross_error.at(rows),
        )
