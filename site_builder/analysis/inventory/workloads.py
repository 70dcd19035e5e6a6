"""A column of workloads. A sweep's are numbers, and become objects only when asked for."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from site_builder.columns import ROW_NUMBER, Coded, Floats, Groups, Ints, Rows, grouped, parts_of
from site_builder.model import Parameter, Workload, resized

Answer = TypeVar("Answer")
Pair = tuple[str, Parameter]


class Grid:
    """Workloads that are as `like` is but for their sizes. With no sizes, it is `like` alone."""

    __slots__ = ("_made", "like", "sizes")

    def __init__(self, like: Workload, sizes: dict[str, Coded[int]]) -> None:
        self.like = like
        # By the name of a parameter, with a row for each workload.
        self.sizes = sizes
        self._made: dict[int, Workload] = {}

    def at(self, places: list[int]) -> list[Workload]:
        if not self.sizes:
            return [self.like] * len(places)
        if lacking := list({place for place in places if place not in self._made}):
            sizes = {name: column.at(lacking) for name, column in self.sizes.items()}
            self._made.update(zip(lacking, resized(self.like, sizes), strict=True))
        return list(map(self._made.__getitem__, places))


class Workloads:
    def __init__(self, grid: Coded[Grid], place: Ints, key: Ints) -> None:
        self.grid = grid
        # Each row's place in its grid.
        self.place = place
        # Rows have the same number here if they have the same `Workload.key`.
        self.key = key

    def __len__(self) -> int:
        return len(self.key)

    def __getitem__(self, rows: Rows) -> "Workloads":
        return Workloads(self.grid[rows], self.place[rows], self.key[rows])

    @staticmethod
    def joined(columns: Sequence["Workloads"]) -> "Workloads":
        """One after another. They must be of one table."""
        grids = Coded.of([grid for column in columns for grid in column.grid.values])
        starts = np.cumsum([0, *(len(column.grid.values) for column in columns)])
        codes = [start + own.grid.codes for start, own in zip(starts, columns, strict=False)]
        place = np.concatenate([column.place for column in columns])
        key = np.concatenate([column.key for column in columns])
        return Workloads(grids[np.concatenate(codes)], place, key)

    def of_row(self, row: int | np.intp) -> Workload:
        return self.grid.of_row(row).at([int(self.place[row])])[0]

    def at(self, rows: Rows = slice(None)) -> list[Workload]:
        return self[rows]._objects().at()

    def made(self) -> Coded[Workload]:
        """As objects, which is slow for a long sweep."""
        return self._objects().map(lambda workload: workload)

    def _objects(self) -> Coded[Workload]:
        if not any(grid.sizes for grid in self.grid.values):
            return Coded(self.grid.codes, [grid.like for grid in self.grid.values])
        spellings = self.spellings()
        firsts = spellings.first_rows
        grid, place = self.grid[firsts], self.place[firsts]
        made = np.empty(len(firsts), object)
        for rows in parts_of(grid.codes, np.arange(len(firsts))):
            made[rows] = grid.of_row(rows[0]).at(place[rows].tolist())
        return Coded(spellings.of_row, made.tolist())

    def spellings(self) -> Groups:
        """Files may write one workload in several ways, as with its parameters in two orders."""
        return grouped(self.key, self.grid)

    def like(self, rule: Callable[[Workload], Answer]) -> Coded[Answer]:
        """The answers of a rule that reads no size's value."""
        return self.grid.map(lambda grid: rule(grid.like))

    def parameter(
        self, choose: Callable[[Workload], Pair | None], rule: Callable[[Pair | None], Answer]
    ) -> Coded[Answer]:
        """The rule's answer for one parameter of each row, which `choose` finds."""
        chosen = [choose(grid.like) for grid in self.grid.values]
        fixed = Coded.of(map(rule, chosen))
        codes, answers = fixed.codes.astype(ROW_NUMBER).take(self.grid.codes), fixed.values
        for number, rows in self._rows_by_grid:
            pair, sizes = chosen[number], self.grid.values[number].sizes
            if pair and (column := sizes.get(pair[0])):
                codes[rows] = column.codes.take(self.place[rows]) + ROW_NUMBER(len(answers))
                answers += [rule((pair[0], size)) for size in column.values]
        return Coded(codes, answers).map(lambda answer: answer)[:]

    def named(self, name: str, rule: Callable[[Pair | None], Answer]) -> Coded[Answer]:
        """As `parameter`, for the one of this name."""
        return self.parameter(
            lambda workload: next((pair for pair in workload.parameters if pair[0] == name), None),
            rule,
        )

    def sizes(self, name: str) -> Floats:
        """Every row must have a number for this parameter."""
        sizes = self.grid.numbers(lambda grid: float(dict(grid.like.parameters)[name]))
        for number, rows in self._rows_by_grid:
            if column := self.grid.values[number].sizes.get(name):
                sizes[rows] = np.take(column.values, column.codes.take(self.place[rows]))
        return sizes

    def pairs(self) -> Iterator[Pair]:
        """Each value that a parameter has in some row. They may repeat."""
        for grid, places in self._places():
            for name, value in grid.like.parameters:
                values = grid.sizes[name][places].values if name in grid.sizes else [value]
                yield from ((name, each) for each in values)

    def label_parts(self) -> set[str]:
        """Each distinct `n=4096` of the labels."""
        parts: set[str] = set()
        for grid, places in self._places():
            sized = tuple(f"{name}=" for name in grid.sizes)
            parts.update(p for p in grid.like.label.split(", ") if p and not p.startswith(sized))
            for name, column in grid.sizes.items():
                parts.update(f"{name}={size}" for size in column[places].values)
        return parts

    def details(self) -> set[tuple[str, str]]:
        return {pair for grid in self.grid.values for pair in grid.like.details}

    def _places(self) -> Iterator[tuple[Grid, Ints]]:
        yield from ((grid, self.place[:0]) for grid in self.grid.values if not grid.sizes)
        for number, rows in self._rows_by_grid:
            yield self.grid.values[number], self.place[rows]

    @cached_property
    def _rows_by_grid(self) -> list[tuple[int, Rows]]:
        """Of each grid that has sizes, with its place in `grid.values`."""
        grids, codes = self.grid.values, self.grid.codes
        if len(grids) == 1:
            return [(0, slice(None))] if grids[0].sizes else []
        sized = np.flatnonzero(self.grid.where(lambda grid: grid.sizes))
        return [(int(codes[rows[0]]), rows) for rows in parts_of(codes, sized)]
