"""Which files hold a kernel's table of workloads."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from site_builder import urls
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import KernelSummary
from site_builder.export.shards import shard_files
from site_builder.export.sides import is_only_in_shards
from site_builder.export.sweeps import is_swept, sweeps_of
from site_builder.export.workloads import workload_table
from site_builder.published.workloads import WorkloadTable

# With JSON for more runs than this, a site would be past the 1 GB that GitHub Pages allows.
MOST_RUNS_FOR_JSON = 5_000_000
# On such a site, a kernel with no more cohorts than this keeps its JSON.
MOST_COHORTS_FOR_JSON = 3_000


class TablePaths(NamedTuple):
    whole: str
    shard_index: str | None


class Tables(NamedTuple):
    # It may have no rows.
    table: WorkloadTable
    paths: TablePaths
    files: urls.Files


def table_paths(summary: KernelSummary, site_runs: int) -> TablePaths:
    stem = urls.kernel(summary.id)
    if site_runs > MOST_RUNS_FOR_JSON and summary.cohort_count > MOST_COHORTS_FOR_JSON:
        return TablePaths(f"{stem}.workloads.parquet", urls.shard_index(stem))
    has_shards = is_only_in_shards(summary.cases) or is_swept(summary.cases)
    return TablePaths(f"{stem}.workloads.json", urls.shard_index(stem) if has_shards else None)


def tables_of(
    summary: KernelSummary, hosts: Mapping[str, KnownHost], site_runs: int, *, has_code: bool
) -> Tables:
    paths, files = table_paths(summary, site_runs), {}
    if paths.whole.endswith(".json"):
        table = workload_table(summary.cases, hosts)
        table.has_code = has_code
        files[paths.whole] = msgspec.json.encode(table)
    if paths.shard_index:
        sweeps = sweeps_of(summary.cases, hosts)
        table = sweeps.table
        table.has_code = has_code
        files |= shard_files(urls.kernel(summary.id), sweeps)
        if paths.whole not in files:
            # Importing pyarrow takes longer than building most sites.
            from site_builder.export.parquet import parquet_file

            files[paths.whole] = parquet_file(sweeps)
    return Tables(table, paths, files)
