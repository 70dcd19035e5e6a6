"""The changes page's filters, the charts that it links to, and the keyboard on charts."""

import re

import pytest
from playwright.sync_api import expect

from tests.analysis.test_what_became_of_changes import history
from tests.browser.tabs import check_width_and_axe
from tests.support import Project, row


@pytest.fixture(scope="module")
def tracked(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("changes"))
    project.write("site.toml", 'repository = "https://example.org/o/r"')
    project.rows(
        *history([1] * 30 + [2] * 30, kernel="gemm"),
        *history([1] * 10 + [1.5] * 10 + [1] * 40, kernel="scan", hardware="T4"),
        *(
            row(k, s, kernel="ops", suite="ops", parameters={"n": n}, baseline="c")
            for n in (1, 2)
            for k, s in (("a", 0.5), ("b", 2), ("c", 1))
        ),
    )
    return project.build()


def test_filters_live_in_the_address(tracked, open_page):
    page = open_page(tracked.folder / "changes.html")
    stories = page.locator(".story")
    check_width_and_axe(page)
    page.select_option("[name=direction]", "worse")
    page.select_option("[name=status]", "recovered")
    expect(stories).to_have_text([re.compile("scan got 1.50× slower")])
    page.go_back()
    expect(stories).to_have_count(2)
    page.goto(f"{(tracked.folder / 'changes.html').as_uri()}?kernel=matmul")
    expect(stories).to_have_text([re.compile("gemm got")])


def test_counts_and_filters_agree(project, open_page):
    project.write("site.toml", 'baseline = ["eager"]')
    step = [1] * 8 + [1.5] * 16
    project.rows(
        *history([1] * 8 + [1.5] * 8 + [3] * 8, kernel="twice"),
        *history(step, kernel="twice", implementation="eager"),
        *history(step, kernel="mixed", parameters={"n": 1}),
        *history([1 / scale for scale in step], kernel="mixed", parameters={"n": 2}),
    )
    page = open_page(project.build().folder / "changes.html")
    expect(page.locator(".answer")).to_contain_text("2 benchmarks are slower now.")
    page.select_option("[name=status]", "open")
    expect(page.locator("#narrowed")).to_have_text("3 changes in 2 benchmarks, and 1 of baselines.")
    page.go_back()
    page.select_option("[name=direction]", "better")
    expect(page.locator(".story")).to_have_text(["a mixed got 1.50× faster on 1 of 2 workloads"])
    page.fill("[name=kernel]", "mixed")
    expect(page.locator(".regressions tbody tr:visible")).to_have_text([re.compile("a mixed")])


def test_a_point_of_the_trend_tells_its_commit_and_leads_to_it(project, open_page):
    tagging = """[[source]]\npath = '(?P<tag>v\\d+)'"""
    project.write("site.toml", f'repository = "https://example.org/o/r"\n{tagging}')
    for n, night in enumerate(history([1] * 8 + [1.5] * 8)):
        project.rows(night | {"subject": f"Edit {n}"}, name=f"v{n}.jsonl")
    page = open_page(project.build().folder / "changes.html")
    expect(page.locator(".trend text")).to_contain_text(["1.20× slower", "start"])
    expect(page.locator(".event h3")).to_have_text("r8 v8 Edit 8")
    page.locator(".trend a").last.press("ArrowLeft")
    expect(page.locator(".trend figcaption")).to_contain_text("1.50× slower · r14 v14 · Edit 14")
    expect(page.locator(":focus")).to_have_attribute("href", "https://example.org/o/r/commit/r14")


def test_a_link_singles_out_its_change_and_the_chart_narrows_and_leads_to_the_commits(
    tracked, open_page
):
    page = open_page(tracked.folder / "changes.html")
    points = page.locator(".timeline .mark-symbol.role-mark path")
    # What is still slower is by the newest sittings, so its link must not crop them out.
    page.locator("#open td + td a").first.click()
    expect(points).to_have_count(60)
    page.go_back()
    page.locator("a.story", has_text="gemm").first.click()
    expect(points).to_have_count(32)
    page.get_by_role("button", name="All").click()
    expect(points).to_have_count(60)
    expect(page.get_by_label("From rerun")).to_have_value("1")
    page.get_by_label("From rerun").select_option("51")
    expect(points).to_have_count(10)
    page.go_back()
    expect(points).to_have_count(60)
    expect(page.locator(".timeline a.tag")).to_have_attribute(
        "href", re.compile("compare/r29...r30")
    )


def test_distributions_have_their_quantiles_side_by_side_and_take_the_keyboard(site, open_page):
    page = open_page(site.folder / site.url("scan"))
    page.locator(".panel-links a").last.click()
    cohort = page.locator(".cohort:has(:target)")
    cohort.locator("details.scripted").evaluate("fold => fold.open = true")
    expect(cohort.locator(".quantiles tr")).to_have_text(
        [re.compile("p50p95p99"), re.compile("block"), re.compile("warp")]
    )
    cohort.locator(".chart").first.scroll_into_view_if_needed()
    cohort.locator(".chart[tabindex]").first.press("ArrowRight")
    expect(page.get_by_role("tooltip")).to_contain_text(re.compile(r"p5|sample"))


def test_a_board_sorts_by_any_column(tracked, open_page):
    page = open_page(tracked.folder / "leaderboard.html")
    names = page.locator(".scores").first.locator("tbody th")
    expect(names).to_have_text([re.compile("a"), re.compile("b")])
    for _ in range(2):
        page.locator("[data-sort=geometric-mean] button").first.click()
    expect(names).to_have_text([re.compile("b"), re.compile("a")])
