"""The boards of one host's page: one for each baseline, across all its kernels."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.scoreboard.boards import (
    Board,
    Cohorts,
    board_of,
    by_baseline,
    workloads_by_kernel,
)
from site_builder.analysis.scoreboard.scores import Score
from site_builder.analysis.summaries import CohortSummary
from site_builder.columns import Ints

# By kernel and implementation, the numbers of the workloads that it passed.
Passed = Mapping[str, Mapping[str, Ints]]


def every_board(host: KnownHost, cohorts: Cohorts) -> list[Board]:
    """`cohorts` share a protocol and a metric."""
    return [board_of(host, own, baseline) for baseline, own in by_baseline(cohorts).items()]


def leagues(boards: Sequence[Board], passed: Passed) -> list[Board]:
    """Those that compare something, the widest first.

    `passed` is of every device, if the host's label covers several models.
    """
    contested = [board for board in boards if any(row.compared for row in board.rows)]
    if passed:
        contested = [_with_splits(board, passed) for board in contested]
    return sorted(contested, key=lambda board: -board.problems)


def passed_in(cohorts: Cohorts) -> Passed:
    parts: dict[str, dict[str, list[Ints]]] = defaultdict(lambda: defaultdict(list))
    for cohort in cohorts:
        for name in _names_that_passed(cohort):
            parts[cohort.kernel_id][name].append(cohort.workload_numbers)
    return {
        kernel_id: {name: np.concatenate(numbers) for name, numbers in by_name.items()}
        for kernel_id, by_name in parts.items()
    }


def _with_splits(board: Board, passed: Passed) -> Board:
    """With the pairs that never met, since each ran on another of the label's devices."""
    met = passed_in([own for own in board.cohorts if board.baseline in _names_that_passed(own)])
    splits: Counter[str] = Counter()
    for kernel_id, workloads in workloads_by_kernel(board.cohorts).items():
        rivals = dict(passed.get(kernel_id, {}))
        with_baseline = workloads[np.isin(workloads, rivals.pop(board.baseline or "", []))]
        for name, of_rival in rivals.items():
            both = with_baseline[np.isin(with_baseline, of_rival)]
            together = met.get(kernel_id, {}).get(name, both[:0])
            if apart := int(np.isin(both, together, invert=True).sum()):
                splits[name] += apart
    unseen = [Score(name, [], has_baseline=True) for name in sorted(splits.keys() - board.by_name)]
    return replace(board, rows=[*board.rows, *unseen], split_by_hardware=splits)


def _names_that_passed(cohort: CohortSummary) -> set[str]:
    return {outcome.implementation for outcome in cohort.outcomes if outcome.kind != "failed"}
