"""`site-build build`."""

import importlib
import time
from argparse import Namespace
from dataclasses import replace

from site_builder.commands.printer import Printer
from site_builder.commands.reporting import RunCounts, content_usable, report_counts, usable
from site_builder.config import open_project
from site_builder.diagnostics import Diagnostic
from site_builder.limits import MEGABYTE
from site_builder.output import check_place
from site_builder.read.loader import Loader
from site_builder.units import counted
from site_builder.workers import Workers

PAGES_LIMIT_BYTES = 1000 * MEGABYTE
_NEAR_LIMIT = 0.8


def run(options: Namespace, printer: Printer) -> int:
    started = time.monotonic()
    output = options.output
    project = open_project(options.config, options.base_url)
    loader = Loader(project, options.paths, strict=options.strict)
    protected = [*loader.paths, project.folder]
    check_place(output, protected)
    workers = Workers(options.jobs, printer.progress)
    workers.meanwhile(_get_ready_to_write)
    # Only a preview, or `setup`, has any more use for each file's cells.
    loaded = replace(loader.load(workers), results=[])
    del loader
    if not usable(loaded, printer, keep_going=options.keep_going):
        return 1
    from site_builder.analysis.across_kernels.advice import idle_acceptances
    from site_builder.build import Site, write_site
    from site_builder.show.listing import winners

    site = Site(project, loaded)
    if not content_usable(site.diagnostics, printer, options):
        return 1
    built = write_site(site, output, protected, workers, printer.say)
    printer.diagnostics(idle_acceptances(built.kernels, project))
    size = sum(built.sizes.values())
    pages = sum(name.endswith(".html") for name in built.sizes)
    runs = sum(sum(kernel.runs.values()) + kernel.compacted for kernel in built.kernels)
    untimed = sum(sum(k.failures.values()) + k.compacted_failures for k in built.kernels)
    skipped = sum(kernel.skipped for kernel in built.kernels)
    counts = RunCounts(runs, untimed - skipped, skipped)
    report_counts(loaded, printer, counts, kernels=len(built.kernels), pages=pages, bytes=size)
    printer.say(
        f"Built {counted(len(built.kernels), 'kernel')} in {counted(pages, 'page')} "
        f"({size / MEGABYTE:.1f} MB, {time.monotonic() - started:.1f} s): {output / 'index.html'}"
    )
    for line in winners(built.kernels, site.inventory.hosts):
        printer.say(line)
    if size > _NEAR_LIMIT * PAGES_LIMIT_BYTES:
        message = f"the site is {size / PAGES_LIMIT_BYTES:.0%} of the 1 GB that GitHub Pages allows"
        remedy = (
            "In site.toml, set or lower `history_detail = 10` for long histories, and "
            "`workload_detail = 500` for dense sweeps. Or split the results into several sites."
        )
        printer.diagnostics([Diagnostic("info", message, remedy, str(output))])
    return 0


def _get_ready_to_write() -> None:
    """Half a second that would otherwise pass between two stages, with the other cores idle."""
    for module in ("site_builder.build", "scipy.special"):
        importlib.import_module(module)
