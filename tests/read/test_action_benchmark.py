import pytest

from tests.read.examples import action_benchmark, action_entry, data_js
from tests.support import tree


def built(project, tool, benches):
    project.record("data.js", data_js(action_benchmark(entries=[action_entry(benches, tool=tool)])))
    return project.build("--strict")


def test_each_entry_is_a_sitting_at_a_commit_and_no_author_is_published(project):
    project.record("data.js", data_js(action_benchmark()).rstrip() + ";\n")
    site = project.build("--strict")
    assert [(r["implementation"], r["revision"], r["observed_at"]) for r in site.runs] == [
        ("kernels", "0000002", "2026-03-02T10:00:00Z"),
        ("kernels", "0000001", "2026-03-01T10:00:00Z"),
    ]
    assert site.runs[0]["committed_at"] == "2026-03-02T08:00:00Z"
    published = b"".join(tree(site.folder).values())
    assert not [word for word in (b"Private Name", b"private@", b"Private w") if word in published]


@pytest.mark.parametrize(
    ("tool", "benches", "expected"),
    [
        ("cargo", [("a", 5, "ns/iter")], [("a", 5, "ns", "lower")]),
        ("pytest", [("a", 5, "iter/sec")], [("a", 5, "iter/sec", "higher")]),
        (
            "jmh",
            [("a", 5, "ops/ms"), ("b", 5, "ms/op")],
            [("a", 5, "ops/ms", "higher"), ("b", 5e6, "ns", "lower")],
        ),
        (
            "go",
            [
                ("a", 5, "ns/op\t 2 allocs/op"),
                ("a - ns/op", 5, "ns/op"),
                ("a - allocs/op", 2, "allocs/op"),
                ("a - B/op", 0, "B/op"),
                ("b", 7, "ns/op\t 2 allocs/op"),
            ],
            [("a", 5, "ns", "lower"), ("a", 2, "allocs/op", "lower"), ("b", 7, "ns", "lower")],
        ),
        (
            "googlecpp",
            [
                (n, v, "us/iter")
                for n, v in (("a", 1), ("a", 2), ("a", 6), ("a_mean", 3), ("a_cv", 1))
            ],
            [("a", 2000, "ns", "lower")],
        ),
        (
            "benchmarkluau",
            [("a", 3.5, "3ms"), ("b", 0.25, "0ms"), ("c", 12.5, "ms"), ("d", None, ":")],
            [("a", 3.5e6, "ns", "lower"), ("b", 25e4, "ns", "lower"), ("c", 125e5, "ns", "lower")],
        ),
        ("cargo", [("a", 5, "cycles/iter")], [("a", 5, "cycles/iter", "lower")]),
        (
            "go",
            [("a", 5, "flops/op"), ("b", 5, "GFLOPS")],
            [("a", 5, "flops/op", "lower"), ("b", 5, "GFLOPS", "higher")],
        ),
        ("customBiggerIsBetter", [("a", 5, "GFLOPs")], [("a", 5, "GFLOPs", "higher")]),
        (
            "customSmallerIsBetter",
            [("a", 5, "GFLOPs"), ("b", 5, "hops"), ("c", 5, "Mbps")],
            [("a", 5, "GFLOPs", "lower"), ("b", 5, "hops", "lower"), ("c", 5, "Mbps", "higher")],
        ),
        ("customBiggerIsBetter", [("a", "5", "points")], [("a", 5, "points", "higher")]),
        (
            "customSmallerIsBetter",
            [("a", 5, "points"), ("b", 5, "tokens/s")],
            [("a", 5, "points", "lower"), ("b", 5, "tokens/s", "higher")],
        ),
    ],
)
def test_each_tools_units_and_direction(project, tool, benches, expected):
    stored = [dict(zip(("name", "value", "unit"), bench, strict=True)) for bench in benches]
    site = built(project, tool, stored)
    assert [
        (kernel["name"], run["value"], cohort["metric"]["unit"], cohort["metric"]["better"])
        for kernel in site.kernels
        for cohort in kernel["cohorts"]
        for run in cohort["runs"]
    ] == expected


def test_complexity_fits_have_no_value_and_are_passed_over(project):
    benches = [
        {"name": "scan/64", "value": 7, "unit": "ns/iter"},
        {"name": "scan_BigO", "unit": "ns/iter"},
        {"name": "scan_RMS", "unit": "undefined/iter"},
    ]
    assert built(project, "googlecpp", benches).run["value"] == 7


@pytest.mark.parametrize("figure", [{"value": v} for v in (-1, "-1", -1e308, 0, None)] + [{}])
def test_a_placeholder_for_a_figure_is_not_measured(project, figure):
    benches = [{"name": "a", "value": 3, "unit": "ms"}, {"name": "b", "unit": "ms"} | figure]
    site = built(project, "customSmallerIsBetter", benches)
    assert [run["status"] for run in site.runs] == ["passed", "incomplete_evidence"]
    assert "Not measured" in site.page(site.url("b")).text


@pytest.mark.parametrize(
    ("tool", "extras", "parameters"),
    [
        ("go", ["9 times", "8 times", "9 times\n6 procs"], [{"procs": 1}, {"procs": 6}]),
        ("jmh", ["threads: 2", "threads: 2", "threads: 4"], [{"threads": 2}, {"threads": 4}]),
        ("benchmarkluau", ["jit", "jit", "luau"], [{"vm": "jit"}, {"vm": "luau"}]),
    ],
)
def test_rows_are_repetitions_only_under_one_setting(project, tool, extras, parameters):
    benches = [
        {"name": "a", "value": value, "unit": "ns/op", "extra": extra}
        for value, extra in zip((90, 92, 20), extras, strict=True)
    ]
    assert {
        cohort["runs"][0]["value"]: cohort["workload"]["parameters"]
        for cohort in built(project, tool, benches).cohorts
    } == dict(zip((91, 20), parameters, strict=True))


def test_a_lone_cpu_count_does_not_move_a_runs_id(project):
    bench = {"name": "a", "value": 5, "unit": "ns/op"}
    plain = built(project, "go", [bench]).run["id"]
    assert built(project, "go", [bench | {"extra": "9 times\n4 procs"}]).run["id"] == plain


def test_suites_that_share_a_benchmarks_name_stay_apart(project):
    file = action_benchmark()
    file["entries"]["Windows"] = file["entries"]["Nightly"]
    project.record("data.js", data_js(file))
    project.write("site.toml", '[[source]]\nmatch = "data.js"\nsuite = "ours"')
    assert len(project.build().kernels) == 2
