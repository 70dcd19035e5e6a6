"""What becomes of the runs whose cells hold no figure."""

from msgspec.structs import replace

from site_builder.model import Run
from site_builder.read.decode import Table
from site_builder.read.reading import Reading
from site_builder.read.tables.cells import NO_VALUE, ZERO_STEP, Absent
from site_builder.read.tables.lanes import Lane
from site_builder.read.tallies import Tally, Topic

_NO_TIME = Topic(
    "figures of zero or less, which a rule says are no results: {}",
    "Each is shown with that reason, and wins nothing. The rule's `statuses` give its status.",
)


class Absences:
    def __init__(self, table: Table, reading: Reading) -> None:
        self._table, self._reading = table, reading

    def failure(self, run: Run, absent: Absent, lane: Lane, row: int) -> Run | None:
        """None if the row was never meant to have a figure."""
        gap = lane.gap(row)
        if gap == "contested" and absent.zero and run.metric.better == "lower":
            # Whether it was skipped or too quick to time, no rival took less.
            absent = Absent("incomplete_evidence", ZERO_STEP, too_small=True)
        elif gap != "fault" and absent.reason == NO_VALUE:
            return None
        details = replace(
            run.details, too_small=absent.too_small, under=absent.under, unranked=None
        )
        return replace(run, status=absent.status, reason=absent.reason, details=details)

    def count(self, failure: Run | None, absent: Absent, lane: Lane, row: int, rows: int) -> None:
        """For so many `rows` like this one."""
        if absent.by_rule:
            self._reading.result.tallies.append(Tally(_NO_TIME, (rows,), self._table.lines[row]))
        elif not failure and self._table.cells[lane.series.main.column][row]:
            self._reading.pass_over("steps with 0 or no figure for a time", rows)
