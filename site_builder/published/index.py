"""`index.json`."""

from msgspec import UNSET, Struct, UnsetType

from site_builder.model.peaks import PeakSource
from site_builder.published.values import SchemaVersion


class PeaksData(Struct, gc=False):
    """`tflops` is dense, by number type. `cache_bytes` is the last level of cache."""

    bandwidth_gbs: float | None
    tflops: dict[str, float]
    cache_bytes: int | None
    sources: tuple[PeakSource, ...]


class HardwareListing(Struct, gc=False):
    id: str
    name: str
    vendor: str | None
    family: str | None
    architecture: str | None
    url: str
    runs: int
    peaks: PeaksData | None = None


class KernelListing(Struct, frozen=True, gc=False):
    id: str
    name: str
    suite: str | None
    url: str
    data: str
    csv: str
    hardware: tuple[str, ...]
    runs: int
    # JSON, or Parquet on a site too large for that.
    workloads: str | UnsetType = UNSET
    # The index of the same rows in shards, if it is a sweep.
    shards: str | None = None


class Omission(Struct, gc=False):
    """Input that a --keep-going build left out."""

    file: str | None
    line: int | None
    field: str | None
    message: str


class Index(Struct, gc=False):
    """Everything on a site. URLs are relative to its root."""

    schema_version: SchemaVersion
    title: str
    hardware: list[HardwareListing]
    kernels: list[KernelListing]
    left_out: list[Omission]
