"""What operation a kernel's name stands for. Search, `pick` and related kernels all ask here."""

import re
import unicodedata
from functools import lru_cache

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
