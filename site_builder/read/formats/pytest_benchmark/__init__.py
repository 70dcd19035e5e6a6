"""pytest-benchmark JSON: seconds per call."""

from array import array
from collections import defaultdict
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from site_builder.diagnostics import InputError
from site_builder.model import MODIFIED, Host, Measurement, Metric, Revision, Run, facts
from site_builder.read import cleaning
from site_builder.read.decode import Place, Records
from site_builder.read.fields import Count, Name, NonNegative, OpenModel, Positive
from site_builder.read.format import RecordFormat
from site_builder.read.formats.pytest_benchmark.namesakes import NAME, Test, join
from site_builder.read.formats.pytest_benchmark.parameters import parameters_of
from site_builder.read.names import split_name, typed
from site_builder.read.reading import Reading
from site_builder.units import scaled

_IMPLEMENTATION_PARAMETERS = ("implementation", "impl", "backend", "provider")


class _Cpu(OpenModel):
    brand_raw: str | None = None
    brand: str | None = None


class _Machine(OpenModel):
    node: str | None = None
    system: str | None = None
    python_implementation: str = "Python"
    python_version: str | None = None
    cpu: _Cpu | None = None


class _Commit(OpenModel):
    id: str | None = None
    branch: str | None = None
    dirty: bool | None = None
    time: Any = None


class _File(OpenModel):
    machine_info: _Machine
    commit_info: _Commit | None = None
    datetime: str | None = None
    benchmarks: list[Any]


class _Stats(OpenModel):
    min: NonNegative
    max: Positive
    mean: Positive
    median: Positive
    stddev: NonNegative
    q1: NonNegative | None = None
    q3: NonNegative | None = None
    rounds: Count
    data: Any = None


class _Options(OpenModel):
    timer: str = ""
    disable_gc: bool | None = None


class _Benchmark(OpenModel):
    name: Name
    fullname: Name | None = None
    group: str | int | None = None
    params: dict[str, Any] | None = None
    options: _Options | None = None
    stats: _Stats

    @property
    def test(self) -> str:
        return (self.fullname or self.name).partition("[")[0]

    @property
    def module(self) -> str:
        return self.test.rpartition("::")[0].partition("::")[0]

    @property
    def case(self) -> str:
        """The ids of its parameters, joined by hyphens."""
        return self.name.partition("[")[2].removesuffix("]")


def _recognises(record: dict[str, Any]) -> bool:
    return {"machine_info", "benchmarks"} <= record.keys()


def _read(records: Records, reading: Reading) -> None:
    for value, place in records:
        file = reading.validate(_File, value, place)
        machine = file.machine_info
        host = reading.host(
            (machine.cpu and (machine.cpu.brand_raw or machine.cpu.brand)) or None,
            label=machine.node,
            software={machine.python_implementation: machine.python_version, "OS": machine.system},
        )
        commit = file.commit_info or _Commit()
        revision = _revision(commit, reading)
        # It writes "(detached head)" and "(unknown)" where there is none.
        branch = "" if (commit.branch or "(").startswith("(") else commit.branch or ""
        valid = []
        for index, item in enumerate(file.benchmarks):
            with reading.item(at := place.at("benchmarks", index)):
                valid.append((reading.validate(_Benchmark, item, at), at))
        named = parameters_of([(one.params or {}, one.case) for one, _ in valid])
        found = []
        for (benchmark, at), parameters in zip(valid, named, strict=True):
            with reading.item(at):
                run = _run(benchmark, parameters, file, host, reading)
                found.append((replace(run, revision=revision, branch=branch), benchmark, at))
        _add_told_apart(found, reading)


def _revision(commit: _Commit, reading: Reading) -> Revision | None:
    if not commit.id or commit.id in ("unversioned", "unknown"):
        return None
    committed_at = None
    # Outside Git, the time may be in a form that says too little.
    with suppress(InputError):
        committed_at = reading.date(commit.time) if isinstance(commit.time, str) else None
    return Revision(commit.id + (MODIFIED if commit.dirty else ""), committed_at)


def _add_told_apart(found: list[tuple[Run, _Benchmark, Place]], reading: Reading) -> None:
    """Different tests must not become one implementation on one workload."""
    modules, cases = defaultdict(set), defaultdict(set)
    for run, benchmark, _ in found:
        modules[run.kernel, run.implementation, run.workload].add(benchmark.module)
        cases[benchmark.test, run.kernel, run.implementation, run.workload].add(benchmark.case)
    namesakes = {key[:2] for key, those in modules.items() if len(those) > 1}
    for run, benchmark, place in found:
        if len(cases[benchmark.test, run.kernel, run.implementation, run.workload]) > 1:
            parameters = dict(run.workload.parameters) | {"case": benchmark.case}
            run = replace(run, workload=reading.workload(parameters))
        name = run.implementation
        if (run.kernel, name) in namesakes:
            run = replace(run, implementation=f"{benchmark.module}::{name}")
        with reading.item(place):
            reading.add(run)
            reading.result.definitions.append(
                Test(run.kernel, cleaning.name(name), benchmark.module)
            )


def _run(
    benchmark: _Benchmark, parameters: dict[str, object], file: _File, host: Host, reading: Reading
) -> Run:
    function, test, case = benchmark.name.partition("[")[0], benchmark.test, benchmark.case
    split = split_name(benchmark.name, reading)
    if case and not parameters and not any(end > len(function) for _, end in split.taken):
        parameters["case"] = typed(case)
    chosen = [str(parameters.pop(key)) for key in _IMPLEMENTATION_PARAMETERS if key in parameters]
    if split.implementation:
        parameters = {k: v for k, v in parameters.items() if v != split.implementation}
    # A group holds the tests that their author wants compared.
    shared = split.kernel or (str(benchmark.group) if benchmark.group else None)
    own_name = test.partition("::")[2] or function
    fallback = f"{own_name}[{'-'.join(chosen)}]" if shared and chosen else "-".join(chosen)
    options = benchmark.options or _Options()
    return Run(
        kernel=reading.kernel(shared) if shared else reading.kernel(function, key=test),
        workload=reading.workload(parameters | split.parameters),
        host=host,
        protocol=reading.protocol(
            "pytest-benchmark", options.timer, facts({"GC disabled": options.disable_gc or None})
        ),
        metric=Metric(),
        implementation=split.implementation or fallback or own_name,
        origin=reading.origin,
        measurement=_measurement(benchmark.stats, reading),
        observed_at=reading.date(file.datetime),
    )


def _measurement(stats: _Stats, reading: Reading) -> Measurement:
    data = stats.data if isinstance(stats.data, list) else []
    if len(data) == stats.rounds and all(type(s) in (int, float) and 0 < s < 1e9 for s in data):
        return Measurement(samples=array("d", [seconds * 1e9 for seconds in data]))
    reading.pass_over("incomplete lists of pytest-benchmark samples", bool(data))
    quartiles = ((25, stats.q1), (50, stats.median), (75, stats.q3))
    return Measurement(
        scaled(stats.median, 1e9),
        stats.rounds,
        scaled(stats.mean, 1e9),
        scaled(stats.stddev, 1e9),
        scaled(stats.min, 1e9),
        scaled(stats.max, 1e9),
        quantiles=tuple((percent, scaled(value, 1e9)) for percent, value in quartiles if value),
    )


FORMAT = RecordFormat(NAME, _recognises, _read, join)
