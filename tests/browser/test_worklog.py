"""The worklog's fold on a kernel's page."""

import pytest
from playwright.sync_api import expect

from tests.browser.charts import chart_in, data_of, point_at
from tests.browser.tabs import check_width_and_axe
from tests.support import row

SUBJECTS = ["Naive", "<img src=x onerror=alert(1)>'\"", "Pack"]


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_it_draws_each_revision_and_keeps_its_subject_as_text(project, open_page, width, scheme):
    project.rows(
        *(
            row("ours", scale, revision=f"r{n}", subject=SUBJECTS[n], parameters={"n": size})
            | {"observed_at": f"2026-01-0{n + 1}T00:00:00Z", "correct": (n, size) != (1, 1)}
            for n, scale in enumerate([300, 2, 1])
            for size in (1, 2)
        )
    )
    site = project.build()
    look = {"viewport": {"width": width, "height": 800}, "color_scheme": scheme}
    page = open_page(site.folder / site.url(), **look)
    fold = page.locator(".worklog")
    fold.locator("summary").click()
    chart = chart_in(fold, "dots")
    assert [dot["doubted"] for dot in data_of(chart)] == [False, True, False]
    check_width_and_axe(page)
    tooltip = point_at(chart, row=1)
    expect(tooltip).to_contain_text(SUBJECTS[1])
    expect(tooltip).to_contain_text("200 µs · 150× faster · wrong at n=1")
    expect(page.locator("main img")).to_have_count(0)
