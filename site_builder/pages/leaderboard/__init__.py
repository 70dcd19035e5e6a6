"""The leaderboards, and the pages of problems that their cells open."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.inventory.kernel_runs import KernelRuns
from site_builder.analysis.scoreboard.boards import Board
from site_builder.pages.chart_data import fast_p_chart
from site_builder.pages.findings import of_board, shared_caveats
from site_builder.pages.flags import flags_of
from site_builder.pages.leaderboard.problems import ProblemPages
from site_builder.pages.leaderboard.rows import table_of
from site_builder.pages.paging import Block, Page, joined, paginate
from site_builder.pages.renderer import Renderer
from site_builder.units import shortened

_ROWS_SHOWN = 10
_BOARDS_SHOWN = 60
_PROBLEMS_FOR_A_CURVE = 3
# These are of single runs, and are counted in their rows or matter only on a kernel's page.
_OF_RUNS = ("flagged", "above-peak", "noisy", "drift")


def leaderboard_pages(boards: list[Board], overview: Overview, renderer: Renderer) -> urls.Files:
    """Each board starts a page. The first page lists the others."""
    credits = overview.inventory.credits
    kernels = {kernel.id: kernel for kernel in overview.inventory.kernels}
    problems = ProblemPages([part for board in boards for part in _shown(board)], credits, renderer)
    page = Page(renderer, urls.LEADERBOARD, "Leaderboards", credits)
    pages = [
        blocks
        for board in boards
        for blocks in paginate(list(_blocks(board, _protocol(board, kernels), problems, page)))
    ]
    links = page.links(pages)
    others = [(board, f"{links[board.id]}#{board.id}", of_board(board)) for board in boards[1:]]
    said = shared_caveats([*map(of_board, boards[:1]), *(finding for *_, finding in others)])
    table = page.table(
        "tables/boards.html", "boards", "Other boards", others, shown=_BOARDS_SHOWN, said=said
    )
    page.write_pages(
        "leaderboard.html",
        pages or [[]],
        joined,
        others=table,
        total=len(boards),
        has_long_board=len(pages) > len(boards),
    )
    return page.files | problems.files


def _shown(board: Board) -> tuple[Board, ...]:
    """A lone group would only repeat the whole."""
    return (board, *board.parts) if len(board.parts) > 1 else (board,)


def _protocol(board: Board, kernels: Mapping[str, KernelRuns]) -> str:
    """What tells apart two boards of one host, such as their precision."""
    cohort, metric = board.setting, board.metric
    protocols = (setting.protocol for setting in kernels[cohort.kernel_id].lineups)
    protocol = next(found for found in protocols if found.key == cohort.protocol_key)
    settings = (f"{name} {value}" for name, value in protocol.settings)
    measure = metric.title if metric.unit == "ns" else f"{metric.title} in {metric.unit}"
    return shortened(", ".join(filter(None, (measure, protocol.timer, *settings))), 80)


def _blocks(whole: Board, protocol: str, problems: ProblemPages, page: Page) -> Iterator[Block]:
    heading = page.renderer.fragment("leaderboard/heading.html", board=whole, protocol=protocol)
    for board in _shown(whole):
        table = table_of(board, problems.write(board), page.renderer)
        speedups = {row.name: row.speedups for row in board.rows}
        baseline = board.baseline if board.problems >= _PROBLEMS_FOR_A_CURVE else None
        chart = fast_p_chart(speedups, board.problems, baseline) if baseline else None
        flags: Counter[str] = Counter()
        for cohort in board.cohorts:
            flags.update(dict.fromkeys(flags_of([cohort]) if cohort.flags else (), cohort.weight))
        key, caption = f"{board.id}-rows", " ".join(filter(None, (board.suite, board.group)))
        values: dict[str, Any] = {"board": board, "table": table}
        html = page.renderer.fragment(
            "leaderboard/board.html" if board is whole else "leaderboard/part.html",
            finding=of_board(board),
            scores=page.table(
                "tables/scores.html",
                key,
                caption,
                table.rows,
                shown=_ROWS_SHOWN,
                kind="scores",
                **values,
            ),
            flags=[(code, count) for code, count in flags.items() if code not in _OF_RUNS],
            chart=chart,
            **values,
        )
        rows = 2 * (1 + min(len(table.rows), _ROWS_SHOWN)) + (chart.rows if chart else 0)
        yield Block(html, rows, heading, [board.id, key])
