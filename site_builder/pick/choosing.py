"""From what a person typed to one kernel, setting and sweep, or else to a list of choices."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from site_builder.diagnostics import Diagnostic, InputError, refusal
from site_builder.export.shapes import SettingData, WorkloadTable
from site_builder.identity import natural_key, slug
from site_builder.model import Parameter
from site_builder.model.number_types import number_type
from site_builder.pick.answers import SETTING, Answer, Row, Sweep
from site_builder.pick.site import BuiltSite, Listing
from site_builder.units import listed
from site_builder.validation import quoted

_MOST_CHOICES = 12


class Question(NamedTuple):
    kernel: str
    parameters: Mapping[str, str]
    calls: float = 1
    line: int | None = None


class Pick(NamedTuple):
    question: Question
    answer: Answer
    # As far as they were found.
    kernel: Listing | None = None
    table: WorkloadTable | None = None
    setting: SettingData | None = None
    parameters: Mapping[str, Parameter] = {}


class Picker:
    """`hardware` and `host` narrow the settings of every kernel that it is asked about."""

    def __init__(self, site: BuiltSite, hardware: str | None, host: str | None) -> None:
        self._site, self._hardware, self._host = site, hardware, host
        self._rows_of = cache(self._load)
        self._sweeps: dict[object, tuple[Sweep, dict[str, Parameter]] | str] = {}

    def pick(self, question: Question) -> Pick:
        if not (named := self._site.named(question.kernel)):
            return _none(question, f"no kernel is named {quoted(question.kernel)}")
        options = [(k, n) for k in named[: _MOST_CHOICES * 4] for n in self._settings(k)]
        # Of several kernels of that name, those that have the parameters.
        asked = {name.casefold() for name in question.parameters}
        options = [
            o for o in options if asked <= {*map(str.casefold, self._rows_of(o[0])[0].parameters)}
        ] or options
        if not options:
            where = " on that hardware and host" if self._hardware or self._host else ""
            return _none(question, f"it has no current result{where}", named[0])
        if len(kernels := {kernel: None for kernel, _ in options}) > 1:
            choices = [f"{k.id}  ({', '.join(filter(None, (k.name, k.suite)))})" for k in kernels]
            raise _choose(
                f"{quoted(question.kernel)} names several kernels", "Give one of:", choices
            )
        kernel, table = options[0][0], self._rows_of(options[0][0])[0]
        if options[1:]:
            choices = [f"--host {quoted(table.settings[number].label)}" for _, number in options]
            raise _choose(
                f"{quoted(kernel.name)} was measured in several settings", "Add one of:", choices
            )
        return self._in_setting(question, kernel, table, options[0][1])

    def _load(self, kernel: Listing) -> tuple[WorkloadTable, dict[int, list[Row]]]:
        table, rows = self._site.table(kernel), defaultdict(list)
        for row in table.rows:
            rows[row[SETTING]].append(row)
        return table, rows

    def _settings(self, kernel: Listing) -> list[int]:
        """Those that fit. A time comes before other metrics."""
        table, rows = self._rows_of(kernel)
        fitting = [
            number
            for number, own in enumerate(table.settings)
            if number in rows and not own.outdated and own.role != "setup" and self._fits(own)
        ]
        timed = [
            n
            for n in fitting
            if (table.settings[n].role, table.settings[n].metric.unit) == ("primary", "ns")
        ]
        return timed or fitting

    def _fits(self, own: SettingData) -> bool:
        words = slug(self._hardware or "").split("-")
        on_hardware = {*words} <= {
            "",
            *slug(own.hardware_name).split("-"),
        } or self._hardware == own.hardware
        return on_hardware and self._host in (None, own.host, own.environment_id, own.label)

    def _in_setting(
        self, question: Question, kernel: Listing, table: WorkloadTable, number: int
    ) -> Pick:
        given = {
            _name_among(name, table, kernel): text for name, text in question.parameters.items()
        }
        sizes = {name: _size(name, text) for name, text in given.items() if name in table.sizes}
        choices = {name: text for name, text in given.items() if name not in sizes}
        key = kernel, number, *sorted(choices.items()), *sorted(sizes)
        if key not in self._sweeps:
            self._sweeps[key] = _sweep(
                table, self._rows_of(kernel)[1][number], choices, list(sizes)
            )
        found, setting = self._sweeps[key], table.settings[number]
        if isinstance(found, str):
            return _none(question, found, kernel)._replace(setting=setting)
        sweep, fixed = found
        if lacking := [n for n in sweep.axes if n not in sizes and sweep.sizes[n][1:]]:
            spans = [f"{n}={sweep.sizes[n][0]} to {sweep.sizes[n][-1]}" for n in lacking]
            raise _choose(
                f"{quoted(kernel.name)} needs {listed(lacking)}", "It was measured at:", spans
            )
        answer = sweep.answer(sizes, higher_is_better=setting.metric.better == "higher")
        shape = fixed | {name: sweep.sizes[name][0] for name in sweep.axes} | sizes
        parameters = {name: shape[name] for name in table.parameters if name in shape}
        return Pick(question, answer, kernel, table, setting, parameters)


def _sweep(
    table: WorkloadTable, rows: list[Row], choices: Mapping[str, str], sizes: Sequence[str]
) -> tuple[Sweep, dict[str, Parameter]] | str:
    """With the parameters that are no sizes. Or else why there is none."""
    columns = {name: at for at, name in enumerate(table.parameters)}
    for name, text in choices.items():
        values = {row[columns[name]] for row in rows} - {None}
        if (value := _value_among(text, values)) is None:
            return (
                f"{name}={text} was not measured; there is {listed(_sorted(values), 8) or 'none'}"
            )
        rows = [row for row in rows if row[columns[name]] == value]
    for name in sizes:
        if not (rows := [row for row in rows if row[columns[name]] is not None]):
            return f"no workload there has {listed(list(sizes))}"
    for name in (name for name in table.sizes if name not in sizes):
        rows = [row for row in rows if row[columns[name]] is None] or rows
    fixed = {}
    for name in (name for name in columns if name not in table.sizes):
        if len(values := {row[columns[name]] for row in rows}) > 1:
            if None not in values:
                raise _choose(
                    f"{name} is not given", "Add one of:", [f"{name}={v}" for v in _sorted(values)]
                )
            rows = [row for row in rows if row[columns[name]] is None]
        if rows[0][columns[name]] is not None:
            fixed[name] = rows[0][columns[name]]
    present = {name: columns[name] for name in table.sizes if rows[0][columns[name]] is not None}
    return Sweep(rows, present, sizes), fixed


def _spelled(value: Parameter) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _sorted(values: Iterable[Parameter]) -> list[str]:
    return sorted(map(_spelled, values), key=natural_key)


def _value_among(text: str, values: set[Parameter]) -> Parameter | None:
    """`bf16` finds `torch.bfloat16`, but `fp8` never finds `fp8_block`."""
    kind = number_type(text) if text.isalnum() else None
    for found in (
        [value for value in values if _spelled(value) == text],
        [value for value in values if _spelled(value).casefold() == text.casefold()],
        [
            v
            for v in values
            if kind
            and (word := str(v).removeprefix("torch.")).isalnum()
            and number_type(word) == kind
        ],
    ):
        if len(found) == 1:
            return found[0]
    return None


def _name_among(name: str, table: WorkloadTable, kernel: Listing) -> str:
    alike = [own for own in table.parameters if own.casefold() == name.casefold()]
    if name in alike or len(alike) == 1:
        return name if name in alike else alike[0]
    remedy = f"It has {listed(table.parameters, 24)}." if table.parameters else "It has none."
    raise refusal(f"{quoted(kernel.name)} has no parameter {quoted(name)}", remedy)


def _size(name: str, text: str) -> float:
    try:
        size = float(re.sub(r",(?=\d{3}\b)", "", text))
    except ValueError:
        size = math.nan
    if not 0 < size < 1e18:
        raise refusal(f"{name} should be a number above 0, and is {quoted(text)}", "Correct it.")
    return int(size) if size.is_integer() else size


def _none(question: Question, reason: str, kernel: Listing | None = None) -> Pick:
    return Pick(
        question, Answer("none", [], False, [], reason), kernel, parameters=question.parameters
    )


def _choose(message: str, remedy: str, choices: list[str]) -> InputError:
    more = [f"and {len(choices) - _MOST_CHOICES:,} more"] if choices[_MOST_CHOICES:] else []
    lines = "\n".join(choices[:_MOST_CHOICES] + more)
    return InputError(Diagnostic("error", message, remedy, rule=lines))
