"""Drifts, recoveries, acceptances, the whole project's trend, and two revisions of one history."""

import re
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest

from tests.analysis.test_history import WOBBLE, changes
from tests.support import row


def history(scales, first=0, **fields):
    return [
        row(
            scale=scale * WOBBLE[n % 7],
            revision=f"r{n}",
            observed_at=str(date(2026, 1, 1) + timedelta(n)),
            **fields,
        )
        for n, scale in enumerate(scales, first)
    ]


def opening(site):
    return site.page("changes.html").text.partition("Every change")[0]


def test_a_creep_is_one_drift_that_is_blamed_on_no_commit(project):
    project.write("site.toml", 'repository = "https://example.org/o/r"')
    project.rows(*history(2 ** (n / 99) for n in range(100)))
    (change,) = changes(project.build())
    assert (change["kind"], change["commits_url"]) == ("drift", None)
    assert change["change"] == pytest.approx(1, abs=0.05)


def test_a_fixed_regression_stays_listed_and_a_relapse_is_open(project):
    project.rows(*history([1] * 12 + [1.5] * 4 + [1] * 20 + [1.5] * 3))
    site = project.build()
    worse = [(c["after"]["revision"], c["status"]) for c in changes(site) if c["change"] > 0]
    assert worse == [("r36", "open"), ("r12", "recovered")]
    assert re.search("1 benchmark is slower now.*2026-02-06 a softmax r36 1.50× s", opening(site))
    text = site.page("changes.html").text
    assert "Fixed at r16" in text and "1.50× faster" in text and "% faster" not in text


def test_open_regressions_add_up_and_are_newest_first_with_those_no_longer_timed_last(project):
    project.rows(
        *history([1] * 14 + [1.2] * 13 + [1.44] * 13, kernel="twice"),
        *history([1] * 20 + [1.3] * 20, kernel="once"),
        *history([1] * 8 + [3] * 8, kernel="gone"),
    )
    order = (
        r"01-28 a twice.*1.44× slower in 2 steps.*01-21 a once.*1.30×"
        r".*gone.*not timed since 2026-01-16.*was 3.0×"
    )
    text = opening(project.build())
    assert "3 benchmarks are slower now. The worst is a twice: 1.44× slower." in text
    assert re.search(order, text, re.S)


def test_an_acceptance_that_just_misses_its_change_names_the_right_commit(project):
    project.write("site.toml", '[[decision]]\nrevision = "r7"\naccept = "Room to fuse"')
    project.rows(*history([1] * 8 + [1.5] * 8))
    assert re.search(r"accepts no change.*r8", project.run().err, re.S)


def test_a_feed_entry_keeps_its_id_and_is_updated_when_confirmed_and_when_it_recovers(project):
    seen = []
    for scales in ([1.5], [1.5] * 3, [1.5] * 4 + [1] * 4):
        project.rows(*history([1] * 12 + scales))
        feed = ElementTree.parse(project.build().folder / "changes.atom")
        (entry,) = (e for e in feed.iterfind("{*}entry") if "slower" in e.findtext("{*}title"))
        seen.append((entry.findtext("{*}id"), entry.findtext("{*}updated")))
    assert len(dict(seen)) == 1 and seen[0] < seen[1] < seen[2]


def test_the_feed_says_that_a_gain_was_lost_and_links_to_that_change(project):
    project.rows(*history([2] * 8 + [1] * 8 + [2] * 8))
    feed = ElementTree.parse(project.build().folder / "changes.atom")
    (entry,) = (e for e in feed.iterfind("{*}entry") if "faster" in e.findtext("{*}title"))
    assert entry.findtext("{*}title").startswith("Speed-up lost: a softmax got 2.0× faster")
    assert "?change=8#" in entry.find("{*}link").get("href")


def test_an_accepted_change_alarms_nobody_and_gives_its_reason(project):
    project.write("site.toml", '[[decision]]\nrevision = "r8"\naccept = "Room to fuse"')
    project.rows(*history([1] * 8 + [1.5] * 8))
    site = project.build("--strict")
    assert "Nothing else is known to be slower now" in opening(site)
    (change,) = project.run("changes", "--format=json").json["changes"]
    assert (change["status"], change["accepted"]) == ("accepted", "Room to fuse")
    for path in ("changes.html", "changes.atom", site.url()):
        assert "Room to fuse" in (site.folder / path).read_text("utf-8")


def test_the_trend_does_not_jump_when_benchmarks_come_and_go(project):
    project.rows(
        *history([1] * 20),
        *history([500] * 8, kernel="gone"),
        *history([0.01] * 8, 12, kernel="new"),
    )
    assert "level with the start" in opening(project.build())
    project.rows(*history([1] * 10 + [4] * 10), *history([9] * 20, kernel="other"))
    assert "2.0× slower than at the start" in opening(project.build())


def test_trials_of_an_upgrade_do_not_hide_its_lasting_cost(project):
    new = [n in (4, 8) or n >= 12 for n in range(20)]
    rows = history(1.5 if upgraded else 1 for upgraded in new)
    project.rows(
        *(r | {"software": {"torch": f"2.{8 + up}"}} for r, up in zip(rows, new, strict=True))
    )
    assert [c["after"]["revision"] for c in changes(project.build())] == ["r12"]


def test_a_new_version_of_the_measured_project_does_not_make_its_code_innocent(project):
    rows = history([1] * 8 + [1.5] * 8, implementation="fastlib")
    project.rows(*(r | {"software": {"fastlib": str(n // 8)}} for n, r in enumerate(rows)))
    assert [change["software"] for change in changes(project.build())] == [None]


def test_two_indexes_keep_their_hosts_of_one_name_apart(project):
    for name, first, scale in (("a", 0, 1), ("b", 6, 2)):
        project.rows(*history([scale] * 6, first, host="ci"))
        assert project.run("-o", name).status == 0
    assert changes(project.build("a/index.json", "b/index.json")) == []


def test_release_notes_lead_with_each_kernel_and_say_when_the_baseline_moved_too(project):
    project.write("site.toml", 'baseline = ["eager"]')
    step = [1] * 8 + [1.3] * 8
    project.rows(
        *history(reversed(step), kernel="gemm"),
        *history(step, kernel="scan"),
        *history(step, kernel="scan", implementation="eager"),
        *history([1] * 16, kernel="relu"),
    )
    report = project.run(
        "compare", project.records, "--from=r3", "--to=r12", "--format=markdown"
    ).out
    summary = report.partition("<details>")[0]
    assert re.search(
        r"gemm \| a 1.30× faster.*scan \| a 1.30× slower \(as did the baseline\)", summary, re.S
    )
    assert "relu" not in summary and "No clear change in 1 other kernel" in summary


def test_release_notes_tell_a_change_that_the_changes_page_confirms(project):
    noisy = [1, 1.25, 0.85, 1.1, 0.9] * 4
    project.rows(*history(noisy + [1.5 * scale for scale in noisy]))
    assert [change["confirmed"] for change in changes(project.build())] == [True]
    report = project.run("compare", project.records, "--from=r15", "--to=r25", "--format=json")
    assert report.json["counts"] == {"slower": 1}


def test_a_tag_is_known_though_a_later_sitting_of_its_commit_lacks_it(project):
    project.write("site.toml", '[[source]]\nmatch = "tagged.json"\ntag = "v1"')
    rows = history([1] * 8 + [1.5] * 8)
    project.rows(*rows)
    project.record("tagged.json", [rows[3] | {"observed_at": "2026-01-03T12:00:00Z"}])
    assert "r3 v1" in project.build().page("changes.html").text


def test_a_revision_that_was_never_timed_is_refused_with_those_that_were(project):
    project.rows(*history([1] * 4))
    outcome = project.run("compare", project.records, "--from=r1", "--to=r33")
    assert outcome.status == 1 and "r3" in outcome.err.partition("There are")[2]
