"""What was measured where: kernels down, hardware across."""

from collections import defaultdict

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.pages.paging import Block, Page, paginate
from site_builder.pages.renderer import Renderer

# More models get further tables, each of only the kernels that ran on its own. One table of all
# would grow as kernels times models, nearly all of it empty.
_MODELS_IN_A_TABLE = 32
_ROWS_SHOWN = 100
_ROWS_SHOWN_OF_SEVERAL = 20


def grid(overview: Overview, renderer: Renderer) -> urls.Files:
    page = Page(renderer, urls.GRID, "What was measured where", overview.inventory.credits)
    models = [total.hardware for total in overview.hardware.values()]
    places = {model.id: divmod(at, _MODELS_IN_A_TABLE) for at, model in enumerate(models)}
    # By table, kernel and column: the runs that passed, and those that failed.
    cells: dict[int, dict[int, dict[int, tuple[int, int]]]] = defaultdict(lambda: defaultdict(dict))
    for at, kernel in enumerate(overview.kernels):
        for host_id, runs in kernel.runs.items():
            table, column = places[overview.hosts[host_id].hardware.id]
            passed, failed = cells[table][at].get(column, (0, 0))
            failures = kernel.failures[host_id]
            cells[table][at][column] = passed + runs - failures, failed + failures
    blocks = []
    for number, rows in sorted(cells.items()):
        own = models[number * _MODELS_IN_A_TABLE :][:_MODELS_IN_A_TABLE]
        key = f"grid-{number}" if number else "grid"
        html = page.table(
            "tables/grid.html",
            key,
            f"Runs of each kernel, table {number + 1}" if number else "Runs of each kernel",
            [
                (overview.kernels[at], [row.get(column, (0, 0)) for column in range(len(own))])
                for at, row in rows.items()
            ],
            shown=_ROWS_SHOWN if len(cells) == 1 else _ROWS_SHOWN_OF_SEVERAL,
            models=own,
            has_failures=any(failed for row in rows.values() for _, failed in row.values()),
            has_gaps=any(len(row) < len(own) for row in rows.values()),
        )
        blocks.append(Block(html, 10 + min(len(rows), _ROWS_SHOWN_OF_SEVERAL), anchors=[key]))
    return page.write_filtered("grid.html", paginate(blocks), has_choice=len(models) > 1)
