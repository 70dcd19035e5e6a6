"""Every format we read, in the order they are tried."""

from site_builder.read.format import RecordFormat, TableFormat
from site_builder.read.formats import (
    action_benchmark,
    cuda_graph,
    cutlass,
    flashinfer,
    flashinfer_csv,
    google_benchmark,
    helion,
    kernelbench,
    kernelbench_eval,
    kernelindex,
    liger,
    nsight_compute,
    nsight_systems,
    nvbench,
    nvbench_csv,
    paired,
    pytest_benchmark,
    rocprof,
    rows,
    site_index,
    torch_profiler,
    triton,
    tritonbench,
)

RECORD_FORMATS: tuple[RecordFormat, ...] = (
    site_index.FORMAT,
    kernelindex.FORMAT,
    kernelbench.FORMAT,
    kernelbench_eval.FORMAT,
    paired.FORMAT,
    cuda_graph.FORMAT,
    nvbench.FORMAT,
    google_benchmark.FORMAT,
    pytest_benchmark.FORMAT,
    flashinfer.FORMAT,
    torch_profiler.FORMAT,
    action_benchmark.FORMAT,
    helion.FORMAT,
    rows.RECORDS,
)
TABLE_FORMATS: tuple[TableFormat, ...] = (
    liger.FORMAT,
    cutlass.FORMAT,
    nsight_compute.FORMAT,
    nvbench_csv.FORMAT,
    nsight_systems.FORMAT,
    *rocprof.FORMATS,
    flashinfer_csv.FORMAT,
    tritonbench.FORMAT,
    triton.FORMAT,
    *rows.TABLES,
)
JOINS = [f.join for f in RECORD_FORMATS if f.join]
NAMES = sorted({f.name for f in RECORD_FORMATS} | {f.name for f in TABLE_FORMATS})
