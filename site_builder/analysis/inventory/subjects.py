"""Gives a revision one subject, so that a run which lacks it is not taken for other code."""

import dataclasses

from msgspec.structs import replace

from site_builder.analysis.inventory.run_table import RunTable
from site_builder.columns import combined


def with_one_subject_each(runs: RunTable) -> RunTable:
    """Within a kernel, since two kernels may each have a "v2". The last that was read counts."""
    bare = runs.revision.map(lambda revision: revision and replace(revision, subject=""))
    if len(bare.values) == len(runs.revision.values):
        return runs
    code = combined(lambda *pair: pair, runs.kernel, bare)
    has_subject = runs.revision.where(lambda revision: revision and revision.subject)
    described = dict(zip(code.at(has_subject), runs.revision.at(has_subject), strict=True))
    return dataclasses.replace(runs, revision=code.map(lambda own: described.get(own, own[1])))
