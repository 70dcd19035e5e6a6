"""Having the most wins is told with whatever would make a reader take it for more."""

import pytest

from tests.pages.kernel.reading import answers
from tests.support import row

# By case: the scale of each implementation on each workload, and what must be said.
CASES = {
    "rivals tie with each other": (
        [{"a": 1, "b": 2, "c": 2}] * 2 + [{"a": 2, "b": 1, "c": 1}] * 2,
        "a loses on 2 of 4, including 2 where its rivals tie for first.",
    ),
    "variants share their wins": (
        [{"a": 1, "b": 2, "b (tiled)": 3}] * 3
        + [{"a": 2, "b": 1, "b (tiled)": 3}] * 2
        + [{"a": 2, "b": 3, "b (tiled)": 1}] * 2,
        "Best variant against best variant, b has more wins: 4 to 3.",
    ),
    "it won against its own variant": (
        [{"a": 1, "a (slow)": 2}] * 3 + [{"a": 1, "b": 2}] + [{"a (slow)": 2, "b": 1}] * 2,
        "Best variant against best variant, b has more wins: 2 to 1. "
        "The other wins of a are only over its own variants.",
    ),
    "it won where the next never ran": (
        [{"a": 1, "c": 2}] * 3 + [{"a": 2, "b": 1}] * 2,
        "Where both ran, b has more wins than a: 2 to 0.",
    ),
}


def rows_of(workloads, **setting):
    return [
        row(name, scale, parameters={"n": n}, **setting)
        for n, scales in enumerate(workloads, 1)
        for name, scale in scales.items()
    ]


@pytest.mark.parametrize(("workloads", "told"), CASES.values(), ids=CASES)
def test_each_page_that_names_the_leader_says_so(project, workloads, told):
    project.rows(*rows_of(workloads))
    site = project.build()
    assert told in answers(site.page())[0]
    for url in ("index.html", site.hardware_url("NVIDIA L4")):
        assert told in site.page(url).text


def test_among_machines_it_says_which(project):
    workloads, told = CASES["variants share their wins"]
    project.rows(*rows_of(workloads, host="lab"), *rows_of(workloads[:3], host="ci"))
    site = project.build()
    text = site.page(site.hardware_url("NVIDIA L4")).text
    assert f"a leads on both machines. On lab: {told}" in text


def test_a_plain_lead_has_no_small_print(project):
    project.rows(*rows_of([{"a": 1, "b": 2, "c": 3}] * 3 + [{"a": 2, "b": 1, "c": 3}]))
    assert answers(project.build().page())[0].endswith("b is fastest at n = 4.")


def test_histories_that_are_all_too_short_give_no_good_news(project):
    project.rows(*(row(observed_at=f"2026-01-0{day}") for day in (1, 2)))
    text = project.build().page("changes.html").text
    assert "No history is long enough to judge yet" in text and "No change was found" not in text
