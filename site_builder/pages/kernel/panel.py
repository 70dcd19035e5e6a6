"""The panel: one workload's rivals on one axis, with its verdict and its warnings."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from markupsafe import Markup

from site_builder.analysis.cohorts.steadiness import is_unsteady
from site_builder.analysis.estimate import Estimate
from site_builder.analysis.results import Cohort, Result, measured
from site_builder.analysis.summaries import CohortSummary
from site_builder.pages.axis import Axis
from site_builder.pages.kernel import marks, markup, sentences
from site_builder.pages.kernel.cohort import CohortView
from site_builder.pages.kernel.failures import by_reason
from site_builder.pages.kernel.sentences import Sentence
from site_builder.published.warning import EvidenceWarning
from site_builder.units import listed, shortened

_MOST_DRAWN = 6
_MOST_CAVEATS = 6
_MOST_REASONS = 4
# The plot shows it.
_DRAWN_WARNINGS = ("outlier",)
# What is said once, where several have their own figures for it.
_OF_SEVERAL = {
    "noisy": "are noisy: single calls vary by 10% or more.",
    "drift": "drifted while they were timed.",
    "single-sample": "were measured once.",
    "few-samples": "have fewer than 6 samples.",
}


class PanelContent:
    def __init__(
        self, view: CohortView, summary: CohortSummary, names: set[str], stated: Container[object]
    ) -> None:
        """`names` are all that its machine has. `stated` holds what the page says elsewhere."""
        self._view, self._summary = view, summary
        self.cohort = cohort = view.cohort
        self.is_whole = summary.whole
        self.reruns = _reruns(cohort, is_named=summary.has_sole_leader)
        timed = cohort.contenders or cohort.passed
        drawn = timed[:_MOST_DRAWN]
        self.undrawn = len(timed) - len(drawn)
        estimates = [measured(result) for result in drawn]
        # One bare value makes no picture, and the sentence has given it.
        is_bare = cohort.verdict.kind == "alone" and not _has_spread(estimates[0])
        self.drawn = () if is_bare and not drawn[0].peak else drawn
        if self.drawn:
            self._axis = view.axis if len(drawn) == view.timed else marks.axis_for(estimates)
            self.key = " ".join(_key(estimates, self._axis))
        caveats = [*_caveats(cohort, drawn, stated), *_unsteady(drawn, view)]
        caveats.sort(key=lambda warning: warning.severity != "serious")
        self.caveats, self.more_caveats = caveats[:_MOST_CAVEATS], len(caveats) > _MOST_CAVEATS
        reasons = by_reason(cohort.failed)
        self.reasons, self.other_failures = reasons[:_MOST_REASONS], reasons[_MOST_REASONS:]
        self.unranked = list(_unranked(view, summary))
        self.untimed = sorted(names.difference([result.name for result in cohort.results]))

    @property
    def sentence(self) -> Sentence:
        return sentences.of_one(self._summary, self.cohort.verdict.text)

    def plot(self, colours: Mapping[str, int], *, with_standings: bool) -> Markup:
        """Each rival's label and mark, and then their axis."""
        view, axis = self._view, self._axis
        standings = view.standings if with_standings else {}
        rivals = [
            markup.rival(
                result,
                view.figures,
                mark=view.mark(result) if axis is view.axis else marks.mark(measured(result), axis),
                axis_end=axis.high,
                standing=standings.get(result.id, ""),
                colour=colours.get(result.name),
            )
            for result in self.drawn
        ]
        ticks = view.ticks if axis is view.axis else axis.ticks(view.figures.unit.size)
        unit = f'<small class="unit">{markup.text(view.scale_of(axis))}</small>'
        return Markup("".join(rivals) + marks.grid(ticks) + unit)


def _has_spread(estimate: Estimate) -> bool:
    return bool(estimate.interval or estimate.spread or estimate.extent)


def _reruns(cohort: Cohort, *, is_named: bool) -> str:
    held = cohort.held
    if not held:
        return ""
    who = "It" if is_named else _name(held.leader)
    count = "all" if held.ahead == held.sittings else f"{held.ahead:,} of"
    return f"{who} won {count} {held.sittings:,} reruns. These figures are from the latest."


def _unranked(view: CohortView, summary: CohortSummary) -> Iterator[tuple[str, str]]:
    """Each name, with why it takes no part."""
    for result in view.cohort.unranked:
        figure = f"{view.figures.amount(result.value)}. " if result.value else ""
        yield result.name, f"{figure}{result.unranked}"
    for absent in summary.absences:
        if absent.why == "withdrawn":
            yield absent.name, f"Withdrawn: {absent.reason}"


def _key(estimates: Sequence[Estimate], axis: Axis) -> list[str]:
    """Of the marks that are drawn."""
    counts = {len(own.ordered) for own in estimates if len(own.ordered) > 1}
    key = list(_key_to_samples(counts))
    if any(own.interval for own in estimates):
        key.append("The bar is the 95% interval.")
    if any(marks.shows_rounding(own, axis) for own in estimates):
        key.append("The paler bar allows for the file's rounding.")
    key += _key_to_summaries([own for own in estimates if len(own.ordered) <= 1])
    return key or ["Only single values were recorded."]


def _key_to_samples(counts: set[int]) -> Iterator[str]:
    samples = f"{min(counts):,} samples" if len(counts) == 1 else "the samples"
    if any(count <= marks.MOST_DOTS for count in counts):
        yield f"Each dot is one of {samples}."
    if any(count > marks.MOST_DOTS for count in counts):
        yield f"Each histogram is of {samples}."


def _key_to_summaries(estimates: Sequence[Estimate]) -> Iterator[str]:
    if quantiles := next((q for own in estimates if len(q := own.figures.quantiles) > 1), None):
        yield f"The grey box runs from p{quantiles[0][0]} to p{quantiles[-1][0]}."
    elif any(own.spread for own in estimates):
        yield "The grey box is ±1 standard deviation."
    if any(own.extent for own in estimates):
        yield "The line runs from the least sample to the greatest."


def _caveats(
    cohort: Cohort, drawn: Sequence[Result], stated: Container[object]
) -> Iterator[EvidenceWarning]:
    for warning in cohort.warnings:
        if warning.severity != "note" and warning not in stated:
            yield warning
    alike: dict[object, list[tuple[str, EvidenceWarning]]] = defaultdict(list)
    for result in drawn:
        for warning in result.warnings:
            if warning.severity != "note" and warning.code not in _DRAWN_WARNINGS:
                key = warning.code if warning.code in _OF_SEVERAL else warning
                alike[key].append((_name(result.name), warning))
    for warned in alike.values():
        names, first = [name for name, _ in warned], warned[0][1]
        who = f"All {len(names)}" if len(names) == len(drawn) > 2 else listed(names, _MOST_DRAWN)
        if len(names) > 1 and first.code in _OF_SEVERAL:
            message = f"{who} {_OF_SEVERAL[first.code]}"
        elif len(names) == 1 and first.message.startswith("It "):
            message = who + first.message.removeprefix("It")
        else:
            message = f"{who}: {first.message}"
        yield EvidenceWarning(first.code, first.severity, message)


def _unsteady(drawn: Sequence[Result], view: CohortView) -> Iterator[EvidenceWarning]:
    figures = view.figures
    for result in drawn:
        if (reruns := result.reruns) and is_unsteady(reruns):
            span = (
                f"{figures.rough(reruns.low)} to {figures.rough(reruns.high)} {figures.unit.name}"
            )
            message = (
                f"{_name(result.name)} is unsteady here: {span} in {reruns.sittings:,} reruns."
            )
            yield EvidenceWarning("unrepeatable", "caution", message)


def _name(name: str) -> str:
    return shortened(name, markup.LONGEST_NAME)
