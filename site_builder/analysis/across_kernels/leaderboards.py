"""The suites' boards that are worth a place on the page of leaderboards."""

from collections import defaultdict

from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.inventory.kernel_runs import Inventory
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.suites import comparable, suite_boards


def may_have_boards(inventory: Inventory) -> bool:
    """Known before the analysis, for the navigation."""
    runs = inventory.table.runs
    in_a_suite = runs.kernel.where(lambda kernel: kernel.suite)
    has_models = (in_a_suite & runs.details.where(lambda details: details.attempt)).any()
    names = defaultdict(set)
    for kernel in inventory.kernels:
        if suite := kernel.kernel.suite:
            names[suite].update(kernel.implementations)
    return bool(has_models) or any(len(rivals) > 1 for rivals in names.values())


def leaderboards(overview: Overview) -> list[Board]:
    """Those of models first, and then the largest."""
    if not may_have_boards(overview.inventory):
        return []
    hosts = overview.hosts
    cohorts = [c for kernel in overview.kernels if kernel.kernel.suite for c in kernel.cases]
    places = {host_id: place for place, host_id in enumerate(hosts)}
    cohorts.sort(key=lambda cohort: places[cohort.host_id])
    boards = [
        board
        for alike in comparable(cohorts)
        for board in suite_boards(hosts[alike[0].host_id], alike)
        if board.rows and _has_something_to_say(board)
    ]
    return sorted(boards, key=_size, reverse=True)


def _size(board: Board) -> tuple[bool, int, int]:
    return board.has_models, sum(row.attempted for row in board.rows), board.rows[0].correct


def _has_something_to_say(board: Board) -> bool:
    """A kernel's page says it all of one problem, or of one implementation that never failed."""
    failures = any(row.correct < row.attempted for row in board.rows)
    rivalry = len(board.rows) > 1 and board.problems > 1
    return bool(board.baseline) or board.has_models or failures or rivalry
