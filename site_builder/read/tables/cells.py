"""The figures in a series' cells: their numbers, their rounding, and their absence."""

import json
import re
from typing import Any, NamedTuple

from site_builder.diagnostics import refusal
from site_builder.model import STATUSES, Status
from site_builder.read.decode.numbers import MISSING, Numbers
from site_builder.read.plain.collector import Figure
from site_builder.read.plain.schema import status_for
from site_builder.read.tables.headings import unit_of_label
from site_builder.read.tables.layout import CENTRES, UNIT, Layout, Series
from site_builder.read.tables.outcomes import Outcomes, likely_status
from site_builder.read.tables.values import split_unit
from site_builder.units import Quantity
from site_builder.validation import quoted

NO_VALUE = "No value was recorded."
TOO_SMALL = "Too small for the file's rounding"
ZERO_STEP = "Recorded as 0: not done, or too short to time"
# What a case that ran out of memory, or was left out, is usually written as.
_GAP = re.compile(r"|inf|oom|-1(?:[.,]0*)?")
_FIXED_POINT = re.compile(r"[0-9]+[.,]([0-9]+)")
_ZERO = re.compile(r"0[.,]?(0*)")
_LAST_DIGIT_ONLY = re.compile(r"0[.,]0*[1-9]")
# Rounding is worth a mention once it is over this share of a value.
_COARSE = 0.005
# No kernel runs in less, so a zero that would have to be shorter stands for "no value".
_SHORTEST_NANOSECONDS = 100


class Absent(NamedTuple):
    status: Status
    reason: str
    # It has no value, but may be the best.
    too_small: bool = False
    under: float = 0.0
    # Its cell is a 0 that no rounding explains.
    zero: bool = False
    # Its cell is zero or less, and a rule says what that means.
    by_rule: bool = False


class Figures(NamedTuple):
    by_statistic: dict[str, Figure]
    quantity: Quantity
    rounding: float


def parsed_json(text: str, title: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise refusal(f"{quoted(text)} is not valid JSON", "Correct it.", field=title) from None


class Cells:
    def __init__(self, layout: Layout, numbers: Numbers, outcomes: Outcomes) -> None:
        self._table, self._numbers, self._outcomes = layout.table, numbers, outcomes
        # Among several figures, a gap means that one was not measured. Alone, it may be a slip.
        self._has_gaps = any(one.name for one in layout.series)
        self._has_words = self._has_gaps and not layout.tool.numbers_only
        self._units = [self._table.cells[column] for column in layout.having(UNIT)]
        cells = [cell for series in layout.series for cell in layout.values.of(series.main.column)]
        # Half the last digit, if the table was evidently written to a fixed number of decimals.
        self.half_digit = _half_digit(layout, [split_unit(cell)[0] for cell in cells])
        # A zero among figures such as 0.1 was rounded, however short that makes it.
        self._nearly_zero = bool(self.half_digit) and any(map(_LAST_DIGIT_ONLY.fullmatch, cells))

    def _in_row(self, series: Series, row: int) -> tuple[dict[str, Figure], Quantity]:
        """By statistic, with what the main one measures."""
        found: dict[str, Figure] = {}
        main = series.main
        measured = main.quantity
        for statistic, (column, stated) in series.sources.items():
            text, own = split_unit(self._table.cells[column][row])
            own = own or (self._units and unit_of_label(self._units[0][row])) or stated
            title = self._table.title(column)
            if column == main.column:
                measured = own
            if own and text and text.lower() not in MISSING:
                found[statistic] = Figure(self._value(statistic, column, text), title, own.factor)
        assert measured, "a table with no unit is refused before it is read"
        return found, measured

    def figures(self, series: Series, row: int) -> Figures | Absent:
        found, measured = self._in_row(series, row)
        main = series.main
        text = self._table.cells[main.column][row]
        value = next(
            (f.value for f in found.values() if f.key == self._table.title(main.column)), ""
        )
        if isinstance(value, list) or (isinstance(value, float) and value > 0):
            coarse = isinstance(value, float) and self.half_digit > _COARSE * value
            if measured.name != "latency":
                _tidy_range(found, value)
            return Figures(found, measured, self.half_digit * measured.factor if coarse else 0.0)
        others = found.keys() & set(CENTRES)
        if value == "" and others and text.lower() != "nan":
            return Figures(found, measured, 0.0)
        return self._absent(text, value, measured, main.column) or Figures(found, measured, 0.0)

    def _value(self, statistic: str, column: str, text: str) -> Any:
        if statistic != "samples":
            return self._numbers.number(column, text)
        if text.startswith("["):
            return parsed_json(text, self._table.title(column))
        return self._numbers.samples(column, text)

    def _absent(self, text: str, value: object, measured: Quantity, column: str) -> Absent | None:
        """Why a cell holds no figure. None if it is simply wrong, which validation will say."""
        title = self._table.title(column)
        if stated := self._as_ruled(text, value, title):
            return stated
        if value == 0 and (half_digit := self._hidden_by(text, measured)):
            return _too_small(half_digit, measured)
        if value == 0 or text.lower() in MISSING or _GAP.fullmatch(text.lower()):
            if self._has_gaps:
                return Absent("failed", NO_VALUE, zero=value == 0)
            if text.lower() != "oom":
                message = f"the row has no time; found {quoted(text)}"
                remedy = "Correct it. If such rows are runs that failed, add this to site.toml:"
                raise refusal(message, remedy, field=title, keys={"statuses": {text: "failed"}})
        if re.match("> ?[0-9]", text) and measured.name == "latency":
            return Absent("timeout", f"{title} is {text}")
        status = STATUSES.get(status_for(text)) or likely_status(text)
        if self._has_words and not status and value == text and not re.search("[0-9]", text):
            status = "failed"
        return Absent(status, f"{title} is {text}") if status and status != "passed" else None

    def _as_ruled(self, text: str, value: object, title: str) -> Absent | None:
        """What a rule's `statuses` say of 0 holds for 0.00 and for -1, unless they say more."""
        is_no_time = isinstance(value, float) and value <= 0
        status = self._outcomes.stated(text) or (self._outcomes.stated("0") if is_no_time else None)
        if not status or status == "passed":
            return None
        return Absent(status, f"{title} is {text}" if text else NO_VALUE, by_rule=is_no_time)

    def _hidden_by(self, zero: str, measured: Quantity) -> float:
        """Half the last digit of a zero that may be a rounded figure, or else 0."""
        half_digit = self.half_digit
        if measured.name != "latency":
            return half_digit if half_digit >= _COARSE else 0.0
        number, unit = split_unit(zero)
        if unit and not half_digit and (own := _ZERO.fullmatch(number)):
            # A timer printed `0.00 ms`, so its own digits count, whatever the other lines have.
            half_digit = 0.5 * 10.0 ** -len(own[1])
        hides = self._nearly_zero or half_digit * measured.factor >= _SHORTEST_NANOSECONDS
        return half_digit if hides else 0.0


def _too_small(half_digit: float, measured: Quantity) -> Absent:
    under = 2 * half_digit * measured.factor if measured.name == "latency" else 0.0
    return Absent("incomplete_evidence", TOO_SMALL, measured.better == "lower", under)


def _tidy_range(found: dict[str, Figure], value: object) -> None:
    """A rate's `min` is often worked out from the least time, and so is the greater."""
    ends = [found.pop(name) for name in ("min", "max") if name in found and len(found) > 1]
    if len(ends) == 2 and all(isinstance(x, float) for x in (value, *(e.value for e in ends))):
        low, high = sorted(ends)
        if 0 < low.value <= value <= high.value:
            found |= {"min": low, "max": high}


def _half_digit(layout: Layout, cells: list[str]) -> float:
    figures = [_FIXED_POINT.fullmatch(cell) for cell in cells if cell[:1].isdigit()]
    places = {len(figure[1]) if figure else 0 for figure in figures}
    if len(places) != 1 or 0 in places:
        return 0.0
    has_zero = any(not cell.strip("0.,") for cell in cells)
    # A zero that pads a number shows that a format, not the measurement, chose the digits.
    everything = (cell for column in layout.table.columns for cell in layout.values.of(column))
    padded = layout.wide and any(c[-1] == "0" and _FIXED_POINT.fullmatch(c) for c in everything)
    return 0.5 * 10.0 ** -places.pop() if has_zero or padded else 0.0
