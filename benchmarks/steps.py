"""How well steps are found, in real noise and in simulated kinds, and how quickly."""

import json
import math
import random
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.gate import DATA
from site_builder.stats.steps import find_steps

THRESHOLD = 0.05
# A step counts as found within this many points of the truth.
_TOLERANCE = 2
_SERIES = 200

Planted = tuple[list[float], list[int]]
Noise = Callable[[random.Random, int], Iterable[float]]

# Each gives logarithms.
NOISES: dict[str, Noise] = {
    "Normal, 1%": lambda dice, n: (dice.gauss(0, 0.01) for _ in range(n)),
    "Normal, 4%": lambda dice, n: (dice.gauss(0, 0.04) for _ in range(n)),
    "One point in ten a spike": lambda dice, n: (
        dice.gauss(0, 0.01) + (dice.random() < 0.1) * dice.expovariate(2.5) for _ in range(n)
    ),
    "Wandering by 2.5%": lambda dice, n: accumulate(
        (dice.gauss(0, 0.018) for _ in range(n)), lambda last, shock: 0.7 * last + shock
    ),
    "Two modes, 12% apart": lambda dice, n: (
        dice.gauss(0, 0.005) + 0.12 * (dice.random() < 0.3) for _ in range(n)
    ),
    "Rounded to 7%": lambda dice, n: (0.07 * round(dice.gauss(0, 0.3)) for _ in range(n)),
}


def planted(noise: Noise, count: int, length: int) -> Iterator[Planted]:
    """Series with up to two steps of 8%, 15% or 30% for each hundred points, either way."""
    dice = random.Random(0)
    for _ in range(count):
        logs = list(noise(dice, length))
        places = range(5, length - 4, 5)
        steps = sorted(dice.sample(places, dice.randrange(max(length // 50, 1) + 1)))
        for step in steps:
            size = dice.choice((-1, 1)) * math.log(dice.choice((1.08, 1.15, 1.3)))
            logs[step:] = [value + size for value in logs[step:]]
        yield [100 * math.exp(value) for value in logs], steps


def scores(series: Iterable[Planted]) -> tuple[float, float, float]:
    """Precision, recall and F1. Unconfirmed steps count as found."""
    right = found = true = 0
    for values, steps in series:
        starts = [step.start for step in find_steps(values, THRESHOLD)]
        right += sum(any(abs(start - step) <= _TOLERANCE for start in starts) for step in steps)
        found, true = found + len(starts), true + len(steps)
    return right / found, right / true, 2 * right / (found + true)


def creeps(noise: float, count: int) -> Iterator[tuple[list[float], float]]:
    """Steady movements of 1.2× to 2× over 40 to 365 points, each with its size."""
    dice = random.Random(0)
    for _ in range(count):
        size, length = dice.uniform(1.2, 2), dice.randint(40, 365)
        logs = (math.log(size) * n / (length - 1) + dice.gauss(0, noise) for n in range(length))
        yield [100 * math.exp(value) for value in logs], size


def is_one_drift(values: list[float], size: float) -> bool:
    found = find_steps(values, THRESHOLD)
    return [s.drift and abs(s.after / s.before / size - 1) < 0.06 for s in found] == [True]


def accuracy_and_speed(_: Path) -> None:
    sets: dict[str, Iterable[Planted]] = {}
    if (file := DATA / "planted-steps.jsonl").is_file():
        rows = map(json.loads, file.read_text().splitlines())
        sets["A GPU's real history"] = [(row["values"], row["steps"]) for row in rows]
    sets |= {name: planted(noise, _SERIES, 100) for name, noise in NOISES.items()}
    print("\n| Noise | Precision | Recall | F1 |\n|---|--:|--:|--:|")
    for name, series in sets.items():
        print(f"| {name} | {' | '.join(f'{score:.2f}' for score in scores(series))} |")
    for noise in (0.005, 0.02):
        told = sum(is_one_drift(*creep) for creep in creeps(noise, _SERIES)) / _SERIES
        print(f"\nCreeps at {noise:.1%} noise told as one drift: {told:.0%}")
    for count, length in ((1_000, 1_000), (30_000, 12)):
        timelines = [v for v, _ in planted(NOISES["One point in ten a spike"], count, length)]
        began = time.process_time()
        for values in timelines:
            find_steps(values, THRESHOLD)
        print(f"\n{count:,} timelines of {length:,} points: {time.process_time() - began:.1f} s")
