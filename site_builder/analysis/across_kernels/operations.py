"""What operation a kernel's name stands for. Search, `pick` and related kernels all ask here."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from site_builder.model import Kernel
from site_builder.published.index import KernelListing

_Kernel = TypeVar("_Kernel", Kernel, KernelListing)

# The names in a line are of one operation.
SAME = (
    "matmul gemm mm matrixmultiplication matrixmultiply squarematrixmultiplication "
    "standardmatrixmultiplication",
    "gemv matvec matrixvector matrixvectormultiplication",
    "attention attn sdpa scaleddotproductattention flashattention flashattn fmha",
    "gqa groupedqueryattention",
    "crossentropy crossentropyloss ce",
    "kldiv kldivloss kldivergence",
    "scan cumsum prefixsum",
    "swish silu",
    "avgpool averagepool averagepooling",
    "conv convolution",
    "moe mixtureofexperts",
    "rope rotary rotaryembedding",
    "reduce reduction",
    "backward bwd",
    "forward fwd",
)
_CHIEF = {name: line.split()[0] for line in SAME for name in line.split()}
_WORD = re.compile(r"[^\W_]+")
# A problem's number, a size such as h4096, a version, or a number type.
_NOT_THE_OPERATION = re.compile(r"[a-z]{0,3}\d+|(?:nv|mx)fp\d|e\dm\d|bm|bench|benchmark|kernel")


def words_of(name: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", name).lower())


@lru_cache(maxsize=4096)
def operation(name: str) -> str:
    """`23_Softmax` is `softmax`, and `gemm_n4096` is `matmul`."""
    joined = "".join([word for word in words_of(name) if not _NOT_THE_OPERATION.fullmatch(word)])
    return _CHIEF.get(joined, joined)


def best_named(query: str, kernels: Sequence[_Kernel]) -> list[_Kernel]:
    """As search ranks them: by id, by name, by operation, and then by holding every word."""
    words = words_of(query)
    joined, wanted = "".join(words), operation(query)

    def closeness(kernel: _Kernel) -> int:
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

    ranks = list(map(closeness, kernels))
    best = max(ranks, default=0)
    return [kernel for kernel, rank in zip(kernels, ranks, strict=True) if rank == best > 0]
