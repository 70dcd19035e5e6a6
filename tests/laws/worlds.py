"""Seeded random worlds: what was really measured, and the files that a lab would have of it."""

import json
import random
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import count as endlessly

import pytest
from hypothesis import settings

from site_builder.config import toml_table
from tests.read.examples import paired

BASELINE = "base"
HOSTS = {"lab": "NVIDIA L4", "ci": "NVIDIA A10"}
SIZES = (64, 128, 250, 256, 512, 1024)
# In order, as neither their text nor their digits would put them.
VERSIONS = [f"0.{minor}{end}" for minor in range(8, 13) for end in ("rc2", "", ".post1")]
_RIVALS = ("alpha", "beta", "gamma")
_FIRST_NIGHT = datetime.fromisoformat("2026-01-05T02:00:00Z")
# Of seven samples, the median is the value, and its interval runs from the least to the most.
_SAMPLES = (-1, -0.6, -0.3, 0, 0.3, 0.6, 1)


def seeds(share=1.0):
    """A test for each of a few worlds, or of hundreds under hypothesis's `long` profile."""
    count = max(round(settings.default.max_examples * share / 6), 1)
    return lambda test: pytest.mark.hypothesis(pytest.mark.parametrize("seed", range(count))(test))


@dataclass(frozen=True)
class Fact:
    """One run, under its true names."""

    kernel: str
    name: str
    n: int
    host: str
    night: int
    revision: str
    when: datetime | None
    # In µs, and how far its samples lie on either side as a share of that. 0 is a single value.
    value: float
    spread: float
    # "crash", "skip", "wrong" for a failed check, or "gross" for a vast error that nothing failed.
    fault: str | None = None
    software: str = "1.0"
    branch: str = "main"

    @property
    def place(self):
        return self.kernel, self.host, self.n


@dataclass
class World:
    facts: list[Fact]
    # "nightly", "per implementation" or "appended"; and whether each row has its own time.
    layout: str
    stamps_each_row: bool
    # The name that the files give, where it is not the true one.
    spelled: dict[str, str] = field(default_factory=dict)
    # Each selects by some of a fact's attributes.
    withdrawals: list[dict] = field(default_factory=list)
    # Of a paired experiment, the baseline's and the candidate's time in each round.
    rounds: list[tuple[float, float]] = field(default_factory=list)

    def write(self, project, folder="content/records"):
        files = {}
        for number, fact in enumerate(self.facts):
            name = {
                "nightly": f"{fact.host}-{fact.night:02}",
                "per implementation": f"{fact.host}-{fact.night:02}-{fact.name}",
                "appended": fact.host,
            }[self.layout]
            files.setdefault(name, []).append(self._row(fact, number))
        for name, rows in files.items():
            project.write(f"{folder}/{name}.jsonl", "".join(json.dumps(r) + "\n" for r in rows))
        if self.rounds:
            project.write(f"{folder}/pair/report.json", paired(rounds=self.rounds))
        project.write("site.toml", self._settings())

    def _row(self, fact, number):
        when = fact.when and fact.when + timedelta(milliseconds=number * self.stamps_each_row)
        row = {
            "suite": "ops",
            "kernel": fact.kernel,
            "implementation": self.spelled.get(fact.name, fact.name),
            "parameters": {"n": fact.n},
            "host": fact.host,
            "hardware": HOSTS[fact.host],
            "software": {"torch": fact.software},
            "revision": fact.revision,
            "branch": fact.branch,
            "observed_at": when and when.isoformat(),
            "baseline": fact.name == BASELINE,
        }
        if fact.fault == "crash":
            return row | {"status": "runtime_error", "error": "It crashed."}
        if fact.fault == "skip":
            return row | {"status": "skipped"}
        row |= {"correct": fact.fault != "wrong"}
        row |= {"max_error": 900 if fact.fault == "gross" else 1e-5}
        if not fact.spread:
            return row | {"median_us": fact.value}
        return row | {"samples_us": [fact.value * (1 + fact.spread * at) for at in _SAMPLES]}

    def _settings(self):
        kernels = sorted({fact.kernel for fact in self.facts})
        badges = [{"name": f"{k}-{h}", "kernel": k, "host": h} for k in kernels for h in HOSTS]
        aliases = {spelled: name for name, spelled in self.spelled.items()}
        tables = [toml_table("", {"badges": badges}), toml_table("[implementations]", aliases)]
        keys = {"name": "implementation", "n": "workload"}
        for selection in self.withdrawals:
            stated = {keys.get(k, k): f"n={v}" if k == "n" else v for k, v in selection.items()}
            tables.append(toml_table("[[decision]]", stated | {"withdraw": "The fan was broken"}))
        return "\n".join(tables)


def world_of(seed):
    dice = random.Random(seed)
    nights = _nights(dice)
    hosts = list(HOSTS)[: dice.choice([1, 1, 2])]
    facts = []
    for kernel in ("gemm", "scan")[: dice.choice([1, 2])]:
        sizes = sorted(dice.sample(SIZES, dice.randint(2, len(SIZES))))
        for name in (BASELINE, *dice.sample(_RIVALS, dice.randint(1, 3))):
            for host in hosts:
                facts += _career(
                    dice, Fact(kernel, name, 0, host, 0, "", None, 0, 0), sizes, nights
                )
    facts.sort(key=lambda fact: (fact.night, fact.host, fact.kernel, fact.n, fact.name))
    layout = dice.choice(["nightly", "per implementation", "appended"])
    world = World(facts, layout, stamps_each_row=dice.random() < 0.5)
    world.spelled = dice.choice(
        [{}, {}, {"alpha": "beta", "beta": "alpha"}, {"alpha": "alpha2", "beta": "alpha"}]
    )
    for _ in range(dice.choice([0, 0, 1, 2])):
        fact = dice.choice([fact for fact in facts if fact.name != BASELINE])
        keys = ["name", *dice.choice([["kernel", "n"], ["revision"], ["kernel", "host"]])]
        world.withdrawals.append({key: getattr(fact, key) for key in keys})
    if dice.random() < 0.3:
        gain = dice.choice([1, 1.5])
        times = [dice.uniform(10, 40) for _ in range(7)]
        world.rounds = [(time, time / gain * dice.uniform(0.95, 1.05)) for time in times]
    return world


def versioned_world_of(seed):
    """With no dates. Each of its nights, of which it has several, is a version."""
    dice = random.Random(seed)
    worlds = (world_of(dice.random()) for _ in endlessly())
    world = next(world for world in worlds if world.facts[-1].night > 0)
    undated = {"when": None, "software": "1.0", "branch": "main"}
    facts = [replace(fact, revision=VERSIONS[fact.night], **undated) for fact in world.facts]
    return World(facts, world.layout, stamps_each_row=False, spelled=world.spelled)


def _nights(dice):
    """What each night's runs share. Some time a revision again, and some another branch."""
    count, gap = dice.choice([1, 2, 4, 5, 9, 14, 14]), dice.choice([0.2, 1, 1, 4])
    upgrade = dice.randrange(1, 3 * count + 1)
    nights, commit = [], 0
    for night in range(count):
        commit += dice.random() < 0.8
        is_aside = night > 0 and dice.random() < 0.08
        nights.append(
            {
                "night": night,
                "revision": f"aside{night}" if is_aside else f"r{commit:02}",
                "branch": "try" if is_aside else "main",
                "when": _FIRST_NIGHT + timedelta(days=night * gap, minutes=dice.uniform(0, 40)),
                "software": "2.0" if night >= upgrade else "1.0",
            }
        )
    return nights


def _career(dice, blank, sizes, nights):
    """One implementation's runs on one host. Rivals come, go, improve, slow down and break."""
    is_rival = blank.name != BASELINE
    first, last = 0, len(nights)
    if is_rival and dice.random() < 0.4:
        first, last = sorted(dice.sample(range(len(nights) + 1), 2))
    if is_rival and dice.random() < 0.3:
        sizes = [n for n in sizes if dice.random() < 0.7] or sizes
    spread, noise = dice.choice([0.004, 0.004, 0.004, 0.2, 0]), dice.choice([0.002, 0.002, 0.02])
    repeats = dice.choice([1, 1, 1, 3])
    # The repeats of a file's only benchmark, each with its own time, cannot be told from reruns.
    repeats = repeats if len(sizes) > 1 else 1
    level = dice.choice([0.3, 0.6, 0.995, 1.06, 2]) if is_rival else 1
    faults = ["crash", "skip", "wrong", "gross"] if is_rival else ["crash", "skip", None, None]
    fault = dice.choice([None, None, *faults])
    broken_size, since = dice.choice(sizes), dice.randrange(len(nights))
    until = dice.choice([since + 1, since + 3, len(nights), len(nights)])
    for night in nights[first:last]:
        level *= dice.choice([0.2, 0.7, 1.3, 3]) if dice.random() < 0.12 else 1
        spike = dice.choice([1.4, 3]) if dice.random() < 0.04 else 1
        for n in sizes:
            is_broken = n == broken_size and since <= night["night"] < until
            for repeat in range(repeats):
                value = round(n * level * spike * dice.lognormvariate(0, noise), 3)
                own = fault if is_broken and repeat == repeats // 2 else None
                yield replace(blank, n=n, value=value, spread=spread, fault=own, **night)
