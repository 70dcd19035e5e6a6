"""What readers asked of the site built from all the real data."""

from playwright.sync_api import expect


def test_an_implementations_record(everything_site):
    (path,) = everything_site.folder.glob("implementations/liger-????????????.html")
    times, memory = everything_site.page(path).text.split(" Memory ")
    assert " fused_linear_cross_entropy 0 0 8 5.7× slower 1.13× slower" in times
    assert " fused_linear_cross_entropy 4 0 0 " in memory


def test_a_baseline_has_a_record_too(kernelbench_site):
    (path,) = kernelbench_site.folder.glob("implementations/pytorch-eager-????????????.html")
    record = "H100_Modal · against the best of the others 1.26× slower 31 85 134 0"
    assert record in kernelbench_site.page(path).text


def test_the_home_page_counts_a_suite_over_its_machines(kernelbench_site):
    claim = "PyTorch eager leads on 10 of 12 machines, and torch.compile (inductor) on 2."
    assert claim in kernelbench_site.page("index.html").text


def test_hardware_pages(everything_site, open_page):
    def visit(hardware):
        page.goto((everything_site.folder / everything_site.hardware_url(hardware)).as_uri())

    page = open_page(everything_site.folder / "index.html", viewport={"width": 1280, "height": 800})
    visit("NVIDIA H100 80GB HBM3")
    assert page.evaluate("document.documentElement.scrollHeight") < 5000
    visit("NVIDIA B200")
    page.fill("#filter", "softmax")
    expect(page.get_by_text("14 of 250 match.")).to_be_visible()
    expect(page.locator("tbody a:visible").first).to_have_text("Softmax")
    visit("NVIDIA L40S")
    page.locator(".league summary").first.click()
    standing = page.locator(".league tr", has_text="torch.compile (inductor)").first
    standing.locator(".is-loss a").click()
    expect(page.locator(".ratio-cell").first).to_have_text("19× slower")


# What Enter opens: a kernel's name, a page's, or the list.
SEARCHES = {
    "sofmax": "Softmax",
    "softmax on h100": "Softmax",
    "liger rmsnorm": "rms_norm",
    "flash attention": "ScaledDotProductAttention",
    "layer norm a100": "LayerNorm",
    "rotary embedding": "rope",
    "fused linear cross entropy": "fused_linear_cross_entropy",
    "prefix sum": "cumsum",
    "fastest relu for l40s": "ReLU",
    "nvfp4 gemv": "NVFP4 GEMV",
    "h100": "H100",
    "h100 sxm": "NVIDIA H100 80GB HBM3",
    "torch compile l40s": "torch.compile (inductor) on NVIDIA L40S",
    "fused linear ce": "fused_linear_cross_entropy",
    "level 2": "All 105 matching kernels",
    "a100 h100": "All 260 matching kernels",
    "flashinfer": "All 84 matching kernels",
}


def test_searches(everything_site, open_page):
    page = open_page(everything_site.folder / "methods.html")
    for query, first in SEARCHES.items():
        page.fill("#search", query)
        expect(page.locator("#search-results span").first).to_have_text(first)
    page.fill("#search", "bf16 gemm")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Left out: “bf16”")


def test_every_filter_reads_a_query_alike(everything_site, open_page):
    page = open_page(everything_site.folder / "methods.html")
    for url, count in (
        ("kernels/index.html?q=level+2", 105),
        ("hardware/grid.html?q=level+2", 105),
        (f"{everything_site.hardware_url('NVIDIA L40S')}?q=level+2", 100),
        ("kernels/index.html?hardware=A100&also=H100", 260),
        ("hardware/grid.html?hardware=A100&also=H100", 260),
        ("kernels/index.html?q=hopper+level+3", 55),
    ):
        page.goto(f"{everything_site.folder.as_uri()}/{url}")
        expect(page.locator(".listing:visible [role=status]").first).to_contain_text(f"{count} of ")


def test_hosts_that_ran_other_inputs_get_no_ratio_and_a_link_to_a_sound_pair(
    everything_site, open_page
):
    ids = {c["host"]: c["environment"]["id"] for c in everything_site.kernel("Softmax")["cohorts"]}
    address = f"{everything_site.folder.as_uri()}/head-to-head.html?a=PyTorch+eager"
    page = open_page(f"{address}&host={ids['H100_Modal']}&host2={ids['A100-80GB_modal']}")
    expect(page.locator("#report .answer")).to_contain_text("probably ran other inputs")
    page.locator(".instead a").click()
    expect(page.locator("#report .answer")).to_contain_text("2.3× faster")
    page.goto(f"{address}&host=H100&host2=A100")
    expect(page.locator("#report .answer")).to_contain_text("× faster on")


def test_hosts_of_one_snapshot_get_their_ratio_though_small_kernels_part_them_more(
    everything_site, open_page
):
    address = f"{everything_site.folder.as_uri()}/head-to-head.html?a=PyTorch+eager"
    page = open_page(f"{address}&host=B200_together&host2=H100_together")
    expect(page.locator("#report .answer")).to_contain_text("is 1.50× slower on B200")
