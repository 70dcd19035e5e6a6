"""Marks are drawn, and match the JSON."""

import pytest
from playwright.sync_api import expect

from tests.browser.charts import data_of, draw_all, drawn, unfold
from tests.support import by_name

POINTS = ".mark-symbol.role-mark path"


@pytest.fixture
def chart(site, open_page):
    def find(url, kind):
        page = open_page(site.folder / url)
        unfold(page)
        return drawn(page.locator(f"[data-chart={kind}]").first)

    return find


def microseconds(*nanoseconds):
    return pytest.approx([value / 1e3 for value in nanoseconds], rel=1e-4)


def test_range_plot(site, chart):
    runs = by_name(site.kernel("Matmul")["cohorts"][0])
    points = data_of(chart(site.url("Matmul"), "range"), POINTS)
    assert len(points) == len(runs) == 2
    for point in points:
        run = runs[point["name"]]
        shown = [point[key] for key in ("value", "low", "high", "minimum", "maximum")]
        assert shown == microseconds(run["value"], *run["interval"], run["minimum"], run["maximum"])


def test_distributions_of_raw_samples(site, chart):
    runs = site.kernel("scan")["cohorts"][0]["runs"]
    in_order = data_of(chart(site.url("scan"), "sequence"), POINTS)
    quantiles = data_of(chart(site.url("scan"), "cumulative"), POINTS)
    for run in runs:
        name = run["implementation"]
        assert [p["y"] for p in in_order if p["name"] == name] == microseconds(
            *run["sample_values"]
        )
        expected = (run["quantiles"][label] for label in ("p50", "p95", "p99"))
        assert [p["x"] for p in quantiles if p["name"] == name] == microseconds(*expected)
    bins = data_of(chart(site.url("scan"), "histogram"), ".mark-rect.role-mark path")
    assert sum(found["samples"] for found in bins) == runs[0]["samples"]


def test_sweep(site, chart):
    sweep = chart(site.url("scan"), "sweep")
    shown = {(point["name"], point["x"]): point for point in data_of(sweep, POINTS)}
    for cohort in site.kernel("scan")["cohorts"]:
        for run in (run for run in cohort["runs"] if run["rank"]):
            point = shown.pop((run["implementation"], cohort["workload"]["parameters"]["n"]))
            figures = [point["y"], point["low"], point["high"]]
            assert figures == microseconds(run["value"], *run["interval"])
            assert point["leads"] == (run["rank"] == 1)
    assert shown == {}
    legend = sweep.locator(".role-legend-label text").all_text_contents()
    assert set(legend) == {point["name"] for point in data_of(sweep, POINTS)}
    (change,) = data_of(sweep, ".mark-rule.role-mark line")
    assert 256 < change["x"] < 1024


def test_history(site, chart):
    runs = [r for r in site.kernel("scan")["cohorts"][-1]["runs"] if r["implementation"] == "warp"]
    points = data_of(chart(site.url("scan"), "history"), POINTS)
    assert [point["y"] for point in points] == microseconds(runs[1]["value"], runs[0]["value"])


def test_paired_rounds(site, chart):
    points = data_of(chart(site.url("rmsnorm"), "paired"), POINTS)
    ratios = site.kernel("rmsnorm")["cohorts"][0]["paired"]["ratios"]
    assert [point["y"] for point in points] == pytest.approx(ratios)


def test_share_of_kernels_that_beat_the_baseline(site, chart):
    profile = chart(site.hardware_url("NVIDIA H100 PCIe"), "profile")
    expect(profile.locator(".mark-line.role-mark path")).to_have_count(1)
    steps = profile.evaluate("(chart) => chart.view.data('rows')")
    assert [step["share"] for step in steps] == [1, 0.75, 0.5, 0.25]
    expected = [200 / time for time in (240, 190, 140, 90)]
    assert [step["x"] for step in steps] == pytest.approx(expected, rel=1e-4)


def test_vega_loads_only_when_a_chart_is_about_to_be_seen(site, open_page):
    page = open_page(site.folder / site.url("Matmul"), viewport={"width": 900, "height": 250})
    page.wait_for_load_state("networkidle")
    assert page.evaluate("typeof vega") == "undefined"
    assert draw_all(page)
