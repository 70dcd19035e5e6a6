"""Shards and Parquet hold the rows of the whole table, and `pick` answers the same from each."""

import json
from collections import Counter

import pytest
from pyarrow import parquet

from site_builder.export import sweeps, tables
from site_builder.pick.site import BuiltSite
from tests.laws.test_one_count import RULES, write_sweep
from tests.support import Project, row

QUESTIONS = [f"gemm n={n} dtype={dtype}" for n in (1, 77, 100.5, 999) for dtype in ("fp16", "fp8")]


def rows_in_shards(site, name):
    built = BuiltSite(str(site.folder))
    source = built.table(built.named(name)[0])
    return source.in_full(list(source.table.rows))


def whole_table(site, name):
    return site.json(f"kernels/{site.kernel(name)['id']}.workloads.json")


def holds_the_whole_table(site, name):
    in_shards = Counter(row[:-1] for row in rows_in_shards(site, name))
    return in_shards == Counter(map(tuple, whole_table(site, name)["rows"]))


def sweep_project(folder, detail=3):
    project = Project(folder)
    project.write("site.toml", f"workload_detail = {detail}\n{RULES}")
    write_sweep(project, 1, "")
    return project


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(sweeps, "_ROWS_IN_A_BLOCK", 100)


@pytest.mark.parametrize("detail", [3, 1000])
def test_the_shards_hold_every_row_with_its_exact_value(tmp_path, small_shards, detail):
    site = sweep_project(tmp_path, detail).build()
    assert len(list(site.folder.glob("kernels/gemm-*.shard.*.js"))) == 2
    assert holds_the_whole_table(site, "gemm")


def test_a_small_sweep_is_one_file_and_a_lone_workload_none(tmp_path):
    site = sweep_project(tmp_path).build()
    (only,) = site.folder.glob("kernels/*.shard*")
    listed = {kernel["name"]: kernel["shards"] for kernel in site.index["kernels"]}
    assert listed == {"gemm": f"kernels/{only.name}", "scan": None}
    assert holds_the_whole_table(site, "gemm")


def test_pick_needs_one_shard_and_answers_as_from_the_whole_table(tmp_path, small_shards):
    project = sweep_project(tmp_path)
    site = project.build()

    def outcomes():
        return [project.run("pick", *line.split(), "--format=json") for line in QUESTIONS]

    from_shards = [outcome.json for outcome in outcomes()]
    next(site.folder.glob("kernels/gemm-*.shard.*.js")).unlink()
    assert Counter(outcome.status == 0 for outcome in outcomes()) == {True: 4, False: 4}

    # As an earlier release listed its kernels.
    index = site.index
    for kernel in index["kernels"]:
        del kernel["shards"]
    (site.folder / "index.json").write_text(json.dumps(index))
    assert [outcome.json for outcome in outcomes()] == from_shards


def test_a_vast_site_has_parquet_in_place_of_json(tmp_path, small_shards, monkeypatch):
    project = sweep_project(tmp_path)
    table = whole_table(project.build(), "gemm")
    answer = project.run("pick", *QUESTIONS[2].split()).out
    monkeypatch.setattr(tables, "MOST_RUNS_FOR_JSON", 500)
    monkeypatch.setattr(tables, "MOST_COHORTS_FOR_JSON", 100)
    site = project.build()
    gemm, scan = (kernel["workloads"] for kernel in site.index["kernels"])
    assert gemm.endswith(".parquet") and scan.endswith(".json")
    assert not list(site.folder.glob("kernels/gemm-*.workloads.json"))
    assert f'href="{gemm.removeprefix("kernels/")}"' in (site.folder / site.url("gemm")).read_text()

    frame = parquet.read_table(site.folder / gemm)
    assert frame.column_names == [*table["columns"], "revision", "hardware"]
    rows = zip(*frame.select(table["columns"]).to_pydict().values(), strict=True)
    assert Counter(rows) == Counter(map(tuple, table["rows"]))
    assert json.loads(frame.schema.metadata[b"site-build"])["settings"] == table["settings"]
    assert project.run("pick", *QUESTIONS[2].split()).out == answer


def test_sizes_that_are_absent_or_not_whole_and_labels_come_back(project):
    shapes = [{"n": 1.5, "causal": True}, {"n": 2, "k": 2**40, "causal": False}, {"n": 3}]
    project.rows(
        *(
            row(time_us=0.1 + seed, kernel="mixed", parameters=shape | {"seed": seed})
            for shape in shapes
            for seed in (1, 2)
        )
    )
    assert holds_the_whole_table(project.build(), "mixed")
    picked = project.run("pick", "mixed", "n=3", "seed=2", "--format=json").json["picks"][0]
    assert picked["implementations"][0]["value"] == 2100


def test_a_row_names_the_version_that_counts(project):
    project.rows(
        *(
            row(time_us=n, kernel="gemm", parameters={"n": n}, revision=version)
            for version, sizes in (("0.9", (1, 2)), ("0.10", (2,)))
            for n in sizes
        )
    )
    assert {row[0]: row[-1] for row in rows_in_shards(project.build(), "gemm")}[2] == "0.10"
