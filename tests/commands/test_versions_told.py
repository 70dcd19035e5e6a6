"""What `show`, `compare` and the pages say of undated versions."""

import pytest

from tests.support import row

HEADER = "kernel,implementation,hardware,revision,n,time_us\n"
# By version, the time at n=1, n=2 and so on.
TIMES = {"0.9": [10, 10, 10, 10, 10], "0.10": [5, 10.2, 13, 16], "0.11": [5, 10.2, 13]}


def write(project, times, *, copies=1):
    """Each size stands for so many."""
    lines = [
        f"gemm,tiled,NVIDIA L4,v{version},{number * copies + copy + 1},{time:.4f}\n"
        for version, own in times.items()
        for number, time in enumerate(own)
        for copy in range(copies)
    ]
    return project.record("gemm.csv", HEADER + "".join(lines))


def compare(project, old, new, *words):
    return project.run("compare", project.records, f"--from=v{old}", f"--to=v{new}", *words)


def test_show_counts_each_version_beside_its_worklog(project):
    write(project, TIMES)
    lines = [line.split() for line in project.run("show", "--by=revision").out.splitlines()]
    assert [
        "tiled",
        "v0.10",
        "4",
        "v0.9",
        "level",
        "1",
        "1",
        "2",
        "1",
        "1.60×",
        "slower",
        "[1]",
    ] in lines
    rows = project.run("show", "--by=revision", "--format=json").json["rows"]
    assert [(own["revision"], own["value"], own["worse"]) for own in rows] == [
        ("v0.9", 10_000, None),
        ("v0.10", 13_000, 2),
        ("v0.11", 13_000, 0),
    ]


def test_show_counts_only_the_workloads_that_were_asked_for(project):
    write(project, TIMES)
    words = "--by=revision", "--format=json", "--where=n=1", "--where=n=2", "--last=2"
    rows = project.run("show", *words).json["rows"]
    assert [(own["better"], own["same"], own["worse"]) for own in rows] == [(1, 1, 0), (0, 2, 0)]


def test_an_answer_names_an_older_version_that_gave_it(project):
    write(project, TIMES)
    line = "Version: tiled v0.11 (v0.10 at 1 workload and v0.9 at 1 workload)."
    shown = project.run("show").out
    assert line in shown
    assert "tiled: This is of v0.9, the last version that timed it." in shown
    assert line in project.build().page().text


def test_the_pages_say_what_each_version_gained(project):
    write(project, {"0.9": TIMES["0.9"], "0.10": [5, 10.2, 40, 40]})
    site = project.build()
    counts = "1.69× slower than v0.9 1 faster 1 within 5% 2 slower 1 dropped"
    assert counts in site.page().text
    changes = site.page("changes.html").text
    assert counts in changes
    assert "The newest version is slower than the one before in 1 of 1 case" in changes
    assert "no history" not in changes
    assert project.run("changes", site.folder).out.splitlines() == [
        "No changes among dated results",
        "The newest version differs from the one before in 1 case: see changes.html.",
    ]


def test_a_versions_text_stays_text(project):
    hostile = "<img src=x onerror=alert(1)>"
    project.rows(*(row(hostile, revision=f"{n}.0+{hostile}", subject=hostile) for n in (1, 2)))
    site = project.build()
    for page in (site.page(), site.page("changes.html")):
        assert f"{hostile} 2.0+" in page.text
        assert not page.values("onerror")


def test_compare_judges_a_few_runs_and_counts_them_too(project):
    write(project, TIMES)
    report = compare(project, "0.9", "0.11", "--single-values", "--format=json").json
    assert report["counts"] == {"slower": 1, "missing": 2, "faster": 1, "no clear difference": 1}
    (pair,) = report["versions"]
    assert [pair[key] for key in ("worse", "only_old", "better", "same")] == [1, 2, 1, 1]
    assert 1 / pair["mean_gain"] - 1 == pytest.approx(report["overall"][0]["change"])
    assert "v0.11 against v0.9, as reported" in compare(project, "0.9", "0.11").out


def test_compare_refuses_versions_that_are_swapped(project):
    write(project, TIMES)
    assert '--to "v0.9" is older than --from "v0.10"' in compare(project, "0.10", "0.9").err


@pytest.mark.parametrize(
    ("new", "words", "failure"),
    [
        ([10, 5], ["--single-values"], None),
        ([10, 5], [], "there are too few samples; --single-values judges by the threshold alone"),
        ([11, 5], ["--single-values"], "something got slower"),
        ([11, 5], ["--single-values", "--threshold=20%"], None),
        ([10], ["--single-values"], "a result is missing"),
        ([10], ["--single-values", "--allow-missing"], None),
    ],
)
def test_compare_counts_a_long_sweep_and_lists_none_of_it(project, new, words, failure):
    write(project, {"1.0": [10, 10], "2.0": new}, copies=7_000)
    outcome = compare(project, "1.0", "2.0", "--format=json", *words)
    assert (outcome.status, outcome.json["failure"]) == (int(bool(failure)), failure)
    assert "results" not in outcome.json


def test_a_long_sweep_fails_where_a_kernel_is_gone_or_newly_wrong(project):
    write(project, {"1.0": [10, 10], "2.0": [10, 10]}, copies=5_001)
    project.rows(row(revision="v1.0"), row(kernel="new", revision="v2.0", status="incorrect_shape"))
    outcome = compare(project, "1.0", "2.0", "--single-values")
    assert outcome.out.splitlines()[-1] == (
        "Failed: a run newly fails and a result is missing. "
        "1 newly fails, 1 missing, 10,002 no clear difference; threshold 5%."
    )


def test_show_has_no_row_for_each_shape_of_a_long_sweep(project):
    write(project, TIMES, copies=700)
    shown = project.run("show").out
    assert "These are 12 of 3,500 workloads." in shown
    assert "tiled v0.11 (v0.10 at 700 workloads and v0.9 at 700 workloads)" in shown
    rows = project.run("show", "--by=revision", "--format=json").json["rows"]
    assert [own["worse"] for own in rows] == [None, 1_400, 0]
    assert "16.0 µs" in project.run("show", "--by=revision", "--where=n=2500").out
    assert "nothing was measured at n=0" in project.run("show", "--where=n=0").err
    assert "Choose one with --where" in project.run("show", "--by=revision", "--chart=a.svg").err


def test_show_tells_of_wrong_output_at_another_shape_of_a_long_sweep(project):
    write(project, {"1.0": [10]}, copies=3_100)
    wrong = {"kernel": "gemm", "parameters": {"n": 9_999}, "status": "incorrect_numerical"}
    project.rows(row("tiled", revision="v1.0", **wrong))
    assert "It gave wrong output at n=9999." in project.run("show", "--where=n=7").out


def test_an_older_version_does_not_cover_for_a_result_that_the_gate_misses(project):
    for side, times in (("old", {"1.0": [10, 10]}), ("new", {"1.1": [10, 10], "1.2": [10]})):
        project.write(f"{side}/lab/gemm.csv", write(project, times).read_text())
    report = project.run("compare", "old", "new", "--single-values", "--format=json").json
    assert (report["failure"], report["revisions"]["new"]) == ("a result is missing", ["v1.2"])


def test_an_average_over_few_of_a_versions_workloads_says_so(project):
    write(project, {"1.0": [10], "1.1": [5, 5, 5]})
    told = "tiled v1.1 is 2.0× faster than v1.0 on 1 of its 3 workloads."
    assert told in project.run("show", "--by=revision").out
