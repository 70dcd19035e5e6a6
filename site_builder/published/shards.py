"""`kernels/ID.shards.js` and `kernels/ID.shard.DIGEST.js`: a table of workloads, in pieces.

A *sweep* is the rows of one setting that differ only in their sizes and labels. One question needs
one sweep, and so one shard. Each file is a script, which a page can load from `file://`, and holds
one deflated stream in base64. static/shards.js reads the same files.
"""

import base64
import zlib
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from site_builder import limits
from site_builder.columns import Floats
from site_builder.model import Parameter
from site_builder.published.workloads import RowData, WorkloadTable

# A value's bounds lie a whole number of these shares of it away.
BOUND_STEP = 1e-5
_CALL, _END = b'siteBuild.receiveData("', b'");'
# Most of a shard is the noise in its values, on which more effort is wasted.
_COMPRESSION_LEVEL = 4
_FLOAT = np.dtype("<f8")
_Count = Annotated[int, Meta(ge=0)]


class ShardListing(Struct, gc=False):
    digest: Annotated[str, Meta(pattern=r"^[0-9a-f]{10}$")]
    # Of its file, in bytes.
    size: int
    # A kernel's only shard, if it is small, is here and has no file.
    packed: bytes | None = None


class SweepListing(Struct, array_like=True, gc=False):
    shard: _Count
    # How many of the index's rows are its own, and how many it has in all.
    samples: _Count
    rows: _Count


class ShardIndex(WorkloadTable, gc=False):
    """Its `rows` are samples to choose a sweep by: the first of each implementation in each."""

    sweeps: list[SweepListing] = []
    shards: list[ShardListing] = []
    # The revisions of its rows that are version numbers, oldest first.
    versions: list[str] = []


class SideData(Struct, array_like=True, gc=False):
    """An implementation in a comparison, for head to head. `export.sides` has the flags."""

    implementation: str
    flags: int
    paired_speedup: float | None


class CaseData(Struct, array_like=True, gc=False):
    """Workloads whose rows differ only in their sizes and values. These are the first one's."""

    sweep: int
    workloads: Annotated[int, Meta(ge=1)]
    parameters: list[Parameter | None]
    rows: list[RowData]
    # These two are only where head to head reads the shards. The first rows have a side each.
    sides: list[SideData] = []
    # The key and label of a workload that its parameters do not describe in full.
    identity: tuple[str, str] | None = None


def pack(content: bytes) -> bytes:
    return zlib.compress(content, _COMPRESSION_LEVEL)


def unpack(packed: bytes) -> bytes:
    """Raises ValueError unless it is whole."""
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(packed, limits.DECOMPRESSED_BYTES)
    except zlib.error:
        raise ValueError("its compressed data is damaged") from None
    if stream.unconsumed_tail:
        raise ValueError(f"it unpacks to over {limits.DECOMPRESSED_BYTES // limits.MEGABYTE} MB")
    if not stream.eof:
        raise ValueError("it is cut short")
    return content


def as_script(packed: bytes) -> bytes:
    return _CALL + base64.b64encode(packed) + _END


def from_script(script: bytes) -> bytes:
    if not script.startswith(_CALL):
        raise ValueError("it holds no packed data")
    if not (script := script.rstrip()).endswith(_END):
        raise ValueError("it is cut short")
    return base64.b64decode(script[len(_CALL) : -len(_END)], validate=True)


def encode_shard(cases: list[CaseData], sizes: Floats, figures: Floats) -> bytes:
    """A line of JSON, and then the numbers: the first byte of each, then the second, and so on.

    `sizes` has a line for each of the kernel's sizes, and a column for each workload, case by case.
    `figures` has lines for the value and for the steps below and above it. Its columns go case by
    case, then row by row, then workload by workload. What is absent is NaN.
    """
    numbers = np.concatenate([sizes.ravel(), figures.ravel()], dtype=_FLOAT)
    planes = numbers.view(np.uint8).reshape(-1, _FLOAT.itemsize).T
    return msgspec.json.encode(cases) + b"\n" + planes.tobytes()


def decode_shard(content: bytes, size_count: int) -> tuple[list[CaseData], Floats, Floats]:
    """What `encode_shard` was given. Raises ValueError unless it is ours."""
    line, _, body = content.partition(b"\n")
    cases = msgspec.json.decode(line, type=list[CaseData])
    workloads = sum(case.workloads for case in cases)
    rows = sum(case.workloads * len(case.rows) for case in cases)
    if len(body) != _FLOAT.itemsize * (size_count * workloads + 3 * rows):
        raise ValueError("it has more or fewer numbers than its rows need")
    planes = np.frombuffer(body, np.uint8).reshape(_FLOAT.itemsize, -1)
    numbers = np.ascontiguousarray(planes.T).view(_FLOAT).ravel()
    sizes, figures = np.split(numbers, [size_count * workloads])
    return cases, sizes.reshape(size_count, workloads), figures.reshape(3, rows)
