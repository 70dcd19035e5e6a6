"""A kernel's slim table of workloads, which its page, `pick` and pandas all read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, repeat, zip_longest
from types import GenericAlias
from typing import Annotated

import msgspec

from site_builder.analysis.cohorts.sizes import VAST, size_names
from site_builder.analysis.cohorts.verdicts import failure_text
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary, in_published_order
from site_builder.export.timeline_data import metric_data
from site_builder.model import Parameter, Workload
from site_builder.model.number_types import number_type
from site_builder.published.workloads import SettingData, WorkloadTable
from site_builder.units import shortened

COLUMNS = (
    *("implementation", "host", "value", "status", "place", "doubts", "cohort", "setting"),
    *("lead", "reason"),
)
_REASON_LENGTH = 200
_Amount = Annotated[float, msgspec.Meta(ge=1 / VAST, le=VAST)] | None
_Row = tuple[object, ...]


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


def workload_table(cases: Sequence[CohortSummary], hosts: Mapping[str, KnownHost]) -> WorkloadTable:
    """Of all of one kernel's cohorts."""
    shapes = _shapes([workload for case in cases for workload in case.workloads])
    names = list(dict.fromkeys(chain.from_iterable(shapes)))
    columns = ([shape.get(name) for shape in shapes] for name in names)
    parameters = zip(*columns, strict=True) if names else repeat(())
    firsts: dict[object, tuple[int, CohortSummary]] = {}
    baselines: Counter[tuple[int, str]] = Counter()
    rows_by_cohort: list[Sequence[_Row]] = []
    for case in cases:
        key = case.host_id, case.protocol_key, case.metric, case.outdated
        setting, _ = firsts.setdefault(key, (len(firsts), case))
        if case.baseline:
            baselines[setting, case.baseline] += case.weight
        own = list(islice(parameters, case.weight))
        rivals = list(_rows(case, own, hosts[case.host_id].label, setting))
        rows_by_cohort += zip(*rivals, strict=True) if rivals else [()] * case.weight
    usual = {setting: name for (setting, name), _ in reversed(baselines.most_common())}
    sizes = size_names(shape.items() for shape in shapes)
    return WorkloadTable(
        schema_version=1,
        parameters=names,
        sizes=[name for name in names if name in sizes],
        labels=_labels(shapes, [name for name in names if name not in sizes]) if sizes else [],
        settings=_settings([cohort for _, cohort in firsts.values()], hosts, usual),
        columns=[*(f"parameter.{name}" if name in COLUMNS else name for name in names), *COLUMNS],
        rows=list(chain.from_iterable(in_published_order(cases, rows_by_cohort))),
    )


def _rows(
    cohort: CohortSummary, parameters: list[_Row], host: str, setting: int
) -> Iterator[list[_Row]]:
    """For each implementation, its row in each of the cohorts that this one stands for."""
    where = cohort.id if cohort.whole else None, setting
    lead = _lead(cohort)
    for own in cohort.outcomes:
        doubts = " ".join([*cohort.doubts, *own.doubts, *own.cautions]) or None
        reason = own.wrong_elsewhere if own.value else _short(failure_text(own.status, own.reason))
        name, rest = own.name, (own.status, own.place, doubts, *where, lead, reason)
        pairs = zip_longest(parameters, own.values)
        yield [(*shape, name, host, value, *rest) for shape, value in pairs]
        lead = None
    for absent in cohort.absences:
        reason = f"Withdrawn: {absent.reason}" if absent.why == "withdrawn" else absent.reason
        row = absent.name, host, None, absent.status, "unranked", None, *where, None, _short(reason)
        yield [(*shape, *row) for shape in parameters]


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


def _shapes(workloads: Sequence[Workload]) -> list[dict[str, Parameter]]:
    """Workloads that their parameters do not tell apart get one more, `inputs`."""
    uses = Counter({own.key: own.parameters for own in workloads}.values())
    return [
        dict(own.parameters)
        if uses[own.parameters] <= 1
        else dict(own.parameters, inputs=(not own.parameters and own.label) or own.key[-6:])
        for own in workloads
    ]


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
