"""From what a person typed to one kernel, setting and sweep, or else to a list of choices."""

import math
import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from site_builder.diagnostics import choice_needed, refusal
from site_builder.model import Parameter
from site_builder.model.hardware import names_hardware
from site_builder.pick.answers import Answer
from site_builder.pick.code import Code
from site_builder.pick.rows import COHORT
from site_builder.pick.site import BuiltSite
from site_builder.pick.sweeps import Narrowed, NotGivenError, NotMeasuredError, Workloads
from site_builder.published.index import KernelListing
from site_builder.published.workloads import SettingData, WorkloadTable
from site_builder.units import listed
from site_builder.validation import quoted

_MOST_KERNELS = 48


class Question(NamedTuple):
    kernel: str
    parameters: Mapping[str, str]
    calls: float = 1
    line: int | None = None


class Pick(NamedTuple):
    question: Question
    answer: Answer
    # As far as they were found.
    kernel: KernelListing | None = None
    table: WorkloadTable | None = None
    setting: SettingData | None = None
    parameters: Mapping[str, Parameter] = {}
    # The way to the code of the implementation that is picked, if the site has any of it.
    code: Code | None = None


class Picker:
    """`hardware` and `host` narrow the settings of every kernel that it is asked about."""

    def __init__(self, site: BuiltSite, hardware: str | None, host: str | None) -> None:
        self._site, self._hardware, self._host = site, hardware, host
        self._named = cache(site.named)
        self._code = cache(site.code)
        self._workloads = cache(lambda kernel: Workloads(site.table(kernel)))
        self._sweeps: dict[object, Narrowed] = {}

    def pick(self, question: Question) -> Pick:
        if not (named := self._named(question.kernel)):
            return _none(question, f"no kernel is named {quoted(question.kernel)}")
        if not (kernel := self._one_kernel(named, question)):
            where = " on that hardware and machine" if self._hardware or self._host else ""
            return _none(question, f"it has no current result{where}", named[0])
        number, *others = numbers = self._settings(kernel)
        if others:
            settings = self._workloads(kernel).table.settings
            choices = [f"--host {quoted(settings[own].label)}" for own in numbers]
            message = f"{quoted(kernel.name)} was measured in several settings"
            raise choice_needed(message, "Add one of:", choices)
        pick = self._in_setting(question, kernel, number)
        return pick._replace(code=self._code_of(pick, kernel))

    def _code_of(self, pick: Pick, kernel: KernelListing) -> Code | None:
        answer = pick.answer
        if not (pick.table and pick.table.has_code and pick.setting) or answer.basis == "none":
            return None
        name, near = answer.figures[0].implementation, {row[COHORT] for row in answer.neighbours}
        return self._code(kernel).of(name, pick.setting.environment_id, near, self._site.root)

    def _one_kernel(self, named: list[KernelListing], question: Question) -> KernelListing | None:
        """Of several of that name, the one that has the parameters."""
        asked = {name.casefold() for name in question.parameters}

        def has_them(kernel: KernelListing) -> bool:
            return asked <= {name.casefold() for name in self._workloads(kernel).table.parameters}

        kernels = [kernel for kernel in named[:_MOST_KERNELS] if self._settings(kernel)]
        kernels = list(filter(has_them, kernels)) or kernels
        if len(kernels) > 1:
            choices = [f"{k.id}  ({', '.join(filter(None, (k.name, k.suite)))})" for k in kernels]
            message = f"{quoted(question.kernel)} names several kernels"
            raise choice_needed(message, "Give one of:", choices)
        return kernels[0] if kernels else None

    def _settings(self, kernel: KernelListing) -> list[int]:
        """Those that fit. A time comes before other metrics."""
        workloads = self._workloads(kernel)
        fitting = {
            number: own
            for number, own in enumerate(workloads.table.settings)
            if workloads.rows[number] and not own.outdated and own.role != "setup"
            if self._fits(own)
        }
        timed = [
            n for n, own in fitting.items() if (own.role, own.metric.unit) == ("primary", "ns")
        ]
        return timed or list(fitting)

    def _fits(self, own: SettingData) -> bool:
        on_hardware = names_hardware(self._hardware or "", own.hardware, own.hardware_name)
        return on_hardware and self._host in (None, own.host, own.environment_id, own.label)

    def _in_setting(self, question: Question, kernel: KernelListing, number: int) -> Pick:
        workloads = self._workloads(kernel)
        table, setting = workloads.table, workloads.table.settings[number]
        given = {_name_among(n, table, kernel): text for n, text in question.parameters.items()}
        sizes = {name: _size(name, text) for name, text in given.items() if name in table.sizes}
        choices = {name: text for name, text in given.items() if name not in sizes}
        key = kernel, number, *sorted(choices.items()), *sorted(sizes)
        try:
            if key not in self._sweeps:
                self._sweeps[key] = workloads.narrowed(number, choices, list(sizes))
        except NotMeasuredError as error:
            answer = Answer("none", workloads.everyone(number), reason=str(error))
            return Pick(question, answer, kernel, table, setting, question.parameters)
        except NotGivenError as error:
            options = [f"{error.name}={value}" for value in error.values]
            raise choice_needed(f"{error.name} is not given", "Add one of:", options) from None
        sweep, fixed = self._sweeps[key]
        if lacking := [n for n in sweep.axes if n not in sizes and len(sweep.sizes[n]) > 1]:
            spans = [f"{n}={sweep.sizes[n][0]} to {sweep.sizes[n][-1]}" for n in lacking]
            message = f"{quoted(kernel.name)} needs {listed(lacking)}"
            raise choice_needed(message, "It was measured at:", spans)
        answer = sweep.answer(sizes)
        shape = fixed | {name: sweep.sizes[name][0] for name in sweep.axes} | sizes
        if answer.basis == "measured":
            # With whatever it did not need to be told.
            shape = dict(zip(table.parameters, answer.neighbours[0], strict=False))
        parameters = {name: shape[name] for name in table.parameters if shape.get(name) is not None}
        return Pick(question, answer, kernel, table, setting, parameters)


def _name_among(name: str, table: WorkloadTable, kernel: KernelListing) -> str:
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


def _none(question: Question, reason: str, kernel: KernelListing | None = None) -> Pick:
    return Pick(question, Answer("none", [], reason=reason), kernel, parameters=question.parameters)
