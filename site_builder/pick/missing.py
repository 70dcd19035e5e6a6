"""All that a question leaves open, with a way to fill it that has an answer."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.pick.machines import host_option
from site_builder.pick.sweeps import Narrowed, NotGivenError, NotMeasuredError, Workloads, spelled
from site_builder.published.index import KernelListing
from site_builder.published.workloads import SettingData


class Asked(NamedTuple):
    """A question's parameters, by their kernel's names for them."""

    choices: dict[str, str]
    sizes: dict[str, float]

    @property
    def sweep_key(self) -> tuple[object, ...]:
        """The same for all questions that one sweep of a setting answers."""
        return *sorted(self.choices.items()), *sorted(self.sizes)


class Missing(NamedTuple):
    kernel: KernelListing
    # The settings that it may mean, by their value of `--host`. The example's is the first.
    hosts: dict[str, SettingData]
    choices: dict[str, list[str]]
    # The least and the most of each, in the example's sweep.
    sizes: dict[str, tuple[float, float]]
    # A value for each of those choices and sizes.
    example: dict[str, str]
    # Sizes that the example's sweep has only one of, and another machine or choice may need.
    maybe: dict[str, float] = {}
    # Set if no choice of machine could give an answer.
    why_in_none: str | None = None

    @property
    def example_host(self) -> str | None:
        """None unless one has to be chosen."""
        return next(iter(self.hosts)) if len(self.hosts) > 1 else None


class _Completion(NamedTuple):
    number: int
    narrowed: Narrowed
    # The choices that were made for it, each with all the values that it had there.
    assumed: dict[str, list[str]]


def missing(
    kernel: KernelListing,
    workloads: Workloads,
    asked: Asked,
    numbers: Sequence[int],
    current: Sequence[int],
) -> Missing:
    """`numbers` are the settings that it may mean, of the kernel's `current` ones."""
    settings = workloads.table.settings
    completions = (_completed(workloads, number, asked) for number in numbers)
    completion = next(filter(None, completions), None)
    ordered = [completion.number, *numbers] if completion else numbers
    rivals = [settings[number] for number in {*current, *numbers}]
    hosts = {host_option(settings[number], rivals): settings[number] for number in ordered}
    if not completion:
        reason = workloads.why_in_none(numbers, asked.choices)
        return Missing(kernel, hosts, {}, {}, {}, why_in_none=reason)
    sweep, fixed = completion.narrowed
    choices = completion.assumed | workloads.open_choices(numbers, asked.choices)
    lacking, shape = sweep.not_given(asked.sizes), fixed | sweep.example(asked.sizes)
    sizes = {name: (sweep.sizes[name][0], sweep.sizes[name][-1]) for name in lacking}
    differing = workloads.differing_sizes(numbers) - {*asked.sizes, *sizes}
    maybe = {name: sweep.sizes[name][0] for name in sweep.axes if name in differing}
    example = {name: spelled(shape[name]) for name in (*choices, *sizes, *maybe) if name in shape}
    return Missing(kernel, hosts, choices, sizes, example, maybe)


def _completed(workloads: Workloads, number: int, asked: Asked) -> _Completion | None:
    """Takes the first value of each open choice. None if that setting lacks what was given."""
    choices, assumed = dict(asked.choices), dict[str, list[str]]()
    while True:
        try:
            narrowed = workloads.narrowed(number, choices, list(asked.sizes))
        except NotMeasuredError:
            return None
        except NotGivenError as error:
            choices[error.name], assumed[error.name] = error.values[0], error.values
        else:
            return _Completion(number, narrowed, assumed)
