"""`leaderboard.json`."""

from collections.abc import Iterable

import msgspec

from site_builder import urls
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.entries import tally
from site_builder.analysis.scoreboard.scores import THRESHOLDS, Score
from site_builder.published.leaderboard import BoardData, Leaderboards, RowData


def leaderboard_file(boards: Iterable[Board]) -> urls.Files:
    data = [_board(board) for whole in boards for board in (whole, *whole.parts)]
    return {f"{urls.LEADERBOARD}.json": msgspec.json.encode(Leaderboards(1, data))}


def _board(board: Board) -> BoardData:
    return BoardData(
        suite=board.suite,
        group=board.group,
        hardware=board.host.hardware.id,
        host=board.host.label,
        baseline=board.baseline,
        problems=board.problems,
        rows=[_row(row, board) for row in board.rows],
        environment=board.host.id,
        protocol=board.setting.protocol_key,
        metric=board.metric.name,
    )


def _row(row: Score, board: Board) -> RowData:
    known = board.knows_speed_of(row)
    fast_p = {str(p): n / board.problems for p, n in zip(THRESHOLDS, row.faster, strict=True)}
    return RowData(
        implementation=row.name,
        attempted=row.attempted,
        compiled=row.compiled,
        correct=row.correct,
        geomean=row.geomean,
        fast_p=fast_p if known else None,
        pass_at_k={str(k): solved / board.problems for k, solved in row.solved_at_k.items()},
        timed=tally(row.timed),
        clear_wins=row.clear_wins if known else None,
        flagged=tally(row.flagged),
    )
