"""How many times better one figure is than another, and whether that can be told from noise."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from site_builder.analysis.cohorts.comparisons import is_a_clear_gap
from site_builder.analysis.gate.caveats import UNCHECKED
from site_builder.analysis.gate.findings import Outcome
from site_builder.analysis.gate.revisions import finding_between
from site_builder.analysis.gate.sides import standing_for
from site_builder.analysis.results import KernelAnalysis, Result, measured
from site_builder.analysis.worklog.careers import (
    Career,
)
from site_builder.model import Metric
from site_builder.stats.intervals import ratio_interval
from site_builder.units import factor_of

# "reported" has too few samples for a test.
GainKind = Literal["clear", "tie", "reported"]
_KINDS: dict[Outcome, GainKind] = {
    "faster": "clear",
    "slower": "clear",
    "no clear difference": "tie",
    "too few samples": "reported",
}


class Gain(Struct, frozen=True, gc=False):
    """How many times better one figure is than another."""

    ratio: float
    kind: GainKind
    # The least change that counts, as a fraction, if it is a tie for being under that.
    within: float | None = None
    # It is too large to believe, with no check of the output.
    is_collapse: bool = False


def between_revisions(
    analysis: KernelAnalysis, career: Career, old: Sequence[int], new: Sequence[int]
) -> Gain | None:
    """The verdict of `compare --from --to`. Each is the indexes of a revision that has a figure."""
    if not (timeline := career.timeline):
        return None
    before, after = (
        measured(standing_for([career.points[at].result for at in indexes], timeline.metric)).value
        for indexes in (old, new)
    )
    ratio = after / before if timeline.metric.better == "higher" else before / after
    # Most revisions of a long history end here, which spares them the gate's tests.
    if factor_of(ratio) <= 1 + timeline.threshold:
        return Gain(ratio, "tie", within=timeline.threshold)
    finding = finding_between(analysis, career.cohort, timeline, old, new)
    # Any other outcome is of a side that failed in one of its sittings, and has no verdict.
    kind = _KINDS.get(finding.outcome)
    return Gain(ratio, kind, is_collapse=UNCHECKED in finding.note) if kind else None


def between_rivals(ours: Result, theirs: Result, metric: Metric) -> Gain:
    """As a cohort sets a run against its baseline."""
    top, bottom = measured(theirs), measured(ours)
    if metric.better == "higher":
        top, bottom = bottom, top
    ratio, (low, high) = top.value / bottom.value, ratio_interval(top.bounds, bottom.bounds)
    if not is_a_clear_gap(ratio, low, high):
        return Gain(ratio, "tie")
    return Gain(ratio, "clear" if top.interval and bottom.interval else "reported")
