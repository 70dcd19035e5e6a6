"""The little that pages across kernels need to know of each kernel."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from site_builder import urls
from site_builder.analysis.results import (
    Bar,
    Change,
    Level,
    OutcomeKind,
    PeakShare,
    Place,
)
from site_builder.columns import Floats, Ints
from site_builder.model import (
    WRONG_OUTPUT,
    Attempt,
    Credit,
    Kernel,
    Machine,
    Metric,
    Parameter,
    Revision,
    Status,
    Workload,
)
from site_builder.published.kernel import VerdictKind
from site_builder.published.warning import Code
from site_builder.stats.intervals import Interval


class Outcome(Struct, frozen=True, gc=False, kw_only=True):
    implementation: str
    # The same, marked if another in the cohort shares it.
    name: str
    kind: OutcomeKind
    place: Place = "unranked"
    # How many times better the cohort's best is.
    behind: float | None = None
    speedup: float | None = None
    has_interval: bool = False
    # The rest is of the run itself.
    value: float | None = None
    bounds: Interval | None = None
    status: Status = "passed"
    reason: str | None = None
    peak: PeakShare | None = None
    flops: float | None = None
    bytes_moved: float | None = None
    attempt: Attempt | None = None
    # The codes of its serious warnings, and of the lesser ones that bear on a choice.
    doubts: tuple[Code, ...] = ()
    cautions: tuple[Code, ...] = ()
    # Where else its code gave wrong output, as a sentence.
    wrong_elsewhere: str | None = None

    @property
    def doubted(self) -> bool:
        return bool(self.doubts)

    @property
    def is_wrong(self) -> bool:
        """Here, or on another of the kernel's workloads."""
        return self.status in WRONG_OUTPUT or "wrong-elsewhere" in self.doubts

    @property
    def is_correct(self) -> bool:
        """A model's attempt may be correct and yet have no time."""
        claimed = self.attempt and self.attempt.correct and not self.is_wrong
        return self.status == "passed" or bool(claimed)


class Absence(Struct, frozen=True, gc=False):
    """An implementation that was timed in a cohort, and counts for nothing there."""

    name: str
    why: Bar | Literal["withdrawn", "skipped", "alone"]
    reason: str
    status: Status


class Alike(Struct, frozen=True, gc=False):
    """Cohorts that differ only in their sizes and figures. The first speaks for all."""

    # A row for each cohort: its place among its kernel's, and its workload.
    places: Ints
    workloads: list[Workload]
    # And a column for each outcome that has a figure. A ratio is 0 where there is none.
    value: Floats
    low: Floats
    high: Floats
    behind: Floats
    speedup: Floats


class CohortSummary(Struct, frozen=True, gc=False, kw_only=True):
    id: str
    kernel_id: str
    kernel: Kernel
    host_id: str
    workload_key: str
    workload: str
    parameters: tuple[tuple[str, Parameter], ...]
    protocol: str
    protocol_key: str
    metric: Metric
    verdict: VerdictKind
    # Those at the front: the one that is ahead, or all that are level.
    leaders: tuple[str, ...]
    baseline: str | None
    baseline_status: Status | None
    # One for each implementation: best first, failures last.
    outcomes: tuple[Outcome, ...]
    absences: tuple[Absence, ...]
    # The codes of the warnings that a reader of one row should not miss.
    flags: tuple[Code, ...]
    # Of those, the ones that are about the comparison and not one run; and if any undermines it.
    doubts: tuple[Code, ...]
    is_undermined: bool
    outdated: bool
    # False if `workload_detail` leaves it only in the kernel's table of workloads.
    whole: bool

    @property
    def case(self) -> tuple[str, str]:
        """Its kernel and workload, which cohorts on other hosts may share."""
        return self.kernel_id, self.workload_key

    @property
    def link(self) -> str:
        """From the kernels' folder."""
        if self.whole:
            return f"{self.kernel_id}.html#{self.id}"
        return f"{self.kernel_id}.html{urls.shape(self.parameters, self.host_id)}"

    @property
    def lead(self) -> float | None:
        """How many times better the best is than the next."""
        return self.outcomes[1].behind if self.leaders and len(self.outcomes) > 1 else None

    @property
    def has_sole_leader(self) -> bool:
        return bool(self.leaders) and self.outcomes[0].place == "best"

    def against_the_best(self, own: Outcome) -> tuple[Outcome, float]:
        """The best of the others, and how many times better `own` is. Both must have passed."""
        first, second = self.outcomes[:2]
        assert self.lead and first.value and own.value
        if own is first:
            return second, self.lead
        if own is second:
            return first, 1 / self.lead
        ratio = first.value / own.value
        return first, ratio if self.metric.better == "lower" else 1 / ratio


class TimelineSummary(Struct, frozen=True, gc=False, kw_only=True):
    id: str
    implementation: str
    workload: str
    machine: Machine
    metric: Metric
    is_baseline: bool
    # Of each point, its revision or else its time, and its value or else 0. Empty without dates.
    marks: Sequence[str | datetime | None]
    values: Sequence[float]
    # By the point's index, how a run of it failed.
    failures: dict[int, Status]
    levels: tuple[Level, ...]
    changes: tuple[Change, ...]
    threshold: float
    last_timed: datetime | None
    is_short: bool


TaggedRevision = tuple[Revision, tuple[str, ...]]


class DatedRevision(Struct, frozen=True, gc=False):
    revision: Revision
    # Of its commit, or else of the last of its sittings.
    moment: datetime
    tags: frozenset[str]


class KernelSummary(Struct, frozen=True, gc=False):
    id: str
    kernel: Kernel
    cohorts: list[CohortSummary]
    # Some host has more sizes than a table could show.
    is_dense: bool
    # Of its implementations, ranked or not.
    names: set[str]
    # By host id, earlier runs included. `failures` are those with no figure, skipped ones too.
    runs: dict[str, int]
    failures: dict[str, int]
    credits: dict[str, set[Credit]]
    timelines: tuple[TimelineSummary, ...]
    # When each host that names its software last ran this, to tell its newest software.
    last_run: dict[str, datetime]
    # Runs that live on only as points of their timelines, and are not among `runs`.
    compacted: int
    compacted_failures: int
    # The moment of each that a timeline has.
    revisions: dict[TaggedRevision, datetime]
    # How many of the failures, whole or not, are runs that were only skipped.
    skipped: int = 0

    @property
    def all_credits(self) -> list[Credit]:
        return sorted(set().union(*self.credits.values()), key=repr)
