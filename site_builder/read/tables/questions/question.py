"""A question, its answers, and the kind that asks for one column's role."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.config import ASK
from site_builder.diagnostics import Level
from site_builder.read.tables.layout import CORRECT, IGNORE, PARAMETER, RIVAL, STEP, VARIANT, Layout
from site_builder.read.tables.sheets import Keys

ROLE_LABELS = {
    "time": "the figure to rank by",
    STEP: "a step or an overhead: shown, and ranked apart",
    RIVAL: "a rival of what each row names",
    "hardware": "the hardware: only rivals on one device are ranked together",
    IGNORE: "leave it out",
    PARAMETER: "part of the workload",
    "implementation": "part of the implementation's name",
    VARIANT: "which code ran: noted, and added to the name where nothing else tells rows apart",
    "status": "how the run ended",
    "max_error": "the output's largest error",
    CORRECT: "whether the output was right",
}


class Answer(NamedTuple):
    label: str
    keys: Keys


class Question(NamedTuple):
    # An error stops the file from being read. With None, only `setup` asks it.
    level: Level | None
    # For a diagnostic, which lists the subjects of one doubt together.
    doubt: str
    subject: str
    prompt: str
    # The best proposal first.
    answers: Sequence[Answer]
    # What a printed rule says instead, where nothing bears out a proposal.
    unanswered: Keys | None = None
    # The setting that takes any other answer, as typed.
    free_key: str = ""
    line: int | None = None
    # Only taste can answer it, so `setup` never folds it in with others.
    alone: bool = False


def role_rule(layout: Layout, column: str, role: str) -> Keys:
    twin = column in layout.table.repeated
    return {"columns": {column if twin else layout.table.title(column): role}}


def about_column(
    layout: Layout, column: str, level: Level, doubt: str, roles: Sequence[str], *, sure: bool
) -> Question:
    title = layout.titles(column)
    labels = ROLE_LABELS | ({"time": "a rival of the other columns"} if layout.wide else {})
    answers = [Answer(labels[role], role_rule(layout, column, role)) for role in roles]
    unanswered = None if sure else role_rule(layout, column, ASK)
    return Question(level, doubt, title, f"What is {title}?", answers, unanswered)
