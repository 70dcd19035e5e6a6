"""`site-build show`."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from site_builder.analysis.across_kernels.operations import best_named
from site_builder.analysis.dense import analysed
from site_builder.analysis.inventory.kernel_runs import Inventory, KernelRuns, take_inventory
from site_builder.commands.printer import Printer, answer, inert
from site_builder.commands.reporting import usable
from site_builder.commands.saving import save
from site_builder.config import Config, open_project
from site_builder.diagnostics import choice_needed, refusal
from site_builder.read.loader import Loader
from site_builder.show import formats
from site_builder.show.listing import distinct_names, lines_of, listing
from site_builder.show.readme import Readme
from site_builder.show.report import Report
from site_builder.show.selection import Selection
from site_builder.show.tables import KernelTables
from site_builder.units import counted, listed
from site_builder.validation import quoted
from site_builder.workers import Workers

_MOST_CHOICES = 12


def run(options: Namespace, printer: Printer) -> int:
    readme = Readme(options.update) if options.update else None
    project = open_project(options.config, None)
    workers = Workers(options.jobs, printer.progress)
    loaded = Loader(project, options.paths, strict=options.strict).load(workers)
    if not usable(loaded, printer, keep_going=options.keep_going):
        return 1
    inventory = take_inventory(loaded.runs, project.config)
    selection = Selection(
        inventory.hosts,
        hardware=options.hardware,
        host=options.host,
        metric=options.metric,
        where=options.where,
    )
    kernels = _kernels_asked_for(inventory.kernels, selection, options)
    if len(kernels) > 1:
        reports = [_listing(inventory, kernels, project.config, selection)]
    else:
        reports = _tables(inventory, kernels[0], project.config, selection, options)
    if options.chart:
        _draw(reports, options.chart, printer)
    if readme:
        _update(readme, reports, options.chart, printer)
    _print(reports, options.format)
    if len(kernels) > 1:
        printer.say("For a kernel's table, add --kernel NAME.")
    return 0


def _kernels_asked_for(
    kernels: Sequence[KernelRuns], selection: Selection, options: Namespace
) -> Sequence[KernelRuns]:
    if options.kernel:
        named = set(best_named(options.kernel, [runs.kernel for runs in kernels]))
        if not named:
            names = listed(list({runs.kernel.name: None for runs in kernels}), _MOST_CHOICES)
            raise refusal(f"no kernel is named {quoted(options.kernel)}", f"Choose from {names}.")
        kernels = [runs for runs in kernels if runs.kernel in named]
    on_hardware = [runs for runs in kernels if selection.hardware.intersection(runs.hardware)]
    kernels = on_hardware or kernels
    is_plain = (options.by, options.measure) == ("workload", "time")
    needs_one = options.chart or options.all_branches or not is_plain
    if needs_one and len(kernels) > 1:
        choices = [f"--kernel {name}" for name in distinct_names([k.kernel for k in kernels])]
        raise choice_needed(f"there are {counted(len(kernels), 'kernel')}", "Add one of:", choices)
    return kernels


def _tables(
    inventory: Inventory,
    kernel: KernelRuns,
    config: Config,
    selection: Selection,
    options: Namespace,
) -> list[Report]:
    batch = inventory.batch([kernel])
    tables = KernelTables(batch, config, selection, options.measure, options.all_branches)
    if options.by == "revision":
        return tables.by_revision(options.last, with_counts=not options.chart)
    return tables.by_workload(every_row=options.format in ("csv", "json"))


def _listing(
    inventory: Inventory, kernels: Sequence[KernelRuns], config: Config, selection: Selection
) -> Report:
    # These bound what is made into objects, and change no verdict.
    slim = config.model_copy(update={"history_detail": 1, "workload_detail": 1})
    summaries = [
        own.summary for batch in inventory.batches(kernels) for own in analysed(batch, slim)
    ]
    if lines := list(lines_of(summaries, selection)):
        return listing(lines)
    raise selection.refusal_among([case for kernel in summaries for case in kernel.cases])


def _draw(reports: Sequence[Report], path: Path, printer: Printer) -> None:
    from site_builder.show.chart import chart_of

    _write(path, chart_of(reports, path.suffix.lower().removeprefix(".")))
    printer.say(f"Drew {path}.")


def _update(
    readme: Readme, reports: Sequence[Report], chart: Path | None, printer: Printer
) -> None:
    lines = list(formats.as_markdown(reports))
    if chart:
        address = quote(Path(os.path.relpath(chart, readme.path.parent)).as_posix())
        lines += ["", f"![{formats.escaped(reports[0].table.title)}]({address})"]
    content = readme.with_block(lines)
    if content == readme.content:
        printer.say(f"{readme.path} is up to date.")
    else:
        _write(readme.path, content)
        printer.say(f"Updated {readme.path}.")


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, content)
    except OSError as error:
        message = f"cannot be written: {error.strerror}"
        raise refusal(message, "Check the path.", file=str(path)) from None


def _print(reports: Sequence[Report], style: str) -> None:
    if style == "json":
        answer(formats.as_json(reports))
    elif style == "csv":
        answer("\n".join(formats.as_csv(reports)))
    else:
        lines = formats.as_markdown(reports) if style == "markdown" else formats.as_text(reports)
        answer("\n".join(map(inert, lines)))
