"""The matrix, its controls, the ranking across workloads, and links to other suites."""

from tests.pages.kernel.reading import (
    answers,
    cohort_summaries,
    controls,
    first_page,
    panel,
    tables,
)
from tests.support import row


def test_a_cell_gives_a_time_and_how_it_stands_and_its_row_leads_to_the_runs(project):
    times = {"eager": (3, 2), "fused": (1, 2.001)}
    project.rows(
        *(
            row(k, scale, parameters={"n": 1024 * n})
            for k in times
            for n, scale in enumerate(times[k], 1)
        ),
        row("hung", status="timeout", parameters={"n": 1024}),
    )
    site = project.build()
    page = site.page()
    assert tables(page, "matrix") == [
        [
            ["n", "fused", "eager", "hung"],
            ["1,024", "100 µs fastest", "300 µs 3.0× slower", "timeout"],
            ["2,048", "200.2 µs level", "200.1 µs level", ""],
        ]
    ]
    assert {f"#{cohort['id']}" for cohort in site.cohorts} <= {*page.values("href")}


def test_controls_choose_what_is_not_swept_and_labels_say_only_what_differs(project):
    project.rows(
        *(
            row(name, parameters={"pass": way, "n": n, "dtype": "bf16", "hidden": hidden})
            for name in "ab"
            for way, hidden in (("forward", 1), ("backward", 2))
            for n in (64, 256, 1024)
        )
    )
    page = project.build().page()
    assert controls(page) == {"pass": ["backward", "forward"]}
    for matrix in tables(page, "matrix"):
        assert [cells[0] for cells in matrix] == ["n", "64", "256", "1,024"]
    assert "pass=forward · dtype=bf16 · hidden=1" in page.text


def test_like_stands_beside_like(project):
    sweeps = {"NVIDIA L4": "vocabulary", "T4": "tokens", "V100": "tokens"}
    project.rows(
        *(
            row(hardware=gpu, parameters={size: n})
            for gpu, size in sweeps.items()
            for n in (1, 2, 3)
        )
    )
    page = project.build().page()
    assert controls(page) == {"host": ["L4", "T4", "V100, variant not recorded"]}
    assert [matrix[0][0] for matrix in tables(page, "matrix")] == ["tokens", "tokens", "vocabulary"]
    assert tables(page, "others") == [
        [["Machine", "Fastest"], ["T4", "Only a", ""], ["V100, variant not recorded", "Only a", ""]]
    ]


def test_a_ranking_across_workloads_is_a_geometric_mean_with_coverage(project):
    times = {"steady": (2, 2, 2), "uneven": (1, 1, 16), "choosy": (1, 1)}
    project.rows(
        *(
            row(name, scale, parameters={"n": n})
            for name, scales in times.items()
            for n, scale in enumerate(scales)
        ),
        row("choosy", status="oom", parameters={"n": 2}),
    )
    ((_, *ranking),) = tables(project.build().page(), "overall")
    assert ranking == [
        ["1", "steady", "59% off the best", "", "1", "3 of 3"],
        ["2", "uneven", "2.0× off the best", "", "0", "3 of 3"],
        ["–", "choosy", "level with the best", "", "0", "2 of 3 1 failed"],
    ]


def test_of_many_implementations_each_row_has_its_own_best_two(project):
    field = [row(f"try {k}", 2 + k, parameters={"n": n}) for k in range(12) for n in (1, 2, 3)]
    project.rows(*field, row("specialist", parameters={"n": 3}))
    ((head, *rows),) = tables(project.build().page(), "matrix")
    assert head == ["n", "First", "Second"]
    assert rows[2] == ["3", "specialist 100 µs fastest", "try 0 200 µs 2.0× slower"]


def test_the_share_of_the_peak_is_shown_and_a_run_past_it_is_marked_wherever_it_leads(project):
    card = {"hardware": "NVIDIA H100 80GB HBM3", "bytes": 3.35e9}
    times = {"honest": 2000, "cheat": 100}
    project.rows(
        *(
            row(k, time_us=t, parameters={"n": n}, **card)
            for k, t in times.items()
            for n in (1, 2, 3)
        )
    )
    page = project.build().page()
    assert tables(page, "matrix")[0][2][1].endswith("past the device's peak")
    assert "50% of memory bandwidth" in panel(page) and "may be invalid" in answers(page)[0]
    assert "50% of memory bandwidth" in tables(page, "timings")[0][2][1]
    assert tables(page, "overall")[0][1][1] == "cheat past the device's peak"
    assert all("past the device's peak" in text for text in cohort_summaries(page))


def test_a_card_of_unstated_variant_has_no_share_and_the_page_says_how_to_name_it(project):
    project.rows(row(hardware="H100", bytes=1e8))
    site = project.build()
    (advice,) = (w["message"] for w in site.kernel()["warnings"] if w["code"] == "unknown-peak")
    assert advice in site.page().text and "% of" not in panel(site.page())


def test_the_same_operation_in_other_suites_is_linked(project):
    names = {"Bench": ("36_RMSNorm_", "LogSoftmax"), "Lib": ("rms_norm", "softmax")}
    names["Serving"] = ("rmsnorm_h4096", "rmsnorm_h128")
    project.rows(*(row(kernel=k, suite=suite) for suite, own in names.items() for k in own))
    site = project.build()

    def linked(name):
        links = {f"kernels/{link}" for link in first_page(site, name).values("href")}
        return {kernel["name"] for kernel in site.index["kernels"] if kernel["url"] in links}

    assert linked("rms_norm") == {"36_RMSNorm_", "rmsnorm_h4096", "rmsnorm_h128"}
    assert linked("rmsnorm_h128") == {"36_RMSNorm_", "rms_norm"}
    assert linked("softmax") == set()


def test_a_near_tie_is_no_lead_in_a_sweep_or_a_ranking(project):
    times = {"a": (100, 200.1, 300), "b": (100.1, 200, 300.1)}
    project.rows(
        *(row(k, time_us=t, parameters={"n": n}) for k in times for n, t in enumerate(times[k], 1))
    )
    page = project.build().page()
    assert answers(page)[0].startswith("No clear winner")
    assert [cells[0] for cells in tables(page, "overall")[0][1:]] == ["=1", "=1"]


def test_each_table_has_the_ranking_of_its_own_rows(project):
    scales = {"forward": 2, "backward": 0.1}
    project.rows(
        *(
            row(name, scale if name == "b" else 1, parameters={"mode": mode, "n": n})
            for mode, scale in scales.items()
            for n in (1, 2, 3)
            for name in "ab"
        )
    )
    page = project.build().page()
    assert controls(page)["mode"] == ["backward", "forward"]
    assert [ranking[1][1] for ranking in tables(page, "overall")] == ["b", "a"]
    assert "Over all 6 workloads of this machine, b is first, 2.2× faster than a" in page.text


def test_implementations_that_lack_a_few_workloads_are_ranked_on_those_that_all_have(project):
    gaps = {"quick": (1, 7), "middling": (2, 9), "slowest": (3, None)}
    project.rows(
        *(
            row(k, time_us=t, parameters={"n": n})
            for k, (t, gap) in gaps.items()
            for n in range(20)
            if n != gap
        )
    )
    page = project.build().page()
    assert [cells[:2] for cells in tables(page, "overall")[0][1:]] == [
        ["1", "quick"],
        ["2", "middling"],
        ["3", "slowest"],
    ]
    assert "of the 18 workloads that all the ranked passed" in page.text
