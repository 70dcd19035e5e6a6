"""Every change, under the revision that it came with."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from site_builder.analysis.across_kernels.events import Story, subject_of
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.across_kernels.regressions import OpenRegression
from site_builder.analysis.results import Change
from site_builder.model import Parameter, workload_of
from site_builder.pages.paging import Block, chunks
from site_builder.pages.renderer import Renderer
from site_builder.units import amount, shortened

_STORIES_IN_A_FOLD = 25
# The newest events are unfolded, until they hold this many.
_STORIES_UNFOLDED = 6
_ROWS_OF_A_STORY = 1.6
_WORKLOADS_LISTED = 3
_LABEL_LENGTH = 120
_SPARK_WIDTH, _SPARK_HEIGHT = 120, 30


class WorkloadRow(NamedTuple):
    change: Change
    label: str
    figures: str


class StoryRow(NamedTuple):
    story: Story
    # For the filter. Only what the page lists as worse now is "open", so that their counts agree.
    status: str
    # Which of those it is a part of.
    regression: int | None
    # The points before it and after it, as SVG paths.
    spark: tuple[str, str]
    workloads: list[WorkloadRow]


def event_blocks(
    overview: Overview,
    regressions: Sequence[OpenRegression],
    renderer: Renderer,
    shared: Mapping[str, object],
) -> Iterator[Block]:
    numbers = {subject_of(r.change): n for n, r in enumerate(regressions) if not r.seems_gone}
    told = 0
    for event in overview.events:
        stories = sorted(event.stories, key=lambda story: story.gravest.is_baseline)
        told += sum(not story.gravest.is_baseline for story in stories)
        revision = None if stories[0].gravest.drift else event.after.revision
        for number, chunk in enumerate(chunks(stories, _STORIES_IN_A_FOLD)):
            html = renderer.fragment(
                "changes/event.html",
                event=event,
                revision=revision,
                dated=revision and overview.revisions.get(revision.name),
                continued=number > 0,
                opened=told <= _STORIES_UNFOLDED,
                rows=[_story_row(story, numbers) for story in chunk],
                **shared,
            )
            anchors = (
                [story.id for story in chunk] if number else [event.id, *(s.id for s in chunk)]
            )
            yield Block(html, 1 + len(chunk) * _ROWS_OF_A_STORY, anchors=anchors)


def _story_row(story: Story, regressions: Mapping[Hashable, int]) -> StoryRow:
    status, regression = story.status, None
    if status == "open":
        if story.gravest.direction == "worse":
            regression = regressions.get(subject_of(story.gravest))
        status = "" if regression is None else status
    return StoryRow(story, status, regression, _spark(story.gravest), list(_workloads(story)))


def _workloads(story: Story) -> Iterator[WorkloadRow]:
    """Each is named by what sets it apart from the others."""
    in_common = set.intersection(*({*change.workload.parameters} for change in story.changes))
    for change in story.changes[:_WORKLOADS_LISTED]:
        apart = [pair for pair in change.workload.parameters if pair not in in_common]
        label = _label(apart) or shortened(change.workload.label, _LABEL_LENGTH)
        yield WorkloadRow(change, label, _figures(change))


def _label(parameters: list[tuple[str, Parameter]]) -> str:
    return shortened(workload_of(dict(parameters)).label, _LABEL_LENGTH)


def _figures(change: Change) -> str:
    """Its sides are levels, which no one revision need have measured."""
    sides = change.before, change.after
    old, new = (amount(s.value, change.metric.unit) if s.value else "failing" for s in sides)
    usually = "usually " if any(side.value != side.measured for side in sides) else ""
    return f"{usually}{old} → {shortened(change.reason, 120) or new}"


def _spark(change: Change) -> tuple[str, str]:
    """The sittings around a change, on a logarithmic scale. A failure is an upright bar."""
    before, after = change.nearby
    logs = [math.log(value) for value in before + after if value]
    low, high = min(logs, default=0), max(logs, default=0)
    step, span = (_SPARK_WIDTH - 8) / (len(before) + len(after) - 1), _SPARK_HEIGHT - 8
    dots = []
    for number, value in enumerate(before + after):
        height = (math.log(value) - low) / (high - low) if value and high > low else 0.5
        mark = f"{4 + span * (1 - height):.0f}h0" if value else f"4v{span}"
        dots.append(f"M{4 + number * step:.0f} {mark}")
    return "".join(dots[: len(before)]), "".join(dots[len(before) :])
