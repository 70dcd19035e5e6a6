"""Wins, ties and losses. Whatever shows a count of them takes it from here."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from site_builder.analysis.summaries import CohortSummary, Outcome, OutcomeKind
from site_builder.model import Metric

COMPARED: tuple[OutcomeKind, ...] = ("win", "tie", "loss")


class Entry(Struct, frozen=True, gc=False):
    """How one implementation fared in one cohort.

    Its rival is the baseline. For the baseline itself, or without one, it is the best other.
    """

    cohort: CohortSummary
    outcome: Outcome
    # Never "baseline".
    kind: OutcomeKind
    rival: Outcome | None = None
    # How many times better than the rival.
    ratio: float | None = None
    # Either side carries a serious warning.
    doubted: bool = False


class Tally:
    """Entries of one quantity: times are never counted with rates or memory."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.ratios = [entry.ratio for entry in entries if entry.ratio]
        self.doubted = sum([entry.doubted for entry in entries])
        self.kinds = [entry.kind for entry in entries]

    @cached_property
    def results(self) -> Counter[OutcomeKind]:
        return Counter(self.kinds)

    @property
    def compared(self) -> int:
        return len(self.ratios)


def quantity(metric: Metric) -> str:
    """Metrics of one quantity may share a count of wins."""
    return "time" if metric.unit == "ns" else metric.name


def entries_by_implementation(cohorts: Iterable[CohortSummary]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for cohort in cohorts:
        for entry in _entries(cohort):
            found.setdefault(entry.outcome.implementation, []).append(entry)
    return found


def _entries(cohort: CohortSummary) -> Iterator[Entry]:
    outcomes = cohort.outcomes
    baseline = next((outcome for outcome in outcomes if outcome.kind == "baseline"), None)
    for own in outcomes:
        kind, ratio = own.kind, own.speedup
        if own is baseline:
            kind, rival, ratio = _of_baseline(own, outcomes)
        elif kind not in COMPARED:
            rival = None
        elif baseline:
            rival = baseline
        else:
            rival, ratio = cohort.against_the_best(own)
        doubted = own.doubted or (rival is not None and rival.doubted)
        yield Entry(cohort, own, kind, rival, ratio, doubted)


def _of_baseline(
    own: Outcome, outcomes: Sequence[Outcome]
) -> tuple[OutcomeKind, Outcome | None, float | None]:
    """It loses if any other beats it, and wins only where it is ahead."""
    rivals = [(outcome, outcome.speedup) for outcome in outcomes if outcome.speedup]
    if not rivals:
        return "alone", None, None
    beaten = any(outcome.kind == "win" for outcome, _ in rivals)
    kind: OutcomeKind = "loss" if beaten else "win" if own.place == "best" else "tie"
    best, speedup = rivals[0]
    return kind, best, 1 / speedup
