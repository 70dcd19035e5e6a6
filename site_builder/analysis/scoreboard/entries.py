"""How one implementation fared in one cohort."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from site_builder.analysis.results import OutcomeKind
from site_builder.analysis.summaries import CohortSummary, Outcome
from site_builder.stats.ranking import inverses

_COMPARED: tuple[OutcomeKind, ...] = ("win", "tie", "loss")


class Entry(Struct, frozen=True, gc=False):
    """Its rival is the baseline. For the baseline itself, or without one, it is the best other."""

    cohort: CohortSummary
    outcome: Outcome
    # Never "baseline".
    kind: OutcomeKind
    rival: Outcome | None = None
    # How many times better than the rival, in each of the cohorts that its own stands for.
    ratios: Sequence[float] = ()

    @property
    def ratio(self) -> float | None:
        return self.ratios[0] if self.ratios else None

    @property
    def weight(self) -> int:
        return self.cohort.weight

    @property
    def doubted(self) -> bool:
        """Whether either side carries a serious warning."""
        return bool(self.outcome.doubts or (self.rival and self.rival.doubts))

    @property
    def has_intervals(self) -> bool:
        return bool(self.rival and self.rival.has_interval and self.outcome.has_interval)

    @property
    def is_correct(self) -> bool:
        return self.outcome.is_correct

    @property
    def compiled(self) -> bool:
        attempt = self.outcome.attempt
        return attempt.compiled if attempt else self.outcome.status != "compile_error"

    @property
    def is_clear_win(self) -> bool:
        """Over the baseline, by 2% or more and beyond both intervals."""
        return self.kind == "win" and self.outcome.has_interval and bool(self.outcome.speedup)

    @property
    def leads_alone(self) -> bool:
        return self.outcome.place == "best" and not self.outcome.doubts


def tally(entries: Iterable[Entry]) -> int:
    """In how many cohorts."""
    return sum([entry.cohort.weight for entry in entries])


def entries_in(cohort: CohortSummary) -> Iterator[Entry]:
    outcomes = cohort.outcomes
    baseline = next((outcome for outcome in outcomes if outcome.kind == "baseline"), None)
    for own in outcomes:
        if own is baseline:
            yield _of_the_baseline(cohort, own, outcomes)
        elif own.kind not in _COMPARED:
            yield Entry(cohort, own, own.kind)
        elif baseline:
            yield Entry(cohort, own, own.kind, baseline, own.speedups)
        else:
            yield Entry(cohort, own, own.kind, *cohort.against_the_best(own))


def _of_the_baseline(cohort: CohortSummary, own: Outcome, outcomes: Sequence[Outcome]) -> Entry:
    """It loses if any other beats it, and wins only where it is ahead."""
    rivals = [outcome for outcome in outcomes if outcome.speedup]
    if not rivals:
        return Entry(cohort, own, "alone")
    is_beaten = any(outcome.kind == "win" for outcome in rivals)
    kind: OutcomeKind = "loss" if is_beaten else "win" if own.place == "best" else "tie"
    return Entry(cohort, own, kind, rivals[0], inverses(rivals[0].speedups))
