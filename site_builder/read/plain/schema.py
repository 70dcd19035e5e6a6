"""The fields of a plain row, and the other names they go by."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field

from site_builder.model import Status
from site_builder.read.decode.table import column_name
from site_builder.read.fields import (
    AnyFloat,
    ClosedModel,
    Command,
    Count,
    Name,
    NonNegative,
    Positive,
    Samples,
)
from site_builder.units import NANOSECONDS_PER, time_unit

# True if the output was right.
CHECKS = ("correct", "passed", "ok", "valid")
NOT_FINITE = {"nan", "-nan", "inf", "infinity"}
# Number the samples of one run.
ITERATIONS = {"iteration", "iter", "round", "repeat", "repetition", "rep", "trial", "sample"}
COUNTERS = {*ITERATIONS, "run", "index"}
SYNONYMS = {
    "impl": "implementation",
    "gpu": "hardware",
    "gpu_name": "hardware",
    "params": "parameters",
    "timestamp": "observed_at",
    "date": "observed_at",
    **dict.fromkeys(("commit", "git_commit", "git_sha", "commit_sha", "commit_hash"), "revision"),
    **dict.fromkeys(("max_err", "max_abs_err", "max_abs_error", "max_abs_diff"), "max_error"),
    "max_diff": "max_error",
    **dict.fromkeys(("latency", "runtime", "duration", "elapsed"), "time"),
    **dict.fromkeys(("avg", "average"), "mean"),
    **dict.fromkeys(("stddev", "stdev"), "std"),
    "p50": "median",
}
_STATUS_SYNONYMS = {
    **dict.fromkeys(("ok", "pass", "success"), "passed"),
    **dict.fromkeys(("fail", "failure", "error"), "failed"),
    "skip": "skipped",
    "oom": "resource_exceeded",
}


def status_for(word: str) -> str:
    """Our spelling of a status. It is no status if the word is unknown."""
    name = column_name(word)
    return _STATUS_SYNONYMS.get(name, name)


def _status(value: object) -> object:
    return status_for(value) if isinstance(value, str) else value


def _error(value: object) -> object:
    """Strict JSON has no NaN, so some writers put it in quotes."""
    if isinstance(value, int | float) and value < 0:
        raise ValueError("should be 0 or more")
    return float(value) if isinstance(value, str) and value.lower() in NOT_FINITE else value


def _as_text(value: object) -> object:
    """A spreadsheet or a YAML file turns a name such as 4090 into a number."""
    return str(value) if type(value) is int else value


Label = Annotated[Name, BeforeValidator(_as_text)]


class Row(ClosedModel):
    """One run, or one sample of a run, of a kernel benchmark."""

    model_config = ConfigDict(use_attribute_docstrings=True, title="Plain row")

    kernel: Label | None = None
    """The problem, such as softmax. Required, here or in a [[source]] rule."""
    implementation: Label | None = None
    """The thing compared. Required, here or in a [[source]] rule."""
    hardware: Label | None = None
    """The device model, such as NVIDIA H100 PCIe."""
    parameters: dict[str, Any] = {}
    """The workload: shapes, dtypes and options."""
    suite: Label | None = None
    """Kernels of different suites stay apart, even when they share a name."""
    host: Label | None = None
    """Who did the timing. Without it, the file's folder is the host."""
    timer: Name | None = None
    """Such as cuda_events or perf_counter."""
    software: Name | dict[str, str | float] | None = None
    """Versions, by name. Different software makes a different host."""
    observed_at: Label | None = None
    """When it ran. The newest run of an implementation is the one that counts."""
    status: Annotated[Status | None, BeforeValidator(_status)] = None
    error: str | None = None
    """Why it failed."""
    sitting: Label | None = None
    """A label for one execution of the harness. Without it, the file and date stand for one."""
    revision: Label | None = None
    """The commit or version that was measured."""
    branch: Label | None = None
    """The branch of that revision. A timeline follows one branch."""
    committed_at: Label | None = None
    """When that revision was made. Timelines follow this order where every run gives it."""
    subject: Label | None = None
    """The first line of that revision's commit."""
    command: Command | None = None
    """What was run."""
    source_file: str | None = None
    """The implementation's file, from the root of its repository."""
    source_url: str | None = None
    """A link to the implementation's code."""
    max_error: Annotated[AnyFloat, BeforeValidator(_error)] | None = None
    """The largest absolute difference from the reference output. NaN fails the run."""
    baseline: bool | Name | None = None
    """True on the implementation that speed-ups are measured against, or its name."""
    flops: Annotated[float, Field(gt=0, le=1e30)] | None = None
    """Floating-point operations in one call."""
    bytes: Positive | None = None
    """Bytes moved in one call."""
    count: Count | None = None
    """The number of samples behind a summary."""
    example: bool = False
    """The figures are made up, and pages say so."""


class Times(ClosedModel):
    """A row's times, without their unit suffixes."""

    samples: Samples | None = None
    time: Positive | None = None
    mean: Positive | None = None
    median: Positive | None = None
    std: NonNegative | None = None
    min: Positive | None = None
    max: Positive | None = None
    p5: Positive | None = None
    p10: Positive | None = None
    p20: Positive | None = None
    p25: Positive | None = None
    p75: Positive | None = None
    p80: Positive | None = None
    p90: Positive | None = None
    p95: Positive | None = None
    p99: Positive | None = None


TIMES = tuple(Times.__annotations__)
# A column of one of these names may be what tells workloads apart, so only a rule makes it a field.
FIELDS_BY_RULE = frozenset({"subject", "command", "source_file"})
FIELDS = frozenset(Row.__annotations__) - FIELDS_BY_RULE


@lru_cache(maxsize=1024)
def field_for(key: str) -> str:
    """Our name for a key or column: `Latency (µs)` is `time_us`."""
    name = column_name(key)
    stem, _, suffix = name.rpartition("_")
    if unit := stem and time_unit(suffix):
        # "mean_time_ms" and "time_in_ms" say no more than "mean_ms" and "time_ms".
        stem = re.sub(r"_(?:in|time|latency)$|^(?:time|latency)_(?!in$)", "", stem)
        if is_time(stem := SYNONYMS.get(stem, stem)):
            return f"{stem}_{unit}"
    return SYNONYMS.get(name, name)


def is_time(field: str) -> bool:
    """Whether this is the name of a time that lacks its unit."""
    return field in TIMES


@lru_cache(maxsize=1024)
def time_field(field: str) -> tuple[str, float] | None:
    """`("mean", 1e6)` for `mean_ms`."""
    stem, _, unit = field.rpartition("_")
    return (stem, NANOSECONDS_PER[unit]) if is_time(stem) and unit in NANOSECONDS_PER else None


def names_plain_row(names: Sequence[str]) -> bool:
    """Whether these keys or columns are evidently those of a plain row."""
    fields = [field_for(name) for name in names]
    # A title such as "Time (ms)" stands alone on its line.
    several = sum(not name.startswith("unnamed_") for name in fields) > 1
    named = {"kernel", "implementation"} & {*fields}
    timed = any(map(time_field, fields)) or (named and any(map(is_time, fields)))
    return bool(several and (timed or len(named) == 2 or "time" in fields))
