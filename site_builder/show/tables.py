"""Analyses as much of one kernel as its tables need. A long sweep has no object for each run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from site_builder.analysis.cohorts.grouping import in_cohorts
from site_builder.analysis.cohorts.newest import version_places
from site_builder.analysis.dense import analysed
from site_builder.analysis.history.versions import VersionLog, by_setting, version_logs
from site_builder.analysis.inventory.kernel_runs import Batch
from site_builder.analysis.kernels import some_workloads
from site_builder.columns import Mask, grouped
from site_builder.config import Config
from site_builder.model import WRONG_OUTPUT, Workload
from site_builder.pages.kernel.labels import host_notes
from site_builder.pages.result_tables.measures import Kind
from site_builder.show.kernel import KernelReports, no_revisions
from site_builder.show.report import Record, Report
from site_builder.show.selection import Selection
from site_builder.show.versions import VersionsTable

# With more workloads than this, a kernel is a long sweep, and its table has an even spread of them.
_LONG_SWEEP, _SPREAD = 3_000, 12


class _Part(NamedTuple):
    """Of a long sweep on one machine."""

    asked: Batch
    # With any other workload that has wrong output, since each figure of that code must say so.
    needed: Batch

    @property
    def is_long(self) -> bool:
        return len(grouped(self.asked.table.runs.workload_key).first_rows) > _LONG_SWEEP


@dataclass(frozen=True)
class KernelTables:
    batch: Batch
    config: Config
    selection: Selection
    kind: Kind
    every_branch: bool

    @property
    def _is_long(self) -> bool:
        return self.batch.kernels[0].workload_count > _LONG_SWEEP

    def by_workload(self, *, every_row: bool) -> list[Report]:
        if not self._is_long:
            return self._reports(self.batch).by_workload()
        reports = []
        for part in self._parts():
            # A spread is judged as a build judges it, and sums up all that it is given.
            can_spread = part.needed is part.asked and not (every_row or self.every_branch)
            is_spread = can_spread and part.is_long
            reports += (self._spread if is_spread else self._reports)(part.needed).by_workload()
        return reports

    def by_revision(self, newest: int | None, *, with_counts: bool) -> list[Report]:
        """A worklog is of one workload. Undated versions are also counted over all of them."""
        if not self._is_long:
            whole = self.batch._replace(table=self.batch.table.unfolded())
            logs = self._logs(_only(whole, self.selection.rows_of(whole.table)))
            return self._worklogs(whole, logs if with_counts else [], newest)
        reports = []
        for part in self._parts():
            logs = self._logs(part.asked)
            if logs and part.is_long:
                reports += self._counts(logs, newest)
            elif part.asked.table.runs.revision.where(lambda own: own and own.name).any():
                reports += self._worklogs(part.needed, logs if with_counts else [], newest)
        if not reports:
            raise no_revisions(self.batch.kernels[0].kernel.name)
        return reports

    def _parts(self) -> Iterator[_Part]:
        """One machine at a time, which bounds the memory that they take."""
        is_any_asked_for = False
        for machine in self.batch.by_machine():
            if not any(map(self.selection.has_setting, machine.table.setting.values)):
                continue
            whole = machine._replace(table=machine.table.unfolded())
            if (is_asked := self.selection.rows_of(whole.table)).any():
                is_any_asked_for = True
                asked, others = _only(whole, is_asked), _has_wrong_output(whole) & ~is_asked
                yield _Part(asked, _only(whole, is_asked | others) if others.any() else asked)
        if not is_any_asked_for:
            tables = (machine.table.unfolded() for machine in self.batch.by_machine())
            pairs = (pair for table in tables for pair in table.runs.workload.pairs())
            raise self.selection.refusal_in(self.batch.table.setting.values, pairs)

    def _logs(self, batch: Batch) -> list[VersionLog]:
        if not version_places(batch.table.runs.revision).any():
            return []
        (logs,) = version_logs(in_cohorts(batch, by_size=np.ones(1, bool)), self.config)
        return logs

    def _worklogs(
        self, batch: Batch, logs: Sequence[VersionLog], newest: int | None
    ) -> list[Report]:
        worklogs = self._reports(batch, by_revision=True).by_revision(newest)
        # The counts of one workload would only repeat its worklog.
        if any(own.step and own.workloads > 1 for log in logs for own in log.versions):
            return _joined(self._counts(logs, newest), worklogs)
        return worklogs

    def _counts(self, logs: Sequence[VersionLog], newest: int | None) -> list[Report]:
        (kernel,) = self.batch.kernels
        notes = host_notes({log.setting.host for log in logs})
        reports = []
        for together in by_setting(logs):
            setting = together[0].setting
            table = VersionsTable(kernel.kernel.name, together, newest)
            details = notes[setting.host.id], self.selection.where_text
            reports.append(table.report(details, kernel.lineups.get(setting, set())))
        return reports

    def _reports(self, batch: Batch, *, by_revision: bool = False) -> KernelReports:
        # A worklog says whether each revision was right on every workload.
        (analysis,) = some_workloads(
            batch,
            self._config(history_detail=None),
            (lambda _: True) if by_revision else self._is_wanted,
            every_branch=self.every_branch,
            every_version=by_revision,
        )
        return KernelReports(batch.kernels[0], analysis, self.selection, self.kind)

    def _is_wanted(self, workload: Workload) -> bool:
        return self.selection.has_workload(workload.label, workload.parameters)

    def _spread(self, batch: Batch) -> KernelReports:
        (sweep,) = analysed(batch, self._config(workload_detail=_SPREAD))
        cases = sweep.summary.cases
        return KernelReports(batch.kernels[0], sweep.published, self.selection, self.kind, cases)

    def _config(self, **settings: object) -> Config:
        return self.config.model_copy(update=settings)


def _only(batch: Batch, rows: Mask) -> Batch:
    return batch if rows.all() else batch._replace(table=batch.table[rows])


def _has_wrong_output(batch: Batch) -> Mask:
    """Every run of each workload that has any."""
    runs = batch.table.runs
    is_wrong = runs.status.where(lambda own: own in WRONG_OUTPUT) | batch.table.fault.where()
    return grouped(runs.workload_key).beside(is_wrong) if is_wrong.any() else is_wrong


def _joined(counts: Sequence[Report], worklogs: Sequence[Report]) -> list[Report]:
    """Both have a row for each revision, so their records are one."""
    by_row = {_row_of(record): record for report in counts for record in report.records()}

    def records(worklog: Report) -> list[Record]:
        return [{**own, **by_row.get(_row_of(own), {})} for own in worklog.records()]

    return [
        *(report._replace(records=list) for report in counts),
        *(report._replace(records=partial(records, report)) for report in worklogs),
    ]


def _row_of(record: Record) -> tuple[object, ...]:
    return tuple(record[key] for key in ("environment_id", "metric", "implementation", "revision"))
