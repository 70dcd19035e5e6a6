"""How good estimates are: built from part of NVIDIA's sweeps, and asked for the rest.

AICONFIGURATOR names the folder of its database, which holds GPU/group/framework/version.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from pyarrow import parquet

from benchmarks.database import database_folder
from site_builder.model.versions import version_order
from site_builder.pick.answers import Answer, Sweep

# The method was chosen on these alone. Look at the others only to judge it.
TUNED_ON = ("h100_sxm", "b200_sxm", "l40s")
HELD_OUT = ("a100_sxm", "h200_sxm", "gb200", "b300_sxm", "gb300", "rtx_pro_6000_server", "b60")
_ASKED = 200
_SHARE_OF_GAPS = 0.25

Point = tuple[int, ...]
Choice = tuple[object, ...]
# Each shape's time in each framework.
Times = dict[Point, dict[str, float]]


class Operation(NamedTuple):
    name: str
    # The first of them is its number type.
    choices: tuple[str, ...]
    # The sizes that it is asked between, and then those that are always given as measured.
    varied: tuple[str, ...]
    held: tuple[str, ...] = ()

    @property
    def sizes(self) -> tuple[str, ...]:
        return *self.varied, *self.held


GEMM = Operation("gemm", ("gemm_dtype",), ("m", "n", "k"))
_ATTENTION = ("kv_cache_dtype", "attn_dtype", "window_size")
_HEADS = ("num_key_value_heads", "head_dim")
_EXPERTS = ("hidden_size", "inter_size", "topk", "num_experts", "moe_tp_size", "moe_ep_size")
OPERATIONS = (
    GEMM,
    Operation("context_attention", _ATTENTION, ("isl", "batch_size", "num_heads"), _HEADS),
    Operation("generation_attention", _ATTENTION, ("step", "batch_size", "num_heads"), _HEADS),
    Operation("moe", ("moe_dtype", "distribution"), ("num_tokens",), _EXPERTS),
)


class Split(NamedTuple):
    known: list[Point]
    asked: list[Point]


@dataclass
class Score:
    """Of each estimate whose true time is known."""

    errors: list[float] = field(default_factory=list)
    held: list[bool] = field(default_factory=list)
    widths: list[float] = field(default_factory=list)
    # Whether there was an estimate at all, for each true time.
    answered: list[bool] = field(default_factory=list)
    # How much slower than the best the pick is, and the nearest measured shape's winner.
    picked: list[float] = field(default_factory=list)
    nearest: list[float] = field(default_factory=list)

    def add(self, answer: Answer, point: Point, times: Times) -> None:
        true = times[point]
        ranged = [one for one in answer.figures if one.range and one.implementation in true]
        self.answered += [True] * len(ranged) + [False] * (len(true) - len(ranged))
        for figure in ranged:
            assert figure.value and figure.range
            time, (low, high) = true[figure.implementation], figure.range
            self.errors.append(abs(figure.value / time - 1))
            self.held.append(low <= time <= high)
            self.widths.append((high / low) ** 0.5 - 1)
        if len(ranged) < max(len(true), 2):
            return
        neighbours = [tuple(row[: len(point)]) for row in answer.neighbours]
        nearby = times[min(neighbours, key=lambda other: _distance(other, point))]
        if nearby.keys() == true.keys():
            best = min(true.values())
            self.picked.append(true[ranged[0].implementation] / best - 1)
            self.nearest.append(true[min(nearby, key=nearby.__getitem__)] / best - 1)


def times_of(files: Iterable[Path], operation: Operation) -> dict[Choice, Times]:
    """For each set of choices. Repeated rows give their median."""
    repeats = defaultdict(list)
    for file in files:
        columns = parquet.read_table(file).to_pydict()
        lacking = [0] * len(columns["latency"])
        choices = zip(*(columns.get(name, lacking) for name in operation.choices), strict=True)
        points = zip(*(columns[name] for name in operation.sizes), strict=True)
        rows = zip(choices, points, columns["framework"], columns["latency"], strict=True)
        for choice, point, framework, time in rows:
            if time > 0 and min(point) > 0:
                repeats[choice, point, framework].append(time)
    sweeps: dict[Choice, Times] = defaultdict(lambda: defaultdict(dict))
    for (choice, point, framework), values in repeats.items():
        sweeps[choice][point][framework] = median(values)
    return sweeps


def newest_files(gpu: Path, operation: Operation) -> list[Path]:
    files = gpu.glob(f"*/*/*/{operation.name}_perf.parquet")
    in_order = sorted(files, key=lambda file: (version_order(file.parent.name), file))
    return sorted({file.parents[1]: file for file in in_order}.values())


def coarse(times: Times, operation: Operation, _: random.Random) -> Split:
    """Knows the powers of two, and is asked for any other shape."""
    known = {point for point in times if not _off_the_grid(point, operation)}
    return Split(sorted(known), sorted(times.keys() - known))


def coarse_in_one(times: Times, operation: Operation, chance: random.Random) -> Split:
    """The same, but only its first size is no power of two."""
    known, asked = coarse(times, operation, chance)
    first = [operation.varied[0]]
    return Split(known, [point for point in asked if _off_the_grid(point, operation) == first])


def gaps(times: Times, operation: Operation, chance: random.Random) -> Split:
    """Knows the whole sweep but for a quarter of the inner sizes, and is asked for those."""
    left_out = []
    for axis in range(len(operation.varied)):
        sizes = {point[axis] for point in times}
        # 513 would give 512 away, so the two go together.
        inner = [size for size in sorted(sizes)[1:-1] if size <= 16 or size - 1 not in sizes]
        chosen = chance.sample(inner, round(_SHARE_OF_GAPS * len(inner)))
        left_out.append({*chosen, *(size + 1 for size in chosen if size >= 16)})
    asked = {point for point in times if any(map(set.__contains__, left_out, point))}
    return Split(sorted(times.keys() - asked), sorted(asked))


Splitter = Callable[[Times, Operation, random.Random], Split]
TRIALS: dict[str, tuple[Splitter, Sequence[Operation]]] = {
    "From the powers of two, any other shape": (coarse, OPERATIONS),
    "From the powers of two, another m": (coarse_in_one, [GEMM]),
    "From the whole sweep, less a quarter of its sizes": (gaps, OPERATIONS),
}


def questions(
    sweeps: dict[Choice, Times], operation: Operation, splitter: Splitter
) -> Iterator[tuple[str, Times, Split]]:
    """With the number type. Each type of GEMM has its own share of questions."""
    chance = random.Random(0)
    splits = {choice: splitter(sweeps[choice], operation, chance) for choice in sorted(sweeps)}
    pools: dict[Choice, list[tuple[Choice, Point]]] = defaultdict(list)
    for choice, split in splits.items():
        usual = [point for point in split.asked if operation != GEMM or _is_usual_gemm(point)]
        pools[choice if operation == GEMM else ()] += [(choice, point) for point in usual]
    asked = defaultdict(list)
    for pool in pools.values():
        for choice, point in chance.sample(pool, min(len(pool), _ASKED)):
            asked[choice].append(point)
    for choice, points in asked.items():
        if known := splits[choice].known:
            yield str(choice[0]), sweeps[choice], Split(known, points)


def answers(times: Times, operation: Operation, split: Split) -> Iterator[tuple[Answer, Point]]:
    rows = [
        (*point, name, "", time, "passed", "", None, None, 0, None, None, None)
        for point in split.known
        for name, time in times[point].items()
    ]
    names = operation.sizes
    sweep = Sweep(rows, {name: at for at, name in enumerate(names)}, names)
    for point in split.asked:
        yield sweep.answer(dict(zip(names, point, strict=True))), point


def accuracy(_: Path) -> None:
    if not (folder := database_folder()):
        print("\nEstimates: skipped, since AICONFIGURATOR does not name NVIDIA's database.")
        return
    scores: dict[str, dict[tuple[str, str], Score]] = {name: defaultdict(Score) for name in TRIALS}
    for gpu in (*HELD_OUT, *TUNED_ON):
        for operation in OPERATIONS:
            _score(folder / gpu, operation, scores)
    for title, by_row in scores.items():
        _print(title, by_row)


def _score(
    gpu: Path, operation: Operation, scores: dict[str, dict[tuple[str, str], Score]]
) -> None:
    sweeps = times_of(newest_files(gpu, operation), operation)
    group = "All held out" if gpu.name in HELD_OUT else "All tuned on"
    for title, (splitter, operations) in TRIALS.items():
        if operation not in operations:
            continue
        for kind, times, split in questions(sweeps, operation, splitter):
            name = f"gemm, {kind}" if operation == GEMM else operation.name
            rows = (group, "everything"), (group, name), (gpu.name, "everything"), (gpu.name, name)
            for answer, point in answers(times, operation, split):
                for row in rows:
                    scores[title][row].add(answer, point, times)


def _print(title: str, scores: dict[tuple[str, str], Score]) -> None:
    print(f"\n{title}:\n")
    print(
        "| GPU | Operation | Estimates | Answered | Median error | Range holds | Median width "
        "| Pick, and nearest |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for (gpu, operation), score in sorted(scores.items()):
        if score.errors:
            picks = f"{fmean(score.picked):.1%}, {fmean(score.nearest):.1%}" if score.picked else ""
            print(
                f"| {gpu} | {operation} | {len(score.errors):,} | {fmean(score.answered):.0%} "
                f"| {median(score.errors):.1%} | {fmean(score.held):.0%} "
                f"| ±{median(score.widths):.0%} | {picks} |"
            )


def _off_the_grid(point: Point, operation: Operation) -> list[str]:
    """The sizes that are no power of two. A `step` is a length less one."""
    lengths = {
        name: size + (name == "step") for name, size in zip(operation.varied, point, strict=False)
    }
    return [name for name, length in lengths.items() if length & (length - 1)]


def _is_usual_gemm(point: Point) -> bool:
    """Tiny matrices all take the same time, and would flatter any method."""
    m, *others = point
    return m <= 8192 and min(others) >= 256 and max(others) <= 16384


def _distance(one: Point, other: Point) -> float:
    return sum(max(a / b, b / a) for a, b in zip(one, other, strict=True))
