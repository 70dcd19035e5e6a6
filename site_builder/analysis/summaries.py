"""The little that pages across kernels need to know of each kernel."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import Literal, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from site_builder import urls
from site_builder.analysis.history.versions import VersionLog
from site_builder.analysis.inventory.workloads import Workloads
from site_builder.analysis.results import (
    Bar,
    Change,
    Level,
    OutcomeKind,
    PeakShare,
    Place,
)
from site_builder.columns import Floats, Ints, Mask
from site_builder.model import (
    WRONG_OUTPUT,
    Attempt,
    Credit,
    Facts,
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
from site_builder.stats.ranking import inverses, packed

Item = TypeVar("Item")


class FigureColumns(Struct, frozen=True, gc=False):
    """One implementation's, with a row for each of several cohorts. See `Outcome`."""

    value: Floats
    low: Floats
    high: Floats
    # Each is one number where every row has that one.
    short_behind: Floats | float
    short_speedup: Floats | float

    @staticmethod
    def of(
        value: Floats, low: Floats, high: Floats, behind: Floats, speedup: Floats
    ) -> "FigureColumns":
        """They are kept until the site is written, so what repeats takes no memory."""
        if (low == high).all():
            low = high = value
        return FigureColumns(value, low, high, _once_if_equal(behind), _once_if_equal(speedup))

    def __getitem__(self, rows: Ints) -> "FigureColumns":
        columns = self.value, self.low, self.high, self.behind, self.speedup
        return FigureColumns.of(*(column[rows] for column in columns))

    @property
    def behind(self) -> Floats:
        return np.broadcast_to(self.short_behind, len(self.value))

    @property
    def speedup(self) -> Floats:
        return np.broadcast_to(self.short_speedup, len(self.value))


def _once_if_equal(column: Floats) -> Floats | float:
    return column.item(0) if (column == column[0]).all() else column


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
    revision: str | None = None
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
    # Where its cohort stands for others, its figures in all of them.
    figures: FigureColumns | None = None

    def in_member(self, number: int) -> "Outcome":
        if not (every := self.figures):
            return self
        return replace(
            self,
            value=every.value.item(number),
            bounds=(every.low.item(number), every.high.item(number)),
            behind=self.behind and every.behind.item(number),
            speedup=self.speedup and every.speedup.item(number),
            figures=None,
        )

    @property
    def values(self) -> Sequence[float]:
        """In each cohort that its own stands for. These three are empty where it has none."""
        return _in_each(self.value, self.figures.value if self.figures else None)

    @property
    def gaps(self) -> Sequence[float]:
        return _in_each(self.behind, self.figures.behind if self.figures else None)

    @property
    def speedups(self) -> Sequence[float]:
        return _in_each(self.speedup, self.figures.speedup if self.figures else None)

    @property
    def doubted(self) -> bool:
        return bool(self.doubts)

    @property
    def doubts_a_rival(self) -> bool:
        """To beat code that is wrong on another workload is still to beat its figure here."""
        return any(code != "wrong-elsewhere" for code in self.doubts)

    @property
    def is_wrong(self) -> bool:
        """Here, or on another of the kernel's workloads."""
        return self.status in WRONG_OUTPUT or "wrong-elsewhere" in self.doubts

    @property
    def is_correct(self) -> bool:
        """A model's attempt may be correct and yet have no time."""
        claimed = self.attempt and self.attempt.correct and not self.is_wrong
        return self.status == "passed" or bool(claimed)


def _in_each(first: float | None, every: Floats | None) -> Sequence[float]:
    if not first:
        return []
    return [first] if every is None else packed(every)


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
    workloads: Workloads
    # The sizes of the whole kernel, which the first of each set may be too few to show.
    sizes: set[str]
    # For each outcome that has a figure.
    figures: list[FigureColumns]


class CohortSummary(Struct, frozen=True, gc=False, kw_only=True):
    """Of one cohort, or of the first of several that are `alike`. Count them with `count_of`."""

    id: str
    kernel_id: str
    kernel: Kernel
    host_id: str
    workload_key: str
    workload_number: int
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
    alike: Alike | None = None
    # How many it stands for, itself among them.
    weight: int = 1

    @property
    def case(self) -> tuple[str, str]:
        """Its kernel and workload, which cohorts on other hosts may share."""
        return self.kernel_id, self.workload_key

    @property
    def workloads(self) -> list[Workload]:
        if self.alike:
            return self.alike.workloads.at()
        return [Workload(self.workload_key, self.workload, self.parameters)]

    @property
    def workload_numbers(self) -> Ints:
        """Of each cohort that it stands for. They mean nothing outside its kernel."""
        return self.alike.workloads.key if self.alike else np.array([self.workload_number])

    def sizes(self, names: Sequence[str]) -> dict[str, Floats]:
        """Each of these parameters in each cohort that it stands for. It must have them all.

        They must be the sizes of the whole kernel, since no other parameter may differ in a set.
        """
        if not self.alike:
            return {name: np.array([dict(self.parameters)[name]], float) for name in names}
        return {name: self.alike.workloads.sizes(name) for name in names}

    def member(self, number: int) -> "CohortSummary":
        """One of those that it stands for, on its own."""
        workload = self.alike.workloads.of_row(number) if self.alike else self.workloads[0]
        return replace(
            self,
            # An id is hashed only where it is published.
            id=f"{self.id}/{number}" if number else self.id,
            workload_key=workload.key,
            workload_number=self.workload_numbers.item(number),
            workload=workload.label,
            parameters=workload.parameters,
            outcomes=tuple([outcome.in_member(number) for outcome in self.outcomes]),
            alike=None,
            weight=1,
        )

    def narrowed(self, is_wanted: Callable[[Workloads], Mask]) -> "CohortSummary | None":
        """Standing only for the wanted ones of those that are alike, if any is."""
        if not self.alike:
            return self
        if not len(rows := np.flatnonzero(is_wanted(self.alike.workloads))):
            return None
        first = self.member(rows.item(0))
        figures = [columns[rows] for columns in self.alike.figures]
        outcomes = (
            replace(outcome, figures=columns)
            for outcome, columns in zip_longest(first.outcomes, figures)
        )
        alike = replace(
            self.alike,
            places=self.alike.places[rows],
            workloads=self.alike.workloads[rows],
            figures=figures,
        )
        return replace(first, outcomes=tuple(outcomes), alike=alike, weight=len(rows))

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

    def against_the_best(self, own: Outcome) -> tuple[Outcome, Sequence[float]]:
        """The best of the others, and how many times better `own` is. Both must have passed."""
        first, second = self.outcomes[:2]
        if own is first:
            return second, second.gaps
        if own is second:
            return first, inverses(second.gaps)
        ratios = packed(np.divide(first.values, own.values))
        return first, ratios if self.metric.better == "lower" else inverses(ratios)


def count_of(cohorts: Iterable[CohortSummary]) -> int:
    return sum([cohort.weight for cohort in cohorts])


def each_of(cohorts: Iterable[CohortSummary]) -> list[CohortSummary]:
    """With those that any stands for, each on its own."""
    each: list[CohortSummary] = []
    for cohort in cohorts:
        # Workloads are quicker made together than one by one.
        each += map(cohort.member, range(len(cohort.workloads))) if cohort.alike else [cohort]
    return each


def in_published_order(cases: Sequence[CohortSummary], items: list[Item]) -> list[Item]:
    """`items` has one for each cohort of a kernel, case by case."""
    if len(items) == len(cases):
        return items
    places = np.concatenate([case.alike.places if case.alike else [-1] for case in cases])
    # The others are in order already, and fill the places that are left.
    is_free = np.ones(len(items), bool)
    is_free[places[places >= 0]] = False
    places[places < 0] = np.flatnonzero(is_free)
    return [items[at] for at in np.argsort(places).tolist()]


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
    # The index of each point whose software is not that of the one before, and that software.
    software: dict[int, Facts]


TaggedRevision = tuple[Revision, tuple[str, ...]]


class DatedRevision(Struct, frozen=True, gc=False):
    revision: Revision
    # Of its commit, or else of the last of its sittings.
    moment: datetime
    tags: frozenset[str]


class Foreseen(Struct, frozen=True, gc=False):
    """One of the gate's findings. Its sides are the ids of timelines."""

    old: str | None
    new: str | None
    # None if the two revisions' figures decide.
    outcome: str | None
    note: str
    is_judged: bool


class Verdicts(Struct, frozen=True, gc=False):
    """Of one benchmark. See `gate.foresight`."""

    timelines: list[str]
    # By revision. Any other is of kind 0.
    kinds: dict[str, int]
    # By the kinds of the old revision and the new. None if there are too many kinds.
    findings: dict[tuple[int, int], list[Foreseen]] | None


class Foresight(Struct, frozen=True, gc=False):
    """What the changes page needs to compare two revisions, beside a kernel's dated timelines."""

    # Runs that are on none of those, each as a timeline.
    tracks: Sequence[TimelineSummary] = ()
    revisions: dict[TaggedRevision, datetime] = {}
    verdicts: Sequence[Verdicts] = ()


class KernelSummary(Struct, frozen=True, gc=False):
    id: str
    kernel: Kernel
    # Its cohorts. In a long sweep, one stands for all that are alike.
    cases: list[CohortSummary]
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
    # Of each implementation and setting that has several undated versions.
    versions: Sequence[VersionLog] = ()
    foresight: Foresight = Foresight()

    @property
    def cohort_count(self) -> int:
        return count_of(self.cases)

    @property
    def all_credits(self) -> list[Credit]:
        return sorted(set().union(*self.credits.values()), key=repr)
