"""The times and rates in a line that a program printed."""

import re
from typing import NamedTuple

NUMBER = r"(?:\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d+)?"
# The shell and Go write `1m2.5s`.
MINUTES = r"\d+m"
TIME_UNIT = r"(?:[pmnuµμ]|milli|micro|nano)?s(?:ec(?:ond)?s?)?"
_RATE_UNIT = r"(?:[kmgtp]?(?:flops?|ops)(?:/s(?:ec)?)?|[kmgt]i?bps|[a-z]+/s(?:ec)?)"
_UNIT = rf"(?:{_RATE_UNIT}|{TIME_UNIT})(?![a-z0-9])"
_TIME_WORD = r"time|latency|runtime|duration|elapsed|took"
# `1.5 ms` and `1.5 (ms)`, or else `time_ms=1.5`, `GFLOPS 1.5` and `time: 1.5`.
# As a label, `s` or `ps` alone is a size.
_MEASUREMENT = re.compile(
    rf"(?<![a-z0-9_.,])(?P<number>(?:{MINUTES}(?={NUMBER}s))?{NUMBER})"
    rf"(?P<between>\)? *[(\[]?)(?P<unit>{_UNIT})(?!=)"
    rf"|(?<![a-z0-9])(?P<label>(?!p?s\b){_UNIT}|(?<=[_(\[])s|{_TIME_WORD})[)\]]?"
    rf"(?: *[:=：]\s*| +(?=\d+\.\d))(?P<labelled>(?>{NUMBER}))(?![\w:%]|\)? *[(\[]?{_UNIT})",
    re.IGNORECASE,
)
_SPREAD = re.compile(r"(?:±|\+/?-)\s*$")
_FAILURE = re.compile(
    r"\bFAIL(?:ED|URE)?\b|[❌✗]|[a-z]:? [Ff]ailed\b|\b(?:OOM|out of memory)\b"
    r"|(?i:(?<!no )(?<!#)\b(?:mismatch(?:e[sd])?|incorrect|wrong|differs?|(?:are|is) different)\b"
    r"|(?:\bnot|n't) (?:ok|match|correct|equal|close|pass\w*)\b)"
)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_PROGRESS_BAR = re.compile(r"\d%\|[^|]*\| *[\d.]+\w?/\S+ \[")
# No result is printed on a longer line.
LONGEST_LINE = 400


class Figure(NamedTuple):
    """Where a number stands in its line, with its unit if that is right after it."""

    start: int
    end: int
    # As it is written. Empty for a time that gives none.
    unit: str
    # "after" for `1.5 ms`, "near" for `1.5 (ms)`, and "before" for a label.
    unit_is: str

    @property
    def is_time(self) -> bool:
        return not self.unit or bool(re.fullmatch(TIME_UNIT, self.unit, re.IGNORECASE))


def figures_in(line: str) -> list[Figure]:
    figures = []
    for found in _MEASUREMENT.finditer(line[:LONGEST_LINE]):
        if _SPREAD.search(line, max(found.start() - 8, 0), found.start()):
            continue
        if found["number"] and found["between"].strip():
            figures.append(Figure(*found.span("number"), found["unit"], "near"))
        elif found["number"]:
            figures.append(Figure(*found.span(), found["unit"], "after"))
        else:
            unit = "" if re.fullmatch(_TIME_WORD, found["label"].lower()) else found["label"]
            figures.append(Figure(*found.span("labelled"), unit, "before"))
    return figures


def holds_a_figure(line: str) -> bool:
    return bool(_MEASUREMENT.search(line, 0, LONGEST_LINE))


def shows_progress(line: str) -> bool:
    """A bar such as tqdm's is drawn many times over, and would outnumber the results."""
    return bool(_PROGRESS_BAR.search(line, 0, LONGEST_LINE))


def failure_in(line: str) -> str:
    """The words that tell of one, without the numbers around them, which differ each time."""
    if not (found := _FAILURE.search(line, 0, LONGEST_LINE)):
        return ""
    before = re.split(r"\d", line[: found.start()])[-1]
    after = re.split(r"\d", line[found.end() : LONGEST_LINE])[0]
    return " ".join(f"{before}{found[0]}{after}".split()).strip(" :=,.([])")


def without_colours(text: str) -> str:
    return _TERMINAL_CODE.sub("", text)
