"""The sentence that a kernel's page opens with, and the panel that bears it out."""

import pytest

from tests.pages.kernel.reading import answers, panel, tables, texts
from tests.read.examples import cuda_graph
from tests.support import row

NOISY = {"std_us": 200, "count": 100}
CHANCE = "The figures have no error bars, so a small lead may be noise."


def sweep(**scales):
    """A number is a scale, and a word a status."""
    return [
        row(name, **{"status" if isinstance(own, str) else "scale": own}, parameters={"n": n})
        for name, of_each in scales.items()
        for n, own in zip((256, 1024, 4096, 16384), of_each, strict=False)
    ]


CASES = {
    "a clear lead": (
        [row("a"), row("b", 2), row("c", 3)],
        "a is 2.0× faster than b, the next best.",
    ),
    "single values": (
        [row("a", time_us=10), row("b", time_us=15)],
        f"a has the lowest reported time, 1.50× faster than b. {CHANCE}",
    ),
    "a near tie": (
        [row("a", time_us=100), row("b", time_us=101)],
        "No clear winner: a and b are level, within 2%.",
    ),
    "noise": (
        [row("a", mean_us=100, **NOISY), row("b", mean_us=130, **NOISY)],
        "No clear winner: a and b are too noisy to tell apart.",
    ),
    "no rival": ([row("a", time_us=12)], "Only a was timed here: 12.0 µs."),
    "a rival that failed": (
        [row("a", time_us=12), row("b", status="timeout")],
        "Only a has a result: 12.0 µs. b failed (timeout).",
    ),
    "only failures": ([row(k, status="timeout") for k in "ab"], "No result: 2 timeouts."),
    "a sweep": (
        sweep(a=(2, 1, 1, 1), b=(1, 1.2, 1.5, 1.8)),
        "a is fastest at 3 of 4 sizes, 1.20–1.80× faster than the next best."
        " b is fastest at n = 256.",
    ),
    "a sweep with ties": (
        sweep(a=(1, 1, 1, 1), b=(2, 1.01, 2, 1)),
        "a is fastest at 2 of 4 sizes, 2.0× faster than the next best."
        " No clear winner at n = 1,024 and 16,384.",
    ),
    "a sweep of mostly ties": (
        sweep(a=(1, 1, 1, 1), b=(2, 1, 1, 1)),
        "No clear winner at 3 of 4 sizes. a is fastest at n = 256.",
    ),
    "a sweep of only ties": (
        sweep(a=(1, 1, 1), b=(1, 1, 1)),
        "No clear winner: the best are too close to tell apart at n = 256, 1,024 and 4,096.",
    ),
    "a size with no rival": (
        sweep(a=(1, 1, 1), b=(2, 2)),
        "a is fastest at 2 of 2 compared sizes, 2.0× faster than the next best.",
    ),
    "a sweep of only failures": (
        sweep(a=("timeout", "oom")),
        "No result at any of 2 workloads. a failed at 2 workloads (out of resources and timeout).",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_claims_what_the_verdicts_do_and_no_more(project, case):
    rows, sentence = CASES[case]
    project.rows(*rows)
    assert answers(project.build().page()) == [sentence]


def test_code_that_is_wrong_at_one_size_is_fastest_at_none(project):
    project.rows(*sweep(cheat=(1, 1, 1, "incorrect_numerical"), honest=(2, 2, 2, 2)))
    page = project.build().page()
    (sentence,) = answers(page)
    assert sentence.startswith("cheat has the lowest time at 3 of 4 sizes, but gave wrong output.")
    assert sentence.endswith("cheat gave wrong output at n = 16,384.")
    assert "may be invalid" in sentence and "fastest" not in sentence + panel(page)
    assert [cells[2] for cells in tables(page, "matrix")[0][1:]] == [
        *["100 µs lowest wrong on another workload"] * 3,
        "wrong output",
    ]


def test_a_lead_that_reruns_did_not_bear_out_is_fastest_nowhere_on_the_page(project):
    project.rows(
        *(
            row(name, scale, parameters={"n": n}, observed_at=f"2026-01-{day:02}")
            for day in range(1, 13)
            for n in (1, 2)
            for name, scale in (("a", 1.1 if day % 2 and n == 1 else 0.9), ("b", 1))
        )
    )
    page = project.build().page()
    assert answers(page)[0].endswith("At n = 1 the lead did not hold in every rerun.")
    assert "but that may be invalid" in panel(page) and "only 6 of 12 reruns" in panel(page)
    assert [cells[1].split()[-1] for cells in tables(page, "matrix")[0][1:]] == [
        "lowest",
        "fastest",
    ]


def test_a_contest_opens_with_the_top_of_its_ranking(project):
    project.rows(*sweep(**{f"try {k}": [2 + k] * 3 for k in range(12)}))
    page = project.build().page()
    assert answers(page) == [
        "try 0 is first of 12 entries over 3 workloads, 1.50× faster than try 1 on average."
    ]
    assert len(texts(page, ".opening .overall")) == 1
    assert "These are the first 6 of 12." in panel(page)


def test_set_up_costs_are_shown_and_have_no_winner(project):
    device, costs, *_ = cuda_graph()
    project.rows(device, costs)
    page = project.build().page()
    assert all(text.startswith("This is a one-time cost") for text in answers(page))
    assert "No latency or throughput was measured for this kernel, only one-time costs" in page.text
    assert texts(page, "#panel .rival") and "fastest" not in page.text


@pytest.mark.parametrize(("on_t4", "differs"), [(0.5, True), (3, False)])
def test_it_says_if_the_machines_disagree(project, on_t4, differs):
    project.rows(
        row("a"), row("b", 2), row("c", 4), row("a", hardware="T4"), row("b", on_t4, hardware="T4")
    )
    page = project.build().page()
    assert texts(page, ".opening .meta")[0].startswith("L4")
    assert [text.endswith("differs between machines.") for text in answers(page)] == [differs] * 2


def test_the_panel_names_everyone_that_the_machine_has(project):
    project.rows(
        *sweep(a=(1, 1), b=(2, 2), hung=("timeout", 3)),
        row("late", parameters={"n": 1024}),
        row("elsewhere", hardware="T4"),
    )
    text = panel(project.build().page())
    assert "At n = 256 a is 2.0× faster than b." in text
    assert "hung: timeout" in text and "Not measured here: late." in text
    assert "elsewhere" not in text


@pytest.mark.parametrize(
    ("figures", "marks", "key"),
    [
        ({}, {"dots", "interval"}, "Each dot is one of 8 samples. The bar is the 95% interval."),
        ({"samples_us": [*range(100, 200)]}, {"density", "interval"}, "Each histogram is of 100"),
        ({"mean_us": 100, "std_us": 5, "count": 50}, {"spread", "interval"}, "±1 standard"),
        ({"time_us": 100}, set(), "Only single values were recorded."),
    ],
)
def test_the_panel_draws_what_was_recorded_and_keys_only_that(project, figures, marks, key):
    project.rows(row("a", **figures), row("b", **figures))
    page = project.build().page()
    kinds = ("dots", "density", "spread", "interval")
    assert {kind for kind in kinds if texts(page, f"#panel .{kind}")} == marks
    assert key in panel(page) and ("95%" in panel(page)) == ("interval" in marks)


def test_the_panel_gives_warnings_as_sentences_and_what_reruns_say(project):
    project.rows(
        *(
            row(name, scale, observed_at=f"2026-01-{day:02}")
            for day in range(1, 11)
            for name, scale in (("a", 1), ("b", 2 + 2 * (day % 2)))
        ),
        row("c", samples_us=[990, 1000, 1010], observed_at="2026-01-10"),
    )
    page = project.build().page()
    assert "It won all 10 reruns. These figures are from the latest." in panel(page)
    assert texts(page, "#panel .caveat") == [
        "c has only 3 samples. Why?",
        "b is unsteady here: 200 to 400 µs in 10 reruns. Why?",
    ]
