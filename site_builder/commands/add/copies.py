"""One file's copy, which loses its old rows and what is private, and is then read to prove it."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace
from xopen import xopen

from site_builder.commands.add.containers import Contents, contents_of
from site_builder.commands.add.scrubber import GENTLE, KEYS, LINES, METADATA, Published, Scrubber
from site_builder.config import Rule
from site_builder.diagnostics import Diagnostic, InputError, refusal
from site_builder.limits import MEGABYTE
from site_builder.model import Run
from site_builder.privacy import HIDDEN
from site_builder.read.reading import FileResult
from site_builder.units import listed
from site_builder.validation import quoted

# Replacing one thing can bring another to light, as when a path ends in an address.
_MOST_PASSES = 3
# Each trial reads the whole copy. Fields that are not tried lose only what a build hides.
_BYTES_TO_TRY, _FEWEST_TRIALS = 20 * MEGABYTE, 6
_CHANGED = re.compile(rf"{re.escape(HIDDEN)}|…| #[0-9a-f]{{6}}\b")


class Readers:
    """The runs that depend on a file, and a way to read them afresh."""

    def __init__(self, runs: list[Run], read: Callable[[], list[Run]]) -> None:
        self.runs, self.read, self.published = runs, read, Published(runs)


class Copy:
    """It starts as its original, byte for byte, and stays so unless something must go."""

    def __init__(self, path: Path, original: Path, result: FileResult, rule: Rule) -> None:
        self.path, self.original, self.result = path, original, result
        self._rule = rule

    def contents(self, filed: Path | None = None) -> Contents:
        """Of the copy as it now is, or of one that was filed under its name."""
        return contents_of(filed or self.path, self.result, self._rule)

    def cut(self, old: Set[int]) -> None:
        whole = self.contents()
        new = [number for number in range(len(whole.rows)) if number not in old]
        headings = whole.headings
        right = []
        for data in whole.cuts(old):
            self._write(data)
            try:
                left = self.contents()
            except InputError:
                continue
            if left.rows == [whole.rows[number] for number in new]:
                if left.headings == [headings[number] for number in new]:
                    return
                right.append(data)
        if not right:
            message = (
                "holds rows that were filed before, and the new ones cannot stand without them"
            )
            remedy = (
                "Have the harness write a new file each time, or delete this one before it runs."
            )
            raise refusal(message, remedy, file=str(self.original))
        # A printed table is named by whatever lines come before it, which were old ones.
        self._write(right[0])

    def scrub(self, readers: Readers) -> Iterator[Diagnostic]:
        whole, published = self.contents(), readers.published
        first = Scrubber(published, {})
        data = whole.scrubbed(first)
        if data is None and not first.is_stuck:
            return
        wanted, raw = _comparable(readers.runs), self.path.read_bytes()

        def write(levels: dict[str, int]) -> None:
            self.path.write_bytes(raw)
            if scrubbed := whole.scrubbed(Scrubber(published, levels, first.secrets)):
                self._write(scrubbed)

        def reads_alike(levels: dict[str, int]) -> bool:
            write(levels)
            return _comparable(readers.read()) == wanted

        def is_proved(levels: dict[str, int]) -> bool:
            return self._settles(published, levels) and _comparable(readers.read()) == wanted

        if data and not first.secrets:
            self._write(data)
        else:
            write({})
        if not is_proved({}):
            trials = max(_BYTES_TO_TRY // len(data or raw), _FEWEST_TRIALS)
            levels = _levels_that_fit(list(first.fields), reads_alike, trials)
            write(levels)
            if not is_proved(levels):
                message = "holds a secret, an address or a path, and cannot be read without it"
                remedy = "Have the harness leave it out."
                raise refusal(message, remedy, file=str(self.original), field=_fields(first.fields))
        if self.path.read_bytes() != raw:
            yield from _told(first, str(self.original))

    def _settles(self, published: Published, levels: dict[str, int]) -> bool:
        """Whether the copy, decoded afresh, comes to hold nothing that must go."""
        for _ in range(_MOST_PASSES):
            scrubber = Scrubber(published, levels)
            try:
                data = self.contents().scrubbed(scrubber)
            except InputError:
                return False
            if data is None:
                return not scrubber.is_stuck
            self._write(data)
        return False

    def _write(self, data: bytes) -> None:
        """Compressed, if its name says so."""
        with xopen(self.path, "wb", threads=0) as file:
            file.write(data)


def _levels_that_fit(
    fields: list[str], fits: Callable[[dict[str, int]], bool], trials: int
) -> dict[str, int]:
    """Only the fields that the runs depend on are spared, and each as little as will do."""
    levels = next(filter(fits, (dict.fromkeys(fields, level) for level in GENTLE)), {})
    # Each is some fields, and a harder level to try them at.
    waiting = deque([(fields, 0)] if levels else [])
    for _ in range(trials):
        if not waiting:
            break
        group, level = waiting.popleft()
        if group is not fields and fits(harder := levels | dict.fromkeys(group, level)):
            levels = harder
        elif len(group) > 1:
            middle = len(group) // 2
            waiting += (group[:middle], 0), (group[middle:], 0)
        elif level + 1 < levels[group[0]]:
            waiting.append((group.copy(), level + 1))
    return levels


def _told(scrubber: Scrubber, file: str) -> Iterator[Diagnostic]:
    if private := [field for field in scrubber.fields if field not in scrubber.unseen]:
        message = f"in its copy, replaced what may be private in {_fields(private)}"
        yield Diagnostic("info", message, "The original is as it was.", file)
    if scrubber.unseen:
        message = f"in its copy, replaced the text around the rows in {_fields(scrubber.unseen)}"
        remedy = "To keep and publish any of it from now on, run `site-build setup` on the file."
        yield Diagnostic("info", message, remedy, file)


def _fields(fields: Iterable[str]) -> str:
    places = {KEYS: "a key or a title", LINES: "its text", METADATA: "its metadata"}
    names = (places.get(field) or quoted(field.lstrip(".")) for field in fields)
    return listed(list(dict.fromkeys(names)), 6)


def _comparable(runs: list[Run]) -> Counter[object]:
    """Less their order, their prose, and the spelling of hidden parts, if names stay apart."""
    by_name: dict[object, Counter[object]] = defaultdict(Counter)
    for run in runs:
        names = run.kernel, run.workload.key, run.implementation, run.host.label, run.host.software
        # An experiment's id is a digest of all that its report says.
        pairing = run.details.pairing
        parts = (
            replace(
                run.workload, key="", label="" if run.workload.parameters else run.workload.label
            ),
            replace(run.host, details=()),
            replace(run.details, notes=(), pairing=pairing and replace(pairing, experiment="")),
            *(run.kernel, run.protocol, run.implementation, run.baseline, run.revision),
        )
        figures = run.measurement and replace(
            run.measurement, samples=tuple(run.measurement.samples)
        )
        rest = run.metric, figures, run.status, run.observed_at, run.sitting, run.branch
        by_name[names][*map(_unmarked, parts), rest] += 1
    return Counter(frozenset(alike.items()) for alike in by_name.values())


@lru_cache(maxsize=16384)
def _unmarked(value: Any) -> object:
    if isinstance(value, Struct | tuple):
        return tuple(map(_unmarked, astuple(value) if isinstance(value, Struct) else value))
    return HIDDEN if isinstance(value, str) and _CHANGED.search(value) else value
