"""How a row's run ended, from its status and its checks."""

import re
from collections.abc import Mapping

from site_builder.diagnostics import refusal
from site_builder.model import STATUSES, Status
from site_builder.read.decode.numbers import MISSING, looks_numeric
from site_builder.read.decode.table import column_name
from site_builder.read.plain.schema import NOT_FINITE, status_for
from site_builder.read.tables.layout import CORRECT, INCORRECT
from site_builder.units import listed
from site_builder.validation import quoted

YES = {"true", "yes", "y", "t", "1", "1.0"}
NO = {"false", "no", "n", "f", "0", "0.0"}
_GOOD = {"pass", "passed", "ok", "success", "correct", "match", "verified", "✓", "✔", "✅"}
_BAD = {"fail", "failed", "failure", "incorrect", "wrong", "mismatch", "✗", "✘", "❌"}
_VERDICTS = _GOOD | _BAD
_UNCHECKED = {*MISSING, "", "unchecked", "not checked", "skip", "skipped", "ref", "reference"}
# What other words are likely to mean, in the order they are tried.
_LIKELY: dict[Status, str] = {
    "timeout": r"time_?d?_?out|^(?:dnf|tle)$",
    "resource_exceeded": r"oom|out_of_(?:mem|res)",
    "compile_error": r"(?:compil|build).*(?:err|fail)",
    "incorrect_numerical": r"mismatch|wrong|incorrect|inaccurate|diverg|^nan$",
    "skipped": r"skip|struck_out|(?:un|not_)(?:supported|available)|not_(?:run|implemented)",
    "failed": r"^not_(?:ok|pass|corr)|fail|err|crash|invalid|abort|exception|fault|killed",
    "passed": r"^(?:measured|ref\w*|baseline|done|complete\w*|finished|valid|good|succe\w+)$",
}


def _verdict(cell: str) -> str:
    """The word that counts: `fail` in `FAIL (err=3.2)`, and `❌` in `❌ no`."""
    word = re.sub(r"^([01])[.,]0+$", r"\1", cell.lower())
    first = re.match(r"[^\W_]+(?= *[:(,])|[^\w\s]", word)
    return first[0] if first and first[0] in _VERDICTS else word


def are_verdicts(cells: list[str], *, named: bool) -> bool:
    """PASS and FAIL are, under any title. True and False are only where they are `named` so."""
    if not named:
        said = (word for word in map(_verdict, cells) if word not in _UNCHECKED)
        return next(said, "") in _VERDICTS and all(word in _VERDICTS for word in said)
    words = set(map(_verdict, cells)) - _UNCHECKED
    return bool(words & (YES | NO | _VERDICTS)) and not any(map(looks_numeric, words - YES - NO))


def likely_status(word: str) -> Status | None:
    name = column_name(word)
    return next((status for status, hint in _LIKELY.items() if re.search(hint, name)), None)


class Outcomes:
    def __init__(self, statuses: Mapping[str, str]) -> None:
        for word, meaning in statuses.items():
            if status_for(meaning) not in STATUSES:
                message = f"the rule's status for {quoted(word)} is {quoted(meaning)}"
                raise refusal(message, f"Use one of {listed(list(STATUSES), len(STATUSES))}.")
        self._stated = {w.lower(): STATUSES[status_for(s)] for w, s in statuses.items()}

    def stated(self, cell: str) -> Status | None:
        return self._stated.get(cell.lower())

    def is_a_check(self, role: str, cell: str) -> bool:
        """Whether it says anything of the output."""
        return role == CORRECT and _verdict(cell) not in _UNCHECKED

    def status(self, role: str, cell: str) -> Status | None:
        """None for a word that only the publisher can explain."""
        if stated := self.stated(cell):
            return stated
        word = _verdict(cell)
        if role == "max_error":
            return "incorrect_numerical" if word in NOT_FINITE else "passed"
        if role in (CORRECT, INCORRECT):
            if word in _UNCHECKED:
                return "passed"
            if word in YES | NO or (role == INCORRECT and word.lstrip("-").isdigit()):
                word = "pass" if (word in NO) == (role == INCORRECT) else "fail"
            if word in _BAD:
                return "incorrect_numerical"
        if word in _GOOD or word in MISSING or not word:
            return "passed"
        return STATUSES.get(status_for(cell)) or ("failed" if word in _BAD else None)
