"""What one implementation, or one model with all its samples, achieved on a set of problems."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from site_builder.analysis.summaries import CohortSummary, Outcome
from site_builder.stats.ranking import geometric_mean

# The values of p in KernelBench's own table.
THRESHOLDS = (0, 0.5, 0.8, 1, 1.5, 2)
_USUAL_KS = (*range(1, 11), 16, 20, 25, 32, 50, 64, 100)


class Entry(Struct, frozen=True, gc=False):
    """A problem, and how one try at it ended."""

    cohort: CohortSummary
    outcome: Outcome


class Score(Struct, frozen=True, gc=False):
    """All but `pass_at_k` is of a model's first sample, so that the best is never picked."""

    name: str
    is_model: bool
    attempted: int
    not_compiled: list[Entry]
    incorrect: list[Entry]
    # Correct, but with no time of its own or of the baseline.
    untimed: list[Entry]
    # Slowest first.
    timed: list[Entry]
    speedups: list[float]
    geomean: float | None
    # For each of THRESHOLDS, how many are correct and over that many times as fast.
    faster: tuple[int, ...]
    # How many lead by 2% or more, with an interval clear of the baseline's.
    clear_wins: int
    # The correct ones that carry a serious warning.
    flagged: list[Entry]
    # On how many problems it leads every rival that passed, and is not flagged.
    best: int
    # By k, the expected number of problems that at least one of k samples solves.
    solved_at_k: dict[int, float]
    # For a model, by cohort id, whether each of its samples was correct.
    tries: dict[str, list[bool]]
    # By cohort id, how many of them carry a serious warning.
    flagged_tries: Counter[str]

    @property
    def correct(self) -> int:
        return len(self.untimed) + len(self.timed)

    @property
    def compiled(self) -> int:
        return self.correct + len(self.incorrect)

    def flagged_over(self, p: float) -> int:
        return sum((entry.outcome.speedup or 0) > p for entry in self.flagged)


def rival_in(outcome: Outcome, baseline: str | None) -> str | None:
    """Whose row it counts in. A model's samples share one, and what was skipped is in none."""
    if outcome.implementation == baseline or outcome.status == "skipped":
        return None
    return outcome.attempt.model if outcome.attempt else outcome.implementation


def entries_by_name(
    cohorts: Iterable[CohortSummary], baseline: str | None
) -> dict[str, list[Entry]]:
    found = defaultdict(list)
    for cohort in cohorts:
        outcomes: Iterable[Outcome] = cohort.outcomes
        if cohort.outcomes[-1].kind == "failed":
            # Failures come last, and so stand for an implementation that also passed.
            outcomes = {outcome.implementation: outcome for outcome in outcomes}.values()
        for outcome in outcomes:
            if (name := rival_in(outcome, baseline)) is not None:
                found[name].append(Entry(cohort, outcome))
    return found


def score(name: str, entries: Sequence[Entry], first: int) -> Score:
    """`first` is the number of a model's first sample."""
    is_model = any(entry.outcome.attempt for entry in entries)
    not_compiled, incorrect, untimed, timed = [], [], [], []
    for entry in entries:
        outcome = entry.outcome
        attempt = outcome.attempt
        if attempt and attempt.sample != first:
            continue
        if outcome.speedup:
            timed.append(entry)
        elif _is_correct(outcome):
            untimed.append(entry)
        elif attempt.compiled if attempt else outcome.status != "compile_error":
            incorrect.append(entry)
        else:
            not_compiled.append(entry)
    timed.sort(key=lambda entry: entry.outcome.speedup or 0)
    speedups = [entry.outcome.speedup or 0 for entry in timed]
    correct = timed + untimed
    tries = _tries(entries) if is_model else {}
    if len(tries) > len(correct) + len(incorrect) + len(not_compiled):
        # As in KernelBench, a problem that lacks that sample counts as not compiled.
        counted = {entry.cohort.id for entry in (*correct, *incorrect, *not_compiled)}
        lacking = {e.cohort.id: e.cohort for e in entries if e.cohort.id not in counted}
        why = f"There is no sample {first}."
        absent = Outcome(
            implementation=name, name=name, kind="failed", status="skipped", reason=why
        )
        not_compiled += [Entry(cohort, absent) for cohort in lacking.values()]
    return Score(
        name=name,
        is_model=is_model,
        attempted=len(tries) or len(entries),
        not_compiled=not_compiled,
        incorrect=incorrect,
        untimed=untimed,
        timed=timed,
        speedups=speedups,
        geomean=geometric_mean(speedups) if speedups else None,
        faster=(len(correct), *(len(timed) - bisect_right(speedups, p) for p in THRESHOLDS[1:])),
        clear_wins=sum(map(is_clear_win, timed)),
        flagged=[entry for entry in correct if entry.outcome.doubted],
        best=sum(map(leads_alone, correct)),
        solved_at_k=_solved_at_k(tries.values()) if tries else {1: len(correct)},
        tries=tries,
        flagged_tries=Counter(
            entry.cohort.id for entry in entries if is_model and entry.outcome.doubted
        ),
    )


def is_clear_win(entry: Entry) -> bool:
    outcome = entry.outcome
    return outcome.kind == "win" and outcome.has_interval and bool(outcome.speedup)


def _pass_at_k(samples: int, correct: int, k: int) -> float:
    """The unbiased estimator of Chen et al. (2021): 1 less the chance that k draws all fail."""
    return 1 - math.comb(samples - correct, k) / math.comb(samples, k)


def _is_correct(outcome: Outcome) -> bool:
    return outcome.attempt.correct if outcome.attempt else outcome.status == "passed"


def leads_alone(entry: Entry) -> bool:
    return entry.outcome.place == "best" and not entry.outcome.doubted


def _tries(entries: Iterable[Entry]) -> dict[str, list[bool]]:
    by_problem = defaultdict(list)
    for entry in entries:
        by_problem[entry.cohort.id].append(_is_correct(entry.outcome))
    return by_problem


def _solved_at_k(tries: Collection[list[bool]]) -> dict[int, float]:
    """The estimator needs k samples of every problem."""
    fewest = min(map(len, tries))
    return {
        k: math.fsum(_pass_at_k(len(own), sum(own), k) for own in tries)
        for k in sorted({fewest, *_USUAL_KS})
        if k <= fewest
    }
