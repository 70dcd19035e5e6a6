"""A board's table, as text and links."""

from collections.abc import Iterator
from typing import NamedTuple

from site_builder import words
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.entries import tally
from site_builder.analysis.scoreboard.scores import THRESHOLDS, Score
from site_builder.pages.bars import Segment, rival_kinds, stacked
from site_builder.pages.leaderboard.problems import BandLinks, beyond
from site_builder.pages.renderer import Renderer

_SPEED_BANDS = [f"over-{p}" for p in THRESHOLDS]
_CORRECT_BANDS = ["untimed", *_SPEED_BANDS]
_KS_SHOWN = (1, 2, 5, 10)
# KernelBench reports every threshold of a model. For the rest, the curve has them.
_THRESHOLDS_SHOWN = (2,)


class Cell(NamedTuple):
    text: str
    # What it is sorted by.
    value: float | None = None
    url: str | None = None
    note: str = ""
    # How many of the results behind it are flagged.
    flagged: int = 0


class Column(NamedTuple):
    key: str
    heading: str
    # Its name in KernelBench, or what it counts.
    note: str = ""


class Row(NamedTuple):
    score: Score
    url: str | None
    flagged: int
    flagged_url: str | None
    # The kind of segment that has its colour.
    colour: str
    bar: list[Segment]
    cells: list[Cell]


class Table(NamedTuple):
    columns: list[Column]
    rows: list[Row]
    # What each kind of segment that is drawn stands for, but for the rows' own colours.
    key: dict[str, str]
    has_samples: bool
    has_flagged: bool


def table_of(board: Board, links: BandLinks, renderer: Renderer) -> Table:
    has_samples = any(len(tries) > 1 for row in board.rows for tries in row.tries.values())
    most = max(k for row in board.rows for k in row.solved_at_k)
    ks = sorted({most, *(k for k in _KS_SHOWN if k < most)}) if has_samples else []
    cells = [dict(_Cells(row, board, links[row.name]).all(ks)) for row in board.rows]
    columns = [column for column in cells[0] if _tells_something(column, board)]
    rows = []
    key: dict[str, str] = {}
    for row, own in zip(board.rows, cells, strict=True):
        won, lost = rival_kinds(row.name, board.baseline, renderer.colours)
        parts = _parts(row, board, won, lost)
        key |= {kind: meaning for kind, count, meaning in parts if count and meaning}
        bar = stacked([(kind, count) for kind, count, _ in parts], board.problems)
        url = renderer.implementation_url(row.name)
        flagged = tally(row.flagged), links[row.name].get("flagged")
        rows.append(Row(row, url, *flagged, won, bar, [own[column] for column in columns]))
    return Table(columns, rows, key, has_samples, any(row.flagged_over(0) for row in board.rows))


def _tells_something(column: Column, board: Board) -> bool:
    rows = board.rows
    match column.key:
        case "correct":
            return board.has_models or (not board.baseline and not _all_passed(board))
        case "failed":
            return any(row.incorrect for row in rows)
        case "not-compiled":
            return any(row.not_compiled for row in rows)
        case "behind":
            return any(row.behind for row in rows)
        case "fastest":
            return any(row.sole_leads for row in rows)
    return True


def _all_passed(board: Board) -> bool:
    return all(row.compared == board.problems for row in board.rows)


def _parts(row: Score, board: Board, won: str, lost: str) -> list[tuple[str, int, str]]:
    """(kind, count, meaning)"""
    if board.baseline:
        passes = [
            (won, row.results["win"], ""),
            ("tie", row.results["tie"], "too close to call"),
            (lost, row.results["loss"], f"{board.baseline} is faster"),
            ("passed", tally(row.untimed), "correct, not compared"),
        ]
    elif board.has_models:
        passes = [(won, row.correct, "")]
    elif _all_passed(board):
        # Bars would all be alike.
        passes = []
    else:
        passes = [(won, row.sole_leads, ""), ("tie", row.correct - row.sole_leads, "correct")]
    failures = [("failed", tally(row.incorrect), "failed")]
    return [*passes, *failures, ("unbuilt", tally(row.not_compiled), "did not compile")]


class _Cells:
    """Of one row. Each links to the first band of the problems that it counts."""

    def __init__(self, row: Score, board: Board, links: dict[str, str]) -> None:
        self._row, self._board, self._links = row, board, links

    def all(self, ks: list[int]) -> Iterator[tuple[Column, Cell]]:
        row, board = self._row, self._board
        if board.baseline:
            yield Column("faster", "Faster on"), self._wins()
            yield (
                Column("geometric-mean", "On average", "where correct" if board.has_models else ""),
                self._mean(),
            )
        fastest = Column("fastest", "Fastest on"), self._fastest()
        if not board.baseline and not board.has_models:
            yield Column("behind", "On average"), self._behind()
            yield fastest
        correct = self._count(row.correct, _CORRECT_BANDS)
        yield Column("correct", "Correct"), correct._replace(note=self._percent(row.correct))
        yield Column("failed", "Failed"), self._count(tally(row.incorrect), ["incorrect"])
        yield (
            Column("not-compiled", "Did not compile"),
            self._count(tally(row.not_compiled), ["not-compiled"]),
        )
        if not board.baseline and board.has_models:
            yield fastest
        for k in ks:
            yield Column(f"pass@{k}", f"Correct in {k}", f"pass@{k}"), self._pass_at(k)
        for p in (
            (THRESHOLDS[1:] if board.has_models else _THRESHOLDS_SHOWN) if board.baseline else ()
        ):
            yield (
                Column(
                    f"fast_{p}", beyond(p).capitalize(), f"fast_{p}" if board.has_models else ""
                ),
                self._over(p),
            )

    def _wins(self) -> Cell:
        row = self._row
        if not self._board.knows_speed_of(row):
            return Cell("")
        return self._count(row.results["win"], ["wins"])._replace(flagged=row.flagged_over(1))

    def _mean(self) -> Cell:
        row = self._row
        if not row.geomean:
            return Cell("")
        basis = f"of {tally(row.timed):,}" if tally(row.timed) < self._board.problems else ""
        text = words.compared(row.geomean, self._board.metric)
        return Cell(text, row.geomean, self._first(_SPEED_BANDS), basis, row.flagged_over(0))

    def _fastest(self) -> Cell:
        """With its suspect leads beside it, which a hardware page counts in."""
        row = self._row
        suspect = tally(entry for entry in row.flagged if entry.outcome.place == "best")
        note = f"and {suspect:,} that {words.IN_DOUBT}" if suspect else ""
        return self._count(row.sole_leads, ["best"])._replace(note=note)

    def _behind(self) -> Cell:
        row = self._row
        if not row.behind:
            return Cell("")
        basis = f"of {row.compared:,}" if row.compared < self._board.problems else ""
        return Cell(words.off_the_best(row.behind), -row.behind, note=basis)

    def _pass_at(self, k: int) -> Cell:
        row = self._row
        if k not in row.solved_at_k:
            return Cell("")
        url = self._first(["not-compiled", "incorrect", *_CORRECT_BANDS])
        solved = row.solved_at_k[k]
        return Cell(self._percent(solved), solved, url, flagged=row.flagged_tries.total())

    def _over(self, p: float) -> Cell:
        row, at = self._row, THRESHOLDS.index(p)
        if not self._board.knows_speed_of(row):
            return Cell("")
        count, url = row.faster[at], self._first(_SPEED_BANDS[at:])
        return Cell(self._percent(count), count, url, flagged=row.flagged_over(p))

    def _count(self, number: int, bands: list[str]) -> Cell:
        return Cell(f"{number:,}", number, self._first(bands))

    def _first(self, bands: list[str]) -> str | None:
        return next((self._links[band] for band in bands if band in self._links), None)

    def _percent(self, count: float) -> str:
        """Never 0% or 100% unless it is exactly so."""
        total = self._board.problems
        rounded = round(100 * count / total)
        return f"{rounded if count in (0, total) else min(max(rounded, 1), 99)}%"
