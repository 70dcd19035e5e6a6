"""What the home, hardware and leaderboard pages open with."""

import pytest
from bs4 import BeautifulSoup

from tests.support import row

SXM = "NVIDIA H100 80GB HBM3"


def race(scales, **setting):
    """`ours` against the baseline, on a kernel for each of its `scales`."""
    return [
        made
        for n, scale in enumerate(scales)
        for fields in [{"kernel": f"k{n}", "baseline": "eager", **setting}]
        for made in (row("ours", scale, **fields), row("eager", **fields))
    ]


def texts(site, url, selector):
    page = BeautifulSoup((site.folder / url).read_text("utf-8"), "html.parser")
    return [" ".join(found.get_text().split()) for found in page.select(selector)]


def opening(site, url):
    return texts(site, url, ".answer, .answer ~ .caveats")


def test_a_claim_about_a_suite_is_counted_over_its_machines(project):
    widest = race([0.5] * 5, hardware=SXM, suite="ops")
    others = [race([2, 2, 0.5], hardware=name, suite="ops") for name in ("NVIDIA L4", "T4")]
    project.rows(*widest, *others[0], *others[1])
    site = project.build()
    assert opening(site, "index.html") == ["eager leads on 2 of 3 machines, and ours on 1."]
    assert texts(site, "index.html", ".finding") == [
        "ours is fastest on 5 of 5 kernels.",
        *["eager is fastest on 2 of 3 kernels."] * 2,
    ]
    assert texts(site, "index.html", ".holdings") == ["5 kernels, measured in 22 runs on 3 GPUs."]
    project.rows(row(kernel="other"), name="more.jsonl")
    line = "ops 5 kernels eager leads on 2 of 3 machines, and ours on 1."
    assert texts(project.build(), "index.html", ".suites li")[0] == line


def test_a_machine_that_timed_other_rivals_has_no_vote(project):
    strangers = [row(name, s, host=host) for name, s in (("x", 1), ("y", 2)) for host in "bc"]
    project.rows(*race([0.5, 0.5], host="a"), *strangers)
    site = project.build()
    assert opening(site, site.hardware_url("NVIDIA L4")) == ["ours is fastest on 2 of 2 kernels."]


def test_the_suites_on_show_are_the_largest(project):
    named = [row(kernel=f"k{n}", suite=f"suite {n:02}") for n in range(13)]
    project.rows(*named, row(kernel="x"), row(kernel="y"))
    site = project.build()
    assert texts(site, "index.html", ".suites a")[:2] == ["Other kernels", "suite 00"]
    assert "The largest 12 of 14 suites" in site.page("index.html").text


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            race([0.5, 0.5, 2, 1]),
            ["ours is fastest on 2 of 4 kernels, and eager on 1. Another 1 is too close to call."],
        ),
        (race([1, 1]), ["No clear winner on 2 kernels."]),
        (race([0.5, 2]), ["No one implementation leads: it depends on the kernel."]),
        (
            [*race([0.5], host="a"), *race([2], host="b")],
            ["The machines disagree: eager leads on b, and ours on a."],
        ),
        (
            [row("ours", time_us=1), row("eager", time_us=2)],
            [
                "ours has the best reported time on 1 of 1 kernel.",
                "The figures have no error bars, so a small lead may be noise.",
            ],
        ),
        ([row("ours")], ["Only ours was timed here."]),
        ([row("ours", status="oom")], ["No run gave a result."]),
    ],
)
def test_a_hardware_page_says_what_to_use_and_how_sure_that_is(project, rows, expected):
    project.rows(*rows)
    site = project.build()
    assert opening(site, site.hardware_url("NVIDIA L4")) == expected


def test_a_hardware_page_says_why_there_is_no_share_of_peak(project):
    project.rows(row(), row(hardware=SXM, bytes=1e8), row(hardware="NVIDIA H100"))
    site = project.build()
    why = "No run here records its FLOPs or bytes"
    assert why in site.page(site.hardware_url("NVIDIA L4")).text
    assert why not in site.page(site.hardware_url(SXM)).text
    assert texts(site, site.hardware_url("NVIDIA H100"), "h1") == ["H100, variant not recorded"]


def test_the_leaderboards_open_with_the_largest_board_and_list_the_others(project):
    project.rows(*race([2, 2, 0.5], suite="ops"), *race([0.5, 0.5], suite="ops", hardware="T4"))
    site = project.build()
    assert texts(site, "leaderboard.html", "h1") == ["ops on L4"]
    assert opening(site, "leaderboard.html") == [
        "eager is faster than ours on 2 of 3 problems, and slower on 1."
    ]
    assert texts(site, "leaderboard.html", "#boards td") == [
        "ops on T4",
        "ours is faster than eager on 2 of 2 problems.",
    ]
    assert texts(site, "leaderboard.2.html", "h1") == ["ops on T4"]


def test_without_a_baseline_the_closest_to_the_best_comes_first(project):
    scales = {"spiky": (1, 9, 9), "steady": (1.1, 1.1, 1.1), "b": (9, 1, 9), "c": (9, 9, 1)}
    project.rows(
        *(
            row(name, scale, kernel=f"k{n}", suite="ops")
            for name, own in scales.items()
            for n, scale in enumerate(own)
        )
    )
    (answer,) = opening(project.build(), "leaderboard.html")
    assert answer.endswith("The closest overall is steady, 10% off the best on average.")


def test_failures_are_tallied_by_their_reason_and_lead_to_their_kernels(project):
    errors = [f'k.cu({n}): error: identifier "x{n}" is undefined y = x{n}; ^' for n in range(3)]
    errors += ["Output mismatch"] * 2
    failed = [
        row("ours", kernel=f"k{n}", suite="ops", status="failed", error=error)
        for n, error in enumerate(errors)
    ]
    project.rows(*failed, row("ours", suite="ops"), row("eager", suite="ops", baseline=True))
    site = project.build()
    (link,) = (url for url in site.page("leaderboard.html").values("href") if "-incorrect" in url)
    (own_page,) = site.folder.glob("implementations/ours-*.html")
    assert texts(site, own_page, ".answer b") == ["ours failed on 5"]
    assert "#failures" in site.page(own_page).values("href")
    for url in (link.partition("#")[0], own_page):
        assert texts(site, url, ".cause summary") == [
            "3 failed identifier … is undefined …",
            "2 failed Output mismatch",
        ]
        assert texts(site, url, ".cause li")[2:4] == [f"k2 {errors[2]}", "k3"]


def test_a_claim_over_machines_keeps_its_doubts(project):
    for host in "ab":
        rows = [
            made
            for n in (1, 2, 3)
            for setting in [{"host": host, "parameters": {"n": n}}]
            for made in (
                row("ours", time_us=1, correct=host == "a" or n < 3, **setting),
                row("eager", time_us=2, **setting),
            )
        ]
        project.rows(*rows, name=f"{host}.jsonl")
    site = project.build()
    assert opening(site, site.hardware_url("NVIDIA L4")) == [
        "ours leads on both machines.",
        "The figures have no error bars, so a small lead may be noise."
        " Of ours's 5 wins, 2 may be invalid (wrong on another workload)."
        " ours gave wrong output on some workloads.",
    ]
