"""`history_detail` changes how much is published, and no result."""

import pytest

from tests.analysis.test_history import changes, night
from tests.support import Site, by_name

FAILING = {"status": "timeout", "error": "no answer"}


def built(project, detail, *words):
    """Apart from `_site`, which a later build may then take."""
    project.write("detail.toml", f"history_detail = {detail}" if detail else "")
    outcome = project.run(*words, "--config=detail.toml", "-o", f"site{detail}", "--format=json")
    return Site(project.folder / f"site{detail}", outcome.json)


def test_a_retired_implementation_keeps_its_rivals_after_an_upgrade(project):
    project.rows(
        *(night(n, software={"torch": "1" if n < 4 else "2"}) for n in range(9)),
        *(night(n, "retired", 2, software={"torch": "1"}) for n in range(3)),
    )
    whole, compact = built(project, 0), built(project, 2)
    assert [c["verdict"] for c in compact.cohorts] == [c["verdict"] for c in whole.cohorts]
    assert len(compact.runs) == 2 + 2 + 1 and compact.summary["runs"] == 12
    assert project.build("site2/index.json").summary["runs"] == 12


def test_every_sitting_of_the_newest_date_still_counts(project):
    for number, fields in enumerate(({}, FAILING, {"scale": 2})):
        project.rows(night(0), night(1, **fields), name=f"{number}.jsonl")
    whole, compact = built(project, 0), built(project, 1)
    assert compact.runs == [run for run in whole.runs if run["current"]]


def test_old_failures_and_credit_are_kept(project):
    project.rows(night(0, **FAILING), night(1), night(1, **FAILING), name="theirs.jsonl")
    project.rows(night(2), night(3))
    project.write("site.toml", 'history_detail = 1\n[[source]]\nmatch="theirs*"\ncredit="A lab"')
    site = project.build()
    assert site.summary["failures"] == 2
    assert "A lab" in site.page(site.index["kernels"][0]["url"]).text
    assert built(project, 0, "_site/index.json").summary["failures"] == 2


def test_an_index_and_its_own_records_hold_each_sitting_once(project):
    project.rows(*(night(n) for n in range(8)))
    whole = built(project, 0)
    built(project, 2)
    both = project.build("site2/index.json", project.records)
    assert both.kernel()["timelines"] == whole.kernel()["timelines"]
    assert [run["sample_values"] for run in both.runs] == [r["sample_values"] for r in whole.runs]


def test_points_of_one_date_stay_apart_and_cite_the_index(project):
    for number in range(6):
        project.rows(night(number // 3, scale=1 + number / 99), name=f"{number}.jsonl")
    whole = built(project, 0)
    built(project, 1)
    again = project.build("site1/index.json")
    assert again.kernel()["timelines"] == whole.kernel()["timelines"]
    assert again.runs[-1]["sources"] == [
        {"file": "index.json", "format": "site-index", "credit": None}
    ]


def test_points_keep_their_metric_when_every_whole_run_failed(project):
    project.rows(*(night(n, mean_us=5.0) if n < 4 else night(n, **FAILING) for n in range(8)))
    whole = built(project, 0)
    assert "mean latency" in built(project, 2).page(whole.index["kernels"][0]["url"]).text
    again = project.build("site2/index.json")
    assert again.cohort["metric"] == whole.cohort["metric"] and changes(again) == changes(whole)
    assert by_name(again.cohort).keys() == {"triton"}


def verdicts(project, old, *words):
    outcome = project.run("compare", old, project.records, *words, "--format=json")
    found = outcome.json["results"]
    return outcome.status, [(r["verdict"], r["new"] and r["new"]["sittings"]) for r in found]


@pytest.mark.parametrize("detail", [0, 2])
def test_the_gate_knows_a_built_sites_points_among_the_new_runs(project, detail):
    history = [night(n) for n in range(12)]
    project.rows(*history)
    built(project, detail)
    project.rows(*history, night(12, scale=1.3))
    assert verdicts(project, f"site{detail}") == (1, [("slower", 1)])


def test_the_gate_sees_software_that_history_detail_folds_away(project):
    project.rows(*(night(n, software={"torch": "1" if n < 4 else "2"}) for n in range(9)))
    project.records.rename(project.folder / "old")
    project.write("site.toml", "history_detail = 2")
    project.rows(night(9, software={"torch": "1"}))
    assert verdicts(project, "old")[1][0] == ("no clear difference", 1)


def test_the_gate_does_not_pass_an_upgrade_by_comparing_the_history_with_itself(project):
    history = [night(n, software={"torch": str(n // 4)}) for n in range(8)]
    project.rows(*history)
    built(project, 0)
    project.rows(*history, night(8, scale=3, software={"torch": "2"}))
    status, found = verdicts(project, "site0")
    assert (status, [verdict for verdict, _ in found]) == (1, ["not comparable"])
    assert verdicts(project, "site0", "--across=software") == (1, [("slower", 1)])
