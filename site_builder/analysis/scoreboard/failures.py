"""Failures, tallied by their reason."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from site_builder.analysis.scoreboard.entries import Entry, tally
from site_builder.model import Status

# Names in quotes and numbers, which differ between two cases of one error.
_PARTICULARS = re.compile(r"""(?<!\w)(?:"[^"\s]*"|'[^'\s]*'|‘[^’]*’|\d[\d.]*(?:e[-+]?\d+)?)""")
_RUNS_OF_THEM = re.compile(r"…(?:, …)+")
# A compiler gives the file and line, then a few words on what is wrong, and then quotes the code.
_WORDS_OF_A_COMPILER = 4
_PLACE = re.compile(r"\S+[:(]\d+\)?: (?:fatal )?error: ")


class Cause(NamedTuple):
    status: Status
    # The reason itself if all give the same, and otherwise what they have in common.
    reason: str
    entries: list[Entry]


def causes(failures: Iterable[Entry]) -> list[Cause]:
    """The commonest first."""
    alike: dict[tuple[Status, str], list[Entry]] = defaultdict(list)
    for entry in failures:
        alike[entry.outcome.status, _gist(entry.outcome.reason or "")].append(entry)
    found = []
    for (status, gist), entries in alike.items():
        reasons = {entry.outcome.reason or "" for entry in entries}
        found.append(Cause(status, reasons.pop() if len(reasons) == 1 else gist, entries))
    return sorted(found, key=lambda cause: -tally(cause.entries))


@lru_cache(maxsize=1024)
def _gist(reason: str) -> str:
    place = _PLACE.match(reason)
    gist = _RUNS_OF_THEM.sub("…", _PARTICULARS.sub("…", reason[place.end() if place else 0 :]))
    opening = gist.split(maxsplit=_WORDS_OF_A_COMPILER)
    if place and len(opening) > _WORDS_OF_A_COMPILER:
        return " ".join([*opening[:_WORDS_OF_A_COMPILER], "…"])
    return gist
