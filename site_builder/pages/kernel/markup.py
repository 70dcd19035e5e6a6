"""The HTML that is written once for each run: its row, its cell and its line in the panel.

With the marks, it is the only HTML outside the templates, in which it took several times as long.
Whatever comes from a record goes through `text`. The style sheet knows a row's cells by position.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache
from html import escape

from markupsafe import Markup

from site_builder import words
from site_builder.analysis.cohorts.places import doubts, places
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.results import Cohort, PeakShare, Result, measured
from site_builder.model.versions import version_number
from site_builder.pages.kernel.figures import Figures
from site_builder.pages.kernel.notices import title_of
from site_builder.pages.kernel.run_facts import Fact, code_page, software
from site_builder.published.warning import EvidenceWarning
from site_builder.units import shortened

LONGEST_NAME = 80
_LONGEST_REVISION = 40

text = lru_cache(maxsize=8192)(escape)


def facts(pairs: Iterable[Fact]) -> Markup:
    return Markup("".join(map(_fact, pairs)))


def run_row(result: Result, place: str, name: str, cells: str, own_facts: Iterable[Fact]) -> str:
    more = "".join(map(_fact, own_facts))
    more = more and f"<details><summary>Details</summary><dl>{more}</dl></details>"
    first = ' class="first"' if result.rank == 1 else ""
    link = f'<a href="#{result.id}">{place}</a>'
    return f'<tr id="{result.id}"{first}><td>{link}<td class="name">{name}{cells}<td>{more}'


def name_cell(
    result: Result,
    cohort: Cohort,
    figures: Figures,
    warnings: Sequence[EvidenceWarning],
    *,
    with_software: bool,
) -> str:
    name = text(result.name) + _aliases(result)
    if result is cohort.baseline and result.name != "baseline":
        name += _tag("baseline", "")
    name += "".join([_tag(title_of(warning.code), warning.severity) for warning in warnings])
    if result.unranked:
        name += f"{_tag('unranked', 'caution')}<small>{text(result.unranked)}</small>"
    if remarks := _remarks(result, figures, with_software):
        name += f"<small>{text(remarks)}</small>"
    return name


def failure_cells(result: Result) -> str:
    return f'<td class="why" colspan="5">{_failure(result)}'


def against_baseline(result: Result, cohort: Cohort) -> str:
    if not (gain := result.speedup) or result is cohort.baseline:
        return ""
    said = text(words.compared(gain, cohort.metric, tie=not result.direction))
    if not (result.direction and result.speedup_interval and cohort.metric.is_speed):
        return said
    low, high = result.speedup_interval
    span = words.ratio_span(*((low, high) if gain > 1 else (1 / high, 1 / max(low, 1e-9))))
    return f"{said} <small>{span}</small>"


def earlier_rows(results: Iterable[Result], figures: Figures, stated: Container[object]) -> Markup:
    rows, unit = [], text(figures.unit.name)
    for result in results:
        run, found = result.run, result.estimate
        remarks = _aliases(result) + text(run.details.withdrawn or "")
        for warning in unstated(result, stated):
            remarks += f"{_tag(title_of(warning.code), warning.severity)} {text(warning.message)}"
        if found:
            cells = f"<td>{figures.number(found.value)} {unit}<td>{figures.interval(found)}"
            cells += remarks and f"<td>{remarks}"
        else:
            cells = f'<td colspan="3">{_failure(result)} {remarks}'
        when = run.observed_at.isoformat(" ")[:16] if run.observed_at else ""
        when = when or (f"committed {run.committed_at.date()}" if run.committed_at else "undated")
        revision = text(shortened(run.revision_name or "", _LONGEST_REVISION))
        # A file that was not filed is unlikely to be what an earlier run timed.
        if (source := run.details.source_code) and source.filed:
            revision += f' <a href="{code_page(run.details)}">code</a>'
        rows.append(
            f'<tr id="{result.id}"><td><a href="#{result.id}">{when}</a><td>{revision}{cells}'
        )
    return Markup("\n".join(rows))


def table_head(headings: tuple[str, ...], scale: str, ticks: Sequence[tuple[str, str]]) -> Markup:
    cells = "".join([f"<th>{text(heading)}" if heading else "<td>" for heading in headings])
    labels = "".join([f'<text x="{x}">{label}</text>' for x, label in ticks])
    axis = f'<svg class="axis" aria-hidden="true">{labels}</svg>'
    return Markup(f"<th>Rank<th>Implementation{cells}<th>{text(scale)}{axis}")


def rival(
    result: Result,
    figures: Figures,
    *,
    mark: str,
    axis_end: float,
    standing: str,
    colour: int | None,
) -> str:
    """In the panel: its label, its mark, and its greatest sample if that lies off the axis."""
    estimate = measured(result)
    asides = " · ".join(filter(None, (figures.interval(estimate), text(standing))))
    revision = result.run.revision_name
    version = f" {revision}" if version_number(revision) else ""
    label = (
        f"<b>{text(shortened(result.name + version, LONGEST_NAME))}</b> "
        f"<span>{figures.amount_html(estimate.value)} <small>{asides}</small></span>"
    )
    if result.peak:
        label += f" <small>{text(_share(result.peak))}</small>"
    greatest = estimate.extent[1] if estimate.extent else 0
    beyond = f"max {figures.rough(greatest)}" if greatest > axis_end else ""
    tone = "" if colour is None else f" is-colour-{colour}"
    return f'<div class="rival{tone}"><p>{label}</p>{mark}<small>{beyond}</small></div>'


def standings(cohort: Cohort, *, is_sure: bool, as_rates: bool = False) -> dict[str, str]:
    """By each contender's id, how it stands to the best. `as_rates` is for times shown as rates."""
    metric, said = cohort.metric, {}
    for result, place in zip(cohort.contenders, places(cohort), strict=True):
        gain = 1 / (result.behind or 1)
        if place == "best":
            extreme = "lowest" if metric.better == "lower" and not as_rates else "highest"
            said[result.id] = words.superlative(metric) if is_sure else extreme
        elif place in ("tie", "near"):
            # The first is as far from the second as that is from it.
            gain = gain if said else cohort.contenders[1].behind or 1
            said[result.id] = words.compared(gain, metric, tie=True)
        elif place == "behind":
            said[result.id] = words.compared(gain, metric)
    return said


def matrix_cells(
    cohort: Cohort, figures: Figures, said: Mapping[str, str], columns: Sequence[str]
) -> Markup:
    """A cell for each column. With none, one for each of the row's own best two.

    `said` is the cohort's `standings`.
    """
    kinds = {r.id: place for r, place in zip(cohort.contenders, places(cohort), strict=True)}
    failed = {result.name for result in cohort.failed}
    # Of an implementation's runs, the last of these stands for it.
    runs = (*cohort.failed, *cohort.unranked, *cohort.passed, *cohort.contenders)

    def cell(result: Result | None, label: str = "") -> str:
        if not result:
            return "<td>"
        if not result.value:
            status = "wrong output" if result.gross_error else STATUS_WORDS[result.run.status]
            return f'<td class="broken">{label}{"stale: " if result.stale else ""}{status}'
        unranked = ("stale" if result.stale else "unranked") if result.unranked else ""
        content = figures.amount_html(result.value)
        if standing := said.get(result.id, unranked):
            content += f" <small>{text(standing)}</small>"
        content += "".join([_tag(title_of(code)) for code in doubts(result)])
        content += _tag("also failed") if result.name in failed else ""
        return f'<td class="{kinds.get(result.id, "unranked")}">{label}{content}'

    if columns:
        by_name = {result.name: result for result in runs}
        return Markup("".join([cell(by_name.get(name)) for name in columns]))
    best_two = (cohort.contenders or cohort.current)[:2]
    cells = [cell(r, f"<b>{text(shortened(r.name, LONGEST_NAME))}</b> ") for r in best_two]
    cells += ["<td>"] * (2 - len(cells))
    return Markup("".join(cells))


def _tag(label: str, severity: str = "serious") -> str:
    return f' <span class="tag {severity}">{text(label)}</span>'


@lru_cache(maxsize=4096)
def _fact(pair: Fact) -> str:
    name, value = pair[0], escape(pair[1])
    return f"<dt>{name}<dd>" + (f'<a href="{value}">its code</a>' if name == "Links" else value)


def unstated(result: Result, stated: Container[object]) -> list[EvidenceWarning]:
    return [w for w in result.warnings if w.severity != "note" and w.code not in stated]


def _failure(result: Result) -> str:
    return f"{_tag(STATUS_WORDS[result.run.status]).lstrip()} {text(result.run.reason or '')}"


def _aliases(result: Result) -> str:
    return "".join([f'<i id="{alias}"></i>' for alias in result.aliases]) if result.aliases else ""


def _share(peak: PeakShare) -> str:
    return (
        f"{peak.share:.0%} of {peak.label}" if peak.share >= 0.01 else f"under 1% of {peak.label}"
    )


def _remarks(result: Result, figures: Figures, with_software: bool) -> str:
    remarks = [_share(result.peak)] if result.peak else []
    if reruns := result.reruns:
        across = f"{figures.span(reruns.low, reruns.high)} {figures.unit.name}"
        remarks.append(f"{across} across {reruns.sittings:,} reruns")
    if with_software:
        remarks.append(
            software(tuple(p for p in result.run.details.software if p[0] != "platform"))
        )
    return " · ".join(filter(None, remarks))
