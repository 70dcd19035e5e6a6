"""What each version gained or lost, for `show --by revision` and for `compare --from --to`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import asdict

from site_builder.analysis.gate.versions import VersionPair
from site_builder.analysis.history.versions import Step, Version, VersionLog
from site_builder.identity import natural_key
from site_builder.model import Kernel
from site_builder.pages.result_tables import by_version
from site_builder.pages.result_tables.table import Table, title_of, words_column
from site_builder.show.listing import distinct_names
from site_builder.show.report import Record, Report
from site_builder.units import listed, shortened

_MOST_PAIRS = 40
_NO_STEP = dict.fromkeys(Step.__struct_fields__)


@dataclass(frozen=True)
class VersionsTable:
    """Of one kernel's logs in one setting."""

    kernel_name: str
    logs: Sequence[VersionLog]
    # How many versions of each to show, if not all.
    newest: int | None

    @property
    def rows(self) -> list[by_version.Row]:
        start = -self.newest if self.newest else 0
        return [(log, version) for log in self.logs for version in log.versions[start:]]

    def report(self, details: Sequence[str], names: set[str]) -> Report:
        """`details` tell it from other tables. `names` are all that its setting has."""
        rows, setting = self.rows, self.logs[0].setting
        notes = [by_version.method(rows)]
        if others := sorted(names - {log.implementation for log in self.logs}, key=natural_key):
            notes.append(f"With no undated version at these workloads: {listed(others, 100)}.")
        title = title_of(self.kernel_name, setting, *details, setting.metric.title)
        table = Table(title, by_version.version_columns(rows), by_version.finding(self.logs), notes)
        return Report(table, self.records)

    def records(self) -> Iterator[Record]:
        return (version_record(self.kernel_name, *row) for row in self.rows)


def version_record(kernel_name: str, log: VersionLog, version: Version) -> Record:
    host, step = log.setting.host, version.step
    counts = asdict(step) if step else dict(_NO_STEP)
    against, gain, worst = (counts.pop(name) for name in ("old", "gain", "worst"))
    return {
        "kernel": kernel_name,
        "hardware": host.hardware.name,
        "host": host.label,
        "environment_id": host.id,
        "metric": log.setting.metric.title,
        "implementation": log.implementation,
        "revision": version.name,
        "workloads": version.workloads,
        "failed": version.failed,
        "against": against,
        "threshold": log.threshold,
        **counts,
        "mean_gain": gain,
        "worst_gain": worst and worst.gain,
        "worst_workload": worst and worst.workload,
    }


def pairs_report(pairs: Sequence[VersionPair]) -> Report:
    """What all the rows share is said once, in the title."""
    shown = pairs[:_MOST_PAIRS]
    rows = [(pair.log, pair.new) for pair in shown]
    settings = [pair.log.setting for pair in shown]
    kernels: list[Kernel] = [pair.kernel for pair in shown]
    labels = {
        "Kernel": distinct_names(kernels),
        "Implementation": [pair.log.implementation for pair in shown],
        "Hardware": [setting.host.hardware.name for setting in settings],
        "Machine": [setting.host.own_label for setting in settings],
        "Metric": [setting.metric.title for setting in settings],
    }
    columns = [
        words_column(heading, (shortened(text, 60) for text in texts))
        for heading, texts in labels.items()
    ]
    span = f"{shown[0].new.name} against {shown[0].step.old}, as reported"
    shared = [column.cells[0].text for column in columns if column.is_uniform]
    notes = [by_version.method(rows)]
    if left_out := len(pairs) - len(shown):
        notes.append(f"And {left_out:,} more; `--format json` lists them all.")
    table = Table(
        " · ".join(filter(None, (span, *shared))),
        [*(column for column in columns if not column.is_uniform), *by_version.step_columns(rows)],
        notes=notes,
    )
    return Report(table, lambda: (version_record(p.kernel.name, p.log, p.new) for p in pairs))
