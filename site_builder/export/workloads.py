"""A kernel's slim table of workloads, which its page, `pick` and pandas all read."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from types import GenericAlias
from typing import Annotated, Any

import msgspec

from site_builder.analysis.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary
from site_builder.analysis.sweeps import is_size
from site_builder.export.shapes import SettingData, WorkloadTable
from site_builder.export.timeline_data import metric_data
from site_builder.model import Parameter

COLUMNS = ("implementation", "host", "value", "status", "place", "doubts", "cohort", "setting")
_NO_SIZES = ("seed", "device")
_DOUBTFUL_FLAGS = ("example", "unrepeatable")
# Ratios of numbers within this bound cannot overflow.
_VAST = 1e60
_Amount = Annotated[float, msgspec.Meta(ge=1 / _VAST, le=_VAST)] | None


def check_rows(table: WorkloadTable) -> None:
    """Raises ValueError unless they are as `workload_table` writes them."""
    names, text = table.parameters, str | None
    if len(set(names)) < len(names) or not {*table.sizes} <= {*names}:
        raise ValueError("its parameters repeat, or lack one of its sizes")
    front = [_Amount if name in table.sizes else Parameter | None for name in names]
    row = GenericAlias(tuple, (*front, str, str, _Amount, str, str, text, text, int))
    msgspec.convert(table.rows, GenericAlias(list, row))


def workload_table(
    cohorts: Sequence[CohortSummary], hosts: Mapping[str, KnownHost]
) -> WorkloadTable:
    shapes = _shapes(cohorts)
    names = list({name: None for shape in shapes for name in shape})
    firsts: dict[object, tuple[int, CohortSummary]] = {}
    baselines: Counter[tuple[int, str]] = Counter()
    rows = []
    for cohort, shape in zip(cohorts, shapes, strict=True):
        key = cohort.host_id, cohort.protocol_key, cohort.metric, cohort.outdated
        setting, _ = firsts.setdefault(key, (len(firsts), cohort))
        if cohort.baseline:
            baselines[setting, cohort.baseline] += 1
        front, host = tuple(map(shape.get, names)), hosts[cohort.host_id].label
        back = cohort.id if cohort.whole else None, setting
        flags = [flag for flag in cohort.flags if flag in _DOUBTFUL_FLAGS]
        rows += [
            (
                *front,
                o.name,
                host,
                o.value,
                o.status,
                o.place,
                " ".join([*flags, *o.doubts]) or None,
                *back,
            )
            for o in cohort.outcomes
        ]
    usual = {setting: name for (setting, name), _ in reversed(baselines.most_common())}
    standing = [cohort for _, cohort in firsts.values()]
    on_machine = defaultdict(list)
    for cohort in (cohort for cohort in standing if not cohort.outdated):
        on_machine[hosts[cohort.host_id].machine].append(cohort)
    return WorkloadTable(
        schema_version=1,
        parameters=names,
        sizes=[name for name in names if name not in _NO_SIZES and _are_sizes(shapes, name)],
        settings=[
            _setting(c, host, on_machine[host.machine], usual.get(at))
            for at, c in enumerate(standing)
            for host in [hosts[c.host_id]]
        ],
        columns=[*(f"parameter.{name}" if name in COLUMNS else name for name in names), *COLUMNS],
        rows=rows,
    )


def _shapes(cohorts: Sequence[CohortSummary]) -> list[dict[str, Parameter]]:
    """Workloads that their parameters do not tell apart get one more, `inputs`."""
    keys = {cohort.workload_key: cohort.parameters for cohort in cohorts}
    uses = Counter(keys.values())
    return [
        dict(c.parameters)
        if uses[c.parameters] == 1
        else dict(c.parameters, inputs=(not c.parameters and c.workload) or c.workload_key[-6:])
        for c in cohorts
    ]


def _are_sizes(shapes: Sequence[Mapping[str, Parameter]], name: str) -> bool:
    values: set[Any] = {shape.get(name) for shape in shapes} - {None}
    return all(is_size(value) and 1 / _VAST <= value <= _VAST for value in values)


def _setting(
    own: CohortSummary,
    host: KnownHost,
    peers: Sequence[CohortSummary],
    baseline: str | None,
) -> SettingData:
    """`peers` has a cohort for each current setting of its machine."""
    parts = [host.hardware.name, host.own_label]
    if any(c.host_id != own.host_id for c in peers):
        parts.append(", ".join(map(" ".join, host.software)) or host.id[:6])
    if any(c.protocol_key != own.protocol_key for c in peers):
        alike = any(
            c.protocol == own.protocol and c.protocol_key != own.protocol_key for c in peers
        )
        parts.append(f"{own.protocol} {own.protocol_key[-6:]}" if alike else own.protocol)
    if any(c.metric != own.metric for c in peers):
        parts.append(own.metric.title)
    return SettingData(
        host=host.label,
        environment_id=host.id,
        hardware=host.hardware.id,
        hardware_name=host.hardware.name,
        family=host.hardware.family,
        label=" · ".join(filter(None, parts)),
        metric=metric_data(own.metric),
        role=own.metric.role,
        baseline=baseline,
        outdated=own.outdated,
    )
