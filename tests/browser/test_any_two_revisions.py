"""On random histories, the changes page finds what `compare --from --to` finds."""

import random
from datetime import date, timedelta
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support import row

NIGHTS = 12
_FINDINGS = """async ([from, to]) => {
  const { changes } = siteBuild;
  const data = await siteBuild.data(document.getElementById("narrowing").dataset.histories);
  const sides = [from, to].map((name) => changes.revisionsNamed(name, data.revisions));
  return changes.findings(data, ...sides).map(({ timeline, outcome, ratio, isJudged, software }) =>
    [timeline.name, outcome, ratio ?? null, isJudged, software]);
}"""


def night(n, scale=1, **fields):
    when = str(date(2026, 1, 1) + timedelta(n))
    return row(scale=scale, **{"revision": f"r{n}", "observed_at": when} | fields)


def random_history(kernel, chance):
    """It may be short, noisy or broken, and may step, change its timer or be upgraded."""
    nights = sorted(chance.sample(range(NIGHTS), chance.choice([1, 2, 3, 5, 9, NIGHTS, NIGHTS])))
    noise, step = chance.choice([0.002, 0.02, 0.1]), chance.choice([1, 1, 0.6, 1.1, 2.5])
    step_at, timer_at, upgrade_at = (chance.randrange(NIGHTS * n) for n in (1, 4, 2))
    is_single, trouble = chance.random() < 0.3, chance.choice([0, 0, 0.25])
    for n in nights:
        fields = {"kernel": kernel, "timer": "events" if n < timer_at else "wall clock"}
        fields["software"] = {"torch": "2.9" if n < upgrade_at else "2.10"}
        for rerun in range(chance.choice([1] * 8 + [2, 3])):
            scale = chance.gauss(1, noise) * (step if n >= step_at else 1)
            own = fields | {"observed_at": f"{date(2026, 1, 1) + timedelta(n)}T0{rerun}:00"}
            if chance.random() < trouble:
                own["status"] = chance.choice(["timeout", "incorrect_numerical", "skipped"])
            elif is_single:
                own["median_us"] = 100 * scale
            yield night(n, scale, **own)


@pytest.mark.parametrize("seed", range(2))
def test_each_result_has_the_commands_verdict_ratio_and_doubts(project, open_page, seed):
    chance = random.Random(seed)
    project.write("site.toml", f"history_detail = {chance.choice([2, 100])}")
    project.rows(*(run for n in range(40) for run in random_history(f"k{n}", chance)))
    page = open_page(project.build().folder / "changes.html")
    for old, new in chance.sample(list(combinations(range(NIGHTS), 2)), 6):
        sides = f"--from=r{old}", f"--to=r{new}"
        report = project.run("compare", project.records, *sides, "--format=json").json
        shown = sorted(page.evaluate(_FINDINGS, [f"r{old}", f"r{new}"]), key=lambda own: own[:2])
        told = sorted(report["results"], key=lambda own: (own["kernel"], own["verdict"]))
        assert [own[:2] for own in shown] == [[own["kernel"], own["verdict"]] for own in told]
        changes = [None if own["change"] is None else 1 + own["change"] for own in told]
        assert [own[2] for own in shown] == pytest.approx(changes)
        assert sum(not own[3] for own in shown) == report["not_judged"]
        if "software torch: 2.9 → 2.10" in project.run("compare", project.records, *sides).out:
            assert any("torch: 2.9 → 2.10" in own[4] for own in shown)


def test_the_page_says_what_it_could_not_judge_and_that_the_software_changed(project, open_page):
    wobble = [1, 1.2, 0.85, 1.15, 0.9, 1.1, 0.8, 1.2]
    project.rows(
        *(night(n, scale, kernel="noisy") for n, scale in enumerate(wobble)),
        *(night(n, kernel="upgraded", software={"torch": f"2.{n > 0:d}"}) for n in range(8)),
        *(night(n, 1 + n, kernel="short") for n in range(2)),
        *(night(n, kernel="retimed", timer=f"timer {n}") for n in range(2)),
        night(0, kernel="once"),
    )
    page = open_page(f"{(project.build().folder / 'changes.html').as_uri()}?from=r0&to=r1")
    expect(page.locator("#between .warning")).to_have_text(
        [
            "1 result looks slower but too noisy to tell, in noisy.",
            "2 of 5 results could not be judged, so a slowdown there would go unseen.",
            "The software changed too, and may be the cause: torch: 2.0 → 2.1.",
        ]
    )
    expect(page.locator("#between h2")).to_have_text(
        ["Worse", "Missing", "No clear difference", "Not comparable"]
    )
