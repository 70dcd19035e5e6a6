"""A page for each family with several variants."""

from collections import defaultdict

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Family, HardwareTotals, Overview
from site_builder.analysis.scoreboard.leads import KernelLead, disagree
from site_builder.model import Hardware
from site_builder.pages.cards import model_card
from site_builder.pages.findings import NO_ERROR_BARS, of_majority, shared_caveats
from site_builder.pages.kernel_rows import KernelRow, kernel_row
from site_builder.pages.paging import Page
from site_builder.pages.renderer import Renderer
from site_builder.published.warning import Code

_MOST_CARDS = 12
# With more variants than this, a kernel lists those that have it, in place of a column for each.
_MOST_COLUMNS = 4
_KERNELS_SHOWN = 30
_MOST_HOSTS = 6


def family_page(family: Family, overview: Overview, renderer: Renderer) -> urls.Files:
    credits = sorted({credit for total in family.variants for credit in total.credits}, key=repr)
    page = Page(renderer, urls.family(family.vendor, family.name), family.name, credits)
    variants = sorted(family.variants, key=lambda total: -total.runs)
    finding = of_majority(overview.majority_on(variants))
    cards = [model_card(total, overview, renderer) for total in variants[:_MOST_CARDS]]
    shared = shared_caveats([finding, *(card.summary.finding for card in cards)])
    said: list[Code] = ["no-interval"] if NO_ERROR_BARS in shared else []
    cells: dict[str, dict[Hardware, list[tuple[KernelRow, str]]]] = defaultdict(dict)
    for total in variants:
        for kernel_id, hosts in _leads_on(total, overview).items():
            shown = hosts[:_MOST_HOSTS] if disagree([lead for lead, _ in hosts]) else hosts[:1]
            cell = [(kernel_row(lead, total.hardware.id, said), label) for lead, label in shown]
            cells[kernel_id][total.hardware] = cell
    rows = [(kernel, cells[kernel.id]) for kernel in overview.kernels if kernel.id in cells]
    columns = [total.hardware for total in variants] if len(variants) <= _MOST_COLUMNS else []
    caption = f"Kernels on each variant of the {family.name}"
    return page.write(
        "family.html",
        family=family,
        finding=finding,
        cards=cards,
        said=shared,
        kernels=len(rows),
        table=page.table(
            "tables/variants.html", "kernels", caption, rows, shown=_KERNELS_SHOWN, columns=columns
        ),
    )


def _leads_on(total: HardwareTotals, overview: Overview) -> dict[str, list[tuple[KernelLead, str]]]:
    """Each kernel's lead on every host that has its first metric, with where that holds."""
    machines = overview.machines(total.hardware.id)
    hosts = [host for machine in machines for host in machine]
    sets = [results for host in hosts for results in overview.result_sets(host)]
    found: dict[str, list[tuple[KernelLead, str]]] = defaultdict(list)
    for results in sorted(sets, key=lambda own: (not own.counts, own.metric.role != "primary")):
        metric = "" if results.metric.name == "latency" else results.metric.name
        machine = results.host.own_label if len(machines) > 1 else ""
        label = " · ".join(filter(None, (metric, machine)))
        for lead in results.kernels:
            own = found[lead.cohorts[0].kernel_id]
            if not own or (
                results.counts and own[0][0].cohorts[0].metric.name == results.metric.name
            ):
                own.append((lead, label))
    return found
