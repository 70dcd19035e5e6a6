"""What a history says is what its records say, however short or odd it is."""

import subprocess

import pytest

from tests.analysis.test_history import changes
from tests.analysis.test_what_became_of_changes import history, opening
from tests.support import by_name, codes, row

WORKLOG = (388, 10.45, 1.71, 1.35, 1.35)


def between(project, old, new, *words):
    return project.run("compare", project.records, f"--from={old}", f"--to={new}", *words)


@pytest.mark.parametrize(
    ("scales", "old", "new", "verdict"),
    [
        (WORKLOG, 1, 2, "faster"),
        ((1, 1.01, 3, 1, 0.99), 1, 2, "slower"),
        ((0.1, *[0.2] * 15), 0, 15, "slower"),
        ([2 ** (n / 99) for n in range(100)], 50, 55, "no clear difference"),
        ([2 ** (n / 99) for n in range(100)], 50, 80, "slower"),
    ],
    ids=["a worklog", "one slow revision", "timed once, long ago", "a creep", "more of it"],
)
def test_each_side_is_its_own_revision(project, scales, old, new, verdict):
    project.rows(*history(scales))
    (result,) = between(project, f"r{old}", f"r{new}", "--format=json").json["results"]
    values = [result[side]["value"] for side in ("old", "new")]
    assert values == pytest.approx([1e5 * scales[old], 1e5 * scales[new]], rel=0.006)
    assert result["verdict"] == verdict


def test_two_revisions_are_judged_by_the_sites_own_threshold(project):
    project.write("site.toml", "change_threshold = 30")
    project.rows(*history([1] * 8 + [1.2] * 8))
    assert between(project, "r2", "r12").status == 0
    assert between(project, "r2", "r12", "--threshold=10").status == 1


def test_swapped_revisions_are_refused(project):
    project.rows(*history([1] * 6 + [2] * 6))
    outcome = between(project, "r9", "r2")
    assert outcome.status == 1 and '--to "r2" is older than --from "r9"' in outcome.err


def test_a_worklogs_gains_are_told_and_its_first_versions_cast_no_doubt(project):
    project.rows(*history(WORKLOG), *history([2.76] * 5, implementation="numpy"))
    site = project.build()
    assert [change["after"]["revision"] for change in changes(site)] == ["r3", "r2", "r1"]
    assert not any(change["confirmed"] for change in changes(site))
    assert project.run("pick", "softmax", "--format=json").json["picks"][0]["clear"]


def test_the_gate_holds_a_worklog_to_its_newest_versions(project):
    project.rows(*history(WORKLOG), name="../../old/rows.jsonl")
    project.rows(*history([1.71], first=9), name="../../new/rows.jsonl")
    assert project.run("compare", "old", "new", "--format=json").json["counts"] == {"slower": 1}


def test_no_changes_says_how_many_histories_were_too_short(project):
    project.rows(*history([1, 1, 1.1]), *history([1] * 8, kernel="long"))
    site = project.build()
    sentence = "1 of 2 histories is too short to judge"
    assert sentence in site.page("changes.html").text
    for form in ("text", "markdown"):
        report = project.run("changes", f"--format={form}").out
        assert "No changes" in report and sentence in report


def test_an_open_regression_gives_what_remains(project):
    project.rows(*history([1] * 7 + [2] * 7 + [1.08] * 7))
    assert "1.08× slower" in opening(project.build())
    assert "When last timed, 1.08× slower than before it" in project.run("changes").out


def test_a_regression_that_its_newest_sittings_no_longer_show_is_not_still_there(project):
    project.rows(*history([1] * 8 + [3.1] * 8 + [1] * 2))
    text = opening(project.build())
    assert "seems gone" in text and "Nothing is known to be slower now" in text


def test_a_gross_error_fixes_no_regression(project):
    rows = history([1] * 6 + [1.5] * 6 + [0.9] * 6)
    project.rows(*(r | {"max_error": 1e-4 if n < 12 else 900} for n, r in enumerate(rows)))
    found = [(c["change"] and round(c["change"], 1), c["status"]) for c in changes(project.build())]
    assert found == [(None, "open"), (0.5, "open")]


@pytest.mark.parametrize("check", [{}, {"correct": True}, {"max_error": 0}])
def test_a_collapse_is_doubted_unless_its_output_was_checked(project, check):
    project.rows(*history([1] * 7 + [1.5] * 7 + [0.005] * 7, **check))
    site = project.build()
    gain, loss = changes(site)
    assert (gain["collapse"], loss["status"]) == ((False, "recovered") if check else (True, "open"))
    assert ("collapse" in codes(site.runs[0])) == (not check)
    assert ("too good to trust" in between(project, "r9", "r16").out) == (not check)


def test_the_trends_words_are_of_the_ends_of_its_line(project):
    project.rows(*history([0.8, 1.2, 1.2, 1, 1, 1, 0.7, 0.96]))
    assert "1.20× slower than at the start" in opening(project.build())


def test_repeats_that_were_stamped_as_they_went_are_one_sitting(project):
    def execution(day, slowness):
        return [
            row(name, scale, observed_at=f"2026-03-0{day}T10:00:{10 * turn + 2 * repeat:02}Z")
            for turn, (name, scale) in enumerate((("ours", slowness), ("ref", 2)))
            for repeat in range(5)
        ]

    project.rows(*execution(1, 1))
    site = project.build()
    assert site.kernel()["timelines"] == [] and not any(run["stale"] for run in site.runs)
    project.rows(*execution(2, 3), name="../../new/rows.jsonl")
    assert project.run("compare", project.records, "new").status == 1


@pytest.mark.parametrize(("gap", "days", "stale"), [(1, 6, False), (1, 8, True), (7, 14, False)])
def test_it_goes_stale_after_a_week_and_three_of_its_own_gaps(project, gap, days, stale):
    nights = history([1] * (3 * gap + days + 1))
    theirs = history([0.5] * (3 * gap + 1), implementation="b")[::gap]
    project.rows(*nights, *theirs)
    current = {"runs": [run for run in project.build().runs if run["current"]]}
    assert by_name(current)["b"]["stale"] == stale


@pytest.mark.parametrize("decided", ["v1.1", "untimed"])
def test_a_decision_knows_gits_tags_and_the_commits_inside_a_change(project, decided):
    def git(*words):
        identity = "-c", "user.name=t", "-c", "user.email=t@example.invalid"
        command = ["git", "-C", project.folder, *identity, *words]
        return subprocess.check_output(command, text=True).strip()

    git("init", "-q")
    commits = []
    for _ in range(15):
        git("commit", "-q", "--allow-empty", "-m", "work")
        commits.append(git("rev-parse", "HEAD"))
    untimed = commits.pop(7)
    git("tag", "v1.1", commits[7])
    rows = history([1] * 7 + [1.3] * 7)
    project.rows(*(one | {"revision": commit} for one, commit in zip(rows, commits, strict=True)))

    def status(revision):
        project.write("site.toml", f'[[decision]]\nrevision = "{revision}"\naccept = "Wanted"')
        (change,) = changes(project.build("--strict"))
        return change["status"], between(project, commits[2], commits[11]).status

    assert status(untimed if decided == "untimed" else decided) == ("accepted", 0)
    assert status(commits[5]) == status(commits[9]) == ("open", 1)


@pytest.mark.parametrize("suffix", [" (modified)", "-patched"])
def test_a_commit_with_changes_is_another_revision(project, suffix):
    names = ["a1b2c3d", f"a1b2c3d{suffix}", f"a1b2c3d{suffix}"]
    project.rows(*(r | {"revision": n} for r, n in zip(history([1, 3, 3]), names, strict=True)))
    (result,) = between(project, *names[:2], "--format=json").json["results"]
    assert result["change"] == pytest.approx(2, rel=0.02)
