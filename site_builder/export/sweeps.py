"""A kernel's table of workloads as columns, in blocks of whole sweeps.

It may have millions of rows, so Python works here only for each case, and NumPy does the rest.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary, Outcome, each_of
from site_builder.columns import Floats
from site_builder.export.sides import is_only_in_shards, side_of
from site_builder.export.workloads import empty_table, rows_of, shapes_of, sizes_of
from site_builder.model import Workload, workload_of
from site_builder.published.shards import CaseData
from site_builder.published.workloads import WorkloadTable

# Smaller sweeps share a block, so that there are few files.
_ROWS_IN_A_BLOCK = 16_000


class Case(NamedTuple):
    summary: CohortSummary
    data: CaseData


class Block(NamedTuple):
    cases: list[Case]
    # As `encode_shard` takes them.
    sizes: Floats

    def figures(self) -> Floats:
        """Lines of values, lower bounds and upper bounds, in the order of `encode_shard`."""
        parts = []
        for summary, data in self.cases:
            parts += [_figures(outcome, data.workloads) for outcome in summary.outcomes]
            parts += [_no_figures(data.workloads) for _ in summary.absences]
        return np.array([np.concatenate(line) for line in zip(*parts, strict=True)])


class Sweeps(NamedTuple):
    # It has no rows.
    table: WorkloadTable
    blocks: list[Block]


def is_swept(cases: Sequence[CohortSummary]) -> bool:
    """Whether one of the kernel's sizes has several values."""
    pairs = {pair for case in cases for pair in case.parameters}
    sizes = sizes_of(cases)
    values = [name for name, _ in pairs if name in sizes]
    return len(values) > len(sizes) or bool(sizes and any(case.weight > 1 for case in cases))


def sweeps_of(cases: Sequence[CohortSummary], hosts: Mapping[str, KnownHost]) -> Sweeps:
    has_sides = is_only_in_shards(cases)
    if has_sides:
        # Where sizes are not all that tells a set's workloads apart, each must be on its own.
        cases = [one for case in cases for one in (each_of([case]) if _identity(case) else [case])]
    sweeps = _laid_out(cases, hosts, has_sides=has_sides)
    if any(_has_twins(block, sweeps.table) for block in sweeps.blocks):
        return _laid_out(each_of(cases), hosts, has_sides=has_sides)
    return sweeps


def _identity(case: CohortSummary) -> tuple[str, str] | None:
    is_described = case.parameters and workload_of(dict(case.parameters)).key == case.workload_key
    return None if is_described else (case.workload_key, case.workload)


def _laid_out(
    summaries: Sequence[CohortSummary], hosts: Mapping[str, KnownHost], *, has_sides: bool
) -> Sweeps:
    shapes = shapes_of([Workload(s.workload_key, s.workload, s.parameters) for s in summaries])
    table, settings = empty_table(summaries, shapes, hosts)
    choices = [name for name in table.parameters if name not in (*table.sizes, *table.labels)]
    members = defaultdict(list)
    for summary, shape, setting in zip(summaries, shapes, settings, strict=True):
        if summary.outcomes or summary.absences:
            form = *map(shape.get, choices), *map(shape.__contains__, table.sizes)
            members[setting, form].append((summary, shape))
    sweeps = []
    for number, (setting, form) in enumerate(sorted(members, key=lambda key: key[0])):
        host, cases = table.settings[setting].host, []
        for summary, shape in members[setting, form]:
            parameters = list(map(shape.get, table.parameters))
            data = CaseData(number, summary.weight, parameters, rows_of(summary, host, setting))
            if has_sides:
                data.sides = [side_of(outcome, summary) for outcome in summary.outcomes]
                data.identity = _identity(summary)
            cases.append(Case(summary, data))
        sweeps.append(cases)
    return Sweeps(table, [Block(cases, _sizes(cases, table)) for cases in _packed(sweeps)])


def row_count(cases: Sequence[Case]) -> int:
    return sum([case.data.workloads * len(case.data.rows) for case in cases])


def _packed(sweeps: Sequence[list[Case]]) -> Iterator[list[Case]]:
    block: list[Case] = []
    room = _ROWS_IN_A_BLOCK
    for cases in sweeps:
        rows = row_count(cases)
        if block and rows > room:
            yield block
            block, room = [], _ROWS_IN_A_BLOCK
        block += cases
        room -= rows
    if block:
        yield block


def _sizes(cases: Sequence[Case], table: WorkloadTable) -> Floats:
    places = [table.parameters.index(name) for name in table.sizes]
    firsts = np.array([[case.data.parameters[at] for case in cases] for at in places], float)
    weights = [case.data.workloads for case in cases]
    sizes = np.repeat(firsts.reshape(len(places), len(cases)), weights, axis=1)
    line_of = {name: line for line, name in enumerate(table.sizes)}
    start = 0
    for summary, _ in cases:
        if summary.weight > 1:
            names = [name for name, _ in summary.parameters if name in line_of]
            for name, column in summary.sizes(names).items():
                sizes[line_of[name], start : start + summary.weight] = column
        start += summary.weight
    return sizes


def _has_twins(block: Block, table: WorkloadTable) -> bool:
    """Whether two workloads of a sweep have the same parameters, as those with other inputs may."""
    weights = [case.data.workloads for case in block.cases]
    if max(weights) == 1:
        return False
    labels = [table.parameters.index(name) for name in table.labels]
    forms = [(data.sweep, *(data.parameters[at] for at in labels)) for _, data in block.cases]
    numbers = {form: number for number, form in enumerate(forms)}
    keys = np.vstack([np.nan_to_num(block.sizes), np.repeat([numbers[f] for f in forms], weights)])
    in_order = keys[:, np.lexsort(keys)]
    return bool((in_order[:, 1:] == in_order[:, :-1]).all(axis=0).any())


_Figures = tuple[Floats, Floats, Floats] | tuple[list[float], list[float], list[float]]


def _figures(outcome: Outcome, workloads: int) -> _Figures:
    if not outcome.value or not outcome.bounds:
        return _no_figures(workloads)
    if every := outcome.figures:
        return every.value, every.low, every.high
    return [outcome.value], [outcome.bounds[0]], [outcome.bounds[1]]


def _no_figures(workloads: int) -> _Figures:
    absent = np.full(workloads, np.nan)
    return absent, absent, absent
