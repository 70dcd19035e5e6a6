"""How often `compare` fails unchanged code, and how often it catches one slow kernel."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean, median, quantiles, stdev
from typing import NamedTuple

from msgspec.structs import replace

from site_builder.analysis.gate.comparing import compare_runs
from site_builder.analysis.gate.findings import GateOptions
from site_builder.analysis.inventory.sittings import LONG_AGO
from site_builder.config import Config, open_project
from site_builder.model import Revision, Run
from site_builder.read.loader import Loader
from site_builder.workers import Workers

DATA = Path(__file__).parents[2] / "shared" / "data"
KERNELS = 500
SAMPLES = 20
_TRIALS = 100
_SIMULATED_TRIALS = 40

Sittings = list[list[Run]]
# A kernel, a workload and an implementation.
Name = tuple[str, str, str]


def runs_in(path: Path, scratch: Path) -> list[Run]:
    (config := scratch / "site.toml").touch()
    return list(Loader(open_project(config), [path]).load(Workers(1)).runs)


def slowed(run: Run, factor: float) -> Run:
    return replace(run, measurement=run.measurement and run.measurement.scaled(factor))


def real_sittings(folder: Path, scratch: Path) -> Sittings:
    """Without the two Triton kernels that really changed."""
    files = sorted(folder.glob("*.jsonl"))
    changed = {("rmsnorm", "Triton"), ("matmul", "Triton")}
    return [
        [r for r in runs_in(file, scratch) if (r.kernel.name, r.implementation) not in changed]
        for file in files
    ]


class Situation(NamedTuple):
    """How many sittings each side has, and which of them a slowdown falls on."""

    words: str
    old: int
    new: int
    # The sittings of one timeline, in the order that they were timed, with that slowdown.
    slow: Callable[[Sittings, Sittings, float], tuple[Sittings, Sittings]]
    # Each of the H100's sittings has a revision of its own, unless this gives them all one.
    one_revision: bool = False


def _times(sittings: Sittings, factor: float) -> Sittings:
    return [[slowed(run, factor) for run in runs] for runs in sittings]


def _every_new(old: Sittings, new: Sittings, factor: float) -> tuple[Sittings, Sittings]:
    return old, _times(new, factor)


def _the_newest(old: Sittings, new: Sittings, factor: float) -> tuple[Sittings, Sittings]:
    return old, new[:-1] + _times(new[-1:], factor)


def _a_gain_lost(old: Sittings, new: Sittings, factor: float) -> tuple[Sittings, Sittings]:
    return old[:-2] + _times(old[-2:], 1 / 4), _times(new, factor / 4)


def _after_a_loss(old: Sittings, new: Sittings, factor: float) -> tuple[Sittings, Sittings]:
    return old[:-1] + _times(old[-1:], 4), _times(new, factor * 4)


FIVE_AND_FIVE = Situation("5 and 5", 5, 5, _every_new)
_SITUATIONS = (
    FIVE_AND_FIVE,
    Situation("3 and 3", 3, 3, _every_new),
    Situation("10 and 1", 10, 1, _every_new),
    Situation("3 and 1", 3, 1, _every_new),
    Situation("2 and 2", 2, 2, _every_new),
    Situation("1 and 1", 1, 1, _every_new),
)
_HARD_SITUATIONS = (
    Situation("10 and 5, slower in the last only", 10, 5, _the_newest, one_revision=True),
    Situation("10 and 5 revisions, slower in the last only", 10, 5, _the_newest),
    Situation("10 and 5, just after a 4× gain", 10, 5, _a_gain_lost),
    Situation("10 and 5, just after a 4× loss", 10, 5, _after_a_loss),
)


def sides(
    sittings: Sittings, situation: Situation, factor: float, relative: bool, seed: int
) -> tuple[list[Run], list[Run], Name]:
    """Drawn at random, with the name of the one timeline that is slowed."""
    drawn = random.Random(seed).sample(sittings, situation.old + situation.new)
    old, new = (
        sorted(side, key=lambda runs: runs[0].observed_at or LONG_AGO)
        for side in (drawn[: situation.old], drawn[situation.old :])
    )
    if situation.one_revision:
        new = [[replace(run, revision=Revision("new")) for run in runs] for runs in new]
    names = sorted({_name(r) for r in new[0] if not relative or r.baseline != r.implementation})
    # The trials are spread evenly over the kernels, some of which are far noisier than others.
    target = names[seed * len(names) // _TRIALS % len(names)]
    ours, theirs = ([[r for r in runs if _name(r) == target] for runs in s] for s in (old, new))
    changed = situation.slow(ours, theirs, factor)

    def bears_on_it(run: Run) -> bool:
        """Each pair is judged alone, so only a failure of the whole gate needs every run."""
        return _name(run) != target and (factor == 1 or _name(run)[:2] == target[:2])

    before, after = (
        [run for runs in side for run in filter(bears_on_it, runs)] + [*chain(*own)]
        for side, own in zip((old, new), changed, strict=True)
    )
    return before, after, target


def trial(
    sittings: Sittings, situation: Situation, factor: float, relative: bool, seed: int
) -> bool:
    """Whether the gate fails, or with a `factor` whether it names the one kernel slowed by it."""
    old, new, target = sides(sittings, situation, factor, relative, seed)
    result = compare_runs(old, new, Config(), GateOptions(0.05, relative=relative))
    slower = [_name(f.benchmark.result.run) for f in result.findings if f.outcome == "slower"]
    return result.failure is not None if factor == 1 else target in slower


def _name(run: Run) -> Name:
    return run.kernel.name, run.workload.key, run.implementation


class Simulation(NamedTuple):
    """One sitting a side, with no drift."""

    words: str
    noise: float
    # What a row records of its samples.
    record: Callable[[list[float]], dict[str, object]]
    single_values: bool = False


def raw(samples: list[float]) -> dict[str, object]:
    return {"samples_us": samples}


def _two_modes(samples: list[float]) -> dict[str, object]:
    """Five times as many, of which about half take 30% longer."""
    dice, centre = random.Random(samples[0]), fmean(samples)
    modes = (dice.choice([1, 1.3]) for _ in range(5 * len(samples)))
    return raw([centre * mode * dice.gauss(1, 0.02) for mode in modes])


def _quantiles(samples: list[float]) -> dict[str, object]:
    low, *_, high = quantiles(samples, n=5)
    return {"median_us": median(samples), "p20_us": low, "p80_us": high}


_SIMULATIONS = (
    Simulation("20 samples", 0.02, raw),
    Simulation("20 samples", 0.05, raw),
    Simulation("5 samples", 0.02, lambda samples: raw(samples[:5])),
    Simulation("100 samples with two modes", 0.02, _two_modes),
    Simulation(
        "Mean and deviation",
        0.02,
        lambda samples: {"mean_us": fmean(samples), "std_us": stdev(samples), "count": SAMPLES},
    ),
    Simulation("Quantiles", 0.02, _quantiles),
    Simulation("A median, `--single-values`", 0.02, lambda s: {"median_us": median(s)}, True),
)


def simulated_sides(
    scratch: Path, seed: int, simulation: Simulation, slowdown: float
) -> list[list[Run]]:
    """`kernel 0` is slowed."""
    dice = random.Random(seed)
    found = []
    for factor in (1, 1 + slowdown):
        (file := scratch / "side.jsonl").write_text("\n".join(_rows(dice, simulation, factor)))
        found.append(runs_in(file, scratch))
    return found


def simulated(
    scratch: Path, seed: int, simulation: Simulation, slowdown: float = 0.0
) -> dict[str, str]:
    """Each kernel's verdict."""
    old, new = simulated_sides(scratch, seed, simulation, slowdown)
    options = GateOptions(0.05, single_values=simulation.single_values)
    findings = compare_runs(old, new, Config(), options).findings
    return {finding.benchmark.kernel.name: finding.outcome for finding in findings}


def _rows(dice: random.Random, simulation: Simulation, factor: float) -> Iterator[str]:
    for number in range(KERNELS):
        centre = 100 * factor if number == 0 else 100
        samples = [centre * dice.gauss(1, simulation.noise) for _ in range(SAMPLES)]
        row = {"kernel": f"kernel {number}", "implementation": "a", "hardware": "Simulated"}
        yield json.dumps(row | simulation.record(samples))


def error_rates(scratch: Path) -> None:
    if DATA.is_dir():
        _real_rates(scratch)
    print(f"\n| {KERNELS} simulated kernels record | Noise | Another fails | 10% caught |")
    print("|---|--:|--:|--:|")
    for simulation in _SIMULATIONS:
        trials = [simulated(scratch, seed, simulation, 0.1) for seed in range(_SIMULATED_TRIALS)]
        caught = [verdicts.pop("kernel 0") == "slower" for verdicts in trials]
        failed = ["slower" in verdicts.values() for verdicts in trials]
        rates = f"{_share(failed)} | {_share(caught)}"
        print(f"| {simulation.words} | {simulation.noise:.0%} | {rates} |", flush=True)


def real_cases(scratch: Path) -> Iterator[tuple[str, Sittings, bool, Situation]]:
    cpu, h100 = (real_sittings(DATA / f"{name}-sittings", scratch) for name in ("cpu", "h100"))
    machines = ("CPU", cpu, False), ("CPU, `--relative`", cpu, True), ("H100", h100, False)
    for name, sittings, relative in machines:
        for situation in _SITUATIONS + (_HARD_SITUATIONS if sittings is h100 else ()):
            yield name, sittings, relative, situation


def _real_rates(scratch: Path) -> None:
    print("\n| Machine | Old and new sittings | Unchanged fail | 20% caught | 3× caught |")
    print("|---|---|--:|--:|--:|")
    for name, sittings, relative, situation in real_cases(scratch):
        rates = [
            _share([trial(sittings, situation, factor, relative, seed) for seed in range(_TRIALS)])
            for factor in (1, 1.2, 3)
        ]
        print(f"| {name} | {situation.words} | {' | '.join(rates)} |", flush=True)


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.0%}"
