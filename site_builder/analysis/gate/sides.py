"""One side of a comparison: each implementation in each cohort, with the sittings behind it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from site_builder.analysis.inventory.kernel_runs import take_inventory
from site_builder.analysis.inventory.sittings import LONG_AGO, ages, middle
from site_builder.analysis.kernels import every_workload
from site_builder.analysis.results import Change, Cohort, KernelAnalysis, Point, Result, Timeline
from site_builder.config import Config, Decision
from site_builder.model import Kernel, Machine, Metric, Revision, Run
from site_builder.stats.jumps import LARGEST_SPIKE, POINTS_TO_CONFIRM
from site_builder.units import factor_of

_MOST_SITTINGS = 100
# Of a new side that spans revisions, and at the end of a drift.
_RECENT_SITTINGS = 10
_SITTINGS_OF_A_DRIFT = 5


class Sittings(Struct, frozen=True, gc=False):
    # Oldest first if `ordered`.
    points: tuple[Point, ...]
    ordered: bool = False
    # Those that follow a jump too recent to be told from a spike.
    since_jump: tuple[Point, ...] = ()

    @property
    def newest_code(self) -> tuple[Point, ...]:
        """Those of the newest revision. Where none is recorded, any may be."""
        if not self.ordered:
            return self.points
        revision = self.points[-1].result.run.revision
        same = takewhile(lambda p: p.result.run.revision == revision, reversed(self.points))
        return tuple(same)[::-1]


class Benchmark(Struct, frozen=True, gc=False):
    """One implementation on one workload, host and protocol."""

    kernel_id: str
    kernel: Kernel
    cohort: Cohort
    # None if nothing in the cohort was ever measured.
    metric: Metric | None
    # The current run. Of several, the middle one; a failure only if none passed.
    result: Result
    sittings: Sittings
    # Those of the cohort's baseline.
    baseline: Sittings | None
    # Its machine has since measured it with other software.
    superseded: bool
    decisions: tuple[Decision, ...]
    # How many sittings of its machine's newest revision ran it, and the most that ran anything.
    attendance: tuple[int, int] = (0, 0)

    @property
    def newest_results(self) -> list[Result]:
        """Every run of its newest revision, the latest first."""
        return [r for point in reversed(self.sittings.newest_code) for r in point.results]

    @property
    def failure(self) -> Result | None:
        """A failure in any sitting of the newest revision has not been mended since."""
        failures = [result for result in self.newest_results if result.has_failed]
        return max(failures, key=lambda result: result.is_wrong, default=None)

    @property
    def is_broken(self) -> bool:
        """Whether it fails for good. A flake must not excuse what the new side does."""
        points, newest = self.sittings.points, self.sittings.newest_code
        lately = points[-POINTS_TO_CONFIRM:] + (newest if self.result.run.revision else ())
        timed = (point.value for point in (lately if self.sittings.ordered else points))
        return self.result.has_failed and not any(timed)


def analyses_of(
    runs: list[Run], config: Config, *, every_branch: bool, every_version: bool = False
) -> list[KernelAnalysis]:
    whole = config.model_copy(update={"history_detail": None})
    inventory = take_inventory(runs, config)
    return list(
        every_workload(inventory, whole, every_branch=every_branch, every_version=every_version)
    )


def benchmarks_of(analyses: Sequence[KernelAnalysis], *, new: bool) -> list[Benchmark]:
    found = [pair for analysis in analyses for pair in _benchmarks(analysis, new=new)]
    on_machine: dict[Machine, list[int]] = defaultdict(list)
    for number, (benchmark, _) in enumerate(found):
        on_machine[benchmark.cohort.host.machine].append(number)
    attendance: dict[int, tuple[int, int]] = {}
    for numbers in on_machine.values():
        counts = _sittings_at_the_newest_revision([found[number][1] for number in numbers])
        most = max(counts)
        attendance |= {number: (n, most) for number, n in zip(numbers, counts, strict=True)}
    return [replace(benchmark, attendance=attendance[n]) for n, (benchmark, _) in enumerate(found)]


def standing_for(results: Sequence[Result], metric: Metric) -> Result:
    """The middle of those that have a figure, or else a failure."""
    if timed := [result for result in results if result.value]:
        higher = metric.better == "higher"
        return middle(sorted(timed, key=lambda result: result.value or 0, reverse=higher))
    return max(results, key=lambda result: (result.is_wrong, result.has_failed))


def _benchmarks(
    analysis: KernelAnalysis, *, new: bool
) -> Iterator[tuple[Benchmark, Sequence[Point]]]:
    """Each with all its points, of which its `sittings` are those that are evidence."""
    # Where each cohort's part of a timeline ends.
    ends = {
        (point.cohort_id, timeline.implementation): (timeline, end)
        for timeline in analysis.timelines
        for end, point in enumerate(timeline.points, start=1)
    }
    until = _newest if new else _since_its_last_change
    for cohort in analysis.cohorts:
        current: dict[str, list[Result]] = defaultdict(list)
        for result in cohort.current:
            current[result.name].append(result)
        sittings = {
            name: until(*ends[cohort.id, name]) if (cohort.id, name) in ends else lone(cohort, own)
            for name, own in current.items()
        }
        metric = cohort.metric if any(result.estimate for result in cohort.results) else None
        for name, own in current.items():
            timeline, end = ends.get((cohort.id, name), (None, 0))
            benchmark = Benchmark(
                kernel_id=analysis.id,
                kernel=analysis.kernel,
                cohort=cohort,
                metric=metric,
                result=standing_for(own, cohort.metric),
                sittings=sittings[name],
                baseline=sittings[cohort.baseline.name] if cohort.baseline else None,
                superseded=timeline is not None and timeline.cohort_id != cohort.id,
                decisions=analysis.decisions,
            )
            yield benchmark, timeline.points[:end] if timeline else sittings[name].points


def lone(cohort: Cohort, results: Sequence[Result]) -> Sittings:
    """With no other sitting, its repeats are all that shows how far its runs stray."""
    return Sittings(tuple(Point.of(result, cohort.id, cohort.host) for result in results))


def _newest(timeline: Timeline, end: int) -> Sittings:
    """Which sittings count never follows from their values, or a worse one could hide the rest."""
    found = Sittings(timeline.points[max(end - _MOST_SITTINGS, 0) : end], timeline.ordered)
    if not found.ordered:
        return found
    newest = found.newest_code
    if newest[-1].result.run.revision and len(newest) >= POINTS_TO_CONFIRM:
        return Sittings(newest, ordered=True)
    return Sittings(found.points[-_RECENT_SITTINGS:], ordered=True)


def _since_its_last_change(timeline: Timeline, end: int) -> Sittings:
    start, jump = 0, end
    # Runs that fail for a while and recover leave the level as it was.
    for change in (c for c in timeline.changes if c.size is not None and c.before.index < end):
        index = min(change.after.index, end - 1)
        if change.drift:
            start, jump = max(index + 1 - _SITTINGS_OF_A_DRIFT, start), end
        elif change.after.index < end:
            follows_a_jump = jump < end
            if not (change.tested or follows_a_jump or _is_a_sure_gain(change, timeline)):
                continue
            lasting = change.confirmed or bool(change.software)
            start, jump = (index, end) if lasting else (start, index)
    points = timeline.points
    return Sittings(
        points[max(start, end - _MOST_SITTINGS) : end], timeline.ordered, points[jump:end]
    )


def _is_a_sure_gain(change: Change, timeline: Timeline) -> bool:
    """In a short history of edits, the first slow ones must not set the bar."""
    if change.direction != "better" or not change.now:
        return False
    earlier = [value for point in timeline.points[: change.after.index] if (value := point.value)]
    return factor_of(change.now / median(earlier)) > LARGEST_SPIKE


def _sittings_at_the_newest_revision(histories: Sequence[Sequence[Point]]) -> list[int]:
    """How many ran each benchmark of one machine. Without dates, any revision may be the newest."""
    latest = [points[-1].result.run for points in histories]
    aged = zip(ages(latest), latest, strict=True)
    age, run = max(aged, key=lambda pair: pair[0] or (LONG_AGO, LONG_AGO))

    def is_newest(revision: Revision | None) -> bool:
        return age is None or revision == run.revision

    results = ([point.result for point in points] for points in histories)
    return [
        len({r.sitting for r in own if r.run.status != "skipped" and is_newest(r.run.revision)})
        for own in results
    ]
