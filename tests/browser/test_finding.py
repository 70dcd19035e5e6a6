"""Search, filters, sorting and links."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import check_width_and_axe
from tests.support import Project, row

PCIE, SXM = "NVIDIA H100 PCIe", "NVIDIA H100 80GB HBM3"
_NAMED = {
    "Softmax": {"suite": "Bench"},
    "24_LogSoftmax": {"suite": "Bench"},
    "LeakyReLU": {"parameters": {"n": 5120, "dtype": "float16"}},
    "Matmul": {"parameters": {"n": 512, "dtype": "bfloat16"}},
    "GemmLayerNorm": {},
    "gqa_decode": {"suite": "FlashInfer"},
    "SelfAttention": {},
}


def _rows():
    for at, (kernel, fields) in enumerate(_NAMED.items()):
        for hardware in ("AMD MI300X", PCIE, "Tesla T4"):
            setting = {"kernel": kernel, "hardware": hardware, "baseline": "eager", **fields}
            yield row("eager", **setting)
            if hardware != "Tesla T4":
                yield row("max-autotune", (0.5, 0.25, 4, 20, 1, 2, 0.8)[at], **setting)
    yield row("max-autotune", kernel="Broken", hardware=PCIE, status="timeout", error="It hung.")
    for kernel, moved in (("Softmax", 3e8), ("copy", 1e8), ("fill", 2e8)):
        suite = _NAMED.get(kernel, {})
        yield row("eager", kernel=kernel, hardware=SXM, host="rack-7", bytes=moved, **suite)
    yield from (row("eager", kernel=f"filler {n}", time_us=n + 1) for n in range(120))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finding"))
    project.rows(*_rows())
    problem = {"mean": 1.0, "std": 0.1, "min": 0.9, "max": 1.2, "num_trials": 9, "hardware": "A10"}
    names = {"level1": ["23_Tanh.py", "2_Abs.py"], "level2": ["23_Mish.py", "230_Swish.py"]}
    timings = {level: dict.fromkeys(own, problem) for level, own in names.items()}
    project.record("a10/baseline_time_torch.json", timings)
    return project.build()


def at(site, url, query=""):
    return (site.folder / url).as_uri() + query


def first_cells(page, table=".listing"):
    return page.locator(f"{table} tbody td:first-child a")


def suggested(page, query):
    page.fill("#search", query)
    expect(page.locator("#search-results a[href*='?q=']")).to_have_count(1)
    return page.locator("#search-results a:not([href*='?q=']) span").all_inner_texts()


SEARCHES = {
    "softmax": ["Softmax", "24_LogSoftmax"],
    "log softmax": ["24_LogSoftmax"],
    "24_Log": ["24_LogSoftmax"],
    "relu": ["LeakyReLU"],
    "sofmax": ["Softmax", "24_LogSoftmax"],
    "layernrom": ["GemmLayerNorm"],
    "softmax banana": ["Softmax", "24_LogSoftmax"],
    "flash attention": ["gqa_decode", "SelfAttention"],
    "attention": ["SelfAttention", "gqa_decode"],
    "gemm": ["Matmul", "GemmLayerNorm"],
    "bf16": ["Matmul"],
    "fp16": ["LeakyReLU"],
    "n=512": ["Matmul", "LeakyReLU"],
    "n=5120": ["LeakyReLU", "Matmul"],
    "problem 23": ["Tanh", "Mish"],
    "level 2": ["Mish", "Swish"],
    "softmax for the t4": ["Softmax", "24_LogSoftmax"],
    "hopper amd softmax": ["Softmax", "24_LogSoftmax"],
    "level 2 problem 23": ["Mish"],
    "rack-7": ["copy", "fill", "Softmax"],
    "t4 max-autotune": [],
    "t4 max autotune": [],
    "zzz": [],
    **{pattern: [] for pattern in ("[", "\\", "*", "(?<")},
}


def test_search_finds_the_obvious_kernels(index, open_page):
    page = open_page(index.folder / "methods.html")
    found = {query: suggested(page, query) for query in SEARCHES}
    # Of equal names, either may come first.
    assert sorted(found.pop("problem 23")) == ["Mish", "Tanh"]
    assert found == {query: names for query, names in SEARCHES.items() if query in found}
    assert suggested(page, "h100")[:3] == ["H100", SXM, PCIE]
    suggested(page, "sofmax")
    expect(page.locator(".search [role=status]")).to_contain_text("“softmax” for “sofmax”")


def test_search_prefers_the_operation_itself_to_a_fusion_or_a_variant(project, open_page):
    firsts = {
        "conv2d": "2D convolution",
        "conv3d": "conv standard 3D square input",
        "maxpool2d": "Max Pooling 2D",
        "nvfp4 gemm": "NVFP4 GEMM",
        "gemm n=28672 k=4096": "gemm_n28672_k4096",
        "flce": "fused_linear_cross_entropy",
    }
    others = ("Conv2d Mish MaxPool", "Conv3d Mish Tanh", "gemm", "gemm_nvfp4_n64")
    sizes = {"parameters": {"n": 64, "k": 64}}
    project.rows(*(row(kernel=name, **sizes) for name in (*firsts.values(), *others)))
    page = open_page(project.build().folder / "methods.html")
    assert {query: suggested(page, query)[0] for query in firsts} == firsts


def test_the_keyboard_is_enough(index, open_page):
    page = open_page(index.folder / "index.html")
    page.keyboard.press("/")
    page.keyboard.type("softmax")
    expect(page.locator("#search-results a")).to_have_count(3)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("24_LogSoftmax")


def test_only_a_gpu_that_the_reader_chose_is_remembered(index, host, open_page):
    address = host(index.folder)
    page = open_page(address)
    page.fill("#search", "h100 pcie softmax")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"kernels/softmax-.*\?gpu=nvidia-h100-pcie"))
    expect(page.locator(".opening:not(.off) .meta")).to_contain_text("H100 PCIe")
    expect(page.locator("#gpu summary")).to_have_text("Your GPU")
    page.goto(address + index.url("Matmul"))
    expect(page.locator(".opening:not(.off) .meta")).to_contain_text("MI300X")

    page.click("#gpu summary")
    page.get_by_role("button", name="Tesla T4").click()
    expect(page.locator(".opening:not(.off) .meta")).to_contain_text("T4")
    page.goto(address)
    expect(page.locator(".hardware-cards h2 a").first).to_have_text("T4")

    page.get_by_role("link", name="H100", exact=True).click()
    page.get_by_role("button", name="This is my GPU").click()
    expect(page.locator("#gpu summary")).to_have_text("H100")


def test_facets_query_and_sort_live_in_the_address(index, open_page):
    page = open_page(index.folder / "kernels/index.html")
    page.select_option("[name=hardware]", label="Tesla T4")
    expect(first_cells(page)).to_have_count(len(_NAMED))
    page.select_option("[name=implementation]", "max-autotune")
    expect(first_cells(page)).to_have_count(0)
    expect(page.locator("#no-match")).to_contain_text("never ran together")
    page.select_option("[name=hardware]", label="Any H100")
    page.select_option("[name=suite]", "Bench")
    page.fill("#filter", "soft")
    page.click("th[data-sort=name] button")
    expect(first_cells(page)).to_have_text(["24_LogSoftmax", "Softmax"])

    page.reload()
    expect(first_cells(page)).to_have_text(["24_LogSoftmax", "Softmax"])
    expect(page.locator("[name=suite]")).to_have_value("Bench")
    expect(page.locator("#filter")).to_have_value("soft")
    page.go_back()
    page.go_back()
    expect(page.locator("#filter")).to_have_value("")
    expect(first_cells(page)).to_have_count(2)


def test_each_count_in_the_standings_lists_what_it_counts_by_size(index, open_page):
    page = open_page(index.folder / index.hardware_url(PCIE))
    page.click(".league summary")
    page.locator(".league .is-loss a").first.click()
    ratios = page.locator(".outcomes .ratio-cell")
    expect(ratios).to_have_text(["20× slower", "4.0× slower", "2.0× slower"])
    page.reload()
    expect(first_cells(page, ".outcomes")).to_have_text(["Matmul", "LeakyReLU", "gqa_decode"])
    page.get_by_role("link", name="Failed 1").click()
    expect(page.locator(".outcomes tbody")).to_contain_text("timeout It hung.")
    page.go_back()
    expect(ratios).to_have_count(3)
    page.locator(".league .is-win a").last.click()
    expect(ratios.first).to_have_text("20× fasteragainst max-autotune")
    first_cells(page, ".outcomes").first.click()
    expect(page.locator(".answer:visible").first).to_contain_text("eager is 20× faster")


def test_standings_lead_to_head_to_head(index, open_page):
    page = open_page(index.folder / index.hardware_url(PCIE))
    page.click(".league summary")
    page.locator(".versus a").first.click()
    expect(page).to_have_url(re.compile(r"head-to-head.html\?a=max-autotune&b=eager&host=\w+"))
    expect(page.locator("main")).to_contain_text("LeakyReLU")


def test_kernels_sort_by_what_is_left_to_gain(index, open_page):
    page = open_page(index.folder / index.hardware_url(SXM))
    page.get_by_role("button", name="Share of peak").dblclick()
    expect(page.locator("td.peak")).to_have_text(
        [f"{share}% of memory bandwidth" for share in (30, 60, 90)]
    )
    expect(first_cells(page)).to_have_text(["copy", "fill", "Softmax"])


def test_the_grid_narrows_to_hardware_or_failures_and_keeps_its_headers(index, open_page):
    page = open_page(index.folder / "hardware/grid.html")
    headers = page.locator("th[data-hardware]:visible")
    first_cells(page).last.scroll_into_view_if_needed()
    expect(headers.first).to_be_in_viewport()
    page.select_option("[name=hardware]", label="Any H100")
    expect(headers).to_have_text(["H100 80GB HBM3", "H100 PCIe"])
    expect(first_cells(page)).to_have_count(len(_NAMED) + 3)
    page.select_option("[name=only]", "failures")
    expect(page.locator("tbody td:visible")).to_have_text(["Broken", "✕1"])
    page.select_option("[name=only]", "")
    page.select_option("[name=hardware]", "")
    expect(page.locator("tbody tr").first.locator("td:visible")).to_have_count(7)


def test_back_after_show_more_returns_to_the_same_place(index, open_page):
    page = open_page(index.folder / index.hardware_url("NVIDIA L4"))
    page.get_by_role("button", name="Show more").click()
    far_down = page.get_by_role("link", name="filler 99", exact=True)
    far_down.click()
    expect(page.locator("h1")).to_have_text("filler 99")
    page.go_back()
    expect(far_down).to_be_in_viewport()


@pytest.mark.parametrize(
    ("url", "stale"),
    [
        ("kernels/index.html", "?hardware=gone"),
        ("hardware/grid.html", "?sort=gone"),
        ("index.html", "#gone"),
        ("index.html", "?gpu=gone"),
        (None, "?implementation=gone"),
    ],
)
def test_a_stale_link_says_so(index, open_page, url, stale):
    page = open_page(at(index, url or index.hardware_url(PCIE), stale))
    expect(page.get_by_role("alert")).to_contain_text("“gone”")


def test_a_search_index_that_fails_to_load_is_reported_and_tried_again(index, host, open_page):
    address = host(index.folder)
    page = open_page(address, allowed=["ERR_FAILED"])
    page.route("**/search-index.*", lambda route: route.abort())
    page.goto(f"{address}kernels/index.html?q=softmax")
    expect(page.get_by_role("alert")).to_contain_text("this list is not filtered")
    page.fill("#search", "soft")
    expect(page.locator("#search-results")).to_contain_text("Search could not be loaded")
    page.unroute("**/search-index.*")
    page.fill("#search", "softmax")
    expect(page.locator("#search-results span").first).to_have_text("Softmax")


def test_at_360_px_the_deciding_figures_are_in_view(index, open_page):
    page = open_page(
        index.folder / index.hardware_url(PCIE), viewport={"width": 360, "height": 740}
    )
    page.click(".league summary")
    page.locator(".league .is-loss a").first.click()
    expect(page.locator(".ratio-cell")).to_have_count(3)
    for cell in page.locator(".mean, .count, .ratio-cell, .leads + tbody td").all():
        box = cell.bounding_box()
        assert not box or box["x"] + box["width"] <= 360


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_what_the_controls_open_passes_axe(index, open_page, width, scheme):
    (family,) = index.folder.glob("hardware/family-*.html")
    page = open_page(family, viewport={"width": width, "height": 800}, color_scheme=scheme)
    page.click("#gpu summary")
    expect(page.locator("#gpu button").first).to_be_visible()
    check_width_and_axe(page)
    page.goto(at(index, index.hardware_url(PCIE), "?implementation=max-autotune&sort=gone"))
    expect(page.locator(".outcomes")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_visible()
    check_width_and_axe(page)


def test_a_runs_link_opens_it_on_whichever_page_it_lies(site, open_page):
    last = site.kernel("crowded")["cohorts"][0]["runs"][-1]["id"]
    page = open_page(at(site, site.url("crowded"), f"#{last}"))
    expect(page.locator(f"[id='{last}'] dl")).to_be_in_viewport()


def test_a_filter_covers_every_page_of_a_table(index, open_page):
    page = open_page(index.folder / "methods.html")
    for url in ("kernels/index.html", "hardware/grid.html", index.hardware_url("NVIDIA L4")):
        assert "filler 119" not in index.page(url).text
        page.goto(at(index, url, "?q=filler119"))
        expect(first_cells(page)).to_have_text(["filler 119"])


def test_a_filter_covers_the_hosts_on_later_pages(project, open_page):
    crowd = (row(kernel=f"k{n % 8}", host=f"h{n // 8}", time_us=1) for n in range(960))
    project.rows(*crowd, row(kernel="needle", host="last", time_us=1))
    site = project.build()
    url = site.hardware_url("NVIDIA L4")
    assert "needle" not in site.page(url).text
    page = open_page(at(site, url, "?q=needle"))
    expect(first_cells(page)).to_have_text(["needle"])
    expect(first_cells(page)).to_be_visible()
    expect(page.locator(".result-set h2:visible")).to_contain_text(["last"])
    page.fill("#filter", "nowhere")
    expect(page.locator("#no-match")).to_have_text("Nothing here matches.")


def test_a_publishers_table_with_no_thead_or_end_tags_still_sorts(project, open_page):
    project.rows(*(row(kernel=f"k{n}", time_us=1) for n in range(110)))
    rows = "{% for row, _ in rows %}<tr><td><a href='{{ row.id }}.html'>{{ row.kernel.name }}</a>"
    template = f'<tr><th data-sort="name">Kernel{rows}{{% endfor %}}'
    project.write("templates/tables/kernels.html", template)
    page = open_page(at(project.build(), "kernels/index.html", "?sort=-name"))
    expect(first_cells(page).first).to_have_text("k109")


@pytest.mark.parametrize("options", [[], ["--base-url", "https://example.org/repo/"]])
def test_the_404_page_is_styled_and_leads_home_from_any_depth(project, host, open_page, options):
    project.rows(row())
    address = host(project.build(*options).folder)
    page = open_page(address, allowed=["404"])
    assert page.goto(f"{address}a/b/c").status == 404
    expect(page.locator(".masthead")).to_have_css("display", "flex")
    page.locator("a#home, a.brand").click()
    expect(page).to_have_url(f"{address}index.html")
