"""What the fourth release added, which every later one must keep. Additions are fine."""

import json
from pathlib import Path

import pytest
from pyarrow import parquet

from site_builder.export import tables
from tests.interface.pins import as_far_as, by_column, columns_of, help_for, positions, published

HERE = Path(__file__).parent
CONFIG = "--config", HERE / "version4" / "site.toml"
RECORDS = HERE / "version4" / "content" / "records"
FLAGS = {
    "show": {
        *("--kernel", "--hardware", "--host", "--metric", "--where", "--last", "--all-branches"),
        *("--by", "workload", "revision", "--as", "time", "rate", "speedup", "peak"),
        *("--format", "text", "markdown", "csv", "json", "--update", "--chart"),
        *("--config", "--strict", "--jobs", "--quiet", "--keep-going"),
    },
    "compare": {"--run", "--sittings", "--hardware"},
    "add": {"--command"},
    "pick": {"--totals"},
}
# Scripts are named by their content, but for the index of a kernel's shards.
UNPROMISED = r"static/.*|.*(?<!\.shards)\.js"
SHOWN = {
    "kernels": [],
    "by workload": ["--kernel=sum"],
    "by revision": ["--kernel=scan", "--by=revision"],
    "by version": ["--kernel=gemm", "--by=revision", "--where=n=64"],
}


def shown(project, words):
    """Without its sentences."""
    rows = project.run("show", *CONFIG, *words, "--format=json").json["rows"]
    return {
        "rows": [
            row | {key: bool(row[key]) for key in {"doubts", "result"} & {*row}} for row in rows
        ],
        "csv columns": columns_of(project.run("show", *CONFIG, *words, "--format=csv").out),
    }


def compared(project, old, new):
    words = f"--from={old}", f"--to={new}", "--single-values", "--format=json"
    report = project.run("compare", RECORDS, *CONFIG, *words).json
    return report | {"caveats": None, "settings": None, "decisions": len(report["decisions"])}


def offered(project):
    site = project.build("--strict", *CONFIG)
    project.write("model.csv", "kernel,calls,n\ngemm,3,128\ngemm,1,1024\nscan,2,64\nrope,1,64\n")
    pick = "pick", "--workloads=model.csv"
    return published(site, UNPROMISED) | {
        "workloads": [by_column(site.json(k["workloads"])) for k in site.index["kernels"]],
        "changes": site.json("changes.json"),
        "summary": site.summary | {"pages": None, "bytes": None},
        "show": {name: shown(project, words) for name, words in SHOWN.items()},
        "compare commits": compared(project, "v1", "v2"),
        "compare versions": compared(project, "0.9", "0.10"),
        "pick": project.run(*pick, "--format=json").json,
        "dispatch table": columns_of(project.run(*pick, "--format=csv").out),
        "totals": columns_of(project.run(*pick, "--format=csv", "--totals").out),
    }


def offered_at_scale(project, monkeypatch):
    """With the bounds lowered, past which a table is Parquet and versions are only counted."""
    monkeypatch.setattr(tables, "MOST_RUNS_FOR_JSON", 1)
    monkeypatch.setattr(tables, "MOST_COHORTS_FOR_JSON", 1)
    monkeypatch.setattr("site_builder.commands.compare.reports.MOST_RUNS_JUDGED", 1)
    site = project.build(*CONFIG)
    address = site.index["kernels"][0]["workloads"]
    frame = parquet.read_table(site.folder / address)
    about = json.loads(frame.schema.metadata[b"site-build"])
    words = "--from=0.9", "--to=0.10", "--format=json"
    return {
        "address": address,
        "rows": frame.to_pylist(),
        "metadata": about | {"columns": positions(about["columns"])},
        "compare": project.run("compare", RECORDS, *CONFIG, *words).json | {"caveats": None},
    }


def pinned(part):
    return json.loads((HERE / "version4.json").read_bytes())[part]


def test_its_content_still_gives_its_urls_and_its_json(project):
    expected = pinned("small")
    assert as_far_as(expected, offered(project)) == expected


def test_a_vast_site_still_gives_its_parquet_and_its_counts(project, monkeypatch):
    expected = pinned("vast")
    assert as_far_as(expected, offered_at_scale(project, monkeypatch)) == expected


@pytest.mark.parametrize("command", FLAGS)
def test_its_commands_and_flags_remain(project, command):
    assert FLAGS[command] <= help_for(project, command)[1]
