"""What one implementation, or one model with all its samples, achieved in a set of cohorts."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from site_builder.analysis.results import OutcomeKind
from site_builder.analysis.scoreboard.entries import Entry, tally
from site_builder.analysis.summaries import Outcome
from site_builder.model import Attempt
from site_builder.stats.ranking import geometric_mean, packed, pooled

# The values of p in KernelBench's own table.
THRESHOLDS = (0, 0.5, 0.8, 1, 1.5, 2)
_USUAL_KS = (*range(1, 11), 16, 20, 25, 32, 50, 64, 100)


class Score:
    """Of one quantity: times are never counted with rates or memory.

    Each figure is worked out when first asked for, since a page shows only a few.
    """

    def __init__(
        self,
        name: str,
        entries: Sequence[Entry],
        *,
        has_baseline: bool = False,
        first_sample: int | None = None,
    ) -> None:
        """`first_sample` is given for a model. Only it counts, so the best is never picked."""
        self.name, self.has_baseline = name, has_baseline
        self.is_model = first_sample is not None
        self._every_sample = entries
        self.entries = entries if first_sample is None else _of_sample(name, entries, first_sample)

    # Against its rivals.

    @cached_property
    def judged(self) -> Sequence[Entry]:
        """Beside a baseline, a pass in a cohort that lacks it is only a gap in the coverage."""
        if not self.has_baseline:
            return self.entries
        return [entry for entry in self.entries if entry.cohort.baseline or entry.kind == "failed"]

    @cached_property
    def results(self) -> Counter[OutcomeKind]:
        results: Counter[OutcomeKind] = Counter()
        for entry in self.judged:
            results[entry.kind] += entry.cohort.weight
        return results

    @cached_property
    def ratios(self) -> Sequence[float]:
        """Least first."""
        return packed(np.sort(pooled([entry.ratios for entry in self.judged])))

    @cached_property
    def compared(self) -> int:
        return sum([len(entry.ratios) for entry in self.judged])

    @cached_property
    def doubted(self) -> int:
        return tally([entry for entry in self.judged if entry.doubted])

    @cached_property
    def without_intervals(self) -> int:
        return tally([entry for entry in self.judged if entry.rival and not entry.has_intervals])

    @property
    def is_reported(self) -> bool:
        """Whether every comparison rests on figures with no interval."""
        return self.without_intervals == self.compared > 0

    @cached_property
    def is_wrong(self) -> bool:
        """Whether it gave wrong output on any of their kernels."""
        return any(entry.outcome.is_wrong for entry in self.entries)

    @cached_property
    def sole_leads(self) -> int:
        """In how many it leads every rival that passed, and is not flagged."""
        return tally([entry for entry in self.entries if entry.leads_alone])

    @cached_property
    def behind(self) -> float | None:
        """With no baseline, the geometric mean of how many times better each cohort's best is."""
        gaps = pooled([entry.outcome.gaps for entry in self.entries if entry.rival])
        return geometric_mean(gaps) if gaps and not self.has_baseline else None

    # Against the baseline.

    @property
    def speedups(self) -> Sequence[float]:
        """Without a baseline the rival differs from row to row, so there is no mean to compare."""
        return self.ratios if self.has_baseline else []

    @cached_property
    def geomean(self) -> float | None:
        return geometric_mean(self.speedups) if self.speedups else None

    @cached_property
    def clear_wins(self) -> int:
        return tally([entry for entry in self.entries if entry.is_clear_win])

    @property
    def tried(self) -> int:
        """What a share of speed-ups is taken of. A failure beats nothing, but counts."""
        return len(self.speedups) + self.results["failed"]

    @cached_property
    def faster(self) -> tuple[int, ...]:
        """For each of THRESHOLDS, how many are correct and over that many times as fast."""
        over = (len(self.speedups) - bisect_right(self.speedups, p) for p in THRESHOLDS[1:])
        return self.correct, *over

    # How each try ended.

    @cached_property
    def attempted(self) -> int:
        return tally(self.entries)

    @cached_property
    def timed(self) -> list[Entry]:
        """Slowest first."""
        timed = [entry for entry in self.entries if entry.outcome.speedup]
        return sorted(timed, key=lambda entry: entry.outcome.speedup or 0)

    @cached_property
    def untimed(self) -> list[Entry]:
        """Correct, but with no time of its own or of the baseline."""
        return [entry for entry in self.entries if not entry.outcome.speedup and entry.is_correct]

    @cached_property
    def incorrect(self) -> list[Entry]:
        return [entry for entry in self._failures if entry.compiled]

    @cached_property
    def not_compiled(self) -> list[Entry]:
        return [entry for entry in self._failures if not entry.compiled]

    @property
    def correct(self) -> int:
        return self.attempted - tally(self._failures)

    @property
    def compiled(self) -> int:
        return self.correct + tally(self.incorrect)

    @cached_property
    def flagged(self) -> list[Entry]:
        """The correct ones that carry a serious warning, slowest first."""
        flagged = [entry for entry in self.entries if entry.outcome.doubts]
        return sorted(flagged, key=lambda entry: entry.outcome.speedup or math.inf)

    def flagged_over(self, p: float) -> int:
        return sum(speedup > p for entry in self.flagged for speedup in entry.outcome.speedups)

    @cached_property
    def _failures(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == "failed" and not entry.is_correct]

    # Over all of a model's samples.

    @cached_property
    def tries(self) -> dict[str, list[bool]]:
        """By cohort id, whether each sample was correct."""
        tries = defaultdict(list)
        for entry in self._every_sample if self.is_model else ():
            tries[entry.cohort.id].append(entry.is_correct)
        return dict(tries)

    @cached_property
    def flagged_tries(self) -> Counter[str]:
        """By cohort id, how many samples carry a serious warning."""
        samples = self._every_sample if self.is_model else ()
        return Counter(entry.cohort.id for entry in samples if entry.outcome.doubts)

    @cached_property
    def solved_at_k(self) -> dict[int, float]:
        """By k, the expected number of problems that at least one of k samples solves."""
        if not self.tries:
            return {1: self.correct}
        # The estimator needs k samples of every problem.
        fewest = min(map(len, self.tries.values()))
        return {
            k: math.fsum(_pass_at_k(len(own), sum(own), k) for own in self.tries.values())
            for k in sorted({fewest, *_USUAL_KS})
            if k <= fewest
        }


def _of_sample(model: str, entries: Sequence[Entry], number: int) -> list[Entry]:
    """As in KernelBench, a problem that lacks that sample counts as not compiled."""
    own = [e for e in entries if not e.outcome.attempt or e.outcome.attempt.sample == number]
    present = {entry.cohort.id for entry in own}
    lacking = {e.cohort.id: e.cohort for e in entries if e.cohort.id not in present}
    absent = Outcome(
        implementation=model,
        name=model,
        kind="failed",
        status="skipped",
        reason=f"There is no sample {number}.",
        attempt=Attempt(model, number, compiled=False, correct=False),
    )
    return own + [Entry(cohort, absent, "failed") for cohort in lacking.values()]


def _pass_at_k(samples: int, correct: int, k: int) -> float:
    """The unbiased estimator of Chen et al. (2021): 1 less the chance that k draws all fail."""
    return 1 - math.comb(samples - correct, k) / math.comb(samples, k)
