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
Scalar = TypeVar("Scalar", bound=np.generic)

# While keys span at most so many numbers a row, counting them is quicker than sorting them.
_SPAN_TO_COUNT = 8
_LARGEST_KEY = 2**62
# From so many rows on, a pass over them costs more than a few more calls to NumPy.
_LONG = 2_000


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
        values = np.flatnonzero(is_used)
        code_of = np.zeros(most + 1, np.min_scalar_type(len(values)))
        code_of[values] = np.arange(len(values))
        return Coded(code_of.take(numbers), values.tolist())

    @staticmethod
    def filled(value: Answer, rows: int) -> "Coded[Answer]":
        return Coded(np.zeros(rows, np.min_scalar_type(1)), [value] if rows else [])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Rows) -> "Coded[Value]":
        codes = self.codes[rows]
        if len(self.values) == 1 and len(codes):
            return Coded(codes, self.values)
        is_used = np.zeros(len(self.values), bool)
        # NumPy would convert them anyway, piece by piece and more slowly.
        is_used[codes.astype(np.intp)] = True
        if is_used.all():
            return Coded(codes, self.values)
        used = [self.values[code] for code in np.flatnonzero(is_used).tolist()]
        return Coded((np.cumsum(is_used) - 1).astype(codes.dtype).take(codes), used)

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
        return Coded(self._by_row(answers.codes), answers.values)

    def where(self, test: Callable[[Value], object] = bool) -> Mask:
        return self._by_row(np.fromiter(map(bool, map(test, self.values)), bool, len(self.values)))

    def numbers(self, rule: Callable[[Value], float]) -> Floats:
        return self._by_row(np.fromiter(map(rule, self.values), float, len(self.values)))

    def order(self, key: Callable[[Value], Any] = lambda value: value) -> Ints:
        """A number for each row that sorts as its value's `key` does."""
        keys = self.map(key)
        places = np.empty(len(keys.values), np.intp)
        places[sorted(range(len(places)), key=keys.values.__getitem__)] = np.arange(len(places))
        return keys._by_row(places)

    def _by_row(self, by_value: NDArray[Scalar]) -> NDArray[Scalar]:
        """Most columns have one value, and most tests one answer, which needs no looking up."""
        if len(self) >= _LONG and (by_value == by_value[0]).all():
            return np.full(len(self), by_value[0])
        return by_value.take(self.codes)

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
    keys, span = _joined(length, (c.codes if isinstance(c, Coded) else c for c in columns))
    if span == 1:
        return Groups(keys, np.arange(min(length, 1)))
    if span > _SPAN_TO_COUNT * length:
        keys, span = _dense(keys)
    first_row_of_key = np.full(span, length, ROW_NUMBER)
    np.minimum.at(first_row_of_key, keys, np.arange(length, dtype=ROW_NUMBER))
    first_rows = np.sort(first_row_of_key[first_row_of_key < length]).astype(np.intp)
    if len(first_rows) == length:
        return Groups(first_rows.copy(), first_rows)
    group_of_key = np.empty(span, np.intp)
    group_of_key[keys.take(first_rows)] = np.arange(len(first_rows))
    return Groups(group_of_key.take(keys), first_rows)


def _joined(length: int, columns: Iterable[NDArray[Any]]) -> tuple[Ints, int]:
    """One number for each row, with a digit from each column; and a bound on those numbers."""
    keys, span = np.zeros(length, np.intp), 1
    for column in columns:
        kinds = int(column.max(initial=0)) + 1
        if span * kinds > _LARGEST_KEY:
            keys, span = _dense(keys)
        if kinds > 1:
            keys *= kinds
            keys += column
            span *= kinds
    return keys, span


def _dense(keys: NDArray[Any]) -> tuple[Ints, int]:
    """Each one's place among the distinct ones, and how many those are."""
    order = np.argsort(keys) if keys.dtype.kind == "f" else in_order(keys)
    ordered = keys.take(order)
    places = np.zeros(len(keys), np.intp)
    places[order[1:]] = np.cumsum(ordered[1:] != ordered[:-1])
    return places, int(places.max(initial=0)) + 1


def combined(rule: Callable[..., Answer], *columns: Coded[Any]) -> Coded[Answer]:
    """`rule` is given a value from each column."""
    groups = grouped(*columns)
    answers = Coded.of(map(rule, *(column.at(groups.first_rows) for column in columns)))
    return Coded(answers.codes.take(groups.of_row), answers.values)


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
    is_start = np.ones(len(ordered), bool)
    is_start[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(is_start)


def stretches(ordered: Ints) -> Iterator[slice]:
    return (slice(*ends) for ends in pairwise([*starts_of(ordered).tolist(), len(ordered)]))


def places_in(ordered: Ints) -> Ints:
    """How many rows come before each in its stretch of equal numbers."""
    starts = starts_of(ordered)
    return np.arange(len(ordered)) - np.repeat(starts, np.diff(starts, append=len(ordered)))


def parts_of(group: Ints, rows: Ints) -> Iterator[Ints]:
    """As `members`, for groups that are large."""
    ordered = rows[in_order(group[rows])]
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
    return by_lineup_of(rule, column.codes, column.at, group)


def by_lineup_of(
    rule: Callable[[list[Value]], Iterable[Answer]],
    kind: Ints,
    values_at: Callable[[Ints], list[Value]],
    group: Ints,
) -> Coded[Answer]:
    """As `by_lineup`, for values that are costly to make. Groups of the same kinds are one case."""
    order = in_order(group)
    ordered = group[order]
    cases = lineups(kind[order], ordered)
    starts = starts_of(ordered)
    sizes = np.diff(starts, append=len(ordered))
    # Only the first group of each case is asked about.
    is_asked = np.zeros(len(starts), bool)
    is_asked[cases.first_rows] = True
    values = values_at(order[np.repeat(is_asked, sizes)])
    bounds = np.concatenate([[0], np.cumsum(sizes[is_asked])])
    answers = Coded.of(
        [answer for start, end in pairwise(bounds.tolist()) for answer in rule(values[start:end])]
    )
    codes = np.empty(len(order), np.intp)
    codes[order] = answers.codes[np.repeat(bounds[cases.of_row], sizes) + places_in(ordered)]
    return Coded(codes, answers.values)


def sort_key(keys: Sequence[Ints | Floats | Mask]) -> Ints:
    """One number for each row, which sorts as the first key does, and then as the next."""
    whole = (_dense(key)[0] if key.dtype.kind == "f" else key for key in keys)
    return _joined(len(keys[0]), whole)[0]


def in_order(key: Ints) -> Ints:
    """A stable `argsort` of numbers that are not negative."""
    bits = len(key).bit_length()
    if len(key) < _LONG or int(key.max()) >= _LARGEST_KEY >> bits:
        return np.argsort(key, kind="stable")
    # Sorting numbers is several times quicker than sorting rows, so each number carries its row.
    tagged = key.astype(np.intp) << bits
    tagged |= np.arange(len(key))
    tagged.sort()
    tagged &= (1 << bits) - 1
    return tagged


def sorted_by(keys: Sequence[Ints | Floats], tie_break: Callable[[Ints], list[str]]) -> Ints:
    """The rows in order of the first key, then of the next. `tie_break` is asked only of ties."""
    joined = sort_key(keys)
    order = in_order(joined)
    like_the_next = np.diff(joined[order]) == 0
    if not like_the_next.any():
        return order
    tied = order[np.append(like_the_next, False) | np.append(False, like_the_next)]
    last_key = np.zeros(len(order), np.intp)
    last_key[tied] = Coded.of(tie_break(tied)).order()
    return in_order(sort_key([joined, last_key]))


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
