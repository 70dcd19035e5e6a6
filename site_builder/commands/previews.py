"""What `setup` shows beside a question: the first rows, and the winner that an answer gives."""

from collections.abc import Container

from site_builder.analysis.inventory.kernel_runs import take_inventory
from site_builder.analysis.kernels import every_workload
from site_builder.commands.explain import runs_line
from site_builder.config import Config
from site_builder.model import Run
from site_builder.read.decode import Table
from site_builder.read.reading import WHOLE_FILE, Reading
from site_builder.read.tables.home_made import read_sheet
from site_builder.read.tables.layout import FIGURE, Layout
from site_builder.read.tables.questions import interview
from site_builder.read.tables.sheets import Case, Sheet
from site_builder.read.tables.values import rough_figure
from site_builder.units import shortened

_ROWS_SHOWN = 4
_WIDTH = 100
_ROWS_TRIED = 300
_FILES_TRIED = 10


def first_rows(case: Case) -> list[str]:
    """Of the first files, so that what differs between them shows."""
    if not case.parts:
        lines = [] if case.sheets[0].tables else case.sheets[0].text.split("\n")
        filled = [line.expandtabs() for line in lines if any(map(str.isdigit, line))]
        return [shortened(f"  {line}", _WIDTH) for line in filled[:_ROWS_SHOWN]]
    tables = [table for _, table in case.parts[:_ROWS_SHOWN]]
    each = _ROWS_SHOWN // len(tables)
    shown = Table.joined([table.only(range(min(each, len(table.lines)))) for table in tables])
    shown = shown.without({c for c in shown.columns if not case.layout.values.of(c)})
    if sum(len(title) + 4 for title in shown.columns.values()) > _WIDTH:
        values = case.layout.values
        shown = shown.without(
            {c for c in shown.columns if len(values.of(c)) < 2} - {*case.layout.having(FIGURE)}
        )
    columns = [
        [shortened(c, 24) for c in (title, *cells)] for title, cells in shown.by_title().items()
    ]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return [shortened(f"  {'  '.join(row)}".rstrip(), _WIDTH) for row in zip(*padded, strict=True)]


def outcome_of(case: Case, asked: Container[str], config: Config) -> str:
    """The widest race in the smallest workloads, if all but the `asked` get our proposals."""
    if not case.parts:
        return ""
    sheets = [
        Sheet(
            sheet.file,
            case.rule_of(sheet).model_copy(update={"table": None}),
            {1: _smallest(table, case.layout)},
            sheet.tool,
        )
        for sheet, table in case.parts[:_FILES_TRIED]
    ]
    small = interview(Case(sheets), lambda _, q: {} if q.prompt in asked else q.answers[0].keys)
    runs: list[Run] = []
    for sheet in sheets:
        reading = Reading(sheet.file, small.rule_of(sheet))
        with reading.item(WHOLE_FILE):
            read_sheet(sheet._replace(rule=reading.rule), reading)
        runs += reading.result.runs
    cohorts = [
        (analysis.kernel.name, cohort)
        for analysis in every_workload(take_inventory(runs, config), config)
        for cohort in analysis.cohorts
    ]
    if not cohorts:
        return "no runs"
    name, widest = max(cohorts, key=lambda pair: len(pair[1].contenders))
    where = ", ".join(filter(None, (name, widest.workload.label)))
    alone = "" if widest.contenders[1:] else ", with no rival"
    return shortened(f"{runs_line(widest)}{alone} ({where})", _WIDTH - 14)


def _smallest(table: Table, layout: Layout) -> Table:
    """Files sweep their sizes in different orders, but tend to share the smallest."""
    if len(table.lines) <= _ROWS_TRIED:
        return table
    sizes = [column for column in layout.work_columns() if layout.values.whole(column)]
    order = {cell: rough_figure(cell) for column in sizes for cell in set(table.cells[column])}
    keys = [[order[cell] for cell in key] for key in table.keys(sizes)]
    return table.only(sorted(sorted(range(len(keys)), key=keys.__getitem__)[:_ROWS_TRIED]))
