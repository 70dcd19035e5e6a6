"""What the changes page says of undated versions, which have no histories."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder import urls
from site_builder.analysis.across_kernels.versions import NewestStep
from site_builder.pages.kernel.versions import StepView, anchor_of, step_view
from site_builder.units import counted


class Row(NamedTuple):
    newest: NewestStep
    view: StepView
    url: str


class Answer(NamedTuple):
    finding: str
    rest: str


def rows(steps: Sequence[NewestStep]) -> list[Row]:
    return [Row(own, step_view(own.log, own.step), _url(own)) for own in steps]


def _url(newest: NewestStep) -> str:
    host = newest.log.setting.host
    return f"{urls.html(urls.kernel(newest.kernel.id))}?host={host.id}#{anchor_of(host)}"


def answer(steps: Sequence[NewestStep]) -> Answer:
    """A case is one implementation of a kernel, on one machine."""
    is_speed = all(own.log.setting.metric.is_speed for own in steps)
    better, worse = ("faster", "slower") if is_speed else ("better", "worse")
    directions = [own.direction for own in steps if own.step.gain]
    told = []
    if directions:
        losses, gains = (_some(directions.count(way)) for way in ("worse", "better"))
        percent = 100 * steps[0].log.threshold
        cases = counted(len(directions), "case")
        finding = f"The newest version is {worse} than the one before in {losses} of {cases}"
        told.append(f", by over {percent:g}% on average, as reported. It is {better} in {gains}.")
    else:
        finding = "No newest version has a figure to set against the one before"
        told.append(".")
    if mixed := sum(own.direction != "worse" and own.step.worse > 0 for own in steps):
        told.append(f"In {counted(mixed, 'other case')} it is {worse} on some workloads.")
    if failing := sum(own.step.newly_failing > 0 for own in steps):
        told.append(f"It newly fails in {counted(failing, 'case')}.")
    if directions and (unmatched := len(steps) - len(directions)):
        told.append(f"In {unmatched:,} more, no workload has a figure in both.")
    return Answer(finding, " ".join(told))


def _some(count: int) -> str:
    return f"{count:,}" if count else "none"
