"""`site-build compare`."""

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from site_builder.analysis.gate.comparing import compare_runs
from site_builder.analysis.gate.findings import GateOptions
from site_builder.analysis.gate.revisions import compare_revisions
from site_builder.commands.compare.turns import timed_in_turns
from site_builder.commands.printer import Printer, answer, inert
from site_builder.commands.probes import now
from site_builder.config import Project, open_project
from site_builder.diagnostics import Diagnostic, errors
from site_builder.export import gate_report as report
from site_builder.git import commit_named
from site_builder.model import Run
from site_builder.read.discover import is_built_site
from site_builder.read.formats.site_index import THINNED
from site_builder.read.loader import Loader
from site_builder.workers import Workers

_THRESHOLD = 0.05


def run(options: Namespace, printer: Printer) -> int:
    project = open_project(options.config)
    workers = Workers(options.jobs, printer.progress)
    given = [path for path in (options.old, options.new) if path]
    with timed_in_turns(options, project, printer) if options.run else nullcontext(given) as paths:
        sides = [_side(path, project, options.strict, workers, printer) for path in paths]
    if not all(sides):
        return 1
    is_one_history = len(sides) == 1
    # Two revisions of a history are judged as the changes page judges them.
    usual = project.config.change_threshold / 100 if is_one_history else _THRESHOLD
    chosen = GateOptions(
        threshold=usual if options.threshold is None else options.threshold,
        across=options.across,
        relative=options.relative,
        single_values=options.single_values,
        allow_missing=options.allow_missing,
        today=now().date(),
    )
    if is_one_history:
        names = options.since, options.until
        result = compare_revisions(sides[0], names, project.config, chosen, commit_named)
    else:
        result = compare_runs(sides[0], sides[1], project.config, chosen)
    if options.format == "json":
        answer(report.as_json(result))
    else:
        lines = (report.as_text if options.format == "text" else report.as_markdown)(result)
        answer("\n".join(map(inert, lines)))
    return 1 if result.failure else 0


def _side(
    path: Path, project: Project, strict: bool, workers: Workers, printer: Printer
) -> list[Run]:
    source = path / "index.json" if is_built_site(lambda name: (path / name).is_file()) else path
    loaded = Loader(project, [source], strict=strict).load(workers)
    diagnostics = [_for_the_gate(found) for found in loaded.diagnostics if found.level != "info"]
    printer.diagnostics(diagnostics)
    return [] if errors(diagnostics) else list(loaded.runs)


def _for_the_gate(found: Diagnostic) -> Diagnostic:
    """What a thinned site left out would pass as new, however slow."""
    return replace(found, level="error") if found.field == THINNED else found
