"""Gives a revision one subject, so that a run which lacks it is not taken for other code."""

from msgspec.structs import replace

from site_builder.model import Kernel, Revision, Run


def with_one_subject_each(runs: list[Run]) -> list[Run]:
    """Within a kernel, since two kernels may each have a "v2". The last that was read counts."""
    revisions = {run.revision for run in runs}
    bare = {revision: replace(revision, subject="") for revision in revisions if revision}
    if len(set(bare.values())) == len(bare):
        return runs
    described: dict[tuple[Kernel, Revision], Revision] = {
        (run.kernel, bare[run.revision]): run.revision
        for run in runs
        if run.revision and run.revision.subject
    }
    return [
        replace(run, revision=described.get((run.kernel, bare[run.revision]), run.revision))
        if run.revision
        else run
        for run in runs
    ]
