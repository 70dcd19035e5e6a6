"""Lines of a log, such as `Verification FAILED`, that may speak of several rows at once."""

import re
from bisect import bisect
from collections.abc import Mapping, Sequence

from site_builder.read.decode import Table
from site_builder.read.decode.measurements import failure_in

_SUCCESS = re.compile(
    r"\b(?:PASS|OK|(?i:passed|success|correct|verified|match(?:e[sd])?))\b|[✓✔✅]"
)
_STATUS = "status"

Lines = Sequence[tuple[int, str]]


def failures_in(lines: Lines) -> dict[int, str]:
    """By line, the words by which a rule's `statuses` can know each failure."""
    return {number: words for number, line in lines if (words := failure_in(line))}


def with_failures(
    tables: Mapping[int, Table], left: Lines, statuses: Mapping[str, str]
) -> dict[int, Table]:
    """With a status for the rows that a failure covers, where the rule says what it means."""
    failures = failures_in(left)
    failing = {
        n: words for n, words in failures.items() if statuses.get(words, "passed") != "passed"
    }
    rows = sorted(line for table in tables.values() for line in table.lines)
    if not (failing and rows):
        return dict(tables)
    stated = (number for number, line in left if any(words in line for words in statuses))
    successes = (number for number, line in left if _SUCCESS.search(line))
    checks = sorted({*failures, *stated, *successes})
    covered = {row: failing.get(_check_of(row, checks, rows), "") for row in rows}
    return {place: _with_statuses(table, covered) for place, table in tables.items()}


def _check_of(row: int, checks: Sequence[int], rows: Sequence[int]) -> int:
    """The line of the next check, or of the last one in a log that checks before it times."""
    checks_come_first = checks[0] < rows[0] and checks[-1] < rows[-1]
    place = bisect(checks, row) - 1 if checks_come_first else bisect(checks, row)
    return checks[place] if place < len(checks) else 0


def _with_statuses(table: Table, covered: Mapping[int, str]) -> Table:
    title = table.columns.get(_STATUS, _STATUS)
    own = table.cells.get(_STATUS) or [""] * len(table.lines)
    cells = [covered[line] or cell for line, cell in zip(table.lines, own, strict=True)]
    marked = Table.of(table.by_title() | {title: cells}, table.lines, table)
    marked.lines_used, marked.faults = table.lines_used, table.faults
    return marked
