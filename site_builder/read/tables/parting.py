"""Finds the parameters that only keep rivals, or the sittings of one timeline, apart."""

from collections.abc import Container

from site_builder.columns import Coded, Ints
from site_builder.read.tables.proposals import describes_work
from site_builder.read.tables.sheets import Case

# Each costs two passes over the rows.
_MOST_TRIED = 24


def parting_columns(case: Case) -> list[str]:
    """Without them more rows share a workload, and yet no two runs become one."""
    layout = case.layout
    table = layout.table
    cells = {column: table.coded(column) for column in layout.work_columns()}
    varying = [column for column, own in cells.items() if len(own.values) > 1]
    free = [c for c in layout.open_parameters() if c in varying and not describes_work(layout, c)]
    if not free:
        return []
    runs = Coded.of(zip(case.rivals(), case.sittings(), strict=True))

    def count(dropped: Container[str], *more: Ints) -> int:
        kept = [cells[column].codes for column in varying if column not in dropped]
        return len(table.alike((), *kept, *more).first_rows)

    dropped: list[str] = []
    distinct = count([], runs.codes)
    for column in reversed(free[:_MOST_TRIED]) if len(runs.values) > 1 else ():
        if count([*dropped, column], runs.codes) == distinct:
            dropped.insert(0, column)
    fewest = count(dropped) if dropped else 0
    return [column for column in dropped if count({*dropped} - {column}) > fewest]
