"""Plain rows go straight into columns, and must give what they would if read one by one."""

import random

import pytest

from tests.support import by_name

SIZES = [(m, n) for m in (1, 16, 256) for n in (64, 128, 4096)]
ROWS = [
    (kernel, name, m, n, dtype, round(random.Random(f"{kernel}{name}{m}{n}").uniform(5, 9), 5))
    for kernel in ("gemm", "gemv")
    for name in "ab"
    for m, n in SIZES
    for dtype in ("fp16", "true", "1")
]


def table(rows, column="time_us", suffix=""):
    lines = [f"kernel,implementation,m,n,dtype,{column}"]
    return "\n".join(lines + [",".join(map(str, row)) + suffix for row in rows])


def json_rows(rows, column="time_us", **more):
    dtypes = {"fp16": "fp16", "true": True, "1": 1}
    return [
        {
            "kernel": kernel,
            "implementation": name,
            "parameters": {"m": m, "n": n, "dtype": dtypes[dtype]},
            column: time,
            **more,
        }
        for kernel, name, m, n, dtype, time in rows
    ]


@pytest.mark.parametrize("column", ["time_us", "median_us", "mean_us", "min_us"])
@pytest.mark.parametrize("rows", [ROWS, [*ROWS, (*ROWS[7][:-1], 6.5)]], ids=["once", "a repeat"])
def test_rows_give_the_same_runs_however_they_are_read(project, column, rows):
    """A unit in each cell, or a counter in each row, needs a closer look."""

    def built(write, *content):
        path = write(*content)
        kernels = project.build().kernels
        path.unlink()
        return kernels

    in_columns = built(project.record, "a.csv", table(rows, column))
    assert in_columns == built(project.record, "a.csv", table(rows, column, " us"))
    assert sum(len(kernel["cohorts"]) for kernel in in_columns) == len(ROWS) / 2
    plain = built(project.rows, *json_rows(rows, column))
    assert plain == built(project.rows, *json_rows(rows, column, iteration=1))
    ids = (
        {r["id"] for k in own for c in k["cohorts"] for r in c["runs"]}
        for own in (plain, in_columns)
    )
    assert next(ids) == next(ids)


@pytest.mark.parametrize("bad", [-3, 1e30, 1e-12, "soon"])
def test_a_bad_figure_among_plain_rows_has_its_own_line(project, bad):
    rows = [*ROWS[:50], (*ROWS[50][:-1], bad), *ROWS[51:]]
    project.record("a.csv", table(rows))
    project.rows(*json_rows(rows, host="other"))
    places = {(error["file"].rpartition("/")[2], error["line"]) for error in project.errors()}
    assert places == {("a.csv", 52), ("rows.jsonl", 51)}


def test_a_size_under_a_secret_name_is_hidden_in_every_row(project):
    lines = [f"k,{name},{n},{key},5.25" for name in "ab" for n, key in ((1, 7), (2, 918273645501))]
    project.record("a.csv", "\n".join(["kernel,implementation,n,api_key,time_us", *lines]))
    project.build()
    files = (path for path in project.output.rglob("*") if path.is_file())
    assert not any(b"918273645501" in path.read_bytes() for path in files)


def test_a_failed_check_fails_the_repeats_beside_it(project):
    lines = [f"k,{name},{n},5.25,true" for name in "ab" for n in range(1, 9)] + ["k,a,3,5.5,false"]
    project.record("a.csv", "\n".join(["kernel,implementation,n,median_us,correct", *lines]))
    (cohort,) = (own for own in project.build().cohorts if own["workload"]["label"] == "n=3")
    assert by_name(cohort)["a"]["reason"] == "correct is false"
    assert [run["implementation"] for run in cohort["runs"] if run["value"]] == ["b"]


def test_tables_with_their_columns_in_other_orders_have_the_same_workloads(project):
    project.record("a.csv", "kernel,implementation,m,n,time_us\nk,a,1,2,5.5\nk,a,2,4,6.5\n")
    project.record("b.csv", "kernel,implementation,n,m,time_us\nk,b,2,1,7.5\nk,b,4,2,8.5\n")
    site = project.build()
    assert [len(cohort["runs"]) for cohort in site.cohorts] == [2, 2]
    assert site.page("kernels/index.html").text.count(" 2 2") == 1


def test_a_number_from_around_the_rows_that_may_not_be_shown_is_no_size(project):
    def block(phone, *sizes):
        rows = [{"kernel": "k", "implementation": "a", "n": n, "time_us": n} for n in sizes]
        return {"phone": phone, "results": rows}

    project.record("a.json", [block("7", 1, 2), block("+15551234567", 3, 4)])
    labels = [cohort["workload"]["label"] for cohort in project.build().cohorts]
    assert len(labels) == 4 and not any("555" in label for label in labels)


def test_samples_are_pooled_where_a_rule_fills_in_a_size(project):
    project.write("site.toml", '[[source]]\nmatch = "*"\nworkload = { n = 1 }')
    project.record("a.csv", "kernel,implementation,n,time_us\nk,a,1,1\nk,a,,9\nk,b,1,6\nk,b,2,6\n")
    runs = project.build().cohorts[0]["runs"]
    assert [(run["implementation"], run["samples"]) for run in runs] == [("a", 2), ("b", 1)]


def test_the_first_file_speaks_for_a_run_that_a_later_one_repeats(project):
    lines = [
        f"k,{name},{n},{n * time},{name == 'a'}"
        for name, time in (("a", 1), ("b", 3))
        for n in (1, 2)
    ]
    project.record("a.csv", "\n".join(["kernel,implementation,n,time_us,baseline", *lines]))
    project.record("b.csv", "kernel,implementation,n,time_us\nk,a,1,1\n")
    assert [cohort["baseline"] for cohort in project.build().cohorts] == ["a", "a"]


def test_another_tables_order_of_columns_renames_none_of_its_own_workloads(project):
    project.record("a.csv", "kernel,implementation,m,n,time_us\nk,a,1,10,5.5\nk,a,2,20,6.5\n")
    project.record("b.csv", "kernel,implementation,n,m,time_us\nk,b,30,3,7.5\nk,b,40,4,8.5\n")
    assert project.build().cohorts[0]["workload"]["label"] == "m=1, n=10"


@pytest.mark.parametrize("samples", [3, 10])
def test_a_run_with_wrong_samples_is_one_failure(project, samples):
    lines = [
        f"k,a,{n},{at},{n + at / 100},{n != 7 or at > 1}"
        for n in range(1, 21)
        for at in range(samples)
    ]
    project.record("a.csv", "\n".join(["kernel,implementation,n,iter,time_us,correct", *lines]))
    statuses = [run["status"] for run in project.build().runs]
    assert sorted(statuses) == ["incorrect_numerical", *["passed"] * 19]
