"""The versions' fold on a kernel's page, and their table on the changes page."""

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import check_width_and_axe
from tests.support import row


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_a_slower_version_leads_from_the_changes_page_to_its_machine(
    project, open_page, width, scheme
):
    times = {("NVIDIA L4", "scan"): 5, ("NVIDIA A10", "scan"): 10, ("NVIDIA L4", "gemm"): 30}
    times["NVIDIA A10", "gemm"] = 10
    project.rows(
        *(
            row(kernel=kernel, hardware=gpu, revision=version, time_us=time, parameters={"n": n})
            for (gpu, kernel), newest in times.items()
            for version, time in (("0.9", 10), ("0.10", newest))
            for n in (1, 2)
        ),
        row("b", kernel="gemm", time_us=99, parameters={"n": 1}),
        row("b", kernel="gemm", time_us=99, parameters={"n": 2}),
        row(kernel="gemm", revision="0.10", status="incorrect_numerical", parameters={"n": 3}),
    )
    look = {"viewport": {"width": width, "height": 800}, "color_scheme": scheme}
    page = open_page(project.build().folder / "changes.html", **look)
    rows = page.locator(".versions tr[data-kernel]:visible")
    expect(rows).to_have_count(4)
    check_width_and_axe(page)
    page.get_by_label("Kernel or implementation").fill("gemm")
    expect(rows).to_have_count(2)
    rows.first.get_by_role("link").click()
    shown = page.locator(".versions:visible")
    expect(shown).to_have_count(1)
    expect(shown).to_contain_text("3.0× slower")
    expect(shown).to_contain_text("fails at 1 of 3, 1 with wrong output")
    expect(shown).to_be_in_viewport()
    expect(page.locator("#panel .rival b")).to_have_text(["a 0.10", "b"])
    check_width_and_axe(page)


def test_an_implementations_name_narrows_the_versions_to_its_own(project, open_page):
    project.rows(
        *(
            row(name, kernel=kernel, revision=version, time_us=time)
            for name in ("vllm", "sglang")
            for kernel in ("gemm", "scan")
            for version, time in (("0.9", 10), ("0.10", 20))
        )
    )
    page = open_page(project.build().folder / "changes.html")
    links = page.locator(".versions tr[data-kernel]:visible a")
    page.get_by_label("Kernel or implementation").fill("vllm")
    expect(links).to_have_text(["gemm: vllm 0.10", "scan: vllm 0.10"])
    page.get_by_label("Kernel or implementation").fill("scan sglang")
    expect(links).to_have_text(["scan: sglang 0.10"])
