"""However a harness rewrites, appends to or repeats its files, each night's rows are filed once."""

import os
from itertools import product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.laws.harnesses import CONTAINERS, share_of_examples
from tests.machines import Machine
from tests.support import Project

CASES = list(product(("fast", "slow"), (64, 128)))
# Few, so that a result often equals an earlier night's.
FIGURES = st.sampled_from([1.5, 2.5, 1200.25])
NIGHT = st.lists(FIGURES, min_size=len(CASES), max_size=len(CASES))
# None is a night on which the benchmark did not run.
LATER = st.lists(NIGHT | st.none(), min_size=1, max_size=4)
NIGHTS = st.tuples(NIGHT, LATER).map(lambda pair: [pair[0], *pair[1]])
STEADY = [[1.5, 2.5, 2.5, 2.5], [1.5, 2.5, 2.5, 1200.25], [1.5, 2.5, 2.5, 1200.25]]


def joined(nights):
    return [row for night in nights for row in night]


def by_case(nights):
    return sorted(joined(nights), key=lambda row: (row["n"], row["implementation"]))


def by_size(nights):
    return {f"n{n}": [row for row in nights[-1] if row["n"] == n] for n in (64, 128)}


# Each is given the rows of every night so far, and says what it writes in each file.
HABITS = {
    "rewrites": lambda nights: {"out": nights[-1]},
    "rewrites a file for each size": by_size,
    "appends": lambda nights: {"out": joined(nights)},
    "puts the newest first": lambda nights: {"out": joined(reversed(nights))},
    "keeps its rows sorted": lambda nights: {"out": by_case(nights)},
    "keeps two nights": lambda nights: {"out": joined(nights[-2:])},
    "keeps ten rows": lambda nights: {"out": joined(nights)[-10:]},
    "writes a file a night": lambda nights: {f"out{len(nights)}": nights[-1]},
    "restores the earlier files": lambda nights: {
        f"out{number}": rows for number, rows in enumerate(nights)
    },
    "moves the last file aside": lambda nights: {"out": nights[-1]},
}
WINDOWS = ("keeps two nights", "keeps ten rows")


@pytest.fixture(autouse=True)
def machine(tmp_path_factory, monkeypatch):
    return Machine(tmp_path_factory.mktemp("machine") / "bin", monkeypatch)


def in_every_container(test):
    for name in CONTAINERS:
        test = example(container=name, habit="keeps its rows sorted", figures=STEADY)(test)
    return test


@share_of_examples(3)
@given(container=st.sampled_from([*CONTAINERS]), habit=st.sampled_from([*HABITS]), figures=NIGHTS)
@in_every_container
@example(container="CSV", habit="moves the last file aside", figures=[*STEADY[1:], STEADY[0]])
def test_each_night_has_its_own_rows_once(tmp_path_factory, machine, container, habit, figures):
    project, kind = Project(tmp_path_factory.mktemp("law")), CONTAINERS[container]
    project.write("site.toml", kind.settings(["kernel", "implementation", "n", "time_us"]))
    nights, expected = [], []
    for number, times in enumerate(figures, 1):
        machine.night(number)
        if times and habit in WINDOWS:
            # Nothing could show that a window of equal rows has moved.
            times = [time + 10 * number for time in times]
        if times:
            rows = [
                {"kernel": "scan", "implementation": name, "n": n, "time_us": time}
                for (name, n), time in zip(CASES, times, strict=True)
            ]
            nights.append(rows)
            expected += [(f"r{number}", r["implementation"], r["n"], [r["time_us"]]) for r in rows]
            if habit == "moves the last file aside" and nights[1:]:
                last = project.folder / f"results/out{kind.suffix}"
                last.rename(last.with_name(f"previous{kind.suffix}"))
            for name, held in HABITS[habit](nights).items():
                content = kind.content(held, {"written": f"night {number}"})
                os.utime(project.write(f"results/{name}{kind.suffix}", content), (number, number))
        outcome = project.run("add", "results", "--revision", f"r{number}")
        assert outcome.status == 0, outcome.err
    found = [
        (
            run["revision"],
            run["implementation"],
            cohort["workload"]["parameters"]["n"],
            [sample / 1000 for sample in run["sample_values"]],
        )
        for cohort in project.build().cohorts
        for run in cohort["runs"]
    ]
    assert sorted(found) == sorted(expected)
