"""The reading of one file: a reader's helpers, and where its results go."""

import math
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from types import TracebackType
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace
from pydantic import ValidationError

from site_builder.config import CreditTable, Rule, toml_table
from site_builder.diagnostics import Diagnostic, InputError, Level
from site_builder.model import (
    Credit,
    Facts,
    Host,
    Kernel,
    Origin,
    Protocol,
    Run,
    Runs,
    Workload,
    facts,
    hardware_named,
    workload_of,
)
from site_builder.read.cleaning import cleaned_run, publishable
from site_builder.read.decode import Place
from site_builder.read.decode.dates import moment
from site_builder.read.input_file import InputFile
from site_builder.read.matching import match_for
from site_builder.read.tallies import Tally
from site_builder.read.work import with_work
from site_builder.validation import UNKNOWN_FIELD, Model, complaints, field_name

WHOLE_FILE = Place()


class FileResult(Struct):
    file: InputFile
    # None for a file that holds no results.
    format: str | None = None
    runs: Runs = field(default_factory=Runs)
    # What the file defines for its format's `join`, which alone knows the types.
    definitions: list[object] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # What was seen but not used, as a plural noun and a count.
    passed_over: dict[str, int] = field(default_factory=dict)
    tallies: list[Tally] = field(default_factory=list)
    # Other files that were read, or looked for, on this one's behalf.
    side_files: list[str] = field(default_factory=list)
    # Lines for `check --explain`, such as the role that each column was given.
    understood: list[str] = field(default_factory=list)
    # A `tables.sheets.Sheet`, for the questions that are asked once every file is read.
    sheet: object = None
    # See `rules.Applied.matched` and `rule_checks.effects_of`.
    matched_rules: tuple[tuple[int, bool], ...] = ()
    rule_effects: tuple[tuple[int, str, str | None], ...] = ()


class Reading:
    def __init__(self, file: InputFile, rule: Rule) -> None:
        self.file = file
        self.rule = rule
        self.result = FileResult(file)
        self._reported: set[tuple[str, str]] = set()
        self.origin = Origin(file.published, "")

    def begin(self, format_name: str) -> None:
        credit = self.rule.credit
        table = CreditTable(text=credit) if isinstance(credit, str) else credit
        given = publishable(Credit(table.text, table.url, table.license)) if table else None
        self.result.format = format_name
        self.origin = Origin(self.file.published, format_name, given, self.rule.example)

    def item(self, place: Place) -> "_Item":
        """A `with` block for one record: what it refuses is reported, and reading goes on."""
        return _Item(self, place)

    def add(self, run: Run) -> None:
        self.result.runs.parts.append(self.prepared(run))

    def prepared(self, run: Run) -> Run:
        """With what the rule says of it, checked and fit to publish."""
        if self.rule.baseline:
            run = replace(run, baseline=self.rule.baseline)
        if run.measurement and run.details.max_error is not None:
            run = _held_to(run, run.details.max_error, self.rule.tolerance)
        run = cleaned_run(run)
        if self.rule.flops or self.rule.bytes:
            try:
                run = with_work(run, self.rule)
            except InputError as error:
                (found,) = error.diagnostics
                self.report("error", found.message, found.remedy)
        return run

    def pass_over(self, what: str, count: int = 1) -> None:
        if count:
            self.result.passed_over[what] = self.result.passed_over.get(what, 0) + count

    def report(
        self, level: Level, message: str, remedy: str, place: Place = WHOLE_FILE, **keys: object
    ) -> None:
        """Says a lesser thing once for the file, however many records it holds for."""
        topic = (message, str(place.path[-1:]))
        if topic not in self._reported:
            self._reported.add(topic)
            self.record(InputError(Diagnostic(level, message, remedy, keys=keys)), place)

    def record(self, error: InputError, place: Place = WHOLE_FILE) -> None:
        for found in error.diagnostics:
            if found.keys:
                found = replace(found, rule=self.rule_to_paste(found.keys))
                # One rule mends the whole file.
                if (found.message, found.rule) in self._reported:
                    continue
                self._reported.add((found.message, found.rule))
            if found.line is None:
                where = ".".join(filter(None, (field_name(place.path), found.field)))
                found = replace(found, line=place.line, field=where)
            self.result.diagnostics.append(replace(found, file=self.file.shown))

    def validate(self, model: type[Model], value: Any, place: Place) -> Model:
        try:
            return model.model_validate(value)
        except ValidationError as error:
            faults = []
            for path, kind, message, remedy in complaints(error, value):
                at = place.at(*path)
                if kind == UNKNOWN_FIELD:
                    self.report("notice", message, remedy, at)
                else:
                    name = field_name(at.path)
                    faults.append(Diagnostic("error", message, remedy, "", at.line or 1, name))
        if faults:
            raise InputError(*faults)
        return model.model_validate(value, extra="allow")

    def kernel(self, name: str, suite: str = "", key: str = "") -> Kernel:
        return Kernel(self.rule.suite or suite, key or name, name)

    def workload(self, parameters: Mapping[str, object], token: str = "") -> Workload:
        stated = self.rule.workload
        if isinstance(stated, dict):
            return workload_of({**stated, **parameters}, token=token)
        if stated and parameters:
            return workload_of({"workload": stated, **parameters}, token=token)
        return workload_of(parameters, stated or "", token)

    def protocol(
        self, name: str, timer: str = "", settings: Facts = (), notes: str = ""
    ) -> Protocol:
        return Protocol(name, timer or self.rule.timer or "", settings, notes)

    def host(
        self,
        hardware: str | None = None,
        *,
        label: str | None = None,
        software: Mapping[str, object] | None = None,
        architecture: str | None = None,
        details: Facts = (),
        fallback_label: str = "",
    ) -> Host:
        """A host from what the file says, then its sitting, its rule and its folder."""
        file, rule, sitting = self.file, self.rule, self.file.sitting
        model = hardware_named(hardware, None, architecture)
        if not model.known:
            noted = sitting and (sitting.hardware or rule.hardware or sitting.device)
            model = hardware_named(noted or rule.hardware, None, architecture)
        known = rule.software
        if sitting:
            known = known | sitting.software_of(model)
            label = sitting.host or (None if sitting.throwaway_host else label)
            fallback_label = ""
        versions = facts({**known, **software} if software else known)
        if named := label or rule.host:
            return Host(named, model, versions, details=details)
        label, folder = file.host_folder or (file.folder_label, file.published.rpartition("/")[0])
        return Host(label or fallback_label, model, versions, folder=folder, details=details)

    def date(self, text: str | None) -> datetime | None:
        return moment(text, self.rule.dates) if text else None

    def side_file(self, name: str) -> Path | None:
        """A file relative to this one, if it exists and lies inside the input folder."""
        try:
            path = (self.file.folder / name).resolve()
            if not path.is_relative_to(self.file.boundary):
                return None
            self.result.side_files.append(str(path))
            return path if path.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None

    def rule_to_paste(self, keys: Mapping[str, object]) -> str:
        return toml_table("[[source]]", {"match": match_for([self.file], [], keys), **keys})


def _held_to(run: Run, error: float, tolerance: float | None) -> Run:
    if tolerance is not None:
        run = replace(run, details=replace(run.details, tolerance=tolerance))
    if math.isfinite(error) and (tolerance is None or error <= tolerance):
        return run
    over = f", over the tolerance of {tolerance:g}" if math.isfinite(error) else ""
    reason = f"Its largest error is {error:.3g}{over}."
    return replace(run, status="incorrect_numerical", reason=reason, measurement=None)


class _Item:
    __slots__ = ("_place", "_reading")

    def __init__(self, reading: Reading, place: Place) -> None:
        self._reading, self._place = reading, place

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: type | None, error: BaseException | None, _: TracebackType | None
    ) -> bool:
        if isinstance(error, InputError):
            self._reading.record(error, self._place)
        return isinstance(error, InputError)
