"""Which results each of site.toml's `badges` is about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.analysis.hosts import KnownHost
from site_builder.analysis.inventory import Inventory
from site_builder.analysis.leaderboards.boards import Board, boards_of
from site_builder.analysis.leaderboards.comparable import comparable
from site_builder.analysis.overview import Overview
from site_builder.analysis.summaries import CohortSummary
from site_builder.config import BadgeTable, Config, Project
from site_builder.diagnostics import Diagnostic, Level
from site_builder.identity import page_id, slug
from site_builder.model import Kernel, hardware_named
from site_builder.units import counted, listed

_LONGEST_SLUG = 100
_LONGEST_GROUP = 20


class Subject(NamedTuple):
    """One kernel's cohorts on one host, or standings there. With neither, nothing matched."""

    name: str
    host: KnownHost | None = None
    cohorts: Sequence[CohortSummary] = ()
    board: Board | None = None


def wanted_badges(config: Config, inventory: Inventory) -> dict[str, BadgeTable]:
    """By the name of their files, which depends on site.toml alone."""
    return {_file_name(entry): _as_table(entry, inventory) for entry in config.badges}


def subject_of(wanted: BadgeTable, overview: Overview) -> Subject:
    """Of several hosts or protocols, the one that compares the most. The badge names it."""
    hosts = overview.hosts
    cohorts = (
        cohort
        for host_id in hosts
        for cohort in overview.cohorts_by_host[host_id]
        if _is_kernel(wanted, cohort.kernel) and _is_workload(wanted, cohort.workload)
    )
    groups = [own for own in comparable(cohorts) if _is_host(wanted, hosts[own[0].host_id])]
    if wanted.kernel:
        by_kernel = defaultdict(list)
        for at, group in enumerate(groups):
            for cohort in group:
                by_kernel[at, cohort.kernel_id].append(cohort)
        if own := max(by_kernel.values(), key=_breadth, default=None):
            return Subject(own[0].kernel.name, hosts[own[0].host_id], own)
    else:
        boards = (b for group in groups for b in boards_of(hosts[group[0].host_id], group))
        if board := max(boards, key=lambda b: (b.has_models, _breadth(b.cohorts)), default=None):
            return Subject(_name_of(board), board.host, board=board)
    return Subject(_title(wanted))


def badge_diagnostics(inventory: Inventory, project: Project, level: Level) -> Iterator[Diagnostic]:
    """`level` is that of a setting which has no effect."""

    def about(severity: Level, message: str, remedy: str) -> Diagnostic:
        return Diagnostic(severity, message, remedy, str(project.config_file), field="badges")

    taken = set()
    for entry in project.config.badges:
        wanted, file = _as_table(entry, inventory), _file_name(entry)
        title = _title(wanted)
        matches = [
            (kernel, host)
            for kernel in inventory.kernels
            if _is_kernel(wanted, kernel.kernel)
            if any(_is_workload(wanted, label) for label in kernel.workloads or [""])
            for host in kernel.hosts.values()
            if _is_host(wanted, host)
        ]
        machines = sorted({f"{host.hardware.name} ({host.label})" for _, host in matches})
        if file in taken:
            yield about(level, f'two badges are both named "{file}"', "Give one another name.")
        elif not matches:
            remedy = "Name a kernel, suite, host or hardware as the site shows it."
            yield about(level, f'the badge "{title}" matches no run', remedy)
        elif len(machines) > 1:
            message = f'the badge "{title}" shows only one of {listed(machines)}'
            remedy = "Give it a host or hardware, or it follows the one that compares the most."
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


def _as_table(entry: str | BadgeTable, inventory: Inventory) -> BadgeTable:
    """A bare name is a kernel's, or failing that a suite's, a host's or a device's."""
    if isinstance(entry, BadgeTable):
        return entry
    for wanted in (BadgeTable(kernel=entry), BadgeTable(suite=entry)):
        if any(_is_kernel(wanted, kernel.kernel) for kernel in inventory.kernels):
            return wanted
    on_host = BadgeTable(host=entry)
    is_label = any(_is_host(on_host, host) for host in inventory.hosts)
    return on_host if is_label else BadgeTable(hardware=entry)


def _is(wanted: str | None, *names: str) -> bool:
    return not wanted or wanted.casefold() in map(str.casefold, names)


def _is_kernel(wanted: BadgeTable, kernel: Kernel) -> bool:
    return _is(wanted.suite, kernel.suite) and (
        not wanted.kernel or _is(wanted.kernel, kernel.name, kernel.key, kernel.id)
    )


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
    return sum(len(cohort.outcomes) > 1 for cohort in cohorts), len(cohorts)
