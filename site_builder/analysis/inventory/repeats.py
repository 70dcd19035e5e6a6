"""The samples of those runs in sweeps that were timed several times, as a column."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from site_builder.columns import Floats, Ints, Rows, grouped, places_in
from site_builder.model import Measurement, Sweep


@dataclass(frozen=True, eq=False)
class Repeats:
    # Shared by every part of a table. It opens with a 0, at which the rows without repeats point.
    pool: Floats
    # Where each row's samples begin. It has as many as its sweep's measurement.
    start: Ints

    @staticmethod
    def of(sweeps: Mapping[int, Sweep], rows: int) -> "Repeats":
        """`sweeps` are folded, and by their rows."""
        pools = {row: sweep.samples for row, sweep in sweeps.items() if sweep.samples}
        pool = np.concatenate([np.zeros(1), *pools.values()])
        lengths = np.array(list(map(len, pools.values())), np.intp)
        start = np.zeros(rows, np.min_scalar_type(len(pool)))
        start[list(pools)] = 1 + np.cumsum(lengths) - lengths
        return Repeats(pool, start)

    def unfolded(self, source: Ints, counts: Floats) -> "Repeats":
        """Rows that came of one `source` point at its first samples. Now each has its own."""
        rows, start = np.flatnonzero(self.start), self.start.copy()
        start[rows] = start[rows] + places_in(source[rows]) * counts[rows]
        return Repeats(self.pool, start)

    def __getitem__(self, rows: Rows) -> "Repeats":
        return Repeats(self.pool, self.start[rows])

    def without(self, rows: Rows) -> "Repeats":
        start = self.start.copy()
        start[rows] = 0
        return Repeats(self.pool, start)

    def least(self, counts: Floats) -> Floats:
        """Of each row's `counts` samples. Zero for a row without repeats."""
        least = self.pool[self.start]
        rows = np.flatnonzero(self.start)
        for place in range(1, int(counts[rows].max(initial=0))):
            rows = rows[counts[rows] > place]
            least[rows] = np.minimum(least[rows], self.pool[self.start[rows] + place])
        return least

    def measurement(self, start: int, form: Measurement) -> Measurement:
        samples = self.pool[start : start + len(form.samples)]
        return Measurement(samples=array("d", samples.tobytes()))

    def spreads(self, counts: Floats) -> Ints:
        """A number for each row, shared only by runs of which the same can be said in words.

        All that is said of two samples is their deviation, in whole percent of their mean.
        """
        if not self.start.any():
            return self.start
        kinds = np.where(counts > 2, self.start, 0)
        pairs = np.flatnonzero((counts == 2) & (self.start > 0))
        one, other = self.pool[self.start[pairs]], self.pool[self.start[pairs] + 1]
        # In halves, so that both rounding and a limit of whole percent fall between kinds.
        halves = np.zeros(len(kinds), np.intp)
        halves[pairs] = 200 * np.sqrt(2) * np.abs(one - other) / (one + other)
        return grouped(kinds, halves).of_row
