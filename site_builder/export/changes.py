"""`changes.json`, and the Atom feed of the latest changes."""

from collections.abc import Sequence
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, tostring

import msgspec

from site_builder import urls, words
from site_builder.analysis.across_kernels.events import Event, Story, mark_of, timed_at
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.across_kernels.versions import newest_steps
from site_builder.analysis.results import Change, ChangeSide
from site_builder.config import Config
from site_builder.export import change_text
from site_builder.export.timeline_data import timestamp
from site_builder.identity import fingerprint
from site_builder.model import Revision
from site_builder.published.changes import ChangeData, Changes, ChangeSideData

FEED = f"{urls.CHANGES}.atom"
_STORIES_IN_THE_FEED = 100
_CHANGES_IN_AN_ENTRY = 20
# A feed must say when it was updated, and the build's clock may not reach the output.
_NEVER = datetime.fromtimestamp(0, UTC)


def changes_file(overview: Overview) -> urls.Files:
    changes = [
        _change(change, story, overview.config.repository)
        for event in overview.events
        for story in event.stories
        for change in story.changes
    ]
    timelines = overview.timelines
    data = Changes(1, changes, len(timelines), sum(timeline.is_short for timeline in timelines))
    data.changed_versions = sum(own.step.has_changes for own in newest_steps(overview.kernels))
    return {f"{urls.CHANGES}.json": msgspec.json.encode(data)}


def feed_file(events: Sequence[Event], config: Config) -> urls.Files:
    root = config.base_url or ""
    every = (story for event in events for story in event.stories)
    stories = sorted(every, key=_seen, reverse=True)[:_STORIES_IN_THE_FEED]
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = max(map(_seen, stories), default=_NEVER)
    _describe(feed, fingerprint(root or config.title), f"{config.title}: changes", updated)
    if standing := [decision.text for decision in config.decision if not decision.accept]:
        SubElement(feed, "subtitle").text = _xml_text(" · ".join(standing))
    SubElement(feed, "link", href=root + urls.html(urls.CHANGES))
    SubElement(feed, "link", rel="self", href=root + FEED)
    SubElement(SubElement(feed, "author"), "name").text = _xml_text(config.title)
    for story in stories:
        entry = SubElement(feed, "entry")
        _describe(entry, story.id, _title(story), _seen(story))
        SubElement(entry, "published").text = timestamp(timed_at(story.gravest.after))
        SubElement(entry, "link", href=root + change_text.marked_chart_url(story.gravest))
        if commits := change_text.commits_url(story.before, story.gravest, config.repository):
            SubElement(entry, "link", rel="related", href=commits)
        SubElement(entry, "summary").text = _xml_text(_summary(story))
    return {FEED: tostring(feed, encoding="utf-8", xml_declaration=True)}


def _change(change: Change, story: Story, repository: str | None) -> ChangeData:
    return ChangeData(
        id=fingerprint(change.timeline_id, mark_of(change), "step" if change.size else "status"),
        kernel=change.kernel_id,
        implementation=change.implementation,
        workload=change.workload.label or None,
        hardware=change.machine.hardware.id,
        host=change.machine.label,
        metric=change.metric.name,
        unit=change.metric.unit,
        direction=change.direction,
        change=change.size and round(change.size, 6),
        confirmed=change.confirmed,
        url=change_text.chart_url(change),
        before=_side(change.before),
        after=_side(change.after),
        text=change_text.change_text(change),
        commits_url=change_text.commits_url(change.before, change, repository),
        software=change.software or None,
        baseline_moved=change.timeline_id in story.with_baseline,
        reason=change.reason or None,
        kind="drift" if change.drift else "step",
        status=change.status,
        accepted=change.accepted,
        recovered=_side(change.recovered) if change.recovered else None,
        now=change.now,
        since=change_text.fate(change) or None,
        collapse=change.is_collapse,
        permalink=change_text.story_url(story),
    )


def _side(side: ChangeSide) -> ChangeSideData:
    revision = side.revision or Revision()
    return ChangeSideData(
        value=side.value,
        measured=side.measured,
        revision=revision.name or None,
        observed_at=side.observed_at,
        committed_at=revision.committed_at,
    )


def _title(story: Story) -> str:
    """What became of it comes first, so that a gain that was lost is not read as good news."""
    title = change_text.story_text(story)
    if story.status == "accepted":
        title = f"Accepted: {title}"
    elif story.status == "recovered":
        title = f"{change_text.undoing(story.gravest)}: {title}"
    doubts = []
    if not story.confirmed:
        doubts.append(words.UNCONFIRMED)
    if story.is_collapse:
        doubts.append("output not checked")
    return f"{title} ({', '.join(doubts)})" if doubts else title


def _seen(story: Story) -> datetime:
    """When it was first seen, or later confirmed, or last recovered."""
    return max(change.settled_at for change in story.changes)


def _describe(element: Element, own_id: str, title: str, updated: datetime) -> None:
    SubElement(element, "id").text = f"urn:site-build:{own_id}"
    SubElement(element, "title").text = _xml_text(title)
    SubElement(element, "updated").text = timestamp(updated)


def _summary(story: Story) -> str:
    sentences = [
        f"On {words.machine_name(story.gravest.machine)}",
        *map(change_text.change_text, story.changes[:_CHANGES_IN_AN_ENTRY]),
        *dict.fromkeys(filter(None, map(change_text.fate, story.changes))),
        *change_text.doubts(bool(story.with_baseline), story.gravest.software, story.is_collapse),
    ]
    return ". ".join(sentences) + "."


def _xml_text(text: str) -> str:
    """XML forbids these even when escaped, and one would make the whole feed unreadable."""
    return text.translate(dict.fromkeys((*range(32), 0xFFFE, 0xFFFF), " "))
