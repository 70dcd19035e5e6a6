"""The parts of a summary that hold for one host: its ranking, its sweeps and its roofline."""

import math
from collections.abc import Iterator, Mapping

from markupsafe import Markup

from site_builder.analysis.panels import by_setting, grouped
from site_builder.analysis.places import Ranking, doubts, ranking_of
from site_builder.analysis.results import Cohort, metric_title
from site_builder.analysis.sweeps import Series, lead_changes, series_of
from site_builder.pages import chart_data
from site_builder.pages.kernel.labels import setting_notes, workload_labels
from site_builder.pages.renderer import Renderer
from site_builder.units import counted, listed, times

_MOST_RANKED = 200
_MOST_SWEEPS_IN_A_FOLD = 24


class PerHost:
    def __init__(self, current: list[Cohort], renderer: Renderer) -> None:
        self._current, self._renderer = current, renderer
        self._settings = [own for own in by_setting(self._current) if len(own) > 1]
        firsts = [own[0] for own in self._settings]
        self._rankings: dict[str, Ranking | None] = {}
        self._notes: dict[str, str] = {}
        for own, note in zip(self._settings, setting_notes(firsts), strict=True):
            ids = [cohort.id for cohort in own]
            self._rankings |= dict.fromkeys(ids, ranking_of(own))
            self._notes |= dict.fromkeys(ids, note)

    def ranking_for(self, cohorts: list[Cohort]) -> Ranking | None:
        """None unless the cohorts share a setting."""
        return self._rankings.get(cohorts[0].id) if len(by_setting(cohorts)) == 1 else None

    def rankings(self, panel_of: Mapping[str, int]) -> Iterator[Markup]:
        for cohorts in self._settings:
            first = cohorts[0]
            if ranking := self._rankings[first.id]:
                rows = ranking.rows[:_MOST_RANKED]
                yield self._renderer.fragment(
                    "kernel/ranking.html",
                    cohort=first,
                    note=self._notes[first.id],
                    title=metric_title(cohorts),
                    panels=sorted({panel_of[c.id] for c in cohorts if c.id in panel_of}),
                    ranking=ranking,
                    rows=[(row, *_mean_and_bar(row.behind)) for row in rows],
                )

    def sweeps(self, panels: list[list[Cohort]]) -> Iterator[Markup]:
        for number, panel in enumerate(panels):
            for cohorts in by_setting(panel) if self._settings else ():
                sweeps = [series for series in series_of(cohorts) if series.axis]
                if sweeps:
                    yield self._renderer.fragment(
                        "kernel/sweeps.html",
                        number=number,
                        cohort=cohorts[0],
                        note=self._notes[cohorts[0].id],
                        sweeps=[_sweep(s, len(cohorts)) for s in sweeps[:_MOST_SWEEPS_IN_A_FOLD]],
                        total=len(sweeps),
                    )

    def rooflines(self) -> Iterator[Markup]:
        placed = [c for c in self._current if any(result.peak for result in c.contenders)]
        for cohorts in grouped(placed, lambda cohort: cohort.host):
            if chart := chart_data.roofline_chart(cohorts):
                yield self._renderer.fragment(
                    "kernel/roofline.html", host=cohorts[0].host, chart=chart
                )


def _mean_and_bar(behind: float | None) -> tuple[str, int]:
    """The bar is the share of the best's speed, in percent."""
    if behind is None:
        return "", 0
    return f"{behind:.3f}×" if behind < 1.1 else times(behind), math.ceil(100 / max(behind, 1))


def _sweep(series: Series, workloads: int) -> dict[str, object]:
    cohorts = series.cohorts
    stretches = [
        (listed(names, 3) or "no result", len(names) > 1, f"{low:,.10g}", f"{high:,.10g}")
        for names, low, high in lead_changes(series)
    ]
    leaders = [result for cohort in cohorts for result in cohort.verdict.leaders]
    return {
        "axis": series.axis,
        # The matrix has given what all its workloads share.
        "fixed": workload_labels(cohorts).shared if len(cohorts) < workloads else "",
        "stretches": stretches[:8] if any(len(c.contenders) > 1 for c in cohorts) else [],
        "more": counted(len(stretches) - 8, "more time") if stretches[8:] else "",
        "reported": any(cohort.verdict.kind == "reported" for cohort in cohorts),
        "doubts": sorted({(r.name, code) for r in leaders for code in doubts(r)})[:8],
        "chart": chart_data.sweep_chart(series),
    }
