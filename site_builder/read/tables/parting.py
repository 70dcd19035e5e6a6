"""Finds the parameters that only keep rivals, or the sittings of one timeline, apart."""

from collections.abc import Iterable

from site_builder.read.tables.proposals import describes_work
from site_builder.read.tables.sheets import Case

# Each costs two passes over the rows.
_MOST_TRIED = 24


def parting_columns(case: Case) -> list[str]:
    """Without them more rows share a workload, and yet no two runs become one."""
    layout = case.layout
    table = layout.table
    varying = [c for c in layout.work_columns() if len(set(table.cells[c])) > 1]
    free = [c for c in layout.open_parameters() if c in varying and not describes_work(layout, c)]
    if not free:
        return []
    numbers: dict[object, int] = {}
    whose = zip(case.rivals(), case.sittings(), strict=True)
    runs = [numbers.setdefault(who, len(numbers)) for who in whose]

    def count(dropped: Iterable[str], *more: list[int]) -> int:
        kept = [table.cells[column] for column in varying if column not in dropped]
        return len(set(zip(*kept, *more, strict=True))) or 1

    dropped: list[str] = []
    distinct = count([], runs)
    for column in reversed(free[:_MOST_TRIED]) if len(numbers) > 1 else ():
        if count([*dropped, column], runs) == distinct:
            dropped.insert(0, column)
    fewest = count(dropped) if dropped else 0
    return [column for column in dropped if count({*dropped} - {column}) > fewest]
