"""What a worklog says of each revision of one implementation."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from site_builder.analysis.checks import run_warnings
from site_builder.analysis.gate.sides import standing_for
from site_builder.analysis.peaks.checks import above_peak
from site_builder.analysis.peaks.share import peak_share
from site_builder.analysis.results import KernelAnalysis, Result, measured
from site_builder.analysis.worklog.careers import (
    Career,
    Version,
)
from site_builder.analysis.worklog.gains import Gain, between_revisions
from site_builder.identity import natural_key
from site_builder.model import Run, Workload

_COLLAPSE = "It suddenly got far better, and nothing says that its output was checked."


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
    # The largest that no tolerance was set for. It says nothing of whether that is acceptable.
    error: float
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


def entries_of(
    analysis: KernelAnalysis,
    careers: Sequence[Career],
    workload: Workload,
    versions: Sequence[Version],
    *,
    against_first: bool,
) -> Iterator[Entry]:
    """`careers` are of one implementation. `against_first` makes its first figure the reference."""
    indexed = [(career, career.indexes_by_version()) for career in careers]
    # Those with a figure so far, each with the indexes of its points.
    earlier: list[tuple[Entry, list[int]]] = []
    for version in versions:
        timed = [(career, indexes[version]) for career, indexes in indexed if version in indexes]
        if not timed:
            continue
        entry = _overall(version, timed)
        for career, indexes in timed:
            if career.cohort.workload.key != workload.key:
                continue
            entry = _with_its_figure(entry, career, indexes)
            if entry.value and earlier:
                entry = _with_its_gain(entry, analysis, career, earlier[-1][1], indexes)
            if entry.value and earlier and against_first:
                first, its_indexes = earlier[0]
                gain = between_revisions(analysis, career, its_indexes, indexes)
                entry = replace(entry, reference=first, against_reference=gain)
            if entry.value:
                earlier.append((entry, indexes))
        yield entry


def _overall(version: Version, timed: Sequence[tuple[Career, list[int]]]) -> Entry:
    """What holds for it over all workloads."""
    tried, correct = 0, 0
    wrong: list[Workload] = []
    failed: list[Workload] = []
    tags: set[str] = set()
    errors = [0.0]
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
            details = (result.run.details for result in results)
            errors += [own.max_error or 0 for own in details if own.tolerance is None]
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
        error=max(errors),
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
    upgrades = career.timeline.upgrades if career.timeline else ()
    upgrade = "; ".join(text for index, text in upgrades if old[0] < index <= new[-1])
    gain = between_revisions(analysis, career, old, new)
    doubts = (*entry.doubts, _COLLAPSE) if gain and gain.is_collapse else entry.doubts
    return replace(entry, upgrade=upgrade, against_last=gain, doubts=doubts)
