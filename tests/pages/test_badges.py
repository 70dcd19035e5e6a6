"""Badges and charts for a README."""

from xml.etree import ElementTree

import pytest

from tests.support import Project, row

HOSTILE = '</text><script>alert("&")</script>'
CLAIMS = {
    "clear": "ours 2.0× faster than torch",
    "baseline-wins": "torch 2.0× faster than ours",
    "tie": "no clear difference: ours and torch",
    "single": "ours best reported, 5.00 µs",
    "sweep": "ours fastest on 2 of 3 workloads; ours failed",
    "sweep-n-3": "torch 100 µs, not compared; ours failed",
    "impossible": "ours 100× faster than torch; 1 result may be invalid",
    "ops": "ours: 2 of 3 correct, 2.0× faster than torch",
    "hostile": f"{HOSTILE} 2.0× faster than torch",
    "absent": "no result",
}
CONFIG = """\
baseline = ["torch"]
badges = [
  "clear", "Baseline wins", "tie", "single", "sweep", "impossible", "Ops", "hostile", "absent",
  { kernel = "sweep", workload = "n=3" },
]
[[source]]
match = "ops.jsonl"
suite = "Ops"
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    def pair(kernel, scale, name="ours", **fields):
        return [row("torch", kernel=kernel, **fields), row(name, scale, kernel=kernel, **fields)]

    project = Project(tmp_path_factory.mktemp("badges"))
    project.write("site.toml", CONFIG)
    project.rows(
        *pair("clear", 0.5),
        *pair("Baseline wins", 2),
        *pair("tie", 0.999),
        *pair("impossible", 0.01, flops=1e9, parameters={"dtype": "fp16"}),
        *pair("hostile", 0.5, HOSTILE),
        row("torch", kernel="single", time_us=10),
        row("ours", kernel="single", time_us=5),
    )
    project.rows(
        *(run for n in (1, 2) for run in pair("sweep", 0.5, parameters={"m": 8, "n": n})),
        row("torch", kernel="sweep", parameters={"m": 8, "n": 3}),
        row("ours", kernel="sweep", parameters={"m": 8, "n": 3}, status="timeout"),
        name="ops.jsonl",
    )
    return project.build()


def texts(site, name):
    picture = ElementTree.parse(site.folder / "badges" / name)
    assert not picture.findall(".//{*}script")
    return [text.text for text in picture.findall(".//{*}text")]


@pytest.mark.parametrize(("name", "claim"), CLAIMS.items())
def test_a_badge_and_its_chart_claim_no_more_than_the_verdicts(site, name, claim):
    assert texts(site, f"{name}.svg")[1] == claim
    assert claim in texts(site, f"{name}.chart.svg")


def test_they_name_the_hardware_and_show_failures(site):
    assert texts(site, "sweep.svg")[0] == "sweep · L4"
    assert {"sweep on L4", "m=8, n=3", "timeout"} <= {*texts(site, "sweep.chart.svg")}


def test_a_name_that_matches_nothing_is_reported(site):
    (found,) = (found for found in site.diagnostics if found["field"] == "badges")
    assert (found["level"], found["message"]) == ("notice", 'the badge "absent" matches no run')


def test_a_publisher_may_replace_a_badges_template(project):
    project.write("site.toml", 'badges = ["softmax"]')
    project.write("templates/badges/badge.svg", "<svg>{{ label }}</svg>")
    project.rows(row())
    assert (
        (project.build().folder / "badges/softmax.svg")
        .read_text("utf-8")
        .startswith("<svg>softmax")
    )


def test_a_badge_of_one_workload_does_not_praise_code_that_is_wrong_on_another(project):
    project.write("site.toml", 'badges = [{ name = "one", kernel = "softmax", workload = "n=1" }]')
    for n in (1, 2):
        shape = {"parameters": {"n": n}}
        project.rows(row("a", 0.5, correct=n == 1, **shape), row("b", **shape), name=f"{n}.jsonl")
    assert texts(project.build(), "one.svg")[1] == "no winner to trust; a gave wrong output"


def test_fast_kernels_lie_apart_in_a_chart_beside_one_300_times_slower(project):
    project.write("site.toml", 'badges = ["softmax"]')
    project.rows(row("packed"), row("tiled", 2), row("naive", 300))
    site = project.build()
    picture = ElementTree.parse(site.folder / "badges/softmax.chart.svg")
    packed, tiled, naive = (float(dot.get("cx")) for dot in picture.findall(".//{*}circle")[:3])
    assert packed + 20 < tiled < naive
    assert {"best", "10×", "100×", "30.0 ms · 300× slower"} <= {*texts(site, "softmax.chart.svg")}
