"""The table of results, from which every answer comes: the runs, and what was settled of each."""

import dataclasses
from dataclasses import dataclass

from msgspec import Struct

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.run_table import RunTable
from site_builder.analysis.inventory.sittings import Sitting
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
    """A row for each run. A kernel's rows are together."""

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
