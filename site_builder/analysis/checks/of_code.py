"""Warnings about a run that come from what its code did at other times or on other workloads."""

from collections.abc import Sequence
from itertools import groupby

from site_builder.analysis.results import Timeline
from site_builder.model import Workload
from site_builder.published.warning import EvidenceWarning
from site_builder.units import factor_of, listed, shortened
from site_builder.words import times

_RECENT_SITTINGS = 10


def code_warnings(
    timeline: Timeline | None, wrong_on: Sequence[Workload]
) -> tuple[EvidenceWarning, ...]:
    return tuple(
        filter(None, (_wrong_elsewhere(wrong_on), _intermittent(timeline), _collapse(timeline)))
    )


def _wrong_elsewhere(workloads: Sequence[Workload]) -> EvidenceWarning | None:
    if not workloads:
        return None
    labels = {shortened(own.label, 80) or "a workload with no name": None for own in workloads}
    message = f"It gave wrong output at {listed(list(labels), 3)}."
    return EvidenceWarning("wrong-elsewhere", "serious", message)


def _intermittent(timeline: Timeline | None) -> EvidenceWarning | None:
    """One spell of wrong output is a fault that was mended. Two are more likely a race."""
    points = timeline.points[-_RECENT_SITTINGS:] if timeline and timeline.ordered else ()
    wrong = [not point.value and point.result.is_wrong for point in points]
    if sum(is_wrong for is_wrong, _ in groupby(wrong)) < 2:
        return None
    message = f"It gave wrong output, on and off, in {sum(wrong)} of its last {len(wrong)} reruns."
    return EvidenceWarning("intermittent", "serious", message)


def _collapse(timeline: Timeline | None) -> EvidenceWarning | None:
    last = timeline.changes[-1] if timeline and timeline.changes else None
    if not last or not last.is_collapse:
        return None
    gain = times(factor_of(1 + (last.size or 0)))
    message = f"It suddenly got {gain} better, and nothing says that its output was checked."
    return EvidenceWarning("collapse", "serious", message)
