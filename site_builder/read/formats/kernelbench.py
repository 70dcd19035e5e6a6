"""KernelBench baseline timings: level, then problem file, then a summary in milliseconds."""

import re
from typing import Any

from site_builder.diagnostics import refusal
from site_builder.model import NO_DETAILS, Details, Host, Run
from site_builder.read.decode import Place, Records
from site_builder.read.format import RecordFormat
from site_builder.read.reading import Reading
from site_builder.read.suites import (
    EAGER,
    KERNELBENCH_TIMINGS,
    MEAN_LATENCY,
    KernelBenchTiming,
    kernelbench_kernel,
    kernelbench_mode,
    kernelbench_protocol,
)

_LEVEL = re.compile(r"level_?([0-9]{1,4})", re.IGNORECASE)


def _recognises(record: dict[str, Any]) -> bool:
    return any(_LEVEL.fullmatch(key) and isinstance(record[key], dict) for key in record)


def _read(records: Records, reading: Reading) -> None:
    for levels, place in records:
        for name, problems in levels.items() if isinstance(levels, dict) else [("", None)]:
            with reading.item(place.at(name)):
                level = _LEVEL.fullmatch(name)
                if not level or not isinstance(problems, dict):
                    message = "should be a level such as level1, holding problems"
                    raise refusal(message, "Remove it.")
                _read_level(int(level[1]), problems, place.at(name), reading)


def _read_level(level: int, problems: dict[str, Any], place: Place, reading: Reading) -> None:
    stem = reading.file.stem
    named = reading.rule.implementation or kernelbench_mode(stem)
    implementation = named or stem
    details = NO_DETAILS if named else Details(named_by_file=True)
    baseline = implementation if re.search(r"(?i)eager|torch$", implementation) else EAGER
    workload = reading.workload({})
    protocol = kernelbench_protocol(reading.rule.timer, reading.rule.precision)
    hosts: dict[str | None, Host] = {}
    # A failed problem is null, and so names no hardware.
    models = {str(e.get("hardware") or "") for e in problems.values() if isinstance(e, dict)}
    only_model = models.pop() if len(models) == 1 else None
    for problem, entry in problems.items():
        at = place.at(problem)
        with reading.item(at):
            timing = None if entry is None else reading.validate(KernelBenchTiming, entry, at)
            model = timing.hardware if timing else only_model
            if model not in hosts:
                hosts[model] = reading.host(model)
            reading.add(
                Run(
                    kernel=kernelbench_kernel(level, problem),
                    workload=workload,
                    host=hosts[model],
                    protocol=protocol,
                    metric=MEAN_LATENCY,
                    implementation=implementation,
                    origin=reading.origin,
                    measurement=timing.measurement() if timing else None,
                    status="passed" if timing else "failed",
                    reason=None if timing else "KernelBench recorded no time, and no reason.",
                    baseline=baseline,
                    details=details,
                )
            )


FORMAT = RecordFormat(KERNELBENCH_TIMINGS, _recognises, _read)
