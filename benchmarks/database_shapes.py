"""Measured shapes of NVIDIA's database, with the times that pandas finds for them in its files.

It shares no code with the product, so that it can tell when the product is wrong.
"""

import math
import random
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from packaging.version import Version

# The files that examples/aiconfigurator/site.toml reads by its general rule: 93% of all rows.
OPERATIONS = (
    *("gemm", "moe", "context_attention", "generation_attention", "encoder_attention"),
    *("dsa_context_module", "dsa_generation_module", "msa_context_module"),
    *("dsv4_csa_context_module", "dsv4_hca_context_module"),
)
_NOT_PARAMETERS = {"framework", "version", "device", "op_name", "kernel_source", "latency"}
_NOT_PARAMETERS |= {"power", "power_limit"}
_NANOSECONDS_IN_A_MILLISECOND = 1e6


class Shape(NamedTuple):
    gpu: str
    kernel: str
    parameters: dict[str, Any]
    # By framework, in nanoseconds: a time for each kernel_source of its newest version.
    # None is a time of zero or less.
    times: dict[str, list[float | None]]

    def is_answered_by(self, figures: Mapping[str, float | None]) -> bool:
        """`figures` has each implementation's measured time. A variant is named `vllm (flash)`."""
        for framework, times in self.times.items():
            named = [time for name, time in figures.items() if name.split(" (")[0] == framework]
            if not any(_equal(figures.get(framework), time) for time in times):
                return False
            if not all(any(_equal(ours, time) for ours in named) for time in times):
                return False
        return {name.split(" (")[0] for name, time in figures.items() if time} <= {*self.times}


def _equal(ours: float | None, theirs: float | None) -> bool:
    return math.isclose(ours, theirs, rel_tol=1e-9) if ours and theirs else ours == theirs


def random_shapes(folder: Path, count: int) -> Iterator[Shape]:
    """A random row of a random file, so that small GPUs and operations are asked about too."""
    dice = random.Random(0)
    found = (path for name in OPERATIONS for path in sorted(folder.rglob(f"{name}_perf.parquet")))
    files = [path for path in found if not _is_another_gpus(path)]
    for path in dice.choices(files, k=count):
        gpu, table = path.relative_to(folder).parts[0], _read(path)
        row = table.iloc[dice.randrange(len(table))].dropna().to_dict()
        asked = {name: value for name, value in row.items() if name not in _NOT_PARAMETERS}
        rivals = [other for other in sorted((folder / gpu).rglob(path.name)) if other in files]
        rows = pd.concat([_rows_with(other, row["op_name"], asked) for other in rivals])
        yield Shape(gpu, row["op_name"], asked, _newest_times(rows))


def _is_another_gpus(path: Path) -> bool:
    devices = pd.read_parquet(path, columns=["device"])["device"]
    return "b300_sxm" in path.parts and "NVIDIA GB300" in set(devices)


def _read(path: Path) -> pd.DataFrame:
    table = pd.read_parquet(path)
    if path.name.startswith(("context_attention", "generation_attention")):
        table["window_size"] = table.get("window_size", 0)
    # The folders say which framework and version it is, but for one that holds two versions.
    if table["version"].nunique() == 1:
        table["version"] = path.parent.name
    return table.assign(framework=path.parent.parent.name)


def _rows_with(path: Path, kernel: str, asked: Mapping[str, Any]) -> pd.DataFrame:
    table = _read(path)
    fits = table["op_name"] == kernel
    for name in ({*table.columns} | {*asked}) - _NOT_PARAMETERS:
        if name not in table:
            return table[:0]
        fits &= table[name] == asked[name] if name in asked else table[name].isna()
    return table[fits]


def _newest_times(rows: pd.DataFrame) -> dict[str, list[float | None]]:
    times: dict[str, list[float | None]] = {}
    for framework, its_rows in rows.groupby("framework"):
        newest = its_rows[its_rows["version"] == max(its_rows["version"], key=Version)]
        times[str(framework)] = [
            repeats.median() * _NANOSECONDS_IN_A_MILLISECOND if repeats.min() > 0 else None
            for _, repeats in newest.groupby("kernel_source", dropna=False)["latency"]
        ]
    return times
