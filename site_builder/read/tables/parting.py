"""Finds the parameters that only keep rivals, or the sittings of one timeline, apart."""

from collections.abc import Container, Sequence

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


def keeping_rivals_apart(case: Case, columns: Sequence[str]) -> list[str]:
    """Those without which over twice as many rows have a rival, though some runs become one."""
    layout = case.layout
    rival = Coded.of(case.rivals() if columns else ())
    if len(rival.values) < 2:
        return []

    def with_a_rival(dropped: str = "") -> int:
        work = layout.table.alike(column for column in layout.work_columns() if column != dropped)
        return int(work.beside(rival.codes != rival.codes[work.first_rows][work.of_row]).sum())

    enough = 2 * with_a_rival()
    found = [column for column in columns[:_MOST_TRIED] if with_a_rival(column) > enough]
    parting = parting_columns(case) if found else []
    return [column for column in found if column not in parting]
