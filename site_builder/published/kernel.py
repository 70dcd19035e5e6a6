"""`kernels/ID.json`."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from site_builder.model import (
    Attempt,
    Credit,
    IntervalMethod,
    Pairing,
    Parameter,
    Status,
    Utilisation,
)
from site_builder.published.values import (
    Anchor,
    Count,
    Figure,
    Moment,
    Name,
    Open,
    PageId,
    Percentile,
    Positive,
    SchemaVersion,
)
from site_builder.published.warning import EvidenceWarning

VerdictKind = Literal["clear", "close", "tie", "reported", "alone", "none", "setup"]
Limit = Literal["memory", "compute"]


class Source(Struct, frozen=True, gc=False):
    file: str
    format: str
    credit: Credit | None


class Reruns(Struct, frozen=True, gc=False):
    """The range of a run's value over the sittings since its timeline last changed."""

    sittings: int
    low: float
    high: float


class CodeData(Struct, frozen=True, gc=False):
    """The text of a run's `source_file`, as a page and plain, from the site's root."""

    url: str
    text_url: str
    # It was kept with its sitting. Any other file may have been edited since it was timed.
    filed: bool


class RunDetails(Struct, gc=False):
    """What few sources record. `aliases` are ids of the same run in other files."""

    aliases: tuple[str, ...] = ()
    check: str | None = None
    notes: dict[str, str] = {}
    reference_value: Positive | None = None
    flagged: str | None = None
    too_small: bool = False
    attempt: Attempt | None = None
    utilisation: Utilisation | None = None
    pairing: Pairing | None = None
    # What its file left unsaid, and so kept it from a rank.
    unsure: str | None = None
    tolerance: Figure | None = None


class RunData(Struct, gc=False, kw_only=True):
    """Figures are in the cohort's unit. `samples` is a count; `current` is false for history."""

    id: Anchor
    implementation: Name
    status: Status
    reason: str | None
    current: bool
    value: Figure | None = None
    interval: tuple[Figure, Figure] | None = None
    interval_method: IntervalMethod | None = None
    samples: Count | None = None
    rank: int | None = None
    speedup: float | None = None
    # The upper end is null when it is unbounded.
    speedup_interval: tuple[float, float | None] | None = None
    reported_speedup: Positive | None = None
    rounding: Figure | None = None
    mean: Figure | None = None
    deviation: Figure | None = None
    minimum: Figure | None = None
    maximum: Figure | None = None
    quantiles: dict[Percentile, Figure] | None = None
    sample_values: list[Figure] | None = None
    observed_at: Moment | None = None
    withdrawn: str | None = None
    revision: str | None = None
    source_url: str | None = None
    max_error: float | None = None
    software: dict[str, str] | None = None
    named_by_file: bool = False
    flops: Positive | None = None
    bytes: Positive | None = None
    # Above 1 for a run that is past the peak.
    peak_share: float | None = None
    peak_limit: Open[Limit] | None = None
    warnings: tuple[EvidenceWarning, ...] = ()
    sources: Annotated[list[Source], Meta(min_length=1)]
    behind: float | None = None
    committed_at: Moment | None = None
    sitting: str | None = None
    reruns: Reruns | None = None
    details: RunDetails | None = None
    # Why a current run takes no part in ranks.
    unranked: str | None = None
    stale: bool = False
    branch: str | None = None
    subject: str | None = None
    tags: tuple[str, ...] = ()
    command: str | None = None
    source_file: str | None = None
    code: CodeData | None = None


class WorkloadData(Struct, gc=False):
    """`id` is null when the source records no workload."""

    id: Anchor | None
    label: str | None
    parameters: dict[str, Parameter]
    details: dict[str, str] = {}


class MetricData(Struct, frozen=True, gc=False):
    name: str
    statistic: str
    unit: str
    better: Literal["lower", "higher"]
    setup: bool


class ProtocolData(Struct, gc=False):
    id: Anchor
    name: str
    timer: str | None
    settings: dict[str, str]
    notes: str | None
    url: str | None = None


class EnvironmentData(Struct, gc=False):
    """`from_folder` is true when no file named the host, and so a folder did."""

    id: str
    hardware_name: str
    software: dict[str, str]
    details: dict[str, str]
    digest: str | None
    from_folder: bool


class VerdictData(Struct, gc=False):
    kind: Open[VerdictKind]
    text: str


class PairedData(Struct, gc=False):
    """Each ratio is the time of `reference` over that of `other` in one round."""

    reference: str
    other: str
    ratios: list[Positive]
    median: float
    interval: tuple[float, float] | None


class Held(Struct, frozen=True, gc=False):
    """In how many of the sittings that they shared a cohort's best was ahead of the next."""

    leader: str
    rival: str
    ahead: int
    sittings: int


class CohortData(Struct, gc=False):
    """Runs that may be ranked together. `metric` is null when none of them passed."""

    id: str
    host: str
    hardware: str
    environment: EnvironmentData
    workload: WorkloadData
    protocol: ProtocolData
    metric: MetricData | None
    baseline: str | None
    verdict: VerdictData
    paired: PairedData | None
    warnings: tuple[EvidenceWarning, ...]
    runs: list[RunData]
    role: Literal["primary", "secondary", "setup"] = "primary"
    held: Held | None = None
    outdated: bool = False


class PointData(Struct, gc=False, omit_defaults=True):
    """All that `history_detail` keeps of an old sitting."""

    id: Anchor
    value: Figure | None
    interval: tuple[Figure, Figure] | None
    revision: str | None
    committed_at: Moment | None
    observed_at: Moment | None
    status: Status
    # Present only where the sitting has no value.
    reason: str | None = None
    too_small: bool = False
    # The sitting's other runs, if it had several.
    repeats: "list[PointData]" = []
    subject: str | None = None
    tags: tuple[str, ...] = ()


class LevelData(Struct, gc=False):
    first: int
    last: int
    value: float
    # Differs from `value` inside a drift.
    final: float | UnsetType = UNSET


class SoftwareData(Struct, gc=False):
    first: int
    versions: dict[str, str]
    # The names of those that the runs state, and not their host.
    on_runs: list[str]


class TimelineData(Struct, gc=False):
    """Its sittings are `points` and then `runs`. `first` and `last` count along both, from 0."""

    id: str
    implementation: str
    cohort: str
    ordered: bool
    points: list[PointData]
    runs: Annotated[list[str], Meta(min_length=1)]
    levels: list[LevelData]
    software: list[SoftwareData]
    metric: MetricData


class VersionStepData(Struct, gc=False):
    """Counts of workloads. `gain` is a geometric mean: 2 is twice as good."""

    old: str
    better: int
    worse: int
    same: int
    noisy: int
    newly_failing: int
    mended: int
    still_failing: int
    only_old: int
    only_new: int
    gain: float | None


class VersionData(Struct, gc=False):
    """`current` counts the workloads on which it is the newest."""

    name: str
    workloads: int
    failed: int
    current: int
    step: VersionStepData | None


class VersionLogData(Struct, gc=False):
    """One implementation's undated versions, oldest first."""

    implementation: str
    environment: str
    protocol: str
    metric: MetricData
    threshold: float
    versions: list[VersionData]


class KernelData(Struct, gc=False):
    """All the runs of one kernel, failed and earlier ones included."""

    schema_version: SchemaVersion
    id: PageId
    name: Name
    suite: str | None
    warnings: tuple[EvidenceWarning, ...]
    cohorts: list[CohortData]
    key: str = ""
    detail: str | None = None
    description: str | None = None
    definition_url: str | None = None
    group: str | None = None
    timelines: list[TimelineData] = []
    # How many cohorts `workload_detail` leaves only in the table of workloads.
    slim_cohorts: int = 0
    versions: list[VersionLogData] = []
