"""Typed words narrow a page as its menus do, and search knows the names that people use."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import Project, row

SXM, L40S, AMD = "NVIDIA H100 80GB HBM3", "NVIDIA L40S", "AMD MI355X"
COMPILED = "torch.compile (inductor)"


def _rows():
    for kernel in ("Conv Softmax Tanh", "Matmul", "Softmax"):
        setting = {"kernel": kernel, "baseline": "eager", "suite": "Bench"}
        for hardware, host, scale in ((SXM, "one", 0.5), (SXM, "two", None), (L40S, "three", 4)):
            yield row("eager", hardware=hardware, host=host, **setting)
            if scale:
                yield row(COMPILED, scale, hardware=hardware, host=host, **setting)
    yield row("eager", kernel="fused_moe", hardware=SXM, host="one")
    yield row("eager", kernel="MoE", hardware=AMD)
    for kernel in ("fused_linear_grpo_loss_sequence", "fused_linear_cross_entropy"):
        yield row("eager", kernel=kernel, hardware="NVIDIA A100-SXM4-80GB")
    for kernel, broken, sound in (("Sort", SXM, L40S), ("Scan", L40S, SXM)):
        yield row("naive", kernel=kernel, hardware=broken, host="four", status="timeout")
        yield row("naive", kernel=kernel, hardware=sound, host="four")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("filters"))
    project.rows(*_rows())
    return project.build()


def kernels(page):
    return page.locator("tbody td:first-child a[href*='kernels/']:visible")


def test_search_knows_what_people_call_things(site, open_page):
    page = open_page(site.folder / "methods.html")
    first = page.locator("#search-results span").first
    for query, name in {
        "h100 sxm": SXM,
        "l40s pcie": L40S,
        "fused linear ce": "fused_linear_cross_entropy",
        "moe": "MoE",
    }.items():
        page.fill("#search", query)
        expect(first).to_have_text(name)
    page.click("#gpu summary")
    page.get_by_role("button", name=SXM).click()
    page.fill("#search", "moe")
    expect(first).to_have_text("fused_moe")


def test_an_implementation_on_some_hardware_has_the_counts_of_the_rows_shown(site, open_page):
    page = open_page(site.folder / "methods.html")
    page.fill("#search", "torch compile l40s")
    page.keyboard.press("Enter")
    answer, softmax = page.locator(".answer"), page.locator(".kernels tbody tr").last
    expect(answer).to_contain_text("in 0 of 3 comparisons, and slower in 3.")
    expect(softmax.locator("td")).to_have_text(["Softmax", "0", "0", "1", *["4.0× slower"] * 2])
    expect(page.locator(".hosts tbody a[href*='.html#']")).to_have_text(["L40S"])

    page.fill("#filter", "matmul")
    expect(answer).to_contain_text("in 1 of 2 comparisons, and slower in 1.")
    expect(page.locator(".hosts")).to_be_hidden()
    page.fill("#filter", "")
    expect(answer).to_contain_text("in 3 of 6 comparisons, and slower in 3.")
    expect(softmax).to_contain_text("2.0× faster")


def test_an_implementations_failures_are_those_of_the_rows_shown(site, open_page):
    (path,) = site.folder.glob("implementations/naive-*.html")
    page = open_page(f"{path.as_uri()}?q=l40s")
    failures = page.get_by_role("link", name="failed on")
    expect(failures).to_have_text("failed on 1")
    page.fill("#filter", "sort l40s")
    expect(failures).to_be_hidden()


def test_hardware_typed_in_the_grid_is_hardware_chosen_there(site, open_page):
    grid = (site.folder / "hardware/grid.html").as_uri()
    for query in ("hardware=H100", "q=h100"):
        page = open_page(f"{grid}?only=failures&{query}")
        expect(page.locator("tbody td:visible")).to_have_text(["Sort", "✕1"])


def test_the_hardware_list_knows_generations(site, open_page):
    page = open_page(site.folder / "hardware/index.html")
    page.fill("#filter", "hopper")
    expect(page.locator("tbody td:first-child > a")).to_have_text(["H100 80GB HBM3"])


def test_a_hardware_pages_filter_keeps_to_where_it_ran_with_the_best_match_first(site, open_page):
    page = open_page(site.folder / site.hardware_url(SXM))
    page.fill("#filter", "torch compile")
    expect(page.locator(".result-set h2:visible")).to_have_text(["one"])
    expect(kernels(page)).to_have_text(["Conv Softmax Tanh", "Matmul", "Softmax"])
    page.fill("#filter", "softmax")
    expect(kernels(page)).to_have_text(["Softmax", "Conv Softmax Tanh"] * 2)
    expect(kernels(page).first).to_have_attribute("href", re.compile(r"\?gpu=nvidia-h100-80gb"))


def test_other_kernels_are_those_of_no_suite(site, open_page):
    page = open_page(site.folder / "index.html")
    page.get_by_role("link", name="Other kernels").click()
    expect(page.locator(".listing [role=status]")).to_have_text("6 of 9 match.")
