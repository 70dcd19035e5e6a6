"""The workflows' own steps, played against a repository on disk."""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from importlib.resources import files

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.github import github
from tests.machines import Machine, git
from tests.support import COMMAND, Page, Project, Site, row

ADDRESS = "https://example.org/repo"
NODE = files("playwright") / "driver" / "node"
FETCH = "Fetch any nightly results"
parsed = cache(yaml.safe_load)


@pytest.fixture
def machine(tmp_path_factory, monkeypatch):
    made = Machine(tmp_path_factory.mktemp("machine") / "bin", monkeypatch)
    made.script("site-build", f'exec {shlex.join(COMMAND)} "$@"')
    made.script("sleep", "")
    return made


@pytest.fixture
def origin(project, machine, tmp_path_factory):
    """The publisher's repository, as GitHub holds it."""
    assert project.run("init", "--nightly", "--gate").status == 0
    (project.records / "example.json").unlink()
    project.write("benchmark.sh", '#!/bin/sh\ncp "$TONIGHT" "$1/bench.json"\n').chmod(0o755)
    bare = tmp_path_factory.mktemp("origin")
    git(bare, "init", "-q", "--bare", "-b", "main")
    git(project.folder, "init", "-q", "-b", "main")
    git(project.folder, "remote", "add", "origin", bare)
    git(project.folder, "add", ".")
    git(project.folder, "commit", "-qm", "Start")
    git(project.folder, "push", "-q", "origin", "main")
    return bare


class Job(Project):
    """A fresh runner, with the shallow clone that actions/checkout makes."""

    def __init__(self, origin, temporary, name, workflow="nightly-machine", run=0):
        super().__init__(temporary / "work")
        git(self.folder, "clone", "-q", "--depth=1", origin.as_uri(), ".")
        job = parsed((self.folder / f".github/workflows/{workflow}.yml").read_text())["jobs"][name]
        self.steps = {
            step.get("name") or step["uses"].partition("@")[0]: step for step in job["steps"]
        }
        self.summary, self.outputs = temporary / "summary.md", temporary / "outputs"
        self.env = {name: str(value) for name, value in job.get("env", {}).items()} | {
            "GITHUB_SHA": git(self.folder, "rev-parse", "HEAD"),
            "GITHUB_RUN_ID": str(run),
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "GITHUB_OUTPUT": str(self.outputs),
            "RUNNER_TEMP": str(temporary),
            "TONIGHT": str(temporary / "tonight.json"),
            "BASE_URL": ADDRESS,
            "HOST": "ci",
        }

    def step(self, name, status=0):
        step = self.steps[name]
        if step["run"].startswith("site-build add"):
            # In this process, which is what makes 60 nights quick.
            outcome = self.run(*shlex.split(step["run"].replace("$HOST", "ci"))[1:])
            assert outcome.status == 0, outcome.err
            return
        env = os.environ | step.get("env", {}) | self.env
        shell = [sys.executable] if step.get("shell") == "python" else ["bash", "-eo", "pipefail"]
        command = [*shell, "-c", step["run"]]
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr

    def measure(self, runner, times):
        timed = [{"name": name, "real_time": time, "time_unit": "us"} for name, time in times]
        self.write(self.env["TONIGHT"], {"context": {"host_name": runner}, "benchmarks": timed})
        for step in (FETCH, "Run the benchmarks", "Add the results"):
            self.step(step)

    def publish(self):
        for step in (FETCH, "Build", "Report the new changes"):
            self.step(step)
        return Site(self.output / self.env["FOLDER"])


def levels_of(night):
    levels = {
        "matmul" if night < 30 else "gemm": 100 if night < 12 else 125,
        "fused": 50 if night < 20 else 70,
        "scan": 45 if 35 <= night < 42 else 30,
        "softmax": 10,
    }
    return levels | ({"cached": 5 if night < 15 else 9} if night < 45 else {})


def test_sixty_nights_leave_exactly_the_one_real_regression_open(
    project, machine, origin, tmp_path_factory
):
    noise = random.Random(60)
    commits, news = {}, {}
    for night in range(1, 61):
        machine.night(night)
        machine.tool("nvidia-smi", f"NVIDIA L4, {'570.86' if night < 25 else '580.65'}")
        decided = {
            23: f'[[decision]]\nrevision = "{commits.get(20)}"\naccept = "Safer"\n',
            33: '[kernels]\nmatmul = "gemm"\n',
            46: '[[decision]]\nkernel = "cached"\nwithdraw = "It cached its output"\n',
        }
        project.write(
            "site.toml", (project.folder / "site.toml").read_text() + decided.get(night, "")
        )
        git(project.folder, "commit", "-qa", "--allow-empty", "-m", f"Day {night}")
        git(project.folder, "push", "-q", "origin", "main")
        job = Job(origin, tmp_path_factory.mktemp("measure"), "measure", run=night)
        commits[night] = job.env["GITHUB_SHA"]
        times = [(name, level * noise.gauss(1, 0.01)) for name, level in levels_of(night).items()]
        job.measure(f"fv-az{noise.randrange(999)}-{night}", times)
        job.step("Commit the results")
        if night in (1, 12, 60):
            job = Job(origin, tmp_path_factory.mktemp("build"), "publish", run=night)
            site, news[night] = job.publish(), job.summary.read_text()

    assert git(origin, "rev-parse", "main") == commits[60]
    assert job.outputs.read_text() == f"version={git(origin, 'rev-parse', 'benchmark-results')}\n"
    worse = {
        c["kernel"].partition("-")[0]: c
        for c in site.json("changes.json")["changes"]
        if c["change"] > 0
    }
    assert {name: c["status"] for name, c in worse.items()} == {
        "gemm": "open",
        "fused": "accepted",
        "scan": "recovered",
    }
    assert (worse["gemm"]["before"]["revision"], worse["gemm"]["after"]["revision"]) == (
        commits[11],
        commits[12],
    )
    still = site.page("changes.html").text.partition("The whole project")[0]
    assert "1 benchmark is slower now" in still and "gemm" in still
    (timeline,) = site.kernel("gemm")["timelines"]
    assert len(timeline["points"] + timeline["runs"]) == 60
    assert "No changes" in news[1] and "No new changes" in news[60]
    assert "Too few reruns to be sure" in news[12]
    assert f"({ADDRESS}/kernels/matmul-" in news[12]


def test_two_jobs_that_race_both_keep_their_results_and_every_workflow_sees_them(
    machine, origin, tmp_path_factory
):
    jobs = [Job(origin, tmp_path_factory.mktemp("measure"), "measure") for _ in range(2)]
    for job, device in zip(jobs, ("NVIDIA L4", "NVIDIA A10"), strict=True):
        machine.tool("nvidia-smi", f"{device}, 580.65")
        job.measure("runner-1", [("scan/256", 30)])
    for job in jobs:
        job.step("Commit the results")
    for workflow, name in (("pages", "build"), ("check", "check")):
        job = Job(origin, tmp_path_factory.mktemp(name), name, workflow)
        job.step(FETCH)
        assert [model["name"] for model in job.build().index["hardware"]] == [
            "NVIDIA A10",
            "NVIDIA L4",
        ]

    job = Job(origin, tmp_path_factory.mktemp("build"), "publish")
    job.env["FOLDER"] = "benchmarks"
    docs = job.write("_site/index.html", "The docs")
    assert f"{ADDRESS}/benchmarks/index.html" in job.publish().page("index.html").values("href")
    assert docs.read_text() == "The docs"


def test_a_deployment_is_named_by_the_results(origin, tmp_path_factory):
    steps = Job(origin, tmp_path_factory.mktemp("publish"), "publish").steps
    deploy, upload = steps["actions/deploy-pages"], steps["actions/upload-pages-artifact"]
    assert deploy["with"]["artifact_name"] == upload["with"]["name"]
    given = {
        name: value.replace("${{ steps.build.outputs.version }}", "results")
        for name, value in deploy["env"].items()
    }
    action = [NODE, "--print", "process.env.GITHUB_SHA"]
    assert subprocess.check_output(action, env=given | {"GITHUB_SHA": "code"}) == b"results\n"


def test_the_gate_compares_with_the_merges_first_parent(project, machine, origin, tmp_path_factory):
    job = Job(origin, tmp_path_factory.mktemp("speed"), "speed", "gate")
    timing = ""
    for name in ("ours", "theirs"):
        project.write(f"{name}.json", row(kernel=name))
        timing += f'cp {name}.json "$1"\n'
    project.write("benchmark.sh", f"#!/bin/sh\n{timing}")
    git(project.folder, "add", ".")
    git(project.folder, "commit", "-qm", "Time two kernels")
    # Main slowed down after the pull request began, which is not its doing.
    for branch, name in (("pr", "ours"), ("main", "theirs")):
        git(project.folder, "checkout", "-qB", branch, "main")
        project.write(f"{name}.json", row(kernel=name, scale=1.3))
        git(project.folder, "commit", "-qam", name)
    git(project.folder, "merge", "-q", "--no-edit", "pr")
    shutil.rmtree(job.folder)
    git(job.folder.parent, "clone", "-q", "--depth=2", project.folder.as_uri(), job.folder)
    job.step("Compare", status=1)
    job.step("Show the report")
    summary = job.summary.read_text().partition("<details>")[0]
    assert "| ours | a 1.30× slower |" in summary and "theirs" not in summary
    assert "modified" not in job.summary.read_text()


@pytest.mark.parametrize(
    ("earlier", "sha", "report", "expected"),
    [
        (
            "someone",
            "abc",
            "**Passed** @all <details>",
            ("POST", "issues/5/comments", "**Passed**"),
        ),
        ("github-actions[bot]", "abc", "**Failed**", ("PATCH", "issues/comments/9", "**Failed**")),
        ("github-actions[bot]", "abc", None, ("PATCH", "issues/comments/9", "did not finish")),
        ("github-actions[bot]", "newer", "**Passed**", None),
    ],
    ids=["first", "updated in place", "no report", "an outdated run"],
)
def test_the_comment(origin, tmp_path_factory, earlier, sha, report, expected):
    job = Job(origin, temporary := tmp_path_factory.mktemp("comment"), "comment", "gate-comment")
    head = {
        "head_sha": "abc",
        "head_branch": "a&b",
        "head_repository": {"owner": {"login": "fork"}},
    }
    event = job.write("event.json", {"workflow_run": head | {"conclusion": "x", "html_url": "u"}})
    if report:
        job.write(temporary / "report/report.md", report)
    comments = "/repos/o/r/issues/5/comments?per_page=100&page="
    answers = {
        "/repos/o/r/pulls?state=open&head=fork%3Aa%26b": [{"number": 5, "head": {"sha": sha}}],
        f"{comments}1": [{"id": 8, "user": {"login": "github-actions[bot]"}, "body": "Coverage"}],
        f"{comments}2": [{"id": 9, "user": {"login": earlier}, "body": "<!-- site-build -->"}],
    }
    with github(lambda path: answers.get(path, [])) as (env, writes):
        job.env |= env | {"GITHUB_EVENT_PATH": str(event)}
        job.step("Comment")
    assert len(writes) == bool(expected)
    for method, path, body in writes:
        assert (method, path) == (expected[0], f"/repos/o/r/{expected[1]}")
        assert expected[2] in body["body"] and not re.search("@all|<details", body["body"])


def change(name, **fields):
    where = dict.fromkeys(
        ("kernel", "implementation", "workload", "hardware", "host", "metric"), "x"
    )
    told = {"id": name, "text": name, "direction": "worse", "confirmed": True, "url": "k.html#t"}
    side = dict.fromkeys(("value", "revision", "observed_at", "committed_at"))
    figures = {"unit": "ns", "before": side, "after": side, "baseline_moved": False}
    unknown = dict.fromkeys(("change", "commits_url", "software", "reason"))
    return where | told | figures | unknown | fields


def report(project, before, after, *options):
    project.write("before.json", json.dumps({"schema_version": 1, "changes": before}))
    project.write("after.json", json.dumps({"schema_version": 1, "changes": after}))
    outcome = project.run("changes", "after.json", "--since", "before.json", *options)
    assert outcome.status == 0, outcome.err
    return outcome.out


def test_a_step_that_only_moved_is_not_news(project):
    assert report(project, [change("at r7")], [change("at r8")]) == "No new changes\n"
    told = report(project, [change("at r7")], [change("at r20"), change("at r8")])
    assert "r20" in told and "r8" not in told


def test_names_stay_text_in_the_summary(project):
    text = "- 1. <img src=x> [a](https://e.org) *b* `c` @all #1 $x$ :+1: www.e.org\n# d"
    after = [change(text, commits_url="javascript:alert(1)", url="k.html#t) [x](y")]
    markdown = report(project, [], after, "--format=markdown", "--base-url", ADDRESS)
    page = Page(MarkdownIt().render(markdown))
    assert " ".join(text.split()) in page.text and len(page.values("href", "src")) == 1


def test_the_summary_stays_within_the_size_that_github_takes(project):
    after = [change(f"{number} " + "é" * 900) for number in range(700)]
    markdown = report(project, [], after, "--format=markdown")
    assert len(markdown.encode()) < 2**20 and "more are on the site" in markdown


@pytest.mark.parametrize("content", ["[", '{"changes": [{}]}'])
def test_what_is_no_list_of_changes_is_refused(project, content):
    project.write("_site/changes.json", content)
    outcome = project.run("changes")
    assert outcome.status == 1 and "Give a built site" in outcome.err


def test_changes_before_any_build_says_to_build(project):
    outcome = project.run("changes")
    assert outcome.status == 1 and "limit" not in outcome.err
    assert "_site" in outcome.err and "does not exist" in outcome.err
    assert "Build the site first" in outcome.err


def test_changes_too_large_to_read_name_the_limit(project):
    project.write("_site/changes.json", "")
    os.truncate(project.folder / "_site/changes.json", 257 * 2**20)
    outcome = project.run("changes")
    assert outcome.status == 1 and "is over the limit of 256 MB" in outcome.err


def test_unknown_hardware_is_not_named_beside_its_host(project):
    after = [change("a", host="lab", hardware="unknown"), change("b", hardware="l4-0123")]
    told = report(project, [], after)
    assert "a, on lab." in told and "b, on x (l4)." in told
