"""The masthead."""

from playwright.sync_api import expect

from tests.browser.tabs import check_width_and_axe
from tests.support import row


def test_the_navigation_is_one_line_on_a_phone_and_reaches_every_page(site, open_page):
    page = open_page(site.folder / "methods.html", viewport={"width": 360, "height": 740})
    in_view = page.locator(".masthead nav > a, .masthead nav summary")
    expect(in_view).to_have_text(["Kernels", "Hardware", "Leaderboards", "Changes", "More"])
    assert len({item.bounding_box()["y"] for item in in_view.all()}) == 1
    in_view.last.click()
    more = page.locator(".masthead nav details a:visible")
    expect(more).to_have_text(["Head to head", "Implementations", "Methods", "About"])
    check_width_and_axe(page)
    page.keyboard.press("Escape")
    expect(more).to_have_count(0)


def test_a_site_with_one_gpu_offers_no_choice_of_gpu(project, open_page):
    project.rows(row())
    page = open_page(project.build().folder / "index.html")
    expect(page.locator("#search")).to_be_visible()
    expect(page.locator("#gpu")).to_have_count(0)
