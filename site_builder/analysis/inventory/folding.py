"""Which kernels' sweeps stay folded until they are judged, so that they never share memory.

A row for each of 24 million runs would take gigabytes, and the inventory seldom needs them.
"""

import numpy as np

from site_builder.analysis.inventory.decisions import DecisionsByKernel, names_workloads
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.run_table import RunTable
from site_builder.analysis.inventory.wrong_output import may_be_wrong
from site_builder.columns import Coded, Mask, grouped

# More than any batch holds, so that such a kernel is judged by itself.
_LEAST_FOLDED = 20_000


def may_stay_folded(runs: RunTable, hosts: Coded[KnownHost], decisions: DecisionsByKernel) -> Mask:
    """The rows of large kernels, unless something there must be settled workload by workload."""
    kernels = grouped(runs.kernel.map(lambda kernel: kernel.id))
    is_large = np.bincount(kernels.of_row, runs.weights)[kernels.of_row] >= _LEAST_FOLDED
    if not is_large.any():
        return is_large
    is_named = runs.kernel.where(lambda kernel: any(map(names_workloads, decisions.of(kernel))))
    needs_rows = is_named | may_be_wrong(runs) | _has_several_homes(runs, hosts)
    stays: Mask = is_large & ~kernels.beside(needs_rows)
    return stays


def _has_several_homes(runs: RunTable, hosts: Coded[KnownHost]) -> Mask:
    """The failures whose setting depends on what passed on their own workload."""
    role = runs.metric.map(lambda metric: metric.role)
    places = grouped(runs.kernel, hosts.map(lambda host: host.label), role)
    settings = grouped(places.of_row, hosts, runs.protocol, runs.metric, runs.is_timed).first_rows
    homes = places.of_row[settings[runs.is_timed[settings]]]
    has_several: Mask = np.bincount(homes, minlength=len(places.first_rows))[places.of_row] > 1
    return has_several & ~runs.is_timed
