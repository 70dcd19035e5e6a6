"""Tells where a column that a rule made a note contradicts what the rule says in its place."""

from collections.abc import Iterator

import numpy as np

from site_builder.config import Rule
from site_builder.read.decode.table import column_name
from site_builder.read.plain.schema import field_for
from site_builder.read.tables import names
from site_builder.read.tables.layout import NOTE, Layout
from site_builder.read.tallies import Tally, Topic
from site_builder.validation import quoted

# By a rule's setting, the other names of a column that would give it.
_GIVEN_BY = {
    "revision": ("version",),
    "implementation": ("framework", *names.RIVAL_COLUMNS),
    "hardware": ("device",),
    "host": (),
    "kernel": (),
}


def contradictions(layout: Layout, rule: Rule) -> Iterator[Tally]:
    for column in layout.having(NOTE):
        field = field_for(column)
        setting = next((s for s, others in _GIVEN_BY.items() if field in (s, *others)), "")
        if given := setting and getattr(rule, setting):
            yield from _unlike(layout, column, setting, given)


def _unlike(layout: Layout, column: str, setting: str, given: str) -> Iterator[Tally]:
    cells = layout.table.coded(column)
    rows = np.flatnonzero(
        cells.where(lambda cell: column_name(cell) not in ("", column_name(given)))
    )
    if len(rows):
        topic = Topic(
            f"rows that name another {setting} than their path or rule does: {{}}",
            "The path or rule counts, and each run shows its row's own word as a note."
            f" To go by the rows, give their column the role {quoted(setting)}.",
        )
        example = f"{layout.titles(column)} is {quoted(cells.of_row(rows[0]))}, not {quoted(given)}"
        yield Tally(topic, (len(rows),), layout.table.lines[rows[0]], example)
