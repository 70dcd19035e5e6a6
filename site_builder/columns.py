"""Columns of numbers that point into short lists, so that a rule runs once for each distinct case.

Nothing here knows what a run is. `Coded.map` asks a rule about each distinct value, `combined`
about each distinct combination of several columns, and `by_lineup` about each distinct group.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = Ints | Mask | slice | list[int]

# For `Ints` that are kept long. It takes half the memory, and no table has 2**31 rows.
ROW_NUMBER: Any = np.int32

Value = TypeVar("Value")
Answer = TypeVar("Answer")

# While keys span at most so many numbers a row, counting them is quicker than sorting them.
_SPAN_TO_COUNT = 8
_LARGEST_KEY = 2**62


class Coded(Generic[Value]):
    """A column. Each row's code is the place of its value in `values`, and none is unused."""

    __slots__ = ("codes", "values")

    def __init__(self, codes: Ints, values: list[Value]) -> None:
        """Rows are alike only if their codes are, so `values` must not repeat if that matters."""
        self.codes: Ints = codes.astype(np.min_scalar_type(len(values)), copy=False)
        self.values = values

    @staticmethod
    def of(items: Iterable[Answer]) -> "Coded[Answer]":
        """Equal items share a code."""
        items = items if isinstance(items, list) else list(items)
        code_of = dict(zip(dict.fromkeys(items), count()))
        codes = np.fromiter(map(code_of.__getitem__, items), np.intp, len(items))
        return Coded(codes, list(code_of))

    @staticmethod
    def of_integers(numbers: Ints) -> "Coded[int]":
        """The values are in order."""
        most = int(numbers.max(initial=0))
        if numbers.min(initial=0) < 0 or most > _SPAN_TO_COUNT * len(numbers):
            values, codes = np.unique(numbers, return_inverse=True)
            return Coded(codes, values.tolist())
        is_used = np.zeros(most + 1, bool)
        is_used[numbers] = True
        return Coded(narrowed(np.cumsum(is_used))[numbers] - 1, np.flatnonzero(is_used).tolist())

    @staticmethod
    def filled(value: Answer, rows: int) -> "Coded[Answer]":
        return Coded(np.zeros(rows, np.intp), [value] if rows else [])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Rows) -> "Coded[Value]":
        codes = self.codes[rows]
        if len(self.values) == 1 and len(codes):
            return Coded(codes, self.values)
        is_used = np.zeros(len(self.values), bool)
        is_used[codes] = True
        if is_used.all():
            return Coded(codes, self.values)
        used = [self.values[code] for code in np.flatnonzero(is_used).tolist()]
        return Coded((np.cumsum(is_used) - 1).astype(codes.dtype)[codes], used)

    def of_row(self, row: int | np.intp) -> Value:
        value: Value = self.values[self.codes[row]]
        return value

    def at(self, rows: Rows = slice(None)) -> list[Value]:
        codes = self.codes[rows]
        if len(self.values) == 1:
            return self.values * len(codes)
        return list(map(self.values.__getitem__, codes.tolist()))

    def map(self, rule: Callable[[Value], Answer]) -> "Coded[Answer]":
        answers = Coded.of(map(rule, self.values))
        return Coded(answers.codes[self.codes], answers.values)

    def where(self, test: Callable[[Value], object] = bool) -> Mask:
        return np.fromiter(map(bool, map(test, self.values)), bool, len(self.values))[self.codes]

    def numbers(self, rule: Callable[[Value], float]) -> Floats:
        return np.fromiter(map(rule, self.values), float, len(self.values))[self.codes]

    def order(self, key: Callable[[Value], Any] = lambda value: value) -> Ints:
        """A number for each row that sorts as its value's `key` does."""
        keys = self.map(key)
        places = np.empty(len(keys.values), np.intp)
        places[sorted(range(len(places)), key=keys.values.__getitem__)] = np.arange(len(places))
        return places[keys.codes]

    def appended(self, rows: Rows, items: Sequence[Answer]) -> "Coded[Value | Answer]":
        """With each item in its row, under a code of its own even if it equals another."""
        codes = self.codes.astype(np.intp)
        codes[rows] = len(self.values) + np.arange(len(items))
        return Coded[Value | Answer](codes, [*self.values, *items])[:]

    def changed(self, rows: Rows, items: Sequence[Answer]) -> "Coded[Value | Answer]":
        """With each item in its row."""
        return self.appended(rows, items).map(lambda value: value)

    def overlaid(self, parts: Iterable[tuple[Rows, "Coded[Value]"]]) -> "Coded[Value]":
        """With each of these shorter columns in its rows."""
        codes, values = self.codes.astype(np.intp), list(self.values)
        for rows, part in parts:
            codes[rows] = part.codes.astype(np.intp) + len(values)
            values += part.values
        return Coded(codes, values)[:].map(lambda value: value)

    def spread(self, rows: Rows, length: int, rest: Answer) -> "Coded[Value | Answer]":
        """This column in those `rows` of a longer one, and `rest` in the others.

        `rest` has a code of its own, even if it equals a value.
        """
        codes = np.full(length, len(self.values))
        codes[rows] = self.codes
        return Coded[Value | Answer](codes, [*self.values, rest])[:]


class Groups(NamedTuple):
    """Rows that agree in some columns. Groups are numbered in the order of their first rows."""

    of_row: Ints
    first_rows: Ints

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.of_row, minlength=len(self.first_rows))

    def shared(self) -> Mask:
        """The rows that are not alone in their group."""
        return self.sizes[self.of_row] > 1

    def beside(self, marked: Mask) -> Mask:
        """The rows of each group that has a marked one."""
        return any_in(self.of_row, marked, len(self.first_rows))[self.of_row]


Column = Coded[Any] | Ints | Mask


def grouped(*columns: Column) -> Groups:
    """An array stands for itself, and holds no negative number."""
    length = len(columns[0])
    keys, span = np.zeros(length, np.int64), 1
    for column in columns:
        codes = column.codes if isinstance(column, Coded) else column
        kinds = int(codes.max(initial=0)) + 1
        if span * kinds > _LARGEST_KEY:
            keys, span = np.unique(keys, return_inverse=True)[1], length
        if kinds > 1:
            keys, span = keys * kinds + codes, span * kinds
    if span > _SPAN_TO_COUNT * length:
        keys, span = np.unique(keys, return_inverse=True)[1], length
    first_row_of_key = np.full(span, length)
    np.minimum.at(first_row_of_key, keys, np.arange(length))
    first_rows = np.sort(first_row_of_key[first_row_of_key < length])
    group_of_key = np.empty(span, np.intp)
    group_of_key[keys[first_rows]] = np.arange(len(first_rows))
    return Groups(group_of_key[keys], first_rows)


def combined(rule: Callable[..., Answer], *columns: Coded[Any]) -> Coded[Answer]:
    """`rule` is given a value from each column."""
    groups = grouped(*columns)
    answers = Coded.of(map(rule, *(column.at(groups.first_rows) for column in columns)))
    return Coded(answers.codes[groups.of_row], answers.values)


def narrowed(numbers: Ints) -> Ints:
    """In the least memory. None is negative."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def flags(marked: Mask) -> Coded[bool]:
    return Coded(marked.astype(np.intp), [False, True])[:]


def any_in(group: Ints, marked: Mask, groups: int) -> Mask:
    """For each group, whether one of its rows is marked."""
    has_one = np.zeros(groups, bool)
    has_one[group[marked]] = True
    return has_one


def starts_of(ordered: Ints) -> Ints:
    """Where each stretch of equal numbers begins."""
    return np.flatnonzero(np.diff(ordered.astype(np.intp, copy=False), prepend=-1))


def stretches(ordered: Ints) -> Iterator[slice]:
    return (slice(*ends) for ends in pairwise([*starts_of(ordered).tolist(), len(ordered)]))


def places_in(ordered: Ints) -> Ints:
    """How many rows come before each in its stretch of equal numbers."""
    starts = starts_of(ordered)
    return np.arange(len(ordered)) - np.repeat(starts, np.diff(starts, append=len(ordered)))


def parts_of(group: Ints, rows: Ints) -> Iterator[Ints]:
    """As `members`, for groups that are large."""
    ordered = rows[np.argsort(group[rows], kind="stable")]
    return (ordered[stretch] for stretch in stretches(group[ordered]))


def members(group: Ints, rows: Ints) -> Iterator[list[int]]:
    """Those of `rows` that are in each group, in the groups' order."""
    ordered = rows[np.argsort(group[rows], kind="stable")]
    listed = ordered.tolist()
    return (listed[stretch] for stretch in stretches(group[ordered]))


def values_in(group: Ints, column: Coded[Value], groups: int) -> list[list[Value]]:
    """For each group, the distinct values among its rows."""
    first_rows = grouped(group, column).first_rows
    values: list[list[Value]] = [[] for _ in range(groups)]
    for number, value in zip(group[first_rows].tolist(), column.at(first_rows), strict=True):
        values[number].append(value)
    return values


def lineups(codes: Ints, ordered: Ints) -> Groups:
    """Groups the stretches of `ordered` that hold the same codes in the same order."""
    text, width = codes.tobytes(), codes.itemsize
    ends = pairwise([*(starts_of(ordered) * width).tolist(), len(text)])
    return grouped(Coded.of([text[start:end] for start, end in ends]))


def by_lineup(
    rule: Callable[[list[Value]], Iterable[Answer]], column: Coded[Value], group: Ints
) -> Coded[Answer]:
    """`rule` is given the values of one group's rows, in order, and answers for each row."""
    order = np.argsort(group, kind="stable")
    ordered = group[order]
    cases = lineups(column.codes[order], ordered)
    starts = starts_of(ordered)
    sizes = np.diff(starts, append=len(ordered))
    # Only the first group of each case is asked about.
    is_asked = np.zeros(len(starts), bool)
    is_asked[cases.first_rows] = True
    values = column.at(order[np.repeat(is_asked, sizes)])
    bounds = np.concatenate([[0], np.cumsum(sizes[is_asked])])
    answers = Coded.of(
        [answer for start, end in pairwise(bounds.tolist()) for answer in rule(values[start:end])]
    )
    codes = np.empty(len(order), np.intp)
    codes[order] = answers.codes[np.repeat(bounds[cases.of_row], sizes) + places_in(ordered)]
    return Coded(codes, answers.values)


def sorted_by(keys: Sequence[Ints | Floats], tie_break: Callable[[Ints], list[str]]) -> Ints:
    """The rows in order of the first key, then of the next. `tie_break` is asked only of ties."""
    order = np.lexsort(keys[::-1])
    like_the_next = np.logical_and.reduce([np.diff(key[order]) == 0 for key in keys])
    if not like_the_next.any():
        return order
    tied = order[np.append(like_the_next, False) | np.append(False, like_the_next)]
    last_key = np.zeros(len(order), np.intp)
    last_key[tied] = Coded.of(tie_break(tied)).order()
    return np.lexsort([last_key, *keys[::-1]])


def first_that_holds(cases: Sequence[tuple[Mask, Answer]], otherwise: Answer) -> Coded[Answer]:
    """For each row, the answer of the first case that marks it."""
    numbers = np.select([marked for marked, _ in cases], range(len(cases)), len(cases))
    return Coded.of([*(answer for _, answer in cases), otherwise])[numbers]


def split(items: Sequence[Value], group: Ints, groups: int) -> list[list[Value]]:
    """Each group's items, in their order."""
    parts: list[list[Value]] = [[] for _ in range(groups)]
    for number, item in zip(group.tolist(), items, strict=True):
        parts[number].append(item)
    return parts
