"""Shards and Parquet hold the rows of the whole table, and `pick` answers the same from each."""

import json
from collections import Counter

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from site_builder.export import sweeps, tables
from site_builder.pick.site import BuiltSite
from site_builder.published.index import KernelListing
from site_builder.published.shards import as_script, from_script, pack, unpack
from tests.laws.test_one_count import RULES, write_sweep
from tests.laws.worlds import seeds
from tests.read.examples import EXAMPLES, flashinfer
from tests.read.test_fuzz import answers, damaged, with_changed_fields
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


@pytest.fixture(scope="module")
def sharded(tmp_path_factory):
    project = sweep_project(tmp_path_factory.mktemp("sharded"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweeps, "_ROWS_IN_A_BLOCK", 100)
        project.build()
    return project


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


@seeds(share=0.6)
def test_in_any_world_the_shards_hold_the_whole_table(lab):
    for kernel in lab.site.index["kernels"]:
        if kernel["shards"]:
            source = BuiltSite(str(lab.site.folder)).table(msgspec.convert(kernel, KernelListing))
            rows = Counter(row[:-1] for row in source.in_full(list(source.table.rows)))
            assert rows == Counter(map(tuple, lab.site.json(kernel["workloads"])["rows"]))


def test_workloads_that_their_parameters_do_not_tell_apart_stay_apart(project):
    trace = flashinfer()[0]
    workloads = [{"axes": {"M": m}, "uuid": f"{m}{mark}"} for m in range(1, 161) for mark in "ab"]
    project.write("site.toml", "workload_detail = 3")
    project.rows(*(trace | {"workload": workload} for workload in workloads))
    site = project.build()
    assert site.kernel("gemm_n128")["slim_cohorts"] > 300
    assert whole_table(site, "gemm_n128")["parameters"] == ["M", "inputs"]
    assert holds_the_whole_table(site, "gemm_n128")


def flipped(script):
    packed = bytearray(from_script(script))
    packed[len(packed) // 2] ^= 1
    return as_script(bytes(packed))


@pytest.mark.parametrize("file", ["shards.js", "shard.*.js"])
@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda script: script[:-99], "it is cut short"),
        (lambda script: as_script(from_script(script)[:-9]), "it is cut short"),
        (flipped, "its compressed data is damaged"),
        (lambda _: b"<html>Not found</html>", "it holds no packed data"),
    ],
)
def test_pick_names_a_spoilt_file(sharded, file, spoil, reason):
    paths = {path: path.read_bytes() for path in sharded.output.glob(f"kernels/gemm-*.{file}")}
    try:
        for path, script in paths.items():
            path.write_bytes(spoil(script))
        outcome = sharded.run("pick", *QUESTIONS[0].split())
    finally:
        for path, script in paths.items():
            path.write_bytes(script)
    assert outcome.status and not outcome.out
    assert f"is not as site-build wrote it: {reason}" in outcome.err
    assert any(path.name in outcome.err for path in paths)


@given(data=st.data())
def test_pick_answers_or_refuses_whatever_a_file_holds(sharded, data):
    """A checksum stops most damage, so this changes what lies within it too."""
    path = data.draw(st.sampled_from(sorted(sharded.output.glob("kernels/gemm-*.shard*.js"))))
    script = path.read_bytes()
    line, newline, numbers = unpack(from_script(script)).partition(b"\n")
    example = EXAMPLES[0]._replace(make=lambda: json.loads(line), serialise=json.dumps)
    part = data.draw(st.sampled_from(["script", "fields", "numbers"]))
    if part == "fields":
        line = with_changed_fields(example, data)
    elif part == "numbers":
        at, byte = data.draw(st.integers(0, len(numbers))), data.draw(st.binary(max_size=2))
        numbers = numbers[:at] + byte + numbers[at + 1 :]
    repacked = as_script(pack(line + newline + numbers))
    path.write_bytes(damaged(script, data) if part == "script" else repacked)
    try:
        answers(sharded, "pick", *data.draw(st.sampled_from(QUESTIONS)).split())
    finally:
        path.write_bytes(script)
