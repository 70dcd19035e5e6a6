"""Ids and file names that depend on one thing's own content, so that adding others moves none."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_SLUG_LENGTH = 48


# All that may be hashed. A record must be taken apart first, so that no id moves with its fields.
Part = str | Sequence["Part"] | None


def fingerprint(*parts: Part, length: int = 12) -> str:
    """The start of the SHA-256 of the parts, written as `('a', None, ['b', 'c'], ('d',))`."""
    return _digest(repr(parts), length)


def fingerprints(columns: Sequence[Sequence[Part]], last: str, length: int) -> list[str]:
    """The `fingerprint(list(row), last)` of each row, with each distinct part written once."""
    written = [
        map({own: repr(own) for own in set(column)}.__getitem__, column) for column in columns
    ]
    rows, end = map(", ".join, zip(*written, strict=True)), repr(last)
    return [_digest(f"([{row}], {end})", length) for row in rows]


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:length]


def one_spelling(text: str) -> str:
    """Names that a reader cannot tell apart must not split what they name."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    return text.strip()


def slug(text: str) -> str:
    """Lower-case ASCII words joined by hyphens. Many texts share a slug."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain.lower()).strip("-")


def page_id(readable: str, *identity: Part) -> str:
    """A file name that is legible, safe on any file system, and unique to `identity`."""
    return f"{slug(readable)[:_SLUG_LENGTH].rstrip('-') or 'x'}-{fingerprint(*identity)}"


def path_text(path: str) -> str:
    """A path as it reads in UTF-8, whatever the locale decoded it as."""
    return path if path.isascii() else os.fsencode(path).decode("utf-8", "replace")


@lru_cache(maxsize=4096)
def natural_key(text: str) -> tuple[tuple[str | int, ...], str]:
    """Sorts `n=64` before `n=128`, ignoring case until nothing else differs."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts)), text
