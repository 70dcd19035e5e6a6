"""What a kernel's page opens with: matrices, rankings across workloads, sweeps and rooflines.

All of it must lie on the first page for the controls to choose among, so it is given a size, and
spends that on the most useful first. Whatever is left out is still in the evidence.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from markupsafe import Markup

from site_builder.analysis.panels import Panel, is_current, panels_of
from site_builder.analysis.results import Cohort, metric_title
from site_builder.model import Hardware
from site_builder.pages.kernel.controls import Control, controls_for
from site_builder.pages.kernel.labels import workload_labels
from site_builder.pages.kernel.matrix import MatrixWriter
from site_builder.pages.kernel.per_host import PerHost
from site_builder.pages.kernel.subject import Subject
from site_builder.pages.paging import size

_MOST_PANELS = 150
# Of the summary's size. The controls take up to a third as much again.
_SHARE_OF_MATRICES = 0.65


class Summary(NamedTuple):
    hardware: tuple[Hardware, ...]
    controls: list[Control]
    matrices: list[Markup]
    rankings: list[Markup]
    sweeps: list[Markup]
    rooflines: list[Markup]
    # Cohorts for which the matrices had no room.
    left_out: int
    size: int


class SummaryWriter:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._renderer = subject, subject.renderer
        cohorts = subject.analysis.cohorts
        self._current = [c for c in cohorts if is_current(c) and c.current]
        self._panels = panels_of(self._current)[:_MOST_PANELS]
        self._labels = [workload_labels(panel.cohorts) for panel in self._panels]
        self._per_host = PerHost(self._current, self._renderer)
        self._room = 0

    def write(self, links: Mapping[str, str], room: int) -> Summary:
        self._room = int(room * _SHARE_OF_MATRICES)
        writer = MatrixWriter(self._subject, links)
        matrices: list[Markup] = []
        shown: list[list[Cohort]] = []
        for number, panel in enumerate(self._panels):
            html, cohorts = self._matrix(writer, number, panel)
            if not cohorts:
                break
            matrices.append(html)
            shown.append(cohorts)
        controls = controls_for([(own[0].metric, self._labels[n]) for n, own in enumerate(shown)])
        hardware = tuple({c.host.hardware: None for own in shown for c in own})
        self._room += room - int(room * _SHARE_OF_MATRICES)
        self._room -= sum(2 * size(h.name + h.id) + 50 for h in hardware)
        self._room -= sum(size(option) + 30 for control in controls for option in control.options)
        panel_of = {cohort.id: number for number, own in enumerate(shown) for cohort in own}
        rankings = self._within_room(self._per_host.rankings(panel_of))
        sweeps = self._within_room(self._per_host.sweeps(shown))
        rooflines = self._within_room(self._per_host.rooflines())
        left_out = len(self._current) - len(panel_of)
        return Summary(
            hardware, controls, matrices, rankings, sweeps, rooflines, left_out, room - self._room
        )

    def _matrix(
        self, writer: MatrixWriter, number: int, panel: Panel
    ) -> tuple[Markup, list[Cohort]]:
        labels, cohorts = self._labels[number], panel.cohorts
        ranking = self._per_host.ranking_for(cohorts)
        while cohorts:
            matrix = writer.matrix(Panel(cohorts, panel.swept), labels, ranking)
            titles = {metric_title([cohort]) for cohort in cohorts if cohort.passed}
            html = self._renderer.fragment(
                "kernel/matrix.html",
                number=number,
                matrix=matrix,
                metric=cohorts[0].metric,
                title=titles.pop() if len(titles) == 1 else cohorts[0].metric.name,
                shared=labels.shared,
                unrecorded=len(cohorts) > 1 and not any(labels.own),
                rows=len(panel.cohorts),
                shown=len(cohorts),
                failed=sum([len(cohort.failed) for cohort in panel.cohorts]),
            )
            if (used := size(html)) <= self._room:
                self._room -= used
                return html, cohorts
            cohorts = cohorts[: int(len(cohorts) * 0.95 * self._room / used)]
        return Markup(), []

    def _within_room(self, fragments: Iterator[Markup]) -> list[Markup]:
        kept = []
        for fragment in fragments:
            if size(fragment) > self._room:
                break
            self._room -= size(fragment)
            kept.append(fragment)
        return kept
