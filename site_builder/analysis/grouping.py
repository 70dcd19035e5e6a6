"""Groups a kernel's runs by what they share: workload, host, protocol and metric."""

from collections import defaultdict
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from site_builder.analysis.estimate import estimate
from site_builder.analysis.hosts import KnownHost, most_detailed
from site_builder.analysis.inventory import KernelRuns
from site_builder.analysis.results import Result
from site_builder.analysis.run_ids import Setting, distinct_results
from site_builder.identity import fingerprint, natural_key
from site_builder.model import Metric, Protocol, Workload
from site_builder.units import unit_scale

_ROLE_ORDER = {"primary": 0, "secondary": 1, "setup": 2}


class Group(Struct, frozen=True, gc=False):
    """The runs of one cohort, of any age, before they are judged."""

    id: str
    workload: Workload
    host: KnownHost
    protocol: Protocol
    metric: Metric
    results: list[Result]


class _Key(NamedTuple):
    workload: str
    host: KnownHost
    protocol: str
    # None for failures that have no cohort to join.
    metric: Metric | None


class _Members:
    def __init__(self) -> None:
        self.settings: list[Setting] = []
        self.results: list[Result] = []


def groups_of(kernel: KernelRuns) -> list[Group]:
    """In the order in which they are published."""
    passed: dict[Setting, list[Result]] = defaultdict(list)
    failed: dict[Setting, list[Result]] = defaultdict(list)
    for result in distinct_results(kernel):
        run = result.run
        target = passed if run.measurement else failed
        target[run.workload, run.host, run.protocol, run.metric].append(result)
    groups: dict[_Key, _Members] = defaultdict(_Members)
    shared_units: dict[_Key, Metric] = {}
    # The largest prefix comes first, and GFLOPS then join TFLOPS.
    sizes = {unit: unit_scale(unit)[1] for unit in {metric.unit for *_, metric in passed}}
    for setting in sorted(passed, key=lambda setting: -sizes[setting[3].unit]):
        workload, host, protocol, metric = setting
        key = _Key(workload.key, kernel.hosts[host], protocol.key, metric)
        if metric.unit != "ns":
            unprefixed = replace(metric, unit=unit_scale(metric.unit)[0])
            metric = shared_units.setdefault(key._replace(metric=unprefixed), metric)
            key = key._replace(metric=metric)
        groups[key].settings.append(setting)
        groups[key].results += [_estimated(result, metric) for result in passed[setting]]
    joinable: dict[tuple[str, KnownHost], list[_Key]] = defaultdict(list)
    for key in groups if failed else ():
        joinable[key.workload, key.host].append(key)
    for setting, results in failed.items():
        workload, host, protocol, metric = setting
        own = _Key(workload.key, kernel.hosts[host], protocol.key, None)
        joined = _group_to_join(joinable[own.workload, own.host], groups, protocol, metric)
        groups[joined or own].results += results
        if not joined:
            groups[own].settings.append(setting)
    usual = _usual_metrics(groups)
    found = [_group(kernel.id, k, members, usual) for k, members in groups.items()]
    return sorted(found, key=_published_order)


def _estimated(result: Result, metric: Metric) -> Result:
    run = result.run
    assert run.measurement is not None
    figures = run.measurement
    if run.metric.unit != metric.unit:
        figures = figures.scaled(unit_scale(run.metric.unit)[1] / unit_scale(metric.unit)[1])
        run = replace(run, metric=metric, measurement=figures)
    found = estimate(figures, metric.statistic)
    return Result(result.id, run, result.origins, result.name, found, result.aliases)


def _group_to_join(
    candidates: list[_Key], groups: dict[_Key, _Members], protocol: Protocol, metric: Metric
) -> _Key | None:
    """A failure often records less than a success does: no statistic, and perhaps no timer."""
    fitting = []
    for key in candidates:
        theirs = groups[key].settings[0][2]
        says_less = not (protocol.timer or protocol.digest) and protocol.name == theirs.name
        if (
            key.metric
            and key.metric.role == metric.role
            and (key.protocol == protocol.key or says_less)
        ):
            closeness = (
                key.protocol != protocol.key,
                key.metric.name != metric.name,
                key.metric != metric,
            )
            fitting.append((closeness, key.protocol, astuple(key.metric), key))
    return min(fitting)[-1] if fitting else None


def _usual_metrics(groups: dict[_Key, _Members]) -> dict[tuple[KnownHost, str], Metric]:
    """What each host and protocol mainly measures, to place cohorts of failures among them."""
    usual: dict[tuple[KnownHost, str], Metric] = {}
    if any(key.metric is None for key in groups):
        for key in sorted(groups, key=lambda key: astuple(key.metric) if key.metric else ()):
            if key.metric and key.metric.role == "primary":
                usual.setdefault((key.host, key.protocol), key.metric)
    return usual


def _group(
    kernel_id: str,
    key: _Key,
    members: _Members,
    usual: dict[tuple[KnownHost, str], Metric],
) -> Group:
    workloads, _, protocols, metrics = zip(*members.settings, strict=True)
    metric = key.metric or usual.get((key.host, key.protocol)) or most_detailed(metrics)
    stated = (metric.name, metric.statistic, metric.unit) if key.metric else None
    return Group(
        fingerprint(kernel_id, key.workload, key.host.id, key.protocol, stated),
        most_detailed(workloads),
        key.host,
        most_detailed(protocols),
        metric,
        _with_distinct_names(members.results),
    )


def _with_distinct_names(results: list[Result]) -> list[Result]:
    """Where a source gives ids, they decide what is one implementation, and names follow."""
    given = {
        result.id: ids.implementation
        for result in results
        if (ids := result.run.details.given_ids) and ids.implementation
    }
    if not given:
        return results
    names: dict[str, str] = {}
    for result in results:
        if own := given.get(result.id):
            names[own] = min(result.name, names.get(own, result.name))
    namesakes = defaultdict(list)
    for own, name in names.items():
        namesakes[name].append(own)
    for name, ids_of_name in namesakes.items():
        for own in ids_of_name if len(ids_of_name) > 1 else ():
            names[own] = f"{name} @{own.rpartition(':')[2][:8]}"
    return [replace(r, name=names[given[r.id]]) if r.id in given else r for r in results]


def _published_order(group: Group) -> tuple[object, ...]:
    metric = group.metric
    return (
        metric.role == "setup",
        group.host.order,
        (_ROLE_ORDER[metric.role], metric.name, metric.statistic, metric.unit),
        (group.protocol.name, group.protocol.key),
        natural_key(group.workload.label),
        group.id,
    )
