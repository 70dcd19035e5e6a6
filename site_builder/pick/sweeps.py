"""Narrows a setting's rows to one sweep, and says why the other implementations are not in it.

static/shape/sweeps.js does the same for pages.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from site_builder.identity import natural_key
from site_builder.model import Parameter
from site_builder.model.number_types import number_type
from site_builder.pick.answers import Figure, Sweep
from site_builder.pick.rows import NAME, SETTING, Row
from site_builder.pick.tables import KernelTable
from site_builder.units import listed


class NotMeasuredError(Exception):
    """What was asked for is in no row. It holds the reason."""


class NotGivenError(Exception):
    def __init__(self, name: str, values: list[str]) -> None:
        self.name, self.values = name, values


class Narrowed(NamedTuple):
    sweep: Sweep
    # The parameters that are no sizes, and are the same throughout it.
    fixed: dict[str, Parameter]


class Workloads:
    """One kernel's table."""

    def __init__(self, source: KernelTable) -> None:
        self.table = table = source.table
        self._in_full, self._versions = source.in_full, source.versions
        self._columns = {name: at for at, name in enumerate(table.parameters)}
        # By setting. They may be only samples of each sweep, which lack most sizes and labels.
        self.rows: dict[int, list[Row]] = defaultdict(list)
        for row in table.rows:
            self.rows[row[SETTING]].append(row)

    def narrowed(self, number: int, choices: Mapping[str, str], sizes: Sequence[str]) -> Narrowed:
        """`choices` are the given parameters that are no sizes, and `sizes` names the rest."""
        table, columns = self.table, self._columns
        rows = self._with_sizes(self._chosen(number, choices), sizes)
        fixed = {}
        for name in columns:
            if name not in table.sizes and (name not in table.labels or name in choices):
                rows = self._with_one_value(rows, name)
                if (value := rows[0][columns[name]]) is not None:
                    fixed[name] = value
        if choices.keys().isdisjoint(table.labels):
            rows = self._in_full(rows)
        present = {
            name: columns[name] for name in table.sizes if rows[0][columns[name]] is not None
        }
        rows = self._one_workload_a_shape(rows, present)
        names = {row[NAME] for row in rows}
        sweep = Sweep(
            rows,
            present,
            sizes,
            higher_is_better=table.settings[number].metric.better == "higher",
            others=[
                own for own in self.everyone(number, rows[0]) if own.implementation not in names
            ],
            versions=self._versions,
        )
        return Narrowed(sweep, fixed)

    def open_choices(
        self, numbers: Iterable[int], choices: Mapping[str, str]
    ) -> dict[str, list[str]]:
        """The values of each choice that must still be made, in any of those settings."""
        table = self.table
        settled = {*table.sizes, *table.labels, *choices}
        names = [name for name in table.parameters if name not in settled]
        known: dict[str, set[Parameter]] = {name: set() for name in names}
        needed = set()
        for number in numbers:
            with suppress(NotMeasuredError):
                rows = self._with_choices(self.rows[number], choices)
                for name in names:
                    values = {row[self._columns[name]] for row in rows}
                    known[name] |= values - {None}
                    if len(values) > 1 and None not in values:
                        needed.add(name)
        return {name: _sorted(known[name]) for name in names if name in needed}

    def differing_sizes(self, numbers: Iterable[int]) -> set[str]:
        """Those that the rows of those settings show to differ. Samples may hide others."""
        rows = [row for number in numbers for row in self.rows[number]]
        values = {name: {row[self._columns[name]] for row in rows} for name in self.table.sizes}
        return {name for name, own in values.items() if len(own - {None}) > 1}

    def why_in_none(self, numbers: Iterable[int], choices: Mapping[str, str]) -> str | None:
        """Of choices that each of those settings lacks, with the values that any of them has."""
        rows = [row for number in numbers for row in self.rows[number]]
        # Samples may lack a label that was measured.
        others = {name: text for name, text in choices.items() if name not in self.table.labels}
        try:
            self._with_choices(rows, others)
        except NotMeasuredError as error:
            return str(error)
        return None

    def everyone(self, number: int, asked: Row | None = None) -> list[Figure]:
        """Each implementation on that setting's machine, with where it was timed."""
        ours = self.table.settings[number]
        reasons: dict[str, str] = {}
        for name, row in {row[NAME]: row for row in reversed(self.rows[number])}.items():
            reasons[name] = self._with_what(row, asked)
        others = sorted(enumerate(self.table.settings), key=lambda pair: pair[1].outdated)
        for at, own in others:
            if at != number and (own.host, own.hardware) == (ours.host, ours.hardware):
                reason = (
                    "last timed with earlier software"
                    if own.outdated
                    else f"timed only as {own.label}"
                )
                reasons = dict.fromkeys((row[NAME] for row in self.rows[at]), reason) | reasons
        return [Figure(name, "none", reason=reasons[name]) for name in sorted(reasons)]

    def _with_what(self, row: Row, asked: Row | None) -> str:
        for name, at in self._columns.items() if asked else ():
            theirs, ours = row[at], asked[at] if asked else None
            is_free = name in self.table.sizes or name in self.table.labels
            if (theirs is None) != (ours is None) or (not is_free and theirs != ours):
                example = f"no {name}" if theirs is None else f"{name}={spelled(theirs)}"
                return f"timed only with other parameters, such as {example}"
        return "timed only with other parameters"

    def _chosen(self, number: int, choices: Mapping[str, str]) -> list[Row]:
        """The rows that have these values: in full if one is a label, which samples may lack."""
        labels = {name: text for name, text in choices.items() if name in self.table.labels}
        others = {name: text for name, text in choices.items() if name not in labels}
        rows = self._with_choices(self.rows[number], others)
        return self._with_choices(self._in_full(rows), labels) if labels else rows

    def _with_choices(self, rows: list[Row], choices: Mapping[str, str]) -> list[Row]:
        for name, text in choices.items():
            at = self._columns[name]
            values = {row[at] for row in rows} - {None}
            if (value := _value_among(text, values)) is None:
                known = listed(_sorted(values), 8) or "none"
                raise NotMeasuredError(f"{name}={text} was not measured; there is {known}")
            rows = [row for row in rows if row[at] == value]
        return rows

    def _with_sizes(self, rows: list[Row], sizes: Sequence[str]) -> list[Row]:
        """With those, and if possible with no other."""
        for name in sizes:
            if not (rows := [row for row in rows if row[self._columns[name]] is not None]):
                raise NotMeasuredError(f"no workload there has {listed(list(sizes))}")
        for name in self.table.sizes:
            if name not in sizes:
                rows = [row for row in rows if row[self._columns[name]] is None] or rows
        return rows

    def _with_one_value(self, rows: list[Row], name: str) -> list[Row]:
        at = self._columns[name]
        values = {row[at] for row in rows}
        if len(values) == 1:
            return rows
        if None not in values:
            raise NotGivenError(name, _sorted(values))
        return [row for row in rows if row[at] is None]

    def _one_workload_a_shape(self, rows: list[Row], sizes: Mapping[str, int]) -> list[Row]:
        """Of a shape that was timed under several labels, the first."""
        if not (labels := [self._columns[name] for name in self.table.labels]):
            return rows
        first: dict[tuple[object, ...], list[object]] = {}
        kept = []
        for row in rows:
            own = [row[at] for at in labels]
            if first.setdefault(tuple(row[at] for at in sizes.values()), own) == own:
                kept.append(row)
        return kept


def spelled(value: Parameter) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _sorted(values: Iterable[Parameter]) -> list[str]:
    return sorted(map(spelled, values), key=natural_key)


def _value_among(text: str, values: set[Parameter]) -> Parameter | None:
    """`bf16` finds `torch.bfloat16`, but `fp8` never finds `fp8_block`."""
    kind = number_type(text) if text.isalnum() else None

    def is_that_type(value: Parameter) -> bool:
        word = str(value).removeprefix("torch.")
        return bool(kind) and word.isalnum() and number_type(word) == kind

    for found in (
        [value for value in values if spelled(value) == text],
        [value for value in values if spelled(value).casefold() == text.casefold()],
        list(filter(is_that_type, values)),
    ):
        if len(found) == 1:
            return found[0]
    return None
