import json
import os
import subprocess
import sys

import jsonschema
import pytest

from site_builder.commands import build
from tests.read.examples import bundle, rows
from tests.support import COMMAND, REPOSITORY, row, tree


@pytest.fixture
def four_faults(project):
    wrong_digest = bundle(protocolDigest="sha256:" + "0" * 64)
    project.record("cut.json", json.dumps(row())[:40])
    project.record("digest.json", wrong_digest)
    project.rows(row("valid"), row(time_us=-1), name="negative.jsonl")
    project.record("other.json", {"name": "a package"})


def test_four_faults_give_four_errors_and_leave_the_previous_site(project, four_faults):
    before = tree(project.build(project.write("good.json", row())).folder)
    outcome = project.launch()
    assert (outcome.status, outcome.out) == (1, "")
    errors = [line for line in outcome.err.splitlines() if line.startswith("error: ")]
    expected = [
        "cut.json:1: the JSON ends before it is complete",
        ": run.spec.protocolDigest: the digest does not match",
        "negative.jsonl:2: time_us: should be greater than 0; found -1",
        "other.json:1: is not in a format that site-build recognises",
    ]
    assert all(text in line for text, line in zip(expected, errors, strict=True))
    assert "Traceback" not in outcome.err and "\x1b" not in outcome.err
    assert tree(project.output) == before


def test_keep_going_publishes_the_rest_and_lists_what_was_left_out(project, four_faults):
    site = project.build("--keep-going")
    assert site.run["implementation"] == "valid"
    files = ["cut.json", "digest.json", "negative.jsonl", "other.json"]
    assert [omission["file"] for omission in site.index["left_out"]] == files
    assert all(name in site.page("left-out.html").text for name in files)
    assert "../left-out.html" in site.page().values("href")


def test_check_says_what_a_build_says_and_writes_nothing(project):
    project.rows(row(colour="red"), row(status="timeout"))
    before = tree(project.folder)
    checked = project.run("check", "--format=json").json
    assert tree(project.folder) == before
    site = project.build()
    assert checked["diagnostics"] == site.diagnostics != []
    assert checked["summary"].items() <= site.summary.items()


def test_strict_fails_on_an_unknown_field_but_not_on_a_warning(project):
    project.rows(row(samples_us=[1, 50]))
    assert project.build("--strict").run["warnings"]
    project.rows(row(hardwear="L4"))
    assert project.run().status == 0
    assert project.error("--strict")["field"] == "hardwear"


def test_finding_no_runs_is_an_error(project):
    assert "No such file" in project.error()["message"]
    project.record("README.md", "Soon.")
    error = project.error()
    assert error["message"] == "no runs were found" and "README.md" in error["remedy"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('title = "a"\nbaseline = "eager"', 2, "should be a valid list"),
        ('\n\ntitle = "a', None, "is not valid TOML"),
        ('base_url = "example.org"', 1, "should be an address"),
        (
            '[[source]]\nmatch = "*"\n[[source]]\nmatch = "*"\npattern = "("',
            5,
            "regular expression",
        ),
        ('[[source]]\nmatch = "*"\nformat = "tritan"', None, "unknown format"),
    ],
)
def test_a_bad_setting_is_refused(project, text, line, cause):
    project.rows(row())
    project.write("site.toml", text)
    error = project.errors()[0]
    assert (error["file"], error["line"]) == ("site.toml", line) and cause in error["message"]


@pytest.mark.parametrize(
    "words", [["--nope"], ["-j", "0"], ["compare", "old"], ["schema", "nope"], ["--base-url", "x"]]
)
def test_wrong_usage_exits_with_2(project, words):
    assert project.run(*words).status == 2


def test_quiet_prints_errors_only(project):
    project.rows(row(colour="red"))
    assert project.run("--quiet") == (0, "", "")


def test_annotations_give_file_and_line_and_hold_only_text(project, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    project.rows(row(), row(**{"a,b\n::error::100%\x1b[2J": 1}), name="x,y.jsonl")
    outcome = project.run("check", "--strict", "--format=github")
    assert outcome.out == (
        "::error file=content/records/x%2Cy.jsonl,line=2,title=a%2Cb %3A%3Aerror%3A%3A100%25 "
        "::unknown field%0ACheck its spelling, or remove it.\n"
    )
    assert "\x1b" not in outcome.err and "\n::" not in outcome.err


def test_the_build_says_when_the_site_nears_the_pages_limit(project, monkeypatch):
    project.rows(row(), row("b"))
    site = project.build()
    assert site.diagnostics == []
    monkeypatch.setattr(build, "PAGES_LIMIT_BYTES", site.summary["bytes"] / 0.9)
    assert "the site is 90% of the 1 GB" in project.run().err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_and_not_in_a_log(project):
    project.rows(*(row(kernel=f"k{n % 2}", time_us=5, sitting=f"s{n}") for n in range(1500)))
    ours, theirs = os.openpty()
    env = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*COMMAND, "-j1"], cwd=project.folder, stderr=theirs, env=env):
        shown = b""
        while b"index.html" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"Writing" in shown
    assert "Writing" not in project.run().err


HEAVY = {"altair", "jinja2", "markdown_it", "scipy", "vl_convert", "watchfiles", "ruamel"}


@pytest.mark.parametrize(
    ("words", "banned"),
    [(["--help"], HEAVY | {"numpy", "pydantic", "rich", "msgspec"}), (["check", "a.json"], HEAVY)],
)
def test_quick_commands_import_nothing_heavy(project, words, banned):
    project.write("a.json", [bundle()])
    outcome = project.launch(*words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert outcome.status == 0 and "site_builder.cli" in imported
    assert imported & banned == set()


@pytest.mark.parametrize(
    ("name", "valid", "invalid"),
    [
        ("record", [*rows(), bundle()], [row(time_us=-1)]),
        ("row", row(), row(time_usec_per_call=1)),
        ("bundle", bundle(), bundle(status="fine")),
        ("config", {"source": [{"match": "*", "unit": "ms"}]}, {"source": [{"unit": "ms"}]}),
    ],
)
def test_a_schema_tells_an_editor_right_from_wrong(project, name, valid, invalid):
    schema = project.run("schema", name).json
    jsonschema.validate(valid, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(invalid, schema)


def test_this_repositorys_own_site_builds_strictly(project):
    site = project.build("--strict", "--config", REPOSITORY / "site.toml")
    assert all(source["credit"] for run in site.runs for source in run["sources"])
    assert any(run["sample_values"] for run in site.runs)


@pytest.mark.parametrize("command", ["build", "check"])
def test_a_skipped_run_is_not_counted_as_a_failure(project, command):
    project.rows(row("a"), row("b", status="timeout"), row("c", status="skipped"))
    assert "3 runs, 1 failure and 1 skipped among them" in project.run(command).err
