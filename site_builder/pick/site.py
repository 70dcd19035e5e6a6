"""A built site's files, from its folder or its published address."""

import gzip
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from http.client import HTTPException
from io import BufferedIOBase
from pathlib import Path
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

import msgspec

from site_builder import limits, urls
from site_builder.analysis.across_kernels.operations import best_named
from site_builder.diagnostics import refusal
from site_builder.export.workloads import complete_rows
from site_builder.identity import slug
from site_builder.pick.code import KernelCode
from site_builder.pick.tables import KernelTable, Shard, ShardedTable, shard_rows
from site_builder.published.index import Index, KernelListing
from site_builder.published.shards import ShardIndex, from_script, unpack
from site_builder.published.workloads import WorkloadTable

_Shape = TypeVar("_Shape")
_SECONDS = 30
_CHUNK_BYTES = 1 << 16
_BUILD_IT = "Give --site the folder or the address of a site that this release has built."


def _stem(kernel: KernelListing) -> str:
    return f"kernels/{slug(kernel.id) if '/' in kernel.id else kernel.id}"


class BuiltSite:
    def __init__(self, place: str) -> None:
        place = place.removesuffix("index.html").removesuffix("index.json") or "."
        self.root = f"{place.rstrip('/')}/"
        self._is_address = self.root.startswith(("https://", "http://"))

    @cached_property
    def kernels(self) -> list[KernelListing]:
        return self._read("index.json", Index).kernels

    def named(self, query: str) -> list[KernelListing]:
        return best_named(query, self.kernels)

    def table(self, kernel: KernelListing) -> KernelTable:
        if kernel.shards:
            return self._sharded(_stem(kernel))
        if not kernel.workloads:
            remedy = "Build it again: `site-build SITE/index.json` needs none of its records."
            message = "is of a release that published no tables of workloads"
            raise refusal(message, remedy, file=f"{self.root}index.json")
        with self._reading(name := f"{_stem(kernel)}.workloads.json"):
            table = msgspec.json.decode(self._bytes(name), type=WorkloadTable)
            complete_rows(table)
        return KernelTable(table)

    def code(self, kernel: KernelListing) -> KernelCode:
        return self._read(f"{_stem(kernel)}.json", KernelCode)

    def _sharded(self, stem: str) -> KernelTable:
        with self._reading(name := urls.shard_index(stem)):
            index = msgspec.json.decode(unpack(from_script(self._bytes(name))), type=ShardIndex)
            complete_rows(index)
            return ShardedTable(index, partial(self._shard, stem, index))

    def _shard(self, stem: str, index: ShardIndex, number: int) -> Shard:
        shard = index.shards[number]
        name = urls.shard_index(stem) if shard.packed else urls.shard(stem, shard.digest)
        with self._reading(name):
            return shard_rows(shard.packed or from_script(self._bytes(name)), index, number)

    def _read(self, name: str, shape: type[_Shape]) -> _Shape:
        with self._reading(name):
            return msgspec.json.decode(self._bytes(name), type=shape)

    @contextmanager
    def _reading(self, name: str) -> Iterator[None]:
        """Blames that file for what goes wrong."""
        try:
            yield
        except (OSError, HTTPException, EOFError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            is_there = self._is_address and not isinstance(error, HTTPError)
            remedy = (
                "Check the address and your connection, and try again." if is_there else _BUILD_IT
            )
            raise refusal(f"cannot be read: {reason}", remedy, file=self.root + name) from None
        except (ValueError, RecursionError) as error:
            message = f"is not as site-build wrote it: {error}"
            raise refusal(message, _BUILD_IT, file=self.root + name) from None

    def _bytes(self, name: str) -> bytes:
        content, deadline = bytearray(), time.monotonic() + _SECONDS
        with self._opened(name) as stream:
            while chunk := stream.read1(_CHUNK_BYTES):
                content += chunk
                if len(content) > limits.FILE_BYTES:
                    raise OSError(
                        f"it is over the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB"
                    )
                if time.monotonic() > deadline:
                    raise TimeoutError(f"it took over {_SECONDS} seconds")
        return bytes(content)

    @contextmanager
    def _opened(self, name: str) -> Iterator[BufferedIOBase]:
        if not self._is_address:
            with Path(self.root, name).open("rb") as file:
                yield file
            return
        request = Request(self.root + quote(name), headers={"Accept-Encoding": "gzip"})
        with urlopen(request, timeout=_SECONDS) as response:
            is_packed = response.headers.get("Content-Encoding") == "gzip"
            yield gzip.GzipFile(fileobj=response) if is_packed else response
            # Reading in pieces does not notice that fewer bytes came than were promised.
            if response.length:
                raise EOFError("the connection was cut before the whole file came")
