"""Finds the files under the input paths, and gives each a name that is fit to publish."""

import os
import re
import stat
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from site_builder.config import glob_matches
from site_builder.diagnostics import Diagnostic
from site_builder.identity import path_text
from site_builder.privacy import printable, public_file_name
from site_builder.read.decode import DOCUMENT_SUFFIXES, MARKDOWN_SUFFIX
from site_builder.read.input_file import InputFile

# The file by which a built site is known, and so never read as input.
OUTPUT_MARKER = ".site-build"
# The folder in which `add` keeps the code that the results beside it name.
FILED_CODE = "site-build-code"

SAYS_NOTHING = re.compile(
    r"(?:content|records?|results?|data|samples?|runs?|timings?|bench(?:marks?)?|logs?|traces?"
    r"|in|inputs?|out|outputs?|build|artifacts?|json|csv|te?mp(?:[._-]?[a-z0-9_]{6,10})?|\..*|)",
    re.IGNORECASE,
)
_OTHER_NAMES = re.compile(
    r"(?:readme|licen[cs]e|notice|changelog|copying)(?:[.-].*)?|~\$.*|#.*#|thumbs\.db|desktop\.ini"
)
_OTHER_SUFFIXES = re.compile(
    r"md|rst|html?|pdf|png|jpe?g|gif|svg|webp|ico|bin|toml|py|pyc|sh|cu|cuh|c|cc|cpp|h"
    r"|ipynb|dot|f32|u32|i32|bak|orig|swp|tmp"
)


@dataclass
class Found:
    files: list[InputFile] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


def discover(paths: Sequence[Path], ignore: Sequence[str], claimed: Sequence[str] = ()) -> Found:
    """`claimed` are the globs of rules that let a document be read."""
    walker = _Walker(ignore, claimed)
    present = [path for path in paths if walker.exists(path)]
    folders = {path: (path if path.is_dir() else path.parent).resolve() for path in present}
    walker.boundaries = [folders[path] for path in present if path.is_dir()]
    # A folder inside another input, or a file in one, is already covered by it.
    outermost = {f for f in folders.values() if not any(b in f.parents for b in walker.boundaries)}
    prefixes = _prefixes(outermost)
    for path in sorted(present, key=lambda path: (not path.is_dir(), folders[path], path.name)):
        walker.enter(path, folders[path], prefixes)
    walker.found.files.sort(key=attrgetter("published", "path"))
    return walker.found


def is_built_site(holds: Callable[[str], bool]) -> bool:
    """A download from GitHub Pages loses the marker, with every other dotfile."""
    return holds(OUTPUT_MARKER) or (holds("index.json") and holds("methods.html"))


def _holds_no_results(name: str) -> bool:
    name = name.lower()
    _, dot, suffix = name.rpartition(".")
    other_kind = dot and _OTHER_SUFFIXES.fullmatch(suffix)
    return bool(other_kind or _OTHER_NAMES.fullmatch(name)) or name.endswith("~")


def _public_parts(folder: Path) -> tuple[str, ...]:
    """The folder's path, less anything that would name a user."""
    home = Path.home()
    if folder.is_relative_to(home) and home != home.parent:
        return folder.relative_to(home).parts
    parts = folder.parts[1:]
    return parts[2:] if parts[:1] in (("home",), ("Users",)) else parts


def _prefixes(folders: set[Path]) -> dict[Path, str]:
    """With several inputs, as much of the end of each path as tells them apart."""
    parts = {folder: _public_parts(folder) for folder in sorted(folders)}
    if len(folders) == 1:
        return dict.fromkeys(folders, "")
    prefixes = {}
    for number, (folder, own) in enumerate(parts.items(), start=1):
        others = [path for other, path in parts.items() if other != folder]
        endings = (own[-length:] for length in range(1, len(own) + 1))
        unique = next((e for e in endings if all(o[-len(e) :] != e for o in others)), None)
        prefixes[folder] = _published("/".join(unique or (f"input-{number}",))) + "/"
    return prefixes


def _published(name: str) -> str:
    return "/".join(map(public_file_name, printable(path_text(name)).split("/")))


def _label(folder_name: str, inherited: str) -> str:
    return inherited if SAYS_NOTHING.fullmatch(folder_name) else path_text(folder_name)


class _Walker:
    def __init__(self, ignore: Sequence[str], claimed: Sequence[str]) -> None:
        self.found = Found()
        self.boundaries: list[Path] = []
        self._ignore = ignore
        self._claimed = claimed
        self._seen: set[str] = set()
        self._boundary = ""

    def exists(self, path: Path) -> bool:
        try:
            path.stat()
        except OSError as error:
            self._refuse(str(path), f"cannot be read: {error.strerror}", "Check the path.")
            return False
        return True

    def enter(self, path: Path, folder: Path, prefixes: dict[Path, str]) -> None:
        root = next((f for f in reversed(folder.parents) if f in self.boundaries), folder)
        self._boundary = str(root)
        inner = folder.relative_to(root).parts
        label = ""
        for name in (*_public_parts(root)[-1:], *inner):
            label = _label(name, label)
        prefix = prefixes[root] + "".join(f"{_published(name)}/" for name in inner)
        if not path.is_dir():
            file, published = (folder / path.name).as_posix(), prefix + _published(path.name)
            self._add(file, str(path), published, label, explicit=True)
        elif is_built_site(lambda name: (folder / name).exists()):
            remedy = f"To include its runs, name {path / 'index.json'}."
            self._refuse(str(path), "is a built site", remedy)
        else:
            self._walk(
                folder.as_posix(), "" if path == Path() else f"{path}{os.sep}", prefix, label
            )

    def _walk(self, folder: str, shown: str, prefix: str, label: str) -> None:
        if folder in self._seen:
            return
        self._seen.add(folder)
        try:
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=attrgetter("name"))
        except OSError as error:
            self._refuse(shown, f"cannot be read: {error.strerror}", "Check its permissions.")
            return
        if is_built_site({entry.name for entry in entries}.__contains__):
            return
        for entry in entries:
            name = entry.name
            path = f"{folder.rstrip('/')}/{name}"
            if name == FILED_CODE:
                continue
            ignored = self._ignore and any(glob_matches(glob, path) for glob in self._ignore)
            if ignored or name.startswith("."):
                self.found.passed_over.append(shown + name)
            elif entry.is_symlink():
                self._check_link(Path(path), shown + name)
            elif entry.is_dir():
                self._walk(
                    path,
                    f"{shown}{name}{os.sep}",
                    f"{prefix}{_published(name)}/",
                    _label(name, label),
                )
            elif _holds_no_results(name) and not self._is_claimed(path, name):
                self.found.passed_over.append(shown + name)
            else:
                self._add(path, shown + name, prefix + _published(name), label)

    def _is_claimed(self, path: str, name: str) -> bool:
        """A README or a page repeats the files beside it, so a bare `*` does not claim it."""
        suffix = Path(name).suffix.lower()
        takes_any_glob = suffix == MARKDOWN_SUFFIX and name.lower() != "readme.md"
        globs = (glob for glob in self._claimed if takes_any_glob or glob.lower().endswith(suffix))
        return suffix in DOCUMENT_SUFFIXES and any(glob_matches(glob, path) for glob in globs)

    def _check_link(self, link: Path, shown: str) -> None:
        """A link's target is read where it lies if it is among the inputs, and otherwise never."""
        target = Path(os.path.realpath(link))
        inside = any(target.is_relative_to(boundary) for boundary in self.boundaries)
        if inside or _holds_no_results(link.name):
            self.found.passed_over.append(shown)
        else:
            remedy = "Copy the file in, or name its folder on the command line."
            self._refuse(shown, "is a link that leads outside the inputs", remedy)

    def _add(
        self, path: str, shown: str, published: str, label: str, *, explicit: bool = False
    ) -> None:
        if path in self._seen:
            return
        self._seen.add(path)
        try:
            status = os.stat(path)  # noqa: PTH116 (a Path for each of 100,000 files is slow)
        except OSError:
            return  # An editor's temporary file, already gone.
        if not stat.S_ISREG(status.st_mode):
            self._refuse(shown, "is not a regular file", "Save the results to a file first.")
            return
        modified = max(status.st_mtime_ns, status.st_ctime_ns)
        self.found.files.append(
            InputFile(
                path, shown, published, label, self._boundary, status.st_size, modified, explicit
            )
        )

    def _refuse(self, shown: str, message: str, remedy: str) -> None:
        self.found.diagnostics.append(Diagnostic("error", message, remedy, shown))
