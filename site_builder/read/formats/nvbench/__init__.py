"""NVBench JSON, in its tagged layout (2022 on) and its untagged one (2021)."""

import re
from typing import Any

from msgspec.structs import replace

from site_builder.diagnostics import refusal
from site_builder.model import Details, Metric, Run, Status
from site_builder.read.decode import Place, Records
from site_builder.read.fields import Name, OpenModel
from site_builder.read.format import RecordFormat
from site_builder.read.formats.nvbench.summaries import (
    COLD,
    PREFIXES,
    Device,
    State,
    measurement_of,
    number_in,
    summaries_of,
    with_traffic,
)
from site_builder.read.names import split_name, twin_devices
from site_builder.read.reading import Reading

# How NVBench records an exception: as a skip.
_CRASH = "Unexpected error"


class _Benchmark(OpenModel):
    name: Name
    states: list[Any] | dict[str, Any] | None


class _File(OpenModel):
    meta: Any = None
    devices: list[Device] | None
    benchmarks: list[_Benchmark]


def _recognises(record: dict[str, Any]) -> bool:
    return {"devices", "benchmarks"} <= record.keys()


def _read(records: Records, reading: Reading) -> None:
    for value, place in records:
        file = reading.validate(_File, value, place)
        states = []
        for index, benchmark in enumerate(file.benchmarks):
            found = benchmark.states or []
            for key, state in found.items() if isinstance(found, dict) else enumerate(found):
                with reading.item(at := place.at("benchmarks", index, "states", key)):
                    states.append((benchmark.name, reading.validate(State, state, at), at))
        devices = {device.id: device for device in file.devices or []}
        used = {state.device for _, state, _ in states}
        twins = twin_devices({n: device.name for n, device in devices.items() if n in used})
        for name, state, at in states:
            with reading.item(at):
                if state.device is not None and state.device not in devices:
                    message = f"device {state.device} is not among `devices`"
                    raise refusal(message, "Correct it.", field="device")
                device = None if state.device is None else devices[state.device]
                blank = _blank_run(name, state, device, state.device in twins, file, reading)
                _add_state(blank, state, device, at, reading)


def _blank_run(
    name: str, state: State, device: Device | None, twin: bool, file: _File, reading: Reading
) -> Run:
    axes = state.axis_values or []
    pairs = axes.items() if isinstance(axes, dict) else ((axis.name, axis) for axis in axes)
    parameters = {key: a.value if a.type == "string" else number_in(a.value) for key, a in pairs}
    if twin:
        parameters["device"] = state.device
    split = split_name(name, reading)
    kernel = split.kernel or name
    stated = split.implementation or (name if reading.rule.kernel else None)
    if name == "base" and not split.kernel:
        # CUB and Thrust give every benchmark this name, and a program of its own.
        kernel = _program(file.meta) or reading.file.stem
        stated = stated or (name if kernel == reading.file.stem else None)
    version = device and device.sm_version
    return Run(
        kernel=reading.kernel(kernel),
        workload=reading.workload(parameters | split.parameters),
        host=reading.host(
            device.name if device else None, architecture=f"sm_{version // 10}" if version else None
        ),
        protocol=COLD,
        metric=Metric(statistic="mean"),
        implementation=stated or reading.file.stem,
        origin=reading.origin,
        details=Details(named_by_file=not stated),
    )


def _program(meta: Any) -> str | None:
    match meta:
        case {"argv": [str(path), *_]}:
            return re.sub(r"(?:\.(?:base|variant))?(?:\.exe)?$", "", re.split(r"[/\\]", path)[-1])
    return None


def _add_state(
    blank: Run, state: State, device: Device | None, place: Place, reading: Reading
) -> None:
    if state.is_skipped:
        crashed = (state.skip_reason or "").startswith(_CRASH)
        status: Status = "runtime_error" if crashed else "skipped"
        reading.add(replace(blank, status=status, reason=state.skip_reason))
        return
    summaries = summaries_of(state)
    timed = [p for p, (at, on) in PREFIXES.items() if f"{at}/time/{on}/mean" in summaries]
    if not timed:
        reading.add(replace(blank, status="incomplete_evidence", reason="No time was recorded."))
    for protocol in timed:
        measurement = measurement_of(protocol, summaries, place, reading)
        metric = Metric() if measurement.samples else blank.metric
        details = with_traffic(blank.details, protocol, summaries, device)
        run = replace(blank, protocol=protocol, metric=metric, details=details)
        reading.add(replace(run, measurement=measurement))


FORMAT = RecordFormat("nvbench", _recognises, _read)
