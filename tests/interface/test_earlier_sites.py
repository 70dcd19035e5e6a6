"""`siteN` is the data that release N itself built from the content of `versionN`."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import Site

HERE = Path(__file__).parent


def earlier(project, release):
    """With what marks a folder as a site."""
    folder = shutil.copytree(HERE / f"site{release}", project.folder / "earlier")
    (folder / ".site-build").touch()
    return Site(folder)


def figures(site):
    timelines = [own for kernel in site.kernels for own in kernel.get("timelines", [])]
    points = [point for timeline in timelines for point in timeline["points"]]
    return {run["id"]: (run["value"], run["observed_at"]) for run in [*site.runs, *points]}


@pytest.mark.parametrize("release", [1, 2, 3, 4])
def test_every_run_is_read_and_may_be_compared(project, release):
    site = earlier(project, release)
    assert figures(project.build("earlier/index.json")) == figures(site) != {}
    outcome = project.run("compare", "earlier", "_site")
    # From the third, their content sets `workload_detail`, and the gate takes no thinned site.
    assert "left out the runs" in outcome.err if release >= 3 else outcome.status == 0


@pytest.mark.parametrize("release", [2, 3])
def test_its_changes_are_told_and_are_no_news_to_itself(project, release):
    changes = earlier(project, release).json("changes.json")["changes"]
    assert changes[0]["text"] in project.run("changes", "earlier").out
    assert "No new changes" in project.run("changes", "earlier", "--since=earlier").out


def test_pick_answers_from_the_third(project):
    earlier(project, 3)
    outcome = project.run("pick", "gemm", "n=384", "--site=earlier")
    assert outcome.status == 0 and "stimate" in outcome.out


def test_pick_answers_from_the_shards_of_the_fourth(project):
    site = earlier(project, 4)
    (table,) = site.folder.glob("kernels/gemm-*.workloads.json")
    table.unlink()
    (pick,) = project.run("pick", "gemm", "n=1024", "--site=earlier", "--format=json").json["picks"]
    figure = pick["implementations"][0]
    assert (figure["value"], figure["revision"]) == (320_500, "0.9")


@pytest.mark.parametrize("release", [1, 2])
def test_pick_says_how_to_get_the_tables_that_the_first_two_lack(project, release):
    kernel = earlier(project, release).index["kernels"][0]["id"]
    outcome = project.run("pick", kernel, "--site=earlier")
    assert outcome.status == 1 and "site-build SITE/index.json" in outcome.err


def test_a_later_release_may_add_fields_and_words(project):
    site = earlier(project, 3)
    expected = figures(site)
    for listing in site.index["kernels"]:
        kernel = site.json(listing["data"])
        for cohort in kernel["cohorts"]:
            cohort["verdict"] |= {"kind": "novel", "more": 1}
            cohort["warnings"].append({"code": "novel", "severity": "dire", "message": ""})
        (site.folder / listing["data"]).write_text(json.dumps(kernel))
    assert figures(project.build("earlier/index.json")) == expected
