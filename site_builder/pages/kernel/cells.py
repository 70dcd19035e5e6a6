"""The cells of one row of a matrix."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from site_builder.analysis.places import Place, doubts, places
from site_builder.analysis.results import Cohort, Result, measured
from site_builder.analysis.verdicts import STATUS_WORDS
from site_builder.pages.kernel.figures import Figures
from site_builder.pages.kernel.labels import share_of_peak, tag, text
from site_builder.units import counted, shortened, times

LONGEST_NAME = 80
# How far behind the best each deeper shade begins.
_SHADES = (1.25, 2, 4)
_WORDS: dict[Place, str] = {
    "best": "best",
    "tie": "tie",
    "near": "near tie",
    "alone": "only result",
    "unranked": "unranked",
}


class RowOfCells:
    """`links` gives the page of each anchor that is not on the first."""

    def __init__(self, cohort: Cohort, figures: Figures, links: Mapping[str, str]) -> None:
        self._cohort, self._figures, self._links = cohort, figures, links
        placed = zip(cohort.contenders, places(cohort), strict=True)
        self._passed = {result.name: (result, place) for result, place in placed}
        for result in cohort.unranked:
            if result.estimate:
                self._passed.setdefault(result.name, (result, "unranked"))
        self._failed = {result.name: result for result in cohort.failed}

    def html(self, columns: Sequence[str], open_columns: int) -> str:
        """A cell for each named column, and then for the best of those that have none."""
        if len(columns) == 1 and not open_columns:
            return self._cell(columns[0], placed=False)
        cells = [self._cell(name) for name in columns]
        if open_columns:
            others = [name for name in self._passed | self._failed if name not in columns]
            cells += [self._cell(name, named=True) for name in others[:open_columns]]
            cells += ["<td>"] * (open_columns - len(others))
            cells.append(self._rest(others[open_columns:]))
        return "".join(cells)

    def _cell(self, name: str, *, named: bool = False, placed: bool = True) -> str:
        label = f"<b>{text(shortened(name, LONGEST_NAME))}</b> " if named else ""
        if name in self._passed:
            result, place = self._passed[name]
            if place == "behind":
                behind = result.behind or 1
                shade, standing = f"x{bisect_right(_SHADES, behind)}", times(behind)
            else:
                shade, standing = place, _WORDS[place]
                if place in ("tie", "near") and result is self._cohort.contenders[0]:
                    shade += " lead"
                elif place in ("tie", "near"):
                    standing = f"{times(result.behind or 1)} {standing}"
            value = self._figures.amount(measured(result).value)
            standing = f" <small>{standing}</small>" if placed else ""
            content = f"{label}{value}{standing}{self._remarks(result)}"
        elif name in self._failed:
            result = self._failed[name]
            shade, content = "broken", label + STATUS_WORDS[result.run.status]
        else:
            return "<td>"
        return f'<td class="{shade}"><a href="{self._link(result.id)}">{content}</a>'

    def _remarks(self, result: Result) -> str:
        held = self._cohort.held
        remarks = f" <i>{share_of_peak(result.peak)}</i>" if result.peak else ""
        if held and held.leader == result.name:
            remarks += f" <i>ahead in {held.ahead:,} of {held.sittings:,} sittings</i>"
        for code in doubts(result) if result.warnings else ():
            remarks += tag(code)
        if result.name in self._failed:
            remarks += tag("also failed")
        return remarks

    def _rest(self, names: list[str]) -> str:
        if not names:
            return "<td>"
        failed = sum(name in self._failed for name in names)
        failures = tag(f"{failed:,} failed") if failed else ""
        count = counted(len(names), "more", "more")
        return f'<td class="rest"><a href="{self._link(self._cohort.id)}">{count}{failures}</a>'

    def _link(self, anchor: str) -> str:
        return f"{self._links.get(anchor, '')}#{anchor}"
