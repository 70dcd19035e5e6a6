"""A kernel's shards, and their index."""

from collections.abc import Iterator
from itertools import groupby

import msgspec
import numpy as np

from site_builder import urls
from site_builder.export.sides import steps_to_bounds
from site_builder.export.sweeps import Block, Sweeps, row_count
from site_builder.model.versions import version_number, version_order
from site_builder.published.shards import (
    ShardIndex,
    ShardListing,
    SweepListing,
    as_script,
    encode_shard,
    pack,
)

# A kernel's only shard is in its index, up to so many bytes.
_MOST_IN_THE_INDEX = 100_000


def shard_files(stem: str, sweeps: Sweeps) -> urls.Files:
    index = ShardIndex(**msgspec.structs.asdict(sweeps.table))
    samples: list[tuple[object, ...]] = []
    files = {}
    for number, block in enumerate(sweeps.blocks):
        for rows, listing in _listed(block, number):
            samples += rows
            index.sweeps.append(listing)
        packed = pack(_content(block))
        script = as_script(packed)
        shard = ShardListing(urls.digest_of(script), len(script))
        index.shards.append(shard)
        if len(sweeps.blocks) == 1 and len(packed) <= _MOST_IN_THE_INDEX:
            shard.packed = packed
        else:
            files[urls.shard(stem, shard.digest)] = script
    index.rows = samples
    index.versions = _versions(sweeps)
    return files | {urls.shard_index(stem): as_script(pack(msgspec.json.encode(index)))}


def _versions(sweeps: Sweeps) -> list[str]:
    cases = (case.data for block in sweeps.blocks for case in block.cases)
    revisions = {row[-1] for case in cases for row in case.rows}
    names = sorted(name for name in revisions if name and version_number(name))
    return sorted(names, key=version_order)


def _listed(block: Block, shard: int) -> Iterator[tuple[list[tuple[object, ...]], SweepListing]]:
    for _, members in groupby(block.cases, lambda case: case.data.sweep):
        cases = list(members)
        samples: dict[str, tuple[object, ...]] = {}
        for _, data in cases:
            for row in data.rows:
                if (name := row[0]) not in samples:
                    samples[name] = (*data.parameters, *row)
        yield list(samples.values()), SweepListing(shard, len(samples), row_count(cases))


def _content(block: Block) -> bytes:
    value, low, high = block.figures()
    below, above = steps_to_bounds(value, low, high)
    cases = [case.data for case in block.cases]
    return encode_shard(cases, block.sizes, np.array([value, below, above]))
