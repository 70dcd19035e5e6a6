"""What a chart leaves out to stay small is never what its reader came for."""

import json
import re
from datetime import date, timedelta

from tests.support import row


def chart_data(site, field):
    found = re.findall('<script type="application/json">(.*?)</script>', site.page().html)
    return next(text for text in found if field in json.loads(text))


def test_a_long_timeline_keeps_its_step_its_spike_and_its_failure(project):
    def night(at):
        time = 400 if at == 333 else (100 if at < 601 else 130) + at * 7 % 10 / 10
        result = {"status": "timeout"} if at == 777 else {"time_us": time}
        return row(observed_at=str(date(2023, 1, 1) + timedelta(at)), revision=f"r{at}", **result)

    project.write("site.toml", "history_detail = 3")
    project.rows(*map(night, range(1000)))
    text = chart_data(project.build(), "timelines")
    (timeline,) = json.loads(text)["timelines"]
    values = {index: figures for index, _, *figures in timeline["points"]}
    assert [values[at] for at in (333, 600, 601, 777, 999)] == [[400], [100], [130.7], [], [130.3]]
    assert len(text) < 20_000


def test_a_crowded_sweep_draws_the_best_the_baseline_and_each_winner(project):
    scales = {f"entry {99 - rank}": (1 + rank / 10,) * 3 for rank in range(30)}
    scales |= {"eager": (9, 9, 9), "specialist": (0.5, 20, 20)}
    project.rows(
        *(
            row(name, scale, parameters={"n": n}, baseline="eager")
            for name, own in scales.items()
            for n, scale in enumerate(own, start=1)
        )
    )
    sweep = json.loads(chart_data(project.build(), "columns"))
    drawn = sweep["names"][: sweep["drawn"]]
    assert set(drawn) == {"eager", "specialist", *(f"entry {n}" for n in range(94, 100))}
    assert all(len(column["runs"]) + column["unlisted"] == 32 for column in sweep["columns"])


def test_points_are_called_commits_only_if_most_are(project):
    nights = {
        "hashes": ["abc1234", "abc1235", "abc1236", "0.1"],
        "tags": ["abc1234", "v1", "v2", "v3"],
    }
    project.rows(
        *(
            row(kernel=kernel, revision=name, observed_at=f"2026-01-0{day}")
            for kernel, names in nights.items()
            for day, name in enumerate(names, 1)
        )
    )
    site = project.build()
    assert "A point for each commit." in site.page(site.url("hashes")).text
    assert "A point for each rerun." in site.page(site.url("tags")).text
