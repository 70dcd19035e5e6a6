"""A built site's files, from its folder or its published address."""

import time
from functools import cached_property
from http.client import HTTPException
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote
from urllib.request import urlopen

import msgspec

from site_builder import limits
from site_builder.analysis.operations import operation, words_of
from site_builder.diagnostics import refusal
from site_builder.export.shapes import WorkloadTable
from site_builder.export.workloads import check_rows
from site_builder.identity import slug

_Shape = TypeVar("_Shape")
_SECONDS = 30
_CHUNK_BYTES = 1 << 16
_BUILD_IT = "Give --site the folder or the address of a site that this release has built."


class Listing(msgspec.Struct, frozen=True):
    id: str
    name: str
    suite: str | None
    hardware: tuple[str, ...]


class _Index(msgspec.Struct):
    kernels: list[Listing]


class BuiltSite:
    def __init__(self, place: str) -> None:
        place = place.removesuffix("index.html").removesuffix("index.json") or "."
        self.root = f"{place.rstrip('/')}/"

    @cached_property
    def kernels(self) -> list[Listing]:
        return self._read("index.json", _Index).kernels

    def named(self, query: str) -> list[Listing]:
        """As search ranks them: by id, by name, by operation, and then by holding every word."""
        words = words_of(query)
        joined, wanted = "".join(words), operation(query)

        def closeness(kernel: Listing) -> int:
            own, suite = "".join(words_of(kernel.name)), "".join(words_of(kernel.suite or ""))
            rest = "".join([word for word in words if word not in suite or word in own])
            ways = (
                all(word in own or word in suite for word in words) and bool(rest),
                wanted.isalpha() and joined.isalpha() and operation(kernel.name) == wanted,
                own == rest,
                kernel.name == query,
                kernel.id == query,
            )
            return max((rank for rank, holds in enumerate(ways, 1) if holds), default=0)

        ranks = list(map(closeness, self.kernels))
        best = max(ranks, default=0)
        return [
            kernel for kernel, rank in zip(self.kernels, ranks, strict=True) if rank == best > 0
        ]

    def table(self, kernel: Listing) -> WorkloadTable:
        name = f"kernels/{slug(kernel.id) if '/' in kernel.id else kernel.id}.workloads.json"
        return self._read(name, WorkloadTable)

    def _read(self, name: str, shape: type[_Shape]) -> _Shape:
        try:
            found = msgspec.json.decode(self._bytes(name), type=shape)
            if isinstance(found, WorkloadTable):
                check_rows(found)
        except (OSError, HTTPException) as error:
            reason = getattr(error, "strerror", None) or error
            raise refusal(f"cannot be read: {reason}", _BUILD_IT, file=self.root + name) from None
        except (ValueError, RecursionError) as error:
            message = f"is not as site-build wrote it: {error}"
            raise refusal(message, _BUILD_IT, file=self.root + name) from None
        return found

    def _bytes(self, name: str) -> bytearray:
        is_address = self.root.startswith(("https://", "http://"))
        content, deadline = bytearray(), time.monotonic() + _SECONDS
        with (
            urlopen(self.root + quote(name), timeout=_SECONDS)
            if is_address
            else Path(self.root, name).open("rb")
        ) as stream:
            while chunk := stream.read1(_CHUNK_BYTES):
                content += chunk
                if len(content) > limits.FILE_BYTES:
                    raise OSError(
                        f"it is over the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB"
                    )
                if time.monotonic() > deadline:
                    raise TimeoutError(f"it took over {_SECONDS} seconds")
        return content
