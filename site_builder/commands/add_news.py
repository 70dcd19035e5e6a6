"""The part of each file that no earlier sitting has filed.

A harness may append to a log, or leave last night's files beside tonight's. Filed again, those
results would pass for tonight's commit, and hide a change.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from site_builder.config import read_toml
from site_builder.diagnostics import InputError
from site_builder.read.decode import TABLE_SUFFIXES
from site_builder.read.decode.text import data_suffix, text_in
from site_builder.read.sittings import SITTING_FILE, SittingNote

_BINARY = (".bin", ".parquet")


class Earlier(NamedTuple):
    """The last time that a file of some name was filed from this machine."""

    folder: Path
    # See `Source.mark`.
    mark: str


class Source:
    """A file that is being added."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = None if data_suffix(path.name) in _BINARY else text_in(path)
        self._records = self._as_records()
        self._units = self._records or (self.text or "").splitlines() or [path.read_bytes().hex()]

    def _as_records(self) -> list[str]:
        with suppress(ValueError, RecursionError):
            if (self.text or "").lstrip().startswith("["):
                return [
                    json.dumps(record, ensure_ascii=False) for record in json.loads(self.text or "")
                ]
        return []

    def mark(self, count: int | None = None) -> str:
        """The number and the digest of its first lines, or of the first records of its list."""
        units = self._units[:count]
        digest = hashlib.sha256("\n".join(units).encode(errors="replace")).hexdigest()
        return f"{len(units)}:{digest[:16]}"

    def appended_to(self, earlier: Earlier, header_line: int) -> str | None:
        """What follows the earlier version, as a file by itself. None if it is no sequel."""
        count = earlier.mark.partition(":")[0]
        if not count.isdecimal() or self.mark(int(count)) != earlier.mark or self.text is None:
            return None
        rest = self._units[int(count) :]
        if self._records:
            return "[\n" + ",\n".join(rest) + "\n]\n"
        is_table = data_suffix(self.path.name) in TABLE_SUFFIXES
        return "\n".join([*self._units[: header_line or is_table], *rest, ""])


def last_filed(names: Mapping[str, Source], into: Path, note: SittingNote) -> dict[str, Earlier]:
    found: dict[str, Earlier] = {}
    for folder, theirs in _notes(into):
        if (theirs.host, theirs.hardware, set(theirs.gpus)) == (
            note.host,
            note.hardware,
            set(note.gpus),
        ):
            for name in (names.keys() - found.keys()) & {*theirs.files, *theirs.taken}:
                # Earlier releases filed each file whole, and noted no mark.
                with suppress(InputError, OSError):
                    found[name] = Earlier(
                        folder, theirs.taken.get(name) or Source(folder / name).mark()
                    )
        if len(found) == len(names):
            break
    return found


def _notes(into: Path) -> Iterator[tuple[Path, SittingNote]]:
    """Newest first. A folder's name has the second in which it was timed, and no more."""
    files = [file for file in into.glob(f"*/{SITTING_FILE}") if file.parent.name[0] != "."]
    seconds = sorted({file.parent.name[:18] for file in files}, reverse=True)
    by_second: dict[str, list[Path]] = {second: [] for second in seconds}
    for file in files:
        by_second[file.parent.name[:18]].append(file)
    for same in by_second.values():
        notes = []
        for file in same:
            with suppress(InputError):
                notes.append((file.parent, read_toml(file, SittingNote)[0]))
        yield from sorted(notes, key=lambda pair: pair[1].observed_at, reverse=True)
