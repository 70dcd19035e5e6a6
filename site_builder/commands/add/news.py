"""Leaves out of a sitting what an earlier one has filed.

A harness may append to a log, or leave last night's files beside tonight's. Filed again, those
results would pass for tonight's commit, and hide a change.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from site_builder.commands.add import old_rows
from site_builder.commands.add.copies import Copy
from site_builder.commands.add.earlier import Earlier, Filed
from site_builder.diagnostics import Diagnostic, InputError
from site_builder.privacy import HIDDEN
from site_builder.read.decode.dates import moment
from site_builder.read.sittings import SittingNote
from site_builder.read.tables.sheets import Case, Sheet
from site_builder.units import counted, listed

_MARKS_OF_SCRUBBING = HIDDEN.encode(), "…".encode()


class _File:
    """One of tonight's files, beside what this machine filed before."""

    def __init__(self, name: str, copy: Copy, earlier: Earlier, note: SittingNote) -> None:
        self.name, self.copy, self._earlier, self._note = name, copy, earlier, note
        self.modified = copy.original.stat().st_mtime_ns
        self.last = next(self._sittings(), None)
        dates = {run.observed_at for run in copy.result.runs if run.observed_at}
        # Empty unless every run gives its own.
        self._dates = set() if moment(note.observed_at) in dates else dates
        self.newest = max(self._dates).isoformat() if self._dates else ""
        rows = copy.contents().rows
        self.size, self.mark = len(rows), old_rows.mark_of(rows)
        self.old = self._old_among(rows, self.last) if self.last else set()
        self.is_unchanged = bool(self.old) and len(self.old) == len(rows)

    def _sittings(self) -> Iterator[Filed]:
        return (one for one in self._earlier.on_the_machine_of(self._note) if one.has(self.name))

    def _filed_rows(self) -> Iterator[list[str]]:
        for filed in self._sittings():
            with suppress(InputError):
                if self.name in filed.note.files:
                    yield self.copy.contents(filed.folder / self.name).rows

    def _old_among(self, rows: list[str], last: Filed) -> set[int]:
        mark = last.note.taken.get(self.name, "")
        old = old_rows.at_either_end(rows, mark)
        if not old and self._dates and min(self._dates) <= last.latest_date(self.name):
            old = old_rows.with_their_dates(rows, self._filed_rows())
        # Earlier releases counted lines.
        count = old_rows.count_in(mark) if self.name in last.note.modified else None
        return old or old_rows.among_the_new(
            rows, self._filed_rows(), count, may_drop=self._times_anything_twice()
        )

    def _times_anything_twice(self) -> bool:
        """As a file that keeps some history does. In a wide table, one row has all the rivals."""
        sheet, runs = self.copy.result.sheet, self.copy.result.runs
        if isinstance(sheet, Sheet) and Case([sheet]).layout.wide:
            return self.size > len({(run.kernel, run.workload.key) for run in runs})
        return self.size > len(self.subjects)

    @cached_property
    def subjects(self) -> set[object]:
        runs = self.copy.result.runs
        return {(run.kernel, run.workload.key, run.implementation) for run in runs}

    def may_be_a_new_run(self) -> bool:
        """Whether an unchanged file may come of timing it all again, to the same figures."""
        if not (self.last and self.last.is_older_than(self.name, self.modified)):
            return False
        if self._dates and max(self._dates) <= self.last.latest_date(self.name):
            return False
        if self._was_only_added_to(self.last):
            return False
        # No one run writes a log that took several sittings to file.
        filed = next(self._filed_rows(), None)
        return filed is None or len(filed) >= self.size

    def _was_only_added_to(self, last: Filed) -> bool:
        """As when a run crashes, and leaves a log longer but with no new row."""
        if not (path := last.folder / self.name).exists():
            return False
        before, now = (own.read_bytes().splitlines() for own in (path, self.copy.original))
        return len(now) > len(before) and all(
            old == new or any(mark in old for mark in _MARKS_OF_SCRUBBING)
            for old, new in zip(before, now, strict=False)
        )


class News:
    def __init__(self, copies: Mapping[str, Copy], earlier: Earlier, note: SittingNote) -> None:
        """`copies` are those that hold runs."""
        self._files = {name: _File(name, copy, earlier, note) for name, copy in copies.items()}
        self._last = next(earlier.on_the_machine_of(note), None)
        self._names_by_mark: dict[str, list[str]] = {}
        for name, mark in self._last.note.taken.items() if self._last else ():
            self._names_by_mark.setdefault(mark, []).append(name)

    def noted(self) -> dict[str, object]:
        """What the next sitting needs to know of these files, as fields of the note."""
        files = self._files.values()
        return {
            "taken": {file.name: file.mark for file in files},
            "modified": {file.name: file.modified for file in files},
            "dated": {file.name: file.newest for file in files if file.newest},
        }

    @cached_property
    def repeated(self) -> list[str]:
        """The files that hold nothing new, but for any that another file needs."""
        files = self._files.values()
        others = [file for file in files if not self._was_renamed(file)]
        # What was timed tonight under a new name was not also timed under an old one.
        retimed = {subject for file in others if not file.last for subject in file.subjects}
        new = [
            file
            for file in others
            if not file.is_unchanged or (not file.subjects <= retimed and file.may_be_a_new_run())
        ]
        needed = {path for file in new for path in file.copy.result.side_files}
        needed |= {file.copy.result.file.path for file in new}
        return [file.name for file in files if file.copy.result.file.path not in needed]

    def _was_renamed(self, file: _File) -> bool:
        """Whether it is last time's file of another name, which was moved or copied aside."""
        if not self._last:
            return False
        names = self._names_by_mark.get(file.mark, [])
        if any(self._last.note.modified.get(name) == file.modified for name in names):
            return True
        if file.is_unchanged and file.name in self._last.note.taken:
            return False
        for name in names:
            successor = self._files.get(name)
            replaced = successor and successor.subjects >= file.subjects and not successor.old
            has_its_date = file.newest and self._last.note.dated.get(name) == file.newest
            if has_its_date or (replaced and not file.last):
                return True
        return False

    def cut(self) -> list[str]:
        """Takes the old rows out of each copy that has new ones too, and names those copies."""
        left_out = set(self.repeated)
        grown = [f for f in self._files.values() if f.name not in left_out and not f.is_unchanged]
        for file in grown:
            if file.old:
                file.copy.cut(file.old)
        return [file.name for file in grown if file.old]

    def told(self) -> Iterator[Diagnostic]:
        if self.repeated:
            message = f"left out {counted(len(self.repeated), 'file')} filed before"
            remedy = "If the benchmark should have written them, check that it ran."
            yield Diagnostic("info", f"{message}: {listed(self.repeated)}", remedy)
        left_out = set(self.repeated)
        for file in (file for file in self._files.values() if file.name not in left_out):
            shown = str(file.copy.original)
            if file.is_unchanged and file.last:
                message = f"holds the very same results as in {file.last.folder.name}"
                remedy = "If the benchmark did not run, delete the file from the new folder."
                yield Diagnostic("info", message, remedy, shown)
            elif file.old:
                new = counted(file.size - len(file.old), "row")
                message = f"only what is new since it was last added is filed: {new}"
                yield Diagnostic("info", f"{message} of {file.size:,}", "", shown)
