"""What the third release added, which every later one must keep. Additions are fine."""

import json
from pathlib import Path

import pytest

from tests.interface.pins import as_far_as, by_column, columns_of, help_for, published

HERE = Path(__file__).parent
FLAGS = {
    "setup": {"--config", "--strict", "--jobs", "--quiet"},
    "pick": {"--workloads", "--site", "--hardware", "--host", "--format", "text", "json", "csv"},
    "compare": {"--from", "--to", "--allow-missing"},
    "add": {"--branch"},
    "changes": {"json"},
    "init": {"--gate"},
    "schema": {"workloads"},
}
# Scripts are named by their content.
UNPROMISED = r"static/.*|.*\.js"


def offered(project):
    options = ["--strict", "--config", HERE / "version3" / "site.toml"]
    records = HERE / "version3" / "content" / "records"
    site = project.build(*options)
    gate = project.run("compare", records, "--from=r1", "--to=v2", *options[1:], "--format=json")
    project.write("model.csv", "kernel,calls,n\ngemm,3,384\ngemm,1,64\nrope,1,64\n")
    pick = ["pick", "--workloads=model.csv", "--site", site.folder.name]
    return published(site, UNPROMISED) | {
        "workloads": [by_column(site.json(k["workloads"])) for k in site.index["kernels"]],
        "changes": project.run("changes", site.folder, "--format=json").json,
        "compare": gate.json | {"caveats": None, "decisions": len(gate.json["decisions"])},
        "pick": project.run(*pick, "--format=json").json,
        "dispatch table": columns_of(project.run(*pick, "--format=csv").out),
    }


def test_its_content_still_gives_its_urls_and_its_json(project):
    expected = json.loads((HERE / "version3.json").read_bytes())
    assert as_far_as(expected, offered(project)) == expected


@pytest.mark.parametrize("command", FLAGS)
def test_its_commands_and_flags_remain(project, command):
    assert FLAGS[command] <= help_for(project, command)[1]
