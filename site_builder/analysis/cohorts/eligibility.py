"""Who may win. Ranks, means, boards, badges and exports all follow what is decided here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.cohorts.verdicts import why_it_failed
from site_builder.analysis.results import Bar
from site_builder.columns import Coded, Mask, by_lineup, combined, flags, grouped


class Exclusion(NamedTuple):
    bar: Bar
    reason: str


class _Entrant(NamedTuple):
    """All that decides whether a run may win."""

    is_timed: bool
    # Why it failed, if it did.
    failure: str | None
    gross_error: str | None
    is_paired: bool
    unsure: str | None
    stale: str | None
    # Empty unless that is another than the one that is followed.
    branch: str


def exclusions(
    table: CohortTable, is_current: Mask, stale: Coded[str | None], off_the_branch: Mask
) -> Coded[Exclusion | None]:
    """For each current run, why it may not win. `stale` has a reason for each that is."""
    runs = table.runs
    branch = combined(lambda name, is_off: name * is_off, runs.branch, flags(off_the_branch))
    columns = (
        flags(runs.is_timed),
        _failures(table),
        table.gross_error,
        runs.details.map(lambda details: bool(details.pairing)),
        runs.details.map(lambda details: details.unranked),
        stale,
        branch,
    )
    entrants = combined(_Entrant, *columns)[is_current]
    excluded = by_lineup(_exclusions, entrants, table.entrants.of_row[is_current])
    return excluded.spread(is_current, len(table), None)


def _failures(table: CohortTable) -> Coded[str | None]:
    runs = table.runs
    rows = np.flatnonzero(~runs.is_timed | table.gross_error.where())
    too_small = runs.details.map(lambda details: details.too_small)
    columns = runs.status, runs.reason, table.gross_error, too_small
    cases = grouped(*(column.codes[rows] for column in columns))
    results = table.results(rows[cases.first_rows])
    reasons = Coded.of(why_it_failed(own) if own.has_failed else None for own in results)
    return reasons[cases.of_row].spread(rows, len(table), None)


def _exclusions(entrants: Sequence[_Entrant]) -> list[Exclusion | None]:
    """Of one implementation's current runs in one cohort."""
    # A lost round is part of its paired experiment, which carries a warning for it.
    failures = [own.failure for own in entrants if own.failure and not own.is_paired]
    return [_exclusion(own, failures[-1] if failures else None) for own in entrants]


def _exclusion(own: _Entrant, failure_beside: str | None) -> Exclusion | None:
    if own.branch:
        return Exclusion("off the branch", f"It was timed only on the branch {own.branch}.")
    if own.stale:
        then = f" It failed then ({own.failure})." if own.failure else ""
        return Exclusion("stale", own.stale + then)
    if not own.is_timed:
        return None
    if own.gross_error:
        return Exclusion("failed", own.gross_error)
    if failure_beside:
        return Exclusion("failed", f"Another of its runs here failed ({failure_beside}).")
    return Exclusion("unsure", own.unsure) if own.unsure else None
