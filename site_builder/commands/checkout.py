"""Asks git which code was measured."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from site_builder import git
from site_builder.diagnostics import refusal
from site_builder.model import MODIFIED

_MOST_COMMITS_OF_RESULTS = 2_000
_DATE_AND_SUBJECT = ("--no-patch", "--no-show-signature", "--encoding=UTF-8", "--format=%ct %s")

_NO_CODE = (".md", ".svg", ".png")


class Code(NamedTuple):
    revision: str | None = None
    committed_at: datetime | None = None
    branch: str | None = None
    tags: Sequence[str] = ()
    subject: str = ""


def measured_code(
    checkout: Path | None, asked: str | None, records: Path, beside: Sequence[Path]
) -> Code:
    """`beside` are the files and folders that are no part of the code."""
    folder = checkout or Path()
    head = git.commit_named(asked or "HEAD", folder) if asked != "" else None
    if not head:
        if asked is None:
            _refuse_if_unreadable(folder, required=bool(checkout))
        return Code(asked or None)
    commit = head if asked else _before_the_results(folder, head, records)
    shown = git.output(folder, "show", *_DATE_AND_SUBJECT, commit)
    seconds, _, subject = shown.partition(" ")
    tags = git.output(folder, "tag", "--points-at", head, "--points-at", commit).split()
    name = commit
    # A tag or a hash keeps its spelling, but a branch will have moved by tomorrow.
    if asked and (commit.startswith(asked) or asked in tags):
        name = asked
    elif not asked and _is_modified(folder, beside):
        name += MODIFIED
    branch = _branch(folder) if head == git.commit_named("HEAD", folder) else None
    committed_at = datetime.fromtimestamp(int(seconds), UTC)
    return Code(name, committed_at, branch, sorted(set(tags)), subject)


def _refuse_if_unreadable(folder: Path, *, required: bool) -> None:
    """In a container, git refuses a checkout that another user owns."""
    above = (folder.resolve(), *folder.resolve().parents)
    top = next((place for place in above if (place / ".git").exists()), None)
    if top and not git.output(folder, "rev-parse", "--git-dir"):
        raise refusal(
            "git is missing, or refuses this checkout, so the revision is not known",
            'If `git status` says "dubious ownership", do as it advises. Or pass --revision.',
            file=str(folder),
        )
    if required:
        remedy = "Give the git checkout of the code that was measured, or pass --revision."
        raise refusal("holds no commit", remedy, file=str(folder))


def _before_the_results(folder: Path, head: str, records: Path) -> str:
    """A commit that only adds results is no new revision of the code."""
    top = Path(git.output(folder, "rev-parse", "--show-toplevel"))
    if not records.resolve().is_relative_to(top):
        return head
    inside = records.resolve().relative_to(top).as_posix()
    log = ("rev-list", "--first-parent", f"--max-count={_MOST_COMMITS_OF_RESULTS}", head)
    of_results = set(git.output(top, *log, "--", f":(literal){inside}").split())
    of_code = set(git.output(top, *log, "--", ".", f":(exclude,literal){inside}").split())
    return next(
        (c for c in git.output(top, *log).split() if c in of_code or c not in of_results), head
    )


def _branch(folder: Path) -> str | None:
    """GitHub checks a pull request out with no branch."""
    on_github = git.commit_named("HEAD", folder) == os.environ.get("GITHUB_SHA")
    own = git.output(folder, "symbolic-ref", "--quiet", "--short", "HEAD")
    return own or (os.environ.get("GITHUB_HEAD_REF") if on_github else None) or None


def _is_modified(folder: Path, apart_from: Sequence[Path]) -> bool:
    """Whether tracked code differs from the commit. `show` rewrites a README and its figure."""
    top = Path(git.output(folder, "rev-parse", "--show-toplevel"))
    names = git.names(top, "diff", "--name-only", "--no-relative", "HEAD")
    others = [path.resolve() for path in apart_from]
    code = (top / name for name in names if not name.lower().endswith(_NO_CODE))
    return any(not any(map(path.is_relative_to, others)) for path in code)


def has_branch(checkout: Path, branch: str) -> bool:
    return bool(_tips(checkout, branch))


def is_commit_of(checkout: Path, revision: str, branch: str) -> bool:
    """Whether the branch itself once stood there. A commit that it merged was other code."""
    if not (commit := git.commit_named(revision, checkout)):
        return False
    lines = (
        git.output(checkout, "rev-list", "--first-parent", tip, "--not", f"{commit}^@")
        for tip in _tips(checkout, branch)
    )
    return any(commit in line.split() for line in lines)


def _tips(checkout: Path, branch: str) -> list[str]:
    """Here and on each remote, since a clone may never have checked it out."""
    refs = (f"refs/heads/{branch}", f"refs/remotes/*/{branch}")
    return git.output(checkout, "for-each-ref", "--format=%(objectname)", *refs).split()


def is_ignored(path: Path) -> bool:
    return bool(git.output(path.parent, "check-ignore", "--", path.name))
