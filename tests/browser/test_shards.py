"""Pages read a long sweep from its shards, and say what they would of the whole."""

import random
import shutil
from itertools import product
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from site_builder.export import sweeps
from site_builder.units import amount
from tests.browser.tabs import check_width_and_axe
from tests.browser.test_head_to_head import choice_in, tally
from tests.support import Project, row

GPUS = {"NVIDIA L4": 3, "NVIDIA H100 PCIe": 1, "NVIDIA A30": 2}
# The A30 lacks the larger sizes, and fp8.
SIZES = {"gemm": range(8, 2600, 8), "scan": range(1, 311)}


def measurements():
    dice = random.Random(0)
    for (gpu, slowness), kernel, dtype in product(GPUS.items(), SIZES, ("fp16", "fp8")):
        for n, name in product(SIZES[kernel], "abc"):
            if (gpu == "NVIDIA A30" and (n > 800 or dtype == "fp8")) or dice.random() < 0.02:
                continue
            fields = {"kernel": kernel, "hardware": gpu, "parameters": {"n": n, "dtype": dtype}}
            if (name, n) == ("a", 304):
                yield row(name, status="timeout", revision="1.2", **fields)
            else:
                time = n * slowness * dice.uniform(0.9, 1.1) * (1 if name == "b" else 1.1)
                yield row(name, time_us=round(time, 2), revision="1.2", **fields)
    for name, time in (("a", 2), ("b", 3)):
        yield row(name, time_us=time, kernel="sum", hardware="NVIDIA L4")


def build(folder, settings):
    project = Project(folder)
    project.write("site.toml", settings)
    project.rows(*measurements())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweeps, "_ROWS_IN_A_BLOCK", 100)
        return project, project.build()


@pytest.fixture(scope="module")
def thin(tmp_path_factory):
    return build(tmp_path_factory.mktemp("thin"), "workload_detail = 3")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return build(tmp_path_factory.mktemp("whole"), "")


def shards_loaded(page):
    sources = page.evaluate("[...document.scripts].map((script) => script.src)")
    return [
        source.rpartition("/")[2].partition("-")[0] for source in sources if ".shard." in source
    ]


def compared(open_page, folder, **choice):
    page = open_page(f"{(folder / 'head-to-head.html').as_uri()}?{urlencode(choice)}")
    expect(page.locator("#report .answer")).to_be_visible()
    return page


@pytest.mark.parametrize(
    "choice", [{"a": "a", "b": "b", "host": "L4"}, {"a": "a", "host": "L4", "host2": "A30"}]
)
def test_head_to_head_counts_from_shards_what_it_would_from_the_whole(
    thin, whole, open_page, choice
):
    pages = [compared(open_page, site.folder, **choice) for _, site in (thin, whole)]
    assert shards_loaded(pages[0]) and not shards_loaded(pages[1])
    for part in (".answer", ".meta", ".record", ".failures tbody"):
        shown, expected = (page.locator(f"#report {part}").all_inner_texts() for page in pages)
        assert sorted("\n".join(shown).split("\n")) == sorted("\n".join(expected).split("\n"))


def test_head_to_head_fetches_one_kernel_if_all_are_much(thin, open_page, tmp_path):
    folder = shutil.copytree(thin[1].folder, tmp_path / "site")
    (script,) = folder.rglob("scope*.js")
    script.write_text(script.read_text().replace("2.5e6", "25_000"))
    page = compared(open_page, folder, a="a", b="b", host="L4")
    expect(page.locator("#report .answer")).to_contain_text("On gemm alone: a is 1.10× slower")
    assert shards_loaded(page) == ["gemm", "gemm"]
    assert choice_in(page)["kernel"] == thin[1].kernel("gemm")["id"]
    assert tally(page.locator("#report section"))["a failed on"] == "2"
    check_width_and_axe(page)

    page.select_option("[name=kernel]", "all")
    expect(page.locator("#report .answer")).not_to_contain_text("alone")
    assert tally(page.locator("#report section"))["a failed on"] == "4"
    page.get_by_text("Each workload", exact=True).first.click()
    link = page.locator(".ratios tbody a[href*='#shape']").first
    n = size_in(link)
    link.click()
    expect(page.locator("#panel .at")).to_have_text(f"At n = {n:,}")


def size_in(link):
    return int(link.get_attribute("href").partition("?n=")[2].partition("&")[0])


def opened(open_page, site, folder=None, **shape):
    address = ((folder or site.folder) / site.url("gemm")).as_uri()
    return open_page(f"{address}?{urlencode(shape)}#shape")


def machines_on(page):
    """The words of each row, once all are filled."""
    expect(page.locator("#on-each-machine tbody tr")).to_have_count(len(GPUS))
    expect(page.locator("#on-each-machine tbody")).not_to_contain_text("…")
    rows = page.locator("#on-each-machine tbody tr").all_inner_texts()
    return [" ".join(text.split()) for text in rows]


@pytest.mark.parametrize(("n", "mark"), [(64, ""), (100, "≈ ")])
def test_each_machine_has_the_figure_that_pick_gives_it_in_order_of_name(thin, open_page, n, mark):
    project, site = thin
    page = opened(open_page, site, n=n, dtype="fp16", host="L4")
    for name, shown in zip(("A30", "H100 PCIe", "L4"), machines_on(page), strict=True):
        words = "gemm", f"n={n}", "dtype=fp16", f"--hardware={name}", "--format=json"
        best = project.run("pick", *words).json["picks"][0]["implementations"][0]
        assert shown.startswith(f"{name} {best['implementation']} 1.2 ")
        assert f"{mark}{amount(best['value'], 'ns')}" in shown and ("≈" in shown) == bool(mark)
    expect(page.locator("#on-each-machine")).to_contain_text("this is not a ranking")
    expect(page.locator("#panel .rival b").first).to_contain_text(" 1.2")


def test_a_machine_without_an_answer_says_why_and_each_leads_to_its_own(thin, open_page):
    page = opened(open_page, thin[1], n=304, dtype="fp8", host="L4")
    a30, _, l4 = machines_on(page)
    assert a30 == "A30 not measured with dtype=fp8" and "no figure for a" in l4
    page.goto(page.url.replace("fp8", "fp16").replace("304", "2000"))
    assert machines_on(page)[0].startswith("A30 n=2000 lies outside what was measured")
    check_width_and_axe(page)
    page.locator("#on-each-machine").get_by_role("link", name="A30").click()
    expect(page.locator("#panel")).to_contain_text("n=2000 lies outside what was measured")
    page.fill("#shape input", "many")
    expect(page.locator("#on-each-machine")).to_be_hidden()


@pytest.mark.parametrize("asks_by", ["typing", "clicking"])
def test_an_answer_needs_one_shard_and_large_others_wait_to_be_wanted(
    thin, open_page, tmp_path, asks_by
):
    folder = shutil.copytree(thin[1].folder, tmp_path / "site")
    (script,) = folder.rglob("machines*.js")
    script.write_text(script.read_text().replace("UNASKED = 1e6", "UNASKED = 0"))
    page = opened(open_page, thin[1], folder, n=64, dtype="fp16", host="L4")
    expect(page.locator("#panel .at")).to_have_text("At n = 64")
    assert shards_loaded(page) == ["gemm"]
    if asks_by == "typing":
        page.fill("#shape input", "72")
    else:
        page.get_by_role("button", name="Show them").click()
    assert len(machines_on(page)) == len(shards_loaded(page)) == len(GPUS)


def test_a_damaged_shard_gives_no_answer(thin, open_page, tmp_path):
    folder = shutil.copytree(thin[1].folder, tmp_path / "site")
    for shard in folder.glob("kernels/gemm-*.shard.*.js"):
        text = shard.read_text()
        shard.write_text(text[:200] + text[204:])
    page = opened(open_page, thin[1], folder, n=64)
    expect(page.locator("#panel .fail")).to_contain_text("is damaged")
