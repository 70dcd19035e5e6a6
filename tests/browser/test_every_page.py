"""What holds on each type of page."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.charts import draw_all
from tests.browser.tabs import Tabs, check_width_and_axe
from tests.crawl import hosted

PAGES = [
    *("index.html", "methods.html", "left-out.html", "404.html", "pages/about.html"),
    *("leaderboard.html", "changes.html", "head-to-head.html"),
    *("kernels/index.html", "kernels/scan-*.html", "kernels/matmul-*.html", "kernels/rms*.html"),
    *("hardware/index.html", "hardware/grid.html", "hardware/nvidia-h100-*.html"),
    *("implementations/index.html", "implementations/compiled-*.html"),
]
LOOKS = {
    "wide and light": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"},
    "narrow and dark": {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"},
}


@pytest.fixture(scope="module", params=LOOKS)
def visit(request, browser, site):
    """One tab for each look, since a new one compiles Vega again. One is served, one is on disk."""
    with hosted(site.folder) as address, Tabs(browser) as tabs:
        root = address if request.param == "wide and light" else f"{site.folder.as_uri()}/"
        page = tabs.blank(root, **LOOKS[request.param])

        @contextmanager
        def visiting(path):
            page.goto(root + path.relative_to(site.folder).as_posix())
            yield page
            tabs.check()

        yield visiting


@pytest.mark.parametrize("pattern", PAGES)
def test_it_keeps_its_policy_fits_the_screen_and_passes_axe(site, visit, pattern):
    (path,) = site.folder.glob(pattern)
    with visit(path) as page:
        policy = page.locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")
        assert policy.startswith("default-src 'self'") and "unsafe" not in policy
        draw_all(page)
        check_width_and_axe(page)


def test_without_scripts_the_evidence_is_all_there(site, open_page):
    page = open_page(site.folder / site.url("scan"), java_script_enabled=False)
    expect(page.locator("#panel .density").first).to_be_in_viewport()
    for summary in page.locator(".fold:not(.scripted) > summary").all():
        summary.click()
    for cohort in site.kernel("scan")["cohorts"]:
        expect(page.get_by_text(cohort["verdict"]["text"])).to_be_visible()
        for summary in page.locator(f"[id='{cohort['id']}']:not([open]) > summary").all():
            summary.click()
        for run in (run for run in cohort["runs"] if run["rank"]):
            cells = page.locator(f"[id='{run['id']}']")
            assert float(
                cells.locator("td").nth(2).inner_text().removesuffix(" µs")
            ) == pytest.approx(run["value"] / 1e3, rel=5e-3)
            expect(cells.locator("svg .density")).to_be_visible()
            assert cells.locator("svg .interval").bounding_box()["width"] > 0
    expect(page.locator(".evidence").get_by_text("It hung.")).to_be_visible()
    expect(page.locator("a[href$='#unknown-software']")).to_be_visible()
    expect(page.locator(".chart:visible, input:visible, select:visible")).to_have_count(0)
