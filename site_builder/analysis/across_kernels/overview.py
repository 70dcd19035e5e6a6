"""The kernels' summaries, arranged by host, hardware and implementation."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from site_builder.analysis.across_kernels.events import Event, events_of, revisions_in
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.kernel_runs import Inventory
from site_builder.analysis.scoreboard.majority import Majority, majority
from site_builder.analysis.scoreboard.result_sets import (
    AcrossLabel,
    ResultSet,
    SetKey,
    across_label,
    result_sets,
)
from site_builder.analysis.summaries import (
    CohortSummary,
    DatedRevision,
    KernelSummary,
    TimelineSummary,
    count_of,
)
from site_builder.config import Config
from site_builder.identity import natural_key
from site_builder.model import Credit, Facts, Hardware
from site_builder.model.hardware import VENDOR_NAMES


class HardwareTotals(NamedTuple):
    hardware: Hardware
    vendor: str
    hosts: list[KnownHost]
    kernels: int
    runs: int
    failures: int
    credits: list[Credit]


class Family(NamedTuple):
    """The variants of one model, such as the H100's."""

    name: str
    vendor: str
    variants: list[HardwareTotals]

    @property
    def runs(self) -> int:
        return sum(total.runs for total in self.variants)


def vendor_name(model: Hardware) -> str:
    return VENDOR_NAMES.get(model.vendor or "", model.vendor or "Other")


class Overview:
    """Each arrangement is made when first asked for, so a preview pays only for its open page."""

    def __init__(self, inventory: Inventory, kernels: list[KernelSummary], config: Config) -> None:
        self.inventory, self.kernels, self.config = inventory, kernels, config
        # A host whose every run was merged into another's has nothing left to show.
        used = {host_id for kernel in kernels for host_id in kernel.runs}
        self.hosts = {host.id: host for host in inventory.hosts if host.id in used}
        self._sets: dict[str, list[ResultSet]] = {}

    @cached_property
    def timelines(self) -> list[TimelineSummary]:
        return [timeline for kernel in self.kernels for timeline in kernel.timelines]

    @cached_property
    def revisions(self) -> dict[str, DatedRevision]:
        return revisions_in(self.kernels)

    @cached_property
    def cohorts_by_host(self) -> dict[str, list[CohortSummary]]:
        """One may stand for many."""
        by_host: dict[str, list[CohortSummary]] = defaultdict(list)
        for kernel in self.kernels:
            for case in kernel.cases:
                by_host[case.host_id].append(case)
        return by_host

    @cached_property
    def hardware(self) -> dict[str, HardwareTotals]:
        """By id, in order of vendor, family and variant."""
        runs: Counter[str] = Counter()
        failures: Counter[str] = Counter()
        kernels: Counter[str] = Counter()
        credits: dict[str, set[Credit]] = defaultdict(set)
        for kernel in self.kernels:
            models = set()
            for host_id, count in kernel.runs.items():
                models.add(model := self.hosts[host_id].hardware.id)
                runs[model] += count
                failures[model] += kernel.failures[host_id]
                credits[model].update(kernel.credits[host_id])
            kernels.update(models)
        hosts = defaultdict(list)
        for host in self.hosts.values():
            hosts[host.hardware.id].append(host)
        totals = [
            HardwareTotals(
                hardware=model,
                vendor=vendor_name(model),
                hosts=hosts[model.id],
                kernels=kernels[model.id],
                runs=runs[model.id],
                failures=failures[model.id],
                credits=sorted(credits[model.id], key=repr),
            )
            for model in self.inventory.hardware
        ]
        by_vendor: Counter[str] = Counter()
        for total in totals:
            by_vendor[total.vendor] += total.runs if total.hardware.vendor else 0
        totals.sort(
            key=lambda t: (-by_vendor[t.vendor], t.vendor, natural_key(t.hardware.family or "~"))
        )
        return {total.hardware.id: total for total in totals}

    @cached_property
    def events(self) -> Sequence[Event]:
        return events_of(self.kernels)

    @cached_property
    def families(self) -> list[Family]:
        """Those with the most kernels first. Hardware that is not known belongs to none."""
        variants = defaultdict(list)
        for total in self.hardware.values():
            if total.hardware.family:
                variants[total.vendor, total.hardware.family].append(total)
        found = [Family(name, vendor, own) for (vendor, name), own in variants.items()]
        return sorted(found, key=lambda f: (-max(own.kernels for own in f.variants), -f.runs))

    def family_of(self, model: Hardware) -> Family | None:
        return self._families.get(model.id)

    def machines(self, hardware_id: str) -> list[list[KnownHost]]:
        """Each machine's hosts, newest software first. The most measured machine is first."""
        hosts = defaultdict(list)
        for host in self.hardware[hardware_id].hosts:
            hosts[host.label].append(host)
        machines = [sorted(own, key=self._age) for own in hosts.values()]
        return sorted(machines, key=lambda own: self._breadth(own[0]), reverse=True)

    def result_sets(self, host: KnownHost) -> list[ResultSet]:
        if host.id not in self._sets:
            wider = self._mixed_labels[host.label, host.software] if host.mixed_hardware else {}
            self._sets[host.id] = result_sets(host, self.cohorts_by_host[host.id], wider)
        return self._sets[host.id]

    def majority_on(self, hardware: Iterable[HardwareTotals]) -> Majority:
        machines = (hosts for total in hardware for hosts in self.machines(total.hardware.id))
        return majority(self.result_sets(host)[0] for hosts in machines for host in hosts)

    def majority_in(self, suite: str, kernels: Iterable[KernelSummary]) -> Majority:
        hosts = [self.hosts[key] for key in sorted({key for k in kernels for key in k.runs})]
        sets = (results.of_suite(suite) for host in hosts for results in self.result_sets(host))
        return majority(results for results in sets if results.cohorts)

    def sets_with(self, implementation: str) -> list[ResultSet]:
        """Those in which it counts."""
        return self._sets_by_implementation.get(implementation, [])

    def _age(self, host: KnownHost) -> tuple[bool, float]:
        outdated = any(cohort.outdated for cohort in self.cohorts_by_host[host.id])
        return outdated, -self._last_run.get(host.id, -math.inf)

    def _breadth(self, host: KnownHost) -> tuple[int, int]:
        cohorts = self.cohorts_by_host[host.id]
        return len({cohort.kernel_id for cohort in cohorts if cohort.lead}), count_of(cohorts)

    @cached_property
    def _last_run(self) -> dict[str, float]:
        found: dict[str, float] = {}
        for kernel in self.kernels:
            for host_id, date in kernel.last_run.items():
                found[host_id] = max(found.get(host_id, -math.inf), date.timestamp())
        return found

    @cached_property
    def _families(self) -> dict[str, Family]:
        return {total.hardware.id: family for family in self.families for total in family.variants}

    @cached_property
    def _mixed_labels(self) -> dict[tuple[str, Facts], dict[SetKey, AcrossLabel]]:
        cohorts: dict[tuple[str, Facts], list[CohortSummary]] = defaultdict(list)
        for host in self.hosts.values():
            if host.mixed_hardware:
                cohorts[host.label, host.software] += self.cohorts_by_host[host.id]
        return {
            label: across_label(self.hosts[own[0].host_id], own) for label, own in cohorts.items()
        }

    @cached_property
    def _sets_by_implementation(self) -> dict[str, list[ResultSet]]:
        found = defaultdict(list)
        for host in self.hosts.values():
            for own in self.result_sets(host):
                for name in own.entries:
                    found[name].append(own)
        return found
