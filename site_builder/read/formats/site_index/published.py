"""What we take from a built site's JSON. It may be older or newer, or edited by hand."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from site_builder import limits
from site_builder.model import (
    Attempt,
    Credit,
    IntervalMethod,
    Pairing,
    Parameter,
    Status,
    Utilisation,
)

# These become file names and anchors.
PageId = Annotated[str, Meta(pattern=r"^[a-z0-9-]{1,48}-[0-9a-f]{12}\Z")]
Anchor = Annotated[str, Meta(pattern=r"^(?:sha256:)?[0-9a-f]{12,64}(?:-[0-9]{1,9})?\Z")]
Positive = Annotated[float, Meta(gt=0, le=1e30)]
Figure = Annotated[float, Meta(ge=0, le=limits.LARGEST_VALUE)]
Moment = Annotated[datetime, Meta(tz=True)]
Versions = dict[str, str]


class HardwareListing(Struct):
    id: str
    vendor: str | None = None
    architecture: str | None = None


class KernelListing(Struct):
    data: str


class Index(Struct):
    schema_version: Literal[1]
    hardware: list[HardwareListing]
    kernels: list[KernelListing]
    left_out: list[object] = []


class Source(Struct, frozen=True):
    file: str
    format: str
    credit: Credit | None = None


class Point(Struct, kw_only=True):
    id: Anchor
    status: Status
    reason: str | None = None
    value: Figure | None = None
    interval: tuple[Figure, Figure] | None = None
    observed_at: Moment | None = None
    revision: str | None = None
    committed_at: Moment | None = None


class CompactPoint(Point, kw_only=True):
    too_small: bool = False
    repeats: "list[CompactPoint]" = []


class RunDetails(Struct):
    check: str | None = None
    notes: dict[str, str] = {}
    reference_value: Positive | None = None
    flagged: str | None = None
    too_small: bool = False
    attempt: Attempt | None = None
    utilisation: Utilisation | None = None
    pairing: Pairing | None = None
    unsure: str | None = None
    tolerance: Figure | None = None


class Run(Point, kw_only=True):
    implementation: Annotated[str, Meta(min_length=1)]
    sources: Annotated[list[Source], Meta(min_length=1)]
    interval_method: IntervalMethod | None = None
    samples: Annotated[int, Meta(gt=0, le=2**53)] | None = None
    reported_speedup: Positive | None = None
    rounding: Figure | None = None
    mean: Figure | None = None
    deviation: Figure | None = None
    minimum: Figure | None = None
    maximum: Figure | None = None
    quantiles: dict[Annotated[str, Meta(pattern=r"^p[0-9]{1,2}\Z")], Figure] | None = None
    sample_values: list[Figure] | None = None
    withdrawn: str | None = None
    source_url: str | None = None
    max_error: float | None = None
    software: Versions | None = None
    named_by_file: bool = False
    flops: Positive | None = None
    bytes: Positive | None = None
    sitting: str | None = None
    branch: str | None = None
    details: RunDetails | None = None


class Environment(Struct):
    hardware_name: str
    software: Versions
    details: dict[str, str]
    digest: str | None
    from_folder: bool


class Workload(Struct):
    id: Anchor | None
    label: str | None
    parameters: dict[str, Parameter]
    details: dict[str, str] = {}


class Protocol(Struct):
    id: Anchor
    name: str
    timer: str | None
    settings: dict[str, str]
    notes: str | None
    url: str | None = None


class Metric(Struct, frozen=True):
    name: str
    statistic: str
    unit: str
    better: Literal["lower", "higher"]
    setup: bool


class Paired(Struct):
    reference: str
    ratios: list[Positive]


class Warning(Struct):
    code: str


class Cohort(Struct):
    id: str
    host: str
    hardware: str
    environment: Environment
    workload: Workload
    protocol: Protocol
    metric: Metric | None
    baseline: str | None
    paired: Paired | None
    warnings: list[Warning]
    runs: list[Run]
    role: Literal["primary", "secondary", "setup"] = "primary"


class Software(Struct):
    first: int
    versions: Versions
    on_runs: list[str]


class Timeline(Struct):
    runs: Annotated[list[str], Meta(min_length=1)]
    points: list[CompactPoint]
    software: list[Software]
    metric: Metric


class Kernel(Struct):
    id: PageId
    name: Annotated[str, Meta(min_length=1)]
    suite: str | None
    cohorts: list[Cohort]
    key: str | None = None
    detail: str | None = None
    description: str | None = None
    definition_url: str | None = None
    group: str | None = None
    timelines: list[Timeline] = []
    slim_cohorts: int = 0
