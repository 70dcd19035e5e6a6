"""Makes a kernel's summary from its analysis.

Whatever a summary takes from a run must also tell cohorts apart in `alike`.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from datetime import datetime
from itertools import zip_longest

from msgspec.structs import replace

from site_builder.analysis.cohorts.places import doubts
from site_builder.analysis.cohorts.verdicts import failure_text
from site_builder.analysis.results import (
    Cohort,
    KernelAnalysis,
    Result,
    measured,
)
from site_builder.analysis.summaries import (
    Absence,
    Alike,
    CohortSummary,
    KernelSummary,
    Outcome,
)
from site_builder.analysis.summarising_history import revisions_of, summary_of
from site_builder.model import (
    Credit,
)
from site_builder.published.warning import Code

_CAUTIONS_KEPT: tuple[Code, ...] = (
    "noisy",
    "drift",
    "mixed-software",
    "unrepeatable",
    "incomplete-pairs",
    "unknown-precision",
)
# The cautions that keep a pick from being clear, as a serious warning does.
_UNDERMINING: tuple[Code, ...] = ("unrepeatable", "incomplete-pairs")


def summarise(
    analysis: KernelAnalysis,
    whole: Container[str] | None,
    alike: Mapping[str, Alike],
    *,
    is_dense: bool,
) -> KernelSummary:
    """`whole` holds the ids of the cohorts that are published whole, unless all are.

    `alike` has, by id, what each cohort that stands for others stands for.
    """
    runs: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    skipped = _skipped(analysis.compacted_failures)
    for cohort in analysis.cohorts:
        results, host_id = cohort.results, cohort.host.id
        runs[host_id] += cohort.weight * len(results)
        failures[host_id] += cohort.weight * len([own for own in results if not own.estimate])
        skipped += cohort.weight * _skipped(results)
    serious = [warning.code for warning in analysis.warnings if warning.severity == "serious"]
    cohorts = [
        _summary(analysis, cohort, serious, whole is None or cohort.id in whole)
        for cohort in analysis.cohorts
    ]
    return KernelSummary(
        id=analysis.id,
        kernel=analysis.kernel,
        cases=[_standing_for(cohort, alike.get(cohort.id)) for cohort in cohorts],
        is_dense=is_dense,
        names={result.name for cohort in analysis.cohorts for result in cohort.results},
        runs=dict(runs),
        failures=dict(failures),
        credits=_credits_by_host(analysis),
        timelines=tuple(map(summary_of, analysis.timelines)),
        last_run=_last_runs(analysis.cohorts),
        compacted=analysis.compacted,
        compacted_failures=len(analysis.compacted_failures),
        revisions=revisions_of(analysis.timelines),
        skipped=skipped,
    )


def _skipped(results: Sequence[Result]) -> int:
    return len([result for result in results if result.run.status == "skipped"])


def _standing_for(cohort: CohortSummary, alike: Alike | None) -> CohortSummary:
    if not alike:
        return cohort
    pairs = zip_longest(cohort.outcomes, alike.figures)
    outcomes = tuple([replace(outcome, figures=figures) for outcome, figures in pairs])
    return replace(cohort, outcomes=outcomes, alike=alike, weight=len(alike.workloads))


def _credits_by_host(analysis: KernelAnalysis) -> dict[str, set[Credit]]:
    """Runs that live on only as points of a timeline are owed credit too."""
    credits: dict[str, set[Credit]] = defaultdict(set)
    for cohort in analysis.cohorts:
        origins = {origin for result in cohort.results for origin in result.origins}
        credits[cohort.host.id].update([own.credit for own in origins if own.credit])
    for timeline in analysis.timelines:
        origins = {own for point in timeline.points[: timeline.compacted] for own in point.origins}
        credits[timeline.points[-1].host.id].update([own.credit for own in origins if own.credit])
    return dict(credits)


def _last_runs(cohorts: Sequence[Cohort]) -> dict[str, datetime]:
    dates: dict[str, list[datetime]] = defaultdict(list)
    for cohort in cohorts:
        if cohort.host.software:
            dates[cohort.host.id] += [when for r in cohort.results if (when := r.run.observed_at)]
    return {host_id: max(own) for host_id, own in dates.items() if own}


def _summary(
    analysis: KernelAnalysis, cohort: Cohort, serious: list[Code], whole: bool
) -> CohortSummary:
    leaders = cohort.verdict.leaders
    flags = [
        warning.code
        for warning in (*cohort.warnings, *(leaders[0].warnings if leaders else ()))
        if warning.severity == "serious" or warning.code in _CAUTIONS_KEPT
    ]
    outcomes = list(map(_outcome, cohort.contenders))
    front = [outcome.name for outcome in outcomes if outcome.place not in ("behind", "unranked")]
    if cohort.failed or cohort.unranked:
        outcomes += map(_failure, _failures(cohort))
    return CohortSummary(
        id=cohort.id,
        kernel_id=analysis.id,
        kernel=analysis.kernel,
        host_id=cohort.host.id,
        workload_key=cohort.workload.key,
        workload_number=cohort.workload_number,
        workload=cohort.workload.label,
        parameters=cohort.workload.parameters,
        protocol=cohort.protocol.name,
        protocol_key=cohort.protocol.key,
        metric=cohort.metric,
        verdict=cohort.verdict.kind,
        leaders=tuple(front),
        baseline=cohort.baseline.run.implementation if cohort.baseline else None,
        baseline_status=cohort.baseline.run.status if cohort.baseline else None,
        outcomes=tuple(outcomes),
        absences=_absences(cohort, outcomes) if len(outcomes) < len(cohort.results) else (),
        flags=tuple(dict.fromkeys(serious + flags)),
        doubts=tuple([warning.code for warning in cohort.warnings if warning.code in flags]),
        is_undermined=any(
            w.severity == "serious" or w.code in _UNDERMINING for w in cohort.warnings
        ),
        outdated=cohort.outdated,
        whole=whole,
    )


def _failures(cohort: Cohort) -> list[Result]:
    """The gravest of each implementation that has no rank."""
    ranked = {result.name for result in cohort.contenders}
    erring = [result for result in cohort.unranked if result.bar == "failed" and result.gross_error]
    failed = [result for result in cohort.failed if result.run.status != "skipped"]
    by_gravity = sorted([*failed, *erring], key=lambda r: (r.is_wrong, r.has_failed))
    gravest = {result.name: result for result in by_gravity if result.name not in ranked}
    return [gravest[name] for name in sorted(gravest)]


def _failure(result: Result) -> Outcome:
    run = result.run
    return Outcome(
        implementation=run.implementation,
        name=result.name,
        kind="failed",
        revision=run.revision_name,
        status="incorrect_numerical" if result.gross_error else run.status,
        reason=result.gross_error or run.reason,
        flops=run.details.flops,
        bytes_moved=run.details.bytes_moved,
        attempt=run.details.attempt,
    )


def _absences(cohort: Cohort, outcomes: Sequence[Outcome]) -> tuple[Absence, ...]:
    absences = {}
    for result in cohort.history:
        if reason := result.run.details.withdrawn:
            absences[result.name] = Absence(result.name, "withdrawn", reason, result.run.status)
    for result in cohort.failed:
        if (run := result.run).status == "skipped":
            reason = failure_text(run.status, run.reason)
            absences[result.name] = Absence(result.name, "skipped", reason, run.status)
    for result in cohort.unranked:
        if result.bar and result.unranked:
            name, status = result.name, result.run.status
            absences[name] = Absence(name, result.bar, result.unranked, status)
    present = {outcome.name for outcome in outcomes}
    return tuple(absences[name] for name in sorted(absences.keys() - present))


def _outcome(result: Result) -> Outcome:
    run, found = result.run, measured(result)
    speedup = None if result.outcome in ("baseline", "alone") else result.speedup
    return Outcome(
        implementation=run.implementation,
        name=result.name,
        kind=result.outcome,
        place=result.place,
        behind=result.behind,
        speedup=speedup,
        has_interval=bool(result.speedup_interval if speedup else found.interval),
        revision=run.revision_name,
        value=found.value,
        bounds=found.bounds,
        status=run.status,
        reason=run.reason,
        peak=result.peak,
        flops=run.details.flops,
        bytes_moved=run.details.bytes_moved,
        attempt=run.details.attempt,
        doubts=doubts(result) if result.warnings else (),
        cautions=tuple([w.code for w in result.warnings if w.code in _CAUTIONS_KEPT]),
        wrong_elsewhere=next(
            (w.message for w in result.warnings if w.code == "wrong-elsewhere"), None
        ),
    )
