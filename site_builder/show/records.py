"""The rows of the CSV and the JSON. They have every figure, whatever `--as` says."""

from collections.abc import Iterator, Sequence

from site_builder.analysis.cohorts.verdicts import STATUS_WORDS, why_it_failed
from site_builder.analysis.peaks.share import achieved_rates
from site_builder.analysis.results import Cohort, Result, measured
from site_builder.analysis.summaries import CohortSummary
from site_builder.analysis.worklog import Entry, Worklog
from site_builder.pages.result_tables.by_workload import showings_in
from site_builder.show.report import Record


def workload_records(
    kernel_name: str, cohorts: Sequence[tuple[Cohort, CohortSummary]], names: Sequence[str]
) -> Iterator[Record]:
    for cohort, summary in cohorts:
        for showing in showings_in(cohort, summary, names):
            outcome, result = showing.outcome, showing.result
            warnings = (*cohort.warnings, *result.warnings) if result else ()
            yield {
                **_where(kernel_name, cohort),
                "implementation": showing.name,
                "revision": result.run.revision_name if result else None,
                "status": showing.status,
                "reason": showing.reason or None,
                **_figures(result, cohort),
                "verdict": cohort.verdict.kind,
                "place": outcome.place if outcome else None,
                "behind": outcome.behind if outcome else None,
                "baseline": cohort.baseline.name if cohort.baseline else None,
                "speedup": outcome.speedup if outcome else None,
                "against_baseline": outcome.kind if outcome and outcome.speedup else None,
                "doubts": [w.message for w in warnings if w.severity != "note"],
            }


def revision_records(kernel_name: str, worklog: Worklog) -> Iterator[Record]:
    for entry in worklog.entries:
        result, last, reference = entry.result, entry.against_last, entry.against_reference
        yield {
            **_where(kernel_name, worklog.cohort),
            "implementation": entry.implementation,
            "revision": entry.run.revision_name,
            "subject": entry.run.subject,
            "tags": entry.tags,
            "status": _status(entry),
            "reason": why_it_failed(result) if result and not entry.value else None,
            **_figures(result if entry.value else None, worklog.cohort),
            "sittings": entry.sittings,
            "gain": last.ratio if last else None,
            "gain_verdict": last.kind if last else None,
            "baseline": worklog.baseline,
            "reference_value": entry.reference.value if entry.reference else None,
            "speedup": reference.ratio if reference else None,
            "speedup_verdict": reference.kind if reference else None,
            "correct_on": entry.correct,
            "wrong_on": [workload.label for workload in entry.wrong],
            "failed_on": [workload.label for workload in entry.failed],
            "doubts": entry.doubts,
        }


def _status(entry: Entry) -> str:
    if not (result := entry.result):
        return "not timed"
    return STATUS_WORDS["incorrect_numerical" if result.gross_error else result.run.status]


def _where(kernel_name: str, cohort: Cohort) -> Record:
    return {
        "kernel": kernel_name,
        "hardware": cohort.host.hardware.name,
        "host": cohort.host.label,
        "environment_id": cohort.host.id,
        "metric": cohort.metric.title,
        "workload": cohort.workload.label,
        "parameters": dict(cohort.workload.parameters),
    }


def _figures(result: Result | None, cohort: Cohort) -> Record:
    estimate = measured(result) if result else None
    low, high = (estimate and estimate.interval) or (None, None)
    flops, traffic = (
        achieved_rates(result.run, result.value or 0, cohort.metric) if result else (0, 0)
    )
    return {
        "value": estimate.value if estimate else None,
        "low": low,
        "high": high,
        "unit": cohort.metric.unit,
        "flops_per_s": flops or None,
        "bytes_per_s": traffic or None,
        "peak_share": result.peak.share if result and result.peak else None,
    }
