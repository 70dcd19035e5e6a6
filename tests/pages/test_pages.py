import csv
import re
from xml.etree import ElementTree

import altair
import jsonschema
import pytest

from site_builder.pages.chart_specs import chart_specs
from tests.crawl import crawl_folder
from tests.support import row


def test_the_grid_tells_measured_failed_and_not_measured_apart(project):
    project.rows(row(), row(hardware="T4", status="oom"), row(kernel="other", hardware="V100"))
    assert "softmax 1 ✕1 ·" in project.build().page("hardware/grid.html").text


def test_the_methods_page_explains_every_warning(project):
    schema = project.run("schema", "kernel").json
    used = set(schema["$defs"]["EvidenceWarning"]["properties"]["code"]["enum"])
    project.rows(row())
    assert len(used) > 20
    assert used <= set(project.build().page("methods.html").values("id"))


def test_the_csv_holds_what_the_json_does(project):
    project.rows(row(), row("b", 2, baseline=True), row("c", status="timeout", error="a, b"))
    site = project.build()
    for name in ("runs.csv", site.index["kernels"][0]["csv"]):
        with (site.folder / name).open(encoding="utf-8", newline="") as file:
            for line, run in zip(csv.DictReader(file), site.runs, strict=True):
                assert (line["run"], line["reason"]) == (run["id"], run["reason"] or "")
                for field in ("value", "rank", "speedup"):
                    assert float(line[field] or 0) == (run[field] or 0)


def test_a_base_url_brings_a_sitemap_and_canonical_links(project):
    project.rows(row(), row(kernel="scan"))
    assert not (project.build().folder / "sitemap.xml").exists()
    site = project.build("--base-url", "https://example.org/repo")
    listed = {
        found.text for found in ElementTree.parse(site.folder / "sitemap.xml").iterfind(".//{*}loc")
    }
    assert listed == {f"https://example.org/repo/{url}" for url in crawl_folder(site.folder)[0]}
    assert f"https://example.org/repo/{site.url('scan')}" in site.page(site.url("scan")).values(
        "href"
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda n: row(f"attempt {n}", 1 + n / 50),
        lambda n: row(parameters={"n": n}),
        lambda n: row(host=f"runner {n}"),
        lambda n: row(hardware=f"GPU {n % 150}", kernel=f"k{n % 7}", host="h"),
        lambda n: row(observed_at=1_700_000_000 + n),
        lambda n: row(f"{n} <", status="failed", error="&" * 90),
    ],
    ids=["implementations", "workloads", "hosts", "hardware", "history", "failures"],
)
def test_a_large_case_is_split_and_every_run_stays_reachable(project, make):
    project.rows(*map(make, range(700)))
    site = project.build()
    pages, faults = crawl_folder(site.folder)
    texts = [(site.folder / page).read_bytes() for page in pages]
    assert faults == [] and max(map(len, texts)) <= 500_000
    rows = [
        found
        for page, text in zip(pages, texts, strict=True)
        if page.startswith("kernels/")
        for found in re.findall(rb'<tr id="([^"]+)"', text)
    ]
    assert sorted(rows) == sorted(run["id"].encode() for run in site.runs)


def test_every_chart_is_valid_vega_lite():
    validator = jsonschema.Draft7Validator(altair.vegalite.schema.core.load_schema())
    assert [name for name, spec in chart_specs().items() if not validator.is_valid(spec)] == []
