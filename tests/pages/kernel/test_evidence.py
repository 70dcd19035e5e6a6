"""Cohorts, their runs, their warnings and their history."""

from itertools import product

import pytest

from tests.pages.kernel.reading import cohort_summaries, first_page, panel, tables, texts
from tests.support import row


def test_a_run_opens_to_everything_its_record_says(project):
    details = {"source_url": "https://example.org/k.cu", "max_error": 1e-6, "revision": "abc123"}
    project.rows(row(flops=2e8, bytes=5e7, software={"CUDA": "13"}, timer="events", **details))
    page = project.build().page()
    for fact in ("2.00 TFLOP/s, 500 GB/s", "largest error 1e-06", "abc123", "CUDA 13", "events"):
        assert fact in page.text
    assert details["source_url"] in page.values("href")


def test_what_runs_share_is_said_once(project):
    project.rows(*(row(name, timer="events", revision=f"commit-{name}") for name in "abc"))
    text = project.build().page().text
    said = ("rows.jsonl", "median of 8 samples", "events", "commit-a", "commit-c")
    assert [text.count(fact) for fact in said] == [1] * 5


def test_a_summary_is_drawn_once_and_never_as_a_distribution(project):
    project.rows(row(mean_us=100, std_us=5, min_us=90, max_us=140, count=50))
    page = project.build().page()
    assert page.values("data-chart") == []
    assert {"spread", "interval"} <= {*page.values("class")}
    assert "density" not in page.values("class")


def test_a_cohort_shows_its_leaders_figure_and_not_a_lucky_repeat(project):
    project.rows(*(row(*run) for run in (("a", 1), ("a", 3), ("a", 4), ("b", 2))))
    page = project.build().page()
    assert cohort_summaries(page)[0].endswith("200 µs")
    assert [text.partition(" µs")[0] for text in texts(page, ".rival p")] == ["b 200", "a 300"]


def test_ranks_are_those_of_a_race(project):
    ends = {"a": (99, 101), "b": (100, 102), "c": (100, 110), "d": (101, 111), "e": (105, 112)}
    project.rows(
        *(
            row(name, mean_us=(low + high) / 2, std_us=(high - low) / 2 / 1.96 * 100, count=10_000)
            for name, (low, high) in ends.items()
        ),
    )
    site = project.build()
    assert [run["rank"] for run in site.runs] == [1, 1, 1, 1, 3]
    assert [cells[0] for cells in tables(site.page(), "timings")[0][1:]] == [*["=1"] * 4, "5"]


def test_failures_are_tallied_by_reason_and_lead_to_their_rows(project):
    errors = ["No such header."] * 5 + ["It hung."]
    project.rows(*(row(f"try {k}", status="failed", error=text) for k, text in enumerate(errors)))
    site = project.build()
    page = site.page()
    assert "try 0, try 1, try 2 and 2 more: failed. No such header." in panel(page)
    assert texts(page, "#failures b") == ["5 × failed", "1 × failed"]
    assert texts(page, "#failures")[0].count("No such header.") == 1
    links = texts(page, "#failures a[href^='#']")
    assert links == [run["implementation"] for run in site.runs]


def test_a_host_label_is_warned_of_only_where_its_models_meet(project):
    project.rows(
        *(row(host="lab", hardware=gpu) for gpu in ("T4", "V100")),
        row(host="lab", hardware="B200", kernel="scan"),
    )
    site = project.build()
    assert first_page(site, "softmax").text.count("The machine name lab covers T4 and V100;") == 1
    assert "mixed-hardware" not in first_page(site, "scan").text


def test_a_quiet_note_is_stated_once(project):
    project.rows(*(row(name, time_us=5, host=host) for name in "ab" for host in "xy"))
    text = project.build().page().text
    assert [text.count(note) for note in ("too little for an interval", "types are not")] == [1, 1]
    assert text.count("cannot be ranked together") == 1


def night(name, day, scale=1, **fields):
    return row(name, scale, observed_at=f"2026-01-{day:02}", revision=f"r{day}", **fields)


def test_the_historys_title_gives_its_latest_change(project):
    days = range(1, 21)
    project.rows(
        *(night("a", day, 1 + day % 3 / 500) for day in days),
        *(night("b", day, (2 if day < 11 else 3) + day % 3 / 500) for day in days),
    )
    site = project.build()
    page = site.page()
    (change,) = site.json("changes.json")["changes"]
    (chart,) = texts(page, f".history [id='{change['url'].partition('#')[2]}']")
    assert "slower at r11" in chart
    (title,) = texts(page, ".history > summary .fail")
    assert title.startswith("b softmax got") and title.endswith("slower between r10 and r11")
    assert "across 20 reruns" in tables(page, "timings")[0][1][1]


@pytest.mark.parametrize(
    ("days", "finding"),
    [(16, "no change in 16 reruns"), (3, "3 reruns, too few to show a small change")],
)
def test_no_change_is_said_only_of_a_history_that_could_show_one(project, days, finding):
    project.rows(*(night("a", day) for day in range(1, days + 1)))
    assert texts(project.build().page(), ".history > summary span") == [finding]


def test_an_earlier_run_is_one_line_and_a_compacted_one_has_one_only_if_it_failed(project):
    project.write("site.toml", "history_detail = 3")
    project.rows(
        night("a", 1),
        night("a", 2, status="timeout", error="It hung."),
        night("a", 3, status="oom", error="No room."),
        night("a", 4, samples_us=[100] * 7 + [900]),
        night("a", 5),
    )
    site = project.build()
    ((_, name, outlier, *earlier),) = tables(site.page(), "points")
    assert name == ["a"] and outlier[:3] == ["2026-01-04 00:00", "r4", "100 µs"]
    assert "outlier The maximum, 900 µs" in outlier[4]
    assert earlier == [
        ["2026-01-03 00:00", "r3", "out of resources No room."],
        ["2026-01-02 00:00", "r2", "timeout It hung."],
    ]
    assert {run["id"] for run in site.runs} <= {*site.page().values("id")}


def test_older_software_folds_away_and_stays_out_of_the_answer(project):
    project.rows(
        night("a", 1, 5, host="ci", software={"torch": "2.1"}),
        night("a", 2, 7, host="ci", software={"torch": "2.2"}),
    )
    page = project.build().page()
    assert texts(page, ".answer") == ["Only a was timed here: 700 µs."]
    newest, older = page.html.split('<details class="outdated">')
    assert "torch 2.2" in newest and "500 µs" in older


def test_a_records_text_stays_text_in_every_part(project):
    tag = "<img src=x>_"
    project.write("site.toml", "history_detail = 2")
    setting = dict.fromkeys(("host", "timer", "suite"), tag) | {"hardware": f"GPU {tag}"}
    project.rows(
        *(
            row(f"{tag}{name}", **setting, **outcome)
            | {"observed_at": f"2026-01-0{day}", "revision": f"{tag}{day}"}
            | {"parameters": {tag: f"{tag}{way}", f"n{tag}": n}, "software": {tag: f"{tag}{name}"}}
            for name, outcome in ((1, {}), (2, {}), (3, {"status": "failed", "error": tag}))
            for day, way, n in product((1, 2, 3), "xy", (1, 2, 3))
        ),
        *(row(f"{tag}{n}", time_us=1000 + n, kernel="crowded") for n in range(30)),
    )
    site = project.build()
    for kernel in site.kernels:
        page = first_page(site, kernel)
        assert "img" not in {name for name, _ in page.elements} and tag in page.text
