"""What a worklog says of each revision. Its verdicts are those of `compare --from --to`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from site_builder.analysis.checks import run_warnings
from site_builder.analysis.gate.caveats import UNCHECKED
from site_builder.analysis.gate.findings import Outcome
from site_builder.analysis.gate.revisions import finding_between
from site_builder.analysis.gate.sides import standing_for
from site_builder.analysis.peaks.checks import above_peak
from site_builder.analysis.peaks.share import peak_share
from site_builder.analysis.results import Cohort, KernelAnalysis, Result, measured
from site_builder.analysis.worklog.careers import (
    Career,
    Version,
    careers_by_setting,
    version_of,
    versions_in_order,
)
from site_builder.identity import natural_key
from site_builder.model import Run, Workload
from site_builder.stats.intervals import ratio_interval
from site_builder.units import factor_of
from site_builder.words import CLOSE

# "reported" has too few samples for a test.
GainKind = Literal["clear", "tie", "reported"]
_KINDS: dict[Outcome, GainKind] = {
    "faster": "clear",
    "slower": "clear",
    "no clear difference": "tie",
    "too few samples": "reported",
}
_COLLAPSE = "It suddenly got far better, and nothing says that its output was checked."


class Gain(Struct, frozen=True, gc=False):
    """How many times better one figure is than another."""

    ratio: float
    kind: GainKind
    # The least change that counts, as a fraction, if it is a tie for being under that.
    within: float | None = None


class Entry(Struct, frozen=True, gc=False, kw_only=True):
    """One revision of one implementation."""

    implementation: str
    version: Version
    # Any of its runs, for the revision's name, subject and date.
    run: Run
    tags: tuple[str, ...]
    # At the worklog's workload: the middle of its sittings, or a failure. None if not timed there.
    result: Result | None
    sittings: int
    doubts: tuple[str, ...]
    # How the machine's software changed since the entry before.
    upgrade: str
    # Over all workloads: how many it ran, how many it was seen to get right, and the others.
    tried: int
    correct: int
    wrong: tuple[Workload, ...]
    failed: tuple[Workload, ...]
    against_last: Gain | None = None
    # The baseline's entry, or with no baseline this implementation's first.
    reference: "Entry | None" = None
    against_reference: Gain | None = None

    @property
    def value(self) -> float | None:
        return self.result.value if self.result else None

    @property
    def is_doubted(self) -> bool:
        return bool(self.wrong or self.doubts)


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
    entries = {
        name: list(_entries(analysis, by_name[name], cohort.workload, versions))
        for name in sorted(by_name, key=natural_key)
    }
    baseline = cohort.baseline.name if cohort.baseline else None
    has_rivals = any(own for name, own in entries.items() if name != baseline)
    yardsticks = entries.pop(baseline, []) if baseline and has_rivals else []
    in_order = sorted(filter(None, entries.values()), key=lambda own: places[own[0].version])
    cohorts = list({career.cohort.workload.key: career.cohort for career in careers}.values())
    return Worklog(
        cohort=cohort,
        cohorts=cohorts,
        baseline=baseline if yardsticks else None,
        entries=[
            _against(entry, _beside(entry, yardsticks, places) or _first_timed(own), cohort)
            for own in in_order
            for entry in own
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


def _entries(
    analysis: KernelAnalysis,
    careers: Sequence[Career],
    workload: Workload,
    versions: Sequence[Version],
) -> Iterator[Entry]:
    """Of one implementation."""
    indexed = [(career, career.indexes_by_version()) for career in careers]
    last: list[int] = []
    for version in versions:
        timed = [(career, indexes[version]) for career, indexes in indexed if version in indexes]
        if not timed:
            continue
        entry = _overall(version, timed)
        for career, indexes in timed:
            if career.cohort.workload.key == workload.key:
                entry = _with_its_figure(entry, career, indexes)
                if entry.value:
                    entry = _with_its_gain(entry, analysis, career, last, indexes)
                    last = indexes
        yield entry


def _overall(version: Version, timed: Sequence[tuple[Career, list[int]]]) -> Entry:
    """What holds for it over all workloads."""
    tried, correct = 0, 0
    wrong: list[Workload] = []
    failed: list[Workload] = []
    tags: set[str] = set()
    for career, indexes in timed:
        results = [result for index in indexes for result in career.points[index].results]
        tags.update(*(result.run.tags for result in results))
        tried += any(result.run.status != "skipped" for result in results)
        if any(result.is_wrong for result in results):
            wrong.append(career.cohort.workload)
        elif any(result.has_failed for result in results):
            failed.append(career.cohort.workload)
        else:
            correct += any(r.estimate and r.run.details.is_checked for r in results)
    return Entry(
        implementation=career.implementation,
        version=version,
        run=results[-1].run,
        tags=tuple(sorted(tags, key=natural_key)),
        result=None,
        sittings=0,
        doubts=(),
        upgrade="",
        tried=tried,
        correct=correct,
        wrong=tuple(wrong),
        failed=tuple(failed),
    )


def _with_its_figure(entry: Entry, career: Career, indexes: Sequence[int]) -> Entry:
    metric, peaks = career.cohort.metric, career.cohort.host.peaks
    results = [career.points[index].result for index in indexes]
    result = standing_for(results, metric)
    entry = replace(entry, result=result, sittings=len({own.sitting for own in results}))
    if not result.value:
        return entry
    result = replace(result, peak=peak_share(result.run, result.value, metric, peaks))
    of_figures = run_warnings(measured(result), result.run.details.flagged, metric)
    warnings = filter(None, (*of_figures, above_peak(result, metric, peaks)))
    doubts = [warning.message for warning in warnings if warning.severity == "serious"]
    if unsure := result.run.details.unranked:
        doubts.append(unsure)
    return replace(entry, result=result, doubts=tuple(doubts))


def _with_its_gain(
    entry: Entry, analysis: KernelAnalysis, career: Career, old: Sequence[int], new: Sequence[int]
) -> Entry:
    if not old or not (timeline := career.timeline):
        return entry
    upgrades = [text for index, text in timeline.upgrades if old[0] < index <= new[-1]]
    entry = replace(entry, upgrade="; ".join(upgrades))
    before = standing_for([career.points[index].result for index in old], timeline.metric).value
    assert before and entry.value
    gain = entry.value / before if timeline.metric.better == "higher" else before / entry.value
    # Most revisions of a long history end here, which spares them the gate's tests.
    if factor_of(gain) <= 1 + timeline.threshold:
        return replace(entry, against_last=Gain(gain, "tie", within=timeline.threshold))
    finding = finding_between(analysis, career.cohort, timeline, old, new)
    if UNCHECKED in finding.note:
        entry = replace(entry, doubts=(*entry.doubts, _COLLAPSE))
    # Any other outcome is of a side that failed in one of its sittings, and has no verdict.
    kind = _KINDS.get(finding.outcome)
    return replace(entry, against_last=Gain(gain, kind)) if kind else entry


def _beside(entry: Entry, yardsticks: Sequence[Entry], places: dict[Version, int]) -> Entry | None:
    """The baseline's entry of that revision, or else of the nearest that ran it."""
    ran = [yardstick for yardstick in yardsticks if yardstick.result] or yardsticks
    place = places[entry.version]
    return min(ran, key=lambda other: abs(places[other.version] - place), default=None)


def _first_timed(entries: Sequence[Entry]) -> Entry | None:
    return next((entry for entry in entries if entry.value), None)


def _against(entry: Entry, reference: Entry | None, cohort: Cohort) -> Entry:
    if not reference or reference is entry:
        return entry
    ours, theirs = entry.result, reference.result
    if not (ours and theirs and ours.value and theirs.value):
        return replace(entry, reference=reference)
    top, bottom = measured(theirs), measured(ours)
    if cohort.metric.better == "higher":
        top, bottom = bottom, top
    ratio, (low, high) = top.value / bottom.value, ratio_interval(top.bounds, bottom.bounds)
    kind: GainKind = "clear" if top.interval and bottom.interval else "reported"
    is_tie = low <= 1 <= high or factor_of(ratio) < CLOSE
    return replace(
        entry, reference=reference, against_reference=Gain(ratio, "tie" if is_tie else kind)
    )
