"""What the analysis says of one kernel. Pages, exports and the gate only read it."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from site_builder.analysis.estimate import Estimate
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.sittings import Sitting
from site_builder.config import Decision
from site_builder.model import (
    WRONG_OUTPUT,
    Details,
    Facts,
    Kernel,
    Machine,
    Metric,
    Origin,
    Protocol,
    Revision,
    Run,
    Workload,
)
from site_builder.published.changes import Direction
from site_builder.published.kernel import Held, Limit, Reruns, VerdictKind
from site_builder.published.warning import EvidenceWarning
from site_builder.stats.intervals import Interval
from site_builder.stats.steps import POINTS_TO_JUDGE

# What keeps a current run from a rank.
Bar = Literal["stale", "off the branch", "unsure", "failed"]
# "best" is alone at the front, by 2% or more and beyond any interval.
# "near" is within 2% of another at the front, which a rerun could reverse.
Place = Literal["best", "tie", "near", "behind", "alone", "unranked"]
# Against the baseline if there is one, and otherwise against the field.
OutcomeKind = Literal["win", "tie", "loss", "failed", "baseline", "alone"]


class Roof(Struct, frozen=True, gc=False):
    """The peaks that bound one workload: bytes, and operations of its number type, a second."""

    bandwidth: float | None
    compute: float | None = None
    number_type: str = ""
    # Why this type's peak was chosen, if the workload left that open.
    note: str = ""


class PeakShare(Struct, frozen=True, gc=False):
    """The least time that the device allows, over the time measured."""

    share: float
    limit: Limit
    # What a reader must know of the peak that was used.
    note: str = ""
    # None for a share that the measuring tool gave.
    roof: Roof | None = None
    # It is past the memory's peak, with data that fits in the cache.
    cached: bool = False

    @property
    def label(self) -> str:
        """What it is a share of: `memory bandwidth`, or `bf16 compute`."""
        if self.limit == "memory":
            return "memory bandwidth" + ", as its data fits in the cache" * self.cached
        return f"{self.roof.number_type} compute" if self.roof else "compute throughput"


class Result(Struct, frozen=True, gc=False):
    """A run in its cohort. Its judgements are copied from the table, and never worked out here."""

    id: str
    run: Run
    origins: tuple[Origin, ...]
    # The implementation's name, marked if another in the cohort shares it.
    name: str
    sitting: Sitting
    # Present exactly when the run passed.
    estimate: Estimate | None
    # Ids that the run had before it was found to be the same as another.
    aliases: tuple[str, ...] = ()
    # It passed, but it or another run of that code erred grossly, as this says.
    gross_error: str | None = None
    warnings: tuple[EvidenceWarning, ...] = ()
    peak: PeakShare | None = None
    reruns: Reruns | None = None
    rank: int | None = None
    # How many times better the cohort's leader is.
    behind: float | None = None
    behind_interval: Interval | None = None
    speedup: float | None = None
    speedup_interval: Interval | None = None
    # 1 if it is clearly better than the baseline, and -1 if clearly worse.
    direction: int = 0
    # Why it is shown, and takes no part in ranks, means, boards or badges.
    unranked: str | None = None
    bar: Bar | None = None
    # These two are of a contender.
    place: Place = "unranked"
    outcome: OutcomeKind = "alone"

    @property
    def stale(self) -> bool:
        return self.bar == "stale"

    @property
    def value(self) -> float | None:
        """None unless it has a figure that may be judged."""
        return self.estimate.value if self.estimate and not self.gross_error else None

    @property
    def is_wrong(self) -> bool:
        return bool(self.gross_error) or self.run.status in WRONG_OUTPUT

    @property
    def has_failed(self) -> bool:
        """A run that was skipped has not, and nor has one too quick for its file to show."""
        if self.estimate:
            return bool(self.gross_error)
        return self.run.status != "skipped" and not self.run.details.too_small


class PairedRounds(Struct, frozen=True, gc=False):
    """The ratios of an A/B experiment. Above 1, `other` is faster than `reference`."""

    reference: str
    other: str
    ratios: tuple[tuple[int, float], ...]
    median: float
    interval: Interval | None


class Verdict(Struct, frozen=True, gc=False):
    """Who leads a cohort, and how surely."""

    kind: VerdictKind
    text: str
    leaders: tuple[Result, ...] = ()


class Cohort(Struct, frozen=True, gc=False):
    id: str
    workload: Workload
    host: KnownHost
    protocol: Protocol
    # For failures alone, the metric they would have had.
    metric: Metric
    # The current runs that passed, best first.
    passed: tuple[Result, ...]
    failed: tuple[Result, ...]
    # Earlier, retracted and superseded runs, newest first.
    history: tuple[Result, ...]
    # One run for each implementation that passed, best first.
    contenders: tuple[Result, ...] = ()
    # Set even when the baseline failed, in which case there are no speed-ups.
    baseline: Result | None = None
    paired: PairedRounds | None = None
    verdict: Verdict = Verdict("none", "")
    held: Held | None = None
    warnings: tuple[EvidenceWarning, ...] = ()
    # The same machine has since measured this with other software.
    outdated: bool = False
    # Current runs that may not win, in order of name. They are not among `passed` or `failed`.
    unranked: tuple[Result, ...] = ()
    # How many cohorts it stands for in counts, itself among them. See `dense`.
    weight: int = 1
    # Among its kernel's cohorts, those of one workload have the same number.
    workload_number: int = 0

    @property
    def current(self) -> tuple[Result, ...]:
        return self.passed + self.unranked + self.failed

    @property
    def results(self) -> tuple[Result, ...]:
        return self.current + self.history


class Point(Struct, frozen=True, gc=False):
    """A timeline in one sitting. It has the little that a long history needs of each run."""

    id: str
    # None unless it has a figure that may be judged.
    value: float | None
    interval: Interval | None
    cohort_id: str
    host: KnownHost
    sitting: Sitting
    revision: Revision | None
    committed_at: datetime | None
    observed_at: datetime | None
    tags: tuple[str, ...]
    details: Details
    origins: tuple[Origin, ...]
    # The way to the rest of its run.
    row: int
    result_at: Callable[[int], Result]
    # Every run of the sitting, if there were several. It is then the middle one's point.
    repeats: tuple[Result, ...] = ()

    @staticmethod
    def of(result: Result, cohort_id: str, host: KnownHost) -> "Point":
        run, interval = result.run, result.estimate.interval if result.estimate else None
        when = result.sitting, run.revision, run.committed_at, run.observed_at, run.tags
        rest = run.details, result.origins, 0, lambda _: result
        return Point(result.id, result.value, interval, cohort_id, host, *when, *rest)

    @property
    def result(self) -> Result:
        """It carries no rank, speed-up or warnings, and may be made only now."""
        return self.result_at(self.row)

    @property
    def results(self) -> tuple[Result, ...]:
        return self.repeats or (self.result,)

    @property
    def revision_name(self) -> str | None:
        return self.revision.name or None if self.revision else None

    @property
    def timed_at(self) -> datetime | None:
        return self.observed_at or self.committed_at

    @property
    def software(self) -> Facts:
        return self.host.software + self.details.software


class Level(Struct, frozen=True, gc=False):
    """The usual value of `points[start:end]`. Inside a drift it moves from `value` to `final`."""

    start: int
    end: int
    value: float
    final: float

    def at(self, index: int) -> float:
        share = (index - self.start) / max(self.end - 1 - self.start, 1)
        return float(self.value * (self.final / self.value) ** min(max(share, 0), 1))


class ChangeSide(Struct, frozen=True, gc=False):
    """The point next to a change, with the value of its whole level. A failure has none."""

    index: int
    value: float | None
    # The point's own figure.
    measured: float | None
    revision: Revision | None
    observed_at: datetime | None
    sitting: Sitting


class Change(Struct, frozen=True, gc=False, kw_only=True):
    """A step or a drift in a timeline, or the point where its runs began or ceased to fail."""

    kernel_id: str
    kernel: Kernel
    timeline_id: str
    # Of the timeline's newest point, where its chart is shown.
    cohort_id: str
    implementation: str
    workload: Workload
    machine: Machine
    metric: Metric
    direction: Direction
    before: ChangeSide
    after: ChangeSide
    # False while too few points follow it.
    confirmed: bool
    # False for a jump that is told only for its size, with too few points around it for a test.
    tested: bool
    # What changed in the software between the two points.
    software: str = ""
    is_baseline: bool = False
    # Why the runs fail, for a change to failing.
    reason: str = ""
    # The values of a few points before it, and of a few from it on.
    nearby: tuple[tuple[float | None, ...], tuple[float | None, ...]] = ((), ())
    # A slow movement, which is blamed on no commit. They are numbered from 1 along a timeline.
    drift: int = 0
    # A gain too large to believe, with no check of the output.
    is_collapse: bool = False
    # Where a later change undid it.
    recovered: ChangeSide | None = None
    # The publisher's reason for accepting it.
    accepted: str | None = None
    # The middle of the timeline's newest measurements. None while it fails.
    now: float | None = None
    # That over the level before it, less any slowdown that was accepted since.
    remains: float | None = None
    # A collapse came after it, so the newest measurements cannot say what remains.
    is_masked: bool = False
    # The least change that counts, as a fraction.
    threshold: float
    # When the sitting was timed that last altered what is said of it.
    settled_at: datetime

    @property
    def status(self) -> Literal["open", "recovered", "accepted"]:
        return "accepted" if self.accepted else "recovered" if self.recovered else "open"

    @property
    def size(self) -> float | None:
        """After over before, less 1."""
        old, new = self.before.value, self.after.value
        return new / old - 1 if old and new else None

    @property
    def still_shows(self) -> bool:
        """Whether the newest measurements are still as it left them, by the threshold or more."""
        if self.size is None:
            return (self.now is None) == (self.after.value is None)
        if self.remains is None:
            return self.direction == "worse"
        left = self.remains if self.size > 0 else 1 / self.remains
        return left >= 1 + self.threshold


class Timeline(Struct, frozen=True, gc=False):
    """One implementation on one workload, machine, protocol and metric, in several sittings."""

    id: str
    implementation: str
    workload: Workload
    machine: Machine
    protocol: Protocol
    metric: Metric
    # Oldest first, if `ordered`. Without dates there are no levels or changes.
    points: tuple[Point, ...]
    ordered: bool
    levels: tuple[Level, ...] = ()
    changes: tuple[Change, ...] = ()
    # The index of each point whose software differs from the one before, and how.
    upgrades: tuple[tuple[int, str], ...] = ()
    # How many of the first points `history_detail` keeps only as points. A cohort that is still
    # shown keeps its current runs all the same.
    compacted: int = 0
    # The least change that counts, as a fraction.
    threshold: float = 0.0
    is_baseline: bool = False

    @property
    def cohort_id(self) -> str:
        return self.points[-1].cohort_id

    def level_at(self, index: int) -> float | None:
        found = next((level for level in self.levels if index < level.end), None)
        return found.at(index) if found else self.levels[-1].final if self.levels else None

    @property
    def settled(self) -> tuple[Point, ...]:
        """The points that are of today's code, or are known to be like it."""
        points = self.points[self.changes[-1].after.index :] if self.changes else self.points
        if self.ordered and self.is_short:
            return tuple(point for point in points if point.revision == points[-1].revision)
        return points

    @property
    def is_short(self) -> bool:
        """Whether only a large change could be found in it."""
        return not self.ordered or len(self.points) < POINTS_TO_JUDGE


class KernelAnalysis(Struct, frozen=True, gc=False):
    id: str
    kernel: Kernel
    cohorts: tuple[Cohort, ...]
    timelines: tuple[Timeline, ...]
    warnings: tuple[EvidenceWarning, ...]
    # How many runs are in no cohort, and live on only as points of their timelines.
    compacted: int
    compacted_failures: tuple[Result, ...]
    # The publisher's, of those that select any of its runs.
    decisions: tuple[Decision, ...]


def measured(result: Result) -> Estimate:
    """The estimate of a result that is known to have passed."""
    assert result.estimate is not None
    return result.estimate


def metric_title(cohorts: Sequence[Cohort]) -> str:
    """Of cohorts that share a metric. It says "median" if every run's file does."""
    metric = cohorts[0].metric
    found = (result.estimate for cohort in cohorts for result in cohort.current)
    stated = metric.statistic == "median" and all(one.is_median for one in found if one)
    return f"median {metric.name}" if stated else metric.title
