"""Gathers the files that share a header, and reports their open questions with one rule."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from site_builder.config import ASK, toml_table
from site_builder.diagnostics import Diagnostic, InputError
from site_builder.read.matching import match_for
from site_builder.read.reading import FileResult
from site_builder.read.tables.defaults import lacks
from site_builder.read.tables.lacking import in_no_file
from site_builder.read.tables.questions import interview
from site_builder.read.tables.questions.question import Question
from site_builder.read.tables.sheets import Case, Keys, Sheet, merged
from site_builder.units import counted, listed
from site_builder.validation import quoted

_LEVELS = ("error", "notice", "info")


def cases_of(results: Sequence[FileResult]) -> list[Case]:
    kinds = defaultdict(list)
    for result in results:
        if isinstance(result.sheet, Sheet):
            kinds[result.sheet.kind].append(result.sheet)
    return [Case(sheets) for sheets in kinds.values()]


def rule_text(case: Case, keys: Keys, results: Sequence[FileResult]) -> str:
    own = [sheet.file for sheet in case.sheets]
    match = match_for(own, [result.file for result in results], keys)
    return toml_table("[[source]]", {"match": match, **case.whole(keys)})


def with_questions(results: list[FileResult], command: str) -> list[FileResult]:
    """`command` is the `setup` that would ask them. The results given are left as they are."""
    added, named_hardware = defaultdict(list), set()
    cases = cases_of(results)
    read = [case for case in cases if case.is_read]
    for case, notice in in_no_file(read):
        added[case.sheets[0].file].append(notice)
    for lack in lacks(read, results):
        added[lack.files[0]].append(lack.diagnostic(results, command))
    for case in cases:
        asked, keys = proposed(case)
        if asked:
            rule = rule_text(case, keys, results)
            added[case.sheets[0].file].append(_diagnostic(case, asked, rule, command))
        if "hardware" in keys.get("columns", {}).values():
            named_hardware |= {sheet.file for sheet in case.sheets}

    def told(result: FileResult) -> FileResult:
        kept = [
            d
            for d in result.diagnostics
            if not (result.file in named_hardware and "hardware" in d.keys)
        ]
        return replace(result, diagnostics=added.get(result.file, []) + kept)

    return [told(r) if r.file in added or r.file in named_hardware else r for r in results]


def proposed(case: Case) -> tuple[list[Question], Keys]:
    """Every question, and what the printed rule says to them."""
    asked: list[Question] = []

    def propose(_: Case, question: Question) -> Keys:
        asked.extend([question] if question.level else [])
        return question.answers[0].keys

    # If the rule is wrong, reading the file has already said so.
    with suppress(InputError):
        interview(case, propose)
    keys: Keys = {}
    if asked and "header" in (asked[0].unanswered or {}):
        # The other questions are about titles that are still to be given.
        del asked[1:]
    for question in asked:
        keys = merged(keys, question.unanswered or question.answers[0].keys)
    return asked, keys


def _diagnostic(case: Case, asked: Sequence[Question], rule: str, command: str) -> Diagnostic:
    first, *others = case.sheets
    subjects: dict[str, list[str]] = defaultdict(list)
    ordered = sorted(asked, key=lambda question: _LEVELS.index(question.level))
    for question in ordered:
        subjects[question.doubt] += filter(None, [question.subject])
    message, *more = (" ".join(filter(None, (d, listed(own, 6)))) for d, own in subjects.items())
    message += f" (and likewise in {counted(len(others), 'more file')})" if others else ""
    blanks = f", with your answer in place of each {ASK}" if f'"{ASK}"' in rule else ""
    todo = f"Run `{command}`, or add this rule to site.toml{blanks}:"
    worst = ordered[0].level or "info"
    line = case.parts[0][1].header.line if case.parts else None
    line = line if others else ordered[0].line or line
    choices = dict.fromkeys(_choices(question) for question in asked if question.unanswered)
    remedy = "\n".join([*(f"Also, {text}." for text in more), *choices, todo])
    return Diagnostic(worst, message, remedy, first.file.shown, line, rule=rule)


def _choices(question: Question) -> str:
    """What may stand in place of its question mark."""
    key, value = next(iter((question.unanswered or {}).items()))
    if key == "header":
        return "In `header`, give each column a title, such as n, implementation or time_ms."
    if value != ASK:
        fallback = ["implementation", "kernel", "parameter"]
        (name,) = value
        own = [
            answer.keys[key][name]
            for answer in question.answers
            if name in answer.keys.get(key, ())
        ]
        roles = dict.fromkeys(own if len(own) == len(question.answers) else fallback)
        return f"In `{key}`, {ASK} may be {' or '.join(map(quoted, roles))}."
    return f"Choose {' or '.join(f'{key} = {quoted(a.keys[key])}' for a in question.answers[:4])}."
