"""Faults that users of similar tools have reported.

Those that need a browser, a server or an output folder are in test_output.py, test_same_bytes.py,
tests/browser and tests/commands.
"""

import csv
import random
import re

import pytest

from tests.read.examples import bundle, google_benchmark, paired
from tests.support import by_name, codes, row, tree


def test_mixed_units_meet_on_one_axis(project):
    project.rows(row("a", time_us=990), row("b", time_ms=1.1, baseline=True))
    site = project.build()
    assert by_name(site.cohort)["a"]["speedup"] == pytest.approx(1.11, abs=0.002)
    assert "990 µs" in site.page().text and "1,100 µs" in site.page().text


def test_a_time_with_no_unit_is_refused(project):
    project.rows({"kernel": "k", "implementation": "a", "time": 5})
    assert project.error()["message"] == "this time has no unit"


@pytest.mark.parametrize("order", [1, -1])
def test_the_paired_ratio_has_one_direction_whichever_ran_first(project, order):
    report = paired(rounds=[(20, 10)])
    project.record("a.json", report | {"results": report["results"][::order]})
    assert by_name(project.build().cohort)["candidate"]["speedup"] == 2


@pytest.mark.parametrize("time", [0, 1])
def test_a_failure_that_reports_a_time_has_none(project, time):
    failure = row("cheat", time_ns=time, status="incorrect_numerical", error="all zeros")
    project.rows(row("a", baseline=True), row("b", 2), failure)
    site = project.build()
    run = by_name(site.cohort)["cheat"]
    assert (run["value"], run["rank"], run["speedup"]) == (None, None, None)
    assert "wrong output all zeros" in site.page().text
    assert "<svg" not in site.page().html.partition(f'id="{run["id"]}"')[2].partition("</tbody>")[0]


def test_repetitions_are_samples_and_aggregates_are_not(project):
    project.record("a.json", google_benchmark())
    (run,) = (run for run in project.build().runs if run["value"])
    assert (run["samples"], run["sample_values"]) == (3, [3000, 5000, 4000])


@pytest.mark.parametrize("time", ["NaN", "Infinity", "1e999", "-1", "true", "0"])
@pytest.mark.parametrize("field", ['"time_us": %s', '"samples_us": [5, %s]'])
def test_a_time_that_is_no_time_is_refused(project, field, time):
    project.record("a.json", '{"kernel": "k", "implementation": "a",\n%s}' % (field % time))
    error = project.error()
    assert (error["file"], error["line"]) == ("content/records/a.json", 2)
    assert error["field"] in ("time_us", "samples_us[1]")


def timing(**latency):
    return {"primaryStatistic": "mean", "latencyNs": {"mean": 2000} | latency}


@pytest.mark.parametrize(
    ("record", "field", "cause"),
    [
        (row(mean_us=9, min_us=1, max_us=5), "mean", "is above max"),
        (row(median_us=5, min_us=7, max_us=6), "min", "is above max"),
        (row(median_us=5, p95_us=4), "p50", "is above p95"),
        (bundle(timing=timing(confidence95=[2100, 1900])), "confidence95", "2100 is above 1900"),
        (bundle(timing=timing(confidence95=[1, 2])), "interval", "outside"),
        (
            bundle(sourceNative={"source": "s", "metrics": {"mean_ms": 2.0}}),
            "latencyNs.mean",
            "disagrees with sourceNative's mean_ms",
        ),
    ],
)
def test_figures_that_contradict_each_other_are_refused(project, record, field, cause):
    project.record("a.json", record)
    error = project.error()
    assert error["field"].endswith(field) and cause in error["message"]


def test_degenerate_samples(project):
    project.rows(row("spike", samples_us=[5] * 6), row("point", samples_us=[5]))
    site = project.build()
    runs = by_name(site.cohort)
    assert (runs["spike"]["interval"], runs["point"]["interval"]) == ([5000, 5000], None)
    html = site.page().html
    assert re.search(r'class="dots" d="M[\d.]+ 40h0(m0-5h0){5}"', html)
    assert not re.search(r"\b(nan|inf)\b", html, re.IGNORECASE)

    project.rows(row(samples_us=[]))
    assert project.error()["message"] == "the list of samples is empty"


def test_two_timers_are_two_cohorts_and_the_page_says_why(project):
    project.rows(row(timer="cuda_events"), row(timer="perf_counter"))
    site = project.build()
    assert sorted("host-timer" in codes(cohort) for cohort in site.cohorts) == [False, True]
    assert "different-protocol" in codes(site.kernel())
    assert re.search(r"differ in timer \((cuda_events|perf_counter| and ){3}\)", site.page().text)


def test_similar_hosts_stay_apart_until_an_alias_merges_them(project):
    project.rows(row("a", host="runner-a1"), row("b", 2, host="runner-b2"))
    site = project.build()
    assert (len(site.index["hardware"]), len(site.cohorts)) == (1, 2)
    assert "name (runner-a1 and runner-b2)" in site.page().text

    project.write("site.toml", '[hosts]\n"runner-a1" = "ci"\n"runner-b2" = "ci"')
    cohort = project.build().cohort
    assert (cohort["host"], [run["rank"] for run in cohort["runs"]]) == ("ci", [1, 2])


def test_dates_are_compared_as_moments(project):
    project.rows(row(observed_at="2026-01-02T00:30+09:00"), row(observed_at="2026-01-01T20:00Z"))
    (current,) = (run for run in project.build().runs if run["current"])
    assert current["observed_at"] == "2026-01-01T20:00:00Z"


def test_awkward_names_get_pages_of_their_own_and_move_no_other(project):
    names = ["Gemm", "gemm", "a/b", "a-b", "x" * 299 + "1", "x" * 299 + "2"]
    names += ["归一化", "..", "CON", "index", "grid", "_hidden"]
    rows = [row(name, kernel=name, hardware=name, host="h") for name in names]
    project.rows(*rows[1:])
    before = {listing["name"]: listing["url"] for listing in project.build().index["kernels"]}
    project.rows(*rows)
    site = project.build()
    after = {listing["name"]: listing["url"] for listing in site.index["kernels"]}

    assert before.items() < after.items() and after.keys() == {*names}
    assert all(f"<h1>{name}</h1>" in site.page(url).html for name, url in after.items())
    paths = list(tree(site.folder))
    assert len({path.lower() for path in paths}) == len(paths)
    parts = {part for path in paths for part in path.split("/")} - {".nojekyll", ".site-build"}
    assert all(re.fullmatch(r"(?!con\.)[a-z0-9][a-z0-9.-]{0,100}", part) for part in parts)


def test_a_name_that_looks_like_a_formula_stays_text_in_a_csv(project):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", 'a,"b"']
    project.rows(*(row(name) for name in names))
    with (project.build().folder / "runs.csv").open(encoding="utf-8", newline="") as file:
        written = {line["implementation"] for line in csv.DictReader(file)}
    assert written == {"'=1+1", "'+1", "'-1", "'@SUM(A1)", 'a,"b"'}


@pytest.mark.parametrize("url", ["javascript:alert(1)", " JavaScript:x", "data:text/html,x", "//x"])
def test_only_a_web_address_becomes_a_link(project, url):
    project.rows(row(source_url=url))
    site = project.build()
    assert site.run["source_url"] is None and "its code" not in site.page().text


def test_a_million_samples_all_count_and_the_page_stays_small(project):
    samples = list(range(1, 1_000_002))
    random.Random(0).shuffle(samples)
    project.rows(row(samples_ns=samples))
    site = project.build()
    assert (site.run["samples"], site.run["value"]) == (1_000_001, 500_001)
    assert max(map(len, tree(site.folder / "kernels").values())) < 50_000


def test_the_addresses_of_assets_change_with_their_content(project):
    def assets():
        page = project.build().page("index.html")
        return {url for url in page.values("href", "src", "data-search") if "static/" in url}

    project.rows(row())
    before = assets()
    project.rows(row(kernel="another"))
    project.write("static/search.js", "// ours")
    assert sorted(url.partition(".")[0] for url in assets() - before) == [
        "static/search",
        "static/search-index",
    ]
