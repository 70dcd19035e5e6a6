"""`setup` proposes how to read what programs print. The figures are made up."""

import io
import tomllib

import pytest

from tests.read.tables.reading import standings

AHEAD = [("tiled", 1.5), ("naive", 2.5)]
LOGS = {
    "a line for each": (
        "starting\nnaive | Time: 2.5 ns | GFLOPS: 60.5\ntiled | Time: 1.5 ns | GFLOPS: 99.5\n",
        {"": AHEAD},
    ),
    "sizes above, and steps between": (
        "".join(
            f"=== Matrix size: {n} x {n} ===\nnaive time: 2.5 ns\nCopy time: 0.5 ns\n"
            "tiled time: 1.5 ns (9.5 GFLOPS)\nTotal time: 4.5 ns\nSpeedup: 1.7x\n\n"
            for n in (8, 16)
        ),
        {"size=8 x 8": AHEAD, "size=16 x 16": AHEAD},
    ),
    "a name above, and a check below": (
        "Peak bandwidth: 900.5 GB/s\n"
        + "".join(
            f"\n{name}\nLatency: {time} ns\nBandwidth: 2.5 GB/s\nCorrectness: {check}\n"
            for name, time, check in (("naive", 2.5, "PASSED"), ("tiled", 1.5, "FAILED"))
        ),
        {"": [("naive", 2.5), ("tiled", "incorrect_numerical")]},
    ),
    "a check before the figure": (
        "naive: [0.5], validate True, time:2.5ns\ntiled: [9.5], validate False, time:1.5ns",
        {"": [("naive", 2.5), ("tiled", "incorrect_numerical")]},
    ),
    "a check that is denied": (
        "naive: 2.5 ns OK\ntiled: 1.5 ns NOT OK\n",
        {"": [("naive", 2.5), ("tiled", "failed")]},
    ),
    "several statistics": (
        "".join(
            f"Running {name}...\n  Average: {time} ns\n  Min: 1.25 ns\n  Max: 9.5 ns\n"
            for name, time in AHEAD
        ),
        {"": AHEAD},
    ),
    "repeats, each with a remark": (
        "".join(f"impl={name} n=8\n" + f"Time: {time} ns\nSorted.\n" * 2 for name, time in AHEAD),
        {"n=8": AHEAD},
    ),
    "rivals on one line, after a time stamp": (
        "[2026-03-01 12:00:01] n=8 naive: 2.5 ns, tiled: 1.5 ns, speedup: 1.67x\n",
        {"n=8": AHEAD},
    ),
    "sizes after the figure": (
        "".join(
            f"{name}\ttook {time} (ns) for {n} elements\n" for n in (8, 16) for name, time in AHEAD
        ),
        {"elements=8": AHEAD, "elements=16": AHEAD},
    ),
    "a unit for each line, and an exponent": (
        "naive: 2.5e-03 us\ntiled: 1.5 ns\n",
        {"": AHEAD},
    ),
    "a time that is coarser than its rate": (
        "naive: 0.001s, GFLOPS: 185.5\ntiled: 0.001s, GFLOPS: 197.5\n",
        {"": [("tiled", 197.5), ("naive", 185.5)]},
    ),
    "rates with different prefixes": (
        "naive: 900 GFLOPS\ntiled: 1.5 TFLOPS\n",
        {"": [("tiled", 1.5), ("naive", 0.9)]},
    ),
    "sizes with commas between them": (
        "".join(
            f"Running M={n}, N={n}, K=4\nnaive: 2.5 ns, 0.5 TFLOPS\ntiled: 1.5 ns, 0.9 TFLOPS\n"
            for n in (8, 16)
        ),
        {"M=8, N=8, K=4": AHEAD, "M=16, N=16, K=4": AHEAD},
    ),
    "commas that part no cells": (
        "Packed rows,\n[0, 4] | impl=naive | took=2.5 ns\n[0, 4] | impl=tiled | took=1.5 ns\n",
        {"size=[0, 4]": AHEAD},
    ),
    "minutes, as the shell prints them": (
        "naive: 1m2.5s\ntiled: 9m2.5s\nnaive: 0m62.5s\ntiled: 10m2.5s\ntiled: 10m2.5s\n",
        {"": [("naive", 62.5e9), ("tiled", 602.5e9)]},
    ),
    "a unit that is given once": (
        "naive     7.5 TFLOP/s\ntiled    10.5\ncublas   71.5  (the best)\n\ncopy  1.5 ms\n",
        {"": [("cublas", 71.5), ("tiled", 10.5), ("naive", 7.5)]},
    ),
    "a bare figure that is in line by chance": (
        "naive: 2.5 ns\ntiled: 1.5 ns\nScore: 0.5\n",
        {"": AHEAD},
    ),
    "other measures in line under a time": (
        "".join(f"impl={name}\nTime: {time} ns\nLoss: 0.5\n" for name, time in AHEAD),
        {"": AHEAD},
    ),
    "a speed-up under a unit that is given once": (
        "naive    2.5 ns\ntiled    1.5\nSpeedup  1.7\n",
        {"": AHEAD},
    ),
    "progress bars": (
        "".join(
            "  0%|     | 0/4 [00:00<?, ?it/s]\r"
            + "warm:   0%|     | 0/4 [00:00<?, ?it/s]\r" * 3
            + "warm: 100%|#####| 4/4 [00:01<00:00, 3.25it/s]\n" * 3
            + f"{name}: {time} ns\n"
            for name, time in AHEAD
        ),
        {"": AHEAD},
    ),
    "a size that belongs to another result": (
        "Probing\n  Input rows: 1\n  Read: 0.5 GB/s\n\nResults\nnaive: 2.5 ns\ntiled: 1.5 ns\n",
        {"": AHEAD},
    ),
    "a size in a block of settings": (
        "Settings\n  Input rows: 8\n\nResults\nnaive: 2.5 ns\ntiled: 1.5 ns\n",
        {"rows=8": AHEAD},
    ),
    "repeats after a slow start": (
        "".join(f"naive: {time} ns\ntiled: 1.5 ns\n" for time in (90.5, 2.5, 2.4, 2.5, 2.6)),
        {"": AHEAD},
    ),
    "pytest-benchmark": (
        "".join(
            f"Name (time in {unit})   Min   Median   Outliers  OPS (Kops/s)  Rounds\n-----\n"
            f"tiled[{n}]  1.2500 (1.0)  1.5000 (1.0)  3;1  1,666.5000 (1.0)  90\n"
            f"naive[{n}]  1.7500 (1.40)  2.5000 (1.67)  0;0  400.5000 (0.60)  70\n-----\n"
            for n, unit in ((8, "ns"), (16, "us"))
        ),
        {"case=8": AHEAD, "case=16": [("tiled", 1500), ("naive", 2500)]},
    ),
    "nvprof": (
        "".join(
            f"==7== Profiling application: {name}\n==7== Profiling result:\n"
            f" GPU activities:  90.00%  9.0ns  2  {time}ns  1.0ns  3.0ns  gemm(int*, int)\n"
            "   10.00%  1.0ns  1  1.0ns  1.0ns  1.0ns  [CUDA memcpy HtoD]\n"
            " API calls:  100.00%  5.0ns  1  5.0ns  5.0ns  5.0ns  cudaMalloc\n"
            for name, time in AHEAD
        ),
        {"": AHEAD},
    ),
    "picoseconds": ("naive: 2.5 ns\ntiled: 500 ps\n", {"": [("tiled", 0.5), ("naive", 2.5)]}),
    "a word that ends like a time": (
        "naive (8 bytes): 2.5 ns\ntiled: 1.5 ns\n",
        {"": [("tiled", 1.5), ("naive (8 bytes)", 2.5)]},
    ),
    "names above that end in versions": (
        "naive 3.11\n2.5 ns\n2.5 ns\n\ntiled\n1.5 ns\n\ntorch 2.9\n3.5 ns\n",
        {"": [("tiled", 1.5), ("naive 3.11", 2.5), ("torch 2.9", 3.5)]},
    ),
    "headings with figures, among prose": (
        "## naive (2.5 ns)\nIt ought to take 0.5 ns\n## tiled (1.5 ns)\n## wide (3.5 ns)\n",
        {"": [*AHEAD, ("wide", 3.5)]},
    ),
    "boxes with captions": (
        "".join(
            f"| width | {n} bits |\n+-----+-----+\n| Impl | Time (ns) |\n+-----+-----+\n"
            "| naive | 2.5 |\n| tiled | 1.5 |\n+-----+-----+\n"
            for n in (16, 32)
        ),
        {"section=width 16 bits": AHEAD, "section=width 32 bits": AHEAD},
    ),
    "a row for each measure, under one of words": (
        "metric | naive | tiled\n-----+-----+-----\ncached | yes | no\n"
        "Time (ns) | 2.5 | 1.5\nGFLOPS | 60.5 | 99.5\nSpeedup | 1.0 | 1.7\n",
        {"": AHEAD},
    ),
    "Criterion": (
        "dot/naive/8             time:   [2.4000 ns 2.5000 ns 2.6000 ns]\n"
        "                        thrpt:  [1.1 GiB/s 1.2 GiB/s 1.3 GiB/s]\n"
        "dot/tiled/8\n                        time:   [1.4000 ns 1.5000 ns 1.6000 ns]\n",
        {"size=8": AHEAD},
    ),
    "go test": (
        "BenchmarkDot/naive/8-4 \t 1000\t 2.5 ns/op\t 0 B/op\n"
        "BenchmarkDot/tiled/8-4 \t 9000\t 1.5 ns/op\t 0 B/op\nPASS\nok \tdot\t4.2s\n",
        {"size=8, procs=4": AHEAD},
    ),
    "cargo bench": (
        "test naive ... bench:  2.5 ns/iter (+/- 1)\ntest tiled ... bench:  1.5 ns/iter (+/- 1)\n",
        {"": AHEAD},
    ),
    "Google Benchmark": (
        "Benchmark  Time  CPU  Iterations\n---------\nnaive/8  2.5 ns  2.4 ns  500\n"
        "naive/8_stddev  0.5 ns  0.4 ns  2\ntiled/8  1.5 ns  1.4 ns  900\n",
        {"size=8": AHEAD},
    ),
    "columns under headings": (
        "Starting up\n"
        + "".join(
            f"\nN = {n}\nImpl       Time (ns)   GFLOPS\n-----\nnaive    2.5    60.5\n"
            "tiled    1.5    99.5\n"
            for n in (16, 32)
        ),
        {"section=N = 16": AHEAD, "section=N = 32": AHEAD},
    ),
    "a box": (
        "┏━━━━━━━┳━━━━━━━━━━━┓\n┃ Impl  ┃ Time (ns) ┃\n│ naive │ 2.5 │\n│ tiled │ 1.5 │\n└─┴─┘\n",
        {"": AHEAD},
    ),
    "a data frame": (
        "      N  naive (ns)  tiled (ns)\n0   8.0         2.5         1.5\n",
        {"N=8": AHEAD},
    ),
    "units under the titles": (
        "# n naive tiled\n# (elements) (ns) (ns)\n8 2.5 1.5\n",
        {"n (elements)=8": AHEAD},
    ),
}


@pytest.mark.parametrize(("log", "expected"), LOGS.values(), ids=LOGS)
def test_its_proposals_read_it_rightly(project, answering, log, expected):
    project.write("gemm.log", log)
    assert "setup gemm.log" in project.error("gemm.log")["remedy"]
    assert answering("", "", words=["gemm.log"]).status == 0
    assert standings(project.build("gemm.log", "--strict")) == expected


def test_it_shows_the_rows_that_a_pattern_gives(project, answering):
    project.write("gemm.log", LOGS["a line for each"][0])
    assert "  name   time\n  naive  2.5 ns\n" in answering("", "", words=["gemm.log"]).out


def test_nccl_tests_keep_each_half_of_a_line_with_its_own_check(project, answering):
    header = "#  size  count  type  redop  root" + "  time  algbw  busbw #wrong" * 2
    row = "  8  2  float  sum  -1  2.50  0.01  0.02  0  1.50  0.01  0.02  3"
    project.write("reduce.log", f"{header}\n{row}\n")
    assert answering("", "1", "", "", words=["reduce.log"]).status == 0
    assert standings(project.build("reduce.log", "--strict")) == {
        "size=8, dtype=float, redop=sum": [("outofplace", 2500), ("inplace", "failed")]
    }


def test_lines_of_several_shapes_may_be_read_together(project, answering):
    project.write("gemm.log", "naive: 2.5 ns\nwide: 3.5 ns\ntiled: 1.5 ns, setup: 9.5 ns\n")
    assert answering("1", "2", "", "", words=["gemm.log"]).status == 0
    assert standings(project.build("gemm.log", "--strict")) == {"": [*AHEAD, ("wide", 3.5)]}


def test_a_line_of_numbers_gives_no_sample_and_is_told(project, answering):
    project.write("gemm.log", "1 2 4\n5.5\n4.5\n3.5\n")
    assert 'such as "1 2 4"' in answering("1", "3", "", "", words=["gemm.log"]).err
    assert standings(project.build("gemm.log")) == {"": [("gemm", 4.5)]}


SWEEP = "naive: 2.5 ns\ntiled: 1.5 ns\nnaive: 8.5 ns\ntiled: 9.5 ns\n"
SWEPT = {"occurrence=1": AHEAD, "occurrence=2": [("naive", 8.5), ("tiled", 9.5)]}
LINES = "lines = ['^(?:Run (?P<run>\\d) )?(?P<implementation>\\w+): (?P<time_ns>[\\d.]+)']"


@pytest.mark.parametrize(
    ("answer", "expected"), [("1", SWEPT), ("2", {"": [("naive", 5.5), ("tiled", 5.5)]})]
)
def test_it_asks_whether_unlike_figures_are_repeats(project, answering, answer, expected):
    project.write("gemm.log", SWEEP)
    shown = answering("", "", answer, "", words=["gemm.log"]).out
    assert "Are 2.5 ns and 8.5 ns repeats of one measurement?" in shown
    assert "Enter chooses none" in shown
    assert standings(project.build("gemm.log", "--strict")) == expected


@pytest.mark.parametrize(
    ("log", "rule", "workloads"),
    [
        (SWEEP, LINES, 2),
        ("".join(f"naive: {time}.5\n" for time in range(10, 18)), LINES, 8),
        ("Run 1 naive: 2.5\nRun 2 naive: 2.6\nRun 1 naive: 8.5\nRun 2 naive: 8.6\n", LINES, 2),
        ("naive,2.5\nnaive,8.5\n", 'header = ["implementation", "time_ns"]', 2),
    ],
    ids=["far apart", "a steady rise", "a counter that starts again", "no header"],
)
def test_a_build_tells_of_unlike_samples(project, log, rule, workloads):
    project.record("gemm.log", log)
    ruled = f'[[source]]\nmatch = "gemm.log"\nhardware = "L4"\n{rule}\n'
    project.write("site.toml", ruled)
    told = project.error("--strict")
    assert "pooled as the samples of one run" in told["message"]
    project.write("site.toml", ruled + told["rule"])
    assert project.errors(), "a question that is left open must not build"
    project.write("site.toml", ruled + told["rule"].replace('"?"', '"parameter"'))
    assert len(standings(project.build("--strict"))) == workloads


def test_checks_that_all_precede_the_rows_are_not_theirs(project, answering):
    project.write("gemm.log", "Clock: OK\nCache: FAILED\nnaive: 2.5 ns\ntiled: 1.5 ns\n")
    assert "What does it mean?" in answering("", "2", "", words=["gemm.log"]).out
    assert standings(project.build("gemm.log", "--strict")) == {"": AHEAD}


def test_numbered_lines_are_of_one_shape(project, answering):
    project.write("gemm.log", "".join(f"Run {n}: {n}.5 ns | user: 0.5 ns\n" for n in (1, 2, 3)))
    shown = answering("", "", "", words=["gemm.log"]).out
    assert 'lines like "Run 1: 1.5 ns | user: 0.5 ns" (3 rows)' in shown
    assert standings(project.build("gemm.log"))[""] == [("gemm", 2.5)]


def test_a_line_of_progress_names_no_run(project, answering):
    blocks = {"Mesh: small": ("7.125", 1.5), "Mesh: very wide": ("140558", 2.5)}
    log = "".join(
        f"{mesh}\nSweep 0 has energy: 9.5\nSweep 50 has energy: {energy}\ntook {time} ns\n"
        for mesh, (energy, time) in blocks.items()
    )
    project.write("flow.log", log)
    assert answering("1", "1", "", "", words=["flow.log"]).status == 0
    assert standings(project.build("flow.log")) == {"": [("small", 1.5), ("very wide", 2.5)]}


@pytest.mark.parametrize(
    ("answer", "later"), [("1", [("naive", "failed"), ("tiled", "failed")]), ("2", AHEAD)]
)
def test_either_answer_settles_a_check_of_several_rows(project, answering, answer, later):
    checks = {8: "Check PASSED", 16: "Check FAILED at index 7"}
    log = "".join(f"N={n}\nnaive: 2.5 ns\ntiled: 1.5 ns\n{said}\n" for n, said in checks.items())
    project.write("gemm.log", log)
    assert answering("", answer, "", words=["gemm.log"]).status == 0
    assert standings(project.build("gemm.log", "--strict")) == {"N=8": AHEAD, "N=16": later}


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("Results match.", "Results differ!"),
        ("Verified", "Wrong result at 17"),
        ("Success", "Outputs don't match"),
    ],
)
def test_a_check_is_known_in_everyday_words(project, answering, good, bad):
    log = "".join(
        f"N={n}\nnaive: 2.5 ns\ntiled: 1.5 ns\n{s}\n" for n, s in {8: good, 16: bad}.items()
    )
    project.write("gemm.log", log)
    assert answering("", "1", "", words=["gemm.log"]).status == 0
    failed = [("naive", "failed"), ("tiled", "failed")]
    assert standings(project.build("gemm.log", "--strict")) == {"N=8": AHEAD, "N=16": failed}


def test_a_rule_can_name_a_passing_check_and_take_a_crash_for_a_row(project):
    project.write(
        "site.toml",
        r"""[[source]]
match = "gemm.log"
hardware = "L4"
kernel = "gemm"
lines = ['^N=(?P<N>\d+)', '^(?P<impl>\w+): (?:(?P<time_ns>[\d.]+)|(?P<error>CUDA error.*))']
statuses = { "All good" = "passed", "Check FAILED" = "failed" }
""",
    )
    first = "N=8\nnaive: CUDA error: out of memory\ntiled: 1.5\nAll good\n"
    project.write("gemm.log", f"{first}N=16\ntiled: 2.5\nCheck FAILED\n")
    assert standings(project.build("gemm.log", "--strict")) == {
        "N=8": [("tiled", 1.5), ("naive", "failed")],
        "N=16": [("tiled", "failed")],
    }


def test_the_rate_may_be_chosen_instead(project, answering):
    project.write("gemm.log", LOGS["a line for each"][0])
    assert answering("1", "2", "", "", words=["gemm.log"]).status == 0
    assert standings(project.build("gemm.log")) == {"": [("tiled", 99.5), ("naive", 60.5)]}


def test_a_folder_of_logs_gets_one_rule_that_fits_the_next(project, answering):
    for name, time in AHEAD:
        project.record(f"{name}.log", f"Kernel: {name}\nN = 8\nTime: {time} ns\n")
    assert "site-build setup" in project.error()["remedy"]
    assert answering("", "", "").status == 0
    project.record("tiled.log", "Kernel: tiled\nN = 8\nTime: 1.5e-03 us\n")
    assert standings(project.build("--strict")) == {"N=8": AHEAD}


def test_logs_beside_results_are_left_alone_unless_wanted(project, answering):
    project.record("a.csv", "kernel,impl,gpu,time_ns\nk,a,L4,1\n")
    project.record("build.log", "compiled a.cu in 2.5 s\ncompiled b.cu in 1.5 s\n")
    assert "Are they results?" in answering("").out
    assert project.build("--strict").summary["files"] == 1


def test_a_fence_beside_a_table_is_counted_and_offered(project, answering):
    table = "| impl | gpu | GB/s |\n|-|-|-|\n| copy | L4 | 300.5 |\n"
    project.write("gemm.md", f"{table}\n```\nnaive: 2.5 ns\ntiled: 1.5 ns\n```\n")
    assert project.build("gemm.md").summary["passed_over"] == {"lines that look like results": 2}
    assert answering("2", "", "", words=["gemm.md"]).status == 0
    assert standings(project.build("gemm.md", "--strict")) == {"": AHEAD}


def test_a_row_that_lacks_a_cell_is_told(project):
    project.record("a.log", "impl   n   time_ns\nnaive   8   2.5\ntiled   1.5\nwide   8   3.5\n")
    project.write("site.toml", '[[source]]\nmatch = "a.log"\ntable = "impl n time_ns"')
    site = project.build()
    assert standings(site) == {"n=8": [("naive", 2.5), ("wide", 3.5)]}
    assert site.summary["passed_over"] == {"lines that look like results": 1}


def test_with_no_terminal_it_prints_the_pattern(project, monkeypatch):
    project.record("gemm.log", LOGS["go test"][0])
    monkeypatch.setattr("sys.stdin", io.StringIO())
    rule = project.run("setup").out
    assert tomllib.loads(rule)["source"][0]["lines"]
    project.write("site.toml", rule)
    assert standings(project.build("--strict")) == LOGS["go test"][1]
