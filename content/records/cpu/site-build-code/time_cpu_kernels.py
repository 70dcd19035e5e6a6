"""Times a few CPU kernels and prints plain rows: a model for recording your own.

python examples/time_cpu_kernels.py --host my-laptop > content/records/my-laptop.jsonl
"""

import argparse
import json
import platform
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import scipy
import scipy.special

Array = np.typing.NDArray[Any]
Kernel = Callable[[Array], Array]

SHORTEST_SAMPLE_NS = 2_000_000


def softmax_plain(x: Array) -> Array:
    e = np.exp(x - x.max(axis=1, keepdims=True))
    return np.asarray(e / e.sum(axis=1, keepdims=True))


def softmax_in_place(x: Array) -> Array:
    e: Array = x - x.max(axis=1, keepdims=True)
    np.exp(e, out=e)
    e *= 1 / e.sum(axis=1, keepdims=True)
    return e


# The first implementation of each kernel is its baseline and, in float64, its reference.
KERNELS: dict[str, dict[str, Kernel]] = {
    "softmax": {
        "plain NumPy": softmax_plain,
        "in-place NumPy": softmax_in_place,
        "scipy.special": lambda x: scipy.special.softmax(x, axis=1),
    },
    "RMSNorm": {
        "plain NumPy": lambda x: x / np.sqrt((x * x).mean(axis=1, keepdims=True)),
        "einsum": lambda x: x * (np.einsum("ij,ij->i", x, x)[:, None] / len(x)) ** -0.5,
        "linalg.norm": lambda x: x * (len(x) ** 0.5 / np.linalg.norm(x, axis=1)[:, None]),
    },
    "matmul": {
        "plain NumPy": lambda x: x @ x,
        "einsum": lambda x: np.einsum("ik,kj->ij", x, x),
        "row by row": lambda x: np.stack([row @ x for row in x]),
    },
}


def time_calls(kernel: Kernel, x: Array, calls: int) -> float:
    """Nanoseconds for one call, from a batch that is long enough for the clock."""
    start = time.perf_counter_ns()
    for _ in range(calls):
        kernel(x)
    return (time.perf_counter_ns() - start) / calls


def measure(name: str, n: int, samples: int) -> Iterator[dict[str, Any]]:
    kernels = KERNELS[name]
    baseline = next(iter(kernels))
    x = np.random.default_rng(n).standard_normal((n, n), dtype=np.float32)
    expected = kernels[baseline](x.astype(np.float64))
    # Sizing the batches also warms up.
    calls = {k: int(SHORTEST_SAMPLE_NS / time_calls(f, x, 5)) + 1 for k, f in kernels.items()}
    times: dict[str, list[float]] = {implementation: [] for implementation in kernels}
    # Taking turns spreads any drift of the machine over every implementation alike.
    for _ in range(samples):
        for implementation, kernel in kernels.items():
            times[implementation].append(time_calls(kernel, x, calls[implementation]))
    for implementation, kernel in kernels.items():
        yield {
            "kernel": name,
            "implementation": implementation,
            "baseline": implementation == baseline,
            "parameters": {"n": n, "dtype": "float32"},
            "max_error": float(f"{np.abs(kernel(x) - expected).max():.3g}"),
            **({"flops": 2 * n**3} if name == "matmul" else {"bytes": 2 * x.nbytes}),
            "samples_us": [float(f"{ns / 1e3:.5g}") for ns in times[implementation]],
        }


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", required=True, help="a public label for this machine")
    parser.add_argument("--samples", type=int, default=100)
    parser.add_argument("--sizes", type=int, nargs="+", default=[8, 32, 128, 512, 1024])
    options = parser.parse_args()
    setting = {
        "hardware": cpu_name(),
        "host": options.host,
        "timer": "perf_counter",
        "software": {"numpy": np.__version__, "scipy": scipy.__version__},
        "observed_at": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    for name in KERNELS:
        for n in options.sizes:
            for row in measure(name, n, options.samples):
                print(json.dumps(setting | row, separators=(",", ":")))


if __name__ == "__main__":
    main()
