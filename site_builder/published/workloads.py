"""`kernels/ID.workloads.json`."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from site_builder.published.kernel import MetricData
from site_builder.published.values import (
    SchemaVersion,
)

_Text = str | None
# What follows a row's parameters. `export.workloads.COLUMNS` names them.
RowData = tuple[str, str, float | None, str, str, _Text, _Text, int, _Text, _Text, _Text]


class SettingData(Struct, gc=False):
    """What the rows of one comparison share, apart from their workload."""

    host: str
    environment_id: str
    hardware: str
    hardware_name: str
    family: str | None
    # Tells it from the kernel's other settings.
    label: str
    metric: MetricData
    role: str
    baseline: str | None
    outdated: bool


class WorkloadTable(Struct, gc=False):
    """One row for each implementation on each workload. Nothing in it is estimated."""

    schema_version: SchemaVersion
    # These are the first columns. Between the values of those that are `sizes`, `pick` estimates.
    parameters: list[str]
    sizes: list[str]
    settings: list[SettingData]
    columns: list[str]
    rows: Sequence[Sequence[Any]]
    # The parameters that only name a workload, such as a seed, and need not be given.
    labels: list[str] = []
    # Whether a current run in the kernel's own file has a subject, a command or code.
    has_code: bool = False
