"""FlashInfer-Bench traces: a solution on a workload of a definition, one to a line."""

from typing import Any

from site_builder.model import STATUSES, Details, Measurement, Run
from site_builder.read.decode import Place, Records
from site_builder.read.fields import AnyFloat, Name, NonNegative, OpenModel, Positive
from site_builder.read.format import RecordFormat
from site_builder.read.reading import Reading
from site_builder.read.suites import MEAN_LATENCY, flashinfer_kernel
from site_builder.units import scaled


class _Workload(OpenModel):
    axes: dict[str, Any] = {}
    uuid: str = ""


class _Environment(OpenModel):
    hardware: str | None = None
    device: str | None = None
    libs: dict[str, str] = {}


class _Correctness(OpenModel):
    # Written as a string when it is NaN or infinite.
    max_absolute_error: AnyFloat | str | None = None


class _Performance(OpenModel):
    latency_ms: Positive
    reference_latency_ms: NonNegative | None = None


class _Evaluation(OpenModel):
    status: Name
    environment: _Environment | None = None
    timestamp: str | None = None
    log: str | None = None
    correctness: _Correctness | None = None
    performance: Any = None


class _Trace(OpenModel):
    definition: Name
    solution: Name
    workload: _Workload
    evaluation: _Evaluation


def _recognises(record: dict[str, Any]) -> bool:
    return {"definition", "workload"} <= record.keys()


def _read(records: Records, reading: Reading) -> None:
    for line, place in records:
        if isinstance(line, dict) and _recognises(line) and line.get("evaluation") is None:
            reading.pass_over("FlashInfer-Bench workloads with no evaluation")
            continue
        with reading.item(place):
            reading.add(_run(reading.validate(_Trace, line, place), place, reading))


def _run(trace: _Trace, place: Place, reading: Reading) -> Run:
    evaluation = trace.evaluation
    status = STATUSES.get(evaluation.status.lower(), "failed")
    timing = None
    if status == "passed":
        at = place.at("evaluation", "performance")
        timing = reading.validate(_Performance, evaluation.performance, at)
    environment = evaluation.environment or _Environment()
    error = evaluation.correctness and evaluation.correctness.max_absolute_error
    reference = timing.reference_latency_ms if timing else None
    return Run(
        kernel=flashinfer_kernel(trace.definition),
        workload=reading.workload(trace.workload.axes, trace.workload.uuid),
        host=reading.host(environment.hardware or environment.device, software=environment.libs),
        protocol=reading.protocol("FlashInfer-Bench"),
        metric=MEAN_LATENCY,
        implementation=trace.solution,
        origin=reading.origin,
        measurement=Measurement(scaled(timing.latency_ms, 1e6)) if timing else None,
        status=status,
        reason=None if timing else _reason(evaluation),
        observed_at=reading.date(evaluation.timestamp),
        details=Details(
            check="against the definition's reference" if evaluation.correctness else None,
            max_error=error if isinstance(error, float) else None,
            reference_value=scaled(reference, 1e6) if reference else None,
        ),
    )


def _reason(evaluation: _Evaluation) -> str | None:
    """Of a long build log, only the last line that names an error."""
    if evaluation.status.lower().startswith("incorrect"):
        return "The output does not match the reference."
    lines = [line for line in (evaluation.log or "").splitlines() if "error" in line.lower()]
    return lines[-1] if lines else evaluation.status


FORMAT = RecordFormat("flashinfer", _recognises, _read)
