"""Markup in every text field of every format is shown letter for letter, and does nothing."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.charts import POINTS, chart_in, draw_all, point_at, unfold
from tests.read.examples import EXAMPLES, file_of
from tests.support import Project, row

MARKUP = "\"'></script><img src=x onerror=alert(1)>&amp;{{7*7}}"
SHOWN = "<img src=x onerror=alert(1)>&amp;{{7*7}}"
NAME = """gemm<half,128> & "x" it's </script><img src=x>"""
_FIGURE = re.compile("<figure.*?</figure>", re.DOTALL)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Every format at once, each in a folder of its own."""
    project = Project(tmp_path_factory.mktemp("markup"))
    folder = MARKUP.replace("/", "")
    for at, example in enumerate(EXAMPLES):
        content = example.content(lambda word: word + MARKUP)
        project.record(f"{at}/{folder}/{example.file}", content)
    rules = (f'[[source]]\nmatch = "**/{e.file}"\n{e.rule}' for e in EXAMPLES if e.rule)
    project.write("site.toml", "".join(rules))
    project.record(f"{folder}.json", {MARKUP: 1})
    return project.build("--keep-going")


@pytest.mark.parametrize("example", EXAMPLES, ids=file_of)
def test_each_format_is_shown_letter_for_letter(site, example):
    folder = f"{EXAMPLES.index(example)}/"
    kernels = [
        kernel
        for kernel in site.kernels
        for cohort in kernel["cohorts"]
        for run in cohort["runs"]
        if any(source["file"].startswith(folder) for source in run["sources"])
    ]
    assert len(kernels) >= len(example.values)
    assert SHOWN in site.page(site.url(kernels[0])).text


def test_no_page_holds_an_element_of_the_input(site):
    for path in site.folder.rglob("*.html"):
        elements = site.page(path.relative_to(site.folder)).elements
        assert not [tag for tag, found in elements if tag == "img" or "onerror" in found], path


def test_no_script_makes_an_element_of_the_input(site, open_page):
    page = open_page(site.folder / "index.html")
    page.fill("#search", "onerror")
    expect(page.locator("#search-results")).to_contain_text("\"'><")
    assert page.locator("img").count() == 0
    # The pages of a folder share their scripts, so its index and its largest stand for all.
    paths = sorted(site.folder.rglob("*.html"), key=lambda path: path.stat().st_size)
    largest = {path.parent: path for path in paths}
    lists = [p for p in paths if p.parent == site.folder or p.stem in ("index", "grid")]
    for path in {*lists, *largest.values()}:
        if path.name not in ("404.html", "methods.html"):
            page.goto(path.as_uri())
            assert page.locator("img, [onerror]").count() == 0, path


def test_no_chart_holds_an_element_of_the_input(site, open_page):
    """Every figure is moved to one page, so that Vega loads once."""
    pages = (path.read_text("utf-8") for path in sorted(site.folder.rglob("*.html")))
    figures = "".join(dict.fromkeys(figure for html in pages for figure in _FIGURE.findall(html)))
    assert "onerror" in figures
    gallery = site.folder / "gallery.htm"
    gallery.write_text(
        site.page("head-to-head.html").html.replace("</main>", f"{figures}</main>"), "utf-8"
    )
    page = open_page(gallery)
    expect(page.locator("#report")).to_contain_text(SHOWN)
    for chart in draw_all(page, most=None):
        chart.hover()
        assert page.locator("img, [onerror]").count() == 0


def test_in_titles_tables_keys_tooltips_and_search(project, open_page):
    shared = {"kernel": NAME, "hardware": "NVIDIA H100 PCIe", "flops": 1e9, "bytes": 1e6}
    project.rows(
        *(
            row(
                name,
                scale,
                parameters={NAME: n, "dtype": "bf16"},
                revision=f"{day}{NAME}",
                observed_at=f"2026-01-0{day}",
                **shared,
            )
            for name, scale in ((NAME, 1), ("other", 2))
            for n in (1, 2)
            for day in (1, 2)
        )
    )
    site = project.build()
    page = open_page(site.folder / site.url())
    unfold(page)
    expect(page).to_have_title(f"{NAME} · Kernel benchmarks")
    expect(page.locator("td.name").first).to_contain_text(NAME)
    for kind in ("sweep", "sequence", "roofline", "history"):
        chart_in(page, kind).locator(POINTS).first.hover(force=True)
        expect(page.get_by_role("tooltip")).to_contain_text(NAME)
        assert page.locator("img").count() == 0
    expect(chart_in(page, "sweep")).to_contain_text("gemm<half,128>")
    expect(chart_in(page, "history")).to_contain_text("1gemm<half")
    expect(page.locator(".chart-key li").first).to_have_text(NAME)
    page.fill("#search", "gemm half")
    expect(page.locator("#search-results span").first).to_have_text(NAME)

    page.goto(f"{(site.folder / 'head-to-head.html').as_uri()}?b=other&a={SHOWN}")
    expect(page.get_by_role("alert")).to_contain_text("<img src=x")
    expect(page.locator("#report .answer")).to_contain_text(f"{NAME} is 2.0× faster")
    expect(point_at(chart_in(page, "versus"))).to_contain_text(NAME)
    assert page.locator("img").count() == 0
