"""What changed, and at which revision."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from site_builder import urls
from site_builder.analysis.events import Event, Story
from site_builder.analysis.overview import Overview
from site_builder.analysis.results import Change
from site_builder.export import change_text
from site_builder.model import Parameter, workload_of
from site_builder.pages.paging import Block, Page, pack
from site_builder.pages.renderer import Renderer
from site_builder.units import amount, shortened

_STORIES_AT_HOME = 4
_STORIES_SHOWN = 6
_STORIES_IN_A_FOLD = 25
_WORKLOADS_LISTED = 4
_LABEL_LENGTH = 120
_SPARK_WIDTH, _SPARK_HEIGHT = 120, 30


class WorkloadRow(NamedTuple):
    change: Change
    url: str
    label: str
    figures: str


class StoryRow(NamedTuple):
    story: Story
    text: str
    url: str
    commits: str | None
    spark: Markup
    # The parameters that all its workloads share.
    shared: str
    workloads: list[WorkloadRow]


def changes_page(overview: Overview, renderer: Renderer) -> urls.Files:
    page = Page(renderer, urls.CHANGES, "Changes", overview.inventory.credits)
    events, repository = overview.events, overview.config.repository
    blocks = [block for event in events for block in _blocks(event, repository, renderer)]
    return page.write_blocks(
        "changes.html",
        pack(blocks),
        events=len(events),
        timelines=sum(len(kernel.timelines) for kernel in overview.kernels),
        threshold=f"{overview.config.change_threshold:g}%",
    )


def latest_changes(events: Sequence[Event], repository: str | None, renderer: Renderer) -> Markup:
    """For the home page: at most two stories of each of the newest events."""
    stories = [story for event in events[:_STORIES_AT_HOME] for story in event.stories[:2]]
    rows = [_story_row(story, repository) for story in stories[:_STORIES_AT_HOME]]
    return renderer.fragment("changes/stories.html", rows=rows, fold="") if rows else Markup()


def _blocks(event: Event, repository: str | None, renderer: Renderer) -> Iterator[Block]:
    heading = renderer.fragment(
        "changes/event.html",
        event=event,
        revision=change_text.short_revision(event.after.revision),
        date=f"{event.moment:%Y-%m-%d %H:%M} UTC",
        software=[shortened(text, 300) for text in event.software[:3]],
    )
    rows = [_story_row(story, repository) for story in event.stories]
    shown = renderer.fragment("changes/stories.html", rows=rows[:_STORIES_SHOWN], fold="")
    yield Block(shown, heading)
    for start in range(_STORIES_SHOWN, len(rows), _STORIES_IN_A_FOLD):
        some = rows[start : start + _STORIES_IN_A_FOLD]
        fold = f"{start + 1:,}–{start + len(some):,} of {len(rows):,}"
        yield Block(renderer.fragment("changes/stories.html", rows=some, fold=fold), heading)


def _story_row(story: Story, repository: str | None) -> StoryRow:
    gravest = story.gravest
    shared = set.intersection(*({*change.workload.parameters} for change in story.changes))
    in_common = [pair for pair in gravest.workload.parameters if pair in shared]
    workloads = []
    for change in story.changes[:_WORKLOADS_LISTED]:
        own = [pair for pair in change.workload.parameters if pair not in shared]
        label = _label(own) or shortened(change.workload.label, _LABEL_LENGTH)
        workloads.append(
            WorkloadRow(change, change_text.chart_url(change), label, _figures(change))
        )
    return StoryRow(
        story,
        change_text.story_text(story),
        change_text.chart_url(gravest),
        change_text.commits_url(story.before, gravest, repository),
        _spark(gravest),
        _label(in_common) if len(story.changes) > 1 else "",
        workloads,
    )


def _label(parameters: list[tuple[str, Parameter]]) -> str:
    return shortened(workload_of(dict(parameters)).label, _LABEL_LENGTH)


def _figures(change: Change) -> str:
    old, new = (
        amount(side.value, change.metric.unit) if side.value else "failing"
        for side in (change.before, change.after)
    )
    if change.size is not None:
        return f"{old} → {new} " + f"({change.size:+.0%})".replace("-", "−")
    return f"{old} → {shortened(change.reason, 120) or new}"


def _spark(change: Change) -> Markup:
    """The sittings around a change, on a logarithmic scale. A failure is an upright bar."""
    before, after = change.nearby
    logs = [math.log(value) for value in before + after if value]
    low, high = min(logs, default=0), max(logs, default=0)
    step = (_SPARK_WIDTH - 8) / (len(before) + len(after) - 1)

    def path(kind: str, values: Sequence[float | None], start: int) -> str:
        dots = []
        for number, value in enumerate(values, start):
            height = (math.log(value) - low) / (high - low) if value and high > low else 0.5
            span = _SPARK_HEIGHT - 8
            mark = f"{4 + span * (1 - height):.0f}h0" if value else f"4v{span}"
            dots.append(f"M{4 + number * step:.0f} {mark}")
        return f'<path class="{kind}" d="{"".join(dots)}"/>'

    box = f'viewBox="0 0 {_SPARK_WIDTH} {_SPARK_HEIGHT}"'
    paths = path("old", before, 0) + path("new", after, len(before))
    return Markup(f'<svg class="spark" {box} aria-hidden="true">{paths}</svg>')
