"""What a table's cells hold."""

import re
from decimal import Decimal
from itertools import islice

from site_builder.read.decode import Table
from site_builder.read.decode.column import first_distinct
from site_builder.read.decode.numbers import MISSING, looks_numeric
from site_builder.units import Quantity, quantity

_VALUES_TO_JUDGE_BY = 500
_LONGEST_FIGURE = 60
_WITH_UNIT = re.compile(r"(.*?[0-9.]) *([^\W\d_][^\s\d]*)")
_WITH_MINUTES = re.compile(r"([0-9]+)m ?([0-9]+(?:[.,][0-9]+)?)s")
_PICOSECONDS = re.compile(r"([0-9]+(?:\.[0-9]+)?) ?ps")
# What people write around a figure: `~1.5 ms`, `1.5 ± 0.1 ms`, `1.5 ms ± 20 µs` and `0.9 (1.7x)`.
_REMARK = re.compile(
    r"^[~≈] *|(?<=[0-9]) *(?:±|\+/?-) *[0-9.,]+%?|(?<=[^\W\d]) *(?:±|\+/?-) *[0-9.,]+ *\S*"
    r"|(?<=\S) *\([-+~±]? *[0-9.,]+ *[x×%][a-z ]*\)$| *[*†★⭐🏆]+$"
)
_GROUPED = re.compile(r"[0-9]{1,3}(?:,[0-9]{2,3})*,[0-9]{3}(?:\.[0-9]+)?")
_DECIMAL = re.compile(r"[0-9]{1,18}(?:\.[0-9]{0,30})?(?:[eE][-+]?[0-9]{1,2})?")
_WHOLE = re.compile(r"[-+]?[0-9]+(?:[.,]0*)?|[0-9]{1,3}(?:[, ][0-9]{3})+|[0-9.]+[eE]\+?[0-9]+")
_SAMPLE = r"[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_SAMPLES = re.compile(rf"\[{_SAMPLE}(?:, ?{_SAMPLE})*\]|{_SAMPLE}(?:(?:, ?|[;|]){_SAMPLE}){{2,}}")


def split_unit(cell: str) -> tuple[str, Quantity | None]:
    """`1.5 ms` is `1.5` in milliseconds. A size such as `16 MB` is left whole."""
    if len(cell) >= _LONGEST_FIGURE or cell.replace(".", "").isdigit():
        return cell, None
    cell = _REMARK.sub("", cell)
    if clock := _WITH_MINUTES.fullmatch(cell):
        seconds = 60 * int(clock[1]) + Decimal(clock[2].replace(",", "."))
        return str(seconds), quantity("s")
    if brief := _PICOSECONDS.fullmatch(cell):
        return f"{Decimal(brief[1]) / 1000:f}", quantity("ns")
    match = _WITH_UNIT.fullmatch(cell)
    measured = quantity(match[2]) if match and looks_numeric(match[1]) else None
    if match and measured and measured.name != "memory":
        return match[1], measured
    return cell, None


def rough_figure(cell: str) -> float:
    """Enough to compare columns by, with a time in nanoseconds if it has a unit. Zero for none."""
    text, unit = split_unit(cell.strip("x×% "))
    text = text.replace(",", "" if _GROUPED.fullmatch(text) else ".")
    return float(text) * (unit.factor if unit else 1) if _DECIMAL.fullmatch(text) else 0.0


class Values:
    """Questions about one column at a time, answered from its first few hundred values."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._distinct: dict[str, list[str]] = {}
        self._fractional: dict[str, bool] = {}

    def of(self, column: str) -> list[str]:
        if column not in self._distinct:
            found = first_distinct(self._table.cells[column], _VALUES_TO_JUDGE_BY)
            present = (cell for cell in found if cell and cell.lower() not in MISSING)
            self._distinct[column] = list(islice(present, _VALUES_TO_JUDGE_BY))
        return self._distinct[column]

    def numeric(self, column: str) -> bool:
        """Whether it holds figures, perhaps with words such as OOM among them."""
        return any(looks_numeric(split_unit(cell)[0]) for cell in self.of(column))

    def text(self, column: str) -> bool:
        return any(not looks_numeric(split_unit(cell)[0]) for cell in self.of(column))

    def whole(self, column: str) -> bool:
        numbers = filter(looks_numeric, self.of(column))
        return bool(_WHOLE.fullmatch(next(numbers, ""))) and all(map(_WHOLE.fullmatch, numbers))

    def fractional(self, column: str) -> bool:
        """Whether it reads like measurements: `1.37`, `1.37x` or `85%`."""
        if column not in self._fractional:
            cells = [] if self.whole(column) else self.of(column)
            numbers = (split_unit(cell.rstrip("x×% "))[0] for cell in cells)
            self._fractional[column] = 2 * sum(map(looks_numeric, numbers)) > len(cells)
        return self._fractional[column]

    def counts(self, column: str) -> bool:
        """Whether it goes up in small steps, as a counter does and sizes do not."""
        steps = [rough_figure(cell) for cell in self.of(column) if looks_numeric(cell)]
        return self.whole(column) and max(steps) - min(steps) < 3 * len(steps)

    def lists(self, column: str) -> bool:
        """Whether each cell holds several samples. 412,409,410 does only under a plural title."""
        cells, plural = self.of(column), re.search("times|timings|samples", column)
        grouped = not plural and all(map(_GROUPED.fullmatch, cells))
        return bool(cells) and all(map(_SAMPLES.fullmatch, cells)) and not grouped

    def unit(self, column: str) -> Quantity | None:
        return next(filter(None, (split_unit(cell)[1] for cell in self.of(column))), None)
