"""The marks in a kernel's panel, measured where the browser draws them."""

import pytest

from tests.support import row


def middles(locator):
    return [box["x"] + box["width"] / 2 for box in (one.bounding_box() for one in locator.all())]


def test_bars_lie_where_their_axis_says(project, open_page):
    project.rows(*(row(str(scale), scale) for scale in (1, 10, 100)))
    site = project.build()
    assert "µs, log scale · lower is better" in site.page().text
    page = open_page(site.folder / site.url())
    ticks = page.locator(".scale text")
    at = dict(zip(ticks.all_text_contents(), middles(ticks), strict=True))
    expected = [at[label] for label in ("100", "1,000", "10,000")]
    assert middles(page.locator("#panel .value")) == pytest.approx(expected, abs=1)


def test_an_outlier_does_not_squash_the_interval(samples_site, open_page):
    page = open_page(samples_site.folder / samples_site.url("LogSoftmax"))
    mark = page.locator("#panel .mark")
    interval = mark.locator(".interval").evaluate("(line) => line.getBBox().width")
    assert interval > mark.bounding_box()["width"] / 5
