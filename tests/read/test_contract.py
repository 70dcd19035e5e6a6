"""What every reader owes its user."""

import json
from functools import cache

import jsonschema
import pytest

from site_builder.read import registry
from tests.crawl import crawl_folder
from tests.read.examples import EXAMPLES, TABLES, file_of

each_format = pytest.mark.parametrize("example", EXAMPLES, ids=file_of)


@cache
def _checked(text):
    """Checking a schema takes longer than checking a site against it."""
    schema = json.loads(text)
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    return kind(schema)


def validator(site, name):
    return _checked((site.folder / "schemas" / f"{name}.schema.json").read_bytes())


def test_every_format_has_an_example():
    # A site's index is written by a build, and read only when it is named.
    assert sorted({example.format for example in EXAMPLES} | {"site-index"}) == registry.NAMES


@each_format
def test_it_is_recognised_and_every_run_is_published(project, example):
    example.add_to(project)
    site = project.build("--strict")

    passed = [run for run in site.runs if run["status"] == "passed"]
    failed = [run for run in site.runs if run["status"] != "passed"]
    assert sorted(run["value"] for run in passed) == pytest.approx(sorted(example.values))
    assert len(failed) == example.failures == site.summary["failures"] + site.summary["skipped"]
    assert all(run["reason"] and run["value"] is run["rank"] is None for run in failed)
    assert {(s["file"], s["format"]) for run in site.runs for s in run["sources"]} == {
        (example.file, example.format)
    }
    validator(site, "index").validate(site.index)
    for kernel in site.kernels:
        validator(site, "kernel").validate(kernel)
    assert crawl_folder(site.folder)[1] == []


@each_format
def test_it_is_recognised_by_content_and_not_by_extension(project, example):
    example.add_to(project, name=example.file.partition(".")[0] + ".txt")
    named = [project.records / path.name for path in project.records.iterdir()]
    assert len(project.build(*named).runs) == len(example.values) + example.failures


@each_format
def test_a_copied_file_adds_no_runs(project, example):
    example.add_to(project)
    example.add_to(project, name=f"{example.file}.gz")
    site = project.build()
    assert site.summary["duplicates"] == len(site.runs) == len(example.values) + example.failures
    assert all(len(run["sources"]) == 2 for run in site.runs)


@each_format
def test_a_truncated_file_is_refused_at_its_line(project, example):
    whole = example.content().rstrip()
    cut = whole[: whole.rindex("," if example in TABLES else ":") - 1]
    if example.format == "nsight-compute":
        cut = whole[:-3]
    example.add_to(project, cut)
    error = project.errors()[0]
    assert (error["file"], error["line"]) == (
        f"content/records/{example.file}",
        cut.count("\n") + 1,
    )
    assert error["remedy"]


_A_FIGURE = {
    "bundles.json": '"mean": 2000',
    "baseline_time_torch.json": '"mean": 1.25',
    "model-level1.json": '"mean": 0.5',
    "report.json": "   20.0",
    "graphs.jsonl": '"capture_us": 30.5',
    "cub.json": ' "4.5e-06"',
    "gbench.json": '"real_time": 3.0',
    "traces.jsonl": '"latency_ms": 0.025',
    "pytest.json": '"median": 0.008',
    "trace.json": '"dur": 2.5',
    "data.js": '"value": 2.5',
    "rows.jsonl": '"mean_ms": 0.5',
    "rows.csv": ",2.25",
    "softmax.csv": ",640.0",
    "gemm.csv": ",0.0081",
    "routines.csv": ",0.0125",
    "helion.json": "    0.25",
    "liger.csv": ",0.5",
    "cutlass.csv": ",0.25",
    "ncu.csv": ",5.5",
    "nsys.csv": ",2000.5",
    "rocprof.csv": ",2000.5",
}


@each_format
@pytest.mark.parametrize("bad", ["-3", "true", "1e999", '"fast"'])
def test_a_time_that_is_no_time_is_refused_with_file_and_field(project, example, bad):
    figure = _A_FIGURE[example.file]
    # These are how two tools say that a run failed.
    if (example.format, bad[-1].isdigit()) == ("tritonbench", False) or (example.file, bad) == (
        "data.js",
        "-3",
    ):
        bad = "1e998"
    kept = figure[: max(figure.rfind(" "), figure.rfind(",")) + 1]
    example.add_to(project, example.content().replace(figure, kept + bad, 1))
    error = project.error()
    assert error["file"].endswith(example.file)
    assert error["line"] and error["field"] and "found" in error["message"]
