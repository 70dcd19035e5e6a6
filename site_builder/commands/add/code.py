"""Files the code that a sitting's runs name, so that a later edit cannot stand beside its times."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from site_builder import git
from site_builder.commands.add.stage import Stage
from site_builder.config import Config
from site_builder.diagnostics import Diagnostic
from site_builder.model import SourceCode
from site_builder.read import source_files
from site_builder.read.code import CodeFinder, told
from site_builder.read.discover import FILED_CODE
from site_builder.read.input_file import InputFile
from site_builder.read.reading import FileResult
from site_builder.read.sittings import find_inputs
from site_builder.read.source_files import NotShown


def file_the_code(
    stage: Stage, results: list[FileResult], config: Config, typed: Sequence[Path], checkout: Path
) -> Iterator[Diagnostic]:
    """`results` are of the stage's copies, and `typed` are the paths that `add` was given."""
    if not (named := _named(results, config)):
        return
    inputs = {Path(file.shown): file for file in find_inputs(config, typed).files}
    result_names = {path.name for path in stage.originals.values()}
    not_filed = {}
    for (copy, name), revisions in named.items():
        original = inputs[stage.originals[copy.relative_to(stage.folder).as_posix()]]
        try:
            if name.rpartition("/")[2] in result_names:
                raise NotShown("holds results")
            source = _source(name, revisions, original, checkout)
        except NotShown as why:
            not_filed[name] = str(why)
            continue
        target = copy.parent / FILED_CODE / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.text.encode())
    yield from told(not_filed, "is not filed")


def _named(results: list[FileResult], config: Config) -> dict[tuple[Path, str], set[str]]:
    """By a copy of results and a source file that it names: the revisions of those runs."""
    finder = CodeFinder(config, results)
    named: dict[tuple[Path, str], set[str]] = defaultdict(set)
    for result in results:
        for run in finder.runs_of(result):
            if name := run.details.source_file:
                named[Path(result.file.path), name].add(run.revision_name or "")
    return named


def _source(name: str, revisions: set[str], original: InputFile, checkout: Path) -> SourceCode:
    source_files.check_name(name)
    if len(revisions) > 1:
        raise NotShown("is named by runs of several revisions")
    (revision,) = revisions
    if commit := git.commit_of(revision, checkout):
        if source := _committed(name, commit, checkout):
            return source
    # The working tree is no stand-in for a commit that git does not have.
    elif not git.is_commit(revision) and (path := _tracked(name, checkout)):
        return source_files.read_source(name, path, filed=True)
    if place := source_files.locate(name, original):
        return source_files.read_source(name, place.path, filed=True)
    raise NotShown("is neither in git at that revision nor beside the results")


def _committed(name: str, commit: str, checkout: Path) -> SourceCode | None:
    listed = git.output(checkout, "ls-tree", "--long", "--full-tree", commit, "--", name).split()
    # A link or a submodule has another mode.
    if not listed or not listed[0].startswith("100"):
        return None
    _mode, _kind, blob, size, *_ = listed
    source_files.check_size(int(size))
    return source_files.source_of(name, git.content(blob, checkout), filed=True)


def _tracked(name: str, checkout: Path) -> Path | None:
    """A row must not be able to publish whatever else lies in the checkout."""
    if not (top := git.output(checkout, "rev-parse", "--show-toplevel")):
        return None
    root = Path(top).resolve()
    is_tracked = git.output(root, "ls-files", "--recurse-submodules", "--", f":(literal){name}")
    return root / name if is_tracked and source_files.is_in(root, name) else None
