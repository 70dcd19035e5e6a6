"""Figures and tables, as every report of `pick` prints them."""

import json
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from site_builder.export.cells import text_cells
from site_builder.pick.answers import Figure
from site_builder.units import amount, display_unit, figure, shortened
from site_builder.words import WARNING_TAGS

_REVISION_LENGTH = 40
_FOLDED_WIDTH = 50


def name_text(own: Figure) -> str:
    """With the version that counted."""
    return f"{own.implementation} {shortened(own.revision or '', _REVISION_LENGTH)}".rstrip()


def value_text(own: Figure, unit: str) -> str:
    return "~" * bool(own.range) + amount(own.value, unit) if own.value else "–"


def remark(own: Figure, unit: str, range_name: str = "90% range") -> str:
    size = display_unit(unit, own.value or 1).size
    span = own.range and f"{range_name} {'–'.join(figure(end / size) for end in own.range)}"
    # The reason tells these in words.
    doubts = (
        WARNING_TAGS.get(code, code) for code in own.doubts if not code.endswith("-elsewhere")
    )
    return "; ".join(filter(None, (span, (own.reason or "").removesuffix("."), *doubts)))


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The bar keeps a name that starts with "::" from being a GitHub workflow command."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  | " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def folded(rows: Iterable[Sequence[str]], column: int) -> list[Sequence[str]]:
    """A long cell of that column goes on in rows of its own, so that it widens no other row."""
    lines: list[Sequence[str]] = []
    for row in rows:
        first, *rest = textwrap.wrap(
            row[column],
            _FOLDED_WIDTH,
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        ) or [""]
        lines.append([*row[:column], first, *row[column + 1 :]])
        lines += [[part if at == column else "" for at in range(len(row))] for part in rest]
    return lines


def csv_line(values: Iterable[object]) -> str:
    return text_cells(*(v if v is None or isinstance(v, str) else json.dumps(v) for v in values))
