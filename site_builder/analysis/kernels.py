"""Analyses one kernel."""

from collections import defaultdict
from collections.abc import Container, Mapping

from msgspec.structs import replace

from site_builder.analysis.changes import with_changes
from site_builder.analysis.checks import cohort_warnings, kernel_warnings, run_warnings
from site_builder.analysis.decisions import threshold_for
from site_builder.analysis.eligibility import eligible, followed_branch, is_off
from site_builder.analysis.grouping import Group, groups_of
from site_builder.analysis.inventory import KernelRuns
from site_builder.analysis.peaks.checks import above_peak
from site_builder.analysis.peaks.share import peak_share
from site_builder.analysis.ranking import baseline_of, ranked
from site_builder.analysis.reruns import held, reruns_of
from site_builder.analysis.results import Cohort, KernelAnalysis, Result, Timeline
from site_builder.analysis.sittings import LONG_AGO, ages
from site_builder.analysis.timelines import outdated_cohorts, timelines_of
from site_builder.analysis.verdicts import verdict
from site_builder.config import Config


def analyse_kernel(
    kernel: KernelRuns, config: Config, *, every_branch: bool = False
) -> KernelAnalysis:
    groups = groups_of(kernel)
    branch = None if every_branch else followed_branch(kernel.runs, config.branch)
    timelines = timelines_of(kernel, groups, config, branch)
    if timelines:
        baselines = {group.id: baseline_of(group.results, config.baseline) for group in groups}
        names = {group_id: found.name for group_id, found in baselines.items() if found}
        timelines = [
            with_changes(
                t,
                kernel,
                _threshold(t, kernel, config),
                is_baseline=names.get(t.cohort_id) == t.implementation,
            )
            for t in timelines
        ]
    ending_in: dict[str, dict[str, Timeline]] = defaultdict(dict)
    compacted: dict[str, Result] = {}
    for timeline in timelines:
        ending_in[timeline.cohort_id][timeline.implementation] = timeline
        for point in timeline.points[: timeline.compacted]:
            for result in point.results:
                compacted[result.id] = result
    outdated = outdated_cohorts(timelines)
    cohorts = tuple(
        _cohort(group, compacted, ending_in[group.id], group.id in outdated, branch, config)
        for group in groups
        if any(result.id not in compacted for result in group.results)
    )
    for cohort in cohorts if compacted else ():
        for result in cohort.current:
            compacted.pop(result.id, None)
    return KernelAnalysis(
        id=kernel.id,
        kernel=kernel.kernel,
        cohorts=cohorts,
        timelines=tuple(timelines),
        warnings=kernel_warnings(cohorts),
        compacted=tuple(compacted.values()),
        decisions=tuple(kernel.decisions_in_use()),
    )


def _threshold(timeline: Timeline, kernel: KernelRuns, config: Config) -> float:
    newest = timeline.points[-1]
    own = threshold_for(kernel.decisions, newest.result.run, newest.host)
    return ((own and own.threshold) or config.change_threshold) / 100


def _cohort(
    group: Group,
    compacted: Container[str],
    timelines: Mapping[str, Timeline],
    outdated: bool,
    branch: str | None,
    config: Config,
) -> Cohort:
    current, history = (
        [_checked(result, group) for result in own]
        for own in _split_by_age(group.results, compacted, branch)
    )
    if timelines:
        reruns = {name: reruns_of(timeline) for name, timeline in timelines.items()}
        current = [replace(r, reruns=reruns.get(r.name)) if r.estimate else r for r in current]
    current = eligible(current, timelines, branch)
    current.sort(key=lambda result: (result.name, result.id))
    cohort = Cohort(
        id=group.id,
        workload=group.workload,
        host=group.host,
        protocol=group.protocol,
        metric=group.metric,
        passed=tuple([result for result in current if result.estimate and not result.unranked]),
        failed=tuple([result for result in current if not (result.estimate or result.unranked)]),
        unranked=tuple([result for result in current if result.unranked]),
        history=tuple(history),
        outdated=outdated,
    )
    cohort = ranked(cohort, config.baseline)
    cohort = replace(cohort, verdict=verdict(cohort), held=held(cohort, timelines))
    return replace(cohort, warnings=cohort_warnings(cohort))


def _checked(result: Result, group: Group) -> Result:
    if not result.estimate:
        return result
    metric, peaks = group.metric, group.host.peaks
    warnings = run_warnings(result, metric)
    if peak := peak_share(result.run, result.estimate.value, metric, peaks):
        result = replace(result, peak=peak)
        if beyond := above_peak(result, metric, peaks):
            warnings += (beyond,)
    return replace(result, warnings=warnings) if warnings else result


def _split_by_age(
    results: list[Result], compacted: Container[str], branch: str | None
) -> tuple[list[Result], list[Result]]:
    """The newest run of an implementation counts, even if it failed or is old enough to compact.

    Undated runs all count.
    """
    history = [result for result in results if result.run.details.withdrawn]
    if not history and len({result.name for result in results}) == len(results):
        return results, []
    by_name = defaultdict(list)
    for result in results:
        if not result.run.details.withdrawn:
            by_name[result.name].append(result)
    current: list[Result] = []
    for own in by_name.values():
        if followed := [result for result in own if not is_off(result.run, branch)]:
            history += [result for result in own if is_off(result.run, branch)]
            own = followed
        dates = ages([result.run for result in own])
        newest = max(filter(None, dates), default=None)
        for result, age in zip(own, dates, strict=True):
            if age in (None, newest):
                current.append(result)
            elif result.id not in compacted:
                history.append(result)
    dated = zip(ages([result.run for result in history]), history, strict=True)
    newest_first = sorted(dated, key=lambda p: (p[0] or (LONG_AGO,), p[1].id), reverse=True)
    return current, [result for _, result in newest_first]
