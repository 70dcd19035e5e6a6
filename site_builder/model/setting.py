"""What was measured, where and how: the things that decide a run's cohort."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from site_builder.identity import fingerprint, fingerprints, page_id
from site_builder.model.hardware import Hardware

# Named values for display. Pairs rather than a dict, so that they can be hashed.
Facts = tuple[tuple[str, str], ...]
Parameter = bool | int | float | str

_LARGEST_EXACT_INTEGER = 2**53


def facts(values: Mapping[str, object]) -> Facts:
    """Sorted by name, without the absent values."""
    present = ((name, value) for name, value in values.items() if value not in (None, ""))
    return tuple(sorted((name, _text(value)) for name, value in present))


class Kernel(Struct, frozen=True, cache_hash=True, gc=False):
    """Identified by `suite` and `key`. The rest is for display."""

    suite: str
    key: str
    name: str
    # Tells apart the kernels of a suite that share a name, such as "level 1, problem 24".
    detail: str = ""
    description: str = ""
    url: str | None = None
    # The part of its suite that has a leaderboard of its own, such as "level 1".
    group: str = ""
    # From a published index, which may not say what `key` was.
    given_id: str = ""

    @property
    def id(self) -> str:
        return self.given_id or _kernel_id(self.suite, self.key)


@lru_cache(maxsize=16_384)
def _kernel_id(suite: str, key: str) -> str:
    return page_id(key.removesuffix(".py"), suite, key)


class Workload(Struct, frozen=True, cache_hash=True, gc=False):
    """Identified by `key`, which is empty when the source records no workload."""

    key: str
    label: str
    parameters: tuple[tuple[str, Parameter], ...] = ()
    details: Facts = ()


UNKNOWN_WORKLOAD = Workload("", "")


def workload_of(values: Mapping[str, object], label: str = "", token: str = "") -> Workload:
    """`token` is a source's own id for inputs that the parameters do not fully describe."""
    parameters = tuple([(name, parameter_of(v)) for name, v in values.items() if v is not None])
    # To a cache, True is 1.
    return _workload(
        parameters, label, token, tuple([v is True or v is False for _, v in parameters])
    )


@lru_cache(maxsize=4096)
def _workload(
    parameters: tuple[tuple[str, Parameter], ...], label: str, token: str, _: tuple[bool, ...]
) -> Workload:
    if not (parameters or label or token):
        return UNKNOWN_WORKLOAD
    if not parameters:
        return Workload(fingerprint(label, token, length=16), label)
    (workload,) = _workloads([[parameter] for parameter in parameters], token)
    return replace(workload, label=label) if label else workload


def resized(workload: Workload, sizes: Mapping[str, Sequence[int]]) -> list[Workload]:
    """One for each row of these columns of sizes, with the other parameters as they are."""
    count = len(next(iter(sizes.values())))
    columns = []
    for name, value in workload.parameters:
        values: Sequence[Parameter] = sizes.get(name) or [value] * count
        # Workloads share their pairs, which halves their memory.
        pairs = {own: (name, own) for own in set(values)}
        columns.append(list(map(pairs.__getitem__, values)))
    return _workloads(columns, "")


def _workloads(columns: Sequence[Sequence[tuple[str, Parameter]]], token: str) -> list[Workload]:
    """From a column for each parameter, with a row for each workload."""
    names = [column[0][0] for column in columns]
    identities, labels = {}, []
    for name, spelling, column in zip(names, _in_one_case(names), columns, strict=True):
        texts = {pair: _text(pair[1]) for pair in set(column)}
        identity = {pair: (spelling, text) for pair, text in texts.items()}
        label = {pair: f"{name}={text}" for pair, text in texts.items()}
        identities[spelling] = list(map(identity.__getitem__, column))
        labels.append(map(label.__getitem__, column))
    keys = fingerprints([identities[name] for name in sorted(identities)], token, length=16)
    joined = map(", ".join, zip(*labels, strict=True))
    return list(map(Workload, keys, joined, zip(*columns, strict=True)))


def identity_of(workload: Workload) -> list[tuple[str, str]]:
    """Each parameter as its key has it."""
    names = _in_one_case([name for name, _ in workload.parameters])
    return list(zip(names, [_text(value) for _, value in workload.parameters], strict=True))


def _in_one_case(names: list[str]) -> list[str]:
    folded = [name.casefold() for name in names]
    return folded if len(set(folded)) == len(names) else names


class Machine(Struct, frozen=True, cache_hash=True, gc=False):
    """A host's label and hardware, whatever its software."""

    label: str
    hardware: Hardware


class Host(Struct, frozen=True, cache_hash=True, gc=False):
    """Who did the timing. An empty label stands for the hardware's name."""

    label: str
    hardware: Hardware
    software: Facts = ()
    digest: str = ""
    # Set when no file named the host, and so its folder did.
    folder: str | None = None
    details: Facts = ()
    # The published site that it was read from, whose "ci" is no other site's.
    site: str = ""


# The name of a protocol whose file names no harness. Ids hash it, so it cannot change.
UNNAMED_HARNESS = "Timing loop"


class Protocol(Struct, frozen=True, cache_hash=True, gc=False):
    name: str
    timer: str = ""
    settings: Facts = ()
    notes: str = ""
    digest: str = ""
    url: str | None = None

    @property
    def key(self) -> str:
        return self.digest or _protocol_key(self.name, self.timer, self.settings)


@lru_cache(maxsize=256)
def _protocol_key(name: str, timer: str, settings: Facts) -> str:
    return fingerprint(name, timer, settings, length=16)


class Metric(Struct, frozen=True, cache_hash=True, gc=False):
    name: str = "latency"
    statistic: str = "median"
    unit: str = "ns"
    better: Literal["lower", "higher"] = "lower"
    # A failure joins the primary metric's cohort. Set-up costs are never ranked.
    role: Literal["primary", "secondary", "setup"] = "primary"

    @property
    def is_speed(self) -> bool:
        """False for memory and the like, where a ratio over 1 is a saving and not a speed-up."""
        return self.unit == "ns" or self.better == "higher"

    @property
    def title(self) -> str:
        """It never says "median", since a lone time is ranked among medians and may be none."""
        vague = self.statistic in ("reported", "single", "unspecified", "value", "median")
        return self.name if vague else f"{self.statistic} {self.name}"


def parameter_of(value: object) -> Parameter:
    """One spelling for each value: 256.0 is 256, and what a browser would mangle is text."""
    if isinstance(value, int):
        return value if abs(value) <= _LARGEST_EXACT_INTEGER else str(value)
    if isinstance(value, float):
        if value.is_integer():
            return int(value) if abs(value) <= _LARGEST_EXACT_INTEGER else str(value)
        return value if math.isfinite(value) else str(value)
    return _text(value)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    return json.dumps(value, sort_keys=True, ensure_ascii=False, default=str)
