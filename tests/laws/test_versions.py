"""The laws in worlds that have no dates, where each night is a version."""

import random
from collections import Counter
from dataclasses import replace
from statistics import geometric_mean

import pytest

from tests.laws.reference import Reference, middle, where
from tests.laws.test_worse_never_passes import WORSE
from tests.laws.worlds import VERSIONS, seeds, versioned_world_of

THRESHOLD = 1.05
COUNTS = [
    "better",
    "worse",
    "same",
    "noisy",
    "newly_failing",
    "mended",
    "still_failing",
    "only_old",
    "only_new",
]


def state(truth, place, name, revision):
    """The run that stands for a version, how it failed, or None if it did not run."""
    runs = where(truth.followed, place=place, name=name, revision=revision)
    if any(map(truth.is_wrong, runs)):
        return "wrong"
    if where(runs, fault="crash"):
        return "failed"
    return middle(timed) if (timed := where(runs, fault=None)) else None


def count_of(old, new):
    if new == "wrong" and old != "wrong":
        return "newly_failing"
    if not (old and new):
        return "only_old" if old else "only_new"
    if isinstance(new, str):
        return "still_failing" if isinstance(old, str) else "newly_failing"
    if isinstance(old, str):
        return "mended"
    fast, slow = sorted((old, new), key=lambda fact: fact.value)
    if slow.value <= THRESHOLD * fast.value:
        return "same"
    if fast.value * (1 + fast.spread) >= slow.value * (1 - slow.spread):
        return "noisy"
    return "better" if fast is new else "worse"


def true_step(truth, kernel, host, name, old, new):
    places = truth.places(kernel, host, "1.0")
    pairs = [[state(truth, place, name, revision) for revision in (old, new)] for place in places]
    counts = Counter(count_of(*pair) for pair in pairs if any(pair))
    gains = [a.value / b.value for a, b in pairs if hasattr(a, "value") and hasattr(b, "value")]
    return [counts[key] for key in COUNTS], pytest.approx((gains and geometric_mean(gains)) or None)


@seeds(0.5)
def test_the_newest_version_is_ranked(project, seed):
    world = versioned_world_of(seed)
    world.write(project)
    truth = Reference(world)
    for kernel in project.build().kernels:
        for cohort in kernel["cohorts"]:
            place = kernel["name"], cohort["host"], cohort["workload"]["parameters"]["n"]
            current = {(r["implementation"], r["revision"]) for r in cohort["runs"] if r["current"]}
            names = truth.names(*place[:2])
            newest = (fact for name in names for fact in truth.newest(place, name, "1.0"))
            assert current == {(fact.name, fact.revision) for fact in newest}


@seeds(0.5)
def test_the_site_show_and_compare_have_one_true_count(project, seed):
    world = versioned_world_of(seed)
    world.write(project)
    truth, site, told = Reference(world), project.build(), []
    for kernel in site.kernels:
        hosts = {cohort["environment"]["id"]: cohort["host"] for cohort in kernel["cohorts"]}
        for log in kernel["versions"]:
            who = kernel["name"], hosts[log["environment"]], log["implementation"]
            steps = ((own["name"], own["step"]) for own in log["versions"][1:])
            told += [(*who, step["old"], new, step, step["gain"]) for new, step in steps]
    assert told
    words = "--by=revision", "--format=json"
    rows = [
        r
        for k in site.kernels
        for r in project.run("show", f"--kernel={k['name']}", *words).json["rows"]
    ]
    old, new = random.Random(seed).choice(told)[3:5]
    for versions in ((old, new), (world.facts[0].revision, world.facts[-1].revision)):
        words = f"--from={versions[0]}", f"--to={versions[1]}", "--format=json"
        rows += project.run("compare", project.records, *words).json.get("versions", [])
    for row in (row for row in rows if row.get("against")):
        keys = "kernel", "host", "implementation", "against", "revision"
        told.append((*map(row.get, keys), row, row["mean_gain"]))
    for *who, counts, gain in told:
        assert ([counts[key] for key in COUNTS], gain) == true_step(truth, *who), who


@seeds(0.5)
@pytest.mark.parametrize("most_judged", [0, 20_000])
def test_a_version_that_is_made_worse_still_fails(project, seed, most_judged, monkeypatch):
    """Whether its workloads are judged one by one, or only counted."""
    monkeypatch.setattr("site_builder.commands.compare.reports.MOST_RUNS_JUDGED", most_judged)
    world, dice = versioned_world_of(seed), random.Random(seed)
    old = list({(f.place, f.name): f for f in where(world.facts, night=0, fault=None)}.values())
    new = [replace(fact, night=1, revision=VERSIONS[1]) for fact in old]
    target = new.pop(dice.randrange(len(new)))
    target = replace(target, value=3 * target.value)
    for way, worsen in {"as it is": lambda fact, _: fact, **WORSE}.items():
        facts = [*old, *new, *filter(None, [worsen(target, dice)])]
        replace(world, facts=facts, layout="appended").write(project)
        words = f"--from={VERSIONS[0]}", f"--to={VERSIONS[1]}", "--single-values", "--format=json"
        assert not project.run("compare", project.records, *words).json["passed"], way
