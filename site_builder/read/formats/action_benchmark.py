"""github-action-benchmark's `data.js`: an entry for each commit, in whichever tool's units.

Authors and committers are never read, and of a commit's message only its first line is.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import BeforeValidator, Field

from site_builder import limits
from site_builder.diagnostics import refusal
from site_builder.model import Details, Facts, Measurement, Metric, Revision, Run, facts
from site_builder.read import cleaning
from site_builder.read.decode import Place, Records
from site_builder.read.fields import Name, OpenModel
from site_builder.read.format import RecordFormat
from site_builder.read.names import AGGREGATE_NAME, split_name, typed
from site_builder.read.reading import Reading
from site_builder.units import quantity, scaled
from site_builder.validation import quoted

_MEANS = ("go", "googlecpp", "pytest", "benchmarkjs", "catch2", "jmh", "benchmarkdotnet")
# What each tool's one figure is. Others leave it to whoever ran them.
_STATISTICS = dict.fromkeys(_MEANS, "mean") | {"cargo": "median"}
_STATED_DIRECTIONS = {"customBiggerIsBetter": "higher", "customSmallerIsBetter": "lower"}
# These pass on any unit that they find, and the action takes lower for better.
_ANY_UNIT = ("go", "cargo", "benchmarkluau")
# What the action moves into `extra`, though it may be all that tells two rows apart.
_SETTINGS = {
    "go": ("procs", r"([0-9]+) procs"),
    "jmh": ("threads", r"threads: ([0-9]+)"),
    "benchmarkluau": ("vm", r"(.+)"),
}
_PER_CALL = re.compile(r"\s*(?:/|per )\s*(?:iter|iteration|op|call)$")
_PER_TIME = re.compile(r"(?:(?:/|per )\s*(?:[nuµm]?s|sec|second|min|hr)|per_s|bps|hz)$", re.I)
_VERSION = re.compile(r"(Julia|Python|Go|Node|Rust|CUDA|ROCm) v?([0-9]+(?:\.[0-9]+)+)")


def _number(value: object) -> object:
    """The custom tools' figures were once stored as they came, perhaps as text."""
    return typed(value.strip()) if isinstance(value, str) else value


class _Bench(OpenModel):
    name: Name
    # Null, absent or negative where nothing was measured.
    value: Annotated[float | None, Field(le=limits.LARGEST_VALUE), BeforeValidator(_number)] = None
    unit: str = ""
    range: str | float | None = None
    extra: Any = None


_Rows = list[tuple[_Bench, Place]]


class _Commit(OpenModel):
    id: Name
    timestamp: str | None = None
    url: str | None = None
    message: Any = None


class _Entry(OpenModel):
    commit: _Commit
    # Milliseconds since 1970; a converted history may hold seconds.
    date: Annotated[float, Field(ge=0, le=1e14)]
    tool: str = ""
    benches: list[Any]


class _File(OpenModel):
    repository: str = Field("", alias="repoUrl")
    entries: dict[str, list[Any]]


def _recognises(record: dict[str, Any]) -> bool:
    return "entries" in record and bool(record.keys() & {"lastUpdate", "repoUrl"})


def _read(records: Records, reading: Reading) -> None:
    for value, place in records:
        file = reading.validate(_File, value, place)
        for suite, entries in file.entries.items():
            for index, item in enumerate(entries):
                with reading.item(at := place.at("entries", suite, index)):
                    entry = reading.validate(_Entry, item, at)
                    _read_entry(entry, suite, file.repository.rstrip("/"), at, reading)


def _read_entry(entry: _Entry, suite: str, repository: str, place: Place, reading: Reading) -> None:
    when = datetime.fromtimestamp(entry.date / 1000 if entry.date > 1e11 else entry.date, UTC)
    blank = Run(
        kernel=reading.kernel(""),
        workload=reading.workload({}),
        host=reading.host(),
        protocol=reading.protocol("github-action-benchmark", settings=facts({"tool": entry.tool})),
        metric=Metric(),
        implementation=repository.rpartition("/")[2] or suite,
        origin=reading.origin,
        observed_at=when,
        revision=_revision(entry.commit, repository, reading),
        sitting=when.isoformat(timespec="milliseconds"),
    )
    for repeats, setting in _benchmarks(entry, place, reading):
        bench, at = repeats[0]
        with reading.item(at):
            metric, factor = _metric(bench.unit, entry.tool, reading)
            values = [scaled(max(found.value or 0, 0), factor) for found, _ in repeats]
            run = _named(replace(blank, metric=metric), bench, setting, suite, reading)
            if all(values) and len(values) > 1:
                figures = Measurement(samples=array("d", values))
                metric = replace(metric, statistic="median")
                reading.add(replace(run, metric=metric, measurement=figures))
            elif all(values):
                reading.add(replace(run, measurement=Measurement(values[0])))
            elif metric.role == "primary":
                reason = "Not measured: the figure is missing, 0 or negative."
                reading.add(replace(run, status="incomplete_evidence", reason=reason))
            else:
                reading.pass_over("counts that are missing, 0 or negative, such as of allocations")


def _revision(commit: _Commit, repository: str, reading: Reading) -> Revision:
    url = commit.url or (f"{repository}/commit/{commit.id}" if repository else None)
    # For a pull request, the action records when the repository was last updated instead.
    dated = not re.search(r"/pull/[0-9]+/commits/", url or "")
    message = commit.message if isinstance(commit.message, str) else ""
    committed_at = reading.date(commit.timestamp) if dated else None
    return Revision(commit.id, committed_at, url, message)


def _benchmarks(entry: _Entry, place: Place, reading: Reading) -> Iterator[tuple[_Rows, Facts]]:
    """Each benchmark's repetitions, and its setting if the entry has it under several."""
    rows = []
    for index, item in enumerate(entry.benches):
        with reading.item(at := place.at("benches", index)):
            rows.append((reading.validate(_Bench, item, at), at))
    names = {bench.name for bench, _ in rows}
    parameter, pattern = _SETTINGS.get(entry.tool, ("", ""))
    found: dict[tuple[str, str], dict[str, _Rows]] = defaultdict(lambda: defaultdict(list))
    for bench, at in rows:
        if entry.tool == "go":
            # A line of several figures is stored whole, and since 1.18 also as "name - unit".
            bench.unit = next(iter(bench.unit.split()), "")
            if f"{bench.name} - {bench.unit}" in names:
                continue
            bench.name = bench.name.removesuffix(f" - {bench.unit}")
        elif entry.tool == "benchmarkluau":
            # The action leaves a one-digit time's digit in its unit: 2.178ms has "2ms".
            bench.unit = bench.unit.lstrip("0123456789")
        elif entry.tool == "googlecpp" and (aggregate := AGGREGATE_NAME.fullmatch(bench.name)):
            if aggregate[1] in names or aggregate[2] != "mean":
                reading.pass_over("Google Benchmark aggregates")
                continue
            bench.name = aggregate[1]
        stated = pattern and re.search(pattern, str(bench.extra)[:200])
        # Go prints no count for one CPU.
        found[bench.name, bench.unit][stated[1] if stated else "1"].append((bench, at))
    for settings in found.values():
        for value, repeats in settings.items():
            yield repeats, ((parameter, value),) if len(settings) > 1 else ()


def _metric(unit: str, tool: str, reading: Reading) -> tuple[Metric, float]:
    """A unit that has a direction decides it, since the action knows just one for each tool."""
    unit = cleaning.name(unit)
    statistic, stated = _STATISTICS.get(tool, "value"), _STATED_DIRECTIONS.get(tool)
    kind = quantity(_PER_CALL.sub("", unit))
    if kind and kind.better == "lower":
        metric, factor = Metric(kind.name, statistic, kind.unit, kind.better), kind.factor
    # "FLOPs" and "ops" may be rates or counts, so they never overrule the file.
    elif _PER_TIME.search(unit) or (quantity(unit) and stated != "lower"):
        metric, factor = Metric("throughput", statistic, unit, "higher"), 1.0
    elif stated or tool in _ANY_UNIT:
        better: Any = stated or "lower"
        metric, factor = Metric(unit or "value", statistic, unit, better), 1.0
    else:
        message = f"should be a unit of time, rate or size; found {quoted(unit)}"
        raise refusal(message, "Correct it.", field="unit")
    if stated not in (None, metric.better):
        message = f"{metric.better} is better for {quoted(unit)}, though the tool is {tool}"
        reading.report("info", message, "The unit is followed.")
    beside_a_time = tool == "go" and metric.name != "latency"
    counted = beside_a_time or metric.name not in ("latency", "throughput")
    return replace(metric, role="secondary") if counted else metric, factor


def _named(run: Run, bench: _Bench, setting: Facts, suite: str, reading: Reading) -> Run:
    split = split_name(bench.name, reading)
    name = split.kernel or bench.name
    version = _VERSION.fullmatch(bench.extra) if isinstance(bench.extra, str) else None
    return replace(
        run,
        # The file's suites stay apart, even under a rule's.
        kernel=reading.kernel(name, suite, f"{suite}/{name}" if reading.rule.suite else name),
        workload=reading.workload({k: typed(v) for k, v in setting} | split.parameters),
        implementation=split.implementation
        or (bench.name if reading.rule.kernel else run.implementation),
        # A range is a deviation, a margin or max minus min, by tool, so it gives no interval.
        details=Details(
            software=facts({version[1]: version[2]} if version else {}),
            notes=facts({"range": bench.range}),
        ),
    )


FORMAT = RecordFormat("github-action-benchmark", _recognises, _read)
