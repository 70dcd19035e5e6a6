"""Numbers in table cells, with decimal commas and thousands separators."""

import re
from collections.abc import Iterable

from site_builder.columns import Floats
from site_builder.diagnostics import InputError, refusal
from site_builder.model import Parameter, parameter_of
from site_builder.read.decode.column import Column, FloatColumn, coded
from site_builder.read.decode.table import Table
from site_builder.validation import quoted

# What spreadsheets and data frames write in a cell that has no value.
MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"}

_PLAIN = re.compile(r"[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?")
_GROUPING = re.compile(r"(?<=[0-9])[ '’_\u00a0\u202f](?=[0-9]{3}(?![0-9]))")
_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
_WITH_MARK = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+|[0-9]+)(?:[{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+){_EXPONENT}"
    )
    for mark, group in (".,", ",.")
}
_SHAPE = re.compile(r"shape|dims$|sizes|grid|block|tile|stride", re.IGNORECASE)
_ONE_NUMBER = re.compile(
    r"[a-z]|(?:.*_)?(?:n|len|length|count|elements|elems|bytes|rows|cols|tokens|nnz|vocab)"
    r"|(?:num|n|seq|batch|hidden|vocab)_.*",
    re.IGNORECASE,
)
_SAMPLE_BREAK = re.compile(r"[;| ]+|, ")


def looks_numeric(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text) or _possible_marks(text))


def plain_numbers(column: Column) -> Floats:
    """Zero for a cell of text that is not digits with perhaps a point and an exponent."""
    if isinstance(column, FloatColumn):
        return column.numbers
    return coded(column).numbers(lambda text: float(text) if _PLAIN.fullmatch(text) else 0.0)


class Numbers:
    """Reads `1,234` the way the rest of its column shows to be right.

    Where the column does not show it, the table's other measurements may, since one program wrote
    them alike. A shape, a version or a list says nothing about another column.
    """

    def __init__(self, table: Table, decimal: str | None, measured: Iterable[str] = ()) -> None:
        self._table = table
        self._stated = decimal
        self._measured = [column for column in measured if column in table.columns]
        self._evident: dict[str, set[str]] = {}
        self._marks: dict[str, str | None] = {}
        self._lists: dict[str, bool] = {}

    def number(self, column: str, text: str) -> float | str:
        """The text itself if it is no number, for validation to complain about."""
        if _PLAIN.fullmatch(text) and ("." not in text or self.mark(column) != ","):
            return float(text)
        marks = _possible_marks(text)
        if not marks:
            return text
        text = _GROUPING.sub("", text).replace("−", "-")
        mark = marks[0]
        if len(marks) == 2 and ("." in text or "," in text):
            mark = self._settle(column, text)
        return float(text.replace("," if mark == "." else ".", "").replace(mark, "."))

    def is_ambiguous(self, column: str, text: str) -> bool:
        either = "," in text and len(_possible_marks(text)) == 2
        return either and not self.mark(column) and self._table.delimiter != ";"

    def parameter(self, column: str, text: str) -> Parameter:
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        # Long digits and 007 are names.
        if re.fullmatch(r"0[0-9]+|[0-9]{16,}", text) or ("," in text and self._holds_lists(column)):
            return text
        if "," in text and "." in _possible_marks(text) and not self._has_decimal_commas(column):
            text = text.replace(",", "")
        return parameter_of(self.number(column, text))

    def samples(self, column: str, text: str) -> list[float | str]:
        """A cell that lists several numbers."""
        pieces = _SAMPLE_BREAK.split(text)
        if len(pieces) == 1 and "," in text and self._commas_part_samples(column, text):
            return [float(p) if _PLAIN.fullmatch(p) else p for p in text.split(",")]
        return [self.number(column, piece) for piece in pieces]

    def _commas_part_samples(self, column: str, text: str) -> bool:
        if not looks_numeric(text):
            return True
        if column not in self._lists:
            cells = self._table.cells[column]
            self._lists[column] = not any(map(_SAMPLE_BREAK.search, cells)) and any(
                cell.count(",") > 1 and not re.search(r",0[0-9]", cell) for cell in cells
            )
        if self._lists[column] or re.search(r",0[0-9]", text):
            return self._lists[column]
        if self._stated or self._table.delimiter == ";":
            return self._stated == "." and _possible_marks(text) == ","
        raise refusal(
            f"{quoted(text)} is ambiguous: its comma may part two samples or lie inside one",
            'Put ";" between samples, or add a rule with decimal = "," or decimal = ".".',
            field=self._table.columns[column],
        )

    def _has_decimal_commas(self, column: str) -> bool:
        shown = self._stated or self._shared_mark(self._measured)
        if shown or self._table.delimiter == ",":
            return shown == ","
        return self._table.delimiter == ";" or self.mark(column) == ","

    def _holds_lists(self, column: str) -> bool:
        """Whether the commas of a parameter part the sides of a shape, as in `128,256`."""
        if column not in self._lists:
            cells = {cell for cell in self._table.cells[column] if "," in cell}
            if _SHAPE.search(column) or not all(map(looks_numeric, cells)):
                lists = True
            elif self._has_decimal_commas(column):
                lists = False
            else:
                lists = not all("." in _possible_marks(cell) for cell in cells) or not (
                    _ONE_NUMBER.fullmatch(column) or any(map(_evidently_grouped, cells))
                )
            self._lists[column] = lists
        return self._lists[column]

    def _settle(self, column: str, text: str) -> str:
        if mark := self.mark(column):
            return mark
        if "." in text:
            return "."
        if self._table.delimiter == ";":
            return ","
        raise self._ambiguous(column, text)

    def _ambiguous(self, column: str, text: str) -> InputError:
        return refusal(
            f"{quoted(text)} is ambiguous: its comma may mark decimals or thousands",
            'Add a rule for this file with decimal = "," or decimal = ".".',
            field=self._table.columns[column],
        )

    def mark(self, column: str) -> str | None:
        """The column's decimal mark, if anything shows it."""
        if column not in self._marks:
            self._marks[column] = (
                self._stated or self._shared_mark([column]) or self._shared_mark(self._measured)
            )
        return self._marks[column]

    def _shared_mark(self, columns: Iterable[str]) -> str | None:
        marks = {mark for column in columns for mark in self._evident_marks(column)}
        return marks.pop() if len(marks) == 1 else None

    def _evident_marks(self, column: str) -> set[str]:
        """The marks under which some cell of the column can be read in only one way."""
        if column not in self._evident:
            cells = self._table.cells[column]
            commas = (_possible_marks(_without_unit(cell)) for cell in cells if "," in cell)
            marks = {marks for marks in commas if len(marks) == 1}
            others = (_possible_marks(_without_unit(c)) for c in cells if "." in c and "," not in c)
            self._evident[column] = marks | {next((m for m in others if len(m) == 1), "")} - {""}
        return self._evident[column]


def _without_unit(cell: str) -> str:
    return cell if cell[-1].isdigit() else re.split(r" ?[^\W\d_]", cell, maxsplit=1)[0]


def _evidently_grouped(text: str) -> bool:
    """No side of a shape starts with a zero, and sizes are often powers of two."""
    digits = text.replace(",", "")
    return ",0" in text or not digits.isdigit() or int(digits[:30]).bit_count() == 1


def _possible_marks(text: str) -> str:
    """The decimal marks under which `text` is a number."""
    text = _GROUPING.sub("", text).replace("−", "-")
    return "".join(mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(text))
