"""The whole flow, from runs to files: analyse, export, render, write.

A build runs every job of a `Site`. A preview runs the same jobs, when their files are asked for.
"""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from site_builder import urls
from site_builder.analysis.across_kernels.advice import inventory_diagnostics
from site_builder.analysis.across_kernels.leaderboards import leaderboards
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.dense import Analysed, analysed
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.kernel_runs import Batch, take_inventory
from site_builder.analysis.summaries import KernelSummary
from site_builder.config import Config, Project
from site_builder.export import spreadsheet
from site_builder.export.changes import FEED, changes_file, feed_file
from site_builder.export.index import index_file, schema_files
from site_builder.export.kernel_data import has_code, kernel_exports
from site_builder.export.leaderboard import leaderboard_file
from site_builder.export.left_out import omissions
from site_builder.export.tables import tables_of
from site_builder.output import Stage, staged
from site_builder.pages.code_pages import code_jobs
from site_builder.pages.kernel_page import KernelPages
from site_builder.pages.site import Pages
from site_builder.read.loader import Loaded
from site_builder.workers import Workers, in_batches

# Large enough that a second process repays its start. A page costs about as much as five runs.
_LEAST_IN_A_BATCH = 1_500
# Array code costs less a run in a larger one, so long as there are enough to share out.
_MOST_IN_A_BATCH, _BATCHES = 8_000, 24
_RUNS_PER_PAGE = 5
_JOB_BATCHES = 64


class Built(NamedTuple):
    kernels: list[KernelSummary]
    sizes: dict[str, int]


@dataclass(frozen=True)
class KernelJob:
    """The same for every kernel, so that kernels can be spread over processes."""

    config: Config
    hosts: dict[str, KnownHost]
    pages: KernelPages
    site_runs: int

    def files(self, analysis: Analysed) -> urls.Files:
        published, summary = analysis.published, analysis.summary
        tables = tables_of(summary, self.hosts, self.site_runs, has_code=has_code(published))
        files = kernel_exports(
            published, summary.cohort_count - len(published.cohorts), summary.versions
        )
        return files | tables.files | self.pages.of(analysis, tables)


class Site:
    def __init__(self, project: Project, loaded: Loaded) -> None:
        self.config = project.config
        self.inventory = take_inventory(loaded.runs, self.config)
        self._left_out = omissions(loaded.diagnostics, loaded.files)
        self.pages = Pages(project, self.inventory, self._left_out, loaded.unused_level)
        self.diagnostics = inventory_diagnostics(self.inventory, project, loaded.unused_level)
        self.diagnostics += self.pages.diagnostics
        self._code_jobs = code_jobs(loaded.sources, self.pages.renderer)
        self.static_files = self.pages.static_files | schema_files()
        hosts = {host.id: host for host in self.inventory.hosts}
        runs = self.inventory.run_count
        self.kernel_job = KernelJob(self.config, hosts, self.pages.kernels, runs)

    def overview_jobs(self, summaries: list[KernelSummary]) -> urls.Jobs:
        """What spans kernels. `summaries` is in the inventory's order."""
        overview = Overview(self.inventory, summaries, self.config)
        config, boards = self.config, cache(partial(leaderboards, overview))
        exports: urls.Jobs = {
            f"{urls.HOME}.json": partial(index_file, overview, config.title, self._left_out),
            f"{urls.CHANGES}.json": lambda: changes_file(overview),
            FEED: lambda: feed_file(overview.events, config),
            f"{urls.LEADERBOARD}.json": lambda: leaderboard_file(boards()),
        }
        return exports | self._code_jobs | self.pages.across_kernels(overview, boards)


def write_site(
    site: Site, output: Path, inputs: Sequence[Path], workers: Workers, say: Callable[[str], object]
) -> Built:
    inventory, kernels, job = site.inventory, site.inventory.kernels, site.kernel_job
    capacity = min(max(inventory.run_count // _BATCHES, _LEAST_IN_A_BATCH), _MOST_IN_A_BATCH)
    shares = in_batches(kernels, lambda kernel: kernel.run_count + _RUNS_PER_PAGE, capacity)
    # A large sweep that began last would keep one process busy long after the others.
    shares.sort(key=lambda share: -max(share[0].run_count, capacity))
    batches = list(map(inventory.batch, shares))
    with staged(output, inputs, say) as stage:
        stage.write(site.static_files)
        summaries: dict[str, KernelSummary] = {}
        for built in workers.map(
            "Writing kernels", partial(_write_kernels, job, stage.folder), batches
        ):
            stage.written |= built.sizes
            summaries |= {summary.id: summary for summary in built.kernels}
        # A site of one batch is done before a second process would have started.
        most = _JOB_BATCHES if len(batches) > 1 else 1
        in_order = [summaries[kernel.id] for kernel in kernels]
        jobs = site.overview_jobs(in_order) | site.pages.plain()
        write = partial(_write_jobs, stage.folder)
        for sizes in workers.map(
            "Writing the rest", write, _shared_out(jobs, most), portable=False
        ):
            stage.written |= sizes
        # Each kernel's rows are on the disk already, and all of them might not fit in memory.
        sheets = (stage.read(spreadsheet.path_of(kernel.id)) for kernel in kernels)
        stage.stream(spreadsheet.ALL_RUNS, spreadsheet.joined(sheets))
    return Built(in_order, stage.written)


def _write_kernels(job: KernelJob, folder: Path, batch: Batch) -> Built:
    stage, analyses = Stage(folder), analysed(batch, job.config)
    for analysis in analyses:
        _write(stage, job.files(analysis))
    return Built([analysis.summary for analysis in analyses], stage.written)


def _shared_out(jobs: urls.Jobs, most: int) -> list[list[Callable[[], urls.Files]]]:
    """A page and its exports stay together, since they share an analysis."""
    turns: dict[str, int] = {}
    shares = defaultdict(list)
    for name, job in jobs.items():
        shares[turns.setdefault(urls.stem_of(name), len(turns) % most)].append(job)
    return list(shares.values())


def _write_jobs(folder: Path, jobs: Iterable[Callable[[], urls.Files]]) -> dict[str, int]:
    stage = Stage(folder)
    for job in jobs:
        _write(stage, job())
    return stage.written


def _write(stage: Stage, files: urls.Files) -> None:
    stage.write(files)
    # The collector is off, and a template's macros form cycles that hold all that it was shown.
    gc.collect(generation=0)
