"""Finds the file that a run names among the inputs, and makes it fit to publish."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from site_builder import limits
from site_builder.model import SourceCode, language_of
from site_builder.privacy.code import public_code
from site_builder.read.discover import FILED_CODE
from site_builder.read.input_file import InputFile
from site_builder.text import text_of


class Located(NamedTuple):
    path: Path
    filed: bool


class NotShown(Exception):  # noqa: N818 (it is told to the publisher, and fails no build)
    """Its message follows the name of a source file."""


def is_a_path_in_a_repository(name: str) -> bool:
    """Nothing absolute, above or hidden, and nothing that has had a private part taken out."""
    return all(part and part[0] not in ".…~" and ":" not in part for part in name.split("/"))


def check_name(name: str) -> None:
    if not is_a_path_in_a_repository(name):
        raise NotShown("is not a plain path from the repository's root")
    if not language_of(name):
        raise NotShown("has no suffix of a programming language")


def check_size(size: int) -> None:
    if size > limits.SOURCE_BYTES:
        raise NotShown(f"is over the limit of {limits.SOURCE_BYTES // 1000} kB")


def locate(name: str, file: InputFile) -> Located | None:
    """The nearest, from the results' own folder upwards."""
    for folder in _folders_around(file):
        # Whatever else lies in a sitting is its results.
        for filed in (True,) if file.sitting else (True, False):
            root = folder / FILED_CODE if filed else folder
            if is_in(root, name):
                return Located(root / name, filed)
    return None


def is_in(folder: Path, name: str) -> bool:
    """Whether it is a file there, and no link leads to it: a link could name any other file."""
    path = folder / name
    try:
        return path.is_file() and path.resolve() == path
    except (OSError, ValueError):
        return False


def _folders_around(file: InputFile) -> Iterator[Path]:
    """A sitting holds all its own code. Any that lies above it is of some other time."""
    last = Path(file.sitting.folder if file.sitting else file.boundary)
    return (folder for folder in Path(file.path).parents if folder.is_relative_to(last))


def read_source(name: str, path: Path, *, filed: bool) -> SourceCode:
    check_name(name)
    try:
        check_size(path.stat().st_size)
        return source_of(name, path.read_bytes(), filed=filed)
    except OSError as error:
        raise NotShown(f"cannot be read: {error.strerror}") from None


@lru_cache(maxsize=1024)
def source_of(name: str, content: bytes, *, filed: bool) -> SourceCode:
    """Night after night files the same code, which is then scrubbed and held once."""
    text = text_of(content)
    if "\0" in text:
        raise NotShown("is not text")
    text = public_code(text)
    # Of what is left, or the id would confirm a guess at what was hidden.
    digest = hashlib.sha256(f"{name}\0{text}".encode()).hexdigest()[:16]
    return SourceCode(digest, name, text, filed)
