"""One kernel's reports: one for each setting, by workload or by revision."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from site_builder.analysis.cohorts.panels import by_setting
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.kernel_runs import KernelRuns
from site_builder.analysis.inventory.result_table import Setting
from site_builder.analysis.results import Cohort, KernelAnalysis
from site_builder.analysis.summaries import CohortSummary, count_of
from site_builder.analysis.summarising import summarise
from site_builder.analysis.worklog import worklogs_of
from site_builder.diagnostics import InputError, refusal
from site_builder.export.workloads import setting_key
from site_builder.identity import natural_key
from site_builder.model import Machine, Metric
from site_builder.pages.kernel.labels import host_notes, protocol_notes
from site_builder.pages.kernel.versions import versions_line
from site_builder.pages.result_tables.by_revision import RevisionTable, timed_results
from site_builder.pages.result_tables.by_workload import WorkloadRows
from site_builder.pages.result_tables.measures import Kind, measure_of
from site_builder.pages.result_tables.table import serious
from site_builder.show.finding import finding_in
from site_builder.show.records import revision_records, workload_records
from site_builder.show.report import Report
from site_builder.show.selection import Selection
from site_builder.units import listed
from site_builder.validation import quoted

_SettingKey = tuple[KnownHost, str, Metric]
_EVERY = 10**9
_LACKING: dict[Kind, tuple[str, str]] = {
    "rate": ("no run records its work, so there is no rate", "Give the rows `flops` or `bytes`."),
    "peak": (
        "there is no share of peak, which needs a run's work and the device's peak",
        "Give the rows `flops` or `bytes`, and site.toml the peaks of a device that is not listed.",
    ),
    "speedup": (
        "there is no baseline, so there are no speed-ups",
        'Name one in site.toml, as in baseline = "numpy".',
    ),
}


class KernelReports:
    """`analysis` need have cohorts only for the workloads that are to be shown.

    If it has only a spread of them, `summaries` are of them all.
    """

    def __init__(
        self,
        kernel: KernelRuns,
        analysis: KernelAnalysis,
        selection: Selection,
        kind: Kind,
        summaries: Sequence[CohortSummary] = (),
    ) -> None:
        self._analysis, self._kind = analysis, kind
        self._name = analysis.kernel.name
        self._is_a_spread = bool(summaries)
        summaries = summaries or summarise(analysis, None, {}, is_dense=False).cases
        self._summaries = {summary.id: summary for summary in summaries}
        self._wanted = {summary.id for summary in summaries if selection.has(summary)}
        if not self._wanted:
            raise selection.refusal_among(summaries)
        self._names_in = _names_by_setting(kernel, analysis)
        self._names_on: dict[Machine, set[str]] = defaultdict(set)
        for (host, *_), names in self._names_in.items():
            self._names_on[host.machine] |= names

    def by_workload(self) -> list[Report]:
        """Software that a machine has left behind is shown only if nothing newer was asked for."""
        wanted = [cohort for cohort in self._analysis.cohorts if cohort.id in self._wanted]
        settings = by_setting([cohort for cohort in wanted if not cohort.outdated] or wanted)
        notes = _setting_notes([cohorts[0] for cohorts in settings])
        reports = [self._of_workloads(*pair) for pair in zip(settings, notes, strict=True)]
        return self._any_of(reports)

    def _of_workloads(self, cohorts: list[Cohort], setting: str) -> Report | None:
        first = cohorts[0]
        leaders = [cohort.contenders[0] for cohort in cohorts if cohort.contenders]
        measure = measure_of(self._kind if leaders else "time", first.metric, leaders)
        as_speedups = self._kind == "speedup"
        if not measure or (as_speedups and not any(cohort.baseline for cohort in cohorts)):
            return None
        names = sorted(self._names_in[_setting_of(first)], key=natural_key)
        pairs = [(cohort, self._summaries[cohort.id]) for cohort in cohorts]
        rows = WorkloadRows(pairs, names, measure, as_speedups=as_speedups)
        every = [summary for _, summary in pairs]
        if self._is_a_spread:
            key = setting_key(every[0])
            every = [
                own
                for own in self._summaries.values()
                if setting_key(own) == key and own.outdated == first.outdated
            ]
        finding = finding_in(every)
        notes = [
            versions_line(every),
            *serious(self._analysis.warnings),
            *self._omissions(rows, count_of(every)),
        ]
        records = partial(workload_records, self._name, pairs, names)
        return Report(
            rows.table(self._name, setting, finding, notes), records, rows, _choice(first)
        )

    def _omissions(self, rows: WorkloadRows, workloads: int) -> Iterator[str]:
        cohorts, names = rows.cohorts, rows.names
        if cohorts[0].outdated:
            yield "This machine has since measured these with other software."
        if others := self._names_on[cohorts[0].host.machine].difference(names):
            who = listed(sorted(others, key=natural_key), _EVERY)
            yield f"Measured on this machine only with other software, or in another way: {who}."
        if len(cohorts) < workloads:
            some = f"{len(cohorts)}" if self._is_a_spread else f"the first {len(cohorts)}"
            yield (
                f"These are {some} of {workloads:,} workloads. "
                "Choose others with --where, or take them all with --format csv."
            )

    def by_revision(self, newest: int | None) -> list[Report]:
        worklogs = list(
            worklogs_of(self._analysis, lambda cohort: cohort.id in self._wanted, newest)
        )
        if not worklogs:
            raise no_revisions(self._name)
        reports: list[Report | None] = []
        notes = _setting_notes([worklog.cohort for worklog in worklogs])
        for worklog, setting in zip(worklogs, notes, strict=True):
            cohort, results = worklog.cohort, timed_results(worklog)
            if measure := measure_of(self._kind if results else "time", cohort.metric, results):
                rows = RevisionTable(worklog, measure, as_speedups=self._kind == "speedup")
                table = rows.table(self._name, setting, self._left_out_of(rows, newest))
                records = partial(revision_records, self._name, worklog)
                reports.append(Report(table, records, rows, _choice(cohort)))
        return self._any_of(reports)

    def _left_out_of(self, rows: RevisionTable, newest: int | None) -> Iterator[str]:
        worklog = rows.worklog
        is_cut = newest and worklog.revisions > newest
        names = self._names_on[worklog.cohort.host.machine] - {*rows.names, worklog.baseline or ""}
        if names:
            who = listed(sorted(names, key=natural_key), _EVERY)
            earlier = "timed only earlier, " if is_cut else ""
            yield f"Withdrawn, {earlier}on another branch, or timed in another way: {who}."
        if is_cut:
            yield f"These are the last {newest:,} of {worklog.revisions:,} revisions."
        if worklog.branches:
            yield f"Runs on {listed(worklog.branches)} are left out. --all-branches adds them."

    def _any_of(self, reports: Sequence[Report | None]) -> list[Report]:
        """Memory has no rate, and is left out where times have one."""
        if not any(reports):
            raise self._lack()
        return [report for report in reports if report]

    def _lack(self) -> InputError:
        message, remedy = _LACKING[self._kind]
        return refusal(f"{quoted(self._name)}: {message}", remedy)


def no_revisions(kernel_name: str) -> InputError:
    remedy = "File each revision's results with `site-build add`, or give the rows a `revision`."
    return refusal(f"no run of {quoted(kernel_name)} records its revision", remedy)


def _setting_of(measured: Cohort | Setting) -> _SettingKey:
    return measured.host, measured.protocol.key, measured.metric


def _names_by_setting(kernel: KernelRuns, analysis: KernelAnalysis) -> dict[_SettingKey, set[str]]:
    """Of every implementation, whichever workloads were asked for. Namesakes are marked apart."""
    spellings: dict[tuple[_SettingKey, str], set[str]] = defaultdict(set)
    for cohort in analysis.cohorts:
        setting = _setting_of(cohort)
        for result in cohort.results:
            spellings[setting, result.run.implementation].add(result.name)
    names: dict[_SettingKey, set[str]] = defaultdict(set)
    for (setting, _), marked in spellings.items():
        names[setting] |= marked
    for ran_in, lineup in kernel.lineups.items():
        setting = _setting_of(ran_in)
        names[setting] |= {name for name in lineup if (setting, name) not in spellings}
    return names


def _setting_notes(cohorts: Sequence[Cohort]) -> list[str]:
    """For each, its machine's label and whatever else tells it from the others."""
    hosts = host_notes({cohort.host for cohort in cohorts})
    return [
        " · ".join(filter(None, (hosts[cohort.host.id], protocol)))
        for cohort, protocol in zip(cohorts, protocol_notes(cohorts), strict=True)
    ]


def _choice(cohort: Cohort) -> str:
    host = cohort.host
    return f"--host {host.id} --metric {quoted(cohort.metric.title)}"
