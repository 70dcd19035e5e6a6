"""One implementation measured on one workload, host and protocol."""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

from site_builder.model.measurement import Measurement
from site_builder.model.setting import Facts, Host, Kernel, Metric, Protocol, Workload

Status = Literal[
    "passed",
    "incorrect_shape",
    "incorrect_dtype",
    "incorrect_numerical",
    "compile_error",
    "runtime_error",
    "timeout",
    "resource_exceeded",
    "invalid_reference",
    "policy_violation",
    "suspected_reward_hack",
    "incomplete_evidence",
    "revoked",
    "failed",
    "skipped",
]
STATUSES: dict[str, Status] = {status: status for status in get_args(Status)}


class Credit(Struct, frozen=True, cache_hash=True, gc=False):
    text: str
    url: str | None = None
    license: str | None = None
    terms: str | None = None


class Origin(Struct, frozen=True, cache_hash=True, gc=False):
    """`file` is relative to the input folder, and so fit to publish."""

    file: str
    format: str
    credit: Credit | None = None
    example: bool = False


class Pairing(Struct, frozen=True, gc=False):
    """One variant's side of an interleaved A/B experiment."""

    experiment: str
    # (round, median of that round)
    rounds: tuple[tuple[int, float], ...]
    planned_rounds: int
    differing_artifacts: tuple[str, ...] = ()
    # None when the experiment was interrupted before it checked.
    artifacts_unchanged: bool | None = True
    # The report's own ratio, kept only where its rounds give another.
    disputed_ratio: float | None = None


class References(Struct, frozen=True, gc=False):
    """A KernelIndex run's digest, and what it takes to name the run once all files are read."""

    run: str
    implementation: str
    title_parts: tuple[str, ...] = ()


class Details(Struct, frozen=True, gc=False):
    """What only some sources record."""

    references: References | None = None
    pairing: Pairing | None = None
    code_url: str | None = None
    revision: str | None = None
    # How the output was checked, when it was.
    check: str | None = None
    max_error: float | None = None
    flops: float | None = None
    bytes_moved: float | None = None
    # A reference's time that the run carries with it, in nanoseconds.
    reference_value: float | None = None
    # Versions stated on the run. Unlike a host's, they do not split a cohort.
    software: Facts = ()
    notes: Facts = ()
    # Why the source has retracted or superseded the run.
    withdrawn: str | None = None
    # The implementation has no name but its file's.
    named_by_file: bool = False


NO_DETAILS = Details()


class Run(Struct, frozen=True, gc=False):
    kernel: Kernel
    workload: Workload
    host: Host
    protocol: Protocol
    metric: Metric
    implementation: str
    origin: Origin
    # Present exactly when the run passed.
    measurement: Measurement | None = None
    status: Status = "passed"
    reason: str | None = None
    observed_at: datetime | None = None
    # The implementation that the source compares this run with.
    baseline: str | None = None
    details: Details = NO_DETAILS
