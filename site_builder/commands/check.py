"""`site-build check`: a build's reading and validation, without its statistics or its writing."""

from argparse import Namespace

from site_builder.analysis.across_kernels.advice import inventory_diagnostics
from site_builder.analysis.cohorts.run_ids import distinct
from site_builder.analysis.inventory.kernel_runs import Inventory, take_inventory
from site_builder.commands.printer import Printer, answer, inert
from site_builder.commands.reporting import RunCounts, content_usable, report_counts, usable
from site_builder.config import open_project
from site_builder.read.loader import Loader
from site_builder.workers import Workers


def run(options: Namespace, printer: Printer) -> int:
    project = open_project(options.config, options.base_url)
    workers = Workers(options.jobs, printer.progress)
    loaded = Loader(project, options.paths, strict=options.strict).load(workers)
    inventory = take_inventory(loaded.runs, project.config)
    kernels, more = inventory.kernels, {}
    if options.explain:
        from site_builder.commands.explain import explanations

        explained = explanations(loaded.results, inventory, project.config)
        more["explained"] = [explanation._asdict() for explanation in explained]
        # For JSON, in case an error stops the check before its full summary.
        printer.summary(more)
        if options.format != "json":
            answer("\n".join(inert(line) for one in explained for line in one.lines()))
    if not usable(loaded, printer, keep_going=options.keep_going):
        return 1
    found = inventory_diagnostics(inventory, project, loaded.unused_level)
    # Named files are checked alone, which keeps that check quick.
    if not options.paths:
        from site_builder.pages.prose import load_content

        found += load_content(project.folder).notes_for(kernels, loaded.unused_level)[1]
    if not content_usable(found, printer, options):
        return 1
    report_counts(loaded, printer, _counts(inventory), kernels=len(kernels), **more)
    return 0


def _counts(inventory: Inventory) -> RunCounts:
    """Of distinct runs. A large sweep is unfolded one machine at a time."""
    every = untimed = skipped = 0
    for batch in inventory.batches(inventory.kernels):
        for part in batch.by_machine() if batch.table.runs.folded.where().any() else [batch]:
            runs = distinct(part.table.unfolded()).runs
            every += len(runs)
            untimed += int((~runs.is_timed).sum())
            skipped += int(runs.status.where(lambda status: status == "skipped").sum())
    return RunCounts(every, untimed - skipped, skipped)
