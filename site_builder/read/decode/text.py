"""Bytes to lines of text: compression, encodings, line ends and size limits."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, TextIO

from xopen import xopen

from site_builder import limits
from site_builder.diagnostics import InputError, refusal
from site_builder.text import BYTE_ORDER_MARK, encoding_of

FALLBACK_ENCODING = "cp1252"
_CHUNK_BYTES = 1 << 14
# Of a file that is all ASCII, only the start says anything, and 100,000 files may start alike.
_encoding_of_start = lru_cache(maxsize=64)(encoding_of)


class Lines:
    """A file's lines, each ending in `\\n` except perhaps the last."""

    def __init__(self, stream: TextIO, encoding: str) -> None:
        self._stream = stream
        self.encoding = encoding
        # Titles, logs and comments around the data.
        self.passed_over = 0

    def __iter__(self) -> Iterator[str]:
        while line := self._stream.readline(limits.DOCUMENT_BYTES + 1):
            # Joining files leaves their byte-order marks in the middle.
            yield _within_limit(line).lstrip(BYTE_ORDER_MARK)

    def rest(self) -> str:
        pieces: list[str] = []
        while len(pieces) * _CHUNK_BYTES <= limits.DOCUMENT_BYTES and (
            piece := self._stream.read(_CHUNK_BYTES)
        ):
            pieces.append(piece)
        return _within_limit("".join(pieces)).lstrip(BYTE_ORDER_MARK)


def data_suffix(name: str) -> str:
    """`.json` for `A.JSON.gz`."""
    stem, dot, suffix = _uncompressed_name(name).rpartition(".")
    return dot + suffix.lower() if stem else ""


def data_stem(name: str) -> str:
    """`A` for `A.JSON.gz`."""
    name = _uncompressed_name(name)
    return name.rpartition(".")[0] or name


def too_large(what: str, limit: int) -> InputError:
    return refusal(
        f"is over the limit of {limit // limits.MEGABYTE} MB on {what}",
        "Split it into several files.",
    )


@contextmanager
def open_lines(path: Path | str) -> Iterator[Lines]:
    try:
        with io.FileIO(path) as file:
            stream = xopen(_nameless(file), "rb", threads=0)
            sample = _sample(stream)
            encoding = _encoding_of_start(sample[:4]) if sample.isascii() else encoding_of(sample)
            if stream.tell() <= _CHUNK_BYTES:  # The sample is all there is.
                yield Lines(io.StringIO(sample.decode(encoding, "replace"), None), encoding)
            else:
                stream.seek(0)
                yield Lines(io.TextIOWrapper(stream, encoding, errors="replace"), encoding)
    except OSError as error:
        raise refusal(f"cannot be read: {error.strerror}", "Check its permissions.") from None


def text_in(path: Path) -> str:
    """All of a file, within the limits on a file and not those on one document."""
    with open_lines(path) as lines:
        return "".join(lines)


def _uncompressed_name(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return stem if suffix.lower() in ("gz", "zst") else name


def _within_limit(text: str) -> str:
    if len(text) > limits.DOCUMENT_BYTES:
        raise too_large("one JSON document, line or table", limits.DOCUMENT_BYTES)
    return text


def _nameless(file: io.FileIO) -> BinaryIO:
    """So that content decides what is compressed, and not the suffix."""
    size = os.fstat(file.fileno()).st_size
    if size > limits.FILE_BYTES:
        raise too_large("file size", limits.FILE_BYTES)
    # One read for each of 100,000 small files costs less than a buffered stream's many calls.
    if size < limits.MEGABYTE:
        return io.BytesIO(file.read(size))
    return os.fdopen(file.fileno(), "rb", closefd=False)


def _sample(stream: BinaryIO) -> bytes:
    """All but the later stretches of ASCII, which say nothing of a large file's encoding."""
    kept, size = [], 0
    try:
        while size <= limits.DECOMPRESSED_BYTES and (chunk := stream.read(_CHUNK_BYTES)):
            if not (size and chunk.isascii()):
                kept.append(chunk)
            size += len(chunk)
    except Exception as error:  # Each compression library has errors of its own.
        message = f"the compressed data is cut short or damaged ({error})"
        raise refusal(message, "Copy or compress the file again.") from None
    if size > limits.DECOMPRESSED_BYTES:
        raise too_large("decompressed size", limits.DECOMPRESSED_BYTES)
    return b"".join(kept)
