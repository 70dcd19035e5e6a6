"""KernelBench's baseline timings, against answers that were computed independently."""

import gzip
from collections import Counter
from statistics import geometric_mean

import pytest

from tests.support import by_name, codes

EAGER, INDUCTOR = "PyTorch eager", "torch.compile (inductor)"


def pairs(site, host):
    found = (by_name(cohort) for cohort in site.cohorts if cohort["host"] == host)
    return [(r[EAGER], r[INDUCTOR]) for r in found if r.get(INDUCTOR, {}).get("speedup")]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("december_site", (1000, 0, 250, 500, 2)),
        ("march_site", (7500, 14, 250, 2372, 9)),
        ("kernelbench_site", (8500, 14, 262, 2872, 10)),
    ],
)
def test_runs_failures_kernels_cohorts_and_hardware(request, name, counts):
    site = request.getfixturevalue(name)
    assert counts == (
        len(site.runs),
        sum(run["status"] != "passed" for run in site.runs),
        len(site.kernels),
        sum(bool(cohort["metric"]) for cohort in site.cohorts),
        len(site.index["hardware"]),
    )


@pytest.mark.parametrize(
    ("host", "hardware", "tally", "mean"),
    [
        ("H100_Modal", "NVIDIA H100 80GB HBM3", (145, 59, 46), "1.26×"),
        ("H100_PCIe_LambdaLabs", "NVIDIA H100 PCIe", (142, 73, 35), "1.28×"),
    ],
)
def test_wins_losses_and_ties(december_site, host, hardware, tally, mean):
    ranks = Counter((ours["rank"], eager["rank"]) for eager, ours in pairs(december_site, host))
    assert (ranks[1, 2], ranks[2, 1], ranks[1, 1]) == tally
    # On the page, a lead of under 2% is a tie.
    clear = [o["speedup"] for e, o in pairs(december_site, host) if o["rank"] != e["rank"]]
    wins, losses = sum(s >= 1.02 for s in clear), sum(1 / s >= 1.02 for s in clear)
    ties = 250 - wins - losses
    page = december_site.page(december_site.hardware_url(hardware))
    assert f"{INDUCTOR} {mean} faster {wins} {ties} {losses} head to head" in page.text


@pytest.mark.parametrize(
    ("host", "mean"),
    [
        ("H100_Modal", 1.2625),
        ("H100_PCIe_LambdaLabs", 1.2844),
        ("B200_together", 0.7762),
        ("T4_modal", 0.9208),
    ],
)
def test_geometric_mean_speedups(kernelbench_site, host, mean):
    speedups = [ours["speedup"] for _, ours in pairs(kernelbench_site, host)]
    assert geometric_mean(speedups) == pytest.approx(mean, abs=5e-5)


def test_rounding_makes_a_tie(december_site):
    (cohort,) = (c for c in december_site.kernel("LogSoftmax")["cohorts"] if "PCIe" in c["host"])
    assert [(run["value"], run["rank"]) for run in cohort["runs"]] == [(13.8e6, 1), (13.9e6, 1)]
    assert cohort["verdict"]["text"].startswith("No clear difference")
    assert sum("rounded" in codes(run) for run in december_site.runs) == 477


def test_a_host_label_that_covers_two_models_is_split(march_site):
    for host in ("A10G_modal", "A100_modal"):
        cohorts = [cohort for cohort in march_site.cohorts if cohort["host"] == host]
        assert len({cohort["hardware"] for cohort in cohorts}) == 2
        assert all("mixed-hardware" in codes(cohort) for cohort in cohorts)
    assert len(pairs(march_site, "A10G_modal")) == 133
    page = march_site.page(march_site.hardware_url("NVIDIA A10G"))
    assert "on 133 of 250 kernels; 117 were timed on different GPUs" in page.text


def test_an_input_that_grew_is_suspected(kernelbench_site, december_site):
    kernel = kernelbench_site.kernel("LogSoftmax")
    assert "suspect-workload" in codes(kernel)
    assert "suspect-workload" not in codes(december_site.kernel("LogSoftmax"))
    on_h100 = (c for c in kernel["cohorts"] if "HBM3" in c["environment"]["hardware_name"])
    assert sorted(by_name(cohort)[EAGER]["value"] for cohort in on_h100) == [13_200, 8_480_000]


def test_a_kernel_page_transfers_under_50_kb(kernelbench_site):
    folder = kernelbench_site.folder
    largest = max(len(gzip.compress(p.read_bytes())) for p in folder.glob("kernels/*-*.html"))
    page = kernelbench_site.page(kernelbench_site.url("LogSoftmax"))
    assets = [folder / "kernels" / url for url in page.values("src", "href") if "static/" in url]
    assert len(assets) > 3
    assert largest + sum(len(gzip.compress(path.read_bytes())) for path in assets) < 50_000
