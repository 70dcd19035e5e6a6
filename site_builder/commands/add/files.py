"""Which files `site-build add` copies, and the names that they keep inside their sitting."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from site_builder.config import Project
from site_builder.diagnostics import InputError, errors, refusal
from site_builder.privacy import public_file_name
from site_builder.privacy.paths import ends_in_an_account
from site_builder.read.discover import is_built_site
from site_builder.read.loader import read_by_rules
from site_builder.read.reading import FileResult
from site_builder.read.sittings import SITTING_FILE, find_inputs


def files_to_copy(
    project: Project, paths: Sequence[Path], into: Path
) -> tuple[dict[str, Path], list[str]]:
    """Each file by its name in the sitting, and the names of those that hold results."""
    _refuse_what_is_no_new_result(paths, into)
    found = find_inputs(project.config, paths)
    if faults := errors(found.diagnostics):
        raise InputError(*faults)
    read = read_by_rules(project, found.files)
    kept = [result for result in read if result.format or result.diagnostics]
    if not kept:
        remedy = "Check that the benchmark ran. For a log or HTML, run `site-build setup` on it."
        raise refusal("no runs were found", remedy, file=", ".join(map(str, paths)))
    originals = {Path(result.file.path): Path(result.file.shown) for result in kept}
    results = list(originals)
    for result in kept:
        for path in _side_files(project, result):
            originals.setdefault(path, path)
    root = _root(list(originals), _folders_have_a_meaning(project, kept))
    names: dict[str, Path] = {}
    for path in originals:
        name = _name(path, root)
        if name.endswith(SITTING_FILE) or names.setdefault(name, path) != path:
            message = f"would take the place of another file, as {name}"
            raise refusal(message, "Rename it.", file=str(originals[path]))
    copies = {name: originals[path] for name, path in names.items()}
    return copies, sorted(_name(path, root) for path in results)


def _refuse_what_is_no_new_result(paths: Sequence[Path], into: Path) -> None:
    for path in paths:
        if path.resolve().is_relative_to(into.resolve()):
            remedy = "Have the harness write elsewhere, or builds would read its results twice."
            raise refusal(f"is already inside {into}", remedy, file=str(path))
        if into.resolve().is_relative_to(path.resolve()):
            remedy = "Name the new files, or a folder that holds only them."
            raise refusal(f"holds {into} itself", remedy, file=str(path))
        if _is_index_of_a_site(path):
            remedy = "To include its runs, name it as a PATH when you build."
            raise refusal(
                "is a built site's index, and not a harness's output", remedy, file=str(path)
            )


def _folders_have_a_meaning(project: Project, results: list[FileResult]) -> bool:
    """Rules and KernelBench give a folder's name one. Otherwise it may only be someone's."""
    rules = [project.config.source[index] for one in results for index, _ in one.matched_rules]
    named = any(rule.path or "/" in "".join(rule.globs) for rule in rules)
    return named or any("kernelbench" in (result.format or "") for result in results)


def _is_index_of_a_site(path: Path) -> bool:
    return path.name == "index.json" and is_built_site(lambda name: path.with_name(name).exists())


def _side_files(project: Project, result: FileResult) -> Iterator[Path]:
    """Where a reader searched a whole folder, the files that were no help are left behind."""
    paths = [Path(name) for name in result.side_files]
    searched = any(path.is_dir() for path in paths)
    for path in filter(Path.is_file, paths):
        if not searched:
            yield path
            continue
        file = replace(result.file, path=path.as_posix(), size=path.stat().st_size, explicit=False)
        (neighbour,) = read_by_rules(project, [file])
        if neighbour.format == result.format and not neighbour.side_files:
            yield path


def _root(paths: list[Path], keep_folder: bool) -> Path:
    """Folder names below this are kept."""
    common = Path(os.path.commonpath([path.parent for path in paths]))
    here = Path.cwd().resolve()
    personal = [
        f
        for f in (common, *common.parents)
        if f == Path.home().resolve() or ends_in_an_account(f.as_posix())
    ]
    if common.is_relative_to(here):
        return next((folder for folder in personal if folder.is_relative_to(here)), here)
    return common.parent if keep_folder and common not in personal else common


def _name(path: Path, root: Path) -> str:
    """Builds pass over hidden names, such as pytest-benchmark's .benchmarks."""
    return "/".join(
        public_file_name(part).lstrip(".") or "_" for part in path.relative_to(root).parts
    )
