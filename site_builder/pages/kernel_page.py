"""A kernel's page, and the pages that its evidence overflows into."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from markupsafe import Markup

from site_builder import urls
from site_builder.analysis.across_kernels.related import Relatives
from site_builder.analysis.dense import Analysed
from site_builder.analysis.results import Cohort
from site_builder.analysis.summaries import KernelSummary
from site_builder.export.sweeps import is_swept
from site_builder.export.tables import Tables
from site_builder.pages.colours import slots_of
from site_builder.pages.kernel import sentences
from site_builder.pages.kernel.cohort import CohortView
from site_builder.pages.kernel.evidence import Part, evidence_parts
from site_builder.pages.kernel.failures import by_reason, tally_of
from site_builder.pages.kernel.history import HistoryPart, history_finding, history_parts
from site_builder.pages.kernel.labels import workload_labels
from site_builder.pages.kernel.notices import Notices, notices_of, title_of
from site_builder.pages.kernel.openings import Openings
from site_builder.pages.kernel.panel import PanelContent
from site_builder.pages.kernel.reproducing import reproduction_of
from site_builder.pages.kernel.shapes import shapes_address
from site_builder.pages.kernel.versions import versions_folds, versions_line
from site_builder.pages.kernel.worklog import worklog_folds
from site_builder.pages.paging import Page, paginate
from site_builder.pages.renderer import Renderer

_MOST_COLOURED = 8
# Of a dense kernel, which has no matrix to bound them.
_MOST_PANELS = 600


@dataclass(frozen=True)
class KernelPages:
    """What a worker process needs to make any kernel's pages."""

    renderer: Renderer
    notes: dict[str, Markup]
    relatives: Relatives
    repository: str | None

    def of(self, analysed: Analysed, tables: Tables) -> urls.Files:
        analysis, summary, every, slim_failures = analysed
        dense = summary.is_dense
        cohorts, notes = analysis.cohorts, self.notes.get(analysis.id, Markup())
        page = Page(
            self.renderer, urls.kernel(analysis.id), analysis.kernel.name, summary.all_credits
        )
        shown = cohorts if dense else every or cohorts
        notices, openings = (
            notices_of(analysis),
            Openings(shown, summary.cases, tables.table, dense=dense),
        )
        parts: list[HistoryPart | Part] = [*history_parts(analysis.timelines, self.repository)]
        parts += evidence_parts(analysis)
        # With only some of its workloads, a worklog could not say where a revision was right.
        worklogs = worklog_folds(analysis) if len(cohorts) == summary.cohort_count else []
        taken = openings.rows + len(notes) / 1000 + sum(fold.rows for fold in worklogs)
        pages = paginate(parts, taken)
        links = {at: f"{own}#{at}" for at, own in page.links([[], *pages[1:]]).items()}
        view_of = _views(notices, openings)
        colours = self._colours(summary)
        panels = {
            panel.cohort.id: self.renderer.fragment(
                "kernel/panel.html",
                panel=panel,
                title=title,
                colours=colours,
                links=links,
                how=reproduction_of(panel.cohort, self.repository),
            )
            for panel, title in _panels(openings, shown, summary, notices, view_of, dense=dense)
        }
        failed = [result for cohort in cohorts if not cohort.outdated for result in cohort.failed]
        reasons = by_reason(failed, slim_failures)
        protocols = {cohort.protocol for cohort in cohorts}
        lone = len({cohort.workload.key for cohort in cohorts}) == 1
        return page.write_pages(
            "kernel.html",
            pages,
            _nested,
            kernel=analysis.kernel,
            stem=urls.sibling(page.stem),
            summary=summary,
            openings=openings,
            dense=dense,
            panel=next(iter(panels.values()), None),
            panels=page.data("panels", _as_text(panels)) if len(panels) > 1 else None,
            shapes=shapes_address(tables) if is_swept(summary.cases) else None,
            table_url=urls.sibling(tables.paths.whole),
            colours=colours,
            history=history_finding(analysis.timelines),
            worklogs=worklogs,
            failures=tally_of(reasons),
            reasons=reasons,
            versions=versions_folds(summary.versions),
            versions_line=versions_line,
            related=self.relatives.of(analysis.kernel),
            decisions=analysis.decisions,
            links=links,
            notices=notices,
            notes=notes,
            whole={cohort.id for cohort in cohorts},
            workload=workload_labels(cohorts).shared if lone else "",
            protocol=protocols.pop() if len(protocols) == 1 else None,
            view_of=view_of,
            title_of=title_of,
            ranking_finding=sentences.of_ranking,
        )

    def moved(self, old_id: str, new_id: str) -> urls.Files:
        """The address that a kernel had before its alias."""
        page = Page(self.renderer, urls.kernel(old_id), "This kernel was renamed")
        return page.write("moved.html", target=urls.sibling(urls.html(urls.kernel(new_id))))

    def _colours(self, summary: KernelSummary) -> dict[str, int]:
        """With more implementations than colours, none has one."""
        names = sorted(summary.names) if len(summary.names) <= _MOST_COLOURED else []
        return dict(zip(names, slots_of(names, self.renderer.colours), strict=True))


def _views(notices: Notices, openings: Openings) -> Callable[[Cohort], CohortView]:
    """The matrix, the panel and the evidence share one view of each cohort."""
    views: dict[str, CohortView] = {}

    def view_of(cohort: Cohort) -> CohortView:
        if cohort.id not in views:
            is_sure = sentences.is_sure(openings.summaries[cohort.id])
            views[cohort.id] = CohortView(cohort, notices.stated, is_sure=is_sure)
        return views[cohort.id]

    return view_of


def _panels(
    openings: Openings,
    cohorts: Sequence[Cohort],
    summary: KernelSummary,
    notices: Notices,
    view_of: Callable[[Cohort], CohortView],
    *,
    dense: bool,
) -> Iterator[tuple[PanelContent, str]]:
    """Each with its title. One has none where the opening's sentence is of that workload alone."""
    titled = [(cohort, title) for opening in openings.all for cohort, title in opening.titled]
    if dense:
        # For the others, the table of workloads holds all that there is to draw.
        drawn = [c for c in cohorts if any(r.estimate and r.estimate.extent for r in c.contenders)]
        titled += [(cohort, cohort.workload.label) for cohort in drawn[:_MOST_PANELS]]
    names = defaultdict(set)
    for cohort in cohorts:
        names[cohort.host.machine].update([result.name for result in cohort.results])
    for cohort, title in titled:
        own = openings.summaries[cohort.id]
        yield PanelContent(view_of(cohort), own, names[cohort.host.machine], notices.stated), title


def _as_text(panels: dict[str, Markup]) -> dict[str, str]:
    return {cohort_id: str(html) for cohort_id, html in panels.items()}


def _nested(parts: list[HistoryPart | Part]) -> dict[str, Any]:
    """One page's parts, under the folds that hold them."""
    charts = [part for part in parts if isinstance(part, HistoryPart)]
    cohorts = [part for part in parts if isinstance(part, Part)]
    settings = [list(own) for _, own in groupby(cohorts, lambda part: id(part.setting))]
    outdated = [own for own in settings if own[0].cohort.outdated]
    return {
        "histories": [list(own) for _, own in groupby(charts, lambda part: id(part.history))],
        "newest": [own for own in settings if not own[0].cohort.outdated],
        "outdated": outdated,
        "upgraded": len({own[0].cohort.host for own in outdated}),
    }
