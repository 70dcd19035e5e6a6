"""`workload_detail`: every run is judged, and only some workloads are published whole.

Of a long sweep's other cohorts, one is made an object for each set of those that are alike in all
but their sizes and figures. It stands for them in counts, and lends them its words.
"""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from site_builder.analysis.alike import alike_cohorts, figures_of
from site_builder.analysis.cohorts.grouping import in_cohorts
from site_builder.analysis.cohorts.sizes import is_size, order_of_size
from site_builder.analysis.history.versions import version_logs
from site_builder.analysis.inventory.kernel_runs import Batch, KernelRuns
from site_builder.analysis.judging import Judged, judge
from site_builder.analysis.kernels import as_objects
from site_builder.analysis.results import Cohort, KernelAnalysis
from site_builder.analysis.summaries import KernelSummary
from site_builder.analysis.summarising import summarise
from site_builder.columns import Ints, Mask, any_in, grouped, members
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


def _is_thinned(kernel: KernelRuns, config: Config) -> bool:
    return 0 < (config.workload_detail or 0) < len(kernel.workloads)


def is_vast(kernel: KernelRuns, config: Config) -> bool:
    return _is_thinned(kernel, config) and len(kernel.workloads) > _VAST


def analysed(batch: Batch, config: Config) -> list[Analysed]:
    most = config.workload_detail
    is_thinned = np.array([_is_thinned(kernel, config) for kernel in batch.kernels])
    are_vast = np.array([is_vast(kernel, config) for kernel in batch.kernels])
    table = in_cohorts(batch, by_size=are_vast)
    logs = version_logs(table, config)
    judged = judge(table, config)
    kernel = judged.table.cohorts.kernel
    is_dense = _are_dense(judged, batch.kernels)
    has_room = ~(are_vast | (is_thinned & is_dense))

    is_whole = judged.exists & ~is_thinned[kernel]
    if most and is_thinned.any():
        is_whole |= _published_whole(judged, is_thinned[kernel], most)
    alike = alike_cohorts(judged, judged.exists & ~is_whole & ~has_room[kernel])
    weights = judged.exists.astype(np.intp)
    for cohorts in alike:
        weights[cohorts], weights[cohorts[0]] = 0, len(cohorts)

    whole_ids = set(judged.table.cohorts.ids(is_whole & is_thinned[kernel]))
    figures = figures_of(judged, alike)
    results = []
    for at, analysis in enumerate(as_objects(judged, weights)):
        whole = whole_ids if is_thinned[at] else None
        summary = summarise(analysis, whole, figures, is_dense=bool(is_dense[at]))
        summary = replace(summary, versions=[log for log in logs[at] if len(log.versions) > 1])
        every = analysis.cohorts if has_room[at] else ()
        results.append(Analysed(_thinned(analysis, whole), summary, every))
    return results


def _are_dense(judged: Judged, kernels: Sequence[KernelRuns]) -> Mask:
    """Whether some host has more sizes than a table could show. No setting bears on this."""
    cohorts = judged.table.cohorts
    is_sized = cohorts.workload.where(lambda own: any(is_size(v) for _, v in own.parameters))
    rows = np.flatnonzero(is_sized & judged.exists)
    alike = cohorts.setting.map(lambda own: (own.host, own.protocol.key, own.metric))
    sweeps = grouped(cohorts.kernel[rows], alike.codes[rows])
    return any_in(cohorts.kernel[rows[sweeps.first_rows]], sweeps.sizes > _DENSE, len(kernels))


def _published_whole(judged: Judged, is_thinned: Mask, most: int) -> Mask:
    """Besides an even spread of workloads: every change, failure and unranked run."""
    table, history = judged.table, judged.history
    needs_telling = (judged.is_shown & ~table.runs.is_timed) | judged.exclusion.where()
    needs_telling |= history.timeline.where(lambda timeline: timeline and timeline.changes)
    is_whole = any_in(table.cohort, needs_telling, table.cohort_count)
    is_whole[_evenly_spread(judged, np.flatnonzero(is_thinned), most)] = True
    # A timeline's points link to their cohorts, under whatever software.
    for timeline, end in zip(history.timelines, table.cohort[history.ends], strict=True):
        if is_whole[end]:
            is_whole[table.cohort[[point.row for point in timeline.points]]] = True
    return is_whole & judged.exists


def _evenly_spread(judged: Judged, rows: Ints, most: int) -> Ints:
    """Of these cohorts, those of `most` workloads of each kernel and machine."""
    cohorts = judged.table.cohorts
    workload = cohorts.workload[rows]
    machine = cohorts.setting[rows].map(lambda setting: setting.host.machine)
    sweep = grouped(cohorts.kernel[rows], machine).of_row
    measured = grouped(sweep, workload.map(lambda own: own.key))
    firsts = measured.first_rows
    is_chosen = np.zeros(len(rows), bool)
    for in_order in members(sweep, firsts[np.argsort(order_of_size(workload)[firsts])]):
        steps = np.arange(min(most, len(in_order)))
        if len(in_order) > most:
            steps = steps * (len(in_order) - 1) // max(most - 1, 1)
        is_chosen[np.array(in_order)[steps]] = True
    return rows[measured.beside(is_chosen)]


def _thinned(analysis: KernelAnalysis, whole: Container[str] | None) -> KernelAnalysis:
    if whole is None:
        return analysis
    return replace(
        analysis,
        cohorts=tuple([cohort for cohort in analysis.cohorts if cohort.id in whole]),
        timelines=tuple([own for own in analysis.timelines if own.cohort_id in whole]),
    )
