"""From what a person typed to one kernel, setting and sweep, or else to a list of choices."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from site_builder.diagnostics import choice_needed, refusal
from site_builder.model import Parameter, workload_of
from site_builder.pick.answers import Answer
from site_builder.pick.code import Code
from site_builder.pick.machines import Where
from site_builder.pick.missing import Asked, Missing, missing
from site_builder.pick.rows import COHORT
from site_builder.pick.site import BuiltSite
from site_builder.pick.suggestions import similar_names
from site_builder.pick.sweeps import Narrowed, NotGivenError, NotMeasuredError, Workloads
from site_builder.published.index import KernelListing
from site_builder.published.workloads import SettingData, WorkloadTable
from site_builder.units import listed
from site_builder.validation import quoted

_MOST_KERNELS = 48
_MOST_NAMED = 12
# As "Your shape" reads `4k`.
_MULTIPLES = {"k": 2**10, "m": 2**20, "g": 2**30}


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

    @property
    def title(self) -> str:
        name = self.kernel.name if self.kernel else self.question.kernel
        return f"{name} {workload_of(self.parameters).label}".strip()

    @property
    def time(self) -> float:
        """Of all its calls, with the best. Zero unless it has a time."""
        if not self.setting or self.setting.metric.unit != "ns" or self.answer.basis == "none":
            return 0
        return (self.answer.figures[0].value or 0) * self.question.calls

    @property
    def why_no_time(self) -> str:
        return (
            self.answer.basis == "none" and self.answer.reason
        ) or "it is not measured as a time"


class Picker:
    """Answers `questions`, each on the machine that `where` means among all their kernels'."""

    def __init__(self, site: BuiltSite, where: Where, questions: Iterable[Question]) -> None:
        self._site = site
        self._named = cache(lambda name: site.named(name)[:_MOST_KERNELS])
        self._unknown = cache(lambda name: _why_unknown(name, site.kernels))
        self._code = cache(site.code)
        self._workloads = cache(lambda kernel: Workloads(site.table(kernel)))
        self._sweeps: dict[object, Narrowed] = {}
        self._missing: dict[object, Missing] = {}
        kernels = {kernel for question in questions for kernel in self._named(question.kernel)}
        self._where = where.among(
            setting for kernel in kernels for setting in self._workloads(kernel).table.settings
        )

    def pick(self, question: Question) -> Pick | Missing:
        if not (named := self._named(question.kernel)):
            return _none(question, self._unknown(question.kernel))
        if not (kernel := self._one_kernel(named, question)):
            return _none(question, self._why_nowhere(named), named[0])
        numbers = self._settings(kernel, self._where)
        asked = _asked(question, self._workloads(kernel).table, kernel)
        if len(numbers) == 1 and (pick := self._in_setting(question, kernel, numbers[0], asked)):
            return pick._replace(code=self._code_of(pick, kernel))
        if (key := (kernel, *asked.sweep_key)) not in self._missing:
            current = self._settings(kernel, Where(self._where.hardware))
            self._missing[key] = missing(kernel, self._workloads(kernel), asked, numbers, current)
        if reason := self._missing[key].why_in_none:
            return _none(question, reason, kernel)
        return self._missing[key]

    def _why_nowhere(self, kernels: list[KernelListing]) -> str:
        labels = {
            self._workloads(kernel).table.settings[number].label: None
            for kernel in kernels
            for number in self._settings(kernel, Where())
        }
        if not labels:
            return "it has no current result"
        there = listed(list(labels), _MOST_NAMED)
        return f"it has no current result on that hardware and machine, only on {there}"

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

        kernels = [kernel for kernel in named if self._settings(kernel, self._where)]
        kernels = list(filter(has_them, kernels)) or kernels
        if len(kernels) > 1:
            choices = [f"{k.id}  ({', '.join(filter(None, (k.name, k.suite)))})" for k in kernels]
            message = f"{quoted(question.kernel)} names several kernels"
            raise choice_needed(message, "Give one of:", choices)
        return kernels[0] if kernels else None

    def _settings(self, kernel: KernelListing, where: Where) -> list[int]:
        """Those that fit. A time comes before other metrics."""
        workloads = self._workloads(kernel)
        fitting = {
            number: own
            for number, own in enumerate(workloads.table.settings)
            if workloads.rows[number] and not own.outdated and own.role != "setup"
            if where.fits(own)
        }
        timed = [
            n for n, own in fitting.items() if (own.role, own.metric.unit) == ("primary", "ns")
        ]
        return timed or list(fitting)

    def _in_setting(
        self, question: Question, kernel: KernelListing, number: int, asked: Asked
    ) -> Pick | None:
        """None if it needs to be told more."""
        workloads, sizes = self._workloads(kernel), asked.sizes
        table, setting = workloads.table, workloads.table.settings[number]
        key = kernel, number, *asked.sweep_key
        try:
            if key not in self._sweeps:
                self._sweeps[key] = workloads.narrowed(number, asked.choices, list(sizes))
        except NotMeasuredError as error:
            answer = Answer("none", workloads.everyone(number), reason=str(error))
            return Pick(question, answer, kernel, table, setting, question.parameters)
        except NotGivenError:
            return None
        sweep, fixed = self._sweeps[key]
        if sweep.not_given(sizes):
            return None
        answer = sweep.answer(sizes)
        shape = fixed | {name: sweep.sizes[name][0] for name in sweep.axes} | sizes
        if answer.basis == "measured":
            # With whatever it did not need to be told.
            shape = dict(zip(table.parameters, answer.neighbours[0], strict=False))
        parameters = {name: shape[name] for name in table.parameters if shape.get(name) is not None}
        return Pick(question, answer, kernel, table, setting, parameters)


def _asked(question: Question, table: WorkloadTable, kernel: KernelListing) -> Asked:
    given = {_name_among(name, table, kernel): text for name, text in question.parameters.items()}
    sizes = {name: _size(name, text) for name, text in given.items() if name in table.sizes}
    return Asked({name: text for name, text in given.items() if name not in sizes}, sizes)


def _why_unknown(name: str, kernels: list[KernelListing]) -> str:
    reason = f"no kernel is named {quoted(name)}"
    if names := similar_names(name, kernels):
        reason += f"; the nearest {'is' if len(names) == 1 else 'are'} {listed(names, len(names))}"
    return reason


def _name_among(name: str, table: WorkloadTable, kernel: KernelListing) -> str:
    alike = [own for own in table.parameters if own.casefold() == name.casefold()]
    if name in alike or len(alike) == 1:
        return name if name in alike else alike[0]
    remedy = f"It has {listed(table.parameters, 24)}." if table.parameters else "It has none."
    raise refusal(f"{quoted(kernel.name)} has no parameter {quoted(name)}", remedy)


def _size(name: str, text: str) -> float:
    number = re.sub(r",(?=\d{3}\b)", "", text).strip().lower()
    multiple = _MULTIPLES.get(number[-1:], 1)
    try:
        size = float(number[:-1] if multiple > 1 else number) * multiple
    except ValueError:
        size = math.nan
    if not 0 <= size < 1e18:
        raise refusal(f"{name} should be a number, 0 or more, and is {quoted(text)}", "Correct it.")
    return int(size) if size.is_integer() else size


def _none(question: Question, reason: str, kernel: KernelListing | None = None) -> Pick:
    return Pick(question, Answer("none", [], reason=reason), kernel, parameters=question.parameters)
