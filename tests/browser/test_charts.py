"""Marks are drawn and match the JSON, and tooltips say what they stand for."""

from datetime import date, timedelta
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.charts import RULES, chart_in, data_of, drawn, lines_of, point_at, unfold
from tests.read.examples import paired
from tests.support import Project, row

H100 = "NVIDIA H100 80GB HBM3"
BANDWIDTH_GBS, BF16_TFLOPS = 3350, 989
MODES = [f"torch.compile (inductor, max-autotune, {mode})" for mode in ("graphs", "no graphs")]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def _gemm():
    for n in (256, 1024, 4096):
        setting = {"kernel": "gemm", "hardware": H100, "parameters": {"n": n, "dtype": "bf16"}}
        setting |= {"flops": 2 * n**3, "bytes": 6 * n**2, "baseline": "block"}
        for name, time in (("warp", n / 2), ("block", 250 + n / 10)):
            samples = [round(time * (1 + (at * 37 % 100) / 1000), 2) for at in range(100)]
            yield row(name, samples_us=samples, **setting)
    yield row("naive", status="timeout", **setting)


def _nights():
    """A step at night 12, an upgrade at 6, a failure at 20 and a jump in the last."""
    for night in range(26):
        time = (100 if night < 12 else 125 if night < 25 else 190) + night % 3 / 10
        result = {"status": "timeout", "error": "It hung."} if night == 20 else {"time_us": time}
        yield row(
            "triton",
            kernel="nightly",
            revision=f"c{night:06}" + "f" * 33,
            observed_at=str(date(2026, 1, 1) + timedelta(night)),
            software={"torch": "2.9" if night < 6 else "2.10"},
            **result,
        )


def _puzzles():
    for at, scale in enumerate((0.4, 0.7, 1, 3, None)):
        setting = {"suite": "Puzzles", "kernel": f"puzzle {at}", "baseline": "reference"}
        yield row("reference", **setting)
        yield row("model", scale, **setting) if scale else row("model", status="failed", **setting)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("charts"))
    modes = (
        row(name, n * (at + 1), kernel="modes", parameters={"n": n})
        for n in (1, 20)
        for at, name in enumerate(MODES)
    )
    project.rows(*_gemm(), *_nights(), *_puzzles(), *modes)
    project.record("report.json", paired(rounds=[(20 + at, 10) for at in range(6)]))
    return project.build()


@pytest.fixture
def unfolded(site, open_page):
    def open_one(url, **options):
        page = open_page(site.folder / url, **options)
        unfold(page)
        return page

    return open_one


def microseconds(*nanoseconds, rel=1e-4):
    return pytest.approx([value / 1e3 for value in nanoseconds], rel=rel)


def ranked_runs(kernel):
    return {
        (run["implementation"], cohort["workload"]["parameters"]["n"]): run
        for cohort in kernel["cohorts"]
        for run in cohort["runs"]
        if run["rank"]
    }


def by_name_and_size(chart):
    return {(point["name"], point["x"]): point for point in data_of(chart)}


def test_distributions_of_raw_samples(site, unfolded):
    cohort = site.kernel("gemm")["cohorts"][0]
    block = unfolded(site.url("gemm")).locator(f"[id='{cohort['id']}']")
    in_order, quantiles = (data_of(chart_in(block, kind)) for kind in ("sequence", "cumulative"))
    for run in cohort["runs"]:
        name = run["implementation"]
        samples = [point["y"] for point in in_order if point["name"] == name]
        assert samples == microseconds(*run["sample_values"], rel=1e-3)
        expected = (run["quantiles"][label] for label in ("p50", "p95", "p99"))
        assert [p["x"] for p in quantiles if p["name"] == name] == microseconds(*expected)
    tooltip = point_at(chart_in(block, "sequence"), name="warp", x=1)
    expect(tooltip).to_have_text("warpsample 1128 µs")


def test_a_sweep_in_its_three_views(site, unfolded):
    page = unfolded(site.url("gemm"))
    runs = ranked_runs(site.kernel("gemm"))
    sweep = chart_in(page, "sweep")
    page.get_by_role("button", name="Against the best").click()
    relative = chart_in(page, "relative")
    expect(sweep).to_have_count(0)
    ratios = by_name_and_size(relative)
    page.get_by_role("button", name="Throughput").click()
    throughput = chart_in(page, "throughput")
    rates = by_name_and_size(throughput)
    assert [rule["y"] for rule in data_of(throughput, RULES) if "y" in rule] == [BF16_TFLOPS]
    expect(throughput).to_contain_text("bf16 peak, 989 TFLOP/s")
    page.get_by_role("button", name="Latency").click()
    times = by_name_and_size(sweep)
    assert times.keys() == ratios.keys() == rates.keys() == runs.keys()
    for key, run in runs.items():
        figures = [times[key][field] for field in ("y", "low", "high")]
        assert figures == microseconds(run["value"], *run["interval"])
        assert times[key]["leads"] == (run["rank"] == 1)
        best = min(other["value"] for (_, n), other in runs.items() if n == key[1])
        assert ratios[key]["y"] == pytest.approx(run["value"] / best, rel=1e-3)
        assert rates[key]["y"] == pytest.approx(run["flops"] / run["value"] / 1e3, rel=1e-4)
    expect(page.locator("figure", has=sweep).first.locator("li")).to_have_text(["block", "warp"])
    (change,) = data_of(sweep, RULES)
    assert 256 < change["x"] < 1024

    # Whichever point is hovered, the winner comes first, and the failure is there too.
    tooltip = point_at(sweep, name="warp", x=4096)
    expect(tooltip).to_contain_text("n = 4,096")
    assert lines_of(tooltip) == [
        ["block", "692.3 µs", ""],
        ["warp", "2.149 ms", "3.10×"],
        ["naive", "timeout", ""],
    ]
    page.mouse.move(0, 0)
    expect(tooltip).to_be_hidden()


def test_on_a_phone_names_are_whole_and_a_tap_shows_the_tooltip(site, unfolded):
    page = unfolded(site.url("modes"), **PHONE)
    sweep = chart_in(page, "sweep")
    key = page.locator(".chart-key").first
    assert key.locator("li").all_inner_texts() == MODES
    assert key.evaluate("(key) => key.scrollWidth <= key.clientWidth")
    tooltip = point_at(sweep, touch=True, name=MODES[1], x=20)
    assert lines_of(tooltip) == [[MODES[0], "2.001 ms", ""], [MODES[1], "4.002 ms", "2.00×"]]
    box = tooltip.bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 360
    key.tap()
    expect(tooltip).to_be_hidden()


def test_one_tap_moves_the_tooltip_to_a_second_chart(site, unfolded):
    page = unfolded(site.url("gemm"), **PHONE)
    point_at(chart_in(page, "sweep"), touch=True, name="warp", x=1024)
    tooltip = point_at(chart_in(page, "roofline"), touch=True, name="block")
    expect(page.locator("[data-chart=roofline]")).to_be_focused()
    expect(tooltip).to_be_visible()
    expect(tooltip).to_contain_text("intensity")


def test_a_chart_is_saved_with_its_title_and_its_key(site, open_page):
    page = open_page(site.folder / site.url("modes"))
    chart_in(page, "sweep")
    saved = {}
    for kind in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {kind}").click()
        saved[download.value.suggested_filename] = download.value.path().read_bytes()
    assert saved["modes-sweep.png"].startswith(b"\x89PNG")
    texts = list(ElementTree.fromstring(saved["modes-sweep.svg"]).itertext())
    assert {"modes", "Each implementation as n grows", *MODES} <= {*texts} and any(
        "L4 · " in text for text in texts
    )


def test_history(site, open_page):
    kernel = site.kernel("nightly")
    (timeline,) = kernel["timelines"]
    runs = {run["id"]: run for cohort in kernel["cohorts"] for run in cohort["runs"]}
    values = [runs[run_id]["value"] for run_id in timeline["runs"]]
    page = open_page(f"{(site.folder / site.url('nightly')).as_uri()}#{timeline['id']}")
    panel = page.locator(".timeline:target")
    expect(panel).to_be_in_viewport()
    expect(panel.locator(".tag")).to_have_text(
        [
            "1.25× slower at c000012. When last timed, 1.90× slower than before it",
            "1.52× slower at c000025, too few reruns to be sure",
        ]
    )
    chart = drawn(panel.locator(".chart"))
    upgrade, *passed, failure = data_of(chart)
    assert (upgrade["x"], failure["x"]) == (6, 20)
    assert [point["y"] for point in passed] == microseconds(*filter(None, values))
    rules = data_of(chart, RULES)
    steps = [(rule["x"], rule["tone"]) for rule in rules if "text" in rule]
    assert steps == [(11.5, "worse"), (24.5, "unconfirmed")]
    levels = [rule["y"] for rule in rules if "end" in rule]
    assert levels == microseconds(*(level["value"] for level in timeline["levels"]))
    for night, texts in {
        12: ["c000012", "125 µs", "1.25× slower", "2026-01-13"],
        6: ["torch 2.9 → 2.10"],
        20: ["no result", "timeout: It hung."],
    }.items():
        tooltip = point_at(chart, x=night)
        for text in texts:
            expect(tooltip).to_contain_text(text)


def test_the_range_menus_follow_all_on_a_short_history(site, open_page):
    (timeline,) = site.kernel("nightly")["timelines"]
    url = (site.folder / site.url("nightly")).as_uri()
    page = open_page(f"{url}?sittings=5-9#{timeline['id']}")
    expect(page.locator(".range select").first).to_have_value("5")
    page.get_by_role("button", name="All").click()
    expect(page.locator(".range select").first).to_have_value("1")
    expect(page.locator(".range select").last).to_have_value("26")


def test_paired_rounds(site, unfolded):
    points = data_of(chart_in(unfolded(site.url("rmsnorm")), "paired"))
    ratios = site.kernel("rmsnorm")["cohorts"][0]["paired"]["ratios"]
    assert [point["y"] for point in points] == pytest.approx(ratios)


def _on_the_roofline(runs):
    places = sorted((r["flops"] / r["bytes"], r["flops"] / r["value"] / 1e3) for r in runs)
    return [pytest.approx(place, rel=1e-4) for place in places]


def test_a_kernels_roofline_leads_to_its_runs(site, unfolded):
    page = unfolded(site.url("gemm"))
    runs = ranked_runs(site.kernel("gemm"))
    chart = chart_in(page, "roofline")
    assert sorted((p["x"], p["y"]) for p in data_of(chart)) == _on_the_roofline(runs.values())
    slope, flat = data_of(chart, RULES)
    assert slope["y"] / slope["x"] == pytest.approx(BANDWIDTH_GBS / 1e3)
    assert (slope["end"], slope["top"]) == pytest.approx((flat["x"], BF16_TFLOPS))
    best = runs["block", 4096]
    tooltip = point_at(chart, link=f"#{best['id']}")
    expect(tooltip).to_contain_text(f"{best['peak_share']:.0%} of bf16 compute")
    page.mouse.down()
    page.mouse.up()
    page.wait_for_url(f"**#{best['id']}")


def test_a_hardware_pages_roofline_and_speed_ups(site, unfolded):
    page = unfolded(site.hardware_url(H100))
    runs = ranked_runs(site.kernel("gemm"))
    places = sorted((point["x"], point["y"]) for point in data_of(chart_in(page, "roofline")))
    assert places == _on_the_roofline(run for run in runs.values() if run["rank"] == 1)

    chart = chart_in(page, "speedups")
    expect(chart.locator(".mark-line.role-mark path")).to_have_count(1)
    _, *steps = chart.evaluate("(chart) => chart.view.data('rows')")
    speedups = sorted(run["speedup"] for (name, _), run in runs.items() if name == "warp")
    assert [step["x"] for step in steps] == pytest.approx(speedups, rel=1e-4)
    assert [step["y"] for step in steps] == pytest.approx([2 / 3, 1 / 3, 0])
    chart.locator(RULES).hover(force=True)
    expect(page.get_by_role("tooltip")).to_have_text("Fasterwarp33.3%1 of 3 workloads")


def test_a_leaderboards_curve_passes_through_its_fast_p(site, unfolded):
    (board,) = (b for b in site.json("leaderboard.json")["boards"] if b["suite"] == "Puzzles")
    (model,) = (entry for entry in board["rows"] if entry["implementation"] == "model")
    chart = chart_in(unfolded("leaderboard.html").locator("main"), "speedups")
    steps = chart.evaluate("(chart) => chart.view.data('rows')")
    for p, share in model["fast_p"].items():
        reached = [step["y"] for step in steps if step["x"] <= float(p)]
        assert (reached or [steps[0]["y"]])[-1] == pytest.approx(share)
    assert steps[0]["y"] == 0.8


def test_vega_loads_only_when_a_chart_is_about_to_be_seen(site, open_page):
    page = open_page(site.folder / site.url("modes"), viewport={"width": 900, "height": 200})
    page.wait_for_load_state("networkidle")
    assert page.evaluate("typeof vega") == "undefined"
    chart_in(page, "sweep")
