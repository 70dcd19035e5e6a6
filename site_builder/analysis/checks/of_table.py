"""Runs the checks of runs and of code over a table, once for each distinct case."""

from operator import add

import numpy as np
from msgspec.structs import replace

from site_builder.analysis.checks.of_code import code_warnings
from site_builder.analysis.checks.of_runs import run_warnings
from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.peaks.checks import above_peak
from site_builder.analysis.peaks.share import peak_share, states_work
from site_builder.analysis.results import PeakShare, Timeline, measured
from site_builder.columns import Coded, Mask, combined, grouped, values_in
from site_builder.model import WRONG_OUTPUT, Workload
from site_builder.published.warning import EvidenceWarning

Warnings = Coded[tuple[EvidenceWarning, ...]]


def of_figures(table: CohortTable, shown: Mask) -> tuple[Warnings, Coded[PeakShare | None]]:
    """With each run's share of the peak."""
    runs, rows = table.runs, shown & table.runs.is_timed
    flagged = runs.details.map(lambda details: details.flagged)
    columns = table.figures.estimate, flagged, runs.metric
    warnings = combined(run_warnings, *(column[rows] for column in columns))
    peak, beyond = _peaks(table, rows & may_have_peak(table))
    return joined(warnings.spread(rows, len(table), ()), beyond), peak


def may_have_peak(table: CohortTable) -> Mask:
    return table.runs.details.where(states_work) | table.higher_is_better


def _peaks(table: CohortTable, marked: Mask) -> tuple[Coded[PeakShare | None], Warnings]:
    rows = np.flatnonzero(marked)
    peaks, warnings = [], []
    for result, setting in zip(table.results(rows), table.setting.at(rows), strict=True):
        device = setting.host.peaks
        peak = peak_share(result.run, measured(result).value, setting.metric, device)
        beyond = peak and above_peak(replace(result, peak=peak), setting.metric, device)
        peaks.append(peak)
        warnings.append((beyond,) if beyond else ())
    return (
        Coded.filled(None, len(table)).appended(rows, peaks),
        Coded.of(warnings).spread(rows, len(table), ()),
    )


def of_code(
    table: CohortTable, has_value: Mask, timeline: Coded[Timeline | None], still_counts: Mask
) -> Warnings:
    """What other sittings and other workloads say of the runs that `has_value` marks."""
    columns = timeline, _wrong_on(table, still_counts)
    warnings = combined(code_warnings, *(column[has_value] for column in columns))
    return warnings.spread(has_value, len(table), ())


def _wrong_on(table: CohortTable, still_counts: Mask) -> Coded[tuple[Workload, ...]]:
    """Where each implementation was wrong when last timed, since dropping a shape mends nothing."""
    is_wrong = table.runs.status.where(lambda status: status in WRONG_OUTPUT)
    is_wrong |= table.gross_error.where()
    has_several = np.array([kernel.workload_count > 1 for kernel in table.kernels])
    rows = np.flatnonzero(is_wrong & still_counts & has_several[table.kernel])
    machine = table.setting.map(lambda setting: setting.host.machine)
    code = grouped(table.kernel, machine, table.name)
    workload = table.cohorts.workload[table.cohort[rows]].made()
    workloads = values_in(code.of_row[rows], workload, len(code.first_rows))
    return Coded.of(map(tuple, workloads))[code.of_row]


def joined(first: Warnings, second: Warnings) -> Warnings:
    return combined(add, first, second)
