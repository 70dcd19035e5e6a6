"""A cohort's current runs as rows. The style sheet knows their cells by position."""

from collections.abc import Container

from site_builder.analysis.results import Cohort, Result, metric_title
from site_builder.analysis.verdicts import STATUS_WORDS
from site_builder.analysis.warning import EvidenceWarning
from site_builder.pages.kernel import marks, run_facts
from site_builder.pages.kernel.figures import Figures
from site_builder.pages.kernel.labels import share_of_peak, tag, text
from site_builder.units import ratio_span, times


class RunRows:
    """On one axis. `stated` holds the codes of the warnings that the page gives once."""

    def __init__(self, cohort: Cohort, figures: Figures, stated: Container[object]) -> None:
        self._cohort, self._figures, self._stated = cohort, figures, stated
        self._estimates = [result.estimate for result in cohort.current if result.estimate]
        self._axis = marks.axis_for(self._estimates) if self._estimates else None
        self._mixed = any(warning.code == "mixed-software" for warning in cohort.warnings)
        self.has_speedups = any(result.speedup for result in cohort.passed)
        self.results = cohort.current
        self.shared_facts, own = run_facts.shared_and_own(self.results, cohort.metric, figures)
        self.rows = list(map(self._row, self.results, own))

    def table(self, rows: list[str]) -> str:
        kind = "timings speedups" if self.has_speedups else "timings"
        body = "\n".join(rows)
        return f'<table class="{kind}"><thead>{self._head()}<tbody>{body}</table>'

    def _head(self) -> str:
        cohort, axis, metric = self._cohort, self._axis, self._cohort.metric
        if not axis:
            return '<tr><td><th>Implementation<th class="why" colspan="5">What happened<td>'
        named = metric_title([cohort]) != metric.name
        statistic = text(metric.statistic) if named else "value"
        interval = extent = ratio = "<td>"
        if any(found.interval for found in self._estimates):
            interval = f"<th>95% interval of the {statistic}"
        if any(found.extent or found.figures.quantiles[1:] for found in self._estimates):
            extent = "<th>Range of single runs"
        if self.has_speedups:
            ratio = "<th>Speed-up" if metric.is_speed else "<th>Saving"
        elif len(cohort.passed) > 1 and metric.role != "setup":
            ratio = "<th>Behind best"
        scale = f"{self._figures.unit_name}{', log scale' if axis.log else ''}"
        return (
            f"<tr><th>Rank<th>Implementation<th>{statistic.capitalize()}{interval}{extent}{ratio}"
            f"<th>{scale} · {metric.better} is better{marks.ticks(axis, self._figures.unit.size)}"
            "<td>"
        )

    def _row(self, result: Result, facts: str) -> str:
        name, found, figures = self._name(result), result.estimate, self._figures
        warned = ""
        for warning in shown_warnings(result, self._stated) if result.warnings else ():
            name += tag(warning.code, warning.severity)
            warned += f"<dt>{warning.code}<dd>{text(warning.message)}"
        facts = warned + facts
        if result.unranked:
            name += f"{tag('unranked', 'caution')}<small>{text(result.unranked)}</small>"
        if (result.peak or result.reruns or self._mixed) and (remarks := self._remarks(result)):
            name += f"<small>{remarks}</small>"
        if found and self._axis:
            cells = (
                f"<td>{figures.amount(found.value)}<td>{figures.interval(found)}"
                f"<td>{figures.spread(found)}<td>{self._ratio(result)}"
                f"<td>{marks.mark(found, self._axis)}"
            )
        else:
            cells = f'<td class="why" colspan="5">{failure(result)}'
        more = f"<details><summary>Details</summary><dl>{facts}</dl></details>" if facts else ""
        first = ' class="first"' if result.rank == 1 else ""
        rank = result.rank or "–"
        return f'<tr id="{result.id}"{first}><td>{rank}<td class="name">{name}{cells}<td>{more}'

    def _name(self, result: Result) -> str:
        name = text(result.name) + (alias_anchors(result) if result.aliases else "")
        if result is self._cohort.baseline and result.name != "baseline":
            name += ' <span class="tag">baseline</span>'
        return name

    def _remarks(self, result: Result) -> str:
        remarks = []
        if result.peak:
            remarks.append(share_of_peak(result.peak))
        if reruns := result.reruns:
            across = f"{self._figures.span(reruns.low, reruns.high)} {self._figures.unit_name}"
            remarks.append(f"{across} across {reruns.sittings:,} sittings")
        if self._mixed:
            versions = tuple(pair for pair in result.run.details.software if pair[0] != "platform")
            remarks += [run_facts.software(versions)] if versions else []
        return " · ".join(remarks)

    def _ratio(self, result: Result) -> str:
        if not result.speedup:
            return times(result.behind) if result.behind and not self.has_speedups else ""
        if interval := result.speedup_interval:
            return f"{times(result.speedup)} <small>{ratio_span(*interval)}</small>"
        return times(result.speedup)


def shown_warnings(result: Result, stated: Container[object]) -> list[EvidenceWarning]:
    return [w for w in result.warnings if w.severity != "note" and w.code not in stated]


def failure(result: Result) -> str:
    return f"{tag(STATUS_WORDS[result.run.status]).lstrip()} {text(result.run.reason or '')}"


def alias_anchors(result: Result) -> str:
    return "".join([f'<i id="{alias}"></i>' for alias in result.aliases])
