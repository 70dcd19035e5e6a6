"""Google Benchmark JSON. Each repetition is a sample; `iterations` is not a count of samples."""

import re
from array import array
from collections import defaultdict
from typing import Any, Literal

from msgspec.structs import replace
from pydantic import model_validator

from site_builder.diagnostics import refusal
from site_builder.model import Details, Measurement, Metric, Run, facts
from site_builder.privacy import public_name
from site_builder.read.decode import Place, Records
from site_builder.read.fields import Index, Name, NonNegative, OpenModel
from site_builder.read.format import RecordFormat
from site_builder.read.names import AGGREGATE_NAME, split_name, typed
from site_builder.read.reading import Reading
from site_builder.units import NANOSECONDS_PER, scaled

_TIME_AGGREGATES = ("mean", "median", "stddev")
_NEVER_NUMBERS = ("label", "skipped", "error_occurred")
_MODIFIER = re.compile(
    r"/(?:manual_time|real_time|process_time|(?:min_time|min_warmup_time|iterations|repeats):[^/]*)"
    r"(?=/|$)"
)


class _Context(OpenModel):
    date: str | None = None
    host_name: str | None = None
    num_cpus: int | None = None
    library_build_type: str | None = None
    library_version: Any = None
    cpu_scaling_enabled: bool | None = None


class _File(OpenModel):
    context: _Context
    benchmarks: list[Any]


class _Row(OpenModel):
    name: Name
    run_name: Name | None = None
    run_type: Literal["iteration", "aggregate"] | None = None
    aggregate_name: str | None = None
    family_index: Index | None = None
    repetitions: Index | None = None
    threads: Any = None
    label: str | None = None
    error_occurred: bool = False
    error_message: str | None = None
    skipped: bool = False
    skip_message: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_counters(cls, row: Any) -> Any:
        """Counters lie among the tool's own keys, and may be called `label` or `skipped`."""
        if not isinstance(row, dict):
            return row
        return {k: v for k, v in row.items() if type(v) is not float or k not in _NEVER_NUMBERS}

    def subject(self) -> tuple[str, str | None]:
        """The benchmark's name, and the aggregate that this row is, if it is one."""
        suffixed = AGGREGATE_NAME.fullmatch(self.name)
        if self.run_type == "iteration" or not (suffixed or self.run_type):
            return self.run_name or self.name, None
        base, aggregate = suffixed.groups() if suffixed else (self.name, "other")
        return self.run_name or base, self.aggregate_name or aggregate


class _Time(OpenModel):
    real_time: NonNegative
    time_unit: Literal["ns", "us", "ms", "s"] = "ns"


class _Series:
    def __init__(self) -> None:
        self.rows: list[_Row] = []
        self.place = Place()
        self.samples: list[float] = []
        self.aggregates: dict[str, float] = {}


def _recognises(record: dict[str, Any]) -> bool:
    return {"context", "benchmarks"} <= record.keys()


def _read(records: Records, reading: Reading) -> None:
    for value, place in records.allowing_repeated_keys():
        file = reading.validate(_File, value, place)
        benchmarks: dict[tuple[str, int | None], _Series] = defaultdict(_Series)
        for index, item in enumerate(file.benchmarks):
            with reading.item(at := place.at("benchmarks", index)):
                row = reading.validate(_Row, item, at)
                name, aggregate = row.subject()
                if aggregate not in (None, *_TIME_AGGREGATES):
                    reading.pass_over("Google Benchmark rows that are not times")
                    continue
                failed = row.error_occurred or row.skipped
                time = None if failed else reading.validate(_Time, item, at)
                series = benchmarks[name, row.family_index]
                series.rows.append(row)
                series.place = at
                if time:
                    nanoseconds = scaled(time.real_time, NANOSECONDS_PER[time.time_unit])
                    if aggregate:
                        series.aggregates[aggregate] = nanoseconds
                    else:
                        series.samples.append(nanoseconds)
        for (name, _), series in benchmarks.items():
            with reading.item(series.place):
                _add(_blank_run(name, series.rows[0], file.context, reading), series, reading)


def _blank_run(full_name: str, row: _Row, context: _Context, reading: Reading) -> Run:
    # A path among the arguments can be seen only before the name is split at its slashes.
    name = public_name(_MODIFIER.sub("", full_name))
    split = split_name(name, reading)
    family = name.partition("/")[0]
    stated = split.implementation or (family if reading.rule.kernel else None)
    manual = "/manual_time" in full_name
    timer = (reading.rule.timer or "manual, set by the benchmark") if manual else "host wall clock"
    threaded = re.search(r"/threads:(?!1(?:/|$))[0-9]+", full_name) and row.threads != 1
    era = _era(str(context.library_version or "")) if threaded else None
    settings = facts({"library build": context.library_build_type, "library version": era})
    notes = {"label": row.label, "CPU scaling": context.cpu_scaling_enabled or None}
    return Run(
        kernel=reading.kernel(split.kernel or family or name),
        workload=reading.workload(_arguments(name, split.taken) | split.parameters),
        host=reading.host(label=context.host_name, details=facts({"CPUs": context.num_cpus})),
        protocol=reading.protocol("Google Benchmark", timer, settings),
        metric=Metric(),
        implementation=stated or reading.file.stem,
        origin=reading.origin,
        observed_at=reading.date(context.date),
        details=Details(notes=facts(notes), named_by_file=not stated),
    )


def _arguments(name: str, taken: list[tuple[int, int]]) -> dict[str, object]:
    """Those of `BM_copy/64/threads:2` that the rule's pattern has not taken."""
    parameters: dict[str, object] = {}
    for position, found in enumerate(re.finditer(r"(?<=/)[^/]*", name)):
        if not any(left < found.end() and found.start() < right for left, right in taken):
            key, colon, text = found[0].partition(":")
            named = colon and key and not text.startswith(":") and key not in parameters
            parameters[key if named else f"arg{position}"] = typed(text if named else found[0])
    return parameters


def _era(version: str) -> str | None:
    """Until 1.9.0, `real_time` was divided by the threads. Older files may state no version."""
    numbers = tuple(map(int, re.findall(r"[0-9]{1,6}", version)[:2]))
    if numbers >= (1, 9):
        return "1.9.0 or later, which does not divide time by threads"
    # A build from outside a checkout calls itself 0.0.0.
    return None if not version or numbers > (0, 0) else version


def _add(blank: Run, series: _Series, reading: Reading) -> None:
    failures = {
        (row.error_occurred, row.error_message or row.skip_message): None
        for row in series.rows
        if row.error_occurred or row.skipped
    }
    for is_error, reason in failures:
        reading.add(
            replace(blank, status="runtime_error" if is_error else "skipped", reason=reason)
        )
    mean = series.aggregates.get("mean")
    if 0 in series.samples or mean == 0:
        reason = "The time is 0: the loop may have been optimised away."
        reading.add(replace(blank, status="incomplete_evidence", reason=reason))
    elif series.samples:
        reading.add(replace(blank, measurement=Measurement(samples=array("d", series.samples))))
    elif mean:
        middle = series.aggregates.get("median")
        measurement = Measurement(
            mean,
            series.rows[0].repetitions or None,
            mean,
            series.aggregates.get("stddev"),
            quantiles=((50, middle),) if middle else (),
        )
        reading.add(replace(blank, metric=Metric(statistic="mean"), measurement=measurement))
    elif not failures:
        raise refusal("this benchmark has neither repetitions nor a mean", "Keep all its rows.")


FORMAT = RecordFormat("google-benchmark", _recognises, _read)
