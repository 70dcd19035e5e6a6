"""`site-build add`: files a harness's output as a new sitting, and notes what it leaves unsaid."""

import hashlib
import os
import shutil
import uuid
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from msgspec.structs import replace

from site_builder.commands import probes
from site_builder.commands.add_copies import Copies
from site_builder.commands.add_files import files_to_copy
from site_builder.commands.add_news import last_filed
from site_builder.commands.checkout import Code, is_ignored, measured_code
from site_builder.commands.printer import Printer, answer
from site_builder.commands.reporting import usable
from site_builder.config import DEFAULT_RECORDS, Project, open_project, toml_table
from site_builder.diagnostics import Diagnostic, errors, escalate, refusal
from site_builder.model import Run, hardware_named
from site_builder.output.system import locked
from site_builder.read.decode.dates import moment
from site_builder.read.loader import Loaded, Loader
from site_builder.read.lookalikes import throwaway_prefix
from site_builder.read.sittings import SITTING_FILE, SittingNote
from site_builder.units import counted, listed
from site_builder.validation import quoted
from site_builder.workers import Workers

_HEADING = "# Written by `site-build add`: what the files in this folder leave unsaid."


def run(options: Namespace, printer: Printer) -> int:
    project = open_project(options.config)
    into = options.into or project.folder / DEFAULT_RECORDS
    originals, results = files_to_copy(project, options.paths, into)
    beside = [project.config_file, project.folder / "content", into, *originals.values()]
    note = _note(options, measured_code(options.code, options.revision, into, beside), results)
    workers = Workers(options.jobs, printer.progress)
    with _stage(into) as stage:
        copies = Copies(stage, originals)
        note = note.model_copy(update={"taken": {n: copies.sources[n].mark() for n in results}})

        def load() -> Loaded:
            """The copies are what is checked, since they are what every build will read."""
            text = toml_table(_HEADING, note.model_dump(exclude_defaults=True)) + "\n"
            (stage / SITTING_FILE).write_text(text, "utf-8", newline="\n")
            loader = Loader(project, [stage], strict=options.strict, copied_from=options.paths)
            return _about_originals(loader.load(workers), stage, originals)

        loaded, said = load(), []
        if not note.host and (runner := _runner_among(loaded.runs, project)):
            note = note.model_copy(update={"throwaway_host": True})
            message = f"the host {quoted(runner)} looks like a throwaway runner, so it is dropped"
            said.append(Diagnostic("info", message, "To name the host, pass --host."))
        if not errors(loaded.diagnostics):
            earlier = last_filed({name: copies.sources[name] for name in results}, into, note)
            said += copies.keep_what_is_new(earlier, loaded)
        if not (results := [name for name in results if (stage / name).exists()]):
            printer.diagnostics(said)
            printer.say(f"These files are already in {into}. Nothing was written.")
            return 0
        note = note.model_copy(update={"files": results})
        loaded = load() if said else loaded
        said += copies.too_large()
        loaded.diagnostics.extend(escalate(said) if options.strict else said)
        if not usable(loaded, printer, keep_going=False):
            return 1
        _check_hardware(loaded.runs, note, printer)
        printer.diagnostics([*copies.scrub(loaded, load), *_older_than_the_code(loaded.runs, note)])
        folder = into / _folder_name(stage, note)
        if os.path.lexists(folder):
            printer.say(f"These files are already in {folder}. Nothing was written.")
            return 0
        stage.rename(folder)
    if any(is_ignored(folder / name) for name in [SITTING_FILE, *results[:20]]):
        message, remedy = "git ignores some of its files", "Commit it with `git add --force`."
        printer.diagnostics([Diagnostic("info", message, remedy, str(folder))])
    printer.say(f"Added {_described(loaded.runs)}:")
    answer(str(folder))
    return 0


def _note(options: Namespace, code: Code, results: list[str]) -> SittingNote:
    committed = options.committed_at or code.committed_at
    return SittingNote(
        # Fractions of a second keep quick calls in their order.
        observed_at=(options.observed_at or probes.now()).isoformat(),
        revision=code.revision,
        committed_at=committed.isoformat() if committed else None,
        branch=(code.branch if options.branch is None else options.branch) or None,
        tags=list(code.tags),
        host=options.host,
        hardware=options.hardware,
        software=dict(options.software),
        gpus=probes.gpus(),
        cpu=probes.cpu(),
        files=results,
    )


@contextmanager
def _stage(into: Path) -> Iterator[Path]:
    """A hidden folder, which builds pass over, so that a sitting appears whole or not at all."""
    made = [folder for folder in (into, *into.parents) if not folder.exists()]
    with locked(into.resolve(), lambda: None):
        # Any other was left by an `add` that was killed.
        for left in into.glob(".adding-*"):
            shutil.rmtree(left, ignore_errors=True)
        stage = into / f".adding-{uuid.uuid4().hex}"
        stage.mkdir(parents=True)
        try:
            yield stage
        finally:
            shutil.rmtree(stage, ignore_errors=True)
            with suppress(OSError):
                for folder in made:
                    folder.rmdir()


def _older_than_the_code(runs: list[Run], note: SittingNote) -> Iterator[Diagnostic]:
    """A day is allowed for dates that have no time or zone."""
    if not note.committed_at:
        return
    made = moment(note.committed_at)
    early = [
        r
        for r in runs
        if r.committed_at == made and r.observed_at and r.observed_at < made - timedelta(days=1)
    ]
    if early:
        message = f"{counted(len(early), 'run')} of these were timed before their commit was made"
        remedy = "If they are of other code, delete the sitting and add them with --revision."
        yield Diagnostic("info", message, remedy)


def _about_originals(loaded: Loaded, stage: Path, copies: Mapping[str, Path]) -> Loaded:
    names = {str(stage / name): str(original) for name, original in copies.items()}
    names[str(stage)] = ""
    loaded.diagnostics[:] = (replace(d, file=names.get(d.file, d.file)) for d in loaded.diagnostics)
    return loaded


def _runner_among(runs: list[Run], project: Project) -> str | None:
    """A label that no other night will have, unless site.toml already deals with it."""
    config = project.config
    labels = {run.host.label for run in runs} - {rule.host for rule in config.source}
    runners = (label for label in sorted(labels) if throwaway_prefix(label) is not None)
    return next((r for r in runners if not config.alias_key(r)), None)


def _check_hardware(runs: list[Run], note: SittingNote, printer: Printer) -> None:
    if len(note.gpus) > 1 and any(r.measurement and not r.host.hardware.known for r in runs):
        message = f"the files name no device, and this machine has {listed(list(note.gpus))}"
        raise refusal(message, "Say which one ran them with --hardware.")
    if note.hardware and hardware_named(note.hardware).id not in {r.host.hardware.id for r in runs}:
        message = "--hardware has no effect, because the files name their own"
        remedy = "To rename a device that files name, give it an alias under [hardware]."
        printer.diagnostics([Diagnostic("info", message, remedy)])
    if note.gpus or note.hardware:
        return
    for tool in filter(shutil.which, ("nvidia-smi", "amd-smi")):
        remedy = f"If a GPU ran these, give it as `hardware` in the sitting's {SITTING_FILE}."
        printer.diagnostics([Diagnostic("info", f"{tool} is installed but named no GPU", remedy)])


def _folder_name(stage: Path, note: SittingNote) -> str:
    """Sorts by time, and differs for two jobs that finish in the same second."""
    digest = hashlib.sha256()
    for path in sorted(path for path in stage.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"{moment(note.observed_at):%Y-%m-%dT%H%M%SZ}-{digest.hexdigest()[:8]}"


def _described(runs: list[Run]) -> str:
    hosts = {", ".join(filter(None, (run.host.hardware.name, run.host.label))) for run in runs}
    revisions = {name for run in runs if (name := run.revision_name)}
    at = listed(sorted(revisions), 2) or "no known revision"
    return f"{counted(len(runs), 'run')} on {listed(sorted(hosts), 2)} at {at}"
