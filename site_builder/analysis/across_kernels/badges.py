"""Which results each of site.toml's `badges` is about."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.kernel_runs import Inventory
from site_builder.analysis.inventory.workloads import Workloads
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.suites import comparable, suite_boards
from site_builder.analysis.summaries import CohortSummary, count_of, each_of
from site_builder.columns import Mask
from site_builder.config import BadgeTable, Config, Project
from site_builder.diagnostics import Diagnostic, Level
from site_builder.identity import page_id, slug
from site_builder.model import hardware_named
from site_builder.units import counted, listed

_LONGEST_SLUG = 100
_LONGEST_GROUP = 20


class Subject(NamedTuple):
    """One kernel's cohorts on one host, or standings there. With neither, nothing matched."""

    name: str
    host: KnownHost | None = None
    cohorts: Sequence[CohortSummary] = ()
    board: Board | None = None


class Kernels:
    """Finds the kernels that a badge names, without a pass over all of them for each badge."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._named: dict[str, list[int]] = defaultdict(list)
        for place, own in enumerate(inventory.kernels):
            for name in {name.casefold() for name in (own.kernel.name, own.kernel.key, own.id)}:
                self._named[name].append(place)

    def places(self, wanted: BadgeTable) -> list[int]:
        kernels = self._inventory.kernels
        named = (
            self._named.get(wanted.kernel.casefold(), []) if wanted.kernel else range(len(kernels))
        )
        return [place for place in named if _is(wanted.suite, kernels[place].kernel.suite)]

    def table_of(self, entry: str | BadgeTable) -> BadgeTable:
        """A bare name is a kernel's, or failing that a suite's, a host's or a device's."""
        if isinstance(entry, BadgeTable):
            return entry
        for wanted in (BadgeTable(kernel=entry), BadgeTable(suite=entry)):
            if self.places(wanted):
                return wanted
        on_host = BadgeTable(host=entry)
        is_label = any(_is_host(on_host, host) for host in self._inventory.hosts)
        return on_host if is_label else BadgeTable(hardware=entry)


def wanted_badges(config: Config, inventory: Inventory) -> dict[str, tuple[BadgeTable, list[int]]]:
    """With its kernels' places, by the name of its files, which depends on site.toml alone."""
    kernels = Kernels(inventory)
    tables = {_file_name(entry): kernels.table_of(entry) for entry in config.badges}
    return {name: (wanted, kernels.places(wanted)) for name, wanted in tables.items()}


def subject_of(wanted: BadgeTable, places: list[int], overview: Overview) -> Subject:
    """Of several hosts or protocols, the one that compares the most. The badge names it."""
    hosts = overview.hosts
    on_a_host = {host.id for host in hosts.values() if _is_host(wanted, host)}
    cases = (c for at in places for c in overview.kernels[at].cases if c.host_id in on_a_host)
    cohorts = _of_its_workload(wanted, cases)
    groups = comparable(sorted(cohorts, key=lambda cohort: hosts[cohort.host_id].order))
    if wanted.kernel:
        by_kernel = defaultdict(list)
        for at, group in enumerate(groups):
            for cohort in group:
                by_kernel[at, cohort.kernel_id].append(cohort)
        if own := max(by_kernel.values(), key=_breadth, default=None):
            return Subject(own[0].kernel.name, hosts[own[0].host_id], each_of(own))
    else:
        boards = (b for group in groups for b in suite_boards(hosts[group[0].host_id], group))
        if board := max(boards, key=lambda b: (b.has_models, _breadth(b.cohorts)), default=None):
            return Subject(_name_of(board), board.host, board=board)
    return Subject(_title(wanted))


def _of_its_workload(wanted: BadgeTable, cases: Iterable[CohortSummary]) -> list[CohortSummary]:
    def is_wanted(workloads: Workloads) -> Mask:
        return workloads.made().where(lambda workload: _is_workload(wanted, workload.label))

    narrowed = (case.narrowed(is_wanted) if wanted.workload else case for case in cases)
    return [case for case in narrowed if case and _is_workload(wanted, case.workload)]


def badge_diagnostics(inventory: Inventory, project: Project, level: Level) -> Iterator[Diagnostic]:
    """`level` is that of a setting which has no effect."""

    def about(severity: Level, message: str, remedy: str) -> Diagnostic:
        return Diagnostic(severity, message, remedy, str(project.config_file), field="badges")

    taken, kernels = set(), Kernels(inventory)
    for entry in project.config.badges:
        wanted, file = kernels.table_of(entry), _file_name(entry)
        title = _title(wanted)
        matches = [
            (kernel, host)
            for kernel in map(inventory.kernels.__getitem__, kernels.places(wanted))
            if not wanted.workload
            or any(_is_workload(wanted, workload.label) for workload in kernel.workloads.at())
            for host in {setting.host for setting in kernel.lineups}
            if _is_host(wanted, host)
        ]
        machines = sorted({f"{host.hardware.name} ({host.label})" for _, host in matches})
        if file in taken:
            yield about(level, f'two badges are both named "{file}"', "Give one another name.")
        elif not matches:
            remedy = "Name a kernel, suite, `host` or `hardware` as the site shows it."
            yield about(level, f'the badge "{title}" matches no run', remedy)
        elif len(machines) > 1:
            message = f'the badge "{title}" shows only one of {listed(machines)}'
            remedy = "Give it a `host` or `hardware`, or it follows the one that compares the most."
            yield about("info", message, remedy)
        elif wanted.kernel and len({kernel.id for kernel, _ in matches}) > 1:
            remedy = "Give it a suite, or use the id in the kernel's address."
            yield about("info", f'the badge "{title}" shows only one of several kernels', remedy)
        taken.add(file)


def _name_of(board: Board) -> str:
    """Says so when the board is of only a part of its suite."""
    kernels = len({cohort.kernel_id for cohort in board.cohorts})
    is_long = board.group and len(board.group) > _LONGEST_GROUP
    part = counted(kernels, "kernel") if is_long else board.group
    return ", ".join(filter(None, (board.suite, part))) or "standings"


def _title(wanted: BadgeTable) -> str:
    parts = (wanted.kernel, wanted.suite, wanted.hardware, wanted.host, wanted.workload)
    return wanted.name or " ".join(filter(None, parts)) or "standings"


def _file_name(entry: str | BadgeTable) -> str:
    title = entry if isinstance(entry, str) else _title(entry)
    is_plain = title.isascii() and 0 < len(slug(title)) <= _LONGEST_SLUG
    return slug(title) if is_plain else page_id(title, title)


def _is(wanted: str | None, *names: str) -> bool:
    return not wanted or wanted.casefold() in map(str.casefold, names)


def _is_host(wanted: BadgeTable, host: KnownHost) -> bool:
    model = host.hardware
    return _is(wanted.host, host.label) and (
        _is(wanted.hardware, model.id, model.family or "")
        or hardware_named(wanted.hardware).id == model.id
    )


def _is_workload(wanted: BadgeTable, label: str) -> bool:
    def parts(text: str) -> set[str]:
        return set(text.replace(" ", "").casefold().split(","))

    return not wanted.workload or parts(wanted.workload) <= parts(label)


def _breadth(cohorts: Sequence[CohortSummary]) -> tuple[int, int]:
    return count_of(cohort for cohort in cohorts if len(cohort.outcomes) > 1), count_of(cohorts)
