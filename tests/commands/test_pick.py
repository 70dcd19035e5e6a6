"""Estimates, through `site-build pick` and a built site."""

import csv
import io
from itertools import product

import pytest

from tests.crawl import crawl_folder, hosted
from tests.pages.kernel.reading import answers, tables
from tests.support import Project, row

SIZES = (64, 128, 256, 512, 1024)
LAWS = {"small": lambda m, n: m * n / 100, "large": lambda m, n: 8 * (m * n) ** 0.5 / 10}


def sweeps():
    """Power laws, which estimates should meet exactly, on a grid with a hole and a failure."""
    for m, n, dtype, name in product(SIZES, SIZES, ("bfloat16", "fp8"), LAWS):
        fields = {
            "kernel": "gemm",
            "parameters": {"m": m, "n": n, "dtype": dtype},
            "baseline": "small",
        }
        if (m, n, name) == (1024, 1024, "large"):
            yield row(name, status="oom", **fields)
        elif (m, n) != (256, 256):
            yield row(name, time_us=LAWS[name](m, n) / (2 if dtype == "fp8" else 1), **fields)
    for n, name in product(SIZES, LAWS):
        yield row(name, time_us=LAWS[name](n, n), kernel="square", parameters={"m": n, "k": n})
    for n, name, time in [*((n, "slow", n) for n in SIZES), (128, "fast", 9), (256, "fast", 18)]:
        yield row(name, time_us=time, kernel="sparse", parameters={"n": n})
    for n, hardware in product((64, 256), ("NVIDIA L4", "NVIDIA H100 PCIe")):
        yield row(time_us=n, kernel="36_RMSNorm_", parameters={"N": n}, hardware=hardware)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("pick"))
    project.rows(*sweeps())
    project.build()
    return project


def pick(project, line):
    outcome = project.run("pick", *line.split(), "--format=json")
    assert outcome.status == 0, outcome.err
    return outcome.json["picks"][0]


def values(found):
    return {one["implementation"]: one["value"] for one in found["implementations"]}


def test_between_measured_shapes_it_estimates_with_a_range_and_names_the_neighbours(built):
    found = pick(built, "gemm m=96 n=768 dtype=bf16")
    assert (found["basis"], found["best"], found["lead"]) == ("estimated", "large", "reported")
    assert values(found) == pytest.approx({name: 1e3 * law(96, 768) for name, law in LAWS.items()})
    assert all(one["range"][0] < one["value"] < one["range"][1] for one in found["implementations"])
    corners = [(near["parameters"]["m"], near["parameters"]["n"]) for near in found["neighbours"]]
    assert corners == list(product((64, 128), (512, 1024)))


@pytest.mark.parametrize(
    ("line", "basis", "reason"),
    [
        ("gemm m=128 n=512 dtype=fp8", "measured", None),
        ("gemm m=256 n=256 dtype=fp8", "estimated", None),
        ("gemm m=100 n=512 dtype=fp8", "estimated", "better aligned in m"),
        ("gemm m=2048 n=512 dtype=fp8", "none", "outside"),
        ("gemm m=128 n=512 dtype=fp4", "none", "dtype=fp4 was not measured"),
        ("square m=384", "estimated", None),
        ("square m=384 k=384", "estimated", None),
        ("square m=384 k=64", "none", "only measured in step with m"),
        ("sparse n=192", "none", "fast leads nearby"),
        ("rms norm n=128 --hardware H100", "none", "too few sizes"),
        ("rmsnorm n=64 --hardware T4", "none", "no current result on that hardware"),
    ],
)
def test_what_it_has_ground_for(built, line, basis, reason):
    found = pick(built, line)
    assert found["basis"] == basis and (
        reason in found["reason"] if reason else not found["reason"]
    )
    assert (found["best"] is None) == (basis == "none")


def test_beside_a_failure_there_is_no_estimate_and_no_clear_pick(built):
    found = pick(built, "gemm m=768 n=768 dtype=fp8")
    assert (values(found)["large"], found["best"], found["clear"]) == (None, "small", False)
    assert (
        "a neighbour has no figure (out of"
        in built.run("pick", "gemm", "m=768", "n=768", "dtype=fp8").out
    )
    table = built.run("pick", "gemm", "m=768", "n=768", "dtype=fp8", "--format=csv").out
    assert "no figure for large" in table


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("gemm m=96 n=96", "bfloat16 and fp8"),
        ("gemm m=96 dtype=fp8", "n  64 to 1024"),
        ("gemm m=96 n=96 k=1 dtype=fp8", "It has m, n and dtype"),
        ("gemm m=big n=96 dtype=fp8", "should be a number"),
        ("rmsnorm n=64", '--host "NVIDIA H100 PCIe"'),
        ("conv n=64", "The site has"),
        ("gemm --site nowhere", "nowhere/index.json"),
    ],
)
def test_what_is_unclear_is_refused_with_the_choices(built, line, told):
    outcome = built.run("pick", *line.split())
    assert outcome.status == 1 and told in outcome.err


def test_a_models_calls_give_a_total_and_a_dispatch_table(built):
    built.write(
        "model.csv", "kernel,calls,m,n,dtype\ngemm,10,64,64,bf16\n=rope,1,,,\ngemm,2,512,768,bf16\n"
    )
    report = built.run("pick", "--workloads=model.csv", "--format=json").json
    best = 10 * LAWS["small"](64, 64) + 2 * LAWS["large"](512, 768)
    baseline = 10 * LAWS["small"](64, 64) + 2 * LAWS["small"](512, 768)
    total = [report["total"][key] for key in ("best", "baseline", "covered", "of")]
    assert total == pytest.approx([1e3 * best, 1e3 * baseline, 2, 3])
    table = csv.DictReader(
        io.StringIO(built.run("pick", "--workloads=model.csv", "--format=csv").out)
    )
    assert [(r["kernel"], r["best"]) for r in table] == [
        ("gemm", "small"),
        ("'=rope", ""),
        ("gemm", "large"),
    ]
    text = built.run("pick", "--workloads=model.csv").out
    assert "not a model's wall time" in text and text.index("m=512") < text.index("m=64")


def test_a_bad_row_of_a_list_is_named_by_its_line(built):
    built.write("bad.csv", "kernel;calls;m\nsquare;1;64\nsquare;many;64\n")
    assert "bad.csv:3: calls should be" in built.run("pick", "--workloads=bad.csv").err


def test_a_published_site_gives_the_same_answer(built, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    local = pick(built, "square m=384")
    with hosted(built.output) as address:
        found = pick(built, f"square m=384 --site {address}")
        monkeypatch.setattr("site_builder.limits.FILE_BYTES", 100)
        assert "over the limit" in built.run("pick", "square", "--site", address).err
    assert values(found) == values(local)
    assert found["neighbours"][0]["url"].startswith(f"{address}kernels/square-")


@pytest.mark.parametrize("side", [6, 56], ids=["small", "in shares"])
def test_workload_detail_changes_no_rank_or_count(project, side):
    grid = list(product(range(1, side + 1), repeat=2))
    project.write("site.toml", '[[source]]\nmatch = "*"\nsuite = "ops"')
    project.rows(
        *(
            row(k, time_us=m if k == "a" else n, parameters={"m": m, "n": n})
            for m, n in grid
            for k in "ab"
        ),
        row("c", status="oom", parameters={"m": 2, "n": 4}),
    )

    def counts(site):
        pages = [site.page(url).text for url in ("index.html", site.hardware_url("NVIDIA L4"))]
        pages = [text.partition("Built with")[0] for text in pages]
        page = site.page()
        pages += [answers(page), tables(page, "matrix"), tables(page, "overall")]
        table = site.json(site.index["kernels"][0]["workloads"])
        rows = sorted(own[:-4] for own in table["rows"] if own[4])
        return pages, rows, site.json("leaderboard.json")

    whole = counts(project.build())
    project.write("site.toml", f"workload_detail = 5\n{(project.folder / 'site.toml').read_text()}")
    site = project.build()
    assert counts(site) == whole and len(whole[1]) == 2 * len(grid)
    assert "a sample of the runs as CSV" in site.page("index.html").text
    assert (len(site.cohorts), site.kernel()["slim_cohorts"]) == (6, len(grid) - 6)
    assert (
        any(run["status"] != "passed" for run in site.runs) and crawl_folder(site.folder)[1] == []
    )
    assert "left out the runs" in project.errors("_site/index.json", "--strict")[0]["message"]
