"""Timelines across sittings, upgrades and runners, and what changed in them."""

import random
from itertools import product
from xml.etree import ElementTree

import pytest

from tests.crawl import crawl_folder
from tests.support import by_name, codes, row

WOBBLE = (1, 1.004, 0.997, 1.002, 0.995, 1.001, 0.999)
DATING = ("observed_at", "committed_at", "revision")


def night(number, name="triton", scale=1, **fields):
    when = {"observed_at": f"2026-03-{number + 1:02}", "revision": f"{number:02}c0ffee" * 5}
    return row(name, scale * WOBBLE[number % 7], **when | {"host": "ci"} | fields)


def stepped(at, factor, nights=16, **fields):
    return [night(n, scale=factor if n >= at else 1, **fields) for n in range(nights)]


def changes(site):
    return site.json("changes.json")["changes"]


def test_a_step_is_told_with_its_commits_on_every_surface(project):
    project.write("site.toml", 'repository = "https://example.org/o/r"')
    project.rows(*(r for n in (1, 2, 4, 8) for r in stepped(9, 1.25, parameters={"n": n})))
    site = project.build("--base-url", "https://example.org/site/")
    first, *_ = found = changes(site)
    assert [change["change"] for change in found] == pytest.approx([0.25] * 4, abs=0.01)
    assert (first["direction"], first["confirmed"]) == ("worse", True)
    assert first["before"]["observed_at"] == "2026-03-09T00:00:00Z"
    assert first["after"]["value"] == pytest.approx(125_000, rel=0.01)
    commits = f"https://example.org/o/r/compare/{'08c0ffee' * 5}...{'09c0ffee' * 5}"
    sentence = "triton softmax got 1.25× slower on 4 of 4 workloads between 08c0ffe and 09c0ffe"
    page = site.page("changes.html")
    assert sentence in page.text and commits in page.values("href")
    assert "triton softmax up to 1.25× slower" in site.page("index.html").text
    (entry,) = ElementTree.parse(site.folder / "changes.atom").iterfind("{*}entry")
    assert entry.findtext("{*}title") == sentence
    marked = first["url"].replace("#", "?change=9#")
    assert entry.find("{*}link").get("href") == f"https://example.org/site/{marked}"
    assert crawl_folder(site.folder)[1] == []


@pytest.mark.parametrize(
    ("scales", "expected"),
    [
        ([1] * 7 + [3] + [1] * 7, []),
        ([1] * 8 + [1.03] * 8, []),
        ([1] * 12 + [1.5], [("worse", False)]),
        ([1] * 8 + [0.8] * 8, [("better", True)]),
    ],
    ids=["a spike", "under the threshold", "the last point", "faster"],
)
def test_what_counts_as_a_change(project, scales, expected):
    project.rows(*(night(n, scale=scale) for n, scale in enumerate(scales)))
    assert [(c["direction"], c["confirmed"]) for c in changes(project.build())] == expected


def test_the_threshold_is_a_setting(project):
    project.write("site.toml", "change_threshold = 30")
    project.rows(*stepped(8, 1.25))
    assert changes(project.build()) == []


@pytest.mark.parametrize(
    ("failing", "expected"),
    [
        ({5}, []),
        ({9}, ["began to fail"]),
        ({3, 4, 5}, ["stopped failing", "began to fail"]),
    ],
)
def test_runs_that_begin_to_fail_are_changes(project, failing, expected):
    broken = {"status": "timeout", "error": "It hung."}
    project.rows(*(night(n, **broken if n in failing else {}) for n in range(10)))
    found = changes(project.build())
    assert len(found) == len(expected)
    for change, words in zip(found, expected, strict=True):
        assert words in change["text"] and change["change"] is None
    assert not found or found[-1]["reason"] == "timeout: It hung."


def test_an_upgrade_is_a_mark_on_one_timeline(project):
    stack = [{"torch": "2.5"}] * 8 + [{"torch": "2.6"}] * 8
    project.rows(*(night(n, scale=1 + n // 8, software=stack[n]) for n in range(16)))
    site = project.build()
    (change,) = changes(site)
    assert change["software"] == "torch 2.5 → 2.6"
    assert "the code may be innocent" in site.page("changes.html").text
    assert [cohort["outdated"] for cohort in site.cohorts] == [True, False]
    assert "different-host" not in codes(site.kernel())


def test_a_step_on_an_old_commit_is_as_new_as_its_sitting(project):
    idle = {"kernel": "idle", "revision": "abc1234", "committed_at": "2026-01-01"}
    project.rows(*stepped(5, 1.3), *stepped(10, 1.3, **idle))
    site = project.build()
    assert [change["after"]["observed_at"][:10] for change in changes(site)] == [
        "2026-03-11",
        "2026-03-06",
    ]
    assert "2026-01-01" not in site.page("changes.html").text.partition("Every change")[2]


def test_two_stacks_timed_side_by_side_are_two_timelines(project):
    stacks = (("2.5", 1), ("2.6", 2))
    project.rows(*(night(n, scale=s, software={"torch": v}) for n in range(9) for v, s in stacks))
    site = project.build()
    assert [len(timeline["runs"]) for timeline in site.kernel()["timelines"]] == [9, 9]
    assert changes(site) == [] and not any(cohort["outdated"] for cohort in site.cohorts)


def test_a_baseline_that_steps_too_is_mentioned(project):
    project.rows(*stepped(8, 1.3), *stepped(8, 1.3, name="eager", baseline=True))
    site = project.build()
    moved = {change["implementation"]: change["baseline_moved"] for change in changes(site)}
    assert moved == {"triton": True, "eager": False}
    assert "the baseline moved too" in site.page("changes.html").text


def test_a_glob_alias_joins_runners_and_an_idle_one_is_reported(project):
    project.write("site.toml", '[hosts]\n"runner-*" = "ci"\n"gone-*" = "old"')
    project.rows(*(night(n, host=f"runner-{n}x") for n in range(4)))
    site = project.build("--strict")
    assert site.cohort["host"] == "ci" and len(site.kernel()["timelines"][0]["runs"]) == 4
    assert any('"gone-*" matches no machine' in found["message"] for found in site.diagnostics)


def test_an_old_commit_timed_late_is_history(project):
    project.rows(night(1, committed_at="2026-02-02"), night(2, scale=2, committed_at="2026-02-01"))
    assert [(run["value"] > 150_000, run["current"]) for run in project.build().runs] == [
        (False, True),
        (True, False),
    ]


@pytest.mark.parametrize(("reversed_in", "ahead"), [({2}, 9), ({1, 3, 5, 7}, 6)])
def test_a_verdict_says_how_often_it_held(project, reversed_in, ahead):
    rival = (night(n, "rival", 0.97 if n in reversed_in else 1.03) for n in range(10))
    project.rows(*(night(n) for n in range(10)), *rival)
    cohort = project.build().cohort
    assert cohort["held"] == {"leader": "triton", "rival": "rival", "ahead": ahead, "sittings": 10}
    assert ("unrepeatable" in codes(cohort)) == (ahead == 6)
    reruns = next(run for run in cohort["runs"] if run["rank"] == 1)["reruns"]
    assert reruns == pytest.approx({"sittings": 10, "low": 99_550, "high": 100_450}, rel=1e-4)


def test_history_detail_keeps_old_sittings_as_points_and_still_finds_their_changes(project):
    project.rows(*stepped(5, 1.5))
    whole = project.build()
    expected, values = changes(whole), [run["value"] for run in reversed(whole.runs)]
    project.write("site.toml", "history_detail = 3")
    site = project.build()
    (timeline,) = site.kernel()["timelines"]
    assert changes(site) == expected and len(expected) == 1
    assert [point["value"] for point in timeline["points"]] == values[:13]
    assert timeline["runs"] == [run["id"] for run in reversed(site.runs)] and len(site.runs) == 3
    assert (site.folder / "runs.csv").read_bytes().count(b"\n") == 1 + 3
    assert (site.summary["runs"], site.summary["duplicates"]) == (16, 0)


def test_names_stay_text_in_the_feed_and_on_the_page(project):
    name = "<b>&amp;]]> \uffff"
    project.rows(*stepped(8, 2, name=name, kernel=name, parameters={name: name}))
    site = project.build()
    title = ElementTree.parse(site.folder / "changes.atom").findtext("{*}entry/{*}title")
    assert title.startswith("<b>&amp;]]>") and name in site.page("changes.html").text


def test_rates_with_different_prefixes_meet(project):
    project.write("site.toml", '[[source]]\nmatch = "*"\nkernel = "gemm"')
    project.record("a.csv", "N,ours (TFLOPS),theirs (GFLOPS)\n1024,2.5,1250.5\n")
    cohort = project.build().cohort
    assert cohort["metric"]["unit"] == "TFLOPS" and by_name(cohort)["theirs"]["value"] == 1.2505


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"host": "other"}, '"a" and "b" differ in host'),
        ({"parameters": {"n": 1}}, '"a" and "b" differ in workload'),
        ({"kernel": "scan"}, "no kernel has two implementations"),
    ],
)
def test_a_site_that_ranks_nothing_says_why(project, second, cause):
    project.rows(row("a"), row("b", **second))
    assert any(cause in found["message"] for found in project.build("--strict").diagnostics)


@pytest.mark.parametrize("undated", ["a", "z"])
def test_undated_runs_of_a_revision_leave_its_dated_ones_their_changes(project, undated):
    others = [night(n, undated, observed_at=None) for n in range(16)]
    project.rows(*stepped(9, 1.25), *others)
    assert [change["implementation"] for change in changes(project.build())] == ["triton"]


@pytest.mark.parametrize("seed", range(6))
def test_a_history_builds_and_compares_whichever_dates_its_runs_lack(project, seed):
    dice, rows = random.Random(seed), []
    for name, n in product("abc", (1, 2)):
        odds = {key: dice.choice([0, 0, 0.1, 1]) for key in DATING}
        for day in range(dice.choice([0, 0, 9]), dice.choice([10, 14, 14])):
            run = night(day, name, n * (1 + (day > 6)), parameters={"n": n})
            run["committed_at"] = run["observed_at"]
            rows.append({k: v for k, v in run.items() if dice.random() >= odds.get(k, 0)})
    project.rows(*rows)
    assert {run["implementation"] for run in project.build().runs} == set("abc")
    outcome = project.run("compare", project.records, "--from=02c0ffee", "--to=09c0ffee")
    if {"02c0ffee" * 5, "09c0ffee" * 5} <= {run.get("revision") for run in rows}:
        assert outcome.out.splitlines()[-1].startswith("Failed" if outcome.status else "Passed")
    else:
        assert "no run is of the revision" in outcome.err
