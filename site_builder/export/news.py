"""The changes that one build of a site has and an earlier one lacks, for a job summary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from site_builder.export.change_text import doubts, too_short
from site_builder.export.job_summary import SUMMARY_BYTES, literal
from site_builder.identity import slug
from site_builder.privacy import printable
from site_builder.published.changes import ChangeData, Changes
from site_builder.units import counted, shortened
from site_builder.words import UNCONFIRMED

_LINE_LENGTH = 1_000
_UNCONFIRMED = UNCONFIRMED.capitalize()
_SETTLED = {"accepted": "Accepted", "recovered": "Since fixed or lost"}


# By title, each distinct sentence and the change that it tells.
_Sections = dict[str, dict[str, ChangeData]]


def new_since(before: Sequence[ChangeData], after: Sequence[ChangeData]) -> list[ChangeData]:
    """A change is news when it is first seen, and again when it is confirmed or recovers."""
    known = {
        (c.id, confirmed, c.status == "recovered")
        for c in before
        for confirmed in (c.confirmed, False)
    }
    remaining = {change.id for change in after}
    # Another night's point can move an old step by a commit, which gives it another id.
    moved = Counter(_series(c) for c in before if c.confirmed and c.id not in remaining)
    news = []
    for change in reversed(after):
        if (change.id, change.confirmed, change.status == "recovered") in known:
            continue
        if moved[_series(change)]:
            moved[_series(change)] -= 1
        else:
            news.append(change)
    return news[::-1]


def as_text(found: Changes, noun: str) -> Iterator[str]:
    sections = _sections(found.changes)
    yield _tally(found, sections, noun)
    for title, sentences in sections.items():
        yield f"{title}:"
        # The dash keeps a name that starts with "::" from being a GitHub workflow command.
        yield from (f"  - {sentence}" for sentence in sentences)
    if caveat := _caveat(found):
        yield caveat


def as_markdown(found: Changes, noun: str, base_url: str | None) -> str:
    sections = _sections(found.changes)
    lines = [f"### {_tally(found, sections, noun)}"]
    if caveat := _caveat(found):
        lines += ["", caveat]
    room, left_out = SUMMARY_BYTES, 0
    for title, sentences in sections.items():
        lines += ["", f"**{title}**", ""]
        for sentence, change in sentences.items():
            links = {"chart": base_url and base_url + change.url, "commits": change.commits_url}
            line = f"- {literal(sentence)}" + "".join(
                f" [{name}]({quote(url, safe='/:#%')})"
                for name, url in links.items()
                if url and url.startswith(("https://", "http://"))
            )
            room -= len(line.encode(errors="replace")) + 1
            left_out += room < 0
            lines += [line] if room >= 0 else []
    if left_out:
        lines += ["", f"{left_out:,} more are on the site's page of changes."]
    return "\n".join(lines)


def _series(change: ChangeData) -> tuple[str | None, ...]:
    where = change.workload, change.hardware, change.host, change.metric
    return change.kernel, change.implementation, *where, change.direction


def _caveat(found: Changes) -> str:
    """What could not have been found."""
    caveat = too_short(found.too_short, found.timelines or 0)
    if found.changed_versions:
        cases = counted(found.changed_versions, "case")
        caveat += f" The newest version differs from the one before in {cases}: see changes.html."
    elif found.timelines == 0:
        caveat = "Nothing was measured more than once."
    return caveat.strip()


def _tally(found: Changes, sections: _Sections, noun: str) -> str:
    count = sum(map(len, sections.values()))
    tally = counted(count, noun) if count else f"No {noun}s"
    return f"{tally} among dated results" if found.changed_versions else tally


def _sections(changes: Sequence[ChangeData]) -> _Sections:
    several = len({(change.hardware, change.host) for change in changes}) > 1
    sections: _Sections = {
        title: {} for title in ("Worse", "Better", _UNCONFIRMED, *_SETTLED.values())
    }
    for change in changes:
        title = "Better" if change.direction == "better" else "Worse"
        section = sections[
            _SETTLED.get(change.status) or (title if change.confirmed else _UNCONFIRMED)
        ]
        section.setdefault(_sentence(change, say_where=several), change)
    return {title: sentences for title, sentences in sections.items() if sentences}


def _sentence(change: ChangeData, *, say_where: bool) -> str:
    # A device's id is its name and a hash, or else "unknown".
    device = change.hardware.rpartition("-")[0]
    where = change.host if device in ("", slug(change.host)) else f"{change.host} ({device})"
    what = f"{change.text}, on {where}" if say_where else change.text
    since = f"Accepted: {change.accepted}" if change.accepted else change.since
    remarks = doubts(change.baseline_moved, change.software, change.collapse)
    text = ". ".join(filter(None, (what, since, *remarks))) + "."
    return shortened(printable(text), _LINE_LENGTH).strip()
