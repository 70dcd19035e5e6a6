"""The table of results, from which every answer comes: the runs, and what was settled of each."""

import dataclasses
from dataclasses import dataclass

from msgspec import Struct

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.run_table import RunTable
from site_builder.analysis.inventory.sittings import Sitting, sittings_of
from site_builder.columns import Coded, Rows
from site_builder.model import Metric, Origin, Protocol, Status


class Setting(Struct, frozen=True, cache_hash=True, gc=False):
    """Where and how something was measured. Runs of one workload in one setting are rivals."""

    host: KnownHost
    protocol: Protocol
    metric: Metric


class Fault(Struct, frozen=True, gc=False):
    """What spoils a run's figure: that it, or another run of its code, gave wrong output."""

    # "passed" after a gross error. Only a tolerance could say that it failed.
    status: Status
    reason: str


@dataclass(frozen=True, eq=False)
class ResultTable:
    """A row for each run, or for each folded sweep. A kernel's rows are together."""

    runs: RunTable
    kernel_id: Coded[str]
    # For a failure, the one that it would have had if it had passed.
    setting: Coded[Setting]
    sitting: Coded[Sitting]
    fault: Coded[Fault | None]
    # Every file that it came in.
    origins: Coded[tuple[Origin, ...]]
    # Empty unless the run was changed or merged with another. See `cohorts.run_ids`.
    settled_id: Coded[str]
    # Ids that it had before it was found to be the same as another.
    aliases: Coded[tuple[str, ...]]

    def __len__(self) -> int:
        return len(self.runs)

    def __getitem__(self, rows: Rows) -> "ResultTable":
        return ResultTable(*(getattr(self, field.name)[rows] for field in dataclasses.fields(self)))

    def unfolded(self) -> "ResultTable":
        """With a row for each run of a folded kernel, whose sittings only those rows can tell."""
        is_folded = self.runs.folded.where()
        if not is_folded.any():
            return self
        runs, source = self.runs.unfolded(is_folded)
        setting = self.setting[source]
        return ResultTable(
            runs=runs,
            kernel_id=self.kernel_id[source],
            setting=setting,
            sitting=sittings_of(runs, setting.map(lambda own: own.host.label)),
            fault=self.fault[source],
            origins=self.origins[source],
            settled_id=self.settled_id[source],
            aliases=self.aliases[source],
        )
