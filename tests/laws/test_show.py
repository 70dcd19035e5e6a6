"""`site-build show` obeys the laws too, over the same random worlds."""

import re
from collections import Counter
from itertools import pairwise

import pytest

from tests.laws.reference import where
from tests.laws.worlds import BASELINE, seeds

MICROSECOND = 1e3


def shown(lab, kernel, host, *words):
    outcome = lab.project.run("show", f"--kernel={kernel}", f"--host={host}", *words)
    assert outcome.status == 0, outcome.err
    return outcome


def by_workload(lab):
    """Of each sweep: its rows, each with its place."""
    for (kernel, host, software), environment in lab.sweeps.items():
        rows = shown(lab, kernel, environment, "--format=json").json["rows"]
        yield (kernel, host, software), [((kernel, host, r["parameters"]["n"]), r) for r in rows]


def by_revision(lab):
    """At two sizes of each kernel and host: the place, and its rows."""
    places = sorted({fact.place for fact in lab.truth.followed})
    for place in places[:: max(len(places) // 3, 1)]:
        words = "--by=revision", f"--where=n={place[2]}", "--format=json"
        yield place, shown(lab, *place[:2], *words).json["rows"]


@seeds()
def test_each_figure_is_its_own_and_each_ratio_is_of_those_figures(lab):
    for (*_, software), rows in by_workload(lab):
        for place, row in rows:
            ranked = {f.name: f.value * MICROSECOND for f in lab.truth.ranked(place, software)}
            assert row["value"] == pytest.approx(ranked.get(row["implementation"]))
            if row["behind"]:
                assert row["behind"] == pytest.approx(row["value"] / min(ranked.values()))
            if row["speedup"]:
                assert row["speedup"] == pytest.approx(ranked[BASELINE] / row["value"])


@seeds()
def test_each_revisions_figure_is_its_own_and_each_gain_is_of_those_figures(lab):
    for place, rows in by_revision(lab):
        last = {}
        for row in rows:
            name, value = row["implementation"], row["value"]
            own = lab.truth.own_figure(place, name, row["revision"])
            assert value == pytest.approx(own and own * MICROSECOND)
            if row["gain"]:
                assert row["gain"] == pytest.approx(last[name] / value)
            if row["speedup"]:
                assert row["speedup"] == pytest.approx(row["reference_value"] / value)
            if row["baseline"] and (base := lab.truth.own_figure(place, BASELINE, row["revision"])):
                assert row["reference_value"] == pytest.approx(base * MICROSECOND)
            last[name] = value or last.get(name)


@seeds()
def test_nobody_is_missing(lab):
    for (kernel, host, _), environment in lab.sweeps.items():
        size = where(lab.truth.followed, kernel=kernel, host=host)[-1].n
        for words in ([], [f"--where=n={size}"], ["--by=revision"]):
            outcome = lab.project.run("show", f"--kernel={kernel}", f"--host={host}", *words)
            assert lab.truth.names(kernel, host) <= set(re.findall(r"\w+", outcome.out))
        rows = shown(lab, kernel, environment, "--format=json").json["rows"]
        assert all(bool(row["value"]) == (row["status"] == "passed") for row in rows)
    for place, rows in by_revision(lab):
        ran = where(lab.truth.followed, kernel=place[0], host=place[1])
        rivals = {(fact.name, fact.revision) for fact in ran if fact.name != BASELINE}
        assert rivals <= {(row["implementation"], row["revision"]) for row in rows}


@seeds()
def test_fastest_is_said_only_of_a_clear_lead(lab):
    for sweep, environment in lab.sweeps.items():
        table = shown(lab, sweep[0], environment).out.split("\n\n")[1]
        winners = [lab.truth.clear_winner(place, sweep[2]) for place in lab.truth.places(*sweep)]
        wrong = lab.truth.wrong_code(*sweep)
        assert table.count("fastest") <= len([n for n in winners if n and n not in wrong])
        assert table.count("fastest") + table.count("lowest") >= len(list(filter(None, winners)))


@seeds()
def test_a_gain_is_clear_only_where_compare_finds_it(lab):
    place, rows = next(by_revision(lab))
    timed = [row for row in rows if row["value"]]
    pairs = [(old, new) for old, new in pairwise(timed) if new["gain"]]
    pairs.sort(key=lambda pair: min(pair[1]["gain"], 1 / pair[1]["gain"]))
    for old, new in pairs[:3]:
        words = f"--from={old['revision']}", f"--to={new['revision']}", "--format=json"
        (verdict,) = (
            result["verdict"]
            for result in lab.project.run("compare", lab.project.records, *words).json["results"]
            if (result["kernel"], result["host"], result["workload"])
            == (*place[:2], new["workload"])
            if result["implementation"] == new["implementation"]
        )
        assert (new["gain_verdict"] == "clear") == (verdict in ("faster", "slower"))


@seeds()
def test_wrong_is_wrong_everywhere(lab):
    for sweep, rows in by_workload(lab):
        wrong = lab.truth.wrong_code(*sweep)
        for place in {place for place, _ in rows}:
            timed = [row for at, row in rows if at == place and row["value"]]
            marks = [row["implementation"] in wrong for row in timed]
            assert marks == sorted(marks)
            assert marks == ["gave wrong output at" in "".join(row["doubts"]) for row in timed]
    for (kernel, host, _), rows in by_revision(lab):
        for row in rows:
            code = {"name": row["implementation"], "revision": row["revision"]}
            runs = where(lab.truth.followed, kernel=kernel, host=host, **code)
            assert set(row["wrong_on"]) == {f"n={f.n}" for f in runs if lab.truth.is_wrong(f)}


@seeds()
def test_wins_ties_and_losses_are_counted_as_everywhere_else(lab):
    rows = [(sweep[1:], row) for sweep, own in by_workload(lab) for _, row in own]
    for host, software in lab.whole_hosts:
        for name in {fact.name for fact in lab.world.facts} - {BASELINE}:
            counts, _ = lab.truth.score(name, host, software)
            ours = [r for at, r in rows if at == (host, software) and r["implementation"] == name]
            tally = Counter(row["against_baseline"] for row in ours)
            tally["failed"] = sum(
                row["status"] in ("wrong output", "runtime error") for row in ours
            )
            assert {kind: tally[kind] for kind in counts} == counts
