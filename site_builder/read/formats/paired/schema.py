"""What we read of a paired report."""

from typing import Any, Literal

from site_builder.identity import one_spelling
from site_builder.read.fields import (
    AnyFloat,
    Command,
    Count,
    Index,
    Name,
    OpenModel,
    Positive,
    Samples,
)


class Metadata(OpenModel):
    platform: str = ""
    date: str | None = None
    rounds: Count | None = None
    timing: str = ""
    samples: Count | None = None
    sample_ms: float | None = None
    warmup_ms: float | None = None
    packet_width: Count | None = None
    workers: Index | None = None
    kernel_only: bool | None = None
    artifacts_sha256: dict[str, dict[str, str]] = {}
    artifacts_unchanged: bool | None = None


class Case(OpenModel):
    operation: Name
    dimensions: list[Index]

    @property
    def case(self) -> tuple[str | int, ...]:
        return (one_spelling(self.operation), *self.dimensions)


class _Correctness(OpenModel):
    max_abs_error: AnyFloat | None = None


class Timings(OpenModel):
    throughput_us: Samples
    latency_us: Samples | None = None
    compile_ms: Positive | None = None
    cold_call_ms: Positive | None = None
    correctness: _Correctness | None = None


class Result(Case):
    round: Index
    variant: Literal["baseline", "candidate"]
    valid: bool
    error: str | None = None
    command: Command | None = None
    returncode: int | None = None
    measurement: Any = None
    oracle: _Correctness | None = None

    @property
    def not_retried(self) -> bool:
        return (self.error or "").startswith("not retried")


class _Summary(Case):
    median_ratio: Positive | None = None


class Report(OpenModel):
    metadata: Metadata
    results: list[Any]
    summaries: list[_Summary] = []
