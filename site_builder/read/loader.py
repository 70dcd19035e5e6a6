"""Finds result files, reads them, and joins what refers across files."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from site_builder.config import CONFIG_NAME, DEFAULT_RECORDS, Project
from site_builder.diagnostics import Diagnostic, InputError, Level, errors, escalate
from site_builder.model import Runs, SourceCode
from site_builder.read import registry
from site_builder.read.code import CodeFinder
from site_builder.read.dating import dated
from site_builder.read.discover import Found
from site_builder.read.input_file import InputFile
from site_builder.read.lookalikes import lookalikes
from site_builder.read.reading import WHOLE_FILE, FileResult, Reading
from site_builder.read.recognise import read_file
from site_builder.read.rule_checks import check_rules, effects_of
from site_builder.read.rules import Applied, Rules
from site_builder.read.saves import after_saves
from site_builder.read.sittings import find_inputs
from site_builder.read.tables.asking import with_questions
from site_builder.read.tallies import told_once
from site_builder.units import counted, listed
from site_builder.workers import Workers, in_batches

# Large enough that a second process repays its start.
_BATCH_BYTES = 1_000_000
_BYTES_PER_FILE = 2_000


@dataclass(frozen=True)
class Loaded:
    runs: Runs
    diagnostics: list[Diagnostic]
    # The published name of each file that was read, by the name in its diagnostics.
    files: dict[str, str]
    passed_over: Counter[str]
    files_passed_over: list[str]
    # How to report a setting that matched nothing; see `_level_for_unused_settings`.
    unused_level: Level
    results: list[FileResult]
    sources: list[SourceCode]


class Loader:
    """Remembers what it has read, so that a second `load` reads only what has changed."""

    def __init__(
        self,
        project: Project,
        paths: Sequence[Path],
        *,
        strict: bool = False,
        copied_from: Sequence[Path] = (),
    ) -> None:
        """`copied_from` is what the publisher typed, if `paths` hold copies of a few files."""
        self.project = project
        self.paths = list(paths) or [project.folder / DEFAULT_RECORDS]
        self._strict, self._whole_site = strict, not copied_from
        self._typed = copied_from or paths
        self._found: Found | None = None
        self._known: dict[InputFile, tuple[FileResult, list[tuple[int, int] | None]]] = {}

    def load(self, workers: Workers, touched: Collection[Path] = ()) -> Loaded:
        """`touched`, if known, is every path that has changed since the last call."""
        found = self._found and after_saves(self._found, touched)
        found = self._found = found or find_inputs(self.project.config, self.paths)
        results = self._read(found.files, workers)
        for join in registry.JOINS:
            results = join(results)
        results = with_questions(results, self._setup_command())
        code = CodeFinder(self.project.config, results)
        runs = Runs.joined([code.runs_of(result) for result in results])
        level = self._level_for_unused_settings()
        diagnostics = [
            *self.project.diagnostics,
            *check_rules(self.project, results, level if self._whole_site else None),
            *found.diagnostics,
            *_each_rule_once(d for result in results for d in result.diagnostics),
            *told_once((result.file.shown, result.tallies) for result in results),
            *lookalikes(self.project, results),
            *code.diagnostics(),
        ]
        if self._strict:
            diagnostics = escalate(diagnostics)
        unused = [r.file.shown for r in results if not (r.format or r.diagnostics)]
        skipped = code.without_those_shown(found.passed_over + unused)
        if not runs and not errors(diagnostics):
            diagnostics.append(self._no_runs(skipped, may_be_logs=bool(unused)))
        used = [r.file for r in results if r.format or r.diagnostics]
        names = {file.shown: file.published for file in used}
        sources = list(code.sources.values())
        return Loaded(
            runs, diagnostics, names, _passed_over(results), skipped, level, results, sources
        )

    def _no_runs(self, skipped: list[str], *, may_be_logs: bool) -> Diagnostic:
        remedy = "Name result files as PATHs; docs/formats.md lists those that can be read."
        if may_be_logs:
            remedy += f" To read what a program printed, run `{self._setup_command()}`."
        if skipped:
            remedy = f"Passed over {listed(skipped, 6)}. {remedy}"
        return Diagnostic("error", "no runs were found", remedy, ", ".join(map(str, self.paths)))

    def _read(self, files: list[InputFile], workers: Workers) -> list[FileResult]:
        known = self._known
        stale = [
            file
            for file in files
            if not (entry := known.get(file)) or (entry[1] and entry[1] != _stamps(entry[0]))
        ]
        batches = in_batches(stale, lambda file: file.size + _BYTES_PER_FILE, _BATCH_BYTES)
        read = workers.map("Reading", partial(read_by_rules, self.project), batches)
        for file, result in zip(stale, chain.from_iterable(read), strict=True):
            known[file] = result, _stamps(result)
        if len(known) > len(files):
            self._known = {file: known[file] for file in files}
        return [known[file][0] for file in files]

    def _setup_command(self) -> str:
        words = [str(path) for path in self._typed]
        if self.project.config_file != Path(CONFIG_NAME):
            words += "--config", str(self.project.config_file)
        return f"site-build setup {shlex.join(words) if len(words) < 9 else 'PATH...'}".rstrip()

    def _level_for_unused_settings(self) -> Level:
        """Rules written for the project's records may rightly miss other files, or just some."""
        records = (self.project.folder / DEFAULT_RECORDS).resolve()
        covered = any(records.is_relative_to(path.resolve()) for path in self.paths)
        return "notice" if covered or not records.is_dir() else "info"


def read_by_rules(project: Project, files: Sequence[InputFile]) -> list[FileResult]:
    rules = Rules(project.config)
    try:
        return [_read_applied(rules.apply(file)) for file in files]
    except InputError as error:
        # Only a rule's own fault gets this far, and it would recur for every file.
        config_file = str(project.config_file)
        raise InputError(*(replace(d, file=config_file) for d in error.diagnostics)) from None


def _read_applied(applied: Applied) -> FileResult:
    reading = Reading(applied.file, applied.rule)
    result = read_file(reading)
    result.matched_rules = applied.matched
    if applied.matched or applied.file.sitting:
        runs, result.runs = result.runs, Runs()
        with reading.item(WHOLE_FILE):
            result.runs = dated(runs, applied)
            result.rule_effects = effects_of(applied.rule, applied.sources, result.runs)
    return result


def _passed_over(results: Iterable[FileResult]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for result in results:
        if result.passed_over:
            counts.update(result.passed_over)
    return counts


def _each_rule_once(diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """A thousand nights that one rule would improve need one mention."""
    same: dict[object, list[Diagnostic]] = defaultdict(list)
    for index, found in enumerate(diagnostics):
        shared = found.level == "info" and found.rule
        same[(found.message, found.rule) if shared else index].append(found)
    for first, *rest in same.values():
        more = f" (and likewise in {counted(len(rest), 'more file')})" if rest else ""
        yield replace(first, message=first.message + more)


def _stamps(result: FileResult) -> list[tuple[int, int] | None]:
    return [_stamp(path) for path in result.side_files]


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
