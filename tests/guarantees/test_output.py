"""The output folder holds the old site or the new one, whole, and nothing else is touched."""

import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack

import pytest

from tests.forked import Forked
from tests.support import Project, row, tree

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
# As on a file system that cannot swap two folders in one step.
DIE_AFTER_ONE_RENAME = """
import os, pathlib, site_builder.cli, site_builder.output
rename = pathlib.Path.rename
pathlib.Path.rename = lambda *paths: (rename(*paths), os._exit(9))
site_builder.output.exchange = lambda *_: False
site_builder.cli.program()
"""


def leftovers(project):
    return [path.name for path in project.folder.glob(".*")]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project, made = Project(tmp_path_factory.mktemp("built")), {}
    # Enough new kernels that two processes share the writing.
    for name, kernels in (("new", 260), ("old", 3)):
        rows = (row(kernel=f"{name} {number}", time_us=5) for number in range(kernels))
        project.rows(*rows, name=f"../../{name}/rows.jsonl")
        made[name] = tree(project.build(name).folder)
    return project.folder, made


@pytest.fixture
def sites(project, built):
    """The records in `old` and `new`, their sites, and the old one in place."""
    shutil.copytree(built[0], project.folder, dirs_exist_ok=True)
    return built[1]


@pytest.mark.parametrize("output", [".", "..", "content", "content/records", "link", "notes"])
def test_a_folder_that_is_not_ours_is_refused(project, output):
    project.rows(row())
    project.write("notes/notes.txt", "mine")
    (project.folder / "link").symlink_to(project.records)
    before = tree(project.folder)
    outcome = project.run("-o", output)
    assert outcome.status == 1 and "Choose a new or empty folder" in outcome.err
    assert tree(project.folder) == before


@pytest.mark.parametrize("name", ["notes.txt", "kernels/mine.html"])
def test_a_file_put_into_our_output_is_never_deleted(project, name):
    project.rows(row())
    project.build()
    mine = project.write(f"_site/{name}", "mine")
    outcome = project.run()
    assert outcome.status == 1 and name in outcome.err and mine.exists()


def test_a_removed_records_page_goes_and_git_and_cname_stay(project):
    kept = {".git/objects/ab": b"blob", "CNAME": b"kernels.example.org"}
    for name, content in kept.items():
        project.write(f"_site/{name}", content)
    project.rows(row(kernel="stays"), row(kernel="goes"))
    gone = project.build().url("goes")
    project.rows(row(kernel="stays"))
    files = tree(project.build().folder)
    assert gone not in files and kept.items() <= files.items()


@pytest.mark.parametrize("output", ["content/records/site", "static/site"])
def test_our_own_output_is_never_read_as_input(project, output):
    project.rows(row())
    first, second = (project.run("-o", output, "--format=json") for _ in range(2))
    assert first.status == 0 and first.json == second.json


def test_a_template_that_fails_midway_leaves_the_old_site(project, sites):
    project.write("templates/home.html", "{{ no_such_thing }}")
    assert project.run("new").status == 1
    assert tree(project.output) == sites["old"] and not leftovers(project)


@posix_only
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_disk_that_takes_no_more_leaves_the_old_site(project, sites, jobs):
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1_200_000, 1_200_000))

    # The site-wide CSV is the first file over that size, and is written late.
    project.rows(*(row(f"{'x' * 900} {n}") for n in range(1400)), name="../../new/wide.jsonl")
    outcome = project.launch("new", "-j", jobs, preexec_fn=limit)
    assert outcome.status == 1 and "cannot be written" in outcome.err
    assert "Traceback" not in outcome.err
    assert tree(project.output) == sites["old"] and not leftovers(project)


@posix_only
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_build_stopped_at_any_moment_leaves_a_whole_site(project, sites, stop):
    kept = {".git/HEAD": b"ref", "CNAME": b"kernels.example.org"}
    for name, content in kept.items():
        project.write(f"_site/{name}", content)
    # Moments are told by what is on disk, and not by the clock, so they hold on any machine.
    moments = ["static", "kernels", "runs.csv", "index.html", ".site-build"]
    outcomes = []
    for moment in [".*", *(f".*/{name}" for name in moments), None]:
        marker = (project.output / ".site-build").stat().st_ino
        with Forked(project.folder, "new", "-q", "-j2") as build:
            while build.poll() is None and not (moment and any(project.folder.glob(moment))):
                if (project.output / ".site-build").stat().st_ino != marker:
                    break
                time.sleep(0.0005)
            build.send_signal(getattr(signal, stop))
            assert "Traceback" not in build.stdout.read()
        found = tree(project.output)
        outcomes += [name for name, site in sites.items() if found == site | kept] or ["broken"]
        assert tree(project.build("old").folder) == sites["old"] | kept
        assert not leftovers(project)
    assert set(outcomes) == {"old", "new"}


def test_a_swap_cut_between_its_two_renames_is_undone(project, sites):
    project.write("_site/CNAME", "kernels.example.org")
    cut = subprocess.run([sys.executable, "-c", DIE_AFTER_ONE_RENAME, "new"], cwd=project.folder)
    assert cut.returncode == 9 and not project.output.exists()
    assert tree(project.build("new").folder) == sites["new"] | {"CNAME": b"kernels.example.org"}


def test_a_build_leaves_no_lock_behind(project, tmp_path_factory, monkeypatch):
    temporary = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    project.rows(row())
    project.build()
    assert not list(temporary.iterdir())


@posix_only
def test_builds_at_once_do_not_mix(project, sites):
    with ExitStack() as stack:
        builds = [stack.enter_context(Forked(project.folder, name, "-q")) for name in [*sites] * 2]
        assert [(build.stdout.read(), build.wait()) for build in builds] == [("", 0)] * 4
    assert tree(project.output) in sites.values() and not leftovers(project)
