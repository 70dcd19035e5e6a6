"""One answer, in each of the shapes that it can be asked for."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from site_builder.pages.result_tables.by_revision import RevisionTable
from site_builder.pages.result_tables.by_workload import WorkloadRows
from site_builder.pages.result_tables.table import Table

# A row of the CSV, and an object of the JSON.
Record = Mapping[str, object]


class Report(NamedTuple):
    table: Table
    records: Callable[[], Iterable[Record]]
    # What a chart is drawn from. A list of kernels has none.
    source: WorkloadRows | RevisionTable | None = None
    # The options that would choose it from among others.
    choice: str = ""
