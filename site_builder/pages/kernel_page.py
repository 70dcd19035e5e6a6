"""A kernel's page, and the pages that its evidence overflows into."""

from collections.abc import Sequence

from markupsafe import Markup

from site_builder import urls
from site_builder.analysis.results import KernelAnalysis
from site_builder.analysis.verdicts import failure_tally
from site_builder.model import Credit, Kernel
from site_builder.pages.kernel.evidence import evidence_pieces
from site_builder.pages.kernel.folds import as_blocks, nested
from site_builder.pages.kernel.history import history_pieces, latest_change
from site_builder.pages.kernel.subject import Subject
from site_builder.pages.kernel.summary import SummaryWriter
from site_builder.pages.paging import Page, fits_one_page, pack, size
from site_builder.pages.renderer import Renderer
from site_builder.units import counted

# The masthead, the warnings, the key and the credits.
_SURROUNDINGS_BYTES = 50_000
# With the surroundings and the anchors of later pages, this fills a first page.
_SUMMARY_BYTES = 260_000
# Links to later pages are longer, and make a summary up to this many times as large.
_GROWTH_BY_LINKS = 2.5


def kernel_page(
    analysis: KernelAnalysis,
    renderer: Renderer,
    credits: Sequence[Credit],
    notes: Markup,
    related: Sequence[Kernel] = (),
) -> urls.Files:
    cohorts = analysis.cohorts
    page = Page(renderer, urls.kernel(analysis.id), analysis.kernel.name, credits)
    subject = Subject(analysis, renderer)
    protocols = {cohort.protocol for cohort in cohorts}
    pieces = [
        *history_pieces(analysis.timelines, renderer),
        *evidence_pieces(subject, states_protocol=len(protocols) > 1),
    ]
    blocks = as_blocks(pieces)
    summary_writer = SummaryWriter(subject)
    room = _SUMMARY_BYTES - size(notes)
    summary = summary_writer.write({}, room)
    reserved = _SURROUNDINGS_BYTES + size(notes)
    pages, links = [blocks], {}
    if not fits_one_page(blocks, reserved + summary.size):
        room = min(int(summary.size * _GROWTH_BY_LINKS), room)
        pages = pack(blocks, _SURROUNDINGS_BYTES, size(notes) + room)
        links = page.links([[], *pages[1:]])
        summary = summary_writer.write(links, room)
    current = [cohort for cohort in cohorts if not cohort.outdated]
    return page.write_blocks(
        "kernel.html",
        nested(pieces, pages),
        kernel=analysis.kernel,
        stem=urls.sibling(page.stem),
        facts=_facts(analysis),
        failures=failure_tally([result for cohort in current for result in cohort.failed]),
        related=related,
        latest=latest_change(analysis.timelines),
        links=links,
        notices=subject.notices,
        summary=summary,
        notes=notes,
        protocol=protocols.pop() if len(protocols) == 1 else None,
        has_marks=any(cohort.passed or cohort.unranked for cohort in cohorts),
    )


def _facts(analysis: KernelAnalysis) -> str:
    results = [result for cohort in analysis.cohorts for result in cohort.results]
    facts = [
        counted(len(results), "run"),
        counted(len({cohort.host for cohort in analysis.cohorts}), "host"),
        counted(len({result.name for result in results}), "implementation"),
    ]
    if compacted := sum(timeline.compacted for timeline in analysis.timelines):
        facts.insert(1, counted(compacted, "older point"))
    return " · ".join(facts)
