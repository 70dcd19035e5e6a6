"""`site-build add`: files a harness's output as a new sitting, and notes what it leaves unsaid."""

import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from site_builder.commands import probes
from site_builder.commands.add import branches
from site_builder.commands.add.code import file_the_code
from site_builder.commands.add.draft import Draft
from site_builder.commands.add.earlier import Earlier
from site_builder.commands.add.files import files_to_copy
from site_builder.commands.add.stage import staged
from site_builder.commands.checkout import Code, is_ignored, measured_code
from site_builder.commands.printer import Printer, answer
from site_builder.commands.reporting import usable
from site_builder.config import DEFAULT_RECORDS, Project, open_project
from site_builder.diagnostics import Diagnostic, errors, escalate, refusal
from site_builder.model import Runs, hardware_named
from site_builder.privacy import HIDDEN, looks_secret, public_name
from site_builder.read import cleaning
from site_builder.read.decode.dates import moment
from site_builder.read.loader import Loaded, Loader
from site_builder.read.lookalikes import throwaway_prefix
from site_builder.read.sittings import SITTING_FILE, SittingNote
from site_builder.units import counted, listed
from site_builder.validation import quoted
from site_builder.workers import Workers


def run(options: Namespace, printer: Printer) -> int:
    project = open_project(options.config)
    into = options.into or project.folder / DEFAULT_RECORDS
    originals, results = files_to_copy(project, options.paths, into)
    beside = [project.config_file, project.folder / "content", into, *originals.values()]
    note = _note(options, measured_code(options.code, options.revision, into, beside), results)
    workers = Workers(options.jobs, printer.progress)
    with staged(originals, into) as stage:

        def load() -> Loaded:
            loader = Loader(
                project, [stage.folder], strict=options.strict, copied_from=options.paths
            )
            return stage.about_originals(loader.load(workers))

        earlier = Earlier(into)
        note, said = _on_its_branch(note, options, project, earlier)
        draft = Draft(stage, note, project, load)
        if not note.host and (runner := _runner_among(draft.loaded.runs, project)):
            draft.amend(throwaway_host=True)
            message = (
                f"the machine {quoted(runner)} looks like a throwaway runner, so it is dropped"
            )
            said.append(Diagnostic("info", message, "To name the machine, pass --host."))
        if not errors(draft.loaded.diagnostics):
            news = draft.keep_what_is_new(earlier)
            if draft.is_empty:
                printer.diagnostics(news)
                printer.say(f"These files are already in {into}. Nothing was written.")
                return 0
            said += news
        said += draft.too_large()
        loaded, note = draft.loaded, draft.note
        loaded.diagnostics.extend(escalate(said) if options.strict else said)
        if not usable(loaded, printer, keep_going=False):
            return 1
        _check_hardware(loaded.runs, note, printer)
        printer.diagnostics([*draft.scrub(), *_older_than_the_code(loaded.runs, note)])
        checkout = options.code or Path()
        unfiled = file_the_code(stage, loaded.results, project.config, options.paths, checkout)
        printer.diagnostics(list(unfiled))
        folder = into / stage.sitting_name(note)
        if os.path.lexists(folder):
            printer.say(f"These files are already in {folder}. Nothing was written.")
            return 0
        stage.file_as(folder)
    if any(is_ignored(folder / name) for name in [SITTING_FILE, *note.files[:20]]):
        message, remedy = "git ignores some of its files", "Commit it with `git add --force`."
        printer.diagnostics([Diagnostic("info", message, remedy, str(folder))])
    printer.say(f"Added {_described(loaded.runs)}:")
    answer(str(folder))
    return 0


def _note(options: Namespace, code: Code, results: list[str]) -> SittingNote:
    """It is filed too, so it holds each name as a build would publish it."""
    committed = options.committed_at or code.committed_at
    branch = code.branch if options.branch is None else options.branch
    return SittingNote(
        # Fractions of a second keep quick calls in their order.
        observed_at=(options.observed_at or probes.now()).isoformat(),
        revision=code.revision and public_name(code.revision),
        subject=cleaning.subject(code.subject) or None,
        committed_at=committed.isoformat() if committed else None,
        branch=public_name(branch) if branch else None,
        tags=list(map(public_name, code.tags)),
        command=cleaning.command(options.ran or "") or None,
        host=options.host and public_name(options.host),
        hardware=options.hardware and public_name(options.hardware),
        software={
            public_name(name): HIDDEN if looks_secret(name) else public_name(version)
            for name, version in options.software
        },
        gpus=probes.gpus(),
        cpu=probes.cpu(),
        files=results,
    )


def _on_its_branch(
    note: SittingNote, options: Namespace, project: Project, earlier: Earlier
) -> tuple[SittingNote, list[Diagnostic]]:
    if not note.branch:
        return note, []
    checkout = options.code or Path()
    followed = branches.followed_branch(note.branch, project.config.branch, earlier, checkout)
    if options.branch is None:
        note = branches.with_its_commits_branch(note, followed, checkout)
    return note, list(branches.unranked(note, followed))


def _older_than_the_code(runs: Runs, note: SittingNote) -> Iterator[Diagnostic]:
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
        remedy = "If they are of other code, delete the new folder and add them with --revision."
        yield Diagnostic("info", message, remedy)


def _runner_among(runs: Runs, project: Project) -> str | None:
    """A label that no other night will have, unless site.toml already deals with it."""
    config = project.config
    labels = {run.host.label for run in runs.likes} - {rule.host for rule in config.source}
    runners = (label for label in sorted(labels) if throwaway_prefix(label) is not None)
    return next((r for r in runners if not config.alias_key(r)), None)


def _check_hardware(runs: Runs, note: SittingNote, printer: Printer) -> None:
    if len(note.gpus) > 1 and any(r.measurement and not r.host.hardware.known for r in runs.likes):
        message = f"the files name no device, and this machine has {listed(list(note.gpus))}"
        raise refusal(message, "Say which one ran them with --hardware.")
    devices = {run.host.hardware.id for run in runs.likes}
    if note.hardware and hardware_named(note.hardware).id not in devices:
        message = "--hardware has no effect, because the files name their own"
        remedy = "To rename a device that files name, give it an alias under [hardware]."
        printer.diagnostics([Diagnostic("info", message, remedy)])
    if note.gpus or note.hardware:
        return
    for tool in filter(shutil.which, ("nvidia-smi", "amd-smi")):
        remedy = f"If a GPU ran these, give it as `hardware` in the new folder's {SITTING_FILE}."
        printer.diagnostics([Diagnostic("info", f"{tool} is installed but named no GPU", remedy)])


def _described(runs: Runs) -> str:
    likes = runs.likes
    hosts = {", ".join(filter(None, (run.host.hardware.name, run.host.label))) for run in likes}
    revisions = {name for run in likes if (name := run.revision_name)}
    at = listed(sorted(revisions), 2) or "no known revision"
    return f"{counted(len(runs), 'run')} on {listed(sorted(hosts), 2)} at {at}"
