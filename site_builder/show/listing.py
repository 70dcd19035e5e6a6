"""A line for each kernel and setting, which says who won."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from site_builder import words
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary, KernelSummary, count_of
from site_builder.model import Kernel
from site_builder.pages.result_tables.table import Column, Table, words_column
from site_builder.show.finding import finding_in
from site_builder.show.report import Record, Report
from site_builder.show.selection import Selection

_COHORTS_OF_A_SMALL_BUILD = 500
_LINES_OF_A_SMALL_BUILD = 6


class Line(NamedTuple):
    kernel: KernelSummary
    host: KnownHost
    cohorts: Sequence[CohortSummary]

    @property
    def finding(self) -> str:
        return finding_in(self.cohorts)


def lines_of(kernels: Iterable[KernelSummary], selection: Selection) -> Iterator[Line]:
    for kernel in kernels:
        settings: dict[Hashable, list[CohortSummary]] = defaultdict(list)
        for cohort in selection.of(kernel.cases):
            if not cohort.outdated:
                settings[cohort.host_id, cohort.protocol_key, cohort.metric].append(cohort)
        for cohorts in settings.values():
            yield Line(kernel, selection.hosts[cohorts[0].host_id], cohorts)


def distinct_names(kernels: Sequence[Kernel]) -> list[str]:
    """What `--kernel` takes for each: its name, or its id if another has that name."""
    namesakes = Counter(kernel.name for kernel in set(kernels))
    return [kernel.name if namesakes[kernel.name] == 1 else kernel.id for kernel in kernels]


def listing(lines: Sequence[Line]) -> Report:
    return Report(_table(lines), lambda: map(_record, lines))


def _table(lines: Sequence[Line]) -> Table:
    """What all the lines share is said once, in the title."""
    settings = [
        words_column("Hardware", (line.host.hardware.name for line in lines)),
        words_column("Machine", (line.host.own_label for line in lines)),
        words_column("Metric", (line.cohorts[0].metric.title for line in lines)),
    ]
    settings += _what_else_differs(lines, settings)
    columns = [
        words_column("Kernel", distinct_names([line.kernel.kernel for line in lines])),
        *(column for column in settings if not column.is_uniform),
        words_column("Result", (line.finding for line in lines)),
    ]
    shared = [column.cells[0].text for column in settings if column.is_uniform]
    return Table(" · ".join(filter(None, shared)), columns)


def winners(kernels: Sequence[KernelSummary], hosts: Iterable[KnownHost]) -> Iterator[str]:
    """What a build ends with, if it is small enough for a few lines to say all."""
    if sum(kernel.cohort_count for kernel in kernels) > _COHORTS_OF_A_SMALL_BUILD:
        return
    lines = list(lines_of(kernels, Selection(hosts)))
    if 0 < len(lines) <= _LINES_OF_A_SMALL_BUILD:
        for name, *details, finding in _table(lines).rows:
            setting = ", ".join(cell.text for cell in details if cell.text)
            yield f"{name.text}{setting and f' ({setting})'}: {finding.text}"


def _what_else_differs(lines: Sequence[Line], columns: Sequence[Column]) -> list[Column]:
    """The software and the protocol, on lines that would otherwise look alike."""
    looks = list(zip([line.kernel.id for line in lines], *(c.cells for c in columns), strict=True))
    counts = Counter(looks)
    texts = [
        ", ".join(
            [*map(" ".join, line.host.software), words.harness_name(line.cohorts[0].protocol)]
        ).strip(", ")
        if counts[look] > 1
        else ""
        for line, look in zip(lines, looks, strict=True)
    ]
    return [words_column("Setting", texts)]


def _record(line: Line) -> Record:
    return {
        "kernel": line.kernel.kernel.name,
        "kernel_id": line.kernel.id,
        "hardware": line.host.hardware.name,
        "host": line.host.label,
        "environment_id": line.host.id,
        "metric": line.cohorts[0].metric.title,
        "workloads": count_of(line.cohorts),
        "result": line.finding,
    }
