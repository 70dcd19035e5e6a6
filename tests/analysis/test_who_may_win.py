import csv
import re

import pytest

from tests.analysis.test_history import changes, night, stepped
from tests.support import by_name, row


def ranks(site):
    return {run["implementation"]: run["rank"] for run in site.runs if run["current"]}


def test_code_that_is_no_longer_timed_is_shown_and_wins_nothing(project):
    project.write("site.toml", 'badges = ["softmax"]')
    project.rows(
        night(0, "gone", 0.1), *(night(n, k, s) for n in range(8) for k, s in (("a", 1), ("b", 2)))
    )
    site = project.build()
    assert ranks(site) == {"a": 1, "b": 2, "gone": None}
    assert "Stale: last timed on 2026-03-01" in site.page().text
    assert "gone" not in (site.folder / "badges/softmax.svg").read_text("utf-8")


def test_an_undated_rival_does_not_hide_what_is_stale_by_commit(project):
    def commit(day, name, scale):
        return row(name, scale, revision=f"r{day}", committed_at=f"2026-03-0{day}")

    project.rows(commit(1, "gone", 0.1), *(commit(n, "a", 1) for n in range(1, 9)), row("b", 2))
    assert ranks(project.build()) == {"a": 1, "b": 2, "gone": None}


def test_an_undated_run_does_not_make_stale_code_fresh(project):
    gone = night(0, "gone", 0.1), night(1, "gone", 0.1, observed_at=None)
    project.rows(*gone, *(night(n, k, s) for n in range(8) for k, s in (("a", 1), ("b", 2))))
    site = project.build()
    assert ranks(site) == {"a": 1, "b": 2, "gone": None}
    assert "Stale: last timed on 2026-03-01" in site.page().text


def test_a_contest_has_no_stale_entries(project):
    project.rows(*(night(n, f"entry {n}", 1 + n) for n in range(6)))
    assert ranks(project.build())["entry 0"] == 1


def test_wrong_output_fails_whatever_else_that_code_recorded(project):
    at = {"revision": "r1"}
    project.rows(
        row(scale=0.1, **at),
        row(status="incorrect_numerical", **at),
        row("b", **at),
        row("c", 2, **at),
    )
    assert ranks(project.build()) == {"a": None, "b": 1, "c": 2}


@pytest.mark.parametrize(
    ("tolerance", "rank", "status"),
    [(None, None, "passed"), (50, 1, "passed"), (1, None, "incorrect_numerical")],
)
def test_a_gross_error_wins_nothing_until_a_tolerance_allows_it(project, tolerance, rank, status):
    project.write(
        "site.toml", f'[[source]]\nmatch = "*"\ntolerance = {tolerance}' if tolerance else ""
    )
    project.rows(row(scale=0.04, max_error=24.5), row("b", max_error=1.7e-8))
    site = project.build()
    run = by_name(site.cohort)["a"]
    assert (run["rank"], run["status"]) == (rank, status)
    assert any("errs by 24.5" in found["message"] for found in site.diagnostics) == (not tolerance)


def test_an_error_that_is_no_number_fails_its_run_and_not_the_build(project):
    project.rows(row(max_error=float("nan")), row("b"))
    assert by_name(project.build().cohort)["a"]["status"] == "incorrect_numerical"


def test_a_copy_of_the_baseline_does_not_head_a_board_on_noise(project):
    project.rows(
        *(
            row(name, scale, kernel=f"k{n}", suite="ops", baseline="torch")
            for n in range(6)
            for name, scale in (("torch", 1), ("copy", 0.999), ("tuned", 0.5 if n < 3 else 1.5))
        )
    )
    (board,) = project.build().json("leaderboard.json")["boards"]
    assert [found["implementation"] for found in board["rows"]] == ["tuned", "copy"]


def test_the_csv_can_tell_the_one_current_winner(project):
    project.rows(
        *(
            night(n, k, s if n else 3 - s, software={"torch": str(n)})
            for n in (0, 1)
            for k, s in (("a", 1), ("b", 2))
        )
    )
    with (project.build().folder / "runs.csv").open(encoding="utf-8") as file:
        rows = [r for r in csv.DictReader(file) if (r["rank"], r["outdated"]) == ("1", "false")]
    assert [(r["implementation"], r["role"], r["behind"]) for r in rows] == [
        ("a", "primary", "1.0")
    ]


def test_another_branch_is_no_part_of_the_history_or_the_ranks(project):
    project.rows(
        *(night(n, branch="main") for n in range(8)),
        *(night(n, scale=3, branch="try") for n in range(8, 12)),
    )
    site = project.build()
    assert changes(site) == [] and [run["branch"] for run in site.runs if run["current"]] == [
        "main"
    ]
    project.write("site.toml", 'branch = "try"')
    assert [run["branch"] for run in project.build().runs if run["current"]] == ["try"]


def test_a_withdrawn_result_is_listed_with_its_reason(project):
    project.write("site.toml", '[[decision]]\nimplementation = "a"\nwithdraw = "Cached its output"')
    project.rows(row(scale=0.1), row("b"), row("c", 2))
    site = project.build("--strict")
    assert ranks(site) == {"b": 1, "c": 2} and "Cached its output" in site.page().text


def test_a_decision_that_selects_nothing_is_reported(project):
    project.write("site.toml", '[[decision]]\nkernel = "sofmax"\nthreshold = 20')
    project.rows(row())
    assert "selects nothing" in project.error("--strict")["message"]


def test_a_rename_prints_the_alias_that_keeps_its_history_and_its_address(project):
    rows = stepped(6, 1.3)
    project.rows(*rows[:12])
    old_url = project.build().url()
    project.rows(*rows[:12], *(one | {"kernel": "softmax_fwd"} for one in rows[12:]))
    (advice,) = (found for found in project.build().diagnostics if "stops as" in found["message"])
    project.write("site.toml", advice["rule"])
    site = project.build("--strict")
    assert [(c["kernel"], c["status"]) for c in changes(site)] == [(site.kernel()["id"], "open")]
    assert site.url().removeprefix("kernels/") in site.page(old_url).values("href")


@pytest.mark.parametrize(
    "rows",
    [
        [row("b", max_error=0), *(row(scale=0.1, max_error=e) for e in (1e-4, 900, 1e-4))],
        [row("b"), row(scale=0.1, max_error=900)],
    ],
    ids=["one repeat of three", "beside a reference with no error of its own"],
)
def test_a_gross_error_takes_every_run_of_that_code(project, rows):
    project.rows(*rows)
    assert project.build().cohort["verdict"]["text"].startswith("Only b has")


def test_a_pass_beside_a_failure_counts_as_the_failure_everywhere(project):
    rows = [
        row(name, scale, kernel=kernel, suite="s", baseline="base")
        for kernel, mine in (("k1", 0.25), ("k2", 0.8), ("k3", 0.8))
        for name, scale in (("base", 1), ("mine", mine))
    ]
    project.rows(*rows, row("mine", kernel="k1", suite="s", status="runtime_error"))
    site = project.build()
    ((entry,),) = (board["rows"] for board in site.json("leaderboard.json")["boards"])
    assert (entry["correct"], entry["geomean"]) == (2, pytest.approx(1.25))
    assert "1.25× faster on 2 of 3 kernels" in site.page(site.hardware_url("NVIDIA L4")).text


def test_one_noisy_workload_does_not_level_what_the_others_tell_apart(project):
    noisy = {"samples_us": [50, 60, 70, 100, 900, 900, 900]}
    project.rows(
        *(row(k, s, parameters={"n": n}) for n in range(1, 5) for k, s in (("a", 1), ("b", 1.3))),
        *(row(k, parameters={"n": 9}, **noisy) for k in "ab"),
    )
    assert re.search(
        r" 1 a level with the best.* 2 b 23% off the best", project.build().page().text
    )


@pytest.mark.parametrize(
    ("aliases", "expected"),
    [
        ('a = "a (old)"\nb = "a"', {"a (old)": 1, "a": 2, "c": 3}),
        ('a = "c"\nc = "a"', {"c": 1, "b": 2, "a": 3}),
    ],
)
def test_each_name_is_looked_up_once(project, aliases, expected):
    project.write("site.toml", f"[implementations]\n{aliases}")
    project.rows(row(), row("b", 2), row("c", 3))
    assert ranks(project.build("--strict")) == expected


def test_a_second_rename_prints_an_alias_for_the_first_name_too(project):
    project.write("site.toml", '[kernels]\nsoftmax = "softmax_v2"')
    names = ["softmax"] * 4 + ["softmax_v2"] * 4 + ["softmax_v3"] * 4
    project.rows(*(night(n, kernel=name) for n, name in enumerate(names)))
    (advice,) = (found for found in project.build().diagnostics if "stops as" in found["message"])
    project.write("site.toml", f"[kernels]\n{advice['rule']}")
    assert len(project.build().kernel("softmax_v3")["timelines"][0]["runs"]) == 12
