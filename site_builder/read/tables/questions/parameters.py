"""Questions about columns that were taken for the workload, and may be something else."""

import re
from collections import defaultdict
from collections.abc import Iterator

from site_builder.config import ASK
from site_builder.read.decode.table import PRINTED
from site_builder.read.tables import proposals
from site_builder.read.tables.layout import CORRECT, FIGURE, IGNORE, PARAMETER, VARIANT
from site_builder.read.tables.outcomes import NO, YES, likely_status
from site_builder.read.tables.parting import keeping_rivals_apart, parting_columns
from site_builder.read.tables.questions.question import (
    Answer,
    Question,
    about_column,
)
from site_builder.read.tables.repeats import OCCURRENCE, unlike_samples
from site_builder.read.tables.sheets import Case
from site_builder.units import listed


def ask_parting(case: Case) -> Iterator[Question]:
    layout = case.layout
    values, table = layout.values, layout.table
    for column in parting_columns(case):
        cells = values.of(column)
        sittings = set(zip(case.sittings(), table.cells[column], strict=True))
        nightly = len(sittings) == len({sitting for sitting, _ in sittings})
        flag = {cell.lower() for cell in cells} <= YES | NO
        roles = [IGNORE, PARAMETER, "implementation"]
        if nightly:
            doubt = "each rerun is a workload of its own, because of"
            sure = len(cells) > 2 and all(any(map(str.isdigit, cell)) for cell in cells)
        else:
            doubt = "rivals are not ranked against each other, because of"
            if flag:
                roles = [PARAMETER, CORRECT, IGNORE]
            elif (
                values.numeric(column)
                and re.search("err|diff", column)
                and not layout.having("max_error")
            ):
                roles.insert(0, "max_error")
            elif all(map(str.isalpha, cells)) and any(map(likely_status, cells)):
                roles.insert(0, "status")
            sure = roles[0] not in (PARAMETER, "max_error") and (
                proposals.is_knob(column) or not values.whole(column)
            )
        yield about_column(layout, column, "notice", doubt, roles, sure=sure)


def ask_variants(case: Case) -> Iterator[Question]:
    """Each rival's own name for its code keeps them apart, and yet may tell its own rows apart."""
    layout = case.layout
    named = [
        column
        for column in ([] if layout.wide else layout.open_parameters())
        if len(layout.values.of(column)) > 1
        and layout.values.text(column)
        and not proposals.describes_work(layout, column)
    ]
    for column in keeping_rivals_apart(case, named):
        doubt = "most rivals are not ranked against each other, because of"
        yield about_column(layout, column, "info", doubt, (VARIANT, PARAMETER), sure=False)


def ask_knobs(case: Case) -> Iterator[Question]:
    """Tuning, such as a block size, that each rival sweeps in its own way."""
    layout = case.layout
    for column in filter(proposals.is_knob, [] if layout.wide else layout.open_parameters()):
        tried = defaultdict(set)
        for rival, cell in zip(case.rivals(), layout.table.cells[column], strict=True):
            tried[rival].add(cell)
        if len(tried) > 1 and len({frozenset(own) for own in tried.values()}) > 1:
            doubt = "rivals are not ranked against each other, because of"
            roles = ("implementation", PARAMETER)
            yield about_column(layout, column, "notice", doubt, roles, sure=True)


def ask_after_figures(case: Case) -> Iterator[Question]:
    """What follows the figures is often a result, which would differ the next time."""
    layout = case.layout
    columns, values = list(layout.table.columns), layout.values
    start = min(map(columns.index, layout.having(FIGURE)), default=len(columns))
    for column in (c for c in layout.open_parameters() if columns.index(c) > start):
        cells = {cell.lower() for cell in values.of(column)}
        if layout.wide and cells & (NO - {"0", "0.0"}) and cells <= YES | NO:
            doubt = "a false may be a failed check in"
            yield about_column(layout, column, "notice", doubt, (CORRECT, PARAMETER), sure=False)
        elif (
            values.fractional(column)
            and len(cells) > 1
            and not proposals.describes_work(layout, column)
        ):
            doubt = "these seem measured, and yet are part of the workload:"
            yield about_column(layout, column, "info", doubt, (IGNORE, PARAMETER), sure=True)


def ask_repeats(case: Case) -> Iterator[Question]:
    """A table with titles says what it sweeps. Printed lines and bare rows often do not."""
    layout = case.layout
    untitled = layout.table.delimiter == PRINTED or case.rule.header
    if not untitled or OCCURRENCE in layout.table.columns:
        return
    if found := unlike_samples(layout, list(case.by_row(range(len(case.parts))))):
        line, cells = found
        labels = {
            PARAMETER: "no: each is a workload of its own, numbered in the file's order",
            IGNORE: "yes: they are the samples of one run",
        }
        answers = [Answer(says, {"columns": {OCCURRENCE: role}}) for role, says in labels.items()]
        doubt = "these are pooled as the samples of one run, and may be of different work:"
        subject = listed(cells, 5)
        prompt = f"Are {subject} repeats of one measurement?"
        unanswered = {"columns": {OCCURRENCE: ASK}}
        yield Question("notice", doubt, subject, prompt, answers, unanswered, line=line)
