"""Groups runs by what they share: kernel, workload, host, protocol and metric."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from site_builder.analysis.cohorts.cohort_table import Cohorts, CohortTable
from site_builder.analysis.cohorts.run_ids import distinct, with_runs
from site_builder.analysis.cohorts.sizes import order_of_size
from site_builder.analysis.inventory.hosts import Spelling, most_detailed
from site_builder.analysis.inventory.kernel_runs import Batch
from site_builder.analysis.inventory.result_table import ResultTable, Setting
from site_builder.columns import (
    Coded,
    Groups,
    Ints,
    Mask,
    any_in,
    by_lineup,
    by_lineup_of,
    combined,
    grouped,
    in_order,
    sorted_by,
)
from site_builder.identity import natural_key
from site_builder.model import Details, Metric, Run
from site_builder.units import unit_scale

_ROLE_ORDER = {"primary": 0, "secondary": 1, "setup": 2}


def in_cohorts(batch: Batch, by_size: Mask) -> CohortTable:
    """`by_size` marks the kernels whose workloads go in order of size, and not of label."""
    table = _in_shared_units(_without_wrong_output(distinct(batch.table.unfolded())))
    groups = _rivals(table, table.setting.map(lambda setting: setting.metric))
    places = {kernel.id: place for place, kernel in enumerate(batch.kernels)}
    kernel_id = table.kernel_id[groups.first_rows]
    protocol = table.setting.map(lambda setting: setting.protocol)
    workload = table.runs.workload
    cohorts = Cohorts(
        kernel=kernel_id.order(places.__getitem__),
        kernel_id=kernel_id,
        workload=workload[_most_detailed(groups, workload.grid.codes, workload.at)],
        setting=combined(
            lambda own, spelt: replace(own, protocol=spelt),
            table.setting[groups.first_rows],
            protocol[_most_detailed(groups, protocol.codes, protocol.at)],
        ),
        is_timed=any_in(groups.of_row, table.runs.is_timed, len(groups.first_rows)),
    )
    order = _published_order(cohorts, by_size[cohorts.kernel])
    cohort = in_order(order)[groups.of_row]
    rows = in_order(cohort)
    table, cohort = table[rows], cohort[rows]
    ordered = Cohorts._make(column[order] for column in cohorts)
    return CohortTable(batch.kernels, table, cohort, _names(table, cohort), ordered)


def _rivals(table: ResultTable, metric: Coded[Metric]) -> Groups:
    where = table.setting.map(lambda setting: (setting.host, setting.protocol.key))
    return grouped(table.kernel_id, table.runs.workload_key, where, metric)


def _without_wrong_output(table: ResultTable) -> ResultTable:
    """A run fails if another of that code failed a check. After a gross error its time is shown."""
    rows = np.flatnonzero(table.fault.where(lambda fault: fault and fault.status != "passed"))
    if not len(rows):
        return table
    failed = [
        replace(run, status=fault.status, reason=fault.reason, measurement=None)
        for run, fault in zip(table.runs.at(rows), table.fault.at(rows), strict=True)
        if fault
    ]
    return with_runs(table, rows, failed)


def _in_shared_units(table: ResultTable) -> ResultTable:
    """GFLOPS join TFLOPS, where rivals have both."""
    metric = table.setting.map(lambda setting: setting.metric)
    quantity = metric.map(unprefixed)
    if len(quantity.values) == len(metric.values):
        return table
    shared = by_lineup(_with_largest_prefix, metric, _rivals(table, quantity).of_row)
    setting = combined(lambda own, its: replace(own, metric=its), table.setting, shared)
    differs = combined(lambda own, its: own.unit != its.unit, table.runs.metric, shared).where()
    rows = np.flatnonzero(differs & table.runs.is_timed)
    converted = list(map(_converted, table.runs.at(rows), shared.at(rows)))
    return dataclasses.replace(with_runs(table, rows, converted), setting=setting)


def unprefixed(metric: Metric) -> Metric:
    return metric if metric.unit == "ns" else replace(metric, unit=unit_scale(metric.unit)[0])


def _with_largest_prefix(metrics: list[Metric]) -> list[Metric]:
    return [max(metrics, key=lambda metric: unit_scale(metric.unit)[1])] * len(metrics)


def _converted(run: Run, metric: Metric) -> Run:
    factor = unit_scale(run.metric.unit)[1] / unit_scale(metric.unit)[1]
    figures = run.measurement and run.measurement.scaled(factor)
    return replace(run, metric=metric, measurement=figures)


def _most_detailed(
    groups: Groups, spelling: Ints, described: Callable[[Ints], list[Spelling]]
) -> Ints:
    """For each group, the row whose description says most. `spelling` tells those apart."""
    chosen = groups.first_rows.copy()
    in_doubt = np.flatnonzero(groups.beside(spelling != spelling[chosen][groups.of_row]))
    rows = in_doubt[grouped(groups.of_row[in_doubt], spelling[in_doubt]).first_rows]
    # A group's rows have the same sizes, so one group answers for all that have its spellings.
    is_chosen = by_lineup_of(
        lambda spellings: [own == most_detailed(spellings) for own in spellings],
        spelling[rows],
        lambda asked: described(rows[asked]),
        groups.of_row[rows],
    ).where()
    chosen[groups.of_row[rows[is_chosen]]] = rows[is_chosen]
    return chosen


def _published_order(cohorts: Cohorts, by_size: Mask) -> Ints:
    workload = np.empty(len(by_size), np.intp)
    by_label = cohorts.workload[~by_size].made()
    workload[by_size] = order_of_size(cohorts.workload[by_size])
    workload[~by_size] = by_label.order(lambda own: natural_key(own.label))
    setting = cohorts.setting.order(_order_of_setting)
    # Workloads that differ only in a token share a label.
    return sorted_by([cohorts.kernel, setting, workload], cohorts.ids)


def _order_of_setting(setting: Setting) -> tuple[object, ...]:
    metric = setting.metric
    return (
        metric.role == "setup",
        setting.host.order,
        (_ROLE_ORDER[metric.role], metric.name, metric.statistic, metric.unit),
        (setting.protocol.name, setting.protocol.key),
    )


def _names(table: ResultTable, cohort: Ints) -> Coded[str]:
    given = table.runs.details.map(_given_implementation)
    if not any(given.values):
        return table.runs.implementation
    pairs = combined(lambda *pair: pair, table.runs.implementation, given)
    return by_lineup(_distinct_names, pairs, cohort)


def _given_implementation(details: Details) -> str:
    return details.given_ids.implementation if details.given_ids else ""


def _distinct_names(entrants: Sequence[tuple[str, str]]) -> list[str]:
    """Where a source gives ids, they decide what is one implementation, and names follow."""
    names: dict[str, str] = {}
    for name, given in entrants:
        if given:
            names[given] = min(name, names.get(given, name))
    namesakes = defaultdict(list)
    for given, name in names.items():
        namesakes[name].append(given)
    for name, ids in namesakes.items():
        for given in ids if len(ids) > 1 else ():
            names[given] = f"{name} @{given.rpartition(':')[2][:8]}"
    return [names.get(given, name) for name, given in entrants]
