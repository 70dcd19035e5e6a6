"""The folders that `site-build add` makes, each with a note of what its files leave unsaid."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from site_builder.config import Config, Moment, Strict, Text, glob_matches, read_toml
from site_builder.diagnostics import Diagnostic, InputError
from site_builder.identity import path_text
from site_builder.model import facts, revision_of
from site_builder.read.decode import DOCUMENT_SUFFIXES
from site_builder.read.decode.dates import moment
from site_builder.read.discover import Found, discover
from site_builder.read.input_file import InputFile, Sitting

SITTING_FILE = "site-build-sitting.toml"


class SittingNote(Strict):
    """The contents of a site-build-sitting.toml."""

    observed_at: Moment
    revision: Text | None = None
    subject: Text | None = None
    """The first line of the revision's commit."""
    committed_at: Moment | None = None
    branch: Text | None = None
    commit_of: Text | None = None
    """The branch that the site follows, if the revision is one of its own. Runs are of that one."""
    tags: list[Text] = []
    command: Text | None = None
    """What was run to make the files."""
    host: Text | None = None
    """Replaces the label that the files give, which is often a throwaway runner's."""
    throwaway_host: bool = False
    """The label that the files give is dropped."""
    hardware: Text | None = None
    software: dict[str, Text] = {}
    gpus: dict[str, str] = {}
    """Each model that was found, and its driver's version."""
    cpu: Text | None = None
    files: list[Text] = []
    """Those that hold results, whatever they are called."""
    taken: dict[Text, Text] = {}
    """For each file, how many rows its original had, and their digest."""
    modified: dict[Text, int] = {}
    """When each original was last written, in nanoseconds."""
    dated: dict[Text, Moment] = {}
    """The latest date in each original whose runs give their own."""

    def sitting_in(self, folder: str) -> Sitting:
        committed = moment(self.committed_at) if self.committed_at else None
        return Sitting(
            folder=folder,
            observed_at=moment(self.observed_at),
            revision=revision_of(self.revision, committed, self.subject),
            host=self.host,
            throwaway_host=self.throwaway_host,
            hardware=self.hardware,
            software=facts(self.software),
            gpus=tuple(self.gpus.items()),
            cpu=self.cpu,
            files=frozenset(self.files),
            branch=self.commit_of or self.branch or "",
            tags=tuple(self.tags),
            command=self.command,
        )


def find_inputs(config: Config, paths: Sequence[Path]) -> Found:
    """The files under the paths, each with the sitting that it lies in."""
    claimed = _claimed_by_rules(config)
    found = discover(paths, config.ignore, claimed)
    sittings, diagnostics = _find_sittings(paths, found.passed_over)
    if not sittings and not diagnostics:
        return found
    passed_over = [name for name in found.passed_over if not _is_note(name)]
    # A result that was added under a name such as bench.md is read all the same.
    listed = {f"{sitting.folder}/{name}" for sitting in sittings.values() for name in sitting.files}
    if unread := listed - {path_text(file.path) for file in found.files}:
        missed = {
            name: Path(name)
            for name in passed_over
            if (path := path_text(Path(name).resolve().as_posix())) in unread
            and not Path(name).is_symlink()
            and not any(glob_matches(glob, path) for glob in config.ignore)
        }
        found = discover([*paths, *missed.values()], config.ignore, claimed) if missed else found
        passed_over = [name for name in passed_over if name not in missed]
    files = list(_in_sittings(found.files, sittings))
    return Found(files, passed_over, found.diagnostics + diagnostics)


def _claimed_by_rules(config: Config) -> list[str]:
    """Documents in a folder are passed over, unless a rule plainly means them."""
    return [
        glob
        for rule in config.source
        for glob in rule.globs
        if rule.format or glob.lower().endswith(DOCUMENT_SUFFIXES)
    ]


def _find_sittings(
    paths: Iterable[Path], passed_over: Iterable[str]
) -> tuple[dict[str, Sitting], list[Diagnostic]]:
    """By folder: those that the walk came across, and those that an input lies inside."""
    below = (Path(name).parent.resolve() for name in passed_over if _is_note(name))
    above = (folder for path in paths for folder in path.resolve().parents)
    sittings, diagnostics = {}, []
    for folder in sorted({*below, *above}):
        file = folder / SITTING_FILE
        if file.is_symlink() or not file.is_file():
            continue
        shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
        try:
            note, notices = read_toml(shown, SittingNote)
            sittings[folder.as_posix()] = note.sitting_in(folder.as_posix())
            diagnostics += notices
        except InputError as error:
            diagnostics += (replace(found, file=str(shown)) for found in error.diagnostics)
    return sittings, diagnostics


def _is_note(name: str) -> bool:
    return name.endswith(SITTING_FILE) and Path(name).name == SITTING_FILE


def _in_sittings(
    files: Iterable[InputFile], sittings: Mapping[str, Sitting]
) -> Iterator[InputFile]:
    @cache
    def around(folder: str) -> Sitting | None:
        return sittings.get(folder) or (around(folder.rpartition("/")[0]) if folder else None)

    for file in files:
        if sitting := around(file.path.rpartition("/")[0]):
            listed = path_text(file.path[len(sitting.folder) + 1 :]) in sitting.files
            file = replace(file, sitting=sitting, explicit=file.explicit or listed)
        yield file
