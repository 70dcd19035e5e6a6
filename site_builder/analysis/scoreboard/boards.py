"""A score for each implementation, in one order wherever they are shown."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.scoreboard.entries import Entry, entries_in, tally
from site_builder.analysis.scoreboard.overall import NEARLY_ALL
from site_builder.analysis.scoreboard.scores import Score
from site_builder.analysis.summaries import CohortSummary, Outcome
from site_builder.columns import Ints
from site_builder.identity import fingerprint, natural_key
from site_builder.model import Metric
from site_builder.stats.ranking import geometric_mean, pooled

Cohorts = Sequence[CohortSummary]


@dataclass(frozen=True, eq=False)
class Board:
    """Cohorts that share a host, a protocol, a metric and a baseline, and so one mean."""

    host: KnownHost
    # A cohort with the protocol and metric of them all, which a failure may not record.
    setting: CohortSummary
    cohorts: Cohorts
    # None unless it was timed in some of them.
    baseline: str | None
    # Best first, and without the baseline's own, which is against the best of the others.
    rows: Sequence[Score]
    of_baseline: Score | None
    # The part of its suite that it is of, if not the whole; and the boards of its own parts.
    group: str | None = None
    parts: tuple["Board", ...] = ()
    # By name, the problems that it and the baseline both passed, but on different devices.
    split_by_hardware: Mapping[str, int] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return fingerprint(self.cohorts[0].id, self.group, self.setting.id, length=8)

    @property
    def suite(self) -> str:
        return self.setting.kernel.suite

    @property
    def metric(self) -> Metric:
        return self.setting.metric

    @property
    def protocol(self) -> str:
        return self.setting.protocol

    @cached_property
    def problems(self) -> int:
        return problems_in(self.cohorts)

    @cached_property
    def noun(self) -> str:
        return noun_for(self.cohorts)

    @property
    def everyone(self) -> list[Score]:
        return [*self.rows, self.of_baseline] if self.of_baseline else list(self.rows)

    @cached_property
    def by_name(self) -> dict[str, Score]:
        return {score.name: score for score in self.everyone}

    @property
    def has_models(self) -> bool:
        return any(row.is_model for row in self.rows)

    def knows_speed_of(self, row: Score) -> bool:
        """With nothing correct it beats nothing. With nothing timed, that is not known."""
        return bool(self.baseline and (row.timed or not row.correct))

    @property
    def baseline_holds(self) -> bool:
        """Whether it beats each of its rivals more often than it loses to it."""
        compared = [row.results for row in self.rows if row.compared]
        return bool(self.baseline and compared) and all(r["loss"] > r["win"] for r in compared)


def board_of(
    host: KnownHost,
    cohorts: Cohorts,
    baseline: str | None,
    first_samples: Mapping[str, int] | None = None,
) -> Board:
    """With `first_samples`, the number of each model's first, a model's samples share a row."""
    entries: dict[str, list[Entry]] = defaultdict(list)
    for cohort in cohorts:
        for entry in entries_in(cohort):
            entries[
                row_of(entry.outcome) if first_samples else entry.outcome.implementation
            ].append(entry)
    samples = first_samples or {}
    scores = {
        name: Score(name, own, has_baseline=bool(baseline), first_sample=samples.get(name))
        for name, own in entries.items()
    }
    of_baseline = scores.pop(baseline or "", None)
    was_timed = of_baseline and any(entry.outcome.value for entry in of_baseline.entries)
    rows = _in_order(list(scores.values()))
    return Board(host, cohorts[0], cohorts, baseline if was_timed else None, rows, of_baseline)


def row_of(outcome: Outcome) -> str:
    return outcome.attempt.model if outcome.attempt else outcome.implementation


def by_baseline(cohorts: Cohorts) -> dict[str | None, list[CohortSummary]]:
    """A cohort that lacks a baseline is a gap in the coverage of the usual one."""
    named: Counter[str] = Counter()
    for cohort in cohorts:
        if cohort.baseline:
            named[cohort.baseline] += cohort.weight
    usual = max(named, key=named.__getitem__, default=None)
    groups = defaultdict(list)
    for cohort in cohorts:
        groups[cohort.baseline or usual].append(cohort)
    return groups


def noun_for(cohorts: Cohorts) -> str:
    """What a count of these is a count of: kernels, unless one has several workloads."""
    kernels = {cohort.kernel_id for cohort in cohorts}
    return "kernel" if len(kernels) == problems_in(cohorts) else "workload"


def problems_in(cohorts: Cohorts) -> int:
    if len({cohort.host_id for cohort in cohorts}) > 1:
        # Sets of alike cohorts may overlap, since each host has its own.
        return sum(map(len, workloads_by_kernel(cohorts).values()))
    return sum({cohort.case: cohort.weight for cohort in cohorts}.values())


def workloads_by_kernel(cohorts: Cohorts) -> dict[str, Ints]:
    parts = defaultdict(list)
    for cohort in cohorts:
        parts[cohort.kernel_id].append(cohort.workload_numbers)
    return {kernel_id: np.unique(np.concatenate(own)) for kernel_id, own in parts.items()}


def _in_order(scores: list[Score]) -> list[Score]:
    """The most clear wins first. A flagged speed-up earns no place, by its win or in a mean."""
    nearly_all = NEARLY_ALL * max((score.correct for score in scores), default=0)

    def order(score: Score) -> tuple[object, ...]:
        trusted = [entry for entry in score.timed if not entry.outcome.doubts]
        wins = tally([entry for entry in trusted if entry.is_clear_win])
        speedups = pooled([entry.outcome.speedups for entry in trusted])
        mean = geometric_mean(speedups) if trusted else 0
        # Means over different problems are not comparable, so among equal wins the widest lead.
        is_partial = score.correct < nearly_all
        solved = score.correct if score.is_model else 0
        rest = -score.sole_leads, -score.correct, -score.compiled, natural_key(score.name)
        behind = score.behind if score.behind and not score.flagged else math.inf
        return -wins, is_partial, -mean, -solved, behind, *rest

    return sorted(scores, key=order)
