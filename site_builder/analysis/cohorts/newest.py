"""Which of an implementation's runs count: those of its newest version and sitting."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.inventory.run_table import RunTable
from site_builder.analysis.inventory.sittings import Sitting, ages
from site_builder.columns import Coded, Ints, Mask, any_in, by_lineup, combined, flags
from site_builder.model import Revision
from site_builder.model.versions import version_number


class _Occasion(NamedTuple):
    sitting: Sitting
    revision: Revision | None
    observed_at: datetime | None
    is_off_the_branch: bool

    @property
    def committed_at(self) -> datetime | None:
        return self.revision.committed_at if self.revision else None


def version_places(revision: Coded[Revision | None]) -> Ints:
    """For each row, the place of its version number, from 1 for the oldest. 0 if it has none."""
    numbers = [version_number(own and own.name) for own in revision.values]
    in_order = sorted({number for number in numbers if number})
    place_of = {number: place for place, number in enumerate([None, *in_order])}
    places = np.array([place_of[number] for number in numbers], np.min_scalar_type(len(in_order)))
    return places[revision.codes]


def dated_rows(runs: RunTable) -> Mask:
    return runs.observed_at.where() | runs.revision.where(lambda own: own and own.committed_at)


def undated_versions(table: CohortTable, off_the_branch: Mask) -> Ints:
    """Each run's `version_places`, or 0 where dates order its implementation's runs there."""
    place = version_places(table.runs.revision) * ~table.runs.is_withdrawn
    is_undated = (place > 0) & ~dated_rows(table.runs)
    if not is_undated.any():
        return np.zeros_like(place)
    code, count = _entrants_by_branch(table, off_the_branch)
    return place * any_in(code, is_undated, count)[code]


def older_than_the_newest(table: CohortTable, place: Ints, off_the_branch: Mask) -> Mask:
    """Where `place` has a later version of that implementation in that cohort."""
    if not place.any():
        return np.zeros(len(table), bool)
    code, count = _entrants_by_branch(table, off_the_branch)
    newest = np.zeros(count, place.dtype)
    np.maximum.at(newest, code, place)
    is_older: Mask = (place > 0) & (place < newest[code])
    return is_older


def _entrants_by_branch(table: CohortTable, off_the_branch: Mask) -> tuple[Ints, int]:
    """A number for each row, and a bound on them."""
    return 2 * table.entrants.of_row + off_the_branch, 2 * len(table.entrants.first_rows)


def superseded_rows(table: CohortTable, off_the_branch: Mask) -> Mask:
    """The runs of a version, where a later one ran that workload and dates cannot order them."""
    return older_than_the_newest(table, undated_versions(table, off_the_branch), off_the_branch)


def current_rows(table: CohortTable, off_the_branch: Mask, superseded: Mask) -> Mask:
    """The newest sitting counts, even if it failed or is old enough to compact."""
    runs, entrants = table.runs, table.entrants
    is_current = ~(runs.is_withdrawn | superseded)
    # Undated runs of one branch all count, so a sweep's repeats need no rule.
    can_choose = entrants.beside(dated_rows(runs) | off_the_branch)
    repeated = is_current & entrants.shared() & can_choose
    columns = table.sitting, runs.revision, runs.observed_at, flags(off_the_branch)
    occasions = combined(_Occasion, *(column[repeated] for column in columns))
    is_current[repeated] = by_lineup(_count, occasions, entrants.of_row[repeated]).where()
    return is_current


def _count(occasions: Sequence[_Occasion]) -> list[bool]:
    """Another branch counts only for want of the one that is followed."""
    followed = [own for own in occasions if not own.is_off_the_branch] or occasions
    aged = list(zip(followed, ages(followed), strict=True))
    latest = max((age for _, age in aged if age), default=None)
    newest = {(own.sitting, own.revision) for own, age in aged if age == latest}
    # Undated runs may be the newest, so they all count.
    counting = {own for own, age in aged if not age or (own.sitting, own.revision) in newest}
    return [own in counting for own in occasions]
