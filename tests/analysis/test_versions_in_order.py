"""Revisions that are version numbers are in order without dates."""

from itertools import pairwise

import pytest

from tests.support import row

IN_ORDER = ["0.1.dev19262", "0.5.6", "0.5.6.post2", "0.5.9", "0.5.10rc0", "0.5.10", "1.3.0rc15"]
IN_ORDER += ["1.3.0rc20", "v2", "v2.1", "2.2+cu121"]


def timed(revision, time_us, n=1, name="a", **fields):
    return row(name, revision=revision, time_us=time_us, parameters={"n": n}, **fields)


def failed(revision, n=1, name="a", status="runtime_error"):
    return row(name, revision=revision, status=status, parameters={"n": n})


def counting(cohort):
    return sorted(run["revision"] for run in cohort["runs"] if run["current"])


def test_the_newest_version_that_timed_a_shape_counts(project):
    pairs = list(pairwise(IN_ORDER))
    project.rows(*(timed(name, 10, n) for n, pair in enumerate(pairs) for name in pair))
    site = project.build()
    assert [counting(cohort) for cohort in site.cohorts] == [[new] for _, new in pairs]
    assert site.kernel()["timelines"] == []


def test_earlier_versions_are_listed_newest_first(project):
    project.rows(*(timed(name, 10) for name in IN_ORDER))
    assert [run["revision"] for run in project.build().runs] == IN_ORDER[::-1]


@pytest.mark.parametrize(
    "names", [("1234567", "2345678"), ("123", "124"), ("1.0+gabc", "1.0+gdef"), ("1.0", "main")]
)
def test_other_undated_revisions_all_count(project, names):
    project.rows(*(timed(name, 10) for name in names))
    assert counting(project.build().cohort) == list(names)


def test_a_failure_of_the_newest_version_is_its_result(project):
    project.rows(timed("0.9", 1), failed("0.10"), timed("3.0", 50, name="b"))
    cohort = project.build().cohort
    current = {run["implementation"]: run["status"] for run in cohort["runs"] if run["current"]}
    assert current == {"a": "runtime_error", "b": "passed"}


def test_dates_come_before_version_numbers(project):
    project.rows(timed("2.0", 10, date="2026-01-01"), timed("1.9", 20, date="2026-01-02"))
    assert counting(project.build().cohort) == ["1.9"]


def test_versions_order_runs_of_which_only_some_are_dated(project):
    project.rows(timed("2.0", 10), timed("1.9", 20, date="2026-01-02"))
    assert counting(project.build().cohort) == ["2.0"]


def test_a_version_on_another_branch_supersedes_nothing(project):
    project.rows(timed("1.0", 10, branch="main"), timed("2.0", 5, branch="trial"))
    assert counting(project.build().cohort) == ["1.0"]


def test_only_the_newest_versions_reruns_are_its_reruns(project):
    project.rows(timed("1.0", 90), name="old.jsonl")
    for number in range(5):
        project.rows(timed("1.1", 10 + number), name=f"new{number}.jsonl")
    reruns = project.build().runs[0]["reruns"]
    assert sorted(reruns.values()) == [5, 10_000, 14_000]


def steps(site):
    (log,) = site.kernel()["versions"]
    return {own["name"]: own["step"] for own in log["versions"][1:]}


def counts(step):
    return {key: count for key, count in step.items() if count and key not in ("old", "gain")}


def test_each_workload_of_two_versions_is_in_one_count(project):
    crash, wrong = "runtime_error", "incorrect_numerical"
    before_and_after = {
        "better": [(100, 25)],
        "worse": [(100, 200), (100, 106)],
        "same": [(100, 104)],
        "newly_failing": [(100, crash), (crash, wrong), (None, wrong)],
        "mended": [(crash, 100)],
        "still_failing": [(crash, crash), (wrong, crash)],
        "only_old": [(100, None), (100, "skipped")],
        "only_new": [(None, 100), (None, crash)],
    }
    pairs = [pair for own in before_and_after.values() for pair in own]
    project.rows(
        *(
            failed(version, n, status=fate) if isinstance(fate, str) else timed(version, fate, n)
            for n, pair in enumerate(pairs)
            for version, fate in zip(("0.9", "0.10"), pair, strict=True)
            if fate
        )
    )
    step = steps(project.build())["0.10"]
    assert counts(step) == {key: len(own) for key, own in before_and_after.items()}
    assert step["gain"] == pytest.approx((4 / 2 / 1.06 / 1.04) ** 0.25)


def test_a_gain_inside_the_intervals_is_no_gain(project):
    wide = [60, 70, 80, 100, 120, 130, 140, 150]
    project.rows(
        row(revision="1.0", samples_us=wide),
        row(revision="1.1", samples_us=[0.9 * sample for sample in wide]),
    )
    assert counts(steps(project.build())["1.1"]) == {"noisy": 1}


def test_a_rate_gains_by_rising(project):
    project.record("a.csv", "kernel,implementation,revision,tflops\nk,a,v1.0,10\nk,a,v1.1,30\n")
    step = steps(project.build())["v1.1"]
    assert (counts(step), step["gain"]) == ({"better": 1}, pytest.approx(3))


def test_the_middle_of_a_versions_repeats_is_compared(project):
    project.rows(timed("1.0", 100), *(timed("1.1", time) for time in (400, 10, 200)))
    assert steps(project.build())["1.1"]["gain"] == pytest.approx(0.5)


def test_a_version_is_set_against_the_nearest_that_shares_a_workload(project):
    project.rows(timed("1.0", 10), timed("1.1", 10, n=2), timed("1.2", 20))
    site = project.build()
    assert {name: step["old"] for name, step in steps(site).items()} == {"1.1": "1.0", "1.2": "1.0"}
    assert [own["current"] for own in site.kernel()["versions"][0]["versions"]] == [0, 1, 1]


def test_dated_versions_have_a_timeline_and_no_counts(project):
    project.rows(timed("1.0", 10, date="2026-01-01"), timed("1.1", 20, date="2026-01-02"))
    kernel = project.build().kernel()
    assert (len(kernel["timelines"]), kernel["versions"]) == (1, [])
