"""A page for each implementation that spans kernels, and their list."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from site_builder.catalog.directory import KnownHost
from site_builder.catalog.standings import League, Standing
from site_builder.catalog.summaries import KernelSummary, Outcome
from site_builder.render import urls
from site_builder.render.cohort_blocks import metric_title
from site_builder.render.frame import Frame
from site_builder.render.hardware_pages import standing_row
from site_builder.render.overview import Overview
from site_builder.render.paging import Page
from site_builder.units import ratio_span, times


class KernelRow(NamedTuple):
    summary: KernelSummary
    cohorts: int
    wins: int
    ties: int
    losses: int
    failures: int
    speedups: str


class ImplementationPages:
    def __init__(self, overview: Overview, frame: Frame) -> None:
        self._overview, self._frame = overview, frame

    def listing(self) -> urls.Files:
        directory = self._overview.directory
        page = Page(self._frame, urls.IMPLEMENTATIONS, "Implementations", directory.credits)
        kernels = Counter(name for kernel in directory.kernels for name in kernel.implementations)
        suites = defaultdict(set)
        for kernel in directory.kernels:
            for name in kernel.implementations if kernel.kernel.suite else ():
                suites[name].add(kernel.kernel.suite)
        rows = [(n, kernels[n], sorted(suites[n])) for n in directory.spanning_implementations]
        table = page.table("tables/implementations.html", "list", "Implementations", rows=rows)
        return page.write("implementation_list.html", table=table)

    def page(self, name: str) -> urls.Files:
        outcomes = self._outcomes[name]
        credits = {c for kernel, _ in outcomes for own in kernel.credits.values() for c in own}
        page = Page(self._frame, urls.implementation(name), name, sorted(credits, key=repr))
        hosts = [
            (host, metric_title(league.metric), standing_row(standing, league, self._frame))
            for host, league, standing in self._standings[name]
        ]
        rows = [_kernel_row(kernel, own) for kernel, own in outcomes]
        return page.write(
            "implementation.html",
            hosts=hosts and page.table("tables/hosts.html", "hosts", "Host by host", rows=hosts),
            kernels=page.table("tables/outcomes.html", "kernels", "Kernel by kernel", rows=rows),
            kernel_count=len(rows),
            baseline_in=sum(o.result == "baseline" for _, own in outcomes for o in own),
        )

    @cached_property
    def _outcomes(self) -> dict[str, list[tuple[KernelSummary, list[Outcome]]]]:
        found = defaultdict(list)
        directory = self._overview.directory
        for kernel, listed in zip(self._overview.kernels, directory.kernels, strict=True):
            own: dict[str, list[Outcome]] = {name: [] for name in listed.implementations}
            for cohort in kernel.cohorts:
                for outcome in cohort.outcomes:
                    own[outcome.implementation].append(outcome)
            for name, outcomes in own.items():
                found[name].append((kernel, outcomes))
        return found

    @cached_property
    def _standings(self) -> dict[str, list[tuple[KnownHost, League, Standing]]]:
        found = defaultdict(list)
        for host in self._overview.hosts.values():
            for league in self._overview.leagues_of(host):
                for standing in league.standings:
                    found[standing.implementation].append((host, league, standing))
        return found


def _kernel_row(kernel: KernelSummary, outcomes: list[Outcome]) -> KernelRow:
    results = [outcome.result for outcome in outcomes]
    speedups = [outcome.speedup for outcome in outcomes if outcome.speedup]
    low, high = min(speedups, default=0), max(speedups, default=0)
    text = "" if not speedups else times(low) if low == high else f"{ratio_span(low, high)}×"
    counts = (
        results.count("win"),
        results.count("tie"),
        results.count("loss"),
        results.count("failed"),
    )
    return KernelRow(kernel, len(outcomes), *counts, text)
