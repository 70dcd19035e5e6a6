"""A kernel's analysis as its published JSON."""

from collections.abc import Sequence

import msgspec

from site_builder import urls
from site_builder.analysis.estimate import Estimate
from site_builder.analysis.history.versions import VersionLog
from site_builder.analysis.results import Cohort, KernelAnalysis, Result
from site_builder.export import spreadsheet
from site_builder.export.timeline_data import metric_data, timeline_data
from site_builder.export.version_data import version_log_data
from site_builder.model import NO_DETAILS
from site_builder.published.kernel import (
    CodeData,
    CohortData,
    EnvironmentData,
    KernelData,
    PairedData,
    ProtocolData,
    RunData,
    RunDetails,
    Source,
    VerdictData,
    WorkloadData,
)

MOST_PUBLISHED_SAMPLES = 1_000
_NOTHING_MORE = RunDetails()


def kernel_exports(
    analysis: KernelAnalysis, slim_cohorts: int, versions: Sequence[VersionLog]
) -> urls.Files:
    data = _kernel(analysis, slim_cohorts)
    data.versions = list(map(version_log_data, versions))
    return {
        f"{urls.kernel(analysis.id)}.json": msgspec.json.encode(data),
        spreadsheet.path_of(analysis.id): spreadsheet.of_kernel(data),
    }


def has_code(analysis: KernelAnalysis) -> bool:
    runs = (result.run for cohort in analysis.cohorts for result in cohort.current)
    return any(
        run.details.command or run.details.source_file or run.details.code_url or run.subject
        for run in runs
    )


def _kernel(analysis: KernelAnalysis, slim_cohorts: int) -> KernelData:
    kernel = analysis.kernel
    return KernelData(
        schema_version=1,
        id=analysis.id,
        name=kernel.name,
        suite=kernel.suite or None,
        warnings=analysis.warnings,
        cohorts=[_cohort(cohort) for cohort in analysis.cohorts],
        key=kernel.key,
        detail=kernel.detail or None,
        description=kernel.description or None,
        definition_url=kernel.url,
        group=kernel.group or None,
        timelines=[timeline_data(timeline) for timeline in analysis.timelines],
        slim_cohorts=slim_cohorts,
    )


def _cohort(cohort: Cohort) -> CohortData:
    host, workload, protocol, metric = cohort.host, cohort.workload, cohort.protocol, cohort.metric
    paired = cohort.paired
    runs = [_run(result, True) for result in cohort.current]
    runs += [_run(result, False) for result in cohort.history]
    return CohortData(
        id=cohort.id,
        host=host.label,
        hardware=host.hardware.id,
        environment=EnvironmentData(
            host.id,
            host.hardware.name,
            dict(host.software),
            dict(host.details),
            host.digest or None,
            host.from_folder,
        ),
        workload=WorkloadData(
            workload.key or None,
            workload.label or None,
            dict(workload.parameters),
            dict(workload.details),
        ),
        protocol=ProtocolData(
            protocol.key,
            protocol.name,
            protocol.timer or None,
            dict(protocol.settings),
            protocol.notes or None,
            protocol.url,
        ),
        metric=metric_data(metric) if any(result.estimate for result in cohort.results) else None,
        baseline=cohort.baseline.name if cohort.baseline else None,
        verdict=VerdictData(cohort.verdict.kind, cohort.verdict.text),
        paired=PairedData(
            paired.reference,
            paired.other,
            [ratio for _, ratio in paired.ratios],
            paired.median,
            paired.interval,
        )
        if paired
        else None,
        warnings=cohort.warnings,
        runs=runs,
        role=metric.role,
        held=cohort.held,
        outdated=cohort.outdated,
    )


def _run(result: Result, current: bool) -> RunData:
    """Most runs lack most fields, so each group of them is filled in only where it is known."""
    run = result.run
    data = RunData(
        id=result.id,
        implementation=result.name,
        status=run.status,
        reason=run.reason,
        current=current,
        rank=result.rank,
        warnings=result.warnings,
        sources=[Source(origin.file, origin.format, origin.credit) for origin in result.origins],
        sitting=run.sitting or None,
        reruns=result.reruns,
        unranked=result.unranked,
        stale=result.stale,
        branch=run.branch or None,
    )
    if result.estimate:
        _add_figures(data, result.estimate)
        _add_ratios(data, result)
    if run.observed_at or run.revision:
        data.observed_at, data.committed_at = run.observed_at, run.committed_at
        data.revision, data.subject, data.tags = run.revision_name, run.subject, run.tags
    if run.details is not NO_DETAILS or result.aliases:
        _add_details(data, result)
    return data


def _add_figures(data: RunData, found: Estimate) -> None:
    figures = found.figures
    data.value, data.interval, data.interval_method = found.value, found.interval, found.method
    data.samples, data.rounding = figures.count, figures.rounding or None
    data.mean, data.deviation = figures.mean, figures.deviation
    data.minimum, data.maximum = figures.minimum, figures.maximum
    if figures.quantiles:
        data.quantiles = {f"p{percent}": value for percent, value in figures.quantiles}
    if 0 < len(figures.samples) <= MOST_PUBLISHED_SAMPLES:
        data.sample_values = _tidy(figures.samples)
        data.deviation = figures.deviation and _derived(figures.deviation)


def _add_ratios(data: RunData, result: Result) -> None:
    data.behind = result.behind and _derived(result.behind)
    data.speedup = result.speedup and _derived(result.speedup)
    if bounds := result.speedup_interval:
        data.speedup_interval = _derived(bounds[0]), _derived(bounds[1])
    if peak := result.peak:
        data.peak_share, data.peak_limit = _derived(peak.share), peak.limit


def _add_details(data: RunData, result: Result) -> None:
    details = result.run.details
    data.withdrawn, data.source_url = details.withdrawn, details.code_url
    data.max_error, data.software = details.max_error, dict(details.software) or None
    data.command, data.source_file = details.command, details.source_file
    if source := details.source_code:
        stem = urls.code(source.id)
        data.code = CodeData(urls.html(stem), f"{stem}.txt", source.filed)
    data.named_by_file = details.named_by_file
    data.flops, data.bytes = details.flops, details.bytes_moved
    if details.reference_value and data.value:
        data.reported_speedup = details.reference_value / data.value
    rare = RunDetails(
        aliases=result.aliases,
        check=details.check,
        notes=dict(details.notes),
        reference_value=details.reference_value,
        flagged=details.flagged,
        too_small=details.too_small,
        attempt=details.attempt,
        utilisation=details.utilisation,
        pairing=details.pairing,
        unsure=details.unranked,
        tolerance=details.tolerance,
    )
    data.details = None if rare == _NOTHING_MORE else rare


def _derived(figure: float) -> float:
    """Seven digits say all that a timing can, in half the bytes."""
    return float(f"{figure:.7g}")


def _tidy(samples: Sequence[float]) -> list[float]:
    """Without the binary dust of a change of unit, which would double the length of many."""
    import numpy as np

    rounded = np.round(samples, 6)
    whole = rounded.astype(np.int64)
    tidy: list[float] = (whole if (whole == rounded).all() else rounded).tolist()
    return tidy
