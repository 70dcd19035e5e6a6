"""Any pair can be compared, and only like is paired with like."""

import math
import shutil
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from site_builder.words import against, compared
from tests.browser.charts import chart_in, data_of, point_at
from tests.browser.tabs import check_width_and_axe
from tests.read.examples import liger, paired, table
from tests.support import Project, by_name, row

H100, L4 = "H100 PCIe", "L4"
# Of eager's time on each kernel: 6 wins, 2 ties and 8 losses.
SCALES = [0.25, 0.5, 0.5, 0.6, 0.7, 0.8, 1, 1.001, 1.2, 1.3, 1.4, 1.5, 1.65, 1.7, 2, 3]


def _rows():
    fast = {"hardware": f"NVIDIA {H100}", "baseline": "eager", "software": {"torch": "2.10"}}
    slow = {"hardware": f"NVIDIA {L4}", "software": {"torch": "2.9"}}
    for at, scale in enumerate(SCALES):
        yield row("eager", kernel=f"k{at}", **fast)
        yield row("triton", scale, kernel=f"k{at}", **fast)
    yield row("cutlass", 0.125, kernel="k0", **fast)
    yield row("cutlass", 1, kernel="k6", **fast)
    yield row("eager", kernel="hard", **fast)
    yield row("triton", kernel="hard", status="timeout", error="It hung.", **fast)
    yield row("eager", kernel="sized", parameters={"n": 1}, **fast)

    yield row("eager", 2, kernel="k0", **slow)
    yield row("eager", 8, kernel="k1", **slow)
    yield row("eager", 50, kernel="k2", timer="wall clock", **slow)
    yield row("eager", 50, kernel="sized", parameters={"n": 2}, **slow)
    yield row("eager", kernel="k3", status="resource_exceeded", **slow)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("pairs"))
    project.rows(*_rows())
    # The second is twice as fast in most rounds, though the two medians are equal.
    rounds = [*((2 * 2**n, 2**n) for n in range(10)), (1, 1024)]
    project.record("report.json", paired(rounds=rounds))
    fast, slow, light = liger()
    heavy = light | {"kernel_provider": "huggingface"} | {f"y_value_{p}": 16 for p in (20, 50, 80)}
    project.record("liger.csv", table([fast, slow, light, heavy]))
    return project.build()


@pytest.fixture
def compare(site, open_page):
    def open_one(options=None, **choice):
        address = f"{(site.folder / 'head-to-head.html').as_uri()}?{urlencode(choice)}"
        page = open_page(address, **options or {})
        expect(page.locator("#report .answer")).to_be_visible()
        return page

    return open_one


def choice_in(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def tally(section):
    return dict(
        zip(
            *(section.locator(tag).all_inner_texts() for tag in (".record dt", ".record dd")),
            strict=True,
        )
    )


def test_the_default_pair_matches_the_json(site, compare):
    page = compare()
    pairs = [
        (runs["triton"], runs["eager"])
        for runs in map(by_name, site.cohorts)
        if runs.get("triton", {}).get("speedup_interval")
    ]
    mean = math.prod(ours["speedup"] for ours, _ in pairs) ** (1 / len(SCALES))
    assert mean == pytest.approx(1, abs=0.02)
    time = page.locator("#report section")
    expect(time.locator(".answer")).to_have_text(
        "triton is level with eager, averaged over 16 of 17 kernels."
    )
    expect(time).to_contain_text("1 more tried only by eager")
    assert tally(time) == {
        "triton is faster on": "6",
        "No clear difference on": "2",
        "eager is faster on": "8",
        "triton failed on": "1",
    }
    expect(time.locator(".failures")).to_contain_text("timeout: It hung.")

    chart = chart_in(time, "versus")
    shown = sorted((point["y"], point["x"]) for point in data_of(chart))
    assert shown == [
        pytest.approx(pair, rel=1e-5)
        for pair in sorted((a["value"] / 1e3, b["value"] / 1e3) for a, b in pairs)
    ]
    expect(point_at(chart, title="k0")).to_have_text("k0triton25.01 µseager100.1 µs4.0× faster")

    time.get_by_role("button", name="Show the other 8").click()
    expect(time.locator(".ratios b")).to_have_text([compared(1 / scale) for scale in SCALES])
    time.get_by_role("link", name="k15").click()
    page.wait_for_url(f"**/{site.url('k15')}#{site.kernel('k15')['cohorts'][0]['id']}")


def test_the_pickers_keep_the_choice_in_the_address(compare):
    page = compare(a="triton", b="eager")
    heading = page.locator("#report .answer")
    page.get_by_role("button", name="Swap sides").click()
    expect(heading).to_contain_text("eager is")
    first = page.locator("#report section").first
    assert [*tally(first).values()] == ["8", "2", "6", "1"]
    # Neither of these is the baseline.
    page.select_option("[name=a]", "cutlass")
    expect(heading).to_contain_text("cutlass is 1.41× faster than triton")
    assert [*tally(first).values()] == ["1", "1", "0", "1"]
    assert choice_in(page).items() >= {"a": "cutlass", "b": "triton"}.items()
    page.reload()
    expect(heading).to_contain_text("cutlass is 1.41× faster than triton")
    page.get_by_label("One on two machines").check()
    expect(heading).to_contain_text(f"eager is 4.0× faster on {H100} than on {L4}")
    assert choice_in(page).keys() == {"a", "host", "host2"}


def test_across_hosts_only_like_is_paired_and_nothing_is_ranked(site, compare):
    ids = {model["name"].removeprefix("NVIDIA "): model["id"] for model in site.index["hardware"]}
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
    page = compare(phone, a="eager", host=ids[L4], host2=ids[H100])
    report = page.locator("#report")
    expect(report.locator(".answer")).to_contain_text(
        f"eager is 4.0× slower on {L4} than on {H100}"
    )
    expect(report.locator(".ratios td:first-child a")).to_have_text(["k0", "k1"])
    assert tally(report) == {f"{L4} failed on": "1"}
    for text in ("not a ranking", "2.9 against 2.10", "sizes are not recorded for 2 kernels"):
        expect(report).to_contain_text(text)
    report.get_by_text("Not paired").click()
    expect(report.get_by_role("listitem")).to_contain_text(f"1 kernel for {L4}")
    check_width_and_axe(page)
    point_at(chart_in(report, "versus"), touch=True, title="k1").get_by_role("link").tap()
    page.wait_for_url(f"**/{site.url('k1')}#*")


def test_paired_rounds_count_as_they_do_on_the_kernels_page(site, compare):
    (cohort,) = site.kernel("rmsnorm")["cohorts"]
    (reference,) = (run for run in cohort["runs"] if run["speedup"] == 1)
    (other,) = (run for run in cohort["runs"] if run is not reference)
    assert (other["value"], other["speedup"]) == (reference["value"], 2)
    page = compare(a=other["implementation"])
    expect(page.locator("#report .answer")).to_contain_text("2.0× faster")


def test_time_and_memory_are_counted_apart(compare):
    report = compare(a="liger", b="huggingface").locator("#report")
    expect(report.locator(".answer")).to_contain_text("liger is 3.0× faster than huggingface")
    report.get_by_text("liger uses 4.0× more memory than huggingface").click()
    assert tally(report.locator("section"))["liger is faster on"] == "1"
    expect(report.locator("details .record")).to_contain_text("huggingface uses less memory on1")


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """Where `sloppy` is right it is the fastest, but it seldom is."""
    project = Project(tmp_path_factory.mktemp("contest"))
    rows = []
    for at, scale in enumerate(SCALES):
        setting = {"kernel": f"k{at}", "suite": "ops", "baseline": "eager"}
        sloppy = {"scale": 0.1} if at < 3 else {"status": "incorrect_numerical"}
        careful = {"scale": scale} if at != 5 else {"status": "timeout"}
        rows += [row("eager", **setting), row("sloppy", **sloppy, **setting)]
        rows.append(row("careful", **careful, **setting))
    project.rows(*rows)
    return project.build()


def test_correctness_comes_before_speed(contest, open_page):
    page = open_page(f"{(contest.folder / 'head-to-head.html').as_uri()}?a=sloppy&b=careful")
    expect(page.locator("#report .answer")).to_have_text(
        "careful is correct on 15 of 16 kernels, and sloppy on 3. "
        "On the 3 that both passed, sloppy is 4.0× faster than careful."
    )
    check_width_and_axe(page)


def test_its_counts_and_its_mean_are_the_leaderboards(contest, open_page):
    (board,) = contest.json("leaderboard.json")["boards"]
    assert len(board["rows"]) == 2
    for score in board["rows"]:
        name = score["implementation"]
        page = open_page(f"{(contest.folder / 'head-to-head.html').as_uri()}?a={name}&b=eager")
        expect(page.locator("#report .answer")).to_contain_text(against(score["geomean"], "eager"))
        counts = {term: int(count) for term, count in tally(page.locator("#report")).items()}
        assert counts[f"{name} is faster on"] == score["clear_wins"]
        assert counts.pop(f"{name} failed on") == score["attempted"] - score["correct"]
        assert sum(counts.values()) == score["timed"]


def test_what_was_since_measured_with_other_software_is_counted_apart(project, open_page):
    old = {"software": {"torch": "2.9"}, "observed_at": "2026-01-01"}
    new = {"software": {"torch": "2.10"}, "observed_at": "2026-01-02"}
    project.rows(
        *(row("a", kernel=kernel, **old) for kernel in ("kept", "rerun")),
        *(row("b", scale, kernel=kernel, **old) for kernel, scale in (("kept", 2), ("rerun", 8))),
        *(row(name, kernel="rerun", **new) for name in "ab"),
    )
    page = open_page(f"{(project.build().folder / 'head-to-head.html').as_uri()}?a=a")
    page.select_option("[name=host]", label=f"{L4} (torch 2.9)")
    expect(page.locator("#report .answer")).to_contain_text("2.0× faster")
    expect(page.locator("#report summary")).to_contain_text("with older software a is 8.0× faster")


def test_a_stale_link_says_what_is_gone(compare):
    page = compare(a="triton", b="renamed", host="0123456789ab")
    expect(page.get_by_role("alert")).to_contain_text("“renamed” and the machine “0123456789ab”")
    expect(page.locator("#report .answer")).to_contain_text("triton is")


def test_data_that_is_missing_or_from_another_build_is_never_shown(site, project, open_page):
    project.rows(row("a"), row("b", 2))
    page_path = project.build().folder / "head-to-head.html"
    data = project.output / "head-to-head"
    shutil.copytree(site.folder / "head-to-head", data, dirs_exist_ok=True)
    page = open_page(page_path, allowed=["ERR_FILE_NOT_FOUND"])
    expect(page.get_by_role("alert")).to_contain_text("The site has been updated")
    shutil.rmtree(data)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Could not load")


def test_a_site_with_no_pair_says_so(project, open_page):
    project.rows(row())
    page = open_page(project.build().folder / "head-to-head.html")
    expect(page.locator("#report")).to_contain_text("nothing to compare yet")


def test_without_scripts_it_leads_to_the_standings(site, open_page):
    page = open_page(site.folder / "head-to-head.html", java_script_enabled=False)
    page.locator("main").get_by_role("link", name=H100).click()
    page.wait_for_url(f"**/{site.hardware_url('NVIDIA ' + H100)}")


def test_an_average_that_one_kernel_makes_says_so(project, open_page):
    def pair(scale, **fields):
        return [row("a", scale, **fields), row("b", **fields)]

    wide = [own for n in (1, 2) for own in pair(0.05, kernel="wide", parameters={"n": n})]
    project.rows(*wide, *(own for name in "xyz" for own in pair(1.25, kernel=name)))
    page = open_page(f"{(project.build().folder / 'head-to-head.html').as_uri()}?a=a&b=b")
    expect(page.locator("#report .answer")).to_have_text(
        "b is faster on 3 of 5 workloads, and a on 2. On average, though, a is 2.9× faster,"
        " or 1.25× slower without wide, which has 2 of the workloads."
    )


def test_long_sweeps_are_summed_up_by_kernel(project, open_page):
    for kernel, scale in (("up", 0.5), ("down", 1.25)):
        sizes = [{"kernel": kernel, "parameters": {"n": n}} for n in range(1, 7)]
        rows = [run for own in sizes for run in (row("a", scale, **own), row("b", **own))]
        project.rows(*rows, name=f"{kernel}.jsonl")
    page = open_page(f"{(project.build().folder / 'head-to-head.html').as_uri()}?a=a&b=b")
    expect(page.locator(".evidence tbody tr")).to_have_text(
        ["up 6 workloads2.0× faster", "down 6 workloads1.25× slower"]
    )
    page.get_by_text("Each workload", exact=True).click()
    expect(page.locator(".fold tbody tr").first).to_contain_text("50.0 µs")


def test_those_that_never_shared_a_machine_are_compared_on_correctness_alone(project, open_page):
    wrong = {"status": "incorrect_numerical"}
    project.rows(
        *(row("careful", 9, kernel=name, host=f"ours-{name}") for name in "xyz"),
        row("hasty", 1, kernel="x", host="theirs"),
        row("hasty", kernel="y", host="theirs", **wrong),
        # To be right on one machine does not make up for being wrong on another.
        row("hasty", kernel="z", host="theirs", **wrong),
        row("hasty", 1, kernel="z", host="yet another"),
    )
    page = open_page(project.build().folder / "head-to-head.html")
    expect(page.locator("#report .answer")).to_have_text(
        "careful is correct on 3 of 3 kernels, and hasty on 1."
        " Nothing shows that they shared a machine, so their speed is not compared."
    )
    expect(page.locator("#report")).not_to_contain_text("faster")
    page.get_by_label("One on two machines").check()
    expect(page.locator("select[name=host2]")).to_be_visible()


@pytest.mark.parametrize("settings", ["", "workload_detail = 2"])
def test_it_names_the_choice_that_decides_and_the_variants_left_out(project, open_page, settings):
    project.write("site.toml", settings)
    project.rows(
        *(
            row(name, time_us=n * time, parameters={"n": n, "dtype": dtype, "layout": layout})
            for n in range(1, 161)
            for layout in ("rows", "columns")
            for dtype, ours in (("fp16", 5), ("fp8", 40))
            for name, time in (("a", ours), ("b", 10), ("b (tiled)", 9))
        )
    )
    page = open_page(f"{(project.build().folder / 'head-to-head.html').as_uri()}?a=a&b=b")
    expect(page.locator("#report .warning")).to_have_text(
        [
            "It depends on dtype. a, on average: 2.0× faster for fp16 and 4.0× slower for fp8.",
            "Timed here too, and not counted: b (tiled).",
        ]
    )
