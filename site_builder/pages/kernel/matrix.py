"""A panel as a table: hardware or workloads down, and implementations across."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from site_builder.analysis.panels import Panel, by_setting, grouped
from site_builder.analysis.places import Ranking
from site_builder.analysis.results import Cohort
from site_builder.identity import natural_key
from site_builder.pages.kernel.cells import LONGEST_NAME, RowOfCells
from site_builder.pages.kernel.labels import WorkloadLabels, setting_notes, tag, text
from site_builder.pages.kernel.subject import Subject
from site_builder.units import shortened

_MOST_COLUMNS = 8
# Where there are too many for a column each: the best overall, or else each row's own best.
_OVERALL_COLUMNS = 4
_PLACES = ("Best", "Second", "Third", "Fourth", "Fifth")
_REST = ("Best of the rest",)


class Column(NamedTuple):
    name: str
    label: str
    is_baseline: bool


class RowGroup(NamedTuple):
    heading: str
    note: str
    hardware: str
    rows: Markup


class Matrix(NamedTuple):
    corner: str
    columns: tuple[Column, ...]
    # Headings of the columns that hold whichever implementation comes next in a row.
    places: tuple[str, ...]
    groups: list[RowGroup]


class MatrixWriter:
    def __init__(self, subject: Subject, links: Mapping[str, str]) -> None:
        self._figures, self._links, self._stated = subject.figures, links, subject.notices.stated

    def matrix(self, panel: Panel, labels: WorkloadLabels, ranking: Ranking | None) -> Matrix:
        cohorts = panel.cohorts
        names, places = _columns(cohorts, ranking)
        baselines = {cohort.baseline.name for cohort in cohorts if cohort.baseline}
        columns = tuple(
            Column(name, shortened(name, LONGEST_NAME), name in baselines and name != "baseline")
            for name in names
        )
        settings = by_setting(cohorts)
        notes = setting_notes([own[0] for own in settings])
        note_of = {c.id: note for own, note in zip(settings, notes, strict=True) for c in own}

        def rows(own: list[Cohort], titles: list[str], by_hardware: bool) -> Markup:
            pairs = zip(own, titles, strict=True)
            made = [self._row(c, title, by_hardware, names, len(places)) for c, title in pairs]
            return Markup("\n".join(made))

        if panel.swept or len(settings) < len(labels.own):
            noted = sorted(zip(settings, notes, strict=True), key=lambda p: p[0][0].host.order)
            groups = [
                RowGroup(
                    own[0].host.hardware.name,
                    note,
                    own[0].host.hardware.id,
                    rows(own, [text(labels.own[c.workload.key]) for c in own], False),
                )
                for own, note in noted
            ]
            return Matrix("Workload", columns, places, groups)
        groups = [
            RowGroup(
                labels.own[own[0].workload.key],
                "",
                "",
                rows(own, [_host_title(c, note_of[c.id]) for c in own], True),
            )
            for own in grouped(cohorts, lambda cohort: cohort.workload.key)
        ]
        return Matrix("Hardware", columns, places, groups)

    def _row(
        self, cohort: Cohort, title: str, by_hardware: bool, names: list[str], places: int
    ) -> str:
        hardware = f' data-hardware="{cohort.host.hardware.id}"' if by_hardware else ""
        tags = "".join(
            [
                tag(warning.code, warning.severity)
                for warning in cohort.warnings
                if warning.severity != "note" and warning not in self._stated
            ]
        )
        link = f"{self._links.get(cohort.id, '')}#{cohort.id}"
        cells = RowOfCells(cohort, self._figures[cohort.id], self._links).html(names, places)
        return f'<tr{hardware}><th scope="row"><a href="{link}">{title}</a>{tags}{cells}'


def _host_title(cohort: Cohort, note: str) -> str:
    name = text(shortened(cohort.host.hardware.name, LONGEST_NAME))
    return f"{name} <small>{text(note)}</small>" if note else name


def _columns(cohorts: list[Cohort], ranking: Ranking | None) -> tuple[list[str], tuple[str, ...]]:
    present = Counter([r.name for c in cohorts for r in (*c.contenders, *c.unranked, *c.failed)])
    baselines = {cohort.baseline.name: None for cohort in cohorts if cohort.baseline}

    def order(name: str) -> tuple[object, ...]:
        usual_baseline = name in baselines and 2 * present[name] >= len(cohorts)
        return not usual_baseline, -present[name], natural_key(name), name

    if len(present) > _MOST_COLUMNS:
        if ranking:
            best = [row.implementation for row in ranking.rows if row.implementation in present]
            return list(dict.fromkeys([*list(baselines)[:1], *best[:_OVERALL_COLUMNS]])), _REST
        usual = [name for name, rows in present.items() if rows > 1]
        covered = sum(present[name] for name in usual)
        if len(usual) >= _MOST_COLUMNS or 2 * covered < present.total():
            return [], _PLACES
        return sorted(usual, key=order), _REST
    if len(cohorts) == 1:
        return list(present), ()
    return sorted(present, key=order), ()
