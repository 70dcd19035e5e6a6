"""Makes a kernel's summary from its analysis."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from datetime import datetime
from itertools import chain

from msgspec.structs import replace

from site_builder.analysis.cohorts.places import Place, doubts, places
from site_builder.analysis.cohorts.verdicts import failure_text
from site_builder.analysis.results import (
    Cohort,
    KernelAnalysis,
    Result,
    Timeline,
    measured,
)
from site_builder.analysis.summaries import (
    Absence,
    CohortSummary,
    KernelSummary,
    Outcome,
    OutcomeKind,
    TimelineSummary,
)
from site_builder.model import (
    Credit,
)
from site_builder.published.warning import Code
from site_builder.units import factor_of
from site_builder.words import CLOSE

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


def summarise(analysis: KernelAnalysis, whole: Container[str] | None = None) -> KernelSummary:
    """`whole` holds the ids of the cohorts that are published whole, unless all are."""
    runs: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    for cohort in analysis.cohorts:
        results = cohort.results
        runs[cohort.host.id] += len(results)
        failures[cohort.host.id] += len([result for result in results if not result.estimate])
    every_result = [analysis.compacted, *(cohort.results for cohort in analysis.cohorts)]
    serious = [warning.code for warning in analysis.warnings if warning.severity == "serious"]
    baselines = {c.id: c.baseline.name for c in analysis.cohorts if c.baseline}
    return KernelSummary(
        id=analysis.id,
        kernel=analysis.kernel,
        cohorts=[
            _summary(analysis, cohort, serious, whole is None or cohort.id in whole)
            for cohort in analysis.cohorts
        ],
        names={result.name for cohort in analysis.cohorts for result in cohort.results},
        runs=dict(runs),
        failures=dict(failures),
        credits=_credits_by_host(analysis),
        timelines=tuple(_followed(t, baselines.get(t.cohort_id)) for t in analysis.timelines),
        last_run=_last_runs(analysis.cohorts),
        compacted=len(analysis.compacted),
        compacted_failures=sum(not result.estimate for result in analysis.compacted),
        revisions=_revisions(analysis.timelines),
        skipped=sum(result.run.status == "skipped" for result in chain(*every_result)),
    )


def _credits_by_host(analysis: KernelAnalysis) -> dict[str, set[Credit]]:
    """Runs that live on only as points of a timeline are owed credit too."""
    shown = [(cohort.host, cohort.results) for cohort in analysis.cohorts]
    compacted = [
        (
            timeline.points[-1].host,
            [point.result for point in timeline.points[: timeline.compacted]],
        )
        for timeline in analysis.timelines
    ]
    credits: dict[str, set[Credit]] = defaultdict(set)
    for host, results in [*shown, *compacted]:
        credits[host.id].update([o.credit for r in results for o in r.origins if o.credit])
    return dict(credits)


def _last_runs(cohorts: Sequence[Cohort]) -> dict[str, datetime]:
    dates: dict[str, list[datetime]] = defaultdict(list)
    for cohort in cohorts:
        if cohort.host.software:
            dates[cohort.host.id] += [when for r in cohort.results if (when := r.run.observed_at)]
    return {host_id: max(own) for host_id, own in dates.items() if own}


def merged(shares: Sequence[KernelSummary]) -> KernelSummary:
    """Of one kernel, whose workloads were analysed in shares."""
    runs: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    credits: dict[str, set[Credit]] = defaultdict(set)
    for share in shares:
        runs.update(share.runs)
        failures.update(share.failures)
        for host_id, own in share.credits.items():
            credits[host_id] |= own
    return replace(
        shares[0],
        cohorts=[cohort for share in shares for cohort in share.cohorts],
        names=set().union(*(share.names for share in shares)),
        runs=dict(runs),
        failures=dict(failures),
        credits=dict(credits),
        timelines=tuple(timeline for share in shares for timeline in share.timelines),
        last_run=dict(sorted(pair for share in shares for pair in share.last_run.items())),
        compacted=sum(share.compacted for share in shares),
        compacted_failures=sum(share.compacted_failures for share in shares),
        revisions={name: when for share in shares for name, when in share.revisions.items()},
        skipped=sum(share.skipped for share in shares),
    )


def _followed(timeline: Timeline, baseline: str | None) -> TimelineSummary:
    marks: list[str | datetime] = []
    values = array("d")
    if timeline.ordered and baseline != timeline.implementation:
        for point in timeline.points:
            result = point.result
            if (value := result.value) and (began := result.sitting.began):
                marks.append(result.run.revision_name or began)
                values.append(value)
    return TimelineSummary(
        implementation=timeline.implementation,
        machine=timeline.machine,
        metric=timeline.metric,
        changes=timeline.changes,
        marks=marks,
        values=values,
        last_timed=timeline.points[-1].result.run.timed_at,
        is_short=timeline.is_short,
    )


def _revisions(timelines: Sequence[Timeline]) -> dict[str, datetime]:
    """Each is dated by its commit, or else by the last of its sittings."""
    runs = [point.result.run for timeline in timelines for point in timeline.points]
    last = {run.revision: run.observed_at for run in runs if run.observed_at}
    return {
        name: when
        for revision, tags in {(run.revision, run.tags): None for run in runs}
        if revision and (when := revision.committed_at or last.get(revision))
        for name in filter(None, (revision.name, *tags))
    }


def _summary(
    analysis: KernelAnalysis, cohort: Cohort, serious: list[Code], whole: bool
) -> CohortSummary:
    leaders = cohort.verdict.leaders
    flags = [
        warning.code
        for warning in (*cohort.warnings, *(leaders[0].warnings if leaders else ()))
        if warning.severity == "serious" or warning.code in _CAUTIONS_KEPT
    ]
    placed = zip(cohort.contenders, places(cohort), strict=True)
    outcomes = [_outcome(cohort, result, place) for result, place in placed]
    front = [outcome.name for outcome in outcomes if outcome.place not in ("behind", "unranked")]
    if cohort.failed or cohort.unranked:
        outcomes += map(_failure, _failures(cohort))
    return CohortSummary(
        id=cohort.id,
        kernel_id=analysis.id,
        kernel=analysis.kernel,
        host_id=cohort.host.id,
        workload_key=cohort.workload.key,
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


def _outcome(cohort: Cohort, result: Result, place: Place) -> Outcome:
    run, found = result.run, measured(result)
    kind, speedup, has_interval = _standing(cohort, result, place)
    return Outcome(
        implementation=run.implementation,
        name=result.name,
        kind=kind,
        place=place,
        behind=result.behind,
        speedup=speedup,
        has_interval=has_interval,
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


def _standing(
    cohort: Cohort, result: Result, place: Place
) -> tuple[OutcomeKind, float | None, bool]:
    """With the speed-up, and whether intervals back it."""
    baseline, leaders = cohort.baseline, cohort.verdict.leaders
    has_interval = bool(measured(result).interval)
    if result is baseline:
        return "baseline", None, has_interval
    if len(cohort.contenders) < 2 or not leaders or (baseline and not baseline.estimate):
        return "alone", None, has_interval
    if not baseline:
        return (
            "win" if place == "best" else "loss" if place == "behind" else "tie",
            None,
            has_interval,
        )
    speedup = result.speedup or 1
    kind: OutcomeKind = "win" if speedup > 1 else "loss"
    clear = result.direction and factor_of(speedup) >= CLOSE
    return kind if clear else "tie", result.speedup, bool(result.speedup_interval)
