"""What every kind of chart has in common."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup
from msgspec import Struct

from site_builder.analysis.estimate import Estimate
from site_builder.analysis.results import Point
from site_builder.pages.axis import needs_log

# As many as there are colours, dashes and shapes.
MOST_SERIES = 8


class View(Struct, frozen=True, gc=False):
    """One drawing of a chart's data."""

    name: str
    # For those who cannot see it.
    label: str
    # Where a chart shows one of its views at a time, what this one's button says.
    choice: str = ""


class Facet(Struct, frozen=True, gc=False):
    """A timeline's place in a history chart."""

    id: str
    title: str
    detail: str
    # (tone, text, the address of the commits) for its latest changes.
    changes: list[tuple[str, str, str | None]]


class Chart(Struct, gc=False):
    kind: str
    data: Markup
    caption: str
    views: Sequence[View] = ()
    panels: Sequence[Facet] = ()

    @property
    def rows(self) -> float:
        """How many of a page's rows it is worth."""
        return 1 + len(self.panels) / 2 + len(self.data) / 1000

    @property
    def anchors(self) -> list[str]:
        return [panel.id for panel in self.panels]

    @property
    def changed(self) -> bool:
        return any(panel.changes for panel in self.panels)


def axis(title: str, values: Sequence[float]) -> dict[str, Any]:
    return {"title": title, "log": bool(values) and needs_log(min(values), max(values))}


def short(value: float) -> float:
    return float(f"{value:.6g}")


def with_interval(found: Estimate | Point, unit_size: float) -> list[float]:
    """The value, followed by the two ends of its interval if it has one."""
    return [float(f"{x / unit_size:.5g}") for x in (found.value or 0, *(found.interval or ()))]


def thinned(shown: int, total: int, what: str) -> str:
    return f" It shows {shown} of the {total:,} {what}." if shown < total else ""
