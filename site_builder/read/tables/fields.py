"""What a row says of its runs apart from their figures: who ran what, where, and how it ended."""

from collections.abc import Mapping
from typing import Any

from site_builder.config import Rule
from site_builder.model import Facts, Parameter
from site_builder.read.decode.numbers import MISSING, Numbers
from site_builder.read.decode.table import column_name
from site_builder.read.names import split_name, typed
from site_builder.read.plain.collector import WAS_RIGHT
from site_builder.read.plain.schema import FIELDS, FIELDS_BY_RULE, NOT_FINITE, field_for, status_for
from site_builder.read.reading import Reading
from site_builder.read.tables.around import is_unseen, token_of, unnamed_columns
from site_builder.read.tables.cells import parsed_json
from site_builder.read.tables.layout import (
    INCORRECT,
    NAMED_VARIANT,
    NOTE,
    OUTCOMES,
    PARAMETER,
    VARIANT,
    Layout,
    Series,
)
from site_builder.read.tables.outcomes import NO, YES, Outcomes, likely_status
from site_builder.read.tables.values import rough_figure
from site_builder.validation import quoted

_MOST_IN_ORDER = 12
# No smaller error is ever held against a run, unless a rule gives a tolerance.
_ROUNDING = 0.5
_NUMBERS = {"count", "flops", "bytes", "max_error"}
# What a row says of its own implementation, and not of a rival beside it.
_OWN = (*OUTCOMES, "error", "baseline", "count")


class Fields:
    def __init__(
        self, layout: Layout, numbers: Numbers, outcomes: Outcomes, reading: Reading
    ) -> None:
        self._layout, self._table = layout, layout.table
        self._numbers, self._outcomes, self._reading = numbers, outcomes, reading
        # Workloads are labelled in the order, and with the spelling, of the rule's list.
        listed = {self._table.column_for(name): name for name in reading.rule.parameters or ()}
        found = layout.having(PARAMETER)
        if found[_MOST_IN_ORDER:]:
            # A long label is cut short, so what tells workloads apart comes first.
            found.sort(key=lambda column: len(layout.values.of(column)) < 2)
        self.parameters = {
            column: listed.get(column) or self._table.columns[column] or "label"
            for column in [*(c for c in listed if c in found), *found]
            if column
        }
        self._unnamed = set(unnamed_columns(layout))
        self._parsed: dict[tuple[str, str], Parameter] = {}
        plain = FIELDS - {"observed_at", "implementation", "status"}
        self._fields = layout.having(*plain, *FIELDS_BY_RULE)
        # Of two columns for one field the later counts: a rule's, or else the less deeply nested.
        self._fields.sort(key=lambda c: (c in layout.stated, -self._table.title(c).count(".")))
        self._rivals = layout.having("implementation")
        self._shared_errors = shared_errors(layout)
        self._unplaced_errors = unplaced_errors(layout, reading.rule)
        self.verdicts = verdict_columns(layout)
        self._notes = layout.having(NOTE, VARIANT)
        described = self._fields + self._rivals + self._notes + layout.having(NAMED_VARIANT)
        self.columns = list(dict.fromkeys(described + self.verdicts))

    def notes(self, cells: Mapping[str, str]) -> Facts:
        return tuple((self._table.title(c), cells[c]) for c in self._notes if cells[c])

    def workload(self, cells: tuple[str, ...]) -> tuple[dict[str, Parameter], str]:
        """From a row's cells in `parameters`: what is shown, and a token for what is not."""
        found, unseen = {}, []
        for (column, title), cell in zip(self.parameters.items(), cells, strict=True):
            if (value := self.parameter(column, cell)) is not None:
                found[title] = value
            elif cell:
                unseen.append((title, cell))
        return found, token_of(tuple(unseen))

    def parameter(self, column: str, cell: str) -> Parameter | None:
        """None if the cell is blank, or may not be shown."""
        if not cell or (column in self._unnamed and is_unseen(self.parameters[column], cell)):
            return None
        if (column, cell) not in self._parsed:
            self._parsed[column, cell] = self._numbers.parameter(column, cell)
        return self._parsed[column, cell]

    def of(self, cells: Mapping[str, str], series: Series) -> tuple[dict[str, Any], str | None]:
        """A plain row with no figures, from a row's `columns`, and why it may not be ranked."""
        cells = self._about(series, cells)
        found = {
            self._layout.roles[c]: self._value(c, cells[c]) for c in self._fields if cells.get(c)
        }
        found = {field: value for field, value in found.items() if value is not None}
        parameters = {key: typed(text) for key, text in series.parameters.items()}
        if self._rivals:
            found["implementation"] = self._implementation(cells) or None
        elif self._reading.rule.pattern and "kernel" in found and not series.fields:
            split = split_name(found["kernel"], self._reading)
            found["implementation"] = split.implementation or self._reading.file.stem
            found["kernel"] = split.kernel or found["kernel"]
            parameters |= split.parameters
        found |= series.fields
        if not (self._layout.having("kernel") or self._reading.rule.kernel):
            found.setdefault("kernel", self._reading.file.stem)
        stated = found.get("parameters") or {}
        found["parameters"] = stated | parameters if isinstance(stated, dict) else stated
        outcome, unknown = self._outcome(cells, found.get("error"))
        return found | outcome, self._doubt(series, cells) or unknown

    def _about(self, series: Series, cells: Mapping[str, str]) -> dict[str, str]:
        """A row's cells, less those that belong to another of its series."""
        owners, name = self._layout.owners, column_name(series.name)
        if self._layout.is_beside(series):
            owners = dict.fromkeys(self._layout.having(*_OWN), "") | owners
        if series.name and series.name == self._reading.rule.baseline:
            # An error that names nobody was measured against this one's output.
            owners = dict.fromkeys(self._shared_errors, "") | owners
        return {c: cell for c, cell in cells.items() if owners.get(c, name) == name}

    def _doubt(self, series: Series, cells: Mapping[str, str]) -> str | None:
        if not series.sure:
            title = quoted(self._table.title(series.main.column))
            return f"Nothing says that {title} is a rival's time."
        if any(is_gross(cells.get(column, "")) for column in self._unplaced_errors):
            return "Its row has a large error, and nothing says whose it is."
        return None

    def fails(self, cells: Mapping[str, str]) -> bool:
        checks = [column for column in self.verdicts if self._layout.roles[column] != "status"]
        return "error" in self._outcome({column: cells[column] for column in checks}, None)[0]

    def _implementation(self, cells: Mapping[str, str]) -> str:
        """Several columns may name it together, as `tiled (block=32)`."""
        values, titles = self._layout.values, self._table.title
        words = [c for c in self._rivals if values.text(c) or field_for(c) == "implementation"]
        name = " ".join(filter(None, (cells[column] for column in words)))
        tuning = ", ".join(
            f"{titles(column)}={cells[column]}"
            for column in self._rivals
            if column not in words and cells[column] and cells[column].lower() not in MISSING
        )
        return f"{name} ({tuning})" if name and tuning else name or tuning

    def _outcome(
        self, cells: Mapping[str, str], error: str | None
    ) -> tuple[dict[str, Any], str | None]:
        outcome: dict[str, Any] = {}
        doubt = None
        for column in filter(cells.__contains__, self.verdicts):
            role, cell = self._layout.roles[column], cells[column]
            status, says = (
                self._outcomes.status(role, cell),
                f"{self._table.title(column)} is {cell}",
            )
            if status is None:
                doubt = f"Its {says}, and nothing says what that means."
            elif status != "passed":
                if role == INCORRECT and not self._outcomes.stated(cell):
                    status = likely_status(self._table.title(column)) or "failed"
                said = role == "status" and status_for(cell) == status
                return {"status": status, "error": error or (None if said else says)}, None
            elif role == "status" and cell and cell.lower() not in MISSING:
                outcome["status"] = status
            elif self._outcomes.is_a_check(role, cell):
                outcome[WAS_RIGHT] = True
        return outcome, doubt

    def _value(self, column: str, text: str) -> Any:
        field, word = self._layout.roles[column], text.lower()
        if field in ("baseline", "example") and word in YES | NO:
            return word in YES
        if text.startswith(("{", "[")) and field in ("parameters", "software"):
            return parsed_json(text, self._table.title(column))
        if (word in MISSING and field != "kernel") or (word in NOT_FINITE and field == "max_error"):
            return None
        return self._numbers.number(column, text) if field in _NUMBERS else text


def shared_errors(layout: Layout) -> list[str]:
    """The columns that say how far apart the outputs of a row's rivals were."""
    columns = layout.having("max_error") if layout.wide and len(layout.series) > 1 else []
    return [column for column in columns if column not in layout.owners]


def unplaced_errors(layout: Layout, rule: Rule) -> list[str]:
    """Those of them that no rule lays at anyone's door."""
    placed = rule.tolerance is not None or any(one.name == rule.baseline for one in layout.series)
    return [] if placed else shared_errors(layout)


def is_gross(error: str) -> bool:
    return rough_figure(error) > _ROUNDING


def verdict_columns(layout: Layout) -> list[str]:
    """Errors that are all `nan` were never worked out."""
    outcomes = layout.having(*OUTCOMES)
    return [c for c in outcomes if layout.roles[c] != "max_error" or layout.values.of(c)]
