"""`workload_detail`: every run is judged, and only some workloads are published whole.

Of a long sweep's other cohorts, one is made an object for each set of those that are alike in all
but their sizes and figures. It stands for them in counts, and lends them its words.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from site_builder.analysis.alike import alike_cohorts, figures_of, sizes_by_kernel
from site_builder.analysis.checks import kernel_warnings
from site_builder.analysis.cohorts.grouping import in_cohorts
from site_builder.analysis.cohorts.sizes import is_size
from site_builder.analysis.gate.foresight import foresight_of
from site_builder.analysis.history.versions import VersionLog, version_logs
from site_builder.analysis.inventory.kernel_runs import Batch, KernelRuns
from site_builder.analysis.judging import Judged, judge
from site_builder.analysis.kernels import as_objects
from site_builder.analysis.results import Cohort, KernelAnalysis, Result
from site_builder.analysis.summaries import Alike, KernelSummary
from site_builder.analysis.summarising import summarise
from site_builder.analysis.thinning import published_whole
from site_builder.columns import Mask, any_in, grouped
from site_builder.config import Config

# With more sizes than this in one setting, a page has no room for a row each.
_DENSE = 300
# Nor has it with more workloads than this in all, whatever they are.
_VAST = 3_000


class Analysed(NamedTuple):
    published: KernelAnalysis
    summary: KernelSummary
    # Every cohort, if its page has room for them.
    cohorts: Sequence[Cohort]
    # Current failures that are not published whole, each with how many runs it stands for.
    slim_failures: Sequence[tuple[Result, int]]


class _Part(NamedTuple):
    """What was found of a kernel, on all of its machines or on one."""

    analysis: KernelAnalysis
    # The ids of the cohorts that are published whole. None if all are.
    whole: set[str] | None
    # By the id of the cohort that stands for them.
    alike: dict[str, Alike]
    versions: list[VersionLog]
    is_dense: bool
    has_room: bool


def analysed(batch: Batch, config: Config) -> list[Analysed]:
    # A vast sweep goes one machine at a time, which bounds the memory that judging it takes.
    if len(batch.kernels) == 1 and is_vast(batch.kernels[0], config):
        parts = [part for machine in batch.by_machine() for part in _parts(machine, config)]
        return [_summed_up(_joined(parts))]
    return list(map(_summed_up, _parts(batch, config)))


def _is_thinned(kernel: KernelRuns, config: Config) -> bool:
    return 0 < (config.workload_detail or 0) < kernel.workload_count


def is_vast(kernel: KernelRuns, config: Config) -> bool:
    return _is_thinned(kernel, config) and kernel.workload_count > _VAST


def _parts(batch: Batch, config: Config) -> Iterator[_Part]:
    """One for each of its kernels."""
    most = config.workload_detail
    is_thinned = np.array([_is_thinned(kernel, config) for kernel in batch.kernels])
    are_vast = np.array([is_vast(kernel, config) for kernel in batch.kernels])
    table = in_cohorts(batch, by_size=are_vast)
    logs = version_logs(table, config)
    judged = judge(table, config)
    kernel = table.cohorts.kernel
    is_dense = _are_dense(judged, batch.kernels)
    has_room = ~(are_vast | (is_thinned & is_dense))

    is_whole = judged.exists & ~is_thinned[kernel]
    if most and is_thinned.any():
        is_whole |= published_whole(judged, is_thinned[kernel], most)
    is_folded = judged.exists & ~is_whole & ~has_room[kernel]
    sizes = sizes_by_kernel(judged, is_folded)
    alike = alike_cohorts(judged, is_folded, sizes)
    weights = judged.exists.astype(np.intp)
    for cohorts in alike:
        weights[cohorts], weights[cohorts[0]] = 0, len(cohorts)

    whole_ids = set(table.cohorts.ids(is_whole & is_thinned[kernel]))
    figures = figures_of(judged, alike, sizes)
    for at, analysis in enumerate(as_objects(judged, weights)):
        yield _Part(
            analysis,
            whole_ids if is_thinned[at] else None,
            figures,
            [log for log in logs[at] if len(log.versions) > 1],
            is_dense=bool(is_dense[at]),
            has_room=bool(has_room[at]),
        )


def _are_dense(judged: Judged, kernels: Sequence[KernelRuns]) -> Mask:
    """Whether some host has more sizes than a table could show. No setting bears on this."""
    cohorts = judged.table.cohorts
    is_sized = cohorts.workload.like(lambda like: any(is_size(v) for _, v in like.parameters))
    rows = np.flatnonzero(is_sized.where() & judged.exists)
    alike = cohorts.setting.map(lambda own: (own.host, own.protocol.key, own.metric))
    sweeps = grouped(cohorts.kernel[rows], alike.codes[rows])
    return any_in(cohorts.kernel[rows[sweeps.first_rows]], sweeps.sizes > _DENSE, len(kernels))


def _joined(parts: Sequence[_Part]) -> _Part:
    """One vast kernel's, machine after machine."""
    analyses = [part.analysis for part in parts]
    cohorts = tuple(chain.from_iterable(analysis.cohorts for analysis in analyses))
    analysis = replace(
        analyses[0],
        cohorts=cohorts,
        timelines=tuple(chain.from_iterable(analysis.timelines for analysis in analyses)),
        warnings=kernel_warnings(cohorts),
        compacted=sum(analysis.compacted for analysis in analyses),
        compacted_failures=tuple(chain.from_iterable(a.compacted_failures for a in analyses)),
    )
    alike, earlier = {}, 0
    for part in parts:
        for first_id, others in part.alike.items():
            alike[first_id] = replace(others, places=others.places + earlier)
        earlier += sum(cohort.weight for cohort in part.analysis.cohorts)
    return _Part(
        analysis,
        {cohort_id for part in parts for cohort_id in part.whole or ()},
        alike,
        [log for part in parts for log in part.versions],
        is_dense=any(part.is_dense for part in parts),
        has_room=False,
    )


def _summed_up(part: _Part) -> Analysed:
    analysis, whole = part.analysis, part.whole
    summary = summarise(analysis, whole, part.alike, is_dense=part.is_dense)
    summary = replace(summary, versions=part.versions, foresight=foresight_of(analysis))
    every = analysis.cohorts if part.has_room else ()
    if whole is None:
        return Analysed(analysis, summary, every, ())
    published = replace(
        analysis,
        cohorts=tuple([cohort for cohort in analysis.cohorts if cohort.id in whole]),
        timelines=tuple([line for line in analysis.timelines if line.cohort_id in whole]),
    )
    slim = (cohort for cohort in analysis.cohorts if not (cohort.id in whole or cohort.outdated))
    failures = [(result, cohort.weight) for cohort in slim for result in cohort.failed]
    return Analysed(published, summary, every, failures)
