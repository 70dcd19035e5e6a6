"""`site-build show --by revision`, and the same table on a kernel's page."""

import re

import pytest
from bs4 import BeautifulSoup

from tests.support import Page, row

SUBJECTS = ["Naive loops", "Swap the loops", "Pack <b>B</b> | A", "Mend the edges", "Unroll"]
SCALES = [300, 10, 2, 2.06, 3]


def cells(text):
    table = text.split("\n\n")[1]
    return [re.split(r" {2,}", line.strip()) for line in table.splitlines()]


def commit(number, name="ours", scale=1, n=1024, **fields):
    stamp = {"revision": f"r{number}", "observed_at": f"2026-01-{number + 1:02}T00:00:00Z"}
    stamp |= {"subject": SUBJECTS[number % 5], "parameters": {"n": n}, "correct": True}
    return row(name, scale, **stamp | fields)


def worklog(project, *words):
    outcome = project.run("show", "--by=revision", *words)
    assert outcome.status == 0, outcome.err
    return outcome.out


@pytest.fixture
def five(project):
    rows = [
        commit(number, name, scale if name == "ours" else 1, n, baseline=name == "numpy")
        | {"correct": (number, name, n) != (2, "ours", 250)}
        for number, scale in enumerate(SCALES)
        for name in ("ours", "numpy")
        for n in (250, 1024)
    ]
    project.rows(*(own for own in rows if own["revision"] != "r3"))
    project.rows(*(own for own in rows if own["revision"] == "r3"), name="release/rows.jsonl")
    sitting = 'observed_at = "2026-01-04T00:00:00Z"\nrevision = "r3"\ntags = ["v1.0"]'
    project.record("release/site-build-sitting.toml", sitting)
    return project


def test_it_says_what_each_edit_bought_and_which_was_wrong(five):
    out = worklog(five)
    assert out.startswith("softmax on NVIDIA L4 · ours · n=1024 · median latency\n")
    heading, *rows = cells(out)
    assert heading == [
        *("Revision", "Subject", "Time", "Against the last", "numpy", "Against numpy", "Correct")
    ]
    assert [row[:1] + row[2:] for row in rows] == [
        ["r0", "30.0 ms", "100 µs", "300× slower", "2 of 2 sizes"],
        ["r1", "1.00 ms", "30× faster", "100 µs", "10× slower", "2 of 2 sizes"],
        ["r2", "200 µs", "5.0× faster", "100 µs", "2.0× slower", "wrong at n=250"],
        ["r3 (v1.0)", "206 µs", "within 5%", "100 µs", "2.1× slower", "2 of 2 sizes"],
        ["r4", "300 µs", "1.46× slower", "100 µs", "3.0× slower", "2 of 2 sizes"],
    ]
    assert [row[1] for row in rows] == SUBJECTS


def test_where_it_was_wrong_it_has_no_figure_and_the_next_passes_over_it(five):
    out = worklog(five, "--where=n=250")
    assert cells(out)[3][2] == "wrong output [1]" and cells(out)[4][3] == "4.9× faster [2]"
    assert "[2] Against the last revision that has a figure here." in out


def test_with_no_baseline_each_is_set_against_the_first(project):
    project.rows(*(commit(number, scale=scale) for number, scale in enumerate([8, 4, 1])))
    heading, *_, last = cells(worklog(project))
    assert heading[-2:] == ["Against the first", "Correct"] and last[-2:] == ["8.0× faster", "yes"]


def test_a_baseline_that_was_timed_once_says_where(project):
    project.rows(commit(0, "numpy", baseline=True), commit(0, scale=4), commit(1, scale=2))
    out = worklog(project)
    assert cells(out)[2][-3:] == ["100 µs [1]", "2.0× slower", "yes"]
    assert "[1] numpy was timed at r0, not at this revision." in out


def test_good_news_needs_evidence(project):
    unchecked = [commit(n, median_us=time, correct=None) for n, time in enumerate([100, 90, 1])]
    project.rows(*unchecked)
    out = worklog(project)
    assert "Correct" not in out and "Nothing says that the output was checked." in out
    assert "1.11× faster [1]" in out and "[1] As reported: there are too few samples" in out
    assert "[2] It suddenly got far better" in out


def test_noise_is_no_gain(project):
    noisy = [60, 80, 100, 120, 140, 160, 180]
    project.rows(commit(0, samples_us=noisy), commit(1, samples_us=[0.9 * x for x in noisy]))
    assert cells(worklog(project))[2][3] == "too noisy to tell"


def test_reruns_of_a_commit_are_one_row_and_uncommitted_edits_are_not(project):
    again = [commit(n, scale=s, revision="r0", subject="") for n, s in enumerate([3, 2, 9])]
    edits = [commit(n, scale=1 / n, revision="r0 (modified)", subject="") for n in (3, 4)]
    project.rows(*again, *edits)
    assert [row[:2] for row in cells(worklog(project))[1:]] == [
        ["r0", "300 µs"],
        ["r0 (modified) 2026-01-04 00:00", "33.4 µs"],
        ["r0 (modified) 2026-01-05 00:00", "25.0 µs"],
    ]


def test_another_branch_is_left_out_until_it_is_asked_for(project):
    project.rows(commit(0, branch="main"), commit(1, scale=0.5, branch="try"))
    assert "Runs on try are left out. --all-branches adds them." in worklog(project)
    assert "2.0× faster" in worklog(project, "--all-branches")


def test_an_upgrade_is_told_beside_the_gain(project):
    old, new = ({"software": {"cuda": version}} for version in ("12", "13"))
    project.rows(commit(0, **old), commit(1, scale=0.5, **new))
    assert "[1] The software changed too: cuda 12 → 13." in worklog(project)


def test_several_implementations_share_one_table(project):
    project.rows(commit(0, "naive", 9), commit(1, "naive", 9), commit(1, "tiled"))
    rows = cells(worklog(project))
    assert [row[:2] for row in rows[1:]] == [["naive", "r0"], ["naive", "r1"], ["tiled", "r1"]]


def test_a_kernels_page_has_the_same_table_in_a_fold(five):
    site = five.build()
    fold = BeautifulSoup(site.page().html, "html.parser").select_one(".worklog")
    assert fold.summary.span.text == "5 revisions, from 30.0 ms to 300 µs; 1 gave wrong output"
    page = Page(str(fold))
    for printed in cells(worklog(five)):
        assert " ".join(printed) in page.text
    assert not fold.select("b")


def test_the_fold_keeps_to_the_newest_revisions_and_needs_something_to_tell(project):
    project.rows(commit(0), commit(1, revision="r0", subject=SUBJECTS[0]))
    assert "Worklog" not in project.build().page().text
    project.rows(*map(commit, range(20)))
    assert "Worklog" not in project.build().page().text
    project.rows(*(commit(number, scale=1 + (number > 15)) for number in range(20)))
    assert "the last 12 of 20 revisions" in project.build().page().text
    assert len(cells(worklog(project))) == 21


def test_a_drift_that_is_no_change_is_no_gain_on_the_first_either(project):
    project.rows(*(commit(number, scale=scale) for number, scale in enumerate([1, 0.99, 0.96])))
    assert cells(worklog(project))[-1][3:5] == ["within 5%", "within 5%"]


def test_last_keeps_the_newest_revisions_and_their_baseline(project):
    project.rows(commit(0, "numpy", baseline=True), *(commit(n, scale=8 / 2**n) for n in range(4)))
    out = worklog(project, "--last=2")
    assert [row[0] for row in cells(out)[1:]] == ["r2", "r3"]
    assert "numpy was timed at r0" in out and "the last 2 of 4 revisions" in out
    assert project.run("show", "--last=2").status == 2


def test_one_wrong_commit_is_among_the_changes(five):
    changes = five.build().json("changes.json")["changes"]
    failing = [own for own in changes if own["direction"] == "worse" and own["change"] is None]
    assert [(own["after"]["revision"], own["workload"]) for own in failing] == [("r2", "n=250")]
    assert failing[0]["now"] and failing[0]["reason"].startswith("wrong output")


def test_an_error_with_no_tolerance_is_given_and_not_called_correct(project):
    project.rows(commit(0, correct=None, max_error=1e-6), commit(1, correct=None, max_error=0.4))
    assert [line[-1] for line in cells(worklog(project))[-2:]] == [
        "error up to 1e-06",
        "error up to 0.4",
    ]
    project.write("site.toml", '[[source]]\nmatch = "*"\ntolerance = 0.5')
    assert cells(worklog(project))[-1][-1] == "yes"


def test_the_lowest_time_is_the_highest_rate(project):
    project.rows(row("a", time_us=1, bytes=1e3), row("b", time_us=2, bytes=1e3))
    assert re.search(r"a +1.00 +highest", project.run("show", "--as=rate").out)


def test_a_rival_that_is_wrong_elsewhere_puts_no_lead_in_doubt(project):
    sizes = [{"parameters": {"n": n}} for n in (1, 2)]
    rows = [row("a", 1, **size) for size in sizes] + [row("b", 2, **sizes[0])]
    project.rows(*rows, row("b", status="incorrect_numerical", **sizes[1]))
    said = project.run("show").out
    assert (
        "a is fastest at 1 of 2" in said and "b gave wrong output" in said and "doubt" not in said
    )
