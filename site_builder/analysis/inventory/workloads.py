"""A column of workloads. A sweep's are numbers, and become objects only when asked for."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from site_builder.columns import Coded, Floats, Groups, Ints, Mask, Rows, grouped, parts_of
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
    __slots__ = ("grid", "key", "place")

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
        # Each grid has one answer, or else one for each value of that size.
        answers: list[Answer] = []
        first_answer = np.zeros(len(chosen), np.intp)
        sized = {}
        for number, (grid, pair) in enumerate(zip(self.grid.values, chosen, strict=True)):
            first_answer[number] = len(answers)
            if pair and pair[0] in grid.sizes:
                sized[number] = grid.sizes[pair[0]]
                answers += [rule((pair[0], size)) for size in sized[number].values]
            else:
                answers.append(rule(pair))
        codes = first_answer[self.grid.codes]
        if sized:
            lengths = np.zeros(len(chosen), np.intp)
            lengths[list(sized)] = list(map(len, sized.values()))
            size_codes = np.concatenate([[0], *(column.codes for column in sized.values())])
            start = (np.cumsum(lengths) - lengths + 1) * (lengths > 0)
            is_sized = (lengths > 0)[self.grid.codes]
            codes += size_codes[start[self.grid.codes] + self.place * is_sized]
        return Coded.of(answers)[codes]

    def named(self, name: str, rule: Callable[[Pair | None], Answer]) -> Coded[Answer]:
        """As `parameter`, for the one of this name."""
        return self.parameter(
            lambda workload: next((pair for pair in workload.parameters if pair[0] == name), None),
            rule,
        )

    def sizes(self, name: str) -> Floats:
        """Every row must have a number for this parameter."""
        return self.named(name, lambda pair: pair[1] if pair else 0).numbers(float)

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
        has_sizes: Mask = self.grid.where(lambda grid: grid.sizes)
        yield from ((grid, self.place[:0]) for grid in self.grid.values if not grid.sizes)
        for rows in parts_of(self.grid.codes, np.flatnonzero(has_sizes)):
            yield self.grid.of_row(rows[0]), self.place[rows]
