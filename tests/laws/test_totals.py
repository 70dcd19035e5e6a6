"""Each total of `pick --workloads` is the sum of its rows, and accounts for every other row."""

import csv
import io
import random

import pytest

from tests.laws.worlds import SIZES, seeds


def calls_on_a_machine(lab, seed):
    """The words that ask for a random list of calls, with shapes that have no answer too."""
    dice = random.Random(seed)
    newest = lab.truth.followed[-1]
    (machine,) = {
        cohort["environment"]["id"]
        for cohort in lab.site.cohorts
        if cohort["host"] == newest.host
        and cohort["environment"]["software"]["torch"] == newest.software
    }
    kernels = ["no such kernel", *sorted({fact.kernel for fact in lab.world.facts})]
    sizes = [*SIZES, 96, 300, 4096]
    rows = [
        f"{name},{dice.randint(1, 64)},{n}\n" for name in kernels for n in dice.sample(sizes, 5)
    ]
    dice.shuffle(rows)
    lab.project.write("calls.csv", "kernel,calls,n\n" + "".join(rows))
    return "pick", "--workloads=calls.csv", f"--host={machine}"


def times_of(name, picks):
    """By row, the time of all its calls."""
    return {
        row: figure["value"] * pick["calls"]
        for row, pick in enumerate(picks)
        for figure in pick["implementations"]
        if figure["implementation"] == name and figure["value"] and pick["best"]
    }


@seeds()
def test_a_total_sums_the_rows_that_it_covers_and_gives_a_reason_for_the_rest(lab, seed):
    report = lab.project.run(*calls_on_a_machine(lab, seed), "--format=json").json
    picks, totals = report["picks"], report["implementations"]
    named = {figure["implementation"] for pick in picks for figure in pick["implementations"]}
    assert named and named == {total["implementation"] for total in totals}
    rows_of_group = {}
    for total in totals:
        times = times_of(total["implementation"], picks)
        assert (total["value"] or 0) == pytest.approx(sum(times.values()))
        assert (total["covered"], total["of"]) == (len(times), len(picks))
        uncovered = [row for gap in total["uncovered"] if gap["reason"] for row in gap["picks"]]
        assert sorted([*times, *uncovered]) == list(range(len(picks)))
        assert rows_of_group.setdefault(total["group"], times.keys()) == times.keys()


@seeds(share=0.5)
def test_the_table_of_totals_has_the_same_figures(lab, seed):
    words = calls_on_a_machine(lab, seed)
    totals = lab.project.run(*words, "--format=json").json["implementations"]
    table = csv.DictReader(io.StringIO(lab.project.run(*words, "--format=csv", "--totals").out))
    printed = {row["implementation"]: float(row["value"] or 0) for row in table}
    assert printed == pytest.approx({t["implementation"]: t["value"] or 0 for t in totals})
