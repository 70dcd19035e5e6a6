"""Gives runs the time, revision and sitting that their file leaves to a rule or to `add`."""

from datetime import datetime

from msgspec.structs import replace

from site_builder.identity import path_text
from site_builder.model import MODIFIED, Revision, Run, Runs, revision_of
from site_builder.read.cleaning import name, publishable
from site_builder.read.rules import Applied
from site_builder.read.stamps import moment_in_name


def dated(runs: Runs, applied: Applied) -> Runs:
    """The most particular word wins: the file's, its name's, its sitting's, and then a rule's."""
    rule, sitting = applied.rule, applied.file.sitting
    steps: list[tuple[datetime | None, Revision | None, str]] = []
    if sitting:
        label = path_text(sitting.folder.rpartition("/")[2])
        steps.append((sitting.observed_at, sitting.revision, label))
    if rule.observed_at or rule.revision or rule.committed_at or rule.sitting:
        observed, committed = (
            moment_in_name(text, rule.dates) if text else None
            for text in (rule.observed_at, rule.committed_at)
        )
        revision = revision_of(rule.revision, committed)
        steps.append((observed, revision, "" if sitting else rule.sitting or ""))
    for step in reversed(steps) if steps and applied.dated_by_name else steps:
        runs = _filled(runs, *step)
    branch = name(rule.branch or (sitting.branch if sitting else ""))
    tags = tuple(map(name, filter(None, (rule.tag, *(sitting.tags if sitting else ())))))
    noted = sitting and sitting.revision and sitting.revision.name

    def named(run: Run) -> Run:
        # A file may hold other commits than the one that it was added at.
        if (
            noted
            and run.revision_name
            and not (applied.dated_by_name or run.is_at(noted.removesuffix(MODIFIED)))
        ):
            return run
        return replace(run, branch=run.branch or branch, tags=tags)

    return runs.with_likes(list(map(named, runs.likes))) if branch or tags else runs


def _filled(runs: Runs, observed: datetime | None, revision: Revision | None, label: str) -> Runs:
    revision = revision and publishable(revision)
    several = label and _holds_several_sittings(runs)

    def sitting_of(run: Run) -> str:
        if not label or (several and not run.sitting):
            return run.sitting
        # Every night's file may count its own sittings from 1.
        return name(f"{label}/{run.sitting}" if several else label)

    likes = [
        replace(
            run,
            observed_at=run.observed_at or observed,
            revision=_joined(run.revision, revision),
            sitting=sitting_of(run),
        )
        for run in runs.likes
    ]
    return runs.with_likes(likes)


def _holds_several_sittings(runs: Runs) -> bool:
    """Whether it times one thing on several occasions. Rows may differ in time without that."""
    if len({(run.sitting, run.observed_at, run.revision) for run in runs.likes}) < 2:
        return False
    occasions: dict[object, object] = {}
    for run in runs:
        what = run.kernel, run.workload, run.host, run.protocol, run.metric, run.implementation
        occasion = run.sitting, run.observed_at, run.revision
        if occasions.setdefault(what, occasion) != occasion:
            return True
    return False


def _joined(stated: Revision | None, given: Revision | None) -> Revision | None:
    """One commit's date is never lent to another."""
    if not stated or not given:
        return stated or given
    short, long = sorted((stated.name, given.name), key=len)
    if short == long or not short or (len(short) >= 7 and long.startswith(short)):
        return replace(
            stated,
            name=stated.name or given.name,
            committed_at=stated.committed_at or given.committed_at,
            subject=stated.subject or given.subject,
        )
    return stated
