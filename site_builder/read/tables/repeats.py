"""Rows that nothing tells apart are pooled as samples, though a log may print a sweep that way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from site_builder.config import Rule
from site_builder.read.decode import Table
from site_builder.read.tables.layout import IGNORE, VARIANT, Layout, Tool
from site_builder.read.tables.names import COUNTER_COLUMNS
from site_builder.read.tables.roles import lay_out
from site_builder.read.tables.values import rough_figure

# A column that no file holds, and any rule may name: each row's place among those like it.
OCCURRENCE = "occurrence"

# The greatest figure over the least, beyond which repeats are doubted: in any order, and in order.
_WIDE, _WIDE_IN_ORDER = 2, 1.25
# Fewer may be in order by chance.
_A_TREND = 6


def _alike(layout: Layout, files: Sequence[object]) -> Iterator[list[int]]:
    """Each set of like rows. Those that a counter such as `Run 2` numbers say what they are."""
    counters = [column for column in layout.having(IGNORE) if column in COUNTER_COLUMNS]
    named = [*layout.work_columns(), *layout.occasion_columns()]
    named += layout.having("implementation", VARIANT)
    groups = defaultdict(list)
    for row, key in enumerate(zip(files, layout.table.keys(named + counters), strict=True)):
        groups[key].append(row)
    return (rows for rows in groups.values() if len(rows) > 1)


def unlike_samples(layout: Layout, files: Sequence[object]) -> tuple[int, list[str]] | None:
    """The first line and the cells of a run whose samples seem no repeats. `files` is by row."""
    table = layout.table
    pooled = [one.main.column for one in layout.series if list(one.sources) == ["time"]]
    for rows in _alike(layout, files):
        for column in pooled:
            cells = [cell for row in rows if rough_figure(cell := table.cells[column][row])]
            if cells and _are_unlike(list(map(rough_figure, cells))):
                return table.lines[rows[0]], cells
    return None


def _are_unlike(figures: Sequence[float]) -> bool:
    """A tenth at each end may be a warm-up or a stall."""
    ordered, strays = sorted(figures), (len(figures) + 5) // 10
    rises = {later > earlier for earlier, later in pairwise(figures) if later != earlier}
    in_order = len(set(figures)) >= _A_TREND and len(rises) == 1
    return ordered[-1 - strays] > ordered[strays] * (_WIDE_IN_ORDER if in_order else _WIDE)


def with_occurrences(table: Table, rule: Rule, stem: str, tool: Tool) -> Table:
    """With that column, if the rule names it. It is blank in a row that is like no other."""
    if OCCURRENCE not in rule.columns or table.column_for(OCCURRENCE):
        return table
    cells = [""] * len(table.lines)
    for rows in _alike(lay_out(table, rule, stem, tool), [stem] * len(cells)):
        for place, row in enumerate(rows, 1):
            cells[row] = str(place)
    return Table.of({OCCURRENCE: cells} | table.by_title(), table.lines, table)
