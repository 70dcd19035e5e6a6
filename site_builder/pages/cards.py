"""What is fastest on some hardware: a sentence, and the bars that bear it out."""

from collections.abc import Sequence
from heapq import nsmallest
from typing import NamedTuple

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Family, HardwareTotals, Overview
from site_builder.analysis.scoreboard.leads import kernel_lead
from site_builder.analysis.scoreboard.majority import Majority
from site_builder.model import Hardware
from site_builder.model.hardware import generation
from site_builder.pages.bars import LeadBars, lead_bars
from site_builder.pages.findings import Finding, of_majority, shared_caveats
from site_builder.pages.kernel_rows import KernelRow, kernel_row
from site_builder.pages.renderer import Renderer
from site_builder.words import device_name

_MOST_BARS = 3
_MOST_KERNELS = 4
_MOST_VARIANTS = 12


class Summary(NamedTuple):
    finding: Finding
    leads: LeadBars
    is_ranked: bool


class Card(NamedTuple):
    name: str
    url: str
    detail: str
    has_variants: bool
    summary: Summary
    # A few to start from, where there is no bar to draw.
    some_kernels: list[KernelRow]
    kernels: int
    failures: int
    # What `siteBuild.gpu` may be for a reader who has this.
    gpus: list[str]


def family_url(family: Family) -> str:
    """A family of one is that model."""
    if len(family.variants) == 1:
        return urls.html(urls.hardware(family.variants[0].hardware.id))
    return urls.html(urls.family(family.vendor, family.name))


def summary(majority: Majority, renderer: Renderer) -> Summary:
    machines = majority.machines
    is_ranked = machines[0].leads.contested > 0
    return Summary(
        of_majority(majority), lead_bars(machines[:_MOST_BARS], renderer.colours), is_ranked
    )


def family_card(family: Family, overview: Overview, renderer: Renderer) -> Card:
    return _card(family.name, family_url(family), family.variants, overview, renderer)


def model_card(total: HardwareTotals, overview: Overview, renderer: Renderer) -> Card:
    url = urls.html(urls.hardware(total.hardware.id))
    card = _card(device_name(total.hardware), url, [total], overview, renderer)
    return card._replace(detail="")


def said_once(cards: Sequence[Card]) -> list[str]:
    """The caveats of every card that ranks anything."""
    return shared_caveats([card.summary.finding for card in cards if card.summary.is_ranked])


def _detail(name: str, models: list[Hardware]) -> str:
    if len(models) > 1:
        return f"{len(models)} variants"
    variant = device_name(models[0]).partition(name)[2].lstrip(", -")
    return variant or generation(models[0])


def _card(
    name: str, url: str, variants: list[HardwareTotals], overview: Overview, renderer: Renderer
) -> Card:
    models = [total.hardware for total in variants]
    hosts = [host for total in variants for host in total.hosts]
    majority = overview.majority_on(variants)
    summed, widest = summary(majority, renderer), majority.machines[0]
    kernels = [] if summed.leads.bars else widest.by_kernel
    crowded = nsmallest(
        _MOST_KERNELS, kernels, key=lambda own: (not own[0].leaders, -len(own[0].outcomes))
    )
    return Card(
        name=name,
        url=url,
        detail=_detail(name, models),
        has_variants=len(models) > 1,
        summary=summed,
        some_kernels=[kernel_row(kernel_lead(own), widest.host.hardware.id) for own in crowded],
        kernels=len({c.kernel_id for host in hosts for c in overview.cohorts_by_host[host.id]}),
        failures=sum(total.failures for total in variants),
        gpus=[name, *(model.id for model in models[:_MOST_VARIANTS])],
    )
