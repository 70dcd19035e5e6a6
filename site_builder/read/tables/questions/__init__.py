"""What only the publisher can say of a table, in the order that it must be asked."""

from collections.abc import Callable

from site_builder.read.tables.questions import around, figures, parameters, subjects, tables
from site_builder.read.tables.questions.question import Question
from site_builder.read.tables.sheets import Case, Keys

_BLOCKING = (figures.ask_twins, figures.ask_unit, figures.ask_decimal, subjects.ask_rivals)
_OTHERS = (
    subjects.ask_rows_or_columns,
    subjects.ask_grid,
    figures.ask_rates,
    figures.ask_times,
    subjects.ask_device,
    subjects.ask_kernel,
    parameters.ask_parting,
    parameters.ask_knobs,
    parameters.ask_variants,
    parameters.ask_after_figures,
    parameters.ask_repeats,
    around.ask_around,
    figures.ask_reference,
    figures.ask_statuses,
    subjects.ask_host,
)


_IN_ORDER = (tables.ask_other_tables, *_BLOCKING, *_OTHERS)


def interview(case: Case, choose: Callable[[Case, Question], Keys]) -> Case:
    """Each answer changes what the other questions see, and may raise an earlier one."""
    for question in list(tables.ask_table(case)):
        case = case.answered(choose(case, question))
    asked: set[object] = set()
    before = None
    while case.parts and case is not before:
        before = case
        for ask in _IN_ORDER:
            for question in list(ask(case)) if case.parts else ():
                if (topic := (ask, question.prompt)) not in asked:
                    asked.add(topic)
                    case = case.answered(choose(case, question))
    return case


def is_blocked(case: Case) -> bool:
    return not case.parts or any(any(True for _ in ask(case)) for ask in _BLOCKING)
