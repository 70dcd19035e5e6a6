"""Which cohorts are published whole, of a kernel with more workloads than `workload_detail`."""

import numpy as np

from site_builder.analysis.cohorts.sizes import order_of_size
from site_builder.analysis.judging import Judged
from site_builder.columns import Ints, Mask, any_in, grouped, parts_of
from site_builder.model import WRONG_OUTPUT


def published_whole(judged: Judged, is_thinned: Mask, most: int) -> Mask:
    """Every change, and an even spread each of workloads, of wrong outputs and of other trouble.

    So neither passes nor crashes, however many, crowd out a wrong output.
    """
    table, history = judged.table, judged.history
    is_wrong = table.runs.status.where(lambda status: status in WRONG_OUTPUT)
    is_wrong = judged.is_shown & (is_wrong | table.gross_error.where())
    has_no_rank = (judged.is_shown & ~table.runs.is_timed) | judged.exclusion.where()
    has_changed = history.timeline.where(lambda timeline: timeline and timeline.changes)

    is_whole = any_in(table.cohort, has_changed, table.cohort_count)
    is_whole[_evenly_spread(judged, np.flatnonzero(is_thinned), most)] = True
    for runs in (is_wrong, has_no_rank):
        in_trouble = is_thinned & any_in(table.cohort, runs, table.cohort_count)
        is_whole[_evenly_spread(judged, np.flatnonzero(in_trouble), most)] = True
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
    measured = grouped(sweep, workload.key)
    firsts = measured.first_rows
    is_chosen = np.zeros(len(rows), bool)
    for in_order in parts_of(sweep, firsts[np.argsort(order_of_size(workload)[firsts])]):
        steps = np.arange(min(most, len(in_order)))
        if len(in_order) > most:
            steps = steps * (len(in_order) - 1) // max(most - 1, 1)
        is_chosen[in_order[steps]] = True
    return rows[measured.beside(is_chosen)]
