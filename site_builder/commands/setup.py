"""`site-build setup`: asks what tables leave open, and writes the answers into site.toml."""

import sys
import tomllib
from argparse import Namespace
from collections.abc import Iterator, Sequence

from site_builder.commands.previews import first_rows, outcome_of
from site_builder.commands.printer import Printer, answer, inert
from site_builder.config import Config, Project, open_project, toml_table
from site_builder.diagnostics import Diagnostic, InputError, errors, refusal
from site_builder.read.loader import Loader
from site_builder.read.tables.asking import cases_of, proposed, rule_text
from site_builder.read.tables.headings import unit_of_label
from site_builder.read.tables.questions import interview
from site_builder.read.tables.questions.question import Answer, Question
from site_builder.read.tables.sheets import Case, Keys
from site_builder.text import encoding_of, text_of
from site_builder.units import counted, quantity
from site_builder.workers import Workers


def run(options: Namespace, printer: Printer) -> int:
    absent = options.config and not options.config.exists()
    project = (
        Project(options.config.parent, Config(), options.config)
        if absent
        else open_project(options.config)
    )
    workers = Workers(options.jobs, printer.progress)
    loaded = Loader(project, options.paths, strict=options.strict).load(workers)
    cases = cases_of(loaded.results)
    if not sys.stdin.isatty():
        open_cases = [(case, *found) for case in cases if (found := proposed(case))[0]]
        for case, asked, keys in open_cases:
            _say(*_comments(asked), *rule_text(case, keys, loaded.results).splitlines(), "")
        if open_cases:
            printer.say(f"There is no terminal to ask in. Add this to {project.config_file}.")
            return 0
        return _finish(loaded.diagnostics, printer)
    asker, before = _Asker(project), project
    for case in cases:
        try:
            keys = interview(case, asker.choose).keys
        except EOFError:
            raise refusal("the answers ended early", "Run it again to answer the rest.") from None
        if keys:
            rule = rule_text(case, keys, loaded.results)
            _append(project, rule)
            _say(
                "", f"Added to {project.config_file}:", *(f"  {line}" for line in rule.splitlines())
            )
            project = open_project(project.config_file)
    if project is not before:
        loaded = Loader(project, options.paths, strict=options.strict).load(workers)
    return _finish(loaded.diagnostics, printer)


def _finish(left: list[Diagnostic], printer: Printer) -> int:
    printer.diagnostics(left)
    if not errors(left):
        printer.say("No question is open.")
    return 1 if errors(left) else 0


def _say(*lines: str) -> None:
    answer("\n".join(map(inert, lines)))


def _comments(asked: Sequence[Question]) -> Iterator[str]:
    """The other choices, for whoever edits the rule by hand."""
    for question in asked:
        yield f"# {question.prompt}"
        yield from (f"#   {_choice_text(choice)}" for choice in question.answers)


def _choice_text(choice: Answer) -> str:
    settings = ", ".join(toml_table("", choice.keys).splitlines()[1:])
    return f"{choice.label}  [{settings}]" if settings else choice.label


class _Asker:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._shown: object = None
        self._asked: set[str] = set()
        # The next header often raises the same question.
        self._earlier: dict[str, Keys] = {}

    def choose(self, case: Case, question: Question) -> Keys:
        if self._shown != (shown := (case.sheets[0].file, bool(case.parts))):
            self._shown, self._asked = shown, set()
            more = (
                case.sheets[1:]
                and f" and {counted(len(case.sheets) - 1, 'more file')} with this header"
            )
            _say("", f"{case.sheets[0].file.shown}{more or ''}", *first_rows(case))
        choices = question.answers
        self._asked.add(question.prompt)
        _say("", question.prompt)
        for number, choice in enumerate(choices, 1):
            outcome = outcome_of(case.answered(choice.keys), self._asked, self._project.config)
            _say(f"  {number}) {choice.label}", *([f"       gives {outcome}"] if outcome else []))
        earlier = [
            n for n, c in enumerate(choices, 1) if c.keys == self._earlier.get(question.prompt)
        ]
        default = earlier[0] if earlier else None if question.unanswered else 1
        self._earlier[question.prompt] = keys = _typed(choices, default, question.free_key)
        return keys


def _typed(choices: Sequence[Answer], default: int | None, free_key: str) -> Keys:
    other = f", or type the {free_key}" if free_key else ""
    last = f" to {len(choices)}" if choices[1:] else ""
    prompt = f"Choose 1{last}{other}{f' [{default}]' if default else ''}: "
    while True:
        text = input(prompt).strip() or str(default or "")
        if text in map(str, range(1, len(choices) + 1)):
            return choices[int(text) - 1].keys
        if free_key and text.isprintable() and text.strip("?0123456789"):
            if free_key != "unit" or unit_of_label(text) or quantity(text):
                return {**(choices[0].keys if free_key == "unit" else {}), free_key: text}
            _say("That is no time, size or rate. A rate ends in /s, as in tokens/s.")


def _append(project: Project, rule: str) -> None:
    """At the end, where it overrides earlier rules, and leaves the comments as they are."""
    file = project.config_file
    before = file.read_bytes() if file.exists() else b""
    text = text_of(before)
    added = ("\n" if text.endswith("\n") else "\n\n" if text else "") + rule + "\n"
    added = added.replace("\n", "\r\n") if "\r\n" in text else added
    try:
        tomllib.loads(text + added)
        after = (text + added).encode(encoding_of(before) if before else "utf-8")
    except (tomllib.TOMLDecodeError, UnicodeError):
        remedy = "Add these settings to its list of sources yourself:"
        raise InputError(
            Diagnostic("error", "cannot take another [[source]]", remedy, str(file), rule=rule)
        ) from None
    file.write_bytes(after)
