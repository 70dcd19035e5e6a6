"""`site-build compare`."""

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from site_builder.analysis.gate.comparing import compare_runs
from site_builder.analysis.gate.findings import GateOptions
from site_builder.analysis.gate.revisions import compare_revisions, revisions_named
from site_builder.analysis.gate.versions import compare_versions, runs_of_versions
from site_builder.commands.compare import reports
from site_builder.commands.compare.turns import timed_in_turns
from site_builder.commands.printer import Printer, answer
from site_builder.commands.probes import now
from site_builder.config import Config, Project, open_project
from site_builder.diagnostics import Diagnostic, errors, refusal
from site_builder.git import commit_named
from site_builder.model import Runs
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
        report, failure = _of_two_revisions(sides[0], project.config, chosen, options)
    else:
        result = compare_runs(list(sides[0]), list(sides[1]), project.config, chosen)
        report, failure = reports.of_gate(result, (), options.format), result.failure
    answer(report)
    return 1 if failure else 0


def _of_two_revisions(
    runs: Runs, config: Config, chosen: GateOptions, options: Namespace
) -> tuple[str, str | None]:
    """The report, and why the comparison fails, if it does."""
    revisions = revisions_named(runs.likes, (options.since, options.until), commit_named)
    pairs = []
    if versions := runs_of_versions(runs, revisions, config):
        counted = compare_versions(versions, revisions, config, chosen)
        if len(versions) > reports.MOST_RUNS_JUDGED:
            if chosen.relative or chosen.across:
                message = f"--relative and --across take at most {reports.MOST_RUNS_JUDGED:,} runs"
                raise refusal(f"{message} of undated versions", "Give fewer files.")
            return reports.of_versions(counted, revisions, options.format), counted.failure
        pairs = [pair for pair in counted.pairs if pair.step.compared and not chosen.relative]
        if len(runs) > reports.MOST_RUNS_JUDGED:
            # Undated runs make no history that could help to judge.
            runs = versions
    result = compare_revisions(list(runs), revisions, config, chosen)
    return reports.of_gate(result, pairs, options.format), result.failure


def _side(path: Path, project: Project, strict: bool, workers: Workers, printer: Printer) -> Runs:
    source = path / "index.json" if is_built_site(lambda name: (path / name).is_file()) else path
    loaded = Loader(project, [source], strict=strict).load(workers)
    diagnostics = [_for_the_gate(found) for found in loaded.diagnostics if found.level != "info"]
    printer.diagnostics(diagnostics)
    return Runs() if errors(diagnostics) else loaded.runs


def _for_the_gate(found: Diagnostic) -> Diagnostic:
    """What a thinned site left out would pass as new, however slow."""
    return replace(found, level="error") if found.field == THINNED else found
