"""The errors that ask for what is missing, all at once."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic
from site_builder.pick.choosing import Pick
from site_builder.pick.machines import host_option
from site_builder.pick.missing import Missing
from site_builder.pick.printing import table
from site_builder.privacy import printable
from site_builder.published.workloads import SettingData
from site_builder.units import counted, listed
from site_builder.validation import quoted

_MOST_VALUES = 24
_MOST_FAULTS = 20

_Hosts = Mapping[str, SettingData]
_Line = tuple[str, str]


def for_one(missing: Missing, command: str) -> Diagnostic:
    hosts = missing.hosts if missing.example_host else {}
    names = [*(["a machine"] if hosts else []), *missing.choices, *missing.sizes]
    lines = [*_host_lines(hosts), *_parameter_lines(missing)]
    return _asking(_needs(missing, names), "It was measured with:", lines, command)


def for_row(missing: Missing, line: int | None) -> list[Diagnostic]:
    """Nothing if it lacks only a machine, since that is asked once for the whole list."""
    if not (names := [*missing.choices, *missing.sizes]):
        return []
    remedy = "Give each in a column of its name. It was measured with:"
    example = ", ".join(f"{name}={value}" for name, value in missing.example.items())
    fault = _asking(_needs(missing, names), remedy, _parameter_lines(missing), example)
    return [replace(fault, line=line)]


def for_host(hosts: _Hosts, command: str) -> Diagnostic:
    message = "these kernels were measured on several machines, or in several settings"
    return _asking(message, "Choose one:", _host_lines(hosts), command)


def hosts_in_question(picks: Sequence[Pick], gaps: Sequence[Missing]) -> _Hosts:
    """None if the whole list is of one machine: times from two are never summed."""
    open_hosts = {name: one for gap in gaps if gap.example_host for name, one in gap.hosts.items()}
    settings = [
        *(pick.setting for pick in picks if pick.setting),
        *(setting for gap in gaps for setting in gap.hosts.values()),
    ]
    machines = list({(setting.host, setting.hardware): setting for setting in settings}.values())
    if len(machines) == 1:
        return open_hosts
    return {host_option(setting, machines): setting for setting in machines}


def each_once(faults: Iterable[Diagnostic]) -> list[Diagnostic]:
    """A fault that many rows share is told at the first of them."""
    alike: dict[str, list[Diagnostic]] = {}
    for fault in faults:
        alike.setdefault(fault.message, []).append(fault)
    return [
        replace(first, message=f"{message}, here and on {counted(len(rest), 'more row')}")
        if rest
        else first
        for message, (first, *rest) in list(alike.items())[:_MOST_FAULTS]
    ]


def _needs(missing: Missing, names: Sequence[str]) -> str:
    return f"{quoted(missing.kernel.name)} needs {listed(names, _MOST_VALUES)}"


def _host_lines(hosts: _Hosts) -> list[_Line]:
    lines = [
        (f"--host {quoted(name)}", "" if setting.hardware_name in name else setting.hardware_name)
        for name, setting in hosts.items()
    ]
    if len(lines) > _MOST_VALUES:
        return [*lines[:_MOST_VALUES], (f"and {len(lines) - _MOST_VALUES:,} more", "")]
    return lines


def _parameter_lines(missing: Missing) -> list[_Line]:
    return [
        *((name, listed(values, _MOST_VALUES)) for name, values in missing.choices.items()),
        *((name, f"{least} to {most}") for name, (least, most) in missing.sizes.items()),
        *((name, f"{size} in the example, and others") for name, size in missing.maybe.items()),
    ]


def _asking(message: str, remedy: str, lines: Sequence[_Line], example: str) -> Diagnostic:
    rows = (printable(row.strip()) for row in table(lines))
    remedy = "\n".join([remedy, *rows, "For example:"])
    return Diagnostic("error", message, remedy, rule=printable(example))
