"""Whole builds, beside Hugo and at two scales."""

import shutil
from pathlib import Path
from statistics import median

from benchmarks import hugo, synthetic
from benchmarks.measure import SITE_BUILD, Cost, cost_of, seconds_of

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
_BUILD = [*SITE_BUILD, "--quiet"]
_HEADER = "\n| Build | Time | Memory | Output | Largest page | {} |\n|---|--:|--:|--:|--:|--:|"


def against_hugo(scratch: Path) -> None:
    print(_HEADER.format("× Hugo's time"))
    yardstick = None
    if shutil.which("hugo"):
        yardstick = cost_of(hugo.COMMAND, hugo.project(scratch / "hugo", 2500), 5)
        _print("Hugo, 2,500 pages of 30 rows", yardstick, "1")
    folder = synthetic.project(scratch / "same", synthetic.kernelbench, 75_000)
    builds = {"The same 75,000 runs in KernelBench files": (_BUILD, folder)}
    for name, pattern in (
        ("Both KernelBench sets", "kernelbench-*"),
        ("KernelIndex catalog", "*.zst"),
    ):
        if paths := sorted(REAL_DATA.glob(pattern)):
            builds[f"{name} (real)"] = [*_BUILD, *map(str, paths)], scratch
    for name, (command, where) in builds.items():
        cost = cost_of(command, where, 5)
        _print(name, cost, f"{cost.seconds / yardstick.seconds:.1f}" if yardstick else "no Hugo")


def scaling(scratch: Path) -> None:
    print(_HEADER.format("× the time and memory of a tenth"))
    shapes = {
        "KernelBench files": synthetic.kernelbench,
        "one bundle a file": synthetic.bundles,
        "plain rows of 100 samples": synthetic.rows,
        "one cohort": synthetic.one_cohort,
    }
    for name, shape in shapes.items():
        tenth, whole = (
            cost_of(_BUILD, synthetic.project(scratch / f"{name} {runs}", shape, runs), repeats)
            for runs, repeats in ((10_020, 3), (100_200, 1))
        )
        growth = f"{whole.seconds / tenth.seconds:.1f} and {whole.megabytes / tenth.megabytes:.1f}"
        _print(f"100,200 runs, {name}", whole, growth)


def start_up(scratch: Path) -> None:
    folder = synthetic.project(scratch / "small", synthetic.lone_kernels, 1)
    print("\n| Command | Time |\n|---|--:|")
    for words in (["--help"], ["check", "--quiet"]):
        seconds = median(seconds_of([*SITE_BUILD, *words], folder) for _ in range(9))
        print(f"| `{words[0]}` | {seconds:.2f} s |")


def _print(name: str, cost: Cost, comparison: str) -> None:
    print(
        f"| {name} | {cost.seconds:.2f} s | {cost.megabytes:.0f} MB "
        f"| {cost.output_megabytes:.0f} MB | {cost.largest_page_kilobytes:.0f} KB | {comparison} |",
        flush=True,
    )
