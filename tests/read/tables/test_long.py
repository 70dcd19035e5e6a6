"""Tables with a row for each run or sample."""

import pytest

from tests.read.tables.reading import NAMED, built, standings
from tests.support import by_name, row

RIGHT = {
    "a comma in a shape sets no decimal mark": (
        'shape,time_ms\nk,a,"4096,1024",1.234\nk,b,"4096,1024",2.468',
        {"shape=4096,1024": [("a", 1_234_000), ("b", 2_468_000)]},
    ),
    "a shape is not a number": (
        'size,time_ns\nk,a,"128,256",0.5\nk,a,"512,512",0.7',
        {"size=128,256": [("a", 0.5)], "size=512,512": [("a", 0.7)]},
    ),
    "a grouped size is": ('size,time_ns\nk,a,"16,384",5', {"size=16384": [("a", 5)]}),
    "commas part samples": (
        'samples_ns\nk,a,"412,409,410"\nk,b,"5,7"',
        {"": [("b", 6), ("a", 410)]},
    ),
    "count is a size": (
        "count,time_ns\nk,a,8,1\nk,a,4096,9\nk,b,8,2\nk,b,4096,7",
        {"count=8": [("a", 1), ("b", 2)], "count=4096": [("b", 7), ("a", 9)]},
    ),
    "count is a count": (
        "n,mean_ns,count\nk,a,8,1,500\nk,b,8,2,90\nk,a,16,3,200",
        {"n=8": [("a", 1), ("b", 2)], "n=16": [("a", 3)]},
    ),
    "bytes is a size": (
        "bytes,time_ns\nk,a,8,1\nk,a,64,9",
        {"bytes=8": [("a", 1)], "bytes=64": [("a", 9)]},
    ),
    "bytes is the traffic": ("bytes,time_ns\nk,a,8,1\nk,b,64,9", {"": [("a", 1), ("b", 9)]}),
    "bandwidth is a matrix's": (
        "bandwidth,time_ns\nk,a,3,1\nk,b,3,2\nk,a,9,4\nk,b,9,3",
        {"bandwidth=3": [("a", 1), ("b", 2)], "bandwidth=9": [("b", 3), ("a", 4)]},
    ),
    "derived columns are left out": (
        "n,median_ns,cv_percent,speedup,max_abs_err\nk,a,8,1,0.5,2x,1e-3\nk,b,8,2,1.5,1x,0",
        {"n=8": [("a", 1), ("b", 2)]},
    ),
    "settings that only look derived are kept": (
        "valid,allow_mismatch,median_ns\nk,a,128,true,1\nk,b,128,true,2",
        {"valid=128, allow_mismatch=true": [("a", 1), ("b", 2)]},
    ),
    "a bare unit is the time": (
        "us,tflops\nk,a,2,9.5\nk,b,3,7.5",
        {"": [("a", 2000), ("b", 3000)]},
    ),
    "a rate ranks highest first": ("gflops\nk,a,2.5\nk,b,3.5", {"": [("b", 3.5), ("a", 2.5)]}),
    "units in cells": ("time\nk,a,1.5 ms\nk,b,900 µs", {"": [("b", 9e5), ("a", 1.5e6)]}),
    "units in a column": ("value,unit\nk,a,1.5,ms\nk,b,9,us", {"": [("b", 9e3), ("a", 1.5e6)]}),
    "a unit that is another figure's": (
        "unit,median_ns\nk,a,GFLOPS,1\nk,b,GFLOPS,2",
        {"unit=GFLOPS": [("a", 1), ("b", 2)]},
    ),
    "an error that is a number is no failure": (
        "time_ns,error\nk,a,1,0.001",
        {"error=0.001": [("a", 1)]},
    ),
    "a column that is repeated": ("n,time_ns,n\nk,a,8,1,8", {"n=8": [("a", 1)]}),
    "lists under a time": (
        'time_ns\nk,a,"1.5,2,2.5"\nk,b,"3,3,3.5"',
        {"": [("a", 2), ("b", 3)]},
    ),
    "lists that look like one number": ('times_ns\nk,a,"412,409,410"', {"": [("a", 410)]}),
    "numbers that look like lists": ('time_ns\nk,a,"123,456,789"', {"": [("a", 123456789)]}),
    "numbered repeats": (
        "Trial 1 (ns),Trial 2 (ns)\nk,a,2,2\nk,b,1,5",
        {"": [("a", 2), ("b", 3)]},
    ),
    "an error without end": (
        "time_ns,max_abs_err\nk,a,2,0.01\nk,b,1,inf\nk,c,1,nan",
        {"": [("a", 2), ("b", "incorrect_numerical"), ("c", "incorrect_numerical")]},
    ),
    "verdicts with remarks": (
        "time_ns,result\nk,a,2,PASS (err=0)\nk,b,1,FAIL (err=3)",
        {"": [("a", 2), ("b", "incorrect_numerical")]},
    ),
    "options that start like verdicts": (
        "mask,time_ns\nk,a,pass through,2\nk,a,match all,3",
        {"mask=pass through": [("a", 2)], "mask=match all": [("a", 3)]},
    ),
    "an exit code": ("time_ns,exit_code\nk,a,2,0\nk,b,1,139", {"": [("a", 2), ("b", "failed")]}),
    "a word in place of a time": (
        "time_ns\nk,a,1\nk,b,OOM",
        {"": [("a", 1), ("b", "resource_exceeded")]},
    ),
    "one wrong sample fails its run": (
        "trial,time_ns,check\nk,a,0,1,PASS\nk,a,1,1,FAIL\nk,b,0,2,PASS",
        {"": [("b", 2), ("a", "incorrect_numerical")]},
    ),
}


@pytest.mark.parametrize(("table", "expected"), RIGHT.values(), ids=RIGHT)
def test_it_is_read_rightly_with_no_rule(project, table, expected):
    assert standings(built(project, f"{NAMED},{table}\n")) == expected


def test_a_run_that_failed_its_check_is_never_ranked(project):
    verdicts = {
        "correct": ("True", "False"),
        "passed": ("yes", "no"),
        "ok": ("1", "0"),
        "is_valid": ("true", "false"),
        "mismatches": ("0", "12"),
        "result": ("PASS", "FAIL"),
    }
    for column, (good, bad) in verdicts.items():
        rows = f"{column},good,2,{good}\n{column},broken,1,{bad}\n"
        project.record(f"{column}.csv", f"{NAMED},median_ms,{column}\n{rows}")
    site = project.build("--strict")
    for column, (_, bad) in verdicts.items():
        (cohort,) = site.kernel(column)["cohorts"]
        broken = by_name(cohort)["broken"]
        assert (broken["rank"], broken["value"]) == (None, None)
        assert broken["reason"] == f"{column} is {bad}"


def test_a_failed_check_counts_in_json_too(project):
    project.rows(row("a", time_ns=2, correct=True), row("b", time_ns=1, correct=False))
    assert standings(project.build("--strict")) == {"": [("a", 2), ("b", "incorrect_numerical")]}


def test_a_rule_that_lists_the_parameters_does_not_hide_a_failed_check(project):
    table = f"{NAMED},n,time_ns,correct\nk,a,8,2,True\nk,b,8,1,False\n"
    site = built(project, table, 'parameters = ["n"]')
    assert standings(site) == {"n=8": [("a", 2), ("b", "incorrect_numerical")]}


@pytest.mark.parametrize(
    "table", ['samples_us\nk,a,"412,409"', 'version,time_us\nk,a,12.4,"1,234"']
)
def test_a_comma_that_only_another_column_could_explain_is_refused(project, table):
    project.record("a.csv", f"{NAMED},{table}\n")
    error = project.error()
    assert "ambiguous" in error["message"] and error["line"] == 2


def _stamped(night, counter):
    """Two rivals take turns, and the faster one's last sample is its worst."""
    return [
        {"kernel": "k", "implementation": name, "timestamp": f"2026-03-0{night}T10:00:{second:02}"}
        | ({"iteration": turn} if counter else {})
        | {"time_ns": time}
        for turn in range(4)
        for name, second, time in (
            ("a", 10 * turn, 30 if turn == 3 else 10),
            ("b", 10 * turn + 5, 20),
        )
    ]


@pytest.mark.parametrize("counter", [True, False])
@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_stamped_iterations_are_one_run_for_each_night(project, counter, suffix):
    rows = _stamped(1, counter) + _stamped(2, counter)
    lines = [",".join(rows[0]), *(",".join(map(str, one.values())) for one in rows)]
    project.rows(*rows) if suffix == "jsonl" else project.record("a.csv", "\n".join(lines) + "\n")
    site = project.build("--strict")
    assert site.summary["runs"] == 4
    assert standings(site) == {"": [("a", 10), ("b", 20)]}
    assert [(run["samples"], run["observed_at"][:10]) for run in site.runs[:2]] == [
        (4, "2026-03-02")
    ] * 2


@pytest.mark.parametrize("titles", ["commit,timestamp", "git_sha,date", "revision,started_utc"])
def test_a_commit_and_a_time_stamp_make_a_timeline(project, titles):
    nights = enumerate([100, 101, 100, 101, 160, 161, 160, 161], 1)
    rows = "".join(f"k,a,c{n}f,2026-03-0{n}T02:00:00Z,{time}\n" for n, time in nights)
    site = built(project, f"{NAMED},{titles},median_us\n{rows}")
    (change,) = site.json("changes.json")["changes"]
    assert (change["before"]["revision"], change["after"]["revision"]) == ("c4f", "c5f")


@pytest.mark.parametrize(("title", "said"), [("time_us", False), ("median_us", True)])
def test_a_time_is_called_a_median_only_if_its_file_does(project, title, said):
    site = built(project, f"{NAMED},{title}\nk,a,1\nk,b,2\n")
    assert ("median" in site.page().text.lower()) == said


def test_sittings_and_commit_dates_are_fields(project):
    rows = "k,a,x,new,2026-02-01,5\nk,a,y,old,2026-01-01,9\n"
    site = built(project, f"{NAMED},sitting,revision,committed_at,time_ns\n{rows}")
    assert (site.summary["runs"], standings(site)) == (2, {"": [("a", 5)]})


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("L4,naive,512,0.73\nL4,fused,512,0.27\n", "has no header"),
        ("n,a_ms,b_ms\n-,ms,ms\n8,1.5,2.5\n", "holds units"),
        (f"{NAMED},n,time_ms\n,,-,-\nk,a,8,1.5\n", "holds units"),
        ("N | A (us) | B (us)\n  | mean | mean\n8 | 3.2 | 1.7\nsaved\n", "printed text"),
        (f"{NAMED},n,time_ms,n\nk,a,8,1.5,9\n", 'different values are named "n"'),
        ("Benchmark,Device,Device Name,Skipped,Noise,Noise\ncopy,0,L4,No,1,2\n", "NVBench"),
    ],
)
def test_a_table_that_cannot_be_read_gets_its_cause(project, table, cause):
    project.record("a.csv", table)
    assert cause in project.error()["message"]


def test_explain_shows_roles_units_and_cohorts(project):
    project.record("a.csv", f"{NAMED},n,us,tflops\ngemm,slow,8,5,1.5\ngemm,fast,8,2,3.5\n")
    project.record("b.csv", "method,time_ms\nnaive,1\n")
    outcome = project.run("check", "--explain")
    assert outcome.status == 1
    lines = [line.strip() for line in outcome.out.splitlines()]
    assert {"n: parameter", "us: time_us", "tflops: ignore", "method: parameter"} <= {*lines}
    assert "gemm, n=8" in outcome.out and "#1 fast 2.00 µs and #2 slow 5.00 µs" in outcome.out
    explained = project.run("check", "--explain", "--format=json").json["summary"]["explained"]
    assert [(one["format"], one["runs"]) for one in explained] == [("rows", 2), ("rows", 0)]


def test_rows_of_totals_and_averages_are_no_runs(project):
    rows = "1,sum,a,1\n2,sum,a,2\nAverage,sum,a,1.5\n1,sum,b,5\n,Total:,,8\n"
    site = built(project, f"run,{NAMED},time_us\n{rows}")
    assert [(run["value"], run["samples"]) for run in site.runs] == [(1500, 2), (5000, 1)]


def test_a_run_of_a_kernel_named_sum_still_needs_its_implementation(project):
    project.record("a.csv", f"{NAMED},time_us\nsum,a,1\nsum,,2\n")
    assert project.error()["field"] == "implementation"


@pytest.mark.parametrize("zero", ["0 ms", "0.00ms", "0.000 s"])
def test_a_zero_with_its_unit_was_rounded(project, zero):
    site = built(project, f"kernel,impl,gpu,time\nk,a,L4,1.5 ms\nk,b,L4,2.25 s\nk,c,L4,{zero}\n")
    assert ("c", "incomplete_evidence") in standings(site)[""]
    assert site.cohorts[0]["verdict"]["kind"] == "none"


def test_nobody_wins_a_step_in_which_a_rival_took_zero(project):
    table = "impl,gpu,time_ms,copy_ms\na,L4,1.5,0.125\nb,L4,2.5,0.0\nc,L4,3.5,0.25\n"
    site = built(project, table, 'columns = { copy_ms = "step" }')
    assert ("b", "incomplete_evidence") in standings(site)["step=copy"]
    unwon = [c["workload"]["label"] for c in site.cohorts if c["verdict"]["kind"] == "none"]
    assert unwon == ["step=copy"]


def test_a_step_of_zero_is_counted(project):
    table = "impl,gpu,time_ms,copy_ms\na,L4,1.5,0.125\nb,L4,2.5,0.0\nc,L4,3.5,\n"
    site = built(project, table, 'columns = { copy_ms = "step" }')
    assert standings(site)["step=copy"] == [("a", 125_000)]
    assert site.summary["passed_over"] == {"steps with 0 or no figure for a time": 1}
