"""What the gate concludes. Reports only print it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple, get_args

from site_builder.analysis.gate.evidence import Evidence, Observation
from site_builder.analysis.gate.matching import Pair
from site_builder.analysis.gate.sides import Benchmark
from site_builder.analysis.results import Result
from site_builder.config import Decision
from site_builder.model import Metric

# In the order of a report.
Outcome = Literal[
    "slower",
    "newly fails",
    "missing",
    "accepted",
    "faster",
    "fixed",
    "no clear difference",
    "too few samples",
    "still fails",
    "not comparable",
    "only in old",
    "only in new",
]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
_COMPARED = ("slower", "accepted", "faster", "no clear difference")
CAUSES = {
    "slower": "something got slower",
    "newly fails": "a run newly fails",
    "missing": "a result is missing",
    "not comparable": "a result can no longer be compared",
}
Method = Literal[
    "sittings",
    "history",
    "mann-whitney",
    "intervals",
    "quantiles",
    "doubling",
    "threshold",
    "timeline",
]


@dataclass(frozen=True)
class GateOptions:
    threshold: float
    across: frozenset[str] = frozenset()
    relative: bool = False
    single_values: bool = False
    allow_missing: bool = False
    # Stands for the date of runs that have none, against an acceptance's `until`.
    today: date | None = None


def sittings_among(observations: Sequence[Observation]) -> int:
    """Runs with neither a date nor a label may be of any day, so each counts as one."""
    sittings = [observation.result.sitting for observation in observations]
    stated = {sitting for sitting in sittings if sitting.is_stated}
    return len(stated) + sum(not sitting.is_stated for sitting in sittings)


class Side(NamedTuple):
    benchmark: Benchmark
    # The figure that stands for the side, and that of each sitting, if the side was judged.
    figure: Observation | None = None
    sittings: Sequence[Observation] = ()
    # It stands for the side, though other sittings may have passed.
    failure: Result | None = None

    @property
    def result(self) -> Result:
        return self.figure.result if self.figure else self.failure or self.benchmark.result

    @property
    def results(self) -> list[Result]:
        return [figure.result for figure in self.sittings] or [self.result]


@dataclass(frozen=True)
class Finding:
    pair: Pair
    outcome: Outcome
    note: str = ""
    evidence: Evidence | None = None
    # New over old, less 1.
    change: float | None = None
    method: Method | None = None
    p_value: float | None = None
    # It passes without having been seen to be no worse.
    unsure: bool = False
    # Why it passes, if it may be slower.
    doubt: str = ""
    # It is not comparable, and so nothing answers for a result that the old side has.
    is_lost: bool = False

    @property
    def benchmark(self) -> Benchmark:
        benchmark = self.pair.new or self.pair.old
        assert benchmark is not None
        return benchmark

    @property
    def old(self) -> Side | None:
        if not (old := self.pair.old):
            return None
        return Side(old, found.before, found.old) if (found := self.evidence) else Side(old)

    @property
    def new(self) -> Side | None:
        if not (new := self.pair.new):
            return None
        found = self.evidence
        return Side(new, found.after, found.new) if found else Side(new, failure=new.failure)

    @property
    def metric(self) -> Metric | None:
        """None if neither side was measured."""
        return next((b.metric for b in self.pair[:2] if b and b.result.estimate), None)

    @property
    def is_gain(self) -> bool:
        """By its figures alone."""
        higher = self.benchmark.cohort.metric.better == "higher"
        return bool(self.change) and ((self.change or 0) > 0) == higher

    @property
    def is_by_timeline(self) -> bool:
        return self.method == "timeline"

    @property
    def compared(self) -> bool:
        """Wide quantiles cannot clear a run, but they would have shown a large change."""
        found = self.evidence
        by_quantiles = found and not self.method and found.before.kind and found.after.kind
        return bool(by_quantiles) or self.outcome in _COMPARED

    @property
    def judged(self) -> bool:
        """Whether it was seen to be no worse, or to be worse, or the publisher has ruled on it."""
        return not self.unsure and self.outcome in (*_COMPARED, "newly fails", "missing", "fixed")


@dataclass(frozen=True)
class GateResult:
    options: GateOptions
    findings: list[Finding]
    # Of the sittings that were used, oldest first.
    old_revisions: list[str]
    new_revisions: list[str]
    # What was assumed, and what this comparison cannot see.
    caveats: list[str]
    # The publisher's, of those that select any of the runs.
    decisions: list[Decision]
    # False for two revisions of one history, whose report is for release notes.
    is_gate: bool = True

    @property
    def not_judged(self) -> int:
        return sum(not finding.judged for finding in self.findings)

    @property
    def failing(self) -> list[Finding]:
        grave = {"slower", "newly fails", *([] if self.options.allow_missing else ["missing"])}
        return [finding for finding in self.findings if finding.outcome in grave or finding.is_lost]

    @property
    def failure(self) -> str | None:
        """Why the gate fails, if it does."""
        failing = self.failing
        if all(f.is_lost for f in failing) and not any(f.compared for f in self.findings):
            return "nothing could be compared"
        return " and ".join(dict.fromkeys(CAUSES[finding.outcome] for finding in failing)) or None
