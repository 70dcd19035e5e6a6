"""Which of an implementation's runs count: those of its newest sitting."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.inventory.sittings import Sitting, ages
from site_builder.columns import Mask, by_lineup, combined, flags
from site_builder.model import Revision


class _Occasion(NamedTuple):
    sitting: Sitting
    revision: Revision | None
    observed_at: datetime | None
    is_off_the_branch: bool

    @property
    def committed_at(self) -> datetime | None:
        return self.revision.committed_at if self.revision else None


def current_rows(table: CohortTable, off_the_branch: Mask) -> Mask:
    """The newest sitting counts, even if it failed or is old enough to compact."""
    runs = table.runs
    is_current = ~runs.is_withdrawn
    repeated = is_current & table.entrants.shared()
    columns = table.sitting, runs.revision, runs.observed_at, flags(off_the_branch)
    occasions = combined(_Occasion, *(column[repeated] for column in columns))
    is_current[repeated] = by_lineup(_count, occasions, table.entrants.of_row[repeated]).where()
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
