"""`site-build add`: files a harness's output as a new sitting, and notes what it leaves unsaid."""

import filecmp
import hashlib
import os
import shutil
import uuid
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from site_builder.commands import probes
from site_builder.commands.add_files import files_to_copy
from site_builder.commands.printer import Printer, answer
from site_builder.commands.reporting import usable
from site_builder.config import DEFAULT_RECORDS, Project, open_project, toml_table
from site_builder.diagnostics import Diagnostic, refusal
from site_builder.identity import path_text
from site_builder.model import MODIFIED, Revision, Run, hardware_named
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
    copies, results = files_to_copy(project, options.paths, into)
    beside_the_code = [project.config_file, project.folder / "content", into, *copies.values()]
    note = _note(options, _revision(options, beside_the_code), results)
    workers = Workers(options.jobs, printer.progress)
    with _stage(into) as stage:
        for name, original in copies.items():
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, stage / name)

        def load() -> Loaded:
            """The copies are what is checked, since they are what every build will read."""
            text = toml_table(_HEADING, note.model_dump(exclude_defaults=True)) + "\n"
            (stage / SITTING_FILE).write_text(text, "utf-8", newline="\n")
            loader = Loader(project, [stage], strict=options.strict, copied_from=options.paths)
            return _about_originals(loader.load(workers), stage, copies)

        loaded = load()
        if not note.host and (runner := _runner_among(loaded.runs, project)):
            note = note.model_copy(update={"throwaway_host": True})
            loaded = load()
            message = f"the host {quoted(runner)} looks like a throwaway runner, so it is dropped"
            printer.diagnostics([Diagnostic("info", message, "To name the host, pass --host.")])
        if not usable(loaded, printer, keep_going=False):
            return 1
        _check_hardware(loaded.runs, note, printer)
        folder = into / _folder_name(stage, note)
        if os.path.lexists(folder):
            printer.say(f"These files are already in {folder}. Nothing was written.")
            return 0
        printer.diagnostics(_repeats(folder, stage, results))
        stage.rename(folder)
    if any(probes.is_ignored(folder / name) for name in [SITTING_FILE, *results[:20]]):
        message, remedy = "git ignores some of its files", "Commit it with `git add --force`."
        printer.diagnostics([Diagnostic("info", message, remedy, str(folder))])
    printer.say(f"Added {_described(loaded.runs)}:")
    answer(str(folder))
    return 0


def _note(options: Namespace, revision: Revision, results: list[str]) -> SittingNote:
    committed = options.committed_at or revision.committed_at
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    now = datetime.fromtimestamp(int(epoch[:11]), UTC) if epoch.isdecimal() else datetime.now(UTC)
    return SittingNote(
        # Fractions of a second keep quick calls in their order.
        observed_at=(options.observed_at or now).isoformat(),
        revision=revision.name or None,
        committed_at=committed.isoformat() if committed else None,
        host=options.host,
        hardware=options.hardware,
        software=dict(options.software),
        gpus=probes.gpus(),
        cpu=probes.cpu(),
        files=results,
    )


def _revision(options: Namespace, beside_the_code: list[Path]) -> Revision:
    if options.revision == "":
        return Revision()
    repository, asked = options.code or Path(), options.revision or "HEAD"
    found = probes.commit(repository, asked)
    if not found:
        if options.code and not options.revision:
            remedy = "Give the git checkout of the code that was measured, or pass --revision."
            raise refusal("holds no commit", remedy, file=str(options.code))
        return Revision(options.revision or "")
    # A tag or a hash keeps its spelling, but a branch will have moved by tomorrow.
    if found.name.startswith(asked) or probes.commit(repository, f"refs/tags/{asked}"):
        return replace(found, name=asked)
    if not options.revision and probes.is_modified(repository, beside_the_code):
        return replace(found, name=found.name + MODIFIED)
    return found


@contextmanager
def _stage(into: Path) -> Iterator[Path]:
    """A hidden folder, which builds pass over, so that a sitting appears whole or not at all."""
    made = [folder for folder in (into, *into.parents) if not folder.exists()]
    stage = into / f".adding-{uuid.uuid4().hex}"
    stage.mkdir(parents=True)
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        with suppress(OSError):
            for folder in made:
                folder.rmdir()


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


def _repeats(folder: Path, stage: Path, results: list[str]) -> Iterator[Diagnostic]:
    """A harness that failed may have left the last night's output in place."""
    last = max((file.parent for file in folder.parent.glob(f"*/{SITTING_FILE}")), default=stage)
    if last != stage and filecmp.cmpfiles(last, stage, results, shallow=False)[0] == results:
        message = f"holds the very same results as {path_text(last.name)}"
        yield Diagnostic("info", message, "If the benchmark did not run, delete it.", str(folder))


def _described(runs: list[Run]) -> str:
    hosts = {", ".join(filter(None, (run.host.hardware.name, run.host.label))) for run in runs}
    revisions = {name for run in runs if (name := run.revision_name)}
    at = listed(sorted(revisions), 2) or "no known revision"
    return f"{counted(len(runs), 'run')} on {listed(sorted(hosts), 2)} at {at}"
