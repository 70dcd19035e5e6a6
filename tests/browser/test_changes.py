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


def test_filters_and_two_revisions_live_in_the_address(tracked, open_page):
    page = open_page(tracked.folder / "changes.html")
    stories = page.locator(".story")
    check_width_and_axe(page)
    page.select_option("[name=direction]", "worse")
    page.select_option("[name=status]", "recovered")
    expect(stories).to_have_text([re.compile("scan got 1.50× slower")])
    page.go_back()
    expect(stories).to_have_count(2)
    for query, text in (("from=r15&to=r25", "1.50× faster"), ("kernel=matmul", "gemm got")):
        page.goto(f"{(tracked.folder / 'changes.html').as_uri()}?{query}")
        expect(stories).to_have_text([re.compile(text)])
    page.fill("[name=from]", "nowhere")
    expect(page.locator("#narrowed")).to_contain_text("Left out: “nowhere”")


def test_a_link_singles_out_its_change_and_the_chart_narrows_and_leads_to_the_commits(
    tracked, open_page
):
    page = open_page(tracked.folder / "changes.html")
    points = page.locator(".timeline .mark-symbol.role-mark path")
    # What is still slower is by the newest sittings, so its link must not crop them out.
    page.locator("#open a").first.click()
    expect(points).to_have_count(60)
    page.go_back()
    page.locator("a.story", has_text="between r29 and r30").first.click()
    expect(points).to_have_count(32)
    page.get_by_role("button", name="All").click()
    expect(points).to_have_count(60)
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
        [re.compile("p50p95p99"), re.compile("warp"), re.compile("block")]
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
