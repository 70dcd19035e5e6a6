"""A table of words. All of its text is plain, and whoever prints it escapes it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from site_builder.analysis.inventory.result_table import Setting
from site_builder.analysis.results import Cohort
from site_builder.published.warning import EvidenceWarning

Tone = Literal["", "best", "fault"]


class Cell(NamedTuple):
    text: str = ""
    # What follows a figure, such as "fastest".
    remark: str = ""
    tone: Tone = ""
    # Sentences, each of which becomes a footnote.
    footnotes: tuple[str, ...] = ()


class Column(NamedTuple):
    heading: str
    cells: Sequence[Cell]
    has_figures: bool = False
    # Those that hold for all its cells.
    footnotes: tuple[str, ...] = ()

    @property
    def is_uniform(self) -> bool:
        return len(set(self.cells)) == 1


class Table:
    """Columns with nothing in them are left out."""

    def __init__(
        self, title: str, columns: Iterable[Column], finding: str = "", notes: Iterable[str] = ()
    ) -> None:
        self.title, self.finding = title, finding
        self.columns = [_said_once(column) for column in columns if any(map(any, column.cells))]
        self.notes = list(dict.fromkeys(filter(None, notes)))
        marked: list[Cell | Column] = [*self.columns, *(cell for row in self.rows for cell in row)]
        said = dict.fromkeys(text for part in marked for text in part.footnotes)
        self.footnotes = {text: number for number, text in enumerate(said, start=1)}

    @property
    def rows(self) -> Iterator[tuple[Cell, ...]]:
        return zip(*(column.cells for column in self.columns), strict=True)

    @property
    def small_print(self) -> list[str]:
        return [*(f"[{number}] {text}" for text, number in self.footnotes.items()), *self.notes]

    def marks(self, part: Cell | Column) -> str:
        """`[1][3]`."""
        return "".join(f"[{self.footnotes[text]}]" for text in part.footnotes)


def _said_once(column: Column) -> Column:
    """A footnote that every cell has goes to the heading."""
    filled = [cell for cell in column.cells if any(cell)]
    shared = tuple(t for t in filled[0].footnotes if all(t in cell.footnotes for cell in filled))
    if not shared or len(filled) == 1:
        return column
    cells = [
        cell._replace(footnotes=tuple(text for text in cell.footnotes if text not in shared))
        for cell in column.cells
    ]
    return column._replace(cells=cells, footnotes=shared)


def words_column(heading: str, texts: Iterable[str]) -> Column:
    return Column(heading, [Cell(text) for text in texts])


def title_of(kernel_name: str, measured: Cohort | Setting, *details: str) -> str:
    """`softmax on NVIDIA L4 · dtype=bf16 · median latency`."""
    hardware = measured.host.hardware
    subject = f"{kernel_name} on {hardware.name}" if hardware.known else kernel_name
    return " · ".join(filter(None, (subject, *details)))


def serious(warnings: Iterable[EvidenceWarning]) -> tuple[str, ...]:
    return tuple(warning.message for warning in warnings if warning.severity == "serious")
