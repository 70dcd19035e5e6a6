"""`compare --run`, on a repository whose benchmark reports the time that its code states."""

import os
import shutil
import signal

import psutil
import pytest

from tests.forked import Forked
from tests.machines import git
from tests.support import Project, tree

BENCHMARK = """#!/bin/sh
set -e
cat side >> "$TURNS"
touch built
t=$(cat "${2:-time}")
echo "kernel,implementation,hardware,mean_us,std_us,count" > "$1/out.csv"
echo "gemm,mine,L4,$t.$(wc -l < "$TURNS" | tr -d ' '),0.1,100" >> "$1/out.csv"
"""
RUN = ("compare", "--from=main", "--run=./benchmark.sh {results}")


def committed(folder, files):
    made = Project(folder)
    for name, text in files.items():
        made.write(name, text).chmod(0o755)
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Edit")
    return made


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    monkeypatch.setenv("TURNS", str(tmp_path / "turns"))
    (tmp_path / "gitconfig").write_text('[protocol "file"]\nallow = always\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    files = {"benchmark.sh": BENCHMARK, "time": "100", "side": "old\n", ".gitignore": "ignored"}
    return committed(tmp_path / "my code" / "kernels", files)


def assert_nothing_is_left(repository):
    assert list(repository.folder.parent.iterdir()) == [repository.folder]
    assert not list(repository.folder.glob(".git/**/worktrees/*"))


def test_it_times_the_working_tree_in_turns_and_leaves_it_as_it_was(repository, tmp_path):
    repository.write("time", "130")
    git(repository.folder, "add", "time")
    repository.write("side", "new\n")
    before = tree(repository.folder)
    outcome = repository.run(*RUN)
    assert outcome.status == 1 and "5 and 5 reruns" in outcome.out
    assert "1.30× slower" in outcome.out and "(modified)" in outcome.out
    assert (tmp_path / "turns").read_text().split() == (["old", "new", "new", "old"] * 3)[:10]
    assert "Timed the working tree: rerun 5 of 5" in outcome.err
    assert tree(repository.folder) == before
    assert_nothing_is_left(repository)


def test_the_copy_has_new_files_and_lacks_the_deleted_and_the_ignored(repository):
    (repository.folder / "side").unlink()
    for name in ("side/now a folder", "ignored", "fresh"):
        repository.write(name, "")
    listing = "test -f side || { echo * side/*; exit 1; }; ./benchmark.sh {results}"
    outcome = repository.run(*RUN, f"--run={listing}")
    assert "| benchmark.sh fresh side time side/now a folder\n" in outcome.err


def test_two_commits_are_timed_whatever_the_working_tree_holds(repository):
    committed(repository.folder, {"time": "50"})
    repository.write("time", "500")
    outcome = repository.run(*RUN, "--from=HEAD~1", "--to=main", "--sittings=3", "--format=json")
    assert outcome.status == 0 and '"faster"' in outcome.out and "(modified)" not in outcome.out
    new = outcome.json["results"][0]["new"]
    assert (new["subject"], new["command"]) == ("Edit", "./benchmark.sh {results}")


def test_the_same_figures_in_every_sitting_are_each_filed_under_the_rules(repository):
    rule = 'match = "results/a/*.csv"\nkernel = "gemm"\nunit = "ms"\ncolumns = { b = "time" }'
    repository.write("site.toml", f'[[source]]\n{rule}\nimplementation = "mine"')
    command = "--run=mkdir {results}/a; printf 'n,b\\n1,2\\n' > {results}/a/x.csv"
    outcome = repository.run(*RUN, command, "--sittings=3", "--hardware=L4", "--strict")
    assert outcome.status == 0 and "3 and 3 reruns" in outcome.out and "L4" in outcome.out


@pytest.mark.parametrize("initialised", [True, False])
def test_each_side_has_its_own_submodules(repository, tmp_path, initialised):
    inner = committed(tmp_path / "inner", {"time": "100"})
    outer = committed(tmp_path / "outer", {"readme": ""})
    for parent, child in ((outer, inner), (repository, outer)):
        git(parent.folder, "submodule", "add", "-q", child.folder, "vendor")
        git(parent.folder, "commit", "-qm", "Vendor")
    if initialised:
        git(repository.folder, "submodule", "update", "-q", "--init", "--recursive")
        repository.write("vendor/vendor/time", "200")
        # What is here already is not fetched.
        shutil.rmtree(inner.folder)
    else:
        git(repository.folder, "submodule", "deinit", "-q", "--all")
    command = "--run=./benchmark.sh {results} vendor/vendor/time"
    outcome = repository.run(*RUN, command, "--sittings=1")
    assert ("200 µs" if initialised else "100 µs") in outcome.out, outcome.err
    assert outcome.status == initialised == ("the same code" not in outcome.err)
    assert_nothing_is_left(repository)


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["--run=echo ::error::x {results}; exit 3"], 1, "status 3\n  Its output ended:\n  | ::e"),
        (["--run=echo done; touch {results}/a.csv"], 1, "no results on main\n  Its output"),
        (["--run=echo { > {results}/a.json"], 1, "error: results/a.json"),
        (["--from=nowhere"], 1, 'git knows no revision "nowhere"'),
        (["--run=make"], 2, "should say where its results go"),
        (["old", "new"], 2, "no OLD or NEW"),
    ],
)
def test_what_goes_wrong_is_said(repository, words, status, said):
    outcome = repository.run(*RUN, *words)
    assert (outcome.status, outcome.out) == (status, "") and said in outcome.err
    assert_nothing_is_left(repository)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_it_leaves_no_checkout_and_no_process(repository, tmp_path, stop):
    os.mkfifo(tmp_path / "turns")
    command = '--run=sleep 300 & echo $! > "$TURNS"; wait; echo {results}'
    with Forked(repository.folder, *RUN, command) as process:
        child = psutil.Process(int((tmp_path / "turns").read_text()))
        assert len(list(repository.folder.parent.iterdir())) == 3
        process.send_signal(stop)
        assert process.wait() == 128 + stop and "Traceback" not in process.stdout.read()
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE
    assert_nothing_is_left(repository)
