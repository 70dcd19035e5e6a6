"""Writes a site beside the old one and swaps it in, so the folder always holds a whole site."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from site_builder.diagnostics import refusal
from site_builder.output.guard import KEPT, check_ownership, check_place, marker_text
from site_builder.output.system import exchange, locked
from site_builder.read.discover import OUTPUT_MARKER

__all__ = ["Stage", "check_place", "staged"]


@dataclass
class Stage:
    folder: Path
    # The size of each file written so far.
    written: dict[str, int] = field(default_factory=dict)

    def write(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            path = self.folder / name
            try:
                path.write_bytes(content)
            except FileNotFoundError:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            self.written[name] = len(content)

    def stream(self, name: str, pieces: Iterable[bytes]) -> None:
        with (self.folder / name).open("wb") as file:
            self.written[name] = sum(map(file.write, pieces))

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()


@contextmanager
def staged(output: Path, inputs: Sequence[Path], say: Callable[[str], object]) -> Iterator[Stage]:
    """The stage replaces `output` if the block ends well, and is removed either way."""
    target = check_place(output, inputs)
    new, old = (target.with_name(f".{target.name}.site-build-{age}") for age in ("new", "old"))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with locked(target, lambda: say(f"Waiting for another build of {output}.")):
            _clear_leftovers(target, new, old)
            check_ownership(target, str(output))
            new.mkdir()
            try:
                yield (stage := Stage(new))
                stage.write({OUTPUT_MARKER: marker_text(stage.written)})
                # Again, for anything put there while we were building.
                check_ownership(target, str(output))
                _carry_over(target, new)
                _swap(target, new, old)
            finally:
                _clear_leftovers(target, new, old)
    except OSError as error:
        remedy = "Any previous site is untouched. Check the disk's space and permissions."
        raise refusal(f"cannot be written: {error.strerror}", remedy, file=str(output)) from None


def _clear_leftovers(target: Path, new: Path, old: Path) -> None:
    if old.exists() and not target.exists():
        old.rename(target)  # A build stopped between the two renames of `_swap`.
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)


def _carry_over(target: Path, new: Path) -> None:
    """Links rather than moves, so that both folders have them whenever a build is killed."""
    for name in KEPT:
        kept = target / name
        if (new / name).exists():
            continue
        if kept.is_dir() and not kept.is_symlink():
            shutil.copytree(kept, new / name, symlinks=True, copy_function=_link_or_copy)
        elif os.path.lexists(kept):
            shutil.copy2(kept, new / name, follow_symlinks=False)


def _link_or_copy(source: str, destination: str) -> None:
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy2(source, destination)


def _swap(target: Path, new: Path, old: Path) -> None:
    if target.exists():
        if exchange(new, target):
            return
        target.rename(old)
    new.rename(target)
