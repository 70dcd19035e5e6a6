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


def machine(page):
    return page.locator("#choices [name=host] option:checked")


def test_controls_choose_one_opening_and_the_address_keeps_the_choice(visit):
    page = visit("softmax")
    page.get_by_label("mode").select_option("backward")
    page.locator("#choices [name=host]").select_option(index=1)
    for _ in ("as chosen", "reloaded"):
        expect(page.get_by_label("mode")).to_have_value("backward")
        expect(machine(page)).to_contain_text("H100 PCIe")
        expect(page.locator(".matrix .best:visible").first).to_contain_text("300 µs")
        expect(page.locator("#panel .rival").first).to_contain_text("300 µs")
        expect(page.locator(".answer:visible")).to_have_count(1)
        page.reload()
    page.get_by_label("Metric").select_option("memory")
    expect(page.locator(".matrix .best:visible").first).to_contain_text("1.00 MB")
    expect(page.get_by_label("mode")).to_have_value("forward")
    expect(page.locator(".remark")).to_contain_text("so mode is now forward")
    assert "metric=memory" in page.url


def test_a_row_fills_the_panel_and_goes_into_the_address(visit):
    page = visit("softmax")
    at = page.locator("#panel .at")
    page.locator(".matrix tbody a:visible").last.press("Enter")
    expect(at).to_contain_text("= 4")
    page.locator(".others a:visible", has_text="T4").click()
    for _ in ("as chosen", "reloaded"):
        expect(machine(page)).to_contain_text("T4")
        expect(at).to_contain_text("= 4")
        page.reload()
    page.go_back()
    page.go_back()
    expect(at).to_contain_text("= 1")


def test_a_link_to_a_comparison_opens_its_panel_which_leads_to_runs_on_a_later_page(visit, lab):
    last = max(lab.kernel("long")["cohorts"], key=lambda c: c["workload"]["parameters"]["n"])
    page = visit("long", f"#{last['id']}")
    expect(page.locator("#panel .at")).to_have_text("At n = 399")
    expect(page.locator(".matrix [aria-current]")).to_be_in_viewport()
    expect(page.locator(".answer")).to_be_in_viewport()
    page.get_by_role("link", name="Its run").click()
    expect(page.locator(".timings tr:target")).to_be_in_viewport()
    assert lab.url("long") not in page.url
    expect(page.locator(".cohort:has(:target) > summary")).to_contain_text("n=399")


def test_the_readers_gpu_is_on_show_on_every_kernel(visit, lab):
    page = visit("softmax")
    expect(machine(page)).to_contain_text("A100")
    page.locator("#choices [name=host]").select_option(index=1)
    expect(page.locator("#gpu summary")).to_have_text("Your GPU")
    page.click("#gpu summary")
    page.get_by_role("button", name="Tesla T4").click()
    expect(machine(page)).to_contain_text("T4")
    page.goto((lab.folder / lab.url("plain")).as_uri())
    expect(page.locator(".others [aria-current]")).to_contain_text("T4")
    expect(page.locator("#panel .rival").first).to_contain_text("900 µs")

    (h100,) = (model["id"] for model in lab.index["hardware"] if "H100" in model["name"])
    for query in ("?gpu=H100", f"?hardware={h100}"):
        expect(machine(visit("softmax", query))).to_contain_text("H100")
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
    expect(page.locator(".answer:visible")).to_have_count(1)


def check_first_screen(page, screens):
    """The sentence, the rivals and their warnings lie within so many screens."""
    bottoms = page.locator(".answer, #panel :is(.rival .mark, .caveat)").evaluate_all(
        "(parts) => parts.map((part) => part.getBoundingClientRect().bottom)"
    )
    assert max(bottoms) <= screens * page.viewport_size["height"], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


@pytest.mark.parametrize(("width", "screens"), [(1280, 1), (360, 2)])
def test_the_answer_and_its_picture_come_first(visit, width, screens):
    for kernel in ("softmax", "plain", "long"):
        page = visit(kernel, viewport={"width": width, "height": 800})
        expect(page.locator("#panel .mark").first).to_be_visible()
        check_first_screen(page, screens)


def test_the_largest_real_kernels_open_with_their_answer_and_under_2000_px(
    everything_site, open_page
):
    site = everything_site
    by_suite = {}
    for kernel in site.index["kernels"]:
        by_suite.setdefault(kernel["suite"], []).append(site.folder / kernel["url"])
    page = open_page(site.folder / "index.html", viewport={"width": 1280, "height": 800})
    for suite in ("KernelBench", "Liger-Kernel"):
        for path in sorted(by_suite[suite], key=lambda path: path.stat().st_size)[-4:]:
            page.goto(path.as_uri())
            check_first_screen(page, 1)
            assert page.evaluate("document.documentElement.scrollHeight") < 2000, path.name


def test_without_scripts_the_first_panel_and_every_matrix_are_shown(visit):
    page = visit("softmax", java_script_enabled=False)
    expect(page.locator("#panel .mark").first).to_be_in_viewport()
    expect(page.locator(".matrix:visible")).to_have_count(9)


@pytest.mark.parametrize("has_scripts", [True, False])
def test_the_panel_opens_on_a_workload_that_bears_out_the_sentence(project, open_page, has_scripts):
    scales = {1: 2, 2: 0.5, 4: 0.5}
    project.rows(
        *(row("ours", scale, parameters={"n": n}) for n, scale in scales.items()),
        *(row("eager", parameters={"n": n}) for n in scales),
    )
    (path,) = (project.build().folder / "kernels").glob("*-*.html")
    page = open_page(path, java_script_enabled=has_scripts)
    expect(page.locator(".answer")).to_contain_text("ours is fastest at 2 of 3 sizes")
    expect(page.locator("#panel .finding")).to_contain_text("At n = 2 ours is 2.0× faster")
    expect(page.locator(".matrix [aria-current] th")).to_have_text("2")
