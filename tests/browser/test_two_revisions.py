"""Two revisions on the changes page give what `compare --from --to` gives."""

import random
import re

import pytest
from playwright.sync_api import expect

from site_builder.units import amount, factor_of
from site_builder.words import compared
from tests.analysis.test_what_became_of_changes import history
from tests.browser.tabs import check_width_and_axe
from tests.support import Project, row

NIGHTS = 30
SETTINGS = """baseline = ["eager"]
[[decision]]
kernel = "accepted"
revision = "r10"
accept = "Room to fuse"
"""
_FINDINGS = """async ([from, to]) => {
  const { changes } = siteBuild;
  const data = await siteBuild.data(document.getElementById("narrowing").dataset.histories);
  const sides = [from, to].map((name) => changes.revisionsNamed(name, data.revisions));
  return changes.findings(data, ...sides).map(({ timeline, before, after, outcome }) => [
    `${timeline.name} ${timeline.implementation}`,
    [outcome, before?.value ?? null, after?.value ?? null],
  ]);
}"""


def _failing(nights, status, **fields):
    return [
        row(status=status, revision=one["revision"], observed_at=one["observed_at"], **fields)
        if n in nights
        else one
        for n, one in enumerate(history([1] * NIGHTS, **fields))
    ]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("revisions"))
    chance = random.Random(0)
    scales = {
        "step": [1] * 10 + [1.3] * 20,
        "accepted": [1] * 10 + [1.5] * 20,
        "gain": [2] * 20 + [1] * 10,
        "drift": [1.02**n for n in range(NIGHTS)],
        "undone": [1] * 8 + [1.4] * 6 + [1] * 16,
        "spike": [1] * 11 + [4] + [1] * 18,
        "noisy": [chance.uniform(0.85, 1.15) for _ in range(NIGHTS)],
        "dropped": [1] * 12,
    }
    rerun = [one | {"observed_at": f"{one['observed_at']}T06:00"} for one in history([1.03] * 12)]
    project.write("site.toml", SETTINGS)
    project.rows(
        *(one for kernel, series in scales.items() for one in history(series, kernel=kernel)),
        *history([1] * NIGHTS, kernel="step", implementation="eager"),
        *history([1] * 15, 15, kernel="late"),
        *history([1] * NIGHTS),
        *rerun,
        *_failing(range(10, 22), "timeout", kernel="hangs"),
        *_failing(range(20, NIGHTS), "incorrect_numerical", kernel="wrong"),
    )
    project.build()
    return project


def command(project, old, new, *more):
    return project.run("compare", project.records, f"--from={old}", f"--to={new}", *more)


@pytest.mark.parametrize(
    ("old", "new"), [(0, 29), (9, 10), (10, 11), (11, 12), (14, 15), (7, 21), (19, 22), (22, 28)]
)
def test_each_result_has_the_commands_figures_and_verdict(project, open_page, old, new):
    names = [f"r{old}", f"r{new}"]
    report = command(project, *names, "--format=json").json
    page = open_page(f"{(project.output / 'changes.html').as_uri()}?from={names[0]}&to={names[1]}")
    assert dict(page.evaluate(_FINDINGS, names)) == {
        f"{result['kernel']} {result['implementation']}": [
            result["verdict"],
            *(result[side] and result[side]["value"] for side in ("old", "new")),
        ]
        for result in report["results"]
    }
    (overall,) = report["overall"]
    answer = page.locator("#between .answer")
    (figure,) = re.findall("Overall latency: (.*?),", command(project, *names).out)
    assert figure in (compared(1 / (1 + overall["change"])), "level")
    assert (figure == "level") == (factor_of(1 + overall["change"]) < 1.02)
    expect(answer).to_contain_text(f"is {figure}")
    expect(answer).to_contain_text(f"over {overall['results']} results")


def test_a_drift_shows_between_its_ends_and_not_between_neighbours(project, open_page):
    phone = {"viewport": {"width": 360, "height": 740}}
    page = open_page(f"{(project.output / 'changes.html').as_uri()}?kernel=drift", **phone)
    page.fill("[name=from]", "r0")
    results = command(project, "r0", "r29", "--format=json").json["results"]
    (drift,) = (result for result in results if result["kernel"] == "drift")
    cells = [amount(drift[side]["value"], "ns") for side in ("old", "new")]
    cells.append(compared(1 / (1 + drift["change"])))
    expect(page.locator("#between td")).to_have_text(["drift", *cells])
    assert "  ".join(cells).split() in [
        line.split()[5:11] for line in command(project, "r0", "r29").out.splitlines()
    ]
    expect(page.locator("#history")).to_be_hidden()
    check_width_and_axe(page)
    page.fill("[name=to]", "r1")
    expect(page.locator("#between h2")).to_have_text(["No clear difference"])


@pytest.mark.parametrize(
    ("query", "note"), [("from=r9&to=r3", "Swap them"), ("from=nowhere", "“nowhere” is no commit")]
)
def test_revisions_that_cannot_be_compared_give_no_table(project, open_page, query, note):
    page = open_page(f"{(project.output / 'changes.html').as_uri()}?{query}")
    expect(page.locator("#notes")).to_contain_text(note)
    expect(page.locator("#between")).to_be_hidden()
