"""A kernel's slim table of workloads, with a row for each implementation on each."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, islice, repeat, zip_longest
from types import GenericAlias
from typing import Annotated

import msgspec

from site_builder.analysis.cohorts.sizes import VAST, is_in_range, size_names
from site_builder.analysis.cohorts.verdicts import failure_text
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary, in_published_order
from site_builder.export.timeline_data import metric_data
from site_builder.model import Parameter, Workload
from site_builder.model.number_types import number_type
from site_builder.published.workloads import RowData, SettingData, WorkloadTable
from site_builder.units import shortened

COLUMNS = (
    *("implementation", "host", "value", "status", "place", "doubts", "cohort", "setting"),
    *("lead", "reason", "revision"),
)
# A parameter of one of these names has another as a column.
_TAKEN = COLUMNS[:-1]
_REASON_LENGTH = 200
_Amount = Annotated[float, msgspec.Meta(ge=1 / VAST, le=VAST)] | None
_Row = tuple[object, ...]
Shape = Mapping[str, Parameter]


def complete_rows(table: WorkloadTable) -> None:
    """Fills any column that it lacks with null. Raises ValueError unless it is ours."""
    names, text = table.parameters, str | None
    if len(set(names)) < len(names) or not {*table.sizes, *table.labels} <= {*names}:
        raise ValueError("its parameters repeat, or lack one of its sizes")
    lacking = [None] * (len(names) + len(COLUMNS) - len(table.columns))
    front = [float | None if name in table.sizes else Parameter | None for name in names]
    rest = str, str, _Amount, str, str, text, text, int, text, text, text
    table.rows = [(*row, *lacking) for row in table.rows]
    msgspec.convert(table.rows, GenericAlias(list, GenericAlias(tuple, (*front, *rest))))
    for at in map(names.index, table.sizes):
        if not all(map(is_in_range, {row[at] or 0 for row in table.rows})):
            raise ValueError("a size is out of range")


def workload_table(cases: Sequence[CohortSummary], hosts: Mapping[str, KnownHost]) -> WorkloadTable:
    """Of all of one kernel's cohorts."""
    shapes = shapes_of([workload for case in cases for workload in case.workloads])
    table, settings = empty_table(cases, shapes, hosts)
    columns = ([shape.get(name) for shape in shapes] for name in table.parameters)
    parameters = zip(*columns, strict=True) if table.parameters else repeat(())
    rows_by_cohort: list[Sequence[_Row]] = []
    for case, setting in zip(cases, settings, strict=True):
        members = list(islice(parameters, case.weight))
        rows = rows_of(case, table.settings[setting].host, setting)
        values = [outcome.values for outcome in case.outcomes] + [[] for _ in case.absences]
        rivals = [
            [(*shape, name, host, value, *rest) for shape, value in zip_longest(members, figures)]
            for (name, host, _, *rest, _revision), figures in zip(rows, values, strict=True)
        ]
        rows_by_cohort += zip(*rivals, strict=True) if rivals else [()] * case.weight
    # Only shards and Parquet name the revision.
    table.columns.pop()
    table.rows = list(chain.from_iterable(in_published_order(cases, rows_by_cohort)))
    return table


def empty_table(
    cases: Sequence[CohortSummary], shapes: Sequence[Shape], hosts: Mapping[str, KnownHost]
) -> tuple[WorkloadTable, list[int]]:
    """All but the rows, and the number of each case's setting.

    `shapes` must have at least the first workload of each case.
    """
    firsts: dict[object, tuple[int, CohortSummary]] = {}
    baselines: Counter[tuple[int, str]] = Counter()
    workloads: Counter[int] = Counter()
    settings = []
    for case in cases:
        setting, _ = firsts.setdefault(setting_key(case), (len(firsts), case))
        settings.append(setting)
        workloads[setting] += case.weight
        if case.baseline:
            baselines[setting, case.baseline] += case.weight
    usual = {setting: name for (setting, name), _ in reversed(baselines.most_common())}
    names = list(dict.fromkeys(chain.from_iterable(shapes)))
    # Where `shapes_of` adds `inputs`, it is text, whatever else had that name.
    sizes = sizes_of(cases) - {n for shape in shapes for n, v in shape.items() if type(v) is str}
    choices = [name for name in names if name not in sizes]
    table = WorkloadTable(
        schema_version=1,
        parameters=names,
        sizes=[name for name in names if name in sizes],
        labels=_labels(shapes, choices, max(workloads.values())) if sizes else [],
        settings=_settings([cohort for _, cohort in firsts.values()], hosts, usual),
        columns=[*(f"parameter.{name}" if name in _TAKEN else name for name in names), *COLUMNS],
        rows=[],
    )
    return table, settings


def sizes_of(cases: Sequence[CohortSummary]) -> set[str]:
    """The names of the sizes, among the parameters of all of one kernel's cohorts."""
    folded = next((case.alike.sizes for case in cases if case.alike), set())
    names = {name for case in cases for name, _ in case.parameters}
    return size_names(case.parameters for case in cases) | (folded & names)


def setting_key(cohort: CohortSummary) -> tuple[object, ...]:
    """The table has a setting for each of these, in the order in which they first come."""
    return cohort.host_id, cohort.protocol_key, cohort.metric, cohort.outdated


def rows_of(cohort: CohortSummary, host: str, setting: int) -> list[RowData]:
    """One for each outcome, and then for each absence, without the parameters."""
    where = cohort.id if cohort.whole else None, setting
    lead = _lead(cohort)
    rows: list[RowData] = []
    for own in cohort.outcomes:
        doubts = " ".join([*cohort.doubts, *own.doubts, *own.cautions]) or None
        reason = own.wrong_elsewhere if own.value else _short(failure_text(own.status, own.reason))
        judged = own.status, own.place, doubts
        rows.append((own.name, host, own.value, *judged, *where, lead, reason, own.revision))
        lead = None
    for absent in cohort.absences:
        reason = f"Withdrawn: {absent.reason}" if absent.why == "withdrawn" else absent.reason
        unranked = absent.status, "unranked", None
        rows.append((absent.name, host, None, *unranked, *where, None, _short(reason), None))
    return rows


def _lead(cohort: CohortSummary) -> str | None:
    """The cohort's verdict, for its first row."""
    if not cohort.leaders:
        return None
    return "doubted" if cohort.is_undermined or cohort.outcomes[0].doubted else cohort.verdict


def _short(reason: str) -> str:
    return shortened(reason, _REASON_LENGTH)


def _labels(shapes: Sequence[Shape], names: Sequence[str], at_least: int) -> list[str]:
    """Those that only name a workload: a seed, or whatever most workloads have their own of.

    There are `at_least` so many workloads, though `shapes` may show fewer.
    """
    labels: list[str] = []
    workloads = {tuple(shape.items()) for shape in shapes}
    count = max(len(workloads), at_least)
    for name in names:
        values = {value for shape in shapes if (value := shape.get(name)) is not None}
        if name.lower().endswith("seed"):
            labels.append(name)
        elif 2 * len(values) > count and not any(number_type(str(v)) for v in values):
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


def shapes_of(workloads: Sequence[Workload]) -> list[Shape]:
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
