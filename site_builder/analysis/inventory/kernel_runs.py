"""What can be known only from all runs at once: the hosts, the hardware and the kernels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import Struct

from site_builder.analysis.inventory.aliases import idle_aliases, renamed
from site_builder.analysis.inventory.decisions import (
    DecisionsByKernel,
    decisions_in_use,
    with_withdrawals,
)
from site_builder.analysis.inventory.failures import with_failures_placed
from site_builder.analysis.inventory.folding import may_stay_folded
from site_builder.analysis.inventory.hosts import Aliases, KnownHost, most_detailed, settle_hosts
from site_builder.analysis.inventory.result_table import ResultTable, Setting
from site_builder.analysis.inventory.run_table import RunTable
from site_builder.analysis.inventory.sittings import sittings_of
from site_builder.analysis.inventory.subjects import with_one_subject_each
from site_builder.analysis.inventory.workloads import Workloads
from site_builder.analysis.inventory.wrong_output import faults_of
from site_builder.columns import Coded, Ints, combined, grouped, parts_of, stretches, values_in
from site_builder.config import Config, Decision
from site_builder.identity import natural_key
from site_builder.model import Credit, Hardware, Kernel, Run
from site_builder.workers import in_batches

Value = TypeVar("Value")

_RUNS_IN_A_BATCH = 10_000


class KernelRuns(Struct, frozen=True, gc=False):
    """What is known of a kernel before it is analysed."""

    id: str
    kernel: Kernel
    # Its rows of the inventory's table.
    rows: range
    run_count: int
    # The implementations that ran in each setting.
    lineups: dict[Setting, set[str]]
    hardware: list[str]
    implementations: list[str]
    # Each once for each way in which it is written. The count is of those that have a label.
    workloads: Workloads
    workload_count: int
    # Those whose `kernel` selects it, and those of them that bear on any of its runs.
    decisions: list[Decision]
    decisions_in_use: list[Decision]


class Batch(NamedTuple):
    """Some kernels with their rows, in the same order: all that their analysis needs."""

    kernels: Sequence[KernelRuns]
    table: ResultTable

    def by_machine(self) -> list["Batch"]:
        """Each can be judged alone, unless runs elsewhere decide which branch is followed."""
        table = self.table
        if len(list(filter(None, table.runs.branch.values))) > 1:
            return [self]
        hosts = table.setting.map(lambda setting: setting.host)
        in_order = sorted(hosts.values, key=lambda host: host.order)
        labels = {label: at for at, label in enumerate({host.label: None for host in in_order})}
        machine = hosts.order(lambda host: labels[host.label])
        rows = np.arange(len(table))
        return [Batch(self.kernels, table[of_one]) for of_one in parts_of(machine, rows)]


@dataclass(frozen=True)
class Inventory:
    table: ResultTable
    kernels: list[KernelRuns]
    hosts: list[KnownHost]
    hardware: list[Hardware]
    # Those measured on more than one kernel.
    spanning_implementations: list[str]
    credits: list[Credit]
    # The runs that win nothing until a tolerance allows their error.
    erring: list[Run]
    # Keys of `[hosts]` that match no host.
    unused_aliases: list[str]
    # The new id of each kernel that an alias renamed, by its old one.
    moved: dict[str, str]
    # The table and key of each such alias that matches no name.
    idle_renames: list[tuple[str, str]]

    @cached_property
    def run_count(self) -> int:
        return sum(kernel.run_count for kernel in self.kernels)

    def batches(self, kernels: Sequence[KernelRuns]) -> list[Batch]:
        """Array code costs much the same for one small kernel as for hundreds."""
        shares = in_batches(kernels, lambda kernel: kernel.run_count, _RUNS_IN_A_BATCH)
        return list(map(self.batch, shares))

    def batch(self, kernels: Sequence[KernelRuns]) -> Batch:
        rows = np.concatenate([np.arange(own.rows.start, own.rows.stop) for own in kernels])
        return Batch(kernels, self.table[rows])

    def by_kernel(self, column: Coded[Value]) -> list[list[Value]]:
        """For each kernel, the distinct values that a column of the table has in its rows."""
        return values_in(grouped(self.table.kernel_id).of_row, column, len(self.kernels))

    @cached_property
    def has_history(self) -> bool:
        """Whether anything was measured at two times."""
        table, runs = self.table, self.table.runs
        when = combined(lambda date, revision: date or revision, runs.observed_at, runs.revision)
        machine = table.setting.map(lambda setting: setting.host.machine)
        series = grouped(table.kernel_id, runs.implementation, runs.rough_key, machine, runs.metric)
        dated = when.where()
        occasions = grouped(series.of_row[dated], when[dated]).first_rows
        return len(occasions) > len(grouped(series.of_row[dated]).first_rows)


def take_inventory(given: Iterable[Run], config: Config) -> Inventory:
    runs = with_one_subject_each(RunTable.of(given))
    idle = idle_aliases(runs, config)
    runs, moved = renamed(runs, config)
    aliases, decisions = Aliases(config), DecisionsByKernel(config.decision)
    hosts = settle_hosts(runs, aliases, config)
    runs, source = runs.unfolded(~may_stay_folded(runs, hosts, decisions))
    hosts = hosts[source]
    runs = with_withdrawals(runs, hosts, decisions)
    kernel = _one_spelling(runs.kernel)
    table, erring = _results(runs, kernel, hosts)
    place = kernel.order(lambda own: (natural_key(own.name), natural_key(own.detail), own.id))
    order = np.argsort(place, kind="stable")
    table = table[order]
    kernels = _kernels(table, kernel[order], place[order], decisions)
    used = sorted({setting.host for setting in table.setting.values}, key=lambda host: host.order)
    ids = set(table.kernel_id.values)
    return Inventory(
        table=table,
        kernels=kernels,
        hosts=used,
        hardware=list({host.hardware: None for host in used}),
        spanning_implementations=_on_several(kernels),
        credits=sorted({own.credit for own in runs.origin.values if own.credit}, key=repr),
        erring=erring,
        unused_aliases=[key for key in config.hosts if key not in aliases.used],
        moved={old: new for old, new in moved.items() if old not in ids},
        idle_renames=idle,
    )


def _one_spelling(kernel: Coded[Kernel]) -> Coded[Kernel]:
    spellings: dict[str, list[Kernel]] = defaultdict(list)
    for spelling in kernel.values:
        spellings[spelling.id].append(spelling)
    chosen = {one: most_detailed(same) for same in spellings.values() for one in same}
    return kernel.map(chosen.__getitem__)


def _results(
    runs: RunTable, kernel: Coded[Kernel], hosts: Coded[KnownHost]
) -> tuple[ResultTable, list[Run]]:
    """With the runs that erred grossly."""
    sitting = sittings_of(runs, hosts.map(lambda host: host.label))
    stated = combined(Setting, hosts, runs.protocol, runs.metric)
    setting = with_failures_placed(stated, runs, sitting)
    fault, erring = faults_of(runs, kernel.codes, setting, sitting)
    table = ResultTable(
        runs=runs,
        kernel_id=kernel.map(lambda own: own.id),
        setting=setting,
        sitting=sitting,
        fault=fault,
        origins=runs.origin.map(lambda origin: (origin,)),
        settled_id=Coded.filled("", len(runs)),
        aliases=Coded.filled((), len(runs)),
    )
    return table, erring


def _kernels(
    table: ResultTable, kernel: Coded[Kernel], place: Ints, decisions: DecisionsByKernel
) -> list[KernelRuns]:
    """`place` numbers the kernels, in the order of their rows."""
    runs, count = table.runs, len(kernel.values)
    entrant = combined(lambda *pair: pair, table.setting, runs.implementation)
    hosts = table.setting.map(lambda setting: setting.host)
    run_counts = np.bincount(place, runs.weights).astype(np.intp).tolist()
    kernels = []
    for rows, run_count, entrants, (workloads, workload_count) in zip(
        stretches(place),
        run_counts,
        values_in(place, entrant, count),
        _workloads(runs, place),
        strict=True,
    ):
        lineups = defaultdict(set)
        for setting, name in entrants:
            lineups[setting].add(name)
        own = kernel.of_row(rows.start)
        about_it = decisions.of(own)
        kernels.append(
            KernelRuns(
                id=table.kernel_id.of_row(rows.start),
                kernel=own,
                rows=range(rows.start, rows.stop),
                run_count=run_count,
                lineups=dict(lineups),
                hardware=sorted({setting.host.hardware.id for setting in lineups}),
                implementations=sorted({name for _, name in entrants}),
                workloads=workloads,
                workload_count=workload_count,
                decisions=about_it,
                decisions_in_use=about_it and decisions_in_use(about_it, runs, hosts, rows),
            )
        )
    return kernels


def _workloads(runs: RunTable, place: Ints) -> Iterator[tuple[Workloads, int]]:
    """Each kernel's, and how many of them have a label."""
    workloads, source = runs.every_workload()
    order = np.argsort(place[source], kind="stable")
    distinct = order[grouped(place[source[order]], workloads[order].spellings().of_row).first_rows]
    workloads, place = workloads[distinct], place[source[distinct]]
    counted = grouped(place, workloads.key).first_rows
    has_label = workloads.like(lambda like: bool(like.label)).where()
    counts = np.bincount(place[counted], has_label[counted]).astype(np.intp).tolist()
    return zip((workloads[rows] for rows in stretches(place)), counts, strict=True)


def _on_several(kernels: list[KernelRuns]) -> list[str]:
    spans = Counter(name for kernel in kernels for name in kernel.implementations)
    return sorted((name for name, count in spans.items() if count > 1), key=natural_key)
