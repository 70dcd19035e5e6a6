"""Which results the publisher's decisions are about."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.run_table import RunTable
from site_builder.columns import Coded, Groups, combined, grouped
from site_builder.config import Decision, literal_glob, name_matches
from site_builder.model import Details, Kernel, Run


class DecisionsByKernel:
    """Finds a kernel's decisions, without a pass over all of them for each kernel."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self._decisions = decisions
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._by_glob: list[int] = []
        for number, decision in enumerate(decisions):
            if decision.kernel and literal_glob(decision.kernel) == decision.kernel:
                self._by_name[decision.kernel.casefold()].append(number)
            else:
                self._by_glob.append(number)

    def of(self, kernel: Kernel) -> list[Decision]:
        """In the order of site.toml."""
        if not self._decisions:
            return []
        names = kernel.name, kernel.id
        numbers = {number for name in names for number in self._by_name.get(name.casefold(), ())}
        numbers.update(n for n in self._by_glob if _fits(self._decisions[n].kernel, *names))
        return [self._decisions[number] for number in sorted(numbers)]


def selects(decision: Decision, run: Run, host: KnownHost) -> bool:
    """By all but its kernel and revision."""
    return (
        _fits(decision.implementation, run.implementation)
        and _fits(decision.host, host.label, host.hardware.name)
        and _selects_workload(decision, run.workload.label)
    )


def names_workloads(decision: Decision) -> bool:
    return bool(decision.workload or decision.slowdowns)


def _selects_workload(decision: Decision, label: str) -> bool:
    is_listed = not decision.slowdowns or bool(decision.slowdown_at(label))
    return is_listed and _fits_workload(decision.workload or "", label)


def _fits_workload(wanted: str, label: str) -> bool:
    if _fits(wanted, label):
        return True
    parts = label.replace(" ", "").split(",")
    return all(_fits(part, *parts) for part in wanted.replace(" ", "").split(","))


def _fits(glob: str | None, *names: str) -> bool:
    return not glob or any(name_matches(glob, name) for name in names)


def is_about(decision: Decision, run: Run, host: KnownHost) -> bool:
    at_revision = not decision.revision or any(map(run.is_at, decision.revision_names))
    return at_revision and selects(decision, run, host)


def bears_on(decision: Decision, run: Run, host: KnownHost) -> bool:
    """An accepted commit that was never timed bears on the later ones that were."""
    if decision.is_held_by(run.revision_name):
        return selects(decision, run, host)
    return is_about(decision, run, host)


def with_withdrawals(
    runs: RunTable, hosts: Coded[KnownHost], decisions: DecisionsByKernel
) -> RunTable:
    withdrawing = runs.kernel.map(
        lambda kernel: tuple([decision for decision in decisions.of(kernel) if decision.withdraw])
    )
    if not any(withdrawing.values):
        return runs
    cases = _told_apart_by(set().union(*withdrawing.values), runs, hosts)
    asked = withdrawing.where()[cases.first_rows]
    rows = cases.first_rows[asked]
    reasons = [
        next((d.withdraw for d in reversed(own) if is_about(d, run, host)), None)
        for own, run, host in zip(withdrawing.at(rows), runs.at(rows), hosts.at(rows), strict=True)
    ]
    reason = Coded.of(reasons).spread(asked, len(asked), None)[cases.of_row]
    return dataclasses.replace(runs, details=combined(_withdrawn, runs.details, reason))


def _withdrawn(details: Details, reason: str | None) -> Details:
    return replace(details, withdrawn=reason) if reason else details


def decisions_in_use(
    decisions: Sequence[Decision], runs: RunTable, hosts: Coded[KnownHost], rows: slice
) -> list[Decision]:
    """Those that bear on the run in any of these rows."""
    cases = rows.start + _told_apart_by(decisions, runs, hosts, rows).first_rows
    pairs = list(zip(runs.at(cases), hosts.at(cases), strict=True))
    return [d for d in decisions if any(bears_on(d, run, host) for run, host in pairs)]


def _told_apart_by(
    decisions: Collection[Decision],
    runs: RunTable,
    hosts: Coded[KnownHost],
    rows: slice = slice(None),
) -> Groups:
    """Rows of which each of these decisions says the same."""
    named = runs.kernel, runs.implementation, runs.revision, runs.tags, hosts
    columns = [column.codes[rows] for column in named]
    if naming := list(filter(names_workloads, decisions)):
        label = runs.workload[rows].made().map(lambda workload: workload.label)
        selected = label.map(lambda own: tuple([_selects_workload(d, own) for d in naming]))
        columns.append(selected.codes)
    return grouped(*columns)


def threshold_for(decisions: Sequence[Decision], run: Run, host: KnownHost) -> Decision | None:
    """The last that selects it, as with rules."""
    return next((d for d in reversed(decisions) if d.threshold and selects(d, run, host)), None)
