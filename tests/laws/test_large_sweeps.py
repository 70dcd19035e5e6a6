"""A sweep that stays in columns, and is judged one machine at a time, loses and invents nothing."""

import random
import re
from statistics import median
from typing import NamedTuple

import pytest

from tests.support import Project

DETAIL = 4
SETTINGS = f"""workload_detail = {DETAIL}
[[source]]
match = "*.csv"
path = '(?P<host>[^/]+)/(?P<implementation>[^/]+)-(?P<revision>[^/]+)\\.csv'
kernel = "gemm"
hardware = "NVIDIA L4"
"""
RELEASES = (("a", "0.9"), ("a", "0.10"), ("b", "1.0"))


class Swept(NamedTuple):
    project: Project
    # By host, implementation, type and size: the newest version's time in ns, or None if it failed.
    newest: dict
    runs: int


def write_sweep(project, seed):
    """Files skip sizes, fail, repeat rows, and have their columns in different orders."""
    dice, newest, runs = random.Random(seed), {}, 0
    for host in ("left", "right"):
        for name, version in RELEASES:
            columns = dice.sample(["dtype", "n", "time_us", "status"], 4)
            lines = [",".join(columns)]
            for dtype, n in ((t, n) for t in ("fp16", "fp8") for n in range(1, 2001)):
                if dice.random() < 0.1:
                    continue
                times = [n * dice.randrange(90, 110) for _ in range(dice.choice([1] * 20 + [2, 3]))]
                if dice.random() < 0.02:
                    times = []
                for time in times or [""]:
                    cells = {"dtype": dtype, "n": n, "time_us": time}
                    cells["status"] = "passed" if times else "timeout"
                    lines.append(",".join(str(cells[column]) for column in columns))
                newest[host, name, dtype, n] = 1000 * median(times) if times else None
                runs += 1
            project.record(f"{host}/{name}-{version}.csv", "\n".join(lines))
    project.write("site.toml", SETTINGS)
    return Swept(project, newest, runs)


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    return write_sweep(Project(tmp_path_factory.mktemp("sweep")), seed=1)


@pytest.fixture(scope="module")
def site(swept):
    return swept.project.build()


def rows_of(site):
    table = site.json(f"kernels/{site.kernel('gemm')['id']}.workloads.json")
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


def test_the_table_holds_each_newest_figure_and_failure_once(swept, site):
    rows = rows_of(site)
    published = {(r["host"], r["implementation"], r["dtype"], r["n"]): r["value"] for r in rows}
    assert len(published) == len(rows)
    assert published == pytest.approx(swept.newest)
    checked = swept.project.run("check", "--format", "json").json["summary"]
    assert site.summary["runs"] == checked["runs"] == swept.runs > 20_000


def test_failures_beyond_the_detail_are_counted_and_not_published_whole(swept, site):
    failures = sum(time is None for time in swept.newest.values())
    assert failures > 200
    # On each of two machines, a spread of workloads and a spread of failures.
    assert 2 * DETAIL < len(site.kernel("gemm")["cohorts"]) <= 4 * DETAIL
    text = site.page(site.url("gemm")).text
    assert re.search(rf"Failures\s*{failures} timeouts", text)
    assert "more in the table of workloads" in text


def test_crashes_do_not_crowd_out_a_wrong_output(tmp_path):
    project = write_sweep(Project(tmp_path), seed=2).project
    project.record("left/b-1.1.csv", "N,dtype,time_us,status\n777,fp8,,incorrect_numerical")
    site = project.build()
    whole = [run["status"] for cohort in site.kernel("gemm")["cohorts"] for run in cohort["runs"]]
    assert whole.count("incorrect_numerical") == 1
    rows = [row for row in rows_of(site) if row["implementation"] == "b" and row["value"]]
    doubted = {(row["host"], "wrong-elsewhere" in (row["doubts"] or "")) for row in rows}
    assert doubted == {("left", True), ("right", False)}


def test_a_withdrawal_reaches_only_the_workloads_that_it_names(tmp_path):
    swept = write_sweep(Project(tmp_path), seed=3)
    decision = '[[decision]]\nimplementation = "b"\nworkload = "n=1?"\nwithdraw = "Too short."\n'
    swept.project.write("site.toml", SETTINGS + decision)
    rows = rows_of(swept.project.build())
    withdrawn = {row["n"] for row in rows if row["reason"] == "Withdrawn: Too short."}
    assert withdrawn == set(range(10, 20))


def test_a_workload_is_one_however_a_sweep_or_a_lone_row_writes_it(project):
    sizes = range(1, 40)
    project.record("left/a-1.csv", "n,k,time_us\n" + "".join(f"{n},8,{n}\n" for n in sizes))
    project.record("left/b-1.csv", "K,N,time_us\n" + "".join(f"8,{n},{2 * n}\n" for n in sizes))
    lone = {"kernel": "gemm", "implementation": "c", "host": "left", "hardware": "NVIDIA L4"}
    project.rows(lone | {"params": {"k": "8", "n": 7}, "time_us": 21})
    project.write("site.toml", SETTINGS.partition("\n")[2])
    rivals = [len(cohort["runs"]) for cohort in project.build().kernel("gemm")["cohorts"]]
    assert sorted(rivals) == [2] * 38 + [3]
