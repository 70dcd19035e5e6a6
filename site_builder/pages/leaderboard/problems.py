"""The problems behind a board's cells.

Each row's problems run from the worst outcome to the best, in bands. Failures are tallied by their
reason. A cell of correct results counts one band and those after it, so it links to that band,
whose heading gives the same count.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from site_builder import urls, words
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.entries import Entry, tally
from site_builder.analysis.scoreboard.scores import THRESHOLDS, Score
from site_builder.identity import fingerprint
from site_builder.model import Credit
from site_builder.pages.failure_tally import Problem, problem_of, tally_blocks
from site_builder.pages.paging import Block, Page, chunks, joined, paginate
from site_builder.pages.renderer import Renderer
from site_builder.units import amount

_LINES_IN_A_BLOCK = 120
# On a very large site, long bands of correct results are cut short. Failures never are.
_MOST_CORRECT_LINES = 24_000
_BAND_LENGTHS = (100_000, 1_000, 500, 250, 120, 60, 30, 10)


class Band(NamedTuple):
    key: str
    title: str
    # How many the title is true of, here and in the bands after it.
    total: int
    # How many are in this band. In a long sweep, only the first of those that are alike is listed.
    size: int
    entries: Sequence[Entry]
    # What sets this band's own apart from those.
    own: str = ""
    is_tally: bool = False

    @property
    def may_be_cut(self) -> bool:
        return not self.is_tally and self.key != "flagged"


class Line(Struct, frozen=True, gc=False):
    problem: Problem
    figure: str
    note: str
    flagged: bool


# By a row's name and a band's key. Empty bands have none.
BandLinks = dict[str, dict[str, str]]


def bands_of(row: Score, board: Board) -> list[Band]:
    if board.baseline:
        key, title = "wins", f"Faster than {board.baseline}"
        wins = [entry for entry in row.timed if entry.kind == "win"]
    else:
        key, title = "best", "Fastest"
        wins = [entry for entry in row.untimed + row.timed if entry.leads_alone]
    untimed = _band("untimed", "Correct", row.untimed)
    bands = [
        _band("flagged", f"{words.IN_DOUBT.capitalize()}, and also listed below", row.flagged),
        _band("not-compiled", "Did not compile", row.not_compiled)._replace(is_tally=True),
        _band("incorrect", "Failed", row.incorrect)._replace(is_tally=True),
        untimed._replace(total=row.correct, own="with no speed-up" * bool(board.baseline)),
        *_by_speed(row),
        _band(key, f"{title}, also listed above", wins),
    ]
    return [band for band in bands if band.size]


def _band(key: str, title: str, entries: Sequence[Entry]) -> Band:
    return Band(key, title, tally(entries), tally(entries), entries)


def _by_speed(row: Score) -> Iterator[Band]:
    listed = [entry.outcome.speedup or 0 for entry in row.timed]
    for p, top in pairwise((*THRESHOLDS, math.inf)):
        start, end = bisect_right(row.speedups, p), bisect_right(row.speedups, top)
        entries = row.timed[bisect_right(listed, p) : bisect_right(listed, top)]
        own = f"not {beyond(top)}" if top < math.inf else ""
        yield Band(f"over-{p}", _speed(p), len(row.speedups) - start, end - start, entries, own)


def _speed(least: float) -> str:
    return f"Correct and {beyond(least)}" if least else "Correct and timed"


def beyond(p: float) -> str:
    """What fast_p counts: `under 2× slower`, `faster` or `over 1.5× faster`."""
    if p == 1:
        return "faster"
    return f"over {p:g}× faster" if p > 1 else f"under {1 / p:g}× slower"


class ProblemPages:
    def __init__(self, boards: Sequence[Board], credits: Sequence[Credit], renderer: Renderer):
        self._credits, self._renderer = credits, renderer
        self.files: urls.Files = {}
        bands = (band for board in boards for row in board.rows for band in bands_of(row, board))
        lengths = [len(band.entries) for band in bands if band.may_be_cut]
        fitting = (
            most
            for most in _BAND_LENGTHS
            if sum([min(length, most) for length in lengths]) <= _MOST_CORRECT_LINES
        )
        self._longest_band = next(fitting, _BAND_LENGTHS[-1])

    def write(self, board: Board) -> BandLinks:
        bands = {row.name: bands_of(row, board) for row in board.rows}
        title = ", ".join(filter(None, (board.suite, board.group))) or "Problems"
        page = Page(self._renderer, f"{urls.LEADERBOARD}.{board.id}", title, self._credits)
        blocks = [block for row in board.rows for block in self._blocks(row, bands[row.name], page)]
        pages = paginate(blocks)
        self.files |= page.write_pages("leaderboard/problems.html", pages, joined, board=board)
        page_of = page.links(pages)
        return {
            name: {b.key: f"{page_of[at]}#{at}" for b in own for at in [_anchor(name, b)]}
            for name, own in bands.items()
        }

    def _blocks(self, row: Score, bands: list[Band], page: Page) -> Iterator[Block]:
        heading = self._renderer.fragment("leaderboard/solver.html", row=row)
        for band in bands:
            entries = band.entries[-self._longest_band :] if band.may_be_cut else band.entries
            anchor = _anchor(row.name, band)
            title = self._renderer.fragment(
                "leaderboard/band.html",
                name=row.name,
                band=band,
                anchor=anchor,
                listed=len(entries),
            )
            if band.is_tally:
                first, *rest = tally_blocks(entries, page, partial(_note, row))
            else:
                parts = list(chunks(entries, _LINES_IN_A_BLOCK)) or [entries]
                first, *rest = (self._lines(some, row) for some in parts)
            yield Block(title + first.html, first.rows, heading, [anchor])
            yield from (block._replace(heading=heading) for block in rest)

    def _lines(self, entries: Sequence[Entry], row: Score) -> Block:
        lines = [
            Line(problem_of(entry.cohort), _figure(entry), _note(row, entry), entry.outcome.doubted)
            for entry in entries
        ]
        return Block(
            self._renderer.fragment("leaderboard/solved.html", lines=lines), len(lines) / 5
        )


def _figure(entry: Entry) -> str:
    outcome, metric = entry.outcome, entry.cohort.metric
    if outcome.speedup:
        return words.compared(outcome.speedup, metric, tie=entry.kind == "tie")
    return amount(outcome.value, metric.unit) if outcome.value else "not timed"


def _note(row: Score, entry: Entry) -> str:
    cohort = entry.cohort
    tries = row.tries.get(cohort.id, ())
    notes = [f"{sum(tries)} of {len(tries)} samples correct"] if len(tries) > 1 else []
    if notes and (flagged := row.flagged_tries[cohort.id]):
        notes.append(f"{flagged} of them {words.IN_DOUBT}")
    if entry.outcome.value and (status := cohort.baseline_status) and status != "passed":
        notes.append(f"baseline: {STATUS_WORDS[status]}")
    return " · ".join(notes)


def _anchor(name: str, band: Band) -> str:
    return f"{fingerprint(name, length=8)}-{band.key}"
