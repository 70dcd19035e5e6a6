"""A row of a kernel's table of workloads: its parameters, and then these columns."""

from collections.abc import Iterable, Sequence
from typing import Any

from site_builder.export.workloads import COLUMNS

Row = Sequence[Any]


def _place_of(column: str) -> int:
    return COLUMNS.index(column) - len(COLUMNS)


NAME = _place_of("implementation")
VALUE = _place_of("value")
STATUS = _place_of("status")
PLACE = _place_of("place")
DOUBTS = _place_of("doubts")
COHORT = _place_of("cohort")
SETTING = _place_of("setting")
LEAD = _place_of("lead")
REASON = _place_of("reason")
REVISION = _place_of("revision")


def doubts_of(rows: Sequence[Row]) -> tuple[str, ...]:
    return tuple(sorted({code for row in rows for code in (row[DOUBTS] or "").split()}))


def revisions_named(revisions: Iterable[str | None]) -> str | None:
    """Each once, though some of them name several already."""
    names = (name for named in revisions if named for name in named.split(", "))
    return ", ".join(dict.fromkeys(names)) or None


def has_failed(row: Row) -> bool:
    return row[STATUS] not in ("passed", "skipped")
