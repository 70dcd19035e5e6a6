"""`site-build setup`: asks what files leave open, saves the answers, and builds the site."""

import shlex
import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from site_builder.commands import build
from site_builder.commands.printer import Printer
from site_builder.commands.setup_devices import device_question, devices_in
from site_builder.commands.setup_dialogue import Dialogue, ask, say
from site_builder.commands.setup_file import append_rule
from site_builder.config import ASK, Config, Project, open_project, toml_table
from site_builder.diagnostics import Diagnostic, errors, refusal
from site_builder.read.decode.text import data_suffix
from site_builder.read.input_file import InputFile
from site_builder.read.loader import Loaded, Loader, read_by_rules
from site_builder.read.matching import match_for
from site_builder.read.tables.asking import cases_of, proposed, rule_text
from site_builder.read.tables.defaults import lacks
from site_builder.read.tables.printed import UNACCOUNTED
from site_builder.read.tables.questions.question import Answer, Question
from site_builder.read.tables.sheets import Case, Keys, Sheet, merged
from site_builder.units import NANOSECONDS_PER, counted, listed
from site_builder.validation import quoted
from site_builder.workers import Workers

_LOG_SUFFIXES = (".log", ".txt", ".out", ".dat")
# Questions are asked of the start of a long log, and the rest of it may raise more.
_ROUNDS = 2
_BUILD_OPTIONS = {"output": Path("_site"), "base_url": None, "keep_going": False}


class _Setup:
    """The project, and its files as the rules so far read them."""

    def __init__(self, options: Namespace, printer: Printer) -> None:
        self._options = options
        self._workers = Workers(options.jobs, printer.progress)
        if options.config and not options.config.exists():
            self.project = Project(options.config.parent, Config(), options.config)
        else:
            self.project = open_project(options.config)
        self._loaded: Loaded | None = None

    @property
    def loaded(self) -> Loaded:
        if not self._loaded:
            loader = Loader(self.project, self._options.paths, strict=self._options.strict)
            self._loaded = loader.load(self._workers)
        return self._loaded

    def add(self, rule: str) -> None:
        file = self.project.config_file
        append_rule(file, rule)
        say("", f"Added to {file}:", *(f"  {line}" for line in rule.splitlines()))
        self.project, self._loaded = open_project(file), None


def run(options: Namespace, printer: Printer) -> int:
    setup = _Setup(options, printer)
    if sys.stdin.isatty():
        try:
            _ask_about_tables(setup)
            _offer_remedies(setup)
            _ask_about_failures(setup)
            _ask_about_defaults(setup)
            _ask_about_devices(setup)
        except EOFError:
            raise refusal("the answers ended early", "Run it again to answer the rest.") from None
    elif _print_rules(setup):
        printer.say(f"There is no terminal to ask in. Add this to {setup.project.config_file}.")
        return 0
    loaded = setup.loaded
    if faults := errors(loaded.diagnostics):
        printer.diagnostics(loaded.diagnostics)
        printer.say(f"No site builds yet, because of the {counted(len(faults), 'error')} above.")
        return 1
    words = [*options.paths, *(["--config", options.config] if options.config else [])]
    command = shlex.join(["site-build", *map(str, words)])
    if not sys.stdin.isatty():
        printer.diagnostics(loaded.diagnostics)
        printer.say(f"No question is open. `{command}` builds {counted(len(loaded.runs), 'run')}.")
        return 0
    printer.say(f"No question is open. Building, as `{command}` does:")
    config = options.config if options.config and options.config.exists() else None
    return build.run(Namespace(**vars(options) | _BUILD_OPTIONS | {"config": config}), printer)


def _logs_passed_over(setup: _Setup) -> list[Case]:
    """A build leaves a folder's logs alone, since few of them hold results."""
    files = [
        replace(result.file, explicit=True)
        for result in setup.loaded.results
        if not (result.format or result.diagnostics)
        and data_suffix(result.file.name) in _LOG_SUFFIXES
    ]
    cases = cases_of(read_by_rules(setup.project, files))
    return [case for case in cases if not case.sheets[0].tables]


def _ask_about_tables(setup: _Setup) -> None:
    dialogue = Dialogue(setup.project.config)
    for number in range(_ROUNDS):
        loaded = setup.loaded
        logs = [] if number else _logs_passed_over(setup)
        for case in (*cases_of(loaded.results), *logs):
            optional = any(case is log for log in logs)
            if optional and not dialogue.wants(case, likely=not loaded.runs):
                continue
            for answered in dialogue.answers(case):
                setup.add(rule_text(answered, answered.keys, loaded.results))


def _print_rules(setup: _Setup) -> bool:
    loaded = setup.loaded
    cases = cases_of(loaded.results) + ([] if loaded.runs else _logs_passed_over(setup))
    open_cases = [(case, *found) for case in cases if (found := proposed(case))[0]]
    for case, asked, keys in open_cases:
        say(*_comments(asked), *rule_text(case, keys, loaded.results).splitlines(), "")
    return bool(open_cases)


def _comments(asked: Sequence[Question]) -> Iterator[str]:
    """The other choices, for whoever edits the rule by hand."""
    for question in asked:
        yield f"# {question.prompt}"
        yield from (f"#   {_choice_text(choice)}" for choice in question.answers)


def _choice_text(choice: Answer) -> str:
    return f"{choice.label}  [{_settings(choice.keys)}]" if choice.keys else choice.label


def _settings(keys: Keys) -> str:
    return ", ".join(toml_table("", keys).splitlines()[1:])


def _rule_for(files: Sequence[InputFile], keys: Keys, loaded: Loaded) -> str:
    match = match_for(files, [result.file for result in loaded.results], keys)
    return toml_table("[[source]]", {"match": match, **keys})


def _offer_remedies(setup: _Setup) -> None:
    """Some faults show only as rows are read, and their errors come with the rule for them."""
    loaded = setup.loaded
    alike: dict[str, tuple[str, Keys, list[InputFile]]] = {}
    for result in loaded.results:
        faults = [found for found in errors(result.diagnostics) if found.keys]
        faults = [found for found in faults if not _is_about_a_failure(found)]
        # A later rule's `statuses` replace an earlier one's.
        stated = result.sheet.rule.statuses if isinstance(result.sheet, Sheet) else {}
        keys: Keys = {"statuses": stated} if stated else {}
        for found in faults:
            keys = merged(keys, found.keys)
        if faults:
            cause = f"{faults[0].location}: {faults[0].message}"
            alike.setdefault(_settings(keys), (cause, keys, []))[2].append(result.file)
    for cause, keys, files in alike.values():
        choices = [keys]
        if keys.get("unit") == ASK:
            choices = [{**keys, "unit": unit} for unit in NANOSECONDS_PER]
        answers = [Answer(_settings(one), one) for one in choices]
        answers.append(Answer("none: the file must be corrected", {}))
        say("", cause)
        question = Question(None, "", "", "Which rule mends it?", answers)
        if chosen := ask(question, None if choices[1:] else 1):
            setup.add(_rule_for(files, chosen, loaded))


def _is_about_a_failure(found: Diagnostic) -> bool:
    return "statuses" in found.keys and found.message.startswith(UNACCOUNTED)


def _ask_about_failures(setup: _Setup) -> None:
    """A log may check several results at once, or tell of a failure that is none of theirs."""
    loaded = setup.loaded
    alike: dict[str, tuple[str, list[Answer], list[InputFile]]] = {}
    for result in loaded.results:
        for found in result.diagnostics:
            if _is_about_a_failure(found) and isinstance(result.sheet, Sheet):
                stated = result.sheet.rule.statuses
                cause = f"{found.location}: {found.message}"
                failing = cast("Keys", found.keys["statuses"])
                harmless = {"statuses": dict.fromkeys(failing, "passed") | stated}
                answers = [
                    Answer("the results since the check before it failed", found.keys),
                    Answer("it is not about these results", harmless),
                ]
                alike.setdefault(_settings(found.keys), (cause, answers, []))[2].append(result.file)
    for cause, answers, files in alike.values():
        say("", cause)
        keys = ask(Question(None, "", "", "What does it mean?", answers), None)
        setup.add(_rule_for(files, keys, loaded))


def _ask_about_defaults(setup: _Setup) -> None:
    results = setup.loaded.results
    for lack in lacks([case for case in cases_of(results) if case.is_read], results):
        say("", f"{lack.files[0].shown}: {lack.message}")
        defaults: dict[str, object] = {}
        for name, usual in lack.usual.items():
            answers = [Answer(_settings({name: value}), {name: value}) for value in usual]
            answers.append(Answer("none of these: keep their workloads apart", {}))
            prompt = f"What was {quoted(name)} where it is not recorded?"
            if not (keys := ask(Question(None, "", "", prompt, answers), len(answers))):
                break
            defaults |= keys
        else:
            setup.add(lack.rule(defaults, results))


def _ask_about_devices(setup: _Setup) -> None:
    """Once for all the files, unless they name different devices."""
    loaded = setup.loaded
    alike = defaultdict(list)
    for result in loaded.results:
        if any("hardware" in found.keys for found in result.diagnostics):
            alike[devices_in(result.file)].append(result.file)
    for named, files in alike.items():
        question, default = device_question(listed([file.shown for file in files], 3), named)
        if keys := ask(question, default):
            setup.add(_rule_for(files, keys, loaded))
