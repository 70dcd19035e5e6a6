"""Finds the parameters that only some of a kernel's tables have, as when a harness gains one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.config import ASK, toml_table
from site_builder.diagnostics import Diagnostic
from site_builder.model import Kernel, Parameter
from site_builder.read.decode.table import column_name
from site_builder.read.input_file import InputFile
from site_builder.read.matching import match_for
from site_builder.read.names import typed
from site_builder.read.reading import FileResult
from site_builder.read.tables.around import unnamed_columns
from site_builder.read.tables.layout import PARAMETER, Layout
from site_builder.read.tables.sheets import Case, Keys
from site_builder.units import counted, listed
from site_builder.validation import quoted

_MOST_OFFERED = 6


class Lack(NamedTuple):
    """Files whose workloads meet no others' until a rule says what they left unsaid."""

    files: list[InputFile]
    # For each parameter that they lack, its commonest values in the other files.
    usual: dict[str, list[Parameter]]
    # What their rule's `workload` says already.
    stated: Keys
    # The files that lack nothing, and that the same rule would leave as they are.
    complete: set[InputFile]

    @property
    def message(self) -> str:
        more = f" (and likewise in {counted(len(self.files) - 1, 'more file')})"
        return (
            f"has no {listed(list(map(quoted, self.usual)))}, which other files of its kernel have,"
            f" so their workloads do not meet{more if len(self.files) > 1 else ''}"
        )

    def rule(self, defaults: Keys, results: Sequence[FileResult]) -> str:
        among = [result.file for result in results]
        match = match_for([*self.files, *self.complete], among, ["workload"])
        return toml_table("[[source]]", {"match": match, "workload": {**self.stated, **defaults}})

    def diagnostic(self, results: Sequence[FileResult], command: str) -> Diagnostic:
        remedy = (
            f"If one value held throughout, run `{command}`, or add this rule to site.toml,"
            f" with that value in place of each {ASK}:"
        )
        rule = self.rule(dict.fromkeys(self.usual, ASK), results)
        return Diagnostic("info", self.message, remedy, self.files[0].shown, rule=rule)


class _Header(NamedTuple):
    """Files with the same columns, the same `workload` and the same kernels."""

    layout: Layout
    stated: Keys
    files: list[InputFile]
    kernels: frozenset[Kernel]


def lacks(cases: Sequence[Case], results: Sequence[FileResult]) -> list[Lack]:
    """Of the `cases` that were read."""
    headers = list(_headers(cases, results)) if len(cases) > 1 else []
    peers = list(_peers(headers))
    missing = [_usual_values(one, others) for one, others in zip(headers, peers, strict=True)]
    lacking = {
        file for one, names in zip(headers, missing, strict=True) if names for file in one.files
    }
    alike: dict[str, Lack] = {}
    for one, others, usual in zip(headers, peers, missing, strict=True):
        if usual:
            lack = alike.setdefault(repr((*usual, one.stated)), Lack([], usual, one.stated, set()))
            lack.files.extend(one.files)
            same_rule = (file for own in others if own.stated == one.stated for file in own.files)
            lack.complete.update(file for file in same_rule if file not in lacking)
    return list(alike.values())


def _headers(cases: Sequence[Case], results: Sequence[FileResult]) -> Iterator[_Header]:
    runs_of = {result.file: result.runs for result in results}
    for case in cases:
        headers: dict[object, _Header] = {}
        for sheet in case.sheets:
            # A label says that the file is of one workload, whatever that is.
            if not isinstance(stated := sheet.rule.workload or {}, str):
                kernels = frozenset(runs_of[sheet.file].kernels)
                header = _Header(case.layout, stated, [], kernels)
                headers.setdefault((repr(stated), kernels), header).files.append(sheet.file)
        yield from headers.values()


def _peers(headers: Sequence[_Header]) -> Iterator[list[_Header]]:
    """For each, those that time one of its kernels, and describe its workloads partly alike."""
    places_of = defaultdict(list)
    for place, header in enumerate(headers):
        for kernel in header.kernels:
            places_of[kernel].append(place)
    parameters = [set(header.layout.having(PARAMETER)) for header in headers]
    for own, header in enumerate(headers):
        others = set().union(*map(places_of.__getitem__, header.kernels)) - {own}
        yield [headers[at] for at in sorted(others) if parameters[at] & parameters[own]]


def _usual_values(header: _Header, peers: Sequence[_Header]) -> dict[str, list[Parameter]]:
    """Of each parameter that only its peers have."""
    known = {*header.layout.table.columns, *map(column_name, header.stated)}
    cells: dict[str, Counter[str]] = defaultdict(Counter)
    for layout in {id(peer.layout): peer.layout for peer in peers}.values():
        left_out = known.union(unnamed_columns(layout))
        for column in layout.having(PARAMETER):
            if column not in left_out and layout.table.columns[column] and layout.values.of(column):
                cells[layout.table.title(column)].update(filter(None, layout.table.cells[column]))
    return {
        title: [typed(cell) for cell, _ in counts.most_common(_MOST_OFFERED)]
        for title, counts in cells.items()
    }
