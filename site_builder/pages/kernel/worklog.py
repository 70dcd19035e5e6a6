"""The fold that says what each revision bought. `site-build show --by revision` prints the same."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.results import Cohort, KernelAnalysis, Timeline
from site_builder.analysis.worklog import worklogs_of
from site_builder.pages.chart_data.chart import Chart, View
from site_builder.pages.renderer import embedded_json
from site_builder.pages.result_tables.by_revision import RevisionTable
from site_builder.pages.result_tables.drawings import revisions_drawing
from site_builder.pages.result_tables.measures import as_measured
from site_builder.pages.result_tables.table import Table
from site_builder.units import counted

# The history has every revision, and the command prints them all.
_NEWEST_REVISIONS = 12
_MOST_WORKLOGS = 8


class WorklogFold(NamedTuple):
    host: KnownHost
    finding: str
    fault: str
    table: Table
    chart: Chart | None

    @property
    def rows(self) -> float:
        """How many of a page's rows it is worth."""
        return 1 + len(self.table.columns[0].cells) / 2


def worklog_folds(analysis: KernelAnalysis) -> list[WorklogFold]:
    has_news = any(map(_has_news, analysis.timelines))
    return list(islice(_folds(analysis), _MOST_WORKLOGS)) if has_news else []


def _has_news(timeline: Timeline) -> bool:
    """A dozen quiet nights would only repeat the history's "no change"."""
    start = len(timeline.points) - _NEWEST_REVISIONS
    if start <= 0 and (newest := timeline.points[-1].revision) and newest.subject:
        return True
    recent = timeline.points[-_NEWEST_REVISIONS:]
    has_changed = any(change.after.index > start for change in timeline.changes)
    return has_changed or any(not point.value and point.result.is_wrong for point in recent)


def _folds(analysis: KernelAnalysis) -> Iterator[WorklogFold]:
    for worklog in worklogs_of(analysis, _is_main, _NEWEST_REVISIONS):
        rows = RevisionTable(worklog, as_measured(worklog.cohort.metric))
        if len(worklog.entries) > len(rows.names):
            wrong = len({entry.version for entry in worklog.entries if entry.wrong})
            fault = f"{wrong:,} gave wrong output" if wrong else ""
            table = rows.table(analysis.kernel.name, worklog.cohort.host.own_label)
            yield WorklogFold(worklog.cohort.host, _finding(rows), fault, table, _chart(rows))


def _is_main(cohort: Cohort) -> bool:
    return cohort.metric.role == "primary" and cohort.metric.is_speed


def _finding(rows: RevisionTable) -> str:
    """`5 revisions, from 118 ms to 3.64 ms`."""
    worklog = rows.worklog
    text = counted(worklog.revisions, "revision")
    if worklog.revisions > _NEWEST_REVISIONS:
        text = f"the last {_NEWEST_REVISIONS} of {text}"
    first, last = worklog.entries[0], worklog.entries[-1]
    if len(rows.names) == 1 and first.value and last.value:
        text += f", from {rows.figure(first).text} to {rows.figure(last).text}"
    return text


def _chart(rows: RevisionTable) -> Chart | None:
    """Where nothing clearly moved, it would be a column of dots."""
    gains = (entry.against_last for entry in rows.worklog.entries)
    if not any(gain and gain.kind != "tie" for gain in gains):
        return None
    drawing = revisions_drawing(rows)
    views = [View("dots", "Each revision's figure")]
    return Chart("dots", embedded_json(drawing._asdict()), drawing.key, views)
