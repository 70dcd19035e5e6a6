"""Every name that decides something. docs/tables.md prints them all, and a test holds that."""

from site_builder.read.plain.schema import COUNTERS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These name the implementation where no column has that very name.
RIVAL_COLUMNS = ("provider", "backend", "library", "lib", "implementation_name", "impl_name")
VERDICTS = _words(
    "correct correctness is_correct passed pass ok valid is_valid verified success match allclose"
)
# Verdicts in which true, or any number but zero, is the failure.
FAULTS = _words("failed incorrect mismatch mismatches error errors oom exit_code return_code")
UNIT_COLUMNS = _words("unit units time_unit metric")
COUNTER_COLUMNS = frozenset({*COUNTERS, *(f"{n}_{end}" for n in COUNTERS for end in ("id", "idx"))})
# Worked out from a run, and so left out.
DERIVED = _words("speedup slowdown cv")

# In a title, these say that the column is a time, or a rate.
TIME_WORDS = _words("time times timing latency runtime duration elapsed")
RATE_WORDS = _words("throughput bandwidth bw perf performance rate speed")
# And these add nothing.
FILLERS = _words("execution exec kernel run per call iter iteration in value result achieved")
STATISTICS = {"med": "median", "minimum": "min", "best": "min", "maximum": "max", "sd": "std"}

# A time under one of these names is an implementation's. Any other may be a step or an overhead.
IMPLEMENTATIONS = _words(
    "naive plain baseline reference ref ours mine custom old new before after optimized optimised "
    "tiled fused unfused eager compiled torch torch_compile torch_eager pytorch numpy jax triton "
    "cuda cublas cublaslt cudnn cutlass cub thrust rocblas hipblas mkl openblas"
)
