"""A worklog for each machine: its entries in order, at one workload, beside the baseline."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from site_builder.analysis.results import Cohort, KernelAnalysis
from site_builder.analysis.worklog.careers import (
    Career,
    Version,
    careers_by_setting,
    version_of,
    versions_in_order,
)
from site_builder.analysis.worklog.entries import Entry, entries_of
from site_builder.analysis.worklog.gains import between_rivals
from site_builder.identity import natural_key
from site_builder.model import Metric


class Worklog(Struct, frozen=True, gc=False, kw_only=True):
    """One machine, protocol and metric."""

    # The newest of the workload that the figures are of.
    cohort: Cohort
    # One for each workload.
    cohorts: Sequence[Cohort]
    baseline: str | None
    # By implementation, and then oldest first. The baseline's are only references.
    entries: Sequence[Entry]
    # With those that `newest` left out.
    revisions: int
    is_dated: bool
    # Those whose runs it leaves out, as timelines do.
    branches: Sequence[str]


def worklogs_of(
    analysis: KernelAnalysis,
    is_wanted: Callable[[Cohort], bool] = lambda _: True,
    newest: int | None = None,
) -> Iterator[Worklog]:
    """One for each setting that names a revision. `newest` limits how many revisions it has."""
    for careers in careers_by_setting(analysis):
        wanted = [career for career in careers if is_wanted(career.cohort)]
        if any(point.revision_name for career in wanted for point in career.points):
            yield _worklog(analysis, careers, wanted, newest)


def _headline(careers: Sequence[Career], places: dict[Version, int]) -> Cohort:
    """Of the workloads that are still timed, and were timed most often, the largest."""
    timings: Counter[str] = Counter()
    for career in careers:
        timings[career.cohort.workload.key] += len(career.points)

    def merit(career: Career) -> tuple[object, ...]:
        workload, newest = career.cohort.workload, version_of(career.points[-1])
        return places[newest], timings[workload.key], natural_key(workload.label)

    return max(careers, key=merit).cohort


def _worklog(
    analysis: KernelAnalysis,
    careers: Sequence[Career],
    wanted: Sequence[Career],
    newest: int | None,
) -> Worklog:
    every_version, is_dated = versions_in_order(careers)
    places = {version: place for place, version in enumerate(every_version)}
    cohort = _headline(wanted, places)
    versions = every_version[-newest:] if newest else every_version
    by_name = defaultdict(list)
    for career in careers:
        by_name[career.implementation].append(career)
    baseline = cohort.baseline.name if cohort.baseline and len(by_name) > 1 else None
    yardsticks: list[Entry] = []
    if baseline and (its_careers := by_name.pop(baseline, None)):
        # It may last have been timed before all of these.
        last = max(
            (version_of(career.points[-1]) for career in its_careers), key=places.__getitem__
        )
        its_versions = versions if last in versions else [last]
        yardsticks += entries_of(
            analysis, its_careers, cohort.workload, its_versions, against_first=False
        )
    by_implementation = [
        list(
            entries_of(
                analysis, by_name[name], cohort.workload, versions, against_first=not yardsticks
            )
        )
        for name in sorted(by_name, key=natural_key)
    ]
    in_order = sorted(
        filter(None, by_implementation), key=lambda entries: places[entries[0].version]
    )
    if not in_order:
        in_order, yardsticks = [yardsticks], []
    cohorts = list({career.cohort.workload.key: career.cohort for career in careers}.values())
    return Worklog(
        cohort=cohort,
        cohorts=cohorts,
        baseline=baseline if yardsticks else None,
        entries=[
            _with_baseline(entry, yardsticks, places, cohort.metric)
            for entries in in_order
            for entry in entries
        ],
        revisions=len(every_version),
        is_dated=is_dated,
        branches=_other_branches(careers, cohorts),
    )


def _other_branches(careers: Sequence[Career], cohorts: Sequence[Cohort]) -> list[str]:
    followed = {point.id for career in careers for point in career.points}
    results = [r for cohort in cohorts for r in cohort.results if not r.run.details.withdrawn]
    ours = {result.run.branch for result in results if result.id in followed}
    return sorted({result.run.branch for result in results} - ours - {""})


def _with_baseline(
    entry: Entry, yardsticks: Sequence[Entry], places: dict[Version, int], metric: Metric
) -> Entry:
    """Beside the baseline's entry of that revision, or else of the nearest that ran it."""
    if not yardsticks:
        return entry
    ran = [yardstick for yardstick in yardsticks if yardstick.result] or yardsticks
    nearest = min(ran, key=lambda other: abs(places[other.version] - places[entry.version]))
    ours, theirs = entry.result, nearest.result
    if ours and theirs and ours.value and theirs.value:
        entry = replace(entry, against_reference=between_rivals(ours, theirs, metric))
    return replace(entry, reference=nearest)
