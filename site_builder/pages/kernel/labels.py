"""Short names for workloads, hosts and protocols, which say only what differs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.results import Cohort
from site_builder.model import Parameter, Workload
from site_builder.units import shortened
from site_builder.words import harness_name

_LONGEST = 300
_LONGEST_NOTE = 120


class WorkloadLabels(NamedTuple):
    # By the workload's key. Empty for a lone workload, of which `shared` says everything.
    own: dict[str, str]
    shared: str
    fixed: dict[str, str]
    varying: list[str]
    # By the workload's key, its values of those that vary.
    values: dict[str, dict[str, str]]


def workload_labels(cohorts: Iterable[Cohort]) -> WorkloadLabels:
    workloads = {cohort.workload.key: cohort.workload for cohort in cohorts}
    values = {key: {n: spelled(v) for n, v in w.parameters} for key, w in workloads.items()}
    first, *rest = values.values()
    if not rest:
        ((key, only),) = workloads.items()
        title = shortened(workload_title(only), 2 * _LONGEST)
        return WorkloadLabels({key: ""}, title, first, [], {key: {}})
    fixed = {
        name: value for name, value in first.items() if all(o.get(name) == value for o in rest)
    }
    differing = _without(values, {*fixed, "seed"})
    if not _are_distinct(_titles(differing, workloads)):
        differing = _without(values, fixed)
    titles = _titles(differing, workloads)
    if not _are_distinct(titles):
        # Different inputs may be recorded with the same sizes.
        titles = {key: f"{title} (inputs {key[-6:]})" for key, title in titles.items()}
    return WorkloadLabels(
        own={key: shortened(title, _LONGEST) for key, title in titles.items()},
        shared=shortened(_pairs(fixed.items()), 2 * _LONGEST),
        fixed=fixed,
        varying=list({name: None for own in differing.values() for name in own}),
        values=differing,
    )


def workload_title(workload: Workload) -> str:
    return workload.label or (
        f"workload {workload.key.removeprefix('sha256:')[:8]}" if workload.key else ""
    )


def host_notes(hosts: Collection[KnownHost]) -> dict[str, str]:
    """By id, each host's label, and its software if its machine has had other software too."""
    on_machine = defaultdict(list)
    for host in hosts:
        on_machine[host.machine].append(host)
    notes = {}
    for peers in on_machine.values():
        shared = set.intersection(*(set(host.software) for host in peers))
        for host in peers:
            software = _software(host, shared) if len(peers) > 1 else ""
            notes[host.id] = _note([host.own_label, software])
    return notes


def protocol_notes(cohorts: Sequence[Cohort]) -> list[str]:
    """For each cohort, what tells its way of measuring from the others on its host."""
    on_host = defaultdict(set)
    for cohort in cohorts:
        on_host[cohort.host, cohort.metric.name].add(_way_of(cohort))
    notes = []
    for cohort in cohorts:
        peers = on_host[cohort.host, cohort.metric.name]
        name, timer, statistic, settings = own = _way_of(cohort)
        parts = [part for at, part in enumerate((name, timer, statistic)) if _differ(peers, at)]
        if sum(peer[:3] == own[:3] for peer in peers) > 1:
            parts.append(_pairs(sorted(settings - frozenset.intersection(*(p[3] for p in peers)))))
        notes.append(_note(parts))
    return notes


def spelled(value: Parameter) -> str:
    """As it stands in an address."""
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def readable(value: str) -> str:
    """`16,384` for `16384`."""
    is_count = value.isascii() and value.isdigit() and not value.startswith("0") and len(value) < 17
    return f"{int(value):,}" if is_count else shortened(value, _LONGEST_NOTE)


_Way = tuple[str, str, str, frozenset[tuple[str, str]]]


def _way_of(cohort: Cohort) -> _Way:
    protocol = cohort.protocol
    name = harness_name(protocol.name)
    return name, protocol.timer, cohort.metric.statistic, frozenset(protocol.settings)


def _differ(ways: set[_Way], at: int) -> bool:
    return len({way[at] for way in ways}) > 1


def _without(
    values: Mapping[str, dict[str, str]], names: Collection[str]
) -> dict[str, dict[str, str]]:
    return {key: {n: v for n, v in own.items() if n not in names} for key, own in values.items()}


def _titles(values: Mapping[str, dict[str, str]], workloads: dict[str, Workload]) -> dict[str, str]:
    return {
        key: _pairs(own.items()) or workload_title(workloads[key]) or "workload not recorded"
        for key, own in values.items()
    }


def _are_distinct(titles: Mapping[str, str]) -> bool:
    return len(set(titles.values())) == len(titles)


def _software(host: KnownHost, shared: set[tuple[str, str]]) -> str:
    own = [f"{name} {version}" for name, version in host.software if (name, version) not in shared]
    return ", ".join(own) or f"machine {host.id[:6]}"


def _note(parts: Iterable[str]) -> str:
    return shortened(" · ".join(filter(None, parts)), _LONGEST_NOTE)


def _pairs(pairs: Iterable[tuple[str, str]]) -> str:
    return ", ".join([f"{name}={value}" for name, value in pairs])
