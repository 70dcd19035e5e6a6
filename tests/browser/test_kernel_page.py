"""The controls of a kernel's page, and the reader's GPU."""

from itertools import product

import pytest
from playwright.sync_api import expect

from tests.read.examples import liger, table
from tests.support import Project, row

GPUS = {"NVIDIA A100 PCIe": 2, "NVIDIA H100 PCIe": 1, "Tesla T4": 9}
SCALES = {"eager": 2, "a rather long name for a fused kernel": 1}


def _rows():
    for gpu, slowness in GPUS.items():
        for name, scale in SCALES.items():
            yield row(name, scale * slowness, kernel="plain", hardware=gpu)
    yield from (row(kernel="long", parameters={"n": n}) for n in range(100, 400))


def _liger_table():
    """Liger-Kernel's format has both times and memory."""
    cases = (("backward", "ms", 0.3), ("forward", "ms", 0.1), ("forward", "MB", 1))
    for gpu, (way, unit, value), name, n in product(GPUS, cases, SCALES, (1, 2, 4)):
        middle = round(value * n * SCALES[name] * GPUS[gpu], 6)
        yield liger()[0] | {
            "kernel_name": "softmax",
            "kernel_provider": name,
            "gpu_name": gpu,
            "kernel_operation_mode": way,
            "metric_unit": unit,
            "x_value": n,
            "y_value_20": middle,
            "y_value_50": middle,
            "y_value_80": middle,
        }


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("lab"))
    project.rows(*_rows())
    project.record("liger.csv", table(list(_liger_table())))
    return project.build()


@pytest.fixture
def visit(lab, open_page):
    return lambda kernel, query="", **options: open_page(
        (lab.folder / lab.url(kernel)).as_uri() + query, **options
    )


def headings(page):
    return page.locator(".matrix .heading:visible")


def test_controls_choose_one_panel_and_the_address_keeps_the_choice(visit):
    page = visit("softmax")
    page.get_by_label("mode").select_option("backward")
    page.locator("#choices").get_by_label("Hardware").select_option(label="NVIDIA H100 PCIe")
    for _ in ("as chosen", "reloaded"):
        expect(page.locator(".panel:visible .workload")).to_have_text("mode=backward, dtype=bf16")
        expect(headings(page)).to_contain_text(["NVIDIA H100 PCIe"])
        expect(page.locator(".matrix .best:visible").first).to_contain_text("300 µs")
        expect(page.locator(".one-host h2:visible")).to_contain_text(["H100", "H100"])
        page.reload()
    page.get_by_label("Metric").select_option("memory")
    expect(page.locator(".matrix .best:visible").first).to_contain_text("1.00 MB")
    expect(page.get_by_label("mode")).to_have_value("forward")
    assert "metric=memory" in page.url


def test_a_cell_opens_its_run_even_on_a_later_page(visit, lab):
    page = visit("softmax")
    page.locator(".matrix .best a:visible").last.click()
    run = page.locator(".timings tr:target")
    expect(run).to_be_in_viewport()
    expect(run).to_contain_text("fused kernel")

    page = visit("long")
    page.locator(".matrix td a").last.click()
    expect(page.locator(".timings tr:target")).to_be_in_viewport()
    assert lab.url("long") not in page.url
    expect(page.locator(".cohort:has(:target) > summary")).to_contain_text("n=399")


def test_the_readers_gpu_comes_first_on_every_kernel(visit, lab):
    page = visit("softmax")
    expect(headings(page).first).to_contain_text("A100")
    page.locator("#choices").get_by_label("Hardware").select_option(label="Tesla T4")
    expect(page.locator("#gpu summary")).to_have_text("Your GPU")
    page.go_back()
    expect(headings(page).first).to_contain_text("A100")
    page.click("#gpu summary")
    page.get_by_role("button", name="Tesla T4").click()
    page.goto((lab.folder / lab.url("plain")).as_uri())
    expect(page.locator(".matrix tbody th")).to_contain_text(["T4", "A100", "H100"])
    expect(page.locator(".cohort").first).to_contain_text("T4")

    page = visit("softmax", "?gpu=H100")
    expect(headings(page)).to_contain_text(["H100", "A100", "T4"])
    expect(page.locator(".evidence .setting").first).to_contain_text("H100")
    expect(visit("plain", "?gpu=B200").get_by_text("Your GPU has no results")).to_be_visible()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("?mode=sideways", "no results for mode “sideways”"),
        ("?hardware=gone", "no results for hardware “gone”"),
        ("?metric=memory&mode=backward", "Nothing was measured with all the choices"),
    ],
)
def test_a_stale_choice_gets_a_message(visit, query, message):
    page = visit("softmax", query)
    expect(page.get_by_role("alert")).to_contain_text(message)
    expect(page.locator(".panel:visible")).to_have_count(1)


def test_on_a_phone_the_winner_and_its_time_are_in_view(visit):
    page = visit("plain", viewport={"width": 360, "height": 740})
    best = page.locator(".matrix .best a").first
    expect(best).to_be_in_viewport(ratio=1)
    assert "fused kernel" in best.evaluate("cell => getComputedStyle(cell, '::before').content")


def test_real_kernels_open_under_3000_px(everything_site, open_page):
    site = everything_site
    by_suite = {}
    for kernel in site.index["kernels"]:
        by_suite.setdefault(kernel["suite"], []).append(site.folder / kernel["url"])
    page = open_page(site.folder / "index.html", viewport={"width": 1280, "height": 800})
    for suite in ("KernelBench", "Liger-Kernel"):
        for path in sorted(by_suite[suite], key=lambda path: path.stat().st_size)[-4:]:
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollHeight") < 3000, path.name


def test_without_scripts_every_panel_is_shown(visit):
    expect(visit("softmax", java_script_enabled=False).locator(".panel:visible")).to_have_count(3)
