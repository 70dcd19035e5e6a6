"""Gives runs the way to their code: a command, a source file with its text, and a link to it."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from site_builder.config import Config
from site_builder.diagnostics import Diagnostic
from site_builder.model import MODIFIED, Run, Runs, SourceCode
from site_builder.privacy import public_label
from site_builder.read import cleaning, source_files
from site_builder.read.formats import site_index
from site_builder.read.input_file import InputFile
from site_builder.read.reading import FileResult
from site_builder.read.suites import kernelbench_numbers
from site_builder.units import counted
from site_builder.validation import quoted

# But not a shell's ${NAME}.
_PLACE = re.compile(r"(?<!\$)\{([^{}]+)\}")
_SAME_IN_A_SWEEP = {"implementation", "revision"}
_NOT_FOUND = "is not among the inputs"
_SEE_THE_MANUAL = "docs/code.md says which files are shown."


class CodeFinder:
    """One pass over what was read. Each file that is named is looked for once."""

    def __init__(self, config: Config, results: Sequence[FileResult]) -> None:
        self._config = config
        self._result_files = {result.file.path for result in results if result.format}
        self.sources: dict[str, SourceCode] = {}
        self._shown: set[Path] = set()
        self.not_shown: dict[str, str] = {}

    def runs_of(self, result: FileResult) -> Runs:
        """The most particular word wins: the file's, its sitting's, and then a rule's."""
        if result.format == site_index.FORMAT.name:
            self.sources |= {own.id: own for r in result.runs if (own := r.details.source_code)}
            return result.runs
        sitting, runs = result.file.sitting, result.runs
        command = (sitting and sitting.command) or self._ruled("command", result)
        pattern = self._ruled("source_file", result)
        if {*_PLACE.findall(f"{command} {pattern}")} - _SAME_IN_A_SWEEP:
            runs = Runs(runs)
        if command:
            runs = runs.with_likes(_with_command(runs.likes, cleaning.command(command)))
        if pattern or any(run.details.source_file for run in runs.likes):
            pattern = pattern and public_label(pattern)
            runs = runs.with_likes(self._with_sources(runs.likes, pattern, result.file))
        return runs

    def without_those_shown(self, paths: list[str]) -> list[str]:
        if not self._shown:
            return paths
        return [path for path in paths if Path(os.path.realpath(path)) not in self._shown]

    def diagnostics(self) -> Iterator[Diagnostic]:
        return told(self.not_shown, "is not shown")

    def _ruled(self, setting: str, result: FileResult) -> str | None:
        rules = (self._config.source[index] for index, _ in reversed(result.matched_rules))
        return next(filter(None, (getattr(rule, setting) for rule in rules)), None)

    def _with_sources(self, runs: list[Run], pattern: str | None, file: InputFile) -> list[Run]:
        names = [_source_name(run, pattern) for run in runs]
        places = {name: _located(name, file) for name in dict.fromkeys(names) if name}
        texts = {name: self._source_code(name, place) for name, place in places.items() if place}
        # A rule names a file for cuBLAS too. Where it finds some, the rest are taken to have none.
        stated = {name for run, name in zip(runs, names, strict=True) if run.details.source_file}
        kept = {name for name in places if name in texts or name in stated or not texts}
        # `add` has told of what it could not file, and a link will do for the rest.
        if not (file.sitting or self._config.repository):
            self.not_shown |= {name: _why_not_found(name) for name in sorted(kept - texts.keys())}
        return [
            self._with_source(run, name, texts.get(name)) if name in kept else run
            for run, name in zip(runs, names, strict=True)
        ]

    def _source_code(self, name: str, place: source_files.Located) -> SourceCode | None:
        try:
            if place.path.as_posix() in self._result_files:
                raise source_files.NotShown("holds results")
            source = source_files.read_source(name, place.path, filed=place.filed)
        except source_files.NotShown as why:
            self.not_shown[name] = str(why)
            return None
        self.sources[source.id] = source
        self._shown.add(place.path)
        return source

    def _with_source(self, run: Run, name: str, source: SourceCode | None) -> Run:
        url = run.details.code_url or _link(self._config.repository, run.revision_name, name)
        details = replace(run.details, source_file=name, source_code=source, code_url=url)
        return replace(run, details=details)


def told(reasons: Mapping[str, str], outcome: str) -> Iterator[Diagnostic]:
    """Once for each reason, since one rule may name thousands of files."""
    for reason in dict.fromkeys(reasons.values()):
        first, *rest = (name for name, own in reasons.items() if own == reason)
        more = f" (and likewise {counted(len(rest), 'more file')})" if rest else ""
        message = f"{quoted(first)} {reason}, so its code {outcome}{more}"
        yield Diagnostic("info", message, _SEE_THE_MANUAL)


def _with_command(runs: list[Run], pattern: str) -> list[Run]:
    return [
        run
        if run.details.command
        else replace(run, details=replace(run.details, command=_filled(pattern, run)))
        for run in runs
    ]


def _source_name(run: Run, pattern: str | None) -> str:
    """Empty for a run that lacks something which the pattern asks for."""
    name = run.details.source_file or _filled(pattern or "", run)
    if not run.details.source_file and _PLACE.search(name):
        return ""
    return name.replace("\\", "/").removeprefix("./")


def _filled(pattern: str, run: Run) -> str:
    if "{" not in pattern:
        return pattern
    values: dict[str, object] = dict(run.workload.parameters)
    if attempt := run.details.attempt:
        values |= kernelbench_numbers(run.kernel) | {"sample": attempt.sample}
    if run.revision_name:
        values["revision"] = run.revision_name
    values |= {"kernel": run.kernel.name, "implementation": run.implementation}
    return _PLACE.sub(lambda place: str(values.get(place[1], place[0])), pattern)


def _located(name: str, file: InputFile) -> source_files.Located | None:
    return source_files.locate(name, file) if source_files.is_a_path_in_a_repository(name) else None


def _why_not_found(name: str) -> str:
    try:
        source_files.check_name(name)
    except source_files.NotShown as why:
        return str(why)
    return _NOT_FOUND


@lru_cache(maxsize=4096)
def _link(repository: str | None, revision: str | None, name: str) -> str | None:
    """The repository does not have the code that was timed in a checkout with changes."""
    if not (repository and revision) or revision.endswith(MODIFIED):
        return None
    if not source_files.is_a_path_in_a_repository(name):
        return None
    return f"{repository}blob/{quote(revision, safe='')}/{quote(name)}"
