"""`changes.json`."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from site_builder.published.values import Moment, Open, SchemaVersion

Direction = Literal["worse", "better"]


class ChangeSideData(Struct, gc=False, kw_only=True):
    """The point next to a change. `value` is the usual one of its level, and `measured` its own."""

    value: float | None
    measured: float | None = None
    revision: str | None
    observed_at: Moment | None
    committed_at: Moment | None


class ChangeData(Struct, gc=False):
    """`change` is after over before, less 1, and null where runs began or ceased to fail."""

    id: str
    kernel: str
    implementation: str
    workload: str | None
    hardware: str
    host: str
    metric: str
    unit: str
    direction: Direction
    change: float | None
    confirmed: bool
    url: str
    before: ChangeSideData
    after: ChangeSideData
    text: str
    commits_url: str | None
    software: str | None
    baseline_moved: bool
    reason: str | None
    kind: Open[Literal["step", "drift"]] = "step"
    status: Open[Literal["open", "recovered", "accepted"]] = "open"
    # The publisher's reason, and the point at which a later change undid it.
    accepted: str | None = None
    recovered: ChangeSideData | None = None
    # The middle of the timeline's newest measurements, and what has become of it, in words.
    now: float | None = None
    since: str | None = None
    # A gain too large to believe, with no check of the output.
    collapse: bool = False
    permalink: str | UnsetType = UNSET


class Changes(Struct, gc=False):
    """Every change in a timeline, newest first."""

    schema_version: SchemaVersion
    changes: list[ChangeData]
    # How many timelines were looked at, and in how many only a large jump could be found.
    timelines: int | UnsetType = UNSET
    too_short: int = 0
    # Undated versions have no timelines. How many of the newest differ from the one before.
    changed_versions: int = 0
