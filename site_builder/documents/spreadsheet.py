"""The published CSV: one row for each run."""

import csv
import io

from site_builder.documents.shapes import KernelData

COLUMNS = (
    *("kernel", "suite", "kernel_id", "cohort", "hardware", "host", "workload", "protocol"),
    *("metric", "statistic", "unit", "implementation", "run", "status", "current", "value"),
    *("interval_low", "interval_high", "interval_method", "samples", "rank", "speedup"),
    *("speedup_low", "speedup_high", "observed_at", "warnings", "reason", "sources", "credit"),
)
HEADER = (",".join(COLUMNS) + "\r\n").encode()

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_rows(kernel: KernelData) -> bytes:
    rows = []
    for cohort in kernel.cohorts:
        metric = cohort.metric
        shared = (
            *map(_text, (kernel.name, kernel.suite, kernel.id, cohort.id)),
            *map(_text, (cohort.environment.hardware_name, cohort.host, cohort.workload.label)),
            _text(cohort.protocol.name),
            *map(_text, (metric.name, metric.statistic, metric.unit) if metric else ("",) * 3),
        )
        codes = [warning.code for warning in cohort.warnings]
        for run in cohort.runs:
            credits = {source.credit.text: None for source in run.sources if source.credit}
            rows.append(
                (
                    *shared,
                    _text(run.implementation),
                    run.id,
                    run.status,
                    "true" if run.current else "false",
                    run.value,
                    *(run.interval or (None, None)),
                    run.interval_method,
                    run.samples,
                    run.rank,
                    run.speedup,
                    *(run.speedup_interval or (None, None)),
                    run.observed_at,
                    " ".join(codes + [warning.code for warning in run.warnings]),
                    _text(run.reason),
                    _text("; ".join([source.file for source in run.sources])),
                    _text("; ".join(credits)),
                )
            )
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue().encode()


def _text(value: str | None) -> str | None:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if value and value.lstrip().startswith(_FORMULA_STARTS) else value
