from playwright.sync_api import expect


def drawn(chart):
    """Scrolls to a chart, and waits until Vega has drawn it."""
    chart.scroll_into_view_if_needed()
    expect(chart.locator("svg.marks")).to_be_visible()
    return chart


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach((found) => (found.open = true))")


def draw_all(page, most=12):
    unfold(page)
    return [drawn(chart) for chart in page.locator(".chart").all()[:most]]


def data_of(chart, marks):
    """What each mark on the screen stands for."""
    return chart.locator(marks).evaluate_all("(all) => all.map((mark) => mark.__data__.datum)")
