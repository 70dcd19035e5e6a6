"""A kernel's page answers for the reader's shape, with the figures that `pick` gives."""

import random
import re
from itertools import product
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import check_width_and_axe
from tests.commands.test_pick import pick, sweeps
from tests.support import Project, Site, row

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project, dice = Project(tmp_path_factory.mktemp("shape")), random.Random(0)
    project.rows(
        *(
            r | {"time_us": r["time_us"] * dice.uniform(0.8, 1.2)} if "time_us" in r else r
            for r in sweeps()
        )
    )
    odd = (
        row(MARKUP + k, time_us=m + n, kernel="odd", parameters={MARKUP: m, "q": n})
        for k in "ab"
        for m in (1, 2, 4, 8)
        for n in (1, 2)
    )
    project.rows(*odd, name="odd.jsonl")
    project.build()
    return project


def address(project, kernel, **shape):
    return f"{(project.output / Site(project.output).url(kernel)).as_uri()}?{urlencode(shape)}"


def test_the_page_and_the_command_give_the_same_figures(built, open_page):
    dice = random.Random(1)
    sizes = (32, 64, 96, 100, 256, 384, 777, 1024)
    cases = [
        ("gemm", {"m": dice.choice(sizes), "n": dice.choice(sizes), "dtype": "fp8"})
        for _ in range(14)
    ]
    cases += [("square", {"k": 384}), ("square", {"m": 384, "k": 64}), ("square", {"m": 128})]
    cases += [("sparse", {"n": 192})]
    page = open_page(built.output / "methods.html")
    for kernel, shape in cases:
        page.goto(f"{address(built, kernel, **shape)}#shape")
        expect(page.locator("#shape input").first).to_be_visible()
        shown = page.evaluate("siteBuild.shape.answer")
        told = pick(
            built, " ".join([kernel, *(f"{name}={value}" for name, value in shape.items())])
        )
        assert [shown[key] for key in ("basis", "clear", "reason")] == [
            told[key] for key in ("basis", "clear", "reason")
        ]
        assert len(shown["neighbours"]) == len(told["neighbours"])
        for ours, theirs in zip(shown["figures"], told["implementations"], strict=True):
            assert [ours["implementation"], ours["value"], *(ours["range"] or ())] == pytest.approx(
                [theirs["implementation"], theirs["value"], *(theirs["range"] or ())]
            )


def test_a_search_lands_on_the_shape_and_typing_and_the_map_change_it(built, open_page):
    page = open_page(built.output / "index.html")
    page.fill("#search", "gemm l4 bf16 m=96 n=768")
    page.keyboard.press("Enter")
    answer = page.locator("#panel")
    expect(answer).to_contain_text(re.compile("Estimated at m = 96, n = 768 .*large.*≈"))
    expect(page.locator("#choices [name=dtype]")).to_have_value("bfloat16")
    page.fill("#shape [name=m]", "5000")
    expect(answer).to_contain_text("No estimate: m=5000 lies outside")
    page.get_by_role("heading", name="Map").click()
    expect(page.locator("#map .chart-key")).to_contain_text("✕ has a failure 1")
    page.locator("#map rect").first.click()
    expect(page).to_have_url(re.compile("(?=.*m=64)(?=.*n=64)"))
    expect(page.locator(".matrix [aria-current] th")).to_have_text("64")
    page.go_back()
    expect(page.locator("#shape [name=m]")).to_have_value("5000")
    page.locator(".neighbours a").nth(2).click()
    expect(page.locator(".matrix [aria-current] th")).to_have_text("512")


def test_a_field_asks_for_what_it_cannot_take_and_reads_4k(project, open_page):
    project.rows(
        *(
            row(k, n / 100 + len(k), parameters={"n": n})
            for k in ("a", "bb")
            for n in (256, 1024, 4096, 8192)
        )
    )
    site = project.build()
    page = open_page(site.folder / site.url())
    field, panel = page.locator("#shape [name=n]"), page.locator("#panel")
    for typed, answer in {
        "4k": "At n = 4,096",
        "": "Type a size for n",
        "3,000": "Estimated at n = 3,000",
        "300.5": "Type a whole number for n, such as 301.",
        "many": "Type a number, 0 or more, for n",
        "1k": "At n = 1,024",
    }.items():
        field.fill(typed)
        expect(panel).to_have_text(re.compile(rf"^\s*{answer}"))
    expect(page.locator(".matrix [aria-current] th")).to_have_text("1,024")
    expect(panel.locator(".dots")).to_have_count(2)
    page.locator(".matrix tbody tr").last.click()
    expect(field).to_have_value("8192")
    page.goto(address(project, "softmax", n=300.5))
    expect(panel).to_have_text(re.compile("^Type a whole number"))


@pytest.fixture(scope="module")
def dense(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("dense"))
    project.write("site.toml", "workload_detail = 5")
    project.rows(
        *(
            row(
                k,
                time_us=scale * (m if k == "a" else n),
                parameters={"m": m, "n": n, "dtype": dtype},
            )
            for m, n in product(range(10, 140, 10), repeat=2)
            for dtype, scale in (("bf16", 2), ("fp8", 1))
            for k in "ab"
        )
    )
    project.build()
    return project


def test_a_dense_sweep_opens_with_its_fields_and_its_map_which_takes_the_keys(dense, open_page):
    page = open_page(address(dense, "softmax", m=20, n=50), viewport={"width": 1280, "height": 800})
    expect(page.locator("#map svg")).to_be_in_viewport(ratio=1)
    expect(page.locator("#panel .rival").first).to_contain_text("a 40.0 µs")
    page.locator("#choices [name=dtype]").select_option("fp8")
    expect(page.locator("#panel .rival").first).to_contain_text("a 20.0 µs")
    page.locator("#shape input").last.focus()
    for key in ("Tab", "ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator("#map .reading")).to_contain_text("m = 30, n = 60: a by 2.0×")
    page.keyboard.press("Enter")
    expect(page.locator("#panel .at")).to_have_text("At m = 30, n = 60")
    expect(page.locator("#map svg")).to_be_focused()


def test_a_tap_reads_the_map_and_only_its_button_changes_the_shape(dense, open_page):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
    page = open_page(address(dense, "softmax", m=20, n=50), **phone)
    page.locator("#map rect").nth(1).tap()
    expect(page.locator("#map .reading")).to_contain_text("m = 10, n = 20: a by")
    expect(page.locator("#shape [name=m]")).to_have_value("20")
    page.get_by_role("button", name="Use this shape").tap()
    expect(page.locator("#panel .at")).to_have_text("At m = 10, n = 20")
    expect(page.locator("#panel .at")).to_be_in_viewport()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_it_passes_axe_and_names_stay_text(built, open_page, width, scheme):
    url = address(built, "odd", **{MARKUP: 3, "parameter.q": 1})
    page = open_page(url, viewport={"width": width, "height": 800}, color_scheme=scheme)
    expect(page.locator("#panel .estimated").first).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    check_width_and_axe(page)
