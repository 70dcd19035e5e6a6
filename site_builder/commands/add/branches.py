"""Results that were timed on another branch than the one that the site follows."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from site_builder.analysis.cohorts.branches import USUAL_BRANCHES, likeliest_branch
from site_builder.commands.add.earlier import Earlier
from site_builder.commands.checkout import has_branch, is_commit_of
from site_builder.diagnostics import Diagnostic
from site_builder.read.sittings import SittingNote


def followed_branch(own: str, configured: str | None, earlier: Earlier, checkout: Path) -> str:
    """As a build will choose it. With no sitting to go by, the checkout's main one."""
    if configured or own in USUAL_BRANCHES:
        return configured or own
    named: Counter[str] = Counter()
    for filed in earlier:
        branch = filed.note.commit_of or filed.note.branch
        if branch in USUAL_BRANCHES:
            return branch
        named.update(filter(None, [branch]))
    if named:
        return likeliest_branch(named)
    return next((name for name in USUAL_BRANCHES if has_branch(checkout, name)), own)


def with_its_commits_branch(note: SittingNote, followed: str, checkout: Path) -> SittingNote:
    """A branch that only carries results has timed the followed branch's own code."""
    if (
        note.branch != followed
        and note.revision
        and is_commit_of(checkout, note.revision, followed)
    ):
        return note.model_copy(update={"commit_of": followed})
    return note


def unranked(note: SittingNote, followed: str) -> Iterator[Diagnostic]:
    if note.branch and followed not in (note.branch, note.commit_of):
        message = (
            f"these runs are of the branch {note.branch}, "
            f"and will not be ranked in a site that follows {followed}"
        )
        remedy = f"To be ranked, time a commit of {followed}, or set `branch` in site.toml."
        yield Diagnostic("info", message, remedy)
