"""The time, memory and output of a command."""

import os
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


class Build(NamedTuple):
    """A command that writes `_site` in its folder."""

    command: list[str]
    folder: Path


class Cost(NamedTuple):
    seconds: float
    # Resident memory summed over processes, with each shared page counted once (PSS).
    megabytes: float
    output_megabytes: float
    largest_page_kilobytes: float


def seconds_of(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def cpu_seconds_of(command: list[str], folder: Path) -> float:
    """Of all its processes, in the program and in the system."""
    before = children_cpu_seconds()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return children_cpu_seconds() - before


def children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def costs_of(builds: list[Build], repeats: int) -> list[Cost]:
    """The builds take turns, so that a slow spell of the machine falls on them all."""
    costs = [_untimed_cost(build) for build in builds]
    rounds = [[_build_seconds(build) for build in builds] for _ in range(repeats)]
    times = zip(*rounds, strict=True)
    return [cost._replace(seconds=median(own)) for cost, own in zip(costs, times, strict=True)]


def _build_seconds(build: Build) -> float:
    seconds = seconds_of(*build)
    shutil.rmtree(build.folder / "_site")
    return seconds


def _untimed_cost(build: Build) -> Cost:
    """Memory has a run of its own, since watching it takes a core."""
    output = build.folder / "_site"
    megabytes = peak_megabytes(*build)
    sizes = {path: path.stat().st_size for path in output.rglob("*") if path.is_file()}
    shutil.rmtree(output)
    largest = max(size for path, size in sizes.items() if path.suffix == ".html")
    return Cost(0, megabytes, sum(sizes.values()) / 1e6, largest / 1e3)


def peak_megabytes(command: list[str], folder: Path, seconds_between_looks: float = 0.05) -> float:
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = (process, *process.children(recursive=True))
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        time.sleep(seconds_between_looks)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak / 1e6
