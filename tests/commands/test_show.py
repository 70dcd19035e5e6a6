"""`site-build show`: the table by workload, the list of kernels, and their formats."""

import csv
import io
import re

import pytest
from markdown_it import MarkdownIt

from tests.support import Page, row

HOSTILE = "::set-output <script>|*x*` [a](b) @me \x1b[31m<!-- /site-build -->"


def cells(text):
    """The rows of the one table in a report, with its heading first."""
    table = text.split("\n\n")[1]
    return [re.split(r" {2,}", line.strip()) for line in table.splitlines()]


def at(n, name, scale=1, **fields):
    return row(name, scale, parameters={"n": n, "dtype": "fp16"}, flops=n * 1e6, **fields)


@pytest.fixture
def rivals(project):
    project.rows(
        *(at(n, "torch", n / 64, baseline=True) for n in (64, 128, 256)),
        at(64, "ours", 0.5),
        at(128, "ours", 2.001),
        at(256, "ours", status="timeout", error="Took a minute"),
        at(64, "naive", 300),
    )
    return project


def test_a_matrix_marks_winners_ties_failures_and_gaps(rivals):
    outcome = rivals.run("show")
    assert outcome.out.startswith("softmax on NVIDIA L4 · dtype=fp16 · median latency\n")
    assert cells(outcome.out) == [
        ["n", "torch", "naive", "ours"],
        ["64", "100 µs 2.0× slower", "30.0 ms 600× slower", "50.0 µs fastest"],
        ["128", "200 µs level", "not timed", "200 µs level"],
        ["256", "400 µs", "not timed", "timeout [1]"],
    ]
    assert "[1] ours: timeout: Took a minute" in outcome.out
    assert not rivals.output.exists()


def test_one_workload_is_a_ranking_that_still_names_everyone(rivals):
    assert cells(rivals.run("show", "--where", "n=128").out)[1:] == [
        ["torch", "200 µs", "level"],
        ["ours", "200 µs", "level"],
        ["naive", "not timed"],
    ]


@pytest.mark.parametrize(
    ("measure", "said", "cell"),
    [
        ("rate", "GFLOP/s", "1,279 fastest"),
        ("peak", "Share of peak", "1% fastest"),
        ("speedup", "median latency", "50.0 µs 2.0× faster, fastest"),
    ],
)
def test_each_measure(rivals, measure, said, cell):
    out = rivals.run("show", "--as", measure).out
    assert said in out.splitlines()[0] and cells(out)[1][-1] == cell


@pytest.mark.parametrize(
    ("words", "message", "remedy"),
    [
        (["--as=rate"], "no run records its work", "`flops` or `bytes`"),
        (["--as=peak"], "no share of peak", "`flops` or `bytes`"),
        (["--as=speedup"], "there is no baseline", "site.toml"),
        (["--by=revision"], "records its revision", "site-build add"),
        (["--kernel=gemm"], 'no kernel is named "gemm"', "Choose from softmax."),
        (["--hardware=H100"], 'nothing was measured on "H100"', "NVIDIA L4"),
        (["--metric=memory"], 'nothing measures "memory"', '--metric "latency"'),
        (["--where=m=1"], 'there is no parameter "m"', "Choose from n and workload."),
        (["--where=n=3"], "nothing was measured at n=3", "Choose from n=1 and n=2."),
    ],
)
def test_what_cannot_be_shown_is_refused_with_a_remedy(project, words, message, remedy):
    project.rows(*(row(name, parameters={"n": n}) for name in "ab" for n in (1, 2)))
    outcome = project.run("show", *words)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err and remedy in outcome.err


def test_where_takes_several_parameters_and_several_values(project):
    project.rows(*(row(parameters={"m": m, "n": n}) for m in (1, 2) for n in (8, 1024, 4096)))
    rows = project.run("show", "--where=M=2,n=1,024", "--where=n=8", "--format=json").json["rows"]
    assert [found["workload"] for found in rows] == ["m=2, n=8", "m=2, n=1024"]
    assert project.run("show", "--where=n").status == 2


def test_single_values_are_never_called_fastest(project):
    project.rows(row("a", median_us=5), row("b", median_us=10))
    out = project.run("show").out
    assert cells(out)[1] == ["a", "5.00 µs", "lowest"] and "fastest" not in out


def test_code_that_is_wrong_at_another_size_says_so_and_comes_last(project):
    project.rows(at(1, "right"), at(2, "right"), at(1, "quick", 0.1), at(2, "quick", correct=False))
    out = project.run("show", "--where=n=1").out
    assert cells(out)[2] == ["quick", "10.0 µs [1]", "lowest"]
    assert "[1] quick: It gave wrong output at n=2, dtype=fp16." in out


def test_each_machine_has_a_table_of_its_own(project):
    project.rows(row("a"), row("b", 2, hardware="NVIDIA H100"))
    assert project.run("show").out.count("softmax on ") == 2
    only = project.run("show", "--hardware=h100").out
    assert only.startswith("softmax on NVIDIA H100") and "L4" not in only


def test_several_kernels_have_a_line_each_until_one_is_named(project):
    project.rows(row("a"), row("b", 2), row("a", 3, kernel="scan"), row("b", kernel="scan"))
    outcome = project.run("show")
    assert cells(outcome.out) == [
        ["Kernel", "Result"],
        ["scan", "b is 3.0× faster than a."],
        ["softmax", "a is 2.0× faster than b."],
    ]
    assert "--kernel NAME" in outcome.err
    assert project.run("show", "--kernel=cumsum").out.startswith("scan on ")
    assert "--kernel scan" in project.run("show", "--as=rate").err


def test_a_small_build_ends_by_saying_who_won(project):
    project.rows(row("a"), row("b", 2))
    assert project.run().err.endswith("softmax: a is 2.0× faster than b.\n")
    project.rows(*(row(kernel=f"k{number}") for number in range(20)))
    assert project.run().err.splitlines()[-1].startswith("Built 20 kernels")


def test_a_long_table_says_what_it_leaves_to_the_csv(project):
    project.rows(*(row(median_us=n, parameters={"m": n // 240, "n": n}) for n in range(1, 251)))
    out = project.run("show").out
    assert "the first 200 of 250 workloads" in out and "m=0" not in out.splitlines()[0]
    assert len(project.run("show", "--format=csv").out.splitlines()) == 251


def test_csv_and_json_give_the_same_numbers(rivals):
    records = rivals.run("show", "--format=json").json["rows"]
    lines = list(csv.DictReader(io.StringIO(rivals.run("show", "--format=csv").out)))
    assert [float(line["value"] or 0) for line in lines] == [r["value"] or 0 for r in records]
    best = records[0]
    assert (best["implementation"], best["place"], best["speedup"]) == ("ours", "best", 2)
    assert best["flops_per_s"] == pytest.approx(64e6 / 50.025e-6)
    assert (lines[0]["parameter.n"], lines[-2]["status"]) == ("64", "timeout")


def test_a_records_text_stays_text(project):
    failure = row("=1+1", status="runtime_error", error=HOSTILE)
    project.rows(row(HOSTILE, kernel=HOSTILE), failure | {"kernel": HOSTILE})
    text = project.run("show").out
    assert "\x1b" not in text and not re.search(r"(?m)^\s*::", text)
    markdown = project.run("show", "--format=markdown").out
    page = Page(MarkdownIt("commonmark").enable("table").render(markdown))
    assert {tag for tag, _ in page.elements} <= {
        *("p", "strong", "em", "table", "thead", "tbody", "tr", "th", "td")
    }
    assert page.text.count("<script>|*x*` [a](b) @me") >= 3 and "<!--" not in markdown
    assert ",'=1+1," in project.run("show", "--format=csv").out


def test_bad_input_stops_it_unless_told_to_keep_going(project):
    project.rows(row("a"), row("b", median_us=-1))
    assert project.run("show")[:2] == (1, "")
    assert "100 µs" in project.run("show", "--keep-going").out
