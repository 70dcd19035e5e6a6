"""A kernel's table of workloads, whole or in shards."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np

from site_builder.analysis.cohorts.sizes import VAST, is_in_range
from site_builder.columns import Floats
from site_builder.pick.rows import Row
from site_builder.published.shards import CaseData, ShardIndex, decode_shard, unpack
from site_builder.published.workloads import WorkloadTable

# The rows of each sweep in a shard, by the sweep's number.
Shard = dict[int, list[Row]]


class KernelTable:
    """Choose sweeps by the rows of `table`, and then ask for them `in_full`."""

    def __init__(self, table: WorkloadTable) -> None:
        self.table = table
        # Oldest first. Only shards name revisions.
        self.versions: Sequence[str] = ()

    def in_full(self, rows: list[Row]) -> list[Row]:
        """All the rows of the sweeps that these are of."""
        return rows


class ShardedTable(KernelTable):
    def __init__(self, index: ShardIndex, read_shard: Callable[[int], Shard]) -> None:
        """Raises ValueError unless the index is ours."""
        super().__init__(index)
        self.versions = index.versions
        if sum(sweep.samples for sweep in index.sweeps) != len(index.rows):
            raise ValueError("its rows are not those of its sweeps")
        if any(sweep.shard >= len(index.shards) for sweep in index.sweeps):
            raise ValueError("a sweep is in none of its shards")
        numbers = (repeat(number, sweep.samples) for number, sweep in enumerate(index.sweeps))
        self._sweep_of = dict(zip(index.rows, chain.from_iterable(numbers), strict=True))
        self._sweeps, self._read_shard = index.sweeps, cache(read_shard)

    def in_full(self, rows: list[Row]) -> list[Row]:
        numbers = sorted({self._sweep_of[row] for row in rows})
        sweeps = (self._read_shard(self._sweeps[number].shard)[number] for number in numbers)
        return list(chain.from_iterable(sweeps))


def shard_rows(packed: bytes, index: ShardIndex, number: int) -> Shard:
    """Raises ValueError unless it is the shard that the index has under that number."""
    cases, sizes, (values, _, _) = decode_shard(unpack(packed), len(index.sizes))
    size_cells = dict(zip(index.sizes, map(_sizes, sizes), strict=True))
    value_cells = _cells(values)
    shard: Shard = {}
    workload = row = 0
    for case in cases:
        members = slice(workload, workload + case.workloads)
        rows = slice(row, row + case.workloads * len(case.rows))
        workload, row = members.stop, rows.stop
        parameters = [
            size_cells[name][members] if name in size_cells else [value] * case.workloads
            for name, value in zip(index.parameters, case.parameters, strict=True)
        ]
        shard.setdefault(case.sweep, []).extend(_rows(case, parameters, value_cells[rows]))
    listed = {at: sweep.rows for at, sweep in enumerate(index.sweeps) if sweep.shard == number}
    if listed != {sweep: len(rows) for sweep, rows in shard.items()}:
        raise ValueError("its rows are not those that its index lists")
    return shard


def _rows(case: CaseData, parameters: Sequence[list[Any]], values: list[Any]) -> list[Row]:
    """Workload by workload, as the whole table has them."""
    rivals = []
    for at, (name, host, _, *rest) in enumerate(case.rows):
        own_values = values[at * case.workloads : (at + 1) * case.workloads]
        columns = *parameters, repeat(name), repeat(host), own_values, *map(repeat, rest)
        rivals.append(zip(*columns, strict=False))
    return list(chain.from_iterable(zip(*rivals, strict=True)))


def _cells(numbers: Floats) -> list[float | None]:
    if ((numbers < 1 / VAST) | (numbers > VAST)).any():
        raise ValueError("a value is out of range")
    return [None if math.isnan(number) else number for number in numbers.tolist()]


def _sizes(numbers: Floats) -> list[float | None]:
    distinct, codes = np.unique(numbers, return_inverse=True)
    sizes = list(map(_size, distinct.tolist()))
    return [sizes[code] for code in codes.tolist()]


def _size(number: float) -> float | None:
    if math.isnan(number):
        return None
    if not is_in_range(number):
        raise ValueError("a size is out of range")
    return int(number) if number.is_integer() else number
