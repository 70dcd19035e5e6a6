"""A cohort's numbers, in one unit and with one precision wherever the page shows them."""

from html import escape
from itertools import pairwise

from site_builder.analysis.estimate import Estimate
from site_builder.analysis.results import Cohort
from site_builder.stats.intervals import Interval
from site_builder.units import display_unit, figure


class Figures:
    def __init__(self, cohort: Cohort) -> None:
        timed = cohort.passed or cohort.unranked or cohort.history
        values = sorted([result.estimate.value for result in timed if result.estimate])
        self.unit = display_unit(cohort.metric.unit, values[0] if values else 1)
        self._size = self.unit.size
        self._digits = self._digits_to_tell_apart(values)
        self._unit_html = escape(self.unit.name)
        # A run's figures stand in its row, in the matrix and in the panel.
        self._amounts: dict[float, str] = {}
        self._intervals: dict[Interval, str] = {}

    def number(self, value: float) -> str:
        return figure(value / self._size, self._digits)

    def amount(self, value: float) -> str:
        return f"{self.number(value)} {self.unit.name}"

    def amount_html(self, value: float) -> str:
        if value not in self._amounts:
            self._amounts[value] = f"{self.number(value)} {self._unit_html}"
        return self._amounts[value]

    def rough(self, value: float) -> str:
        return figure(value / self._size)

    def span(self, low: float, high: float, more_digits: int = 0) -> str:
        size, digits = self._size, self._digits + more_digits
        return f"{figure(low / size, digits)}–{figure(high / size, digits)}"

    def interval(self, found: Estimate) -> str:
        if not found.interval:
            return ""
        if found.interval not in self._intervals:
            low, high = found.interval
            ends_look_alike = 0 < high - low < high * 2 * 10.0**-self._digits
            self._intervals[found.interval] = self.span(low, high, ends_look_alike)
        return self._intervals[found.interval]

    def spread(self, found: Estimate) -> str:
        if found.extent:
            return self.span(*found.extent)
        if len(quantiles := found.figures.quantiles) > 1:
            (first, low), (last, high) = quantiles[0], quantiles[-1]
            return f"{self.span(low, high)} (p{first}–p{last})"
        return ""

    def _digits_to_tell_apart(self, values: list[float]) -> int:
        """More than three only if neighbours near the top would otherwise read the same."""
        size = self._size
        close = [(a / size, b / size) for a, b in pairwise(values[:20]) if a < b < a * 1.01]
        for digits in (3, 4):
            if not close or all(figure(a, digits) != figure(b, digits) for a, b in close):
                return digits
        return 5
