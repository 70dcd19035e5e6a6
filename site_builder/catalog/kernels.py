"""Judges one kernel."""

from collections.abc import Sequence

from site_builder.catalog.cohorts import cohorts_of
from site_builder.catalog.directory import KernelRuns
from site_builder.catalog.ranking import rank
from site_builder.catalog.results import KernelReport
from site_builder.catalog.verdicts import verdict
from site_builder.catalog.warnings import cohort_warnings, kernel_warnings, run_warnings


def judge(kernel: KernelRuns, baselines: Sequence[str]) -> KernelReport:
    cohorts = cohorts_of(kernel)
    for cohort in cohorts:
        rank(cohort, baselines)
        cohort.verdict = verdict(cohort)
        cohort.warnings = cohort_warnings(cohort)
        for entry in cohort.entries:
            if entry.estimate:
                entry.warnings = run_warnings(entry.estimate, cohort.metric)
    return KernelReport(kernel.id, kernel.kernel, cohorts, kernel_warnings(cohorts))
