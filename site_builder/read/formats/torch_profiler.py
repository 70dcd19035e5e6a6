"""The PyTorch profiler's Chrome trace: a kernel's launches are its samples, in microseconds."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from statistics import median
from typing import Any

from msgspec.structs import replace
from pydantic import Field

from site_builder.diagnostics import refusal
from site_builder.identity import one_spelling
from site_builder.model import Details, Host, Measurement, Metric, Run, facts
from site_builder.read.decode import Place, Records
from site_builder.read.fields import Index, Integer, Name, NonNegative, OpenModel
from site_builder.read.format import RecordFormat
from site_builder.read.names import bounded, cuda_versions, function_named, twin_devices
from site_builder.read.reading import Reading
from site_builder.units import scaled

_NOTES = "Each launch's time on the device, traced while the program ran."


class _Device(OpenModel):
    id: Index
    # Blank where ROCm has no name for the card.
    name: str = ""


class _Trace(OpenModel):
    events: list[Any] = Field(alias="traceEvents")
    devices: list[_Device] = Field([], alias="deviceProperties")
    base_time: float = Field(0, alias="baseTimeNanoseconds")
    cuda_driver_version: Index | None = None
    cuda_runtime_version: Index | None = None
    hip_runtime_version: Index | None = None
    roctracer_version: Any = None


class _Arguments(OpenModel):
    device: Integer = 0
    grid: list[Integer] = []
    block: list[Integer] = []
    operator: Integer | None = Field(None, alias="External id")


class _Launch(OpenModel):
    name: Name
    ts: float = 0
    dur: NonNegative
    args: _Arguments = Field(default_factory=_Arguments)


def _recognises(record: dict[str, Any]) -> bool:
    return "traceEvents" in record


def _read(records: Records, reading: Reading) -> None:
    for value, place in records:
        trace = reading.validate(_Trace, value, place)
        launches = []
        for index, event in _events(trace, "kernel"):
            with reading.item(at := place.at("traceEvents", index)):
                launches.append((reading.validate(_Launch, event, at), at))
        if not any(_events(trace, "kernel")):
            message = "this trace holds no GPU kernels"
            raise refusal(message, "Profile with ProfilerActivity.CUDA, or add it to `ignore`.")
        reading.pass_over("trace events that are not kernels", len(trace.events) - len(launches))
        _add_runs(trace, launches, reading)


def _events(trace: _Trace, *categories: str) -> Iterable[tuple[int, dict[str, Any]]]:
    """In older traces, categories have capitals."""
    for index, event in enumerate(trace.events):
        if isinstance(event, dict) and str(event.get("cat")).lower() in categories:
            yield index, event


def _add_runs(trace: _Trace, launches: list[tuple[_Launch, Place]], reading: Reading) -> None:
    inputs = _inputs_by_operator(trace)
    groups: dict[tuple[str, int, str, str, str], list[tuple[_Launch, Place]]] = defaultdict(list)
    for launch, place in launches:
        args = launch.args
        grid, block = (str(tuple(size)) if size else "" for size in (args.grid, args.block))
        work = inputs.get(args.operator, "")
        groups[one_spelling(launch.name), args.device, grid, block, work].append((launch, place))
    models = _models(trace, {launch.args.device for launch, _ in launches})
    twins = twin_devices(models)
    started = trace.base_time + 1e3 * min((launch.ts for launch, _ in launches), default=0)
    # Without a base, only old traces count from 1970; others count from when the machine began.
    dated = 1e18 < started < 4e18
    software = cuda_versions(
        {"CUDA driver": trace.cuda_driver_version, "CUDA": trace.cuda_runtime_version}
    )
    if hip := trace.hip_runtime_version:
        software["HIP"] = f"{hip // 10**7}.{hip // 10**5 % 100}.{hip % 10**5}"
    grids = defaultdict(set)
    for signature, _, grid, _, work in groups:
        grids[signature, work].add(grid)
    for (signature, device, grid, block, work), found in groups.items():
        with reading.item(found[0][1]):
            # Rivals for one workload launch different grids, so a stated workload replaces them.
            stated = reading.rule.workload and len(grids[signature, work]) == 1
            sizes = {} if stated else {"grid": grid, "block": block}
            parameters = {"inputs": work, **sizes, "device": device if device in twins else ""}
            host = reading.host(models[device], software=software)
            run = _blank_run(signature, parameters, host, reading)
            if dated:
                run = replace(run, observed_at=datetime.fromtimestamp(started // 1e9, UTC))
            reading.add(_timed(run, [scaled(launch.dur, 1e3) for launch, _ in found]))


def _models(trace: _Trace, used: set[int]) -> dict[int, str]:
    """The model of each device that ran a kernel, or "" where the trace does not settle it."""
    listed = {device.id: device.name for device in trace.devices}
    # roctracer numbers the CPUs first, and does not say how many there are.
    shifted = trace.roctracer_version and 0 not in used
    if used <= listed.keys() and not shifted:
        return {number: listed[number] for number in used}
    models = set(listed.values())
    return dict.fromkeys(used, models.pop() if len(models) == 1 else "")


def _inputs_by_operator(trace: _Trace) -> dict[float | None, str]:
    """With `record_shapes`, launches on one grid can be told apart by their tensors."""
    inputs: dict[float | None, str] = {}
    for _, event in _events(trace, "cpu_op", "operator"):
        match event.get("args"):
            case {
                "External id": int(key) | float(key),
                "Input Dims": list(shapes),
                "Input type": list(types),
            }:
                tensors = zip(types, shapes, strict=False)
                described = (
                    f"{one_spelling(str(kind))} {shape}" for kind, shape in tensors if shape
                )
                inputs[key] = bounded(", ".join(described).replace("c10::", ""))
    return inputs


def _blank_run(signature: str, sizes: dict[str, int | str], host: Host, reading: Reading) -> Run:
    function = function_named(signature, reading)
    return Run(
        kernel=reading.kernel(function.kernel),
        workload=reading.workload(
            {k: v for k, v in sizes.items() if v != ""} | function.parameters
        ),
        host=host,
        protocol=reading.protocol("PyTorch profiler", "profiler", notes=_NOTES),
        metric=Metric(),
        implementation=function.implementation or reading.file.stem,
        origin=reading.origin,
        details=Details(
            notes=facts({"signature": signature}), named_by_file=not function.implementation
        ),
    )


def _timed(run: Run, times: list[float]) -> Run:
    # Traces were once written in whole microseconds.
    rounding = 500.0 if all(time % 1000 == 0 for time in times) else 0.0
    if all(times):
        return replace(run, measurement=Measurement(samples=array("d", times), rounding=rounding))
    if middle := median(times):
        return replace(run, measurement=Measurement(middle, len(times), rounding=rounding))
    details = replace(run.details, too_small=True)
    reason = "Too small for the file's rounding."
    return replace(run, status="incomplete_evidence", reason=reason, details=details)


FORMAT = RecordFormat("torch-profiler", _recognises, _read)
