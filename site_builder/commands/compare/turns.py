"""Times two revisions in turns, and files each sitting as `add` does."""

import io
import shlex
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from site_builder import git
from site_builder.commands import add
from site_builder.commands.compare.copies import copy_beside
from site_builder.commands.compare.processes import cleaning_up, run_in
from site_builder.commands.printer import Printer
from site_builder.config import Project
from site_builder.diagnostics import Diagnostic, InputError, refusal
from site_builder.model import MODIFIED
from site_builder.validation import quoted

_SITTINGS = 5


class _Side(NamedTuple):
    # As the user called it.
    name: str
    revision: str
    # Where the command runs, in this side's copy of the code.
    folder: Path
    sittings: Path


@contextmanager
def timed_in_turns(options: Namespace, project: Project, printer: Printer) -> Iterator[list[Path]]:
    """The folders of the old side's sittings and the new side's, which last as long as this."""
    repository = _repository()
    names = options.since, options.until
    commits = [_commit(name, repository) if name else None for name in names]
    with cleaning_up() as cleanup:
        scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="site-build-")))
        # So that the stages and locks of `add` go with it.
        cleanup.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
        tempfile.tempdir = str(scratch)
        sides = []
        for name, commit, role in zip(names, commits, ("old", "new"), strict=True):
            name = name or "the working tree"
            printer.say(f"Checking out {name}.")
            sides.append(_side(name, repository, commit, scratch / role, cleanup))
        old, new = sides
        if old.revision == new.revision:
            message = f"{old.name} and {new.name} are the same code, so any difference is noise"
            printer.diagnostics([Diagnostic("info", message, "")])
        sittings = options.sittings or _SITTINGS
        for number in range(1, sittings + 1):
            # Each goes first in turn, so that the machine's drift falls on both alike.
            for side in (old, new) if number % 2 else (new, old):
                started = time.monotonic()
                with tempfile.TemporaryDirectory() as folder:
                    _run_the_command(options.run, side, Path(folder, "results"))
                    _file(Path(folder), side, number, options, project)
                took = f"{time.monotonic() - started:.1f} s"
                printer.say(f"Timed {side.name}: rerun {number} of {sittings}, {took}.")
        yield [old.sittings, new.sittings]


def _repository() -> Path:
    if top := git.output(Path(), "rev-parse", "--show-toplevel"):
        return Path(top)
    remedy = "Run it inside your project's checkout, where `git status` works."
    raise refusal("--run needs a git repository, and git finds none here", remedy)


def _commit(name: str, repository: Path) -> str:
    if commit := git.commit_named(name, repository):
        return commit
    remedy = "Give a branch, tag or commit. A shallow clone may have to fetch it first."
    raise refusal(f"git knows no revision {quoted(name)} here", remedy)


def _side(
    name: str, repository: Path, commit: str | None, sittings: Path, cleanup: ExitStack
) -> _Side:
    copy = copy_beside(repository, commit, cleanup)
    inside = Path.cwd().resolve().relative_to(repository.resolve())
    if not (copy / inside).is_dir():
        remedy = "Run this from a folder that both revisions have."
        raise refusal(f"{name} has no folder {inside}", remedy)
    # Named now, since the command may change the copy.
    is_edited = not commit and git.output(copy, "status", "--porcelain")
    revision = git.commit_named("HEAD", copy) + (MODIFIED if is_edited else "")
    return _Side(name, revision, copy / inside, sittings)


def _run_the_command(command: str, side: _Side, results: Path) -> None:
    results.mkdir()
    ended = run_in(side.folder, command.replace("{results}", shlex.quote(str(results))))
    if ended.status:
        how = f"status {ended.status}" if ended.status > 0 else f"signal {-ended.status}"
        remedy = (
            f"It ran in a fresh copy of {side.name}, so it must build what it times. "
            "Give the full path of any file that the copy lacks."
        )
        message = f"the command failed on {side.name}, with {how}"
        raise refusal(message, f"{ended.output}\n{remedy}")
    if not any(path.is_file() and path.stat().st_size for path in results.rglob("*")):
        remedy = "Have it write into the folder {results}, as in `./bench > {results}/out.csv`."
        raise refusal(f"the command wrote no results on {side.name}", f"{ended.output}\n{remedy}")


def _file(folder: Path, side: _Side, number: int, options: Namespace, project: Project) -> None:
    """As `site-build add results` would in `folder`, so that the same rules match its files."""
    # Into an empty folder, or a figure that came twice would be taken for one filed before.
    into = folder / "filed"
    unsaid = dict.fromkeys(("host", "committed_at", "observed_at"))
    adding = Namespace(
        **vars(options) | unsaid,
        paths=[Path("results")],
        into=into,
        code=side.folder,
        revision=side.revision,
        branch="",
        ran=options.run,
        software=[],
    )
    adding.config = project.config_file.resolve() if project.config_file.exists() else None
    message = f"what the command wrote on {side.name} cannot be read"
    remedy = "Run it by hand, and then `site-build check` or `site-build setup` on its files."
    unread = Diagnostic("error", message, remedy)
    try:
        # Its notices come once, when all the sittings are read.
        with chdir(folder), redirect_stdout(io.StringIO()), Printer("text", quiet=True) as errors:
            status = add.run(adding, errors)
    except InputError as error:
        raise InputError(*error.diagnostics, unread) from None
    if status:
        raise InputError(unread)
    (sitting,) = into.glob("[!.]*")
    side.sittings.mkdir(exist_ok=True)
    sitting.rename(side.sittings / str(number))
