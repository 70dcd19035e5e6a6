"""The implementation that a cohort's speed-ups are measured against."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.columns import Ints, by_lineup, combined
from site_builder.config import name_matches


class _Rival(NamedTuple):
    name: str
    implementation: str
    # The one that its source compares it with.
    baseline: str | None


def baselines_among(table: CohortTable, rows: Ints, configured: Sequence[str]) -> Ints:
    """At most one of each cohort's `rows`. Of several that fit equally, the first."""
    columns = table.name, table.runs.implementation, table.runs.baseline
    rivals = combined(_Rival, *(column[rows] for column in columns))
    return rows[by_lineup(partial(_is_baseline, configured), rivals, table.cohort[rows]).where()]


def _is_baseline(configured: Sequence[str], rivals: Sequence[_Rival]) -> list[bool]:
    chosen = _baseline(configured, rivals)
    place = rivals.index(chosen) if chosen else None
    return [at == place for at in range(len(rivals))]


def _baseline(configured: Sequence[str], rivals: Sequence[_Rival]) -> _Rival | None:
    for glob in configured:
        if matches := [rival for rival in rivals if name_matches(glob, rival.implementation)]:
            return min(matches, key=lambda rival: rival.implementation.casefold())
    stated = {rival.baseline for rival in rivals}
    matching = [rival for rival in rivals if rival.implementation in stated]
    return min(matching, key=lambda rival: rival.name, default=None)
