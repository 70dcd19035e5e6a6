import pytest

from tests.read.examples import bundle
from tests.support import by_name, codes, row


def summary(name, mean, deviation, **fields):
    return row(name, mean_us=mean, std_us=deviation, count=100, **fields)


def ranks(cohort):
    return [(run["implementation"], run["rank"]) for run in cohort["runs"]]


def test_rank_counts_the_runs_that_are_clearly_better(project):
    project.rows(row("a"), row("b", 1.005), row("c", 2))
    cohort = project.build().cohort
    assert ranks(cohort) == [("a", 1), ("b", 1), ("c", 3)]
    assert cohort["verdict"]["text"] == "No clear difference between a and b."


def test_noise_buys_nothing(project):
    project.rows(summary("a", 100, 1), summary("b", 110, 1), summary("wild", 120, 200))
    assert ranks(project.build().cohort) == [("a", 1), ("b", 2), ("wild", 2)]


def test_a_lone_run_has_no_rank(project):
    project.rows(row("a"), row("b", status="timeout"))
    assert ranks(project.build().cohort) == [("a", None), ("b", None)]


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ([row("a"), row("b", 2)], "a is 2.0× faster than b (1.96–2.04)."),
        (
            [summary("a", 100, 0.1), summary("b", 101, 0.1)],
            "a and b are within 2%; a led this time.",
        ),
        (
            [row("a", time_us=100), row("b", time_us=200)],
            "a has the lowest reported latency, 2.0× below b.",
        ),
    ],
)
def test_verdicts_do_not_overclaim(project, rows, text):
    project.rows(*rows)
    site = project.build()
    assert site.cohort["verdict"]["text"] == text
    assert text in site.page().text
    assert ranks(site.cohort) == [("a", 1), ("b", 2)]


def test_the_configured_baseline_comes_before_the_sources_own(project):
    project.rows(row("ours"), row("eager", 2, baseline=True), row("cuBLAS 13", 4))
    assert by_name(project.build().cohort)["ours"]["speedup"] == pytest.approx(2)

    project.write("site.toml", 'baseline = ["absent", "cublas*", "eager"]')
    ours = by_name(project.build().cohort)["ours"]
    assert ours["speedup"] == pytest.approx(4)
    assert ours["speedup_interval"] == pytest.approx([4 * 99 / 101, 4 * 101 / 99])


def test_a_failed_baseline_gives_no_speedups(project):
    project.rows(row("a"), row("b", 2), row("eager", status="timeout", baseline=True))
    assert {run["speedup"] for run in project.build().runs} == {None}


def test_the_newest_run_counts_even_if_it_is_worse_or_failed(project):
    project.rows(
        row("a", 1, observed_at="2026-01-01"),
        row("a", 3, observed_at="2026-01-02"),
        row("b", 2, observed_at="2026-01-01"),
        row("c", 0.5, observed_at="2026-01-01"),
        row("c", status="timeout", observed_at="2026-01-02"),
    )
    runs = project.build().runs
    current = [(r["implementation"], r["status"], r["rank"]) for r in runs if r["current"]]
    assert current == [("b", "passed", 1), ("a", "passed", 2), ("c", "timeout", None)]
    assert [run["rank"] for run in runs if not run["current"]] == [None, None]


def test_undated_repeats_are_all_ranked_and_the_best_is_not_picked(project):
    project.rows(row("a", 1), row("a", 3), row("a", 4), row("b", 2))
    cohort = project.build().cohort
    assert ranks(cohort) == [("a", 1), ("b", 2), ("a", 3), ("a", 4)]
    assert cohort["verdict"]["text"].startswith("b is 1.50× faster than a")


@pytest.mark.parametrize(
    "difference",
    [
        {"parameters": {"n": 2}},
        {"host": "other"},
        {"hardware": "NVIDIA L40"},
        {"software": {"torch": "2.9"}},
        {"timer": "cuda_events"},
        {"suite": "another"},
        {"mean_us": 5},
    ],
    ids=lambda difference: next(iter(difference)),
)
def test_nothing_is_ranked_across_a_difference_in_setting(project, difference):
    project.rows(row("a", baseline=True), row("b", 2, **difference))
    site = project.build()
    assert len(site.cohorts) == 2
    assert {(run["rank"], run["speedup"]) for run in site.runs} == {(None, None)}


@pytest.mark.parametrize(
    ("names", "models"),
    [
        (["NVIDIA H100 PCIe", "H100-PCIE", "nvidia h100 pcie"], 1),
        (["Tesla T4", "NVIDIA T4"], 1),
        (["NVIDIA H100 PCIe", "NVIDIA H100 80GB HBM3", "NVIDIA H100"], 3),
        (["NVIDIA A10", "NVIDIA A10G"], 2),
    ],
)
def test_spellings_are_one_model_and_variants_are_not(project, names, models):
    project.rows(*(row(name, hardware=name) for name in names))
    assert len(project.build().index["hardware"]) == models


def test_folders_that_share_a_name_are_two_hosts(project):
    project.rows(row("a"), name="ours/box/rows.jsonl")
    project.rows(row("b"), name="theirs/box/rows.jsonl")
    assert [cohort["host"] for cohort in project.build().cohorts] == ["ours/box", "theirs/box"]


def test_equal_rows_of_one_file_are_not_duplicates(project):
    project.rows(row(), row())
    assert len({run["id"] for run in project.build().runs}) == 2


def test_mixed_software_keeps_the_cohort_and_shows_each_version(project):
    records = [bundle("a"), bundle("b", 3000)]
    records[1]["run"]["metadata"]["labels"]["torch"] = "2.10"
    project.record("a.json", records)
    site = project.build()
    assert "mixed-software" in codes(site.cohort)
    assert "atorch 2.9" in site.page().text and "btorch 2.10" in site.page().text


def test_a_mean_across_kernels_states_its_coverage_and_leaves_out_failures(project):
    for kernel, ours in {
        "x": row(scale=0.5),
        "y": row(scale=0.125),
        "z": row(status="oom"),
    }.items():
        both = (ours, row("eager", baseline=True))
        project.rows(*(one | {"kernel": kernel} for one in both), name=f"{kernel}.jsonl")
    site = project.build()
    assert (
        "a 4.0× faster on 2 of 3 kernels 2 0 0 1" in site.page(site.hardware_url("NVIDIA L4")).text
    )
