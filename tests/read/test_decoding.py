"""Files as people really save them give the same runs as clean ones."""

import csv
import gzip
import io
import json
import re

import pytest
import yaml

from tests.read.examples import EXAMPLES, TABLES, file_of, kernelindex, lines, zstd
from tests.support import Project, by_name, row


def figures(site):
    return [
        (k["name"], c["workload"], c["hardware"], r["implementation"], r["value"], r["status"])
        for k in site.kernels
        for c in k["cohorts"]
        for r in c["runs"]
    ]


def accented(word):
    return word if "/" in word else f"{word}é"


def redelimited(text, delimiter, cell=str):
    stream = io.StringIO()
    rows = ([cell(value) for value in cells] for cells in csv.reader(io.StringIO(text)))
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return stream.getvalue()


def decimal_comma(cell):
    swapped = cell.translate(str.maketrans(".,", ",."))
    return swapped if re.fullmatch(r"[0-9.,]+", cell) and cell != "0.6" else cell


SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "Zstandard": lambda text: zstd.compress(text.encode()),
    "log above": lambda text: f"[INFO] starting, please wait\n==PROF== Connected\n\n{text}",
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last line end": str.rstrip,
}
SAVED_TABLES = {
    "tabs": lambda text: redelimited(text, "\t"),
    "semicolons": lambda text: redelimited(text, ";", decimal_comma),
    "padded cells": lambda text: redelimited(text, ",", lambda cell: f" {cell} "),
    "in a Markdown fence": lambda text: f"```csv\n{text}```\n",
    "empty cells below": lambda text: text + ",,,\n,,,\n",
}


@pytest.mark.parametrize("example", EXAMPLES, ids=file_of)
def test_however_it_was_saved(tmp_path, example):
    clean = example.content(accented)
    ways = {"clean": str} | SAVED | (SAVED_TABLES if example in TABLES else {})
    project = Project(tmp_path)
    found = {}
    for name, save in ways.items():
        example.add_to(project, save(clean))
        found[name] = figures(project.build())
    assert found == dict.fromkeys(ways, found["clean"])


@pytest.mark.parametrize("twin", ["cafe\u0301 scan", "café\u00a0scan", " café scan "])
def test_names_that_look_the_same_are_the_same(project, twin):
    project.rows(row("a", kernel="café scan"), row("b", kernel=twin))
    rows = f"café scan,c,NVIDIA L4,1\n{twin},c,NVIDIA L4,3\n"
    project.record("a.csv", f"kernel,implementation,hardware,time_us\n{rows}")
    site = project.build()
    assert site.kernel()["name"] == "café scan"
    assert sorted(run["implementation"] for run in site.runs) == ["a", "b", "c"]


@pytest.mark.parametrize("name", ["A.JSON", "a.Jsonl.GZ", "a.json.zst", "a.log"])
def test_any_spelling_of_the_extension(project, name):
    project.rows(row(), name=name)
    assert project.build().run["value"] == pytest.approx(100_050)


@pytest.mark.parametrize(
    "header",
    ["time_us", "Time (µs)", "TIME [us]", " time us ", "Latency (μs)", "timeUs", "time_usec"],
)
def test_any_spelling_of_a_header(project, header):
    project.record("a.csv", f"Kernel, IMPLEMENTATION ,{header}\nscan,tiled,2.5\n")
    assert project.build().run["value"] == 2500


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-25T10:00:00Z",
        "2026-03-25 19:00:00+09:00",
        "2026/03/25 10:00",
        "25.03.2026 10:00",
        "3/25/2026 10:00 AM",
        "25 March 2026 10:00",
        "Wed, 25 Mar 2026 10:00:00 GMT",
        1774432800,
    ],
)
def test_any_spelling_of_a_date(project, written):
    project.rows(row(observed_at=written))
    assert project.build().run["observed_at"] == "2026-03-25T10:00:00Z"


@pytest.mark.parametrize(
    ("cells", "rule", "field", "value"),
    [
        ('"1,234",2026-03-01', 'decimal = ","', "value", 1234),
        ('"1,234",2026-03-01', 'decimal = "."', "value", 1_234_000),
        ("5,01/02/2026", 'dates = "day-first"', "observed_at", "2026-02-01T00:00:00Z"),
        ("5,01/02/2026", 'dates = "month-first"', "observed_at", "2026-01-02T00:00:00Z"),
    ],
)
def test_an_ambiguous_cell_is_refused_until_a_rule_settles_it(project, cells, rule, field, value):
    project.record("a.csv", f"kernel,implementation,time_us,date\nscan,tiled,{cells}\n")
    error = project.error()
    assert "ambiguous" in error["message"] and rule in error["remedy"] and error["line"] == 2

    project.write("site.toml", f'[[source]]\nmatch = "a.csv"\n{rule}')
    assert project.build().run[field] == value


def test_the_rest_of_a_column_settles_a_thousands_separator(project):
    project.record("a.csv", 'kernel,implementation,time_ns\nk,a,"1,234"\nk,b,"2,000.5"\n')
    assert by_name(project.build().cohort)["a"]["value"] == 1234


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.jsonl", lines),
        ("a.json", lambda found: "".join(json.dumps(one, indent=2) for one in found)),
        ("a.yaml", yaml.safe_dump_all),
        ("a.yml", yaml.safe_dump),
    ],
)
def test_records_in_any_container(project, name, save):
    project.record("array.json", kernelindex())
    project.record(name, save(kernelindex()))
    summary = project.build().summary
    assert (summary["runs"], summary["duplicates"]) == (3, 3)


def test_the_summary_counts_what_was_passed_over(project):
    project.record("a.csv", "My results\nkernel,implementation,time_us,tflops\nk,a,5,1.5\n")
    for name in ("README.md", "plot.png", ".hidden.json"):
        project.record(name, "not results")
    summary = project.build().summary
    assert len(summary["files_passed_over"]) == 3
    assert summary["passed_over"] == {
        "columns that are not parameters": 1,
        "lines of titles, logs or comments": 1,
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b"", "is empty"),
        ("a.json", b'{"name": "x"}', 'its keys are "name"'),
        ("a.json", b"{'kernel': 'x'}", "invalid JSON at column 2"),
        ("a.json", b'{"kernel": "x", "in": {"n": 1, "n": 2}}', 'duplicate key "n"'),
        ("a.json", b'{"n": 1, "n": 2, "kernel": "\\u003a"}', 'duplicate key "n"'),
        ("a.json.gz", gzip.compress(b'{"kernel": "x"}' * 99, mtime=0)[:-9], "cut short"),
        ("a.xlsx", b"PK", "cannot be read"),
        ("a.yaml", b"kernel: [x", "invalid YAML"),
        ("a.csv", b"kernel,implementation,time_us\nk,a,1,5\n", "4 cells, but the header has 3"),
        ("a.csv", b"kernel,time_us,time_us\nk,1,2\n", "two columns with different values"),
    ],
)
def test_an_unreadable_file_gets_its_cause(project, name, content, cause):
    project.record(name, content)
    error = project.error()
    assert cause in error["message"] and error["file"].endswith(name) and error["remedy"]
