"""Which report `--chart` draws, and what the picture must say beside it."""

from collections.abc import Iterator, Sequence

from site_builder.diagnostics import choice_needed, refusal
from site_builder.pages.result_tables.by_revision import RevisionTable
from site_builder.pages.result_tables.by_workload import WorkloadRows
from site_builder.pages.result_tables.drawings import (
    Drawing,
    revisions_drawing,
    workloads_drawing,
)
from site_builder.pages.result_tables.table import Table
from site_builder.show.figure import picture
from site_builder.show.report import Report
from site_builder.units import listed

_MOST_NOTES = 6


def chart_of(reports: Sequence[Report], kind: str) -> bytes:
    report, *others = reports
    if others:
        choices = [f"{own.choice}  ({own.table.title})" for own in reports]
        message = f"a chart is of one table, and there are {len(reports)}"
        raise choice_needed(message, "Add one of:", choices)
    table, source = report.table, report.source
    if not source:
        raise refusal("a chart of revisions is of one workload", "Choose one with --where.")
    if isinstance(source, RevisionTable):
        drawing = revisions_drawing(source)
        left_out = [*_older_rows(source, drawing)]
    else:
        drawing = workloads_drawing(source)
        left_out = [*_other_rivals(source, drawing)]
        drawn = len(drawing.labels) if drawing.spec == "dots" else len(source.cohorts)
        if source.all_workloads > drawn:
            message = f"{source.all_workloads:,} workloads are too many for one chart"
            raise refusal(message, "Choose some with --where, such as one size of a sweep's two.")
    if not any(row.get("y", row["x"]) for row in drawing.datasets["rows"]):
        raise refusal("there is no figure to draw", "Leave out --chart to see why.")
    caption = [table.finding, *_notes(table), *left_out, drawing.key]
    return picture(drawing, table.title, list(filter(None, caption)), kind)


def _notes(table: Table) -> list[str]:
    """A picture travels without its table, so each doubt names the row that it is about."""
    rows_of: dict[str, list[str]] = {text: [] for text in table.footnotes}
    for row in table.rows:
        for text in {text: None for cell in row for text in cell.footnotes}:
            rows_of[text].append(row[0].text)
    heading = table.columns[0].heading
    prefix = "" if heading in ("Implementation", "Revision", "Workload") else f"{heading}="
    notes = [
        text if not rows or text.startswith(tuple(rows)) else f"{text} ({prefix}{listed(rows, 3)})"
        for text, rows in rows_of.items()
    ]
    notes = [*table.notes, *notes]
    if len(notes) > _MOST_NOTES:
        return [*notes[:_MOST_NOTES], f"The table has {len(notes) - _MOST_NOTES:,} more notes."]
    return notes


def _older_rows(table: RevisionTable, drawing: Drawing) -> Iterator[str]:
    if len(drawing.labels) < (rows := len(table.worklog.entries)):
        yield f"These are the last {len(drawing.labels)} of {rows:,} rows."


def _other_rivals(rows: WorkloadRows, drawing: Drawing) -> Iterator[str]:
    drawn = drawing.names or drawing.labels
    if len(drawn) < len(rows.names):
        others = [name for name in rows.names if name not in drawn] if drawing.names else []
        yield f"Not drawn: {listed(others, 6) or f'the last {len(rows.names) - len(drawn):,}'}."
