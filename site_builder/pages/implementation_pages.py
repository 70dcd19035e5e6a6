"""A page for each implementation that spans kernels, and their list."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

from markupsafe import Markup

from site_builder import urls, words
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.across_kernels.track_records import TrackRecord, by_host, track_records
from site_builder.analysis.scoreboard.entries import Entry, tally
from site_builder.analysis.summaries import KernelSummary
from site_builder.identity import page_id
from site_builder.pages.failure_tally import tally_blocks
from site_builder.pages.findings import EXAMPLE_DATA, score_caveats
from site_builder.pages.paging import Block, Page, paginate
from site_builder.pages.renderer import Renderer
from site_builder.pages.standings import COUNTED, standing_row

_HOSTS_SHOWN = 12
_KERNELS_SHOWN = 25
# The kernels' own pages have them all.
_MOST_FAILURES_TALLIED = 2_000


class Totals(NamedTuple):
    """Of one kernel. static/implementation.js adds up those of the hosts that a filter leaves."""

    wins: int
    ties: int
    losses: int
    failures: int
    doubted: int
    # The least and the greatest ratio, or 0.
    worst: float
    best: float


class ImplementationPages:
    def __init__(self, overview: Overview, renderer: Renderer) -> None:
        self._overview, self._renderer = overview, renderer

    def jobs(self) -> urls.Jobs:
        names = self._overview.inventory.spanning_implementations
        pages: urls.Jobs = {urls.implementation(name): partial(self.page, name) for name in names}
        return {urls.IMPLEMENTATIONS: self.listing, **pages}

    def listing(self) -> urls.Files:
        inventory = self._overview.inventory
        page = Page(self._renderer, urls.IMPLEMENTATIONS, "Implementations", inventory.credits)
        rows = [
            (name, len(kernels), sorted({own.kernel.suite for own in kernels} - {""}))
            for name in inventory.spanning_implementations
            for kernels in [self._kernels[name]]
        ]
        table = page.table(
            "tables/implementations.html",
            "list",
            "Implementations",
            rows,
            has_suites=len({tuple(suites) for *_, suites in rows}) > 1,
        )
        return page.write("implementation_list.html", table=table)

    def page(self, name: str) -> urls.Files:
        kernels = self._kernels[name]
        credits = {c for kernel in kernels for own in kernel.credits.values() for c in own}
        page = Page(self._renderer, urls.implementation(name), name, sorted(credits, key=repr))
        records = track_records(name, self._overview)
        blocks = [_block(record, kernels, page, at == 0) for at, record in enumerate(records)]
        counted = {kernel_id for record in records for kernel_id in record.kernels}
        if rest := [kernel for kernel in kernels if kernel.id not in counted]:
            table = page.table("tables/uncounted.html", "uncounted", "Other kernels", rest)
            html = self._renderer.fragment("implementation/uncounted.html", table=table)
            blocks.append(Block(html, min(len(rest), 300) / 8, anchors=["uncounted"]))
        blocks += self._failures(records, page)
        return page.write_filtered("implementation.html", paginate(blocks), kernels=len(kernels))

    def _failures(self, records: list[TrackRecord], page: Page) -> list[Block]:
        failures = [e for record in records for e in record.total.entries if e.kind == "failed"]
        has_several_hosts = len({entry.cohort.host_id for entry in failures}) > 1

        def host_of(entry: Entry) -> str:
            return self._overview.hosts[entry.cohort.host_id].label if has_several_hosts else ""

        tallied = failures[:_MOST_FAILURES_TALLIED]
        heading = self._renderer.fragment(
            "implementation/failures.html", total=tally(failures), tallied=tally(tallied)
        )
        return [
            block._replace(heading=heading, anchors=[] if place else ["failures"])
            for place, block in enumerate(tally_blocks(tallied, page, host_of))
        ]

    @cached_property
    def _kernels(self) -> dict[str, list[KernelSummary]]:
        found = defaultdict(list)
        inventory = self._overview.inventory
        for kernel, listed in zip(self._overview.kernels, inventory.kernels, strict=True):
            for name in listed.implementations:
                found[name].append(kernel)
        return found


def _block(record: TrackRecord, kernels: list[KernelSummary], page: Page, first: bool) -> Block:
    suffix = "" if first else f"-{page_id(record.quantity, record.quantity)}"
    keys = [f"hosts{suffix}"] * bool(record.hosts) + [f"kernels{suffix}"]
    rows = [(k, _totals(record.kernels[k.id].judged)) for k in kernels if k.id in record.kernels]
    values = {"record": record, "words": words, "has_failures": record.total.results["failed"] > 0}
    caption = f"Kernel by kernel: {record.quantity}"
    html = page.renderer.fragment(
        "implementation/record.html",
        is_first=first,
        caveats=[*score_caveats(record.total), *([EXAMPLE_DATA] if record.has_examples else [])],
        hosts=record.hosts and _hosts_table(record, keys[0], page),
        kernels=page.table(
            "tables/outcomes.html", keys[-1], caption, rows, shown=_KERNELS_SHOWN, **values
        ),
        totals_by_host=_totals_by_host(record, f"totals{suffix}", page),
        **values,
    )
    return Block(
        html,
        2 + min(len(record.hosts), _HOSTS_SHOWN) + min(len(rows), _KERNELS_SHOWN) / 4,
        anchors=keys,
    )


def _hosts_table(record: TrackRecord, key: str, page: Page) -> Markup:
    rows = [
        (results, standing_row(standing, league, results, page.renderer))
        for results, league, standing in record.hosts
    ]
    return page.table(
        "tables/hosts.html",
        key,
        f"Machine by machine: {record.quantity}",
        rows,
        shown=_HOSTS_SHOWN,
        has_means=any(row.mean for _, row in rows),
        has_one_rival=bool(record.rival),
        has_one_metric=len({results.metric for results, _ in rows}) == 1,
        has_failures=any(row.standing.results["failed"] for _, row in rows),
    )


def _totals_by_host(record: TrackRecord, name: str, page: Page) -> str | None:
    """The address of the data. On one host, a filter leaves each row whole or not at all."""
    if len({entry.cohort.host_id for entry in record.total.entries}) == 1:
        return None
    kernels = {
        kernel_id: {host_id: _totals(own) for host_id, own in by_host(score).items()}
        for kernel_id, score in record.kernels.items()
    }
    return page.data(name, {"metric": record.metric, "kernels": kernels})


def _totals(entries: Sequence[Entry]) -> Totals:
    """There is one for each kernel and host, which is too many to make a `Score` of each."""
    counts, doubted = dict.fromkeys(COUNTED, 0), 0
    ratios: list[float] = []
    for entry in entries:
        if entry.kind in counts:
            counts[entry.kind] += entry.weight
        doubted += entry.weight if entry.doubted else 0
        ratios += entry.ratios
    wins, ties, losses, failures = counts.values()
    worst, best = round(min(ratios, default=0), 6), round(max(ratios, default=0), 6)
    return Totals(wins, ties, losses, failures, doubted, worst, best)
