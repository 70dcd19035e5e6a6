"""Whether the publisher has accepted a change for the worse. A decision covers what it names."""

import math
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from site_builder.analysis.inventory.decisions import is_about, selects
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.config import RELATIVE, Decision
from site_builder.model import Run
from site_builder.units import NANOSECONDS_PER, factor_of, time_unit, unit_scale

# How long before its `until` an acceptance begins.
_WINDOW = timedelta(days=30)
# Another night may measure the same slowdown as this much more of itself, or as 5% more.
_LEEWAY, _LEAST_LEEWAY = 0.25, 1.05


class Setback(NamedTuple):
    """A slowdown, or runs that began to fail."""

    host: KnownHost
    # The runs that it came with, oldest first, and the last before them if they have a history.
    runs: Sequence[Run]
    previous: Run | None
    # Its figures before and after, unless it is a failure. `unit` may be RELATIVE.
    figures: tuple[float, float] | None
    unit: str
    # Stands for the date of runs that have none.
    today: date | None = None


def acceptance(decisions: Iterable[Decision], setback: Setback) -> Decision | None:
    checks = (_names_its_code, _is_in_time, _is_within_its_size, _names_its_figures)
    accepting = (decision for decision in decisions if decision.accept)
    return next((d for d in accepting if all(check(d, setback) for check in checks)), None)


def _names_its_code(decision: Decision, setback: Setback) -> bool:
    if any(is_about(decision, run, setback.host) for run in setback.runs):
        return True
    # The commit may lie between two that were timed.
    previous, last = setback.previous, setback.runs[-1]
    return (
        previous is not None
        and decision.is_held_by(last.revision_name)
        and not decision.is_held_by(previous.revision_name)
        and selects(decision, last, setback.host)
    )


def _is_in_time(decision: Decision, setback: Setback) -> bool:
    if not decision.until:
        return True
    dates = [run.timed_at.date() for run in setback.runs if run.timed_at]
    when = max(dates, default=setback.today)
    # A date also covers what others merge meanwhile, so it never excuses a failure.
    return bool(setback.figures and when and timedelta(0) <= decision.until - when <= _WINDOW)


def _is_within_its_size(decision: Decision, setback: Setback) -> bool:
    if not decision.up_to:
        return True
    return bool(setback.figures) and _factor(setback.figures or ()) <= 1 + decision.up_to / 100


def _names_its_figures(decision: Decision, setback: Setback) -> bool:
    if not decision.unit:
        return True
    if not setback.figures:
        return False
    named = decision.slowdown_at(setback.runs[-1].workload.label)
    accepted = _factor(named)
    if _factor(setback.figures) > accepted * max(accepted**_LEEWAY, _LEAST_LEEWAY):
        return False
    (quantity, size), (theirs, their_size) = _scale(setback.unit), _scale(decision.unit)
    if quantity != theirs:
        # A history has no ratios to the baseline. It spends the decision on its first use.
        return decision.unit == RELATIVE and setback.previous is not None
    # Once the slowdown has landed, a further one starts from its second figure.
    start = setback.figures[0] * size / their_size
    from_first, from_second = (abs(math.log(start / figure)) for figure in named)
    return from_first < from_second


def _factor(figures: Sequence[float]) -> float:
    before, after = figures
    return factor_of(after / before)


def _scale(unit: str) -> tuple[str, float]:
    time = time_unit(unit)
    return ("ns", NANOSECONDS_PER[time]) if time else unit_scale(unit)
