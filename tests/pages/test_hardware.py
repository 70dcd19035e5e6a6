"""Hardware, family, implementation and home pages, as they read without scripts."""

import re

import pytest

from tests.crawl import crawl_folder
from tests.support import Project, row

PCIE, SXM = "NVIDIA H100 PCIe", "NVIDIA H100 80GB HBM3"


def _pair(ours, **setting):
    return [row("ours", ours, **setting), row("eager", baseline=True, **setting)]


def _rows():
    on = {"hardware": PCIE, "host": "lab"}
    for kernel, scale in {"quick": 0.25, "even": 1, "slow": 5}.items():
        yield from _pair(scale, kernel=kernel, **on)
    for n, scale in enumerate((0.5, 0.5, 2)):
        yield from _pair(scale, kernel="swept", parameters={"n": n}, **on)
    yield from _pair(2, kernel="quick", hardware=SXM)
    yield row("ours", kernel="lone", hardware=SXM, status="oom")
    for torch, day, scale in (("2.9", "01", 0.1), ("2.10", "02", 0.5)):
        yield from _pair(scale, host="ci", software={"torch": torch}, observed_at=f"2026-01-{day}")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("hardware"))
    project.rows(*_rows())
    return project.build()


def text_of(site, pattern):
    (path,) = site.folder.glob(pattern)
    return site.page(path).text


def test_standings_give_the_baseline_a_record_too(site):
    text = site.page(site.hardware_url(PCIE)).text
    assert "ours 1.08× faster 3 1 2 head to head" in text
    assert "eager against the best of the others 2 1 3 head to head" in text
    record = text_of(site, "implementations/eager-*.html")
    assert "eager is faster than ours in 3 of 8 comparisons, and slower in 4." in record


def test_a_kernel_has_one_row_that_names_the_fastest(site):
    text = site.page(site.hardware_url(PCIE)).text
    assert "quick ours 4.0× faster than eager 25.0 µs" in text
    assert "slow eager 5.0× faster than ours 100 µs" in text
    assert "swept ours 1.26× faster than eager on average; wins 2 of 3 workloads" in text
    assert "even eager and ours level 100 µs" in text


def test_times_and_memory_are_never_counted_together(project):
    head = (
        "kernel_name,kernel_provider,kernel_operation_mode,metric_name,metric_unit,x_name,x_label,"
        "x_value,y_value_50,y_value_20,y_value_80,extra_benchmark_config_str,gpu_name,timestamp,"
        "liger_version"
    )
    figures = {"liger": {"speed,ms": 5, "memory,MB": 10}, "torch": {"speed,ms": 1, "memory,MB": 70}}
    lines = [
        f"{kernel},{name},full,{metric},N,size,64,{y},{y},{y},{{}},NVIDIA L4,2026-01-01 00:00:00,1"
        for kernel in ("slow", "other")
        for name, own in figures.items()
        for metric, y in own.items()
    ]
    project.record("liger.csv", "\n".join([head, *lines]))
    times, memory = text_of(project.build(), "implementations/liger-*.html").split(" Memory ")
    assert "slow 0 0 1 5.0× slower" in times and "7.0×" not in times
    assert "slow 1 0 0 7.0× less memory" in memory and "faster" not in memory


def test_results_that_newer_software_replaced_count_nowhere(site):
    newest, older = site.page(site.hardware_url("NVIDIA L4")).text.split("torch 2.9", 1)
    assert "torch 2.10" in newest and "ours: 2.0× faster on average" in newest
    assert "since measured with newer software" in older
    assert "Against eager" not in older
    assert "softmax 1 0 0 2.0× faster" in text_of(site, "implementations/ours-*.html")


def test_a_family_says_which_variant_has_a_kernel(site):
    text = text_of(site, "hardware/family-h100-*.html")
    assert "Kernel H100 PCIe H100 80GB HBM3" in text
    assert "quick ours 4.0× faster than eager eager 2.0× faster than ours" in text
    assert "lone not measured no result 1 failed" in text


def test_a_devices_peaks_are_given_with_their_source(site):
    assert re.search(
        r"bandwidth 3,350 GB/s .* Sources?: \w", site.page(site.hardware_url(SXM)).text
    )


def test_every_link_leads_somewhere(site):
    assert crawl_folder(site.folder)[1] == []


def test_a_doubted_run_is_marked_wherever_it_is_counted(project):
    for kernel in "xy":
        project.rows(*_pair(0.5, kernel=kernel), name=f"{kernel}.jsonl")
    # Far more bytes than an L4 can move in the time.
    cheat = row("ours", 0.001, kernel="z", bytes=1e9)
    project.rows(cheat, row("eager", kernel="z", baseline=True))
    site = project.build()
    hardware = site.page(site.hardware_url("NVIDIA L4")).text
    assert "ours: 16× faster on average 1 result may be invalid" in hardware
    assert "faster than eager 1 result may be invalid past the device's peak" in hardware
    for text in (hardware, site.page("index.html").text):
        assert "Of ours's 3 wins, 1 may be invalid (past the device's peak)." in text
    assert "z 1 result may be invalid 1 0 0" in text_of(site, "implementations/ours-*.html")


def test_the_grid_grows_with_the_runs(project):
    def grid_bytes(models):
        project.rows(*(row(kernel=f"k{n}", hardware=f"chip {n}", time_us=1) for n in range(models)))
        return sum(path.stat().st_size for path in project.build().folder.glob("hardware/grid.*"))

    assert grid_bytes(128) < 2.1 * grid_bytes(64)


def test_hundreds_of_baselines_keep_a_page_small(project):
    for n in range(160):
        both = (
            row("ours", kernel=f"k{n}"),
            row(f"reference {n}", 2, kernel=f"k{n}", baseline=True),
        )
        project.rows(*both, name=f"{n}.jsonl")
    pages = [path.read_text() for path in project.build().folder.glob("hardware/nvidia-*.html")]
    assert max(map(len, pages)) < 500_000
    assert sum(page.count("<h3>Against reference") for page in pages) == 160


def test_the_one_ahead_across_workloads_is_never_behind_by_its_own_figure(project):
    scales = (0.9, 0.9, 9)
    project.rows(*(r for n, s in enumerate(scales) for r in _pair(s, parameters={"n": n})))
    site = project.build()
    text = site.page(site.hardware_url("NVIDIA L4")).text
    assert "depends on the workload ours wins most often (2 of 3 workloads), but eager" in text
    assert "but eager is 1.94× faster than ours on average" in text


def test_a_family_says_when_hosts_disagree(project):
    on = {"hardware": SXM}
    project.rows(*_pair(0.5, host="a", **on), *_pair(5, host="b", **on), *_pair(1, hardware=PCIE))
    text = text_of(project.build(), "hardware/family-h100-*.html")
    assert "disagree ours 2.0× faster than eager · a eager 5.0× faster than ours · b" in text


def test_machines_disagree_only_of_rivals_that_both_ran(project):
    on = {"hardware": SXM}
    newcomer = row("newcomer", 0.1, host="b", **on)
    pairs = *_pair(0.5, host="a", **on), *_pair(0.5, host="b", **on), *_pair(1, hardware=PCIE)
    project.rows(*pairs, newcomer)
    text = text_of(project.build(), "hardware/family-h100-*.html")
    assert "disagree" not in text


def test_an_implementation_has_one_colour_on_every_card(project):
    project.rows(*_pair(0.5), *_pair(2, hardware="T4"), *_pair(0.5, hardware="T4", kernel="x"))
    found = set(
        re.findall(r'dotted is-colour-(\d)">(\w+)', project.build().page("index.html").html)
    )
    assert len(found) == len(dict(found)) == 2


def test_a_headline_says_that_its_leader_gave_wrong_output(project):
    for n in (1, 2, 3):
        shape = {"parameters": {"n": n}}
        ours = row("ours", 0.5, correct=n < 3, **shape)
        project.rows(ours, row("eager", baseline=True, **shape), name=f"{n}.jsonl")
    text = project.build().page("index.html").text
    assert "ours is fastest on 2 of 2 compared workloads, but gave wrong output on others." in text


def test_a_kernel_with_no_rank_still_says_who_wins_most(project):
    pairs = [("a", "b"), ("a", "c"), ("a", "d"), ("b", "c")]
    project.rows(
        *(
            row(name, scale, parameters={"n": n}, hardware=SXM)
            for n, pair in enumerate(pairs, 1)
            for scale, name in enumerate(pair, 1)
        )
    )
    site = project.build()
    text = site.page(site.hardware_url(SXM)).text
    assert "no rank, as rivals share too few workloads; a wins 3 of 4" in text


def test_kernels_of_one_name_are_told_apart_by_their_suites(project):
    for suite in ("gdn", "kda"):
        project.record(f"{suite}.json", _pair(2, kernel="conv", suite=suite, hardware=SXM))
    site = project.build()
    text = site.page(site.hardware_url(SXM)).text
    assert "conv gdn" in text and "conv kda" in text
