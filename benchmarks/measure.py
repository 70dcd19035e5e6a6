"""The time, memory and output of a command."""

import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

SITE_BUILD = [sys.executable, "-m", "site_builder"]


class Cost(NamedTuple):
    seconds: float
    # Resident memory summed over processes, which counts shared pages more than once.
    megabytes: float
    output_megabytes: float
    largest_page_kilobytes: float


def seconds_of(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def cost_of(command: list[str], folder: Path, repeats: int) -> Cost:
    """The command writes `_site`. Memory has a run of its own, since watching it takes a core."""
    output = folder / "_site"
    megabytes = _peak_megabytes(command, folder)
    sizes = {path: path.stat().st_size for path in output.rglob("*") if path.is_file()}
    times = []
    for _ in range(repeats):
        shutil.rmtree(output)
        times.append(seconds_of(command, folder))
    shutil.rmtree(output)
    largest = max(size for path, size in sizes.items() if path.suffix == ".html")
    return Cost(median(times), megabytes, sum(sizes.values()) / 1e6, largest / 1e3)


def _peak_megabytes(command: list[str], folder: Path) -> float:
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = (process, *process.children(recursive=True))
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak / 1e6
