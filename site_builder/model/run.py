"""One implementation measured on one workload, host and protocol."""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

from site_builder.git import is_commit
from site_builder.model.measurement import Measurement
from site_builder.model.setting import Facts, Host, Kernel, Metric, Protocol, Workload
from site_builder.model.source_code import SourceCode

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
WRONG_OUTPUT = ("incorrect_shape", "incorrect_dtype", "incorrect_numerical")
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


class Revision(Struct, frozen=True, cache_hash=True, gc=False):
    """The commit or version that was measured. Any part may be unknown."""

    name: str = ""
    committed_at: datetime | None = None
    # The commit's web address, where the source gives it.
    url: str | None = None
    # The first line of the commit's message.
    subject: str = ""


# Ends the name of a revision whose checkout had changes.
MODIFIED = " (modified)"


def revision_of(
    name: str | None, committed_at: datetime | None, subject: str | None = None
) -> Revision | None:
    if not (name or committed_at):
        return None
    return Revision(name or "", committed_at, subject=subject or "")


class Attempt(Struct, frozen=True, gc=False):
    """One of a model's tries at a problem. Sample 0 is the one that speed is judged on."""

    model: str
    sample: int = 0
    compiled: bool = True
    correct: bool = True


class Utilisation(Struct, frozen=True, gc=False):
    """What the measuring tool itself says of the device's limits. Shares run from 0 to 1."""

    memory: float | None = None
    compute: float | None = None
    # The device's peak, in bytes a second.
    peak_bandwidth: float | None = None


class GivenIds(Struct, frozen=True, gc=False):
    """Ids that a source gives, which stand in place of those we would derive."""

    run: str
    # Decides what is one implementation, whatever the names say. Empty if only names do.
    implementation: str = ""
    # The source kept only a point of this run, which gives way to any whole copy of it.
    compact: bool = False


class Details(Struct, frozen=True, gc=False):
    """What only some sources record."""

    given_ids: GivenIds | None = None
    pairing: Pairing | None = None
    code_url: str | None = None
    # How the output was checked, when it was.
    check: str | None = None
    max_error: float | None = None
    # The largest error that the publisher allows.
    tolerance: float | None = None
    flops: float | None = None
    bytes_moved: float | None = None
    # A reference's time that the run carries with it, in nanoseconds.
    reference_value: float | None = None
    # Versions stated on the run. Unlike a host's, they do not split a cohort.
    software: Facts = ()
    notes: Facts = ()
    # Why the source has retracted or superseded the run.
    withdrawn: str | None = None
    # Why it is shown with its figure, and takes no part in ranks.
    unranked: str | None = None
    # The implementation has no name but its file's.
    named_by_file: bool = False
    # Why the source itself doubts the figure, such as a speed-up too good to be true.
    flagged: str | None = None
    # It ran, but its time rounds to zero in the file, so it has no value and may be the fastest.
    too_small: bool = False
    # Of such a time, the least that the file could have shown, in nanoseconds.
    under: float = 0.0
    attempt: Attempt | None = None
    utilisation: Utilisation | None = None
    # What was run, as a shell would take it.
    command: str | None = None
    # The implementation's file, from the root of its repository.
    source_file: str | None = None
    # Its text, if it lies among the inputs.
    source_code: SourceCode | None = None

    @property
    def is_checked(self) -> bool:
        """Whether its source says that its output was looked at."""
        return bool(self.check or self.attempt) or self.max_error is not None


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
    revision: Revision | None = None
    # The source's own label for the execution of the harness. Without one, the file stands for it.
    sitting: str = ""
    branch: str = ""
    # Other names of its revision, such as v1.2.
    tags: tuple[str, ...] = ()

    def is_at(self, name: str) -> bool:
        """Whether a tag, or a commit in either's short form, names its revision."""
        own = (self.revision_name or "").removesuffix(MODIFIED)
        short, long = sorted((name, own), key=len)
        abbreviated = is_commit(short) and long.startswith(short)
        return name in (own, *self.tags) or abbreviated

    @property
    def revision_name(self) -> str | None:
        return self.revision.name or None if self.revision else None

    @property
    def subject(self) -> str | None:
        return self.revision.subject or None if self.revision else None

    @property
    def committed_at(self) -> datetime | None:
        return self.revision.committed_at if self.revision else None

    @property
    def timed_at(self) -> datetime | None:
        """Where that is not recorded, its commit's date stands for it."""
        return self.observed_at or self.committed_at
