"""The CSV of FlashInfer's `flashinfer_benchmark.py`: a row for each backend of each case."""

import re

from site_builder.read.decode import Table
from site_builder.read.format import TableFormat
from site_builder.read.reading import Reading
from site_builder.read.tables.headings import Heading
from site_builder.read.tables.home_made import read_table
from site_builder.read.tables.layout import IGNORE, PARAMETER, Tool
from site_builder.read.tables.shaping import without_repeats
from site_builder.units import quantity

_SIGNATURE = {"routine", "median_time", "std_time", "tflops", "tb_per_sec", "backend"}
_TIMES = {
    "median_time": Heading("", "", "median", quantity("ms"), timed=True),
    "std_time": Heading("", "", "std", quantity("ms"), timed=True),
}
# Each changes how a time is taken, when it is true.
_TIMING = {"use_cupti": "CUPTI", "no_cuda_graph": "no CUDA graph", "cold_l2_cache": "cold L2"}
# Worked out from a run, or about the harness and not the work.
_UNUSED = {
    *("tflops", "tb_per_sec", "refcheck", "allow_output_mismatch", "random_seed", "case_tag"),
    *("generate_repro_command", "sm_count", *_TIMING),
    # These say which code ran, and not on what.
    *("resolved_backend", "ar_backend", "kda_variant", "kda_variant_policy", "mode_name"),
}
_ROLES = {
    "routine": "kernel",
    "backend": "implementation",
    "timer": "timer",
    "repro_command": "command",
}
_HARNESS_OPTIONS = {"backends", "verbose", "output_path", "num_iters", "dry_run_iters"}
_OPTION = re.compile(r" --(\w+)((?: (?!-[-a-z])\S+)*)")


def _read(report: Table, reading: Reading) -> None:
    report = without_repeats(report)
    columns = {
        title: ["" if cell == "None" else cell for cell in cells]
        for title, cells in report.by_title().items()
    }
    rows = [row.cells for row in report.rows]
    columns["timer"] = [
        ", ".join(text for flag, text in _TIMING.items() if row.get(flag) == "True") for row in rows
    ]
    # Some options change the work and have no column, so that only the command shows them.
    commands = [dict(_OPTION.findall(row.get("repro_command", ""))) for row in rows]
    for option in sorted(
        {name for own in commands for name in own} - {*columns, *_UNUSED, *_HARNESS_OPTIONS}
    ):
        columns[option] = [
            own[option].strip() or "True" if option in own else "" for own in commands
        ]
    columns[report.title("backend")] = list(map(_asked_for, rows))
    table = Table.of(columns, report.lines, report)
    settled = table.columns.keys() - _TIMES.keys()
    roles = {c: _ROLES.get(c, IGNORE if c in _UNUSED else PARAMETER) for c in settled}
    read_table(table, reading, Tool("flashinfer-csv", "FlashInfer benchmark", roles, _TIMES))


def _asked_for(row: dict[str, str]) -> str:
    """Never what the library chose for it: `auto` that chooses worse is `auto`, and slower."""
    # An all-reduce has what was chosen under `backend`, and is timed with each of two strategies.
    names = (row.get(column, "None") for column in ("ar_backend", "backend"))
    # A star marks the winner among one backend's variants.
    backend = next((name for name in names if name != "None"), "").rstrip("*")
    strategy = row.get("resolved_backend", "").rpartition("_")[2]
    return f"{backend} ({strategy})" if strategy in ("oneshot", "twoshot") else backend


FORMAT = TableFormat(
    "flashinfer-csv", lambda names, _: {*names} >= _SIGNATURE, _read, repeats_names=True
)
