"""One side of a comparison: each implementation in each cohort, with the sittings behind it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec import Struct

from site_builder.analysis.inventory import take_inventory
from site_builder.analysis.kernels import analyse_kernel
from site_builder.analysis.results import Cohort, Direction, KernelAnalysis, Point, Result, Timeline
from site_builder.analysis.sittings import middle
from site_builder.config import Config, Decision
from site_builder.model import Kernel, Metric, Run
from site_builder.stats.steps import POINTS_TO_CONFIRM

_MOST_SITTINGS = 100
# Of a new side that spans revisions, and at the end of a drift.
_RECENT_SITTINGS = 5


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
    # Why the publisher accepts all that got worse since the other side, where a timeline shows it.
    accepted: str | None = None
    # The directions of the confirmed changes that its timeline has had since then.
    changed: frozenset[Direction] = frozenset()

    @property
    def failure(self) -> Result | None:
        """A failure in any sitting of the newest revision has not been mended since."""
        results = [result for point in self.sittings.newest_code for result in point.results]
        return next(filter(has_failed, reversed(results)), None)

    @property
    def is_broken(self) -> bool:
        """Whether it fails for good. A flake must not excuse what the new side does."""
        points, newest = self.sittings.points, self.sittings.newest_code
        lately = points[-POINTS_TO_CONFIRM:] + (newest if self.result.run.revision else ())
        timed = (point.value for point in (lately if self.sittings.ordered else points))
        return has_failed(self.result) and not any(timed)


def analyses_of(runs: list[Run], config: Config, *, every_branch: bool) -> list[KernelAnalysis]:
    whole = config.model_copy(update={"history_detail": None})
    kernels = take_inventory(runs, config).kernels
    return [analyse_kernel(kernel, whole, every_branch=every_branch) for kernel in kernels]


def benchmarks_of(analyses: Sequence[KernelAnalysis], *, new: bool) -> list[Benchmark]:
    return [benchmark for analysis in analyses for benchmark in _benchmarks(analysis, new=new)]


def has_failed(result: Result) -> bool:
    return result.run.status not in ("passed", "skipped") and not result.run.details.too_small


def _benchmarks(analysis: KernelAnalysis, *, new: bool) -> Iterator[Benchmark]:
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
            name: until(*ends[cohort.id, name]) if (cohort.id, name) in ends else _one(cohort, own)
            for name, own in current.items()
        }
        metric = cohort.metric if any(result.estimate for result in cohort.results) else None
        for name, own in current.items():
            timeline, _ = ends.get((cohort.id, name), (None, 0))
            yield Benchmark(
                kernel_id=analysis.id,
                kernel=analysis.kernel,
                cohort=cohort,
                metric=metric,
                result=_standing_for(own),
                sittings=sittings[name],
                baseline=sittings[cohort.baseline.name] if cohort.baseline else None,
                superseded=timeline is not None and timeline.cohort_id != cohort.id,
                decisions=analysis.decisions,
            )


def _standing_for(results: list[Result]) -> Result:
    passed = [result for result in results if result.estimate]
    return middle(passed) if passed else next(filter(has_failed, results), results[0])


def _one(cohort: Cohort, results: list[Result]) -> Sittings:
    """Repeats that have neither a date nor a sitting may be of any day, so each counts as one."""
    if not any(result.run.observed_at or result.run.sitting for result in results):
        return Sittings(tuple(Point(result, cohort.id, cohort.host) for result in results))
    repeats = tuple(results) if len(results) > 1 else ()
    return Sittings((Point(_standing_for(results), cohort.id, cohort.host, repeats),))


def _newest(timeline: Timeline, end: int) -> Sittings:
    """Which sittings count never follows from their values, or a worse one could hide the rest."""
    found = Sittings(timeline.points[max(end - _MOST_SITTINGS, 0) : end], timeline.ordered)
    if not found.ordered:
        return found
    named = found.points[-1].result.run.revision
    count = len(found.newest_code) if named else 2 * _RECENT_SITTINGS
    count = count if count >= POINTS_TO_CONFIRM else 2 * _RECENT_SITTINGS
    return Sittings(found.points[-count:], ordered=True)


def _since_its_last_change(timeline: Timeline, end: int) -> Sittings:
    start, jump = 0, end
    # Runs that fail for a while and recover leave the level as it was.
    for change in (c for c in timeline.changes if c.size is not None and c.before.index < end):
        index = min(change.after.index, end - 1)
        if change.drift:
            start, jump = max(index + 1 - _RECENT_SITTINGS, start), end
        elif change.after.index < end:
            lasting = change.confirmed or bool(change.software)
            start, jump = (index, end) if lasting else (start, index)
    points = timeline.points
    return Sittings(
        points[max(start, end - _MOST_SITTINGS) : end], timeline.ordered, points[jump:end]
    )
