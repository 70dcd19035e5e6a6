"""How good estimates are: built from part of NVIDIA's sweeps, and asked for the rest."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from pyarrow import parquet

from site_builder.pick.answers import Sweep

DATA = Path(__file__).parents[2] / "shared" / "data" / "aiconfigurator-h100"
_GEMM = ("m", "n", "k")
_ATTENTION = ("batch_size", "isl", "num_heads")
_ASKED = 600

Point = tuple[int, ...]
# Each shape's time in each framework.
Times = dict[Point, dict[str, float]]


class Trial(NamedTuple):
    errors: list[float]
    held: list[bool]
    widths: list[float]
    # How much slower than the best the pick is, and the nearest measured shape's winner.
    picked: list[float]
    nearest: list[float]


def times_of(file: str, sizes: tuple[str, ...], choices: tuple[str, ...]) -> dict[object, Times]:
    found: dict[object, Times] = defaultdict(lambda: defaultdict(dict))
    for path in sorted(DATA.glob(f"*/{file}")):
        for row in parquet.read_table(path).to_pylist():
            choice = tuple(row.get(name) or 0 for name in choices)
            found[choice][tuple(row[name] for name in sizes)][row["framework"]] = row["latency"]
    return found


def trial(
    times: Times, names: tuple[str, ...], known: Iterable[Point], asked: list[Point]
) -> Trial:
    rows = [
        (*point, name, "", time, "passed", "", None, None, 0, None, None, None)
        for point in known
        for name, time in times[point].items()
    ]
    sweep, found = (
        Sweep(rows, {name: at for at, name in enumerate(names)}, names),
        Trial([], [], [], [], []),
    )
    for point in random.Random(0).sample(asked, min(len(asked), _ASKED)):
        answer, true = (
            sweep.answer(dict(zip(names, point, strict=True))),
            times[point],
        )
        figures = [
            (own, own.range) for own in answer.figures if own.range and own.implementation in true
        ]
        for own, (low, high) in figures:
            found.errors.append(abs((own.value or 0) / true[own.implementation] - 1))
            found.held.append(low <= true[own.implementation] <= high)
            found.widths.append((high / low) ** 0.5 - 1)
        near = [tuple(row[: len(names)]) for row in answer.neighbours]
        theirs = times[
            min(
                near,
                key=lambda other: sum(max(a / b, b / a) for a, b in zip(other, point, strict=True)),
            )
        ]
        if len(figures) == len(true) > 1 and theirs.keys() == true.keys():
            found.picked.append(true[figures[0][0].implementation] / min(true.values()) - 1)
            found.nearest.append(true[min(theirs, key=theirs.__getitem__)] / min(true.values()) - 1)
    return found


def gemm_trials(is_asked: Callable[[Point], bool]) -> Iterator[tuple[str, Trial]]:
    """From the powers of two, with m to 8,192, and n and k from 256 to 16,384."""
    for choice, times in times_of("gemm_perf.parquet", _GEMM, ("gemm_dtype",)).items():
        inside = [p for p in times if p[0] <= 8192 and 256 <= min(p[1:]) <= max(p[1:]) <= 16384]
        asked = [point for point in inside if not _on_the_grid(point) and is_asked(point)]
        yield str(choice).strip("(',)"), trial(times, _GEMM, filter(_on_the_grid, inside), asked)


def accuracy(_: Path) -> None:
    if not DATA.is_dir():
        return
    print(
        "\n| Test | Median error | 90th percentile | Range holds | Median width | Pick | Nearest |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for title, is_asked in (("other m", lambda p: _on_the_grid(p[1:])), ("any other shape", bool)):
        trials = dict(gemm_trials(is_asked))
        for name, found in {**trials, "all three": _pooled(trials.values())}.items():
            _print(f"GEMM, {title}: {name}", found)
    choices = ("num_key_value_heads", "head_dim", "attn_dtype", "kv_cache_dtype", "window_size")
    sweeps = times_of("context_attention_perf.parquet", _ATTENTION, choices).values()
    parts = [
        trial(times, _ATTENTION, known, [point for point in times if not _on_the_grid(point)])
        for times in sweeps
        if (known := list(filter(_on_the_grid, times)))
    ]
    _print("Attention, any other shape", _pooled(parts))
    times = times_of("gemm_perf.parquet", _GEMM, ("gemm_dtype",))["bfloat16",]
    left_out = random.Random(0).sample(sorted(times), 1500)
    known = sorted(times.keys() - set(left_out))
    _print("The whole bf16 grid, less 1,500 points", trial(times, _GEMM, known, left_out))


def _on_the_grid(point: Point) -> bool:
    return all(size & (size - 1) == 0 for size in point)


def _pooled(trials: Iterable[Trial]) -> Trial:
    return Trial(
        *([value for own in column for value in own] for column in zip(*trials, strict=True))
    )


def _print(title: str, found: Trial) -> None:
    errors = sorted(found.errors)
    print(
        f"| {title} | {median(errors):.1%} | {errors[int(0.9 * len(errors))]:.0%} "
        f"| {fmean(found.held):.0%} | ±{median(found.widths):.0%} "
        f"| {fmean(found.picked):.1%} | {fmean(found.nearest):.1%} |",
        flush=True,
    )
