"""Each command beside the last release, which is installed from this repository's history."""

import io
import random
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import synthetic
from benchmarks.builds import REAL_DATA
from benchmarks.in_browser import seconds_after_a_save
from benchmarks.measure import SITE_BUILD, cpu_seconds_of, peak_megabytes

RELEASE = "16ab565"
_REPOSITORY = Path(__file__).resolve().parents[1]
_SWEEPS = """workload_detail = 500
[[source]]
match = "*.parquet"
host = "h100"
unit = "ms"
[source.columns]
framework = "implementation"
device = "hardware"
op_name = "kernel"
version = "ignore"
kernel_source = "ignore"
"""


class _Task(NamedTuple):
    title: str
    folder: Path
    # `SITE` stands for a folder of each program's own.
    words: str
    rounds: int


def side_by_side(scratch: Path) -> None:
    programs = {"then": _installed(scratch / "release"), "now": SITE_BUILD}
    print(f"\n| CPU time | {RELEASE} | Now | Ratio |\n|---|--:|--:|--:|")
    for task in _tasks(scratch):
        rounds = [
            [_cpu_seconds(task, *own) for own in programs.items()] for _ in range(task.rounds)
        ]
        _print(task.title, [median(times) for times in zip(*rounds, strict=True)], "{:.2f} s")
        if task.folder.name == "sweeps" and task.words.startswith("build"):
            commands = (_command(task, *own) for own in programs.items())
            _print(
                "Its memory", [peak_megabytes(own, task.folder) for own in commands], "{:,.0f} MB"
            )
    waits = [seconds_after_a_save(program, scratch / "whole") for program in programs.values()]
    for at, page in enumerate(("a kernel's page", "the home page")):
        title = f"The wait for {page} after a save, among 75,000 runs"
        _print(title, [own[at] for own in waits], "{:.2f} s")


def _tasks(scratch: Path) -> Iterator[_Task]:
    if (real := REAL_DATA / "aiconfigurator-h100").is_dir():
        sweeps = scratch / "sweeps"
        shutil.copytree(real, sweeps / "content" / "records")
        (sweeps / "site.toml").write_text(_SWEEPS)
        yield _Task("NVIDIA's 410,869 H100 runs (real)", sweeps, "build -o SITE", 1)
        shape = "gemm m=300 n=5120 k=3072 gemm_dtype=fp8"
        yield _Task("`pick` among them", sweeps, f"pick {shape} --site SITE", 3)
    whole = synthetic.project(scratch / "whole", synthetic.kernelbench, 75_000)
    yield _Task("75,000 whole runs", whole, "build -o SITE", 3)
    yield _Task("`check` of them", whole, "check", 3)
    small, large = _table(scratch / "small", 20), _table(scratch / "large", 100_000)
    yield _Task("A site of 20 runs", small, "build a.csv -o SITE", 7)
    yield _Task("`pick` among them", small, "pick k1 n=64 --site SITE", 7)
    for folder, size, rounds in ((small, "20", 7), (large, "100,000", 1)):
        add = "add a.csv --into filed --hardware L4 --revision a"
        for words in ("check a.csv", add, "compare a.csv b.csv --single-values"):
            yield _Task(f"`{words.split()[0]}` of {size} rows", folder, words, rounds)


def _table(folder: Path, rows: int) -> Path:
    """Two nights of ten kernels, with two rivals each."""
    folder.mkdir()
    for name in "ab":
        dice = random.Random(name)
        lines = [
            f"k{row % 10},rival{row // 10 % 2},{64 + row // 20},{dice.gauss(50, 0.1):.3f},L4"
            for row in range(rows)
        ]
        header = "kernel,implementation,n,time_us,hardware"
        (folder / f"{name}.csv").write_text("\n".join([header, *lines]))
    return folder


def _installed(folder: Path) -> list[str]:
    archive = subprocess.check_output(["git", "-C", _REPOSITORY, "archive", RELEASE])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder)
    uv, python = Path(sys.executable).with_name("uv"), folder / ".venv" / "bin" / "python"
    subprocess.run(
        [uv, "venv", "--quiet", "--python", sys.executable, folder / ".venv"], check=True
    )
    subprocess.run([uv, "pip", "install", "--quiet", "-p", python, "-e", folder], check=True)
    program = [str(python), "-m", "site_builder"]
    # Its first build compiles its modules.
    warm = synthetic.project(folder / "warm", synthetic.rows, 30)
    subprocess.run([*program, "--quiet"], cwd=warm, check=True)
    return program


def _command(task: _Task, name: str, program: list[str]) -> list[str]:
    return [*program, *task.words.replace("SITE", f"_{name}").split()]


def _cpu_seconds(task: _Task, name: str, program: list[str]) -> float:
    written = f"_{name}" if task.words.startswith("build") else "filed"
    shutil.rmtree(task.folder / written, ignore_errors=True)
    return cpu_seconds_of(_command(task, name, program), task.folder)


def _print(title: str, figures: list[float], form: str) -> None:
    then, now = figures
    print(f"| {title} | {form.format(then)} | {form.format(now)} | {now / then:.2f} |", flush=True)
