"""`repositoryN` is what release N's own `init` and `add` wrote, with made-up figures.

`repositoryN.json` has the addresses and the runs of the site which that release built from it.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.interface.pins import as_far_as
from tests.support import tree

HERE = Path(__file__).parent


def clone(project, release):
    shutil.copytree(HERE / f"repository{release}", project.folder, dirs_exist_ok=True)


@pytest.mark.parametrize("release", [1, 2, 3])
def test_it_builds_whole(project, release):
    clone(project, release)
    expected = json.loads((HERE / f"repository{release}.json").read_bytes())
    site = project.build("--strict")
    runs = {run["id"]: run for run in site.runs}
    assert runs.keys() == expected["runs"].keys()
    assert as_far_as(expected["runs"], runs) == expected["runs"]
    assert set(expected["urls"]) <= tree(site.folder).keys()


@pytest.mark.parametrize("release", [2, 3])
def test_a_night_that_is_added_today_continues_its_histories(project, release):
    clone(project, release)
    rows = [
        {"kernel": "sum", "implementation": "tree", "samples_us": [first, 3.3, 3.4]}
        for first in (3.1, 3.2, 3.0)
    ]
    project.write("results/sum.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    machine = "--host=lab", "--hardware=Example GPU", "--software=torch=2.9"
    added = project.run("add", "results", *machine, "--revision=r3", "--observed-at=2026-05-03")
    assert added.status == 0, added.err
    kernel = project.build("--strict").kernel("sum")
    (timeline,), (cohort,) = kernel["timelines"], kernel["cohorts"]
    assert len(timeline["runs"]) == 3
    assert [run["minimum"] for run in cohort["runs"] if run["revision"] == "r3"] == [3_000]
