"""A change in words, and its links. Pages, the feed and the JSON all say the same."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from urllib.parse import quote

from site_builder import urls
from site_builder.analysis.across_kernels.events import Story, moment_of, timed_at
from site_builder.analysis.results import Change, ChangeSide
from site_builder.model import MODIFIED, Metric, Revision
from site_builder.stats.steps import POINTS_TO_JUDGE
from site_builder.units import counted, factor_of, listed, shortened
from site_builder.words import CLOSE, LEVEL, UNCONFIRMED, compared_range, gain_of


def story_text(story: Story) -> str:
    """`Triton softmax got 1.25× slower on 4 of 4 workloads between a1b2c3d and e4f5a6b`."""
    return f"{subject(story.gravest)} {what_happened(story)} {span(story.before, story.gravest)}"


def what_happened(story: Story) -> str:
    """`got 1.25× slower on 4 of 4 workloads`."""
    if story.workloads == 1:
        return happened(story.changes)
    alike: dict[bool, list[Change]] = defaultdict(list)
    for change in story.changes:
        alike[change.size is None].append(change)
    parts = [
        f"{happened(changes)} on {len({change.timeline_id for change in changes}):,}"
        for changes in alike.values()
    ]
    return f"{listed(parts)} of {counted(story.workloads, 'workload')}"


def change_text(change: Change) -> str:
    where = f" at {shortened(change.workload.label, 200)}" if change.workload.label else ""
    return f"{subject(change)} {happened([change])}{where} {span(change.before, change)}"


def happened(alike: Sequence[Change]) -> str:
    """Of changes that all went one way: `got 1.30–1.43× slower`, or `began to fail`."""
    first = alike[0]
    worse = first.direction == "worse"
    ratios = [1 + size for change in alike if (size := change.size) is not None]
    if not ratios:
        return "began to fail" if worse else "stopped failing"
    if first.metric.is_speed:
        verb = "drifted" if first.drift else "got"
    else:
        verb = "drifted to" if first.drift else "came to use"
    return f"{verb} {by_how_much(ratios, first.metric)}"


def by_how_much(ratios: Sequence[float], metric: Metric) -> str:
    """Of new over old, all one way."""
    return compared_range([gain_of(ratio, metric) for ratio in ratios], metric)


def on_average(ratio: float, metric: Metric) -> str:
    """Of a mean of new over old, which has no interval to bear out a small difference."""
    return LEVEL if factor_of(ratio) < CLOSE else by_how_much([ratio], metric)


def fate(change: Change) -> str:
    """What has become of it since, if anything."""
    if change.accepted:
        return f"Accepted: {change.accepted}"
    if not (end := change.recovered):
        return _what_remains(change)
    where = (
        f"at {name}" if (name := short_revision(end.revision)) else f"on {timed_at(end):%Y-%m-%d}"
    )
    return f"{undoing(change)} {where}"


def undoing(change: Change) -> str:
    """What it is called when a later change undoes this one."""
    if change.direction == "worse":
        return "Fixed"
    if change.size is None:
        return "Failing again"
    return "Speed-up lost" if change.metric.is_speed else "Saving lost"


def _what_remains(change: Change) -> str:
    """Of an open slowdown, unless its newest measurements are still about as it left them."""
    if change.direction != "worse" or change.size is None:
        return ""
    if change.remains is None:
        return "It now fails"
    if change.is_masked:
        return "A later gain hides it, but is too good to trust"
    if not change.still_shows:
        return f"Its newest reruns no longer show it, though there are {UNCONFIRMED}"
    if factor_of(change.remains / (1 + change.size)) < 1 + change.threshold:
        return ""
    return f"When last timed, {by_how_much([change.remains], change.metric)} than before it"


def too_short(count: int, timelines: int) -> str:
    """What "no changes" is worth. Empty if every timeline could be judged."""
    if not count:
        return ""
    verb = "is" if count == 1 else "are"
    return (
        f"{count:,} of {counted(timelines, 'history', 'histories')} {verb} too short to judge: "
        f"with under {POINTS_TO_JUDGE} dated reruns, only a large jump is told."
    )


def span(before: ChangeSide, change: Change) -> str:
    if not change.drift:
        return _between(before, change.after)
    sittings = counted(change.after.index - change.before.index + 1, "rerun")
    return (
        f"over {sittings}, from {moment_of(before):%Y-%m-%d} to {moment_of(change.after):%Y-%m-%d}"
    )


def _between(before: ChangeSide, after: ChangeSide) -> str:
    old, new = short_revision(before.revision), short_revision(after.revision)
    if old and new and old != new:
        return f"between {old} and {new}"
    start, end = timed_at(before), timed_at(after)
    dates = f"between {start:%Y-%m-%d} and {end:%Y-%m-%d}"
    if start.date() == end.date():
        dates = f"on {start:%Y-%m-%d} between {start:%H:%M} and {end:%H:%M} UTC"
    return f"{dates}, both at {new}" if new and old == new else dates


def doubts(baseline_moved: bool, software: str | None, is_collapse: bool) -> Iterator[str]:
    """Why it may not be what it seems, or the commit may not be the cause."""
    if is_collapse:
        yield "Too good to trust: nothing says that its output was checked"
    if baseline_moved:
        yield "The baseline moved with it, so the code may be innocent"
    if software:
        yield f"The software changed here: {software}"


@lru_cache(maxsize=4096)
def short_revision(revision: Revision | None) -> str:
    name = revision.name if revision else ""
    return shortened(re.sub(r"^([0-9a-f]{7})[0-9a-f]{5,}\b", r"\1", name), 60)


def chart_url(change: Change) -> str:
    return f"{urls.html(urls.kernel(change.kernel_id))}#{change.timeline_id}"


def marked_chart_url(change: Change) -> str:
    """The chart, narrowed to the sittings around this change."""
    return chart_url(change).replace("#", f"?change={change.after.index}#")


def story_url(story: Story) -> str:
    return f"{urls.html(urls.CHANGES)}#{story.id}"


def commit_url(revision: Revision, repository: str | None) -> str | None:
    name = revision.name.removesuffix(MODIFIED)
    if revision.url or not (repository and name):
        return revision.url
    return f"{repository}commit/{quote(name, safe='')}"


def commits_url(before: ChangeSide, change: Change, repository: str | None) -> str | None:
    after = change.after
    if change.drift or not before.revision or not after.revision:
        return None
    # A file may give its commits' own addresses.
    home, commit, _ = (after.revision.url or "").rpartition("/commit/")
    base = f"{home}/" if commit else repository
    old, new = (r.name.removesuffix(MODIFIED) for r in (before.revision, after.revision))
    if not (base and old and new) or old == new:
        return None
    return f"{base}compare/{quote(old, safe='')}...{quote(new, safe='')}"


def subject(change: Change) -> str:
    names = (change.implementation, change.kernel.name)
    return " ".join(dict.fromkeys(shortened(name, 120) for name in names))
