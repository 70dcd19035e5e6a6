"""A kernel's slim table of workloads, which its page, `pick` and pandas all read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from types import GenericAlias
from typing import Annotated, Any

import msgspec

from site_builder.analysis.cohorts.sizes import is_size
from site_builder.analysis.cohorts.verdicts import failure_text
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary
from site_builder.export.timeline_data import metric_data
from site_builder.model import Parameter
from site_builder.model.number_types import number_type
from site_builder.published.workloads import SettingData, WorkloadTable
from site_builder.units import shortened

COLUMNS = (
    *("implementation", "host", "value", "status", "place", "doubts", "cohort", "setting"),
    *("lead", "reason"),
)
_NO_SIZE = re.compile(r"(.*_)?seed|device", re.IGNORECASE)
_REASON_LENGTH = 200
# Ratios of numbers within this bound cannot overflow.
_VAST = 1e60
_Amount = Annotated[float, msgspec.Meta(ge=1 / _VAST, le=_VAST)] | None


def complete_rows(table: WorkloadTable) -> None:
    """Fills any column that its release lacked with null. Raises ValueError unless it is ours."""
    names, text = table.parameters, str | None
    if len(set(names)) < len(names) or not {*table.sizes, *table.labels} <= {*names}:
        raise ValueError("its parameters repeat, or lack one of its sizes")
    if lacking := [None] * (len(names) + len(COLUMNS) - len(table.columns)):
        table.rows = [[*row, *lacking] for row in table.rows]
    front = [_Amount if name in table.sizes else Parameter | None for name in names]
    row = GenericAlias(tuple, (*front, str, str, _Amount, str, str, text, text, int, text, text))
    msgspec.convert(table.rows, GenericAlias(list, row))


def workload_table(
    cohorts: Sequence[CohortSummary], hosts: Mapping[str, KnownHost]
) -> WorkloadTable:
    shapes = _shapes(cohorts)
    names = list({name: None for shape in shapes for name in shape})
    firsts: dict[object, tuple[int, CohortSummary]] = {}
    baselines: Counter[tuple[int, str]] = Counter()
    rows: list[tuple[object, ...]] = []
    for cohort, shape in zip(cohorts, shapes, strict=True):
        key = cohort.host_id, cohort.protocol_key, cohort.metric, cohort.outdated
        setting, _ = firsts.setdefault(key, (len(firsts), cohort))
        if cohort.baseline:
            baselines[setting, cohort.baseline] += 1
        rows += _rows(cohort, tuple(map(shape.get, names)), hosts[cohort.host_id].label, setting)
    usual = {setting: name for (setting, name), _ in reversed(baselines.most_common())}
    sizes = [name for name in names if not _NO_SIZE.fullmatch(name) and _are_sizes(shapes, name)]
    return WorkloadTable(
        schema_version=1,
        parameters=names,
        sizes=sizes,
        labels=_labels(shapes, [name for name in names if name not in sizes]) if sizes else [],
        settings=_settings([cohort for _, cohort in firsts.values()], hosts, usual),
        columns=[*(f"parameter.{name}" if name in COLUMNS else name for name in names), *COLUMNS],
        rows=rows,
    )


def _rows(
    cohort: CohortSummary, parameters: tuple[object, ...], host: str, setting: int
) -> Iterator[tuple[object, ...]]:
    where = cohort.id if cohort.whole else None, setting
    lead = _lead(cohort)
    for own in cohort.outcomes:
        doubts = " ".join([*cohort.doubts, *own.doubts, *own.cautions]) or None
        reason = own.wrong_elsewhere if own.value else _short(failure_text(own.status, own.reason))
        yield (
            *parameters,
            own.name,
            host,
            own.value,
            own.status,
            own.place,
            doubts,
            *where,
            lead,
            reason,
        )
        lead = None
    for absent in cohort.absences:
        reason = f"Withdrawn: {absent.reason}" if absent.why == "withdrawn" else absent.reason
        figures = None, absent.status, "unranked", None
        yield *parameters, absent.name, host, *figures, *where, None, _short(reason)


def _lead(cohort: CohortSummary) -> str | None:
    """The cohort's verdict, for its first row."""
    if not cohort.leaders:
        return None
    return "doubted" if cohort.is_undermined or cohort.outcomes[0].doubted else cohort.verdict


def _short(reason: str) -> str:
    return shortened(reason, _REASON_LENGTH)


def _labels(shapes: Sequence[Mapping[str, Parameter]], names: Sequence[str]) -> list[str]:
    """Those that only name a workload: a seed, or whatever most workloads have their own of."""
    labels: list[str] = []
    workloads = {tuple(shape.items()) for shape in shapes}
    for name in names:
        values = {value for shape in shapes if (value := shape.get(name)) is not None}
        if name.lower().endswith("seed"):
            labels.append(name)
        elif 2 * len(values) > len(workloads) and not any(number_type(str(v)) for v in values):
            rest = {tuple(p for p in own if p[0] not in (name, *labels)) for own in workloads}
            labels += [name] if len(rest) == len(workloads) else []
    return labels


def _settings(
    firsts: Sequence[CohortSummary], hosts: Mapping[str, KnownHost], baselines: Mapping[int, str]
) -> list[SettingData]:
    on_machine = defaultdict(list)
    for cohort in firsts:
        if not cohort.outdated:
            on_machine[hosts[cohort.host_id].machine].append(cohort)
    return [
        _setting(
            cohort,
            hosts[cohort.host_id],
            on_machine[hosts[cohort.host_id].machine],
            baselines.get(at),
        )
        for at, cohort in enumerate(firsts)
    ]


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
