"""Which runs were taken together, and which came first.

A sitting is one execution of a harness. Few records say so outright: a harness may stamp each row
with its own time, or write each implementation to its own file. So runs are taken in order of time,
and a sitting lasts until something is timed again, or until a long pause.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain, groupby
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from msgspec import Struct

from site_builder.analysis.inventory.run_table import RunTable
from site_builder.columns import Coded, Ints, combined, grouped, stretches
from site_builder.identity import natural_key
from site_builder.model import Revision

Repeat = TypeVar("Repeat")
Count = TypeVar("Count", int, Ints)
Age = tuple[datetime, datetime]

LONG_AGO = datetime.min.replace(tzinfo=UTC)
_LONGEST_PAUSE = timedelta(hours=1)
# A label holds its runs together for longer, though not from one night to the next.
_LONGEST_PAUSE_UNDER_A_LABEL = timedelta(hours=12)


class Sitting(Struct, frozen=True, cache_hash=True, gc=False):
    number: int
    # Either may be unknown. With neither, its runs may be of any day.
    label: str
    began: datetime | None

    @property
    def is_stated(self) -> bool:
        return bool(self.label or self.began)


class Stamp(NamedTuple):
    """All that a run records of where and when it was taken."""

    machine: str
    file: str
    label: str
    observed_at: datetime | None
    revision: Revision | None


class Dated(Protocol):
    """A run, or what stands for one."""

    @property
    def committed_at(self) -> datetime | None: ...
    @property
    def observed_at(self) -> datetime | None: ...


class _Piece(NamedTuple):
    """Runs that are known to be of one sitting."""

    stamps: list[Stamp]
    # A number for the kernel, workload, implementation and device of each.
    timed: set[int]
    file: str
    revision: Revision | None
    first: datetime | None
    last: datetime | None


def sittings_of(runs: RunTable, machine: Coded[str]) -> Coded[Sitting]:
    """`machine` has the label of each run's host."""
    file = runs.origin.map(lambda origin: origin.file)
    stamp = combined(Stamp, machine, file, runs.sitting, runs.observed_at, runs.revision)
    device = runs.host.map(lambda host: host.hardware)
    thing = grouped(runs.kernel, runs.workload_key, runs.implementation, device).of_row
    by_stamp = np.argsort(stamp.codes, kind="stable")
    timed = [set(thing[by_stamp[own]].tolist()) for own in stretches(stamp.codes[by_stamp])]
    return stamp.map(_sittings(dict(zip(stamp.values, timed, strict=True))).__getitem__)


def _sittings(timed: Mapping[Stamp, set[int]]) -> dict[Stamp, Sitting]:
    on_machine: dict[str, list[_Piece]] = defaultdict(list)
    for (machine, label, _), pieces in _pieces_by_source(timed).items():
        on_machine[machine] += _under_one_label(pieces) if label else _in_one_file(pieces)
    sittings: dict[Stamp, Sitting] = {}
    joined = chain.from_iterable(map(_across_files, on_machine.values()))
    for number, piece in enumerate(joined):
        label = min(stamp.label for stamp in piece.stamps)
        sittings |= dict.fromkeys(piece.stamps, Sitting(number, label, piece.first))
    return sittings


def _pieces_by_source(timed: Mapping[Stamp, set[int]]) -> dict[tuple[str, str, str], list[_Piece]]:
    """By machine, and then by label or else by file: a piece for each time and revision."""
    alike = defaultdict(list)
    for stamp, things in timed.items():
        machine, file, label, observed_at, revision = stamp
        source = machine, label, "" if label else file
        when = observed_at or (revision.committed_at if revision else None)
        alike[source, when, revision].append(_Piece([stamp], things, file, revision, when, when))
    by_source = defaultdict(list)
    for (source, _, _), pieces in alike.items():
        by_source[source].append(_merged(pieces))
    return by_source


def _under_one_label(pieces: list[_Piece]) -> Iterator[_Piece]:
    by_revision = defaultdict(list)
    for piece in pieces:
        by_revision[piece.revision].append(piece)
    for of_revision in by_revision.values():
        yield from map(_merged, _without_pause(of_revision, _LONGEST_PAUSE_UNDER_A_LABEL))


def _in_one_file(pieces: list[_Piece]) -> Iterator[_Piece]:
    for stretch in _without_pause(pieces, _LONGEST_PAUSE):
        yield from _rounds(list(_with_repeats_joined(stretch)))


def _across_files(pieces: list[_Piece]) -> Iterator[_Piece]:
    for stretch in _without_pause(pieces, _LONGEST_PAUSE):
        yield from _rounds(stretch)


def _without_pause(pieces: list[_Piece], longest: timedelta) -> Iterator[list[_Piece]]:
    """In order of time. The undated come first, by revision and then by file."""
    stretch: list[_Piece] = []
    until = LONG_AGO
    for piece in sorted(pieces, key=_order):
        if stretch and (piece.first or LONG_AGO) - until > longest:
            yield stretch
            stretch = []
        stretch.append(piece)
        until = max(until, piece.last or LONG_AGO)
    yield stretch


def _order(piece: _Piece) -> tuple[object, ...]:
    revision = piece.revision.name if piece.revision else ""
    return piece.first or LONG_AGO, natural_key(revision), natural_key(piece.file)


def _with_repeats_joined(stretch: list[_Piece]) -> Iterator[_Piece]:
    """`a a a b b b` is one execution that repeats each benchmark. `ab ab ab` is three."""
    everything = len(set().union(*(piece.timed for piece in stretch))) if len(stretch) > 1 else 0
    for _, group in groupby(stretch, lambda piece: (piece.timed, piece.revision)):
        alike = list(group)
        if len(alike[0].timed) < everything:
            yield _merged(alike)
        else:
            yield from alike


def _rounds(stretch: list[_Piece]) -> Iterator[_Piece]:
    """Joins pieces until something is timed again."""
    pieces: list[_Piece] = []
    seen: set[int] = set()
    for _, group in groupby(stretch, lambda piece: piece.timed):
        alike = list(group)
        is_rerun = len(alike) > 1
        if pieces and (is_rerun or not seen.isdisjoint(alike[0].timed)):
            yield _merged(pieces)
            pieces, seen = [], set()
        if is_rerun:
            # Nothing says which of them goes with its neighbours.
            yield from alike
        else:
            pieces += alike
            seen |= alike[0].timed
    if pieces:
        yield _merged(pieces)


def _merged(pieces: list[_Piece]) -> _Piece:
    if len(pieces) == 1:
        return pieces[0]
    return pieces[0]._replace(
        stamps=[stamp for piece in pieces for stamp in piece.stamps],
        timed=set().union(*(piece.timed for piece in pieces)),
        last=max((piece.last for piece in pieces if piece.last), default=None),
    )


def ages(runs: Sequence[Dated]) -> list[Age | None]:
    """By commit if all have one, so that an old commit timed late is old. None if undated."""
    commits = [run.committed_at for run in runs]
    if None not in commits:
        pairs = zip(commits, runs, strict=True)
        return [(commit or LONG_AGO, run.observed_at or LONG_AGO) for commit, run in pairs]
    return [(when, when) if (when := run.observed_at) else None for run in runs]


def middle(best_first: Sequence[Repeat]) -> Repeat:
    return best_first[place_of_middle(len(best_first))]


def place_of_middle(repeats: Count) -> Count:
    """Of runs that cannot be ordered in time, the middle one stands for all: never the best."""
    return repeats // 2
