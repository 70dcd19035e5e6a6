"""One side of a comparison: each implementation in each cohort, with the sittings behind it."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from site_builder.analysis.inventory import take_inventory
from site_builder.analysis.kernels import analyse_kernel
from site_builder.analysis.results import Cohort, KernelAnalysis, Point, Result, Timeline
from site_builder.analysis.sittings import middle
from site_builder.config import Config
from site_builder.model import Kernel, Metric, Run


class Sittings(Struct, frozen=True, gc=False):
    # Since the last confirmed change, and oldest first if `ordered`.
    points: tuple[Point, ...]
    ordered: bool = False
    # Those that follow a jump too recent to be told from a spike.
    since_jump: tuple[Point, ...] = ()


class Benchmark(Struct, frozen=True, gc=False):
    """One implementation on one workload, host and protocol."""

    kernel_id: str
    kernel: Kernel
    cohort: Cohort
    # None if nothing in the cohort was ever measured.
    metric: Metric | None
    # The current run. Of several, the middle one; a failure only if none passed.
    result: Result
    # A current run that failed, even if others passed.
    failure: Result | None
    sittings: Sittings
    # Those of the cohort's baseline.
    baseline: Sittings | None
    # Its machine has since measured it with other software.
    superseded: bool


def benchmarks_of(runs: list[Run], config: Config) -> list[Benchmark]:
    whole = config.model_copy(update={"history_detail": None})
    analyses = (analyse_kernel(kernel, whole) for kernel in take_inventory(runs, config).kernels)
    return [benchmark for analysis in analyses for benchmark in _benchmarks(analysis)]


def has_failed(result: Result) -> bool:
    return result.run.status not in ("passed", "skipped") and not result.run.details.too_small


def _benchmarks(analysis: KernelAnalysis) -> Iterator[Benchmark]:
    # Where each cohort's part of a timeline ends.
    ends = {
        (point.cohort_id, timeline.implementation): (timeline, end)
        for timeline in analysis.timelines
        for end, point in enumerate(timeline.points, start=1)
    }
    for cohort in analysis.cohorts:
        current: dict[str, list[Result]] = defaultdict(list)
        for result in cohort.current:
            current[result.name].append(result)
        sittings = {
            name: _until(*ends[cohort.id, name]) if (cohort.id, name) in ends else _one(cohort, own)
            for name, own in current.items()
        }
        metric = cohort.metric if any(result.estimate for result in cohort.results) else None
        for name, own in current.items():
            timeline, _ = ends.get((cohort.id, name), (None, 0))
            yield Benchmark(
                analysis.id,
                analysis.kernel,
                cohort,
                metric,
                _standing_for(own),
                _failure(own, sittings[name]),
                sittings[name],
                sittings[cohort.baseline.name] if cohort.baseline else None,
                timeline is not None and timeline.cohort_id != cohort.id,
            )


def _standing_for(results: list[Result]) -> Result:
    passed = [result for result in results if result.estimate]
    return middle(passed) if passed else next(filter(has_failed, results), results[0])


def _failure(current: list[Result], sittings: Sittings) -> Result | None:
    """A failure in an earlier sitting of the very same revision has not been mended since."""
    revision = current[0].run.revision
    earlier = (point.result for point in sittings.points if revision)
    same_code = [result for result in earlier if result.run.revision == revision]
    return next(filter(has_failed, current + same_code), None)


def _one(cohort: Cohort, results: list[Result]) -> Sittings:
    """Repeats that have neither a date nor a sitting may be of any day, so each counts as one."""
    if not any(result.run.observed_at or result.run.sitting for result in results):
        return Sittings(tuple(Point(result, cohort.id, cohort.host) for result in results))
    repeats = tuple(results) if len(results) > 1 else ()
    return Sittings((Point(_standing_for(results), cohort.id, cohort.host, repeats),))


def _until(timeline: Timeline, end: int) -> Sittings:
    upgrades = {index for index, _ in timeline.upgrades}
    start, jump = 0, end
    for change in timeline.changes:
        # Runs that fail for a while and recover leave the level as it was.
        if (index := change.after.index) < end and change.size is not None:
            start, jump = (index, end) if change.confirmed or index in upgrades else (start, index)
    return Sittings(timeline.points[start:end], timeline.ordered, timeline.points[jump:end])
