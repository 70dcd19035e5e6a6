"""The home page: what the site holds, what is fastest where, and what has slowed down."""

from collections import defaultdict
from typing import NamedTuple

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.across_kernels.regressions import open_regressions
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import KernelSummary
from site_builder.export import change_text
from site_builder.pages.cards import Card, family_card, model_card, said_once
from site_builder.pages.changes import worse_now
from site_builder.pages.devices import devices_counted
from site_builder.pages.findings import Finding, of_majority
from site_builder.pages.paging import Page
from site_builder.pages.prose import Prose
from site_builder.pages.renderer import Renderer

_CARDS = 6
# These are links, and a card for the reader who has one.
_SPARE_CARDS = 60
_SUITES = 12
_REGRESSIONS = 5


class Suite(NamedTuple):
    name: str
    kernels: int
    finding: Finding
    # The machine that the finding is of, if only one.
    only_host: KnownHost | None


def home(overview: Overview, renderer: Renderer, introduction: Prose | None) -> urls.Files:
    page = Page(renderer, urls.HOME, renderer.title, overview.inventory.credits)
    hardware, cards = overview.hardware.values(), _cards(overview, renderer)
    best_measured = min(len(overview.families) or len(cards), _CARDS)
    suites: dict[str, list[KernelSummary]] = defaultdict(list)
    for kernel in overview.kernels:
        suites[kernel.kernel.suite].append(kernel)
    largest = sorted(suites, key=lambda name: (-len(suites[name]), name))[:_SUITES]
    lines = [_suite(name, suites[name], overview) for name in largest]
    # A lone suite is the whole site. On one kind of hardware, its card says it all.
    overall = lines.pop().finding if len(suites) == 1 else None
    said = said_once(cards)
    regressions = [own for own in open_regressions(overview) if not own.change.is_baseline]
    worst = [regression for regression in regressions if not regression.seems_gone][:_REGRESSIONS]
    return page.write(
        "home.html",
        introduction=introduction,
        kernels=len(overview.kernels),
        devices=devices_counted([total.hardware for total in hardware]),
        runs=sum(total.runs for total in hardware),
        failures=sum(total.failures for total in hardware),
        cards=cards[:best_measured],
        spare_cards=cards[best_measured:],
        said=said,
        overall=overall.without(said) if overall and len(cards) > 1 else None,
        suites=lines,
        all_suites=len(suites),
        worse_now=worse_now.answer(regressions).finding,
        worst_regressions=worse_now.rows(worst),
        change_text=change_text,
    )


def _cards(overview: Overview, renderer: Renderer) -> list[Card]:
    most = _CARDS + _SPARE_CARDS
    cards = [family_card(family, overview, renderer) for family in overview.families[:most]]
    unknown = [t for t in overview.hardware.values() if not overview.family_of(t.hardware)]
    return cards + [model_card(total, overview, renderer) for total in unknown[: most - len(cards)]]


def _suite(name: str, kernels: list[KernelSummary], overview: Overview) -> Suite:
    majority = overview.majority_in(name, kernels)
    widest, *others = majority.machines
    only_host = widest.host if widest.leads.front_runner and not others else None
    return Suite(name, len(kernels), of_majority(majority), only_host)
