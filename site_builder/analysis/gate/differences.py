"""What differs between the settings of two benchmarks, and whether it stops a comparison."""

from collections.abc import Iterator
from typing import NamedTuple

from site_builder.analysis.gate.sides import Benchmark
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.model import Facts

_ABSENT = "not recorded"
# Details of an environment that are really the hardware's.
_HARDWARE_DETAILS = ("count", "memory bytes", "compute capability")


class Difference(NamedTuple):
    field: str
    old: str
    new: str
    tolerated: bool

    @property
    def text(self) -> str:
        return f"{self.field}: {self.old} → {self.new}"


def hardware_details(host: KnownHost) -> Facts:
    return tuple([fact for fact in host.details if fact[0] in _HARDWARE_DETAILS])


def differences(old: Benchmark, new: Benchmark, across: frozenset[str]) -> tuple[Difference, ...]:
    return (*_host_differences(old, new, across), *_method_differences(old, new))


def _host_differences(
    old: Benchmark, new: Benchmark, across: frozenset[str]
) -> Iterator[Difference]:
    before, after = old.cohort.host, new.cohort.host
    unknown = not (before.hardware.known and after.hardware.known)
    if before.hardware.id != after.hardware.id:
        # A failure may not have got as far as naming its device.
        silent = any(not (b.cohort.host.hardware.known or b.result.estimate) for b in (old, new))
        yield Difference("hardware", before.hardware.name, after.hardware.name, silent)
    any_host = "host" in across
    if before.label != after.label:
        by_folder = before.from_folder and after.from_folder
        field = "folder" if by_folder else "host"
        yield Difference(field, before.label, after.label, by_folder or any_host)
        if any_host and unknown and not by_folder:
            yield Difference(
                "hardware", _ABSENT, "so two machines cannot be shown to share it", False
            )
    software = list(_changed("software", before.software, after.software, "software" in across))
    details = [
        d._replace(tolerated=d.tolerated and d.field.removeprefix("host ") not in _HARDWARE_DETAILS)
        for d in _changed("host", before.details, after.details, any_host)
    ]
    yield from software + details
    if before.digest != after.digest and not (software or details):
        yield Difference("environment", before.digest or _ABSENT, after.digest or _ABSENT, any_host)
    # These never split a cohort, so they do not stop a comparison either.
    versions = old.result.run.details.software, new.result.run.details.software
    yield from _changed("software", *versions, True)


def _method_differences(old: Benchmark, new: Benchmark) -> Iterator[Difference]:
    before, after = old.cohort.protocol, new.cohort.protocol
    silent = any(not (b.result.estimate or b.cohort.protocol.timer) for b in (old, new))
    if before.key != after.key and not (silent and before.name == after.name):
        first, second = (
            (("harness", p.name), ("timer", p.timer or _ABSENT), *p.settings)
            for p in (before, after)
        )
        changed = list(_changed("protocol", first, second, False))
        yield from changed or [Difference("protocol", before.key, after.key, False)]
    one, two = old.cohort.metric.statistic, new.cohort.metric.statistic
    if old.result.estimate and new.result.estimate and one != two:
        yield Difference("statistic", one, two, False)
    if old.result.name != new.result.name:
        yield Difference("file name", old.result.name, new.result.name, True)


def _changed(kind: str, old: Facts, new: Facts, tolerated: bool) -> Iterator[Difference]:
    before, after = (dict(old), dict(new)) if old != new else ({}, {})
    for name in sorted(before.keys() | after.keys()):
        if before.get(name) != after.get(name):
            field = kind if name == kind else f"{kind} {name}"
            yield Difference(field, before.get(name, _ABSENT), after.get(name, _ABSENT), tolerated)
