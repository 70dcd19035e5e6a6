"""Gives kernels and implementations the names that site.toml has for them."""

import dataclasses
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from site_builder.analysis.inventory.run_table import RunTable
from site_builder.columns import combined
from site_builder.config import Config, alias_key
from site_builder.model import Details, Kernel


def renamed(runs: RunTable, config: Config) -> tuple[RunTable, dict[str, str]]:
    """Under their aliases, with the new id of each kernel's old one."""
    if not (config.kernels or config.implementations):
        return runs, {}
    kernels = _renamed_kernels(runs.kernel.values, config.kernels)
    named = partial(_alias, config.implementations)

    def details_of(implementation: str, details: Details) -> Details:
        """A source's id for an implementation gives way to its alias."""
        if details.given_ids and named(implementation) != implementation:
            return replace(details, given_ids=replace(details.given_ids, implementation=""))
        return details

    under_aliases = dataclasses.replace(
        runs,
        kernel=runs.kernel.map(kernels.__getitem__),
        implementation=runs.implementation.map(named),
        baseline=runs.baseline.map(lambda name: name and named(name)),
        details=combined(details_of, runs.implementation, runs.details),
    )
    return under_aliases, {old.id: new.id for old, new in kernels.items() if old.id != new.id}


def _renamed_kernels(kernels: list[Kernel], aliases: Mapping[str, str]) -> dict[Kernel, Kernel]:
    """One that takes another's name takes its address too."""
    by_name = {(kernel.suite, kernel.name): kernel for kernel in kernels}

    def under_alias(kernel: Kernel) -> Kernel:
        name = _alias(aliases, kernel.name)
        if name == kernel.name:
            return kernel
        new = replace(kernel, key=name, name=name, given_id="")
        return by_name.setdefault((kernel.suite, name), new)

    return {kernel: under_alias(kernel) for kernel in kernels}


def idle_aliases(runs: RunTable, config: Config) -> list[tuple[str, str]]:
    """The table and key of each that matches no name."""
    idle = []
    for table, aliases, names in (
        ("kernels", config.kernels, [kernel.name for kernel in runs.kernel.values]),
        ("implementations", config.implementations, runs.implementation.values),
    ):
        used = {alias_key(aliases, name) for name in names} if aliases else set()
        idle += [(table, key) for key in aliases if key not in used]
    return idle


def _alias(aliases: Mapping[str, str], name: str) -> str:
    """A name is looked up once, so that two can swap, or one can take the name another gives up."""
    key = alias_key(aliases, name)
    return name if key is None else aliases[key]
