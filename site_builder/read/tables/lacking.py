"""Columns that a rule names and a table lacks."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from site_builder.config import Rule
from site_builder.diagnostics import Diagnostic
from site_builder.read.plain.schema import field_for
from site_builder.read.tables.layout import IGNORE, NOTE, PARAMETER, VARIANT
from site_builder.read.tables.sheets import Case
from site_builder.units import listed
from site_builder.validation import quoted

_SETTINGS = ("kernel", "suite", "implementation", "host", "hardware", "revision")


def may_lack(rule: Rule, name: str) -> bool:
    """Whether a file can be read without it, so that one rule can serve files that differ."""
    role = field_for(rule.columns.get(name, ""))
    return role in (IGNORE, NOTE, VARIANT, PARAMETER) or (
        role in _SETTINGS and bool(getattr(rule, role))
    )


def no_such_columns(names: Sequence[str]) -> Diagnostic:
    message = f"the rule names {listed(list(map(quoted, names)))}, but no column has that name"
    return Diagnostic("notice", message, "Correct the rule.")


def in_no_file(cases: Sequence[Case]) -> Iterator[tuple[Case, Diagnostic]]:
    """Of the columns that a file may lack, those that all do: a misspelling, most likely."""
    settled = {n for case in cases for n in case.rule.columns if case.layout.table.column_for(n)}
    for case in cases:
        if unknown := [n for n in case.rule.columns if n not in settled and may_lack(case.rule, n)]:
            settled.update(unknown)
            place = {"file": case.sheets[0].file.shown, "line": case.layout.table.header.line}
            yield case, replace(no_such_columns(unknown), **place)
