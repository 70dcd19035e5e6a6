"""The matrix, its controls, the ranking across workloads, and links to other suites."""

from tests.pages.kernel.reading import cohort_summaries, controls, first_page, tables
from tests.support import row


def test_a_cell_gives_a_time_its_ratio_and_a_link_to_its_run(project):
    project.rows(
        row("eager", 3, baseline=True),
        row("fused"),
        row("hung", status="timeout"),
        row("eager", 2, hardware="T4", baseline=True),
        row("fused", 2.001, hardware="T4"),
    )
    site = project.build()
    page = site.page()
    assert tables(page, "matrix") == [
        [
            ["Hardware", "eager baseline", "fused", "hung"],
            ["NVIDIA L4", "300 µs 3.00×", "100 µs best", "timeout"],
            ["T4", "200.1 µs tie", "200.2 µs 1.00× tie", ""],
        ]
    ]
    assert {f"#{run['id']}" for run in site.runs} <= {*page.values("href")}


def test_a_near_tie_is_named_though_no_interval_says_so(project):
    times = {"first": 100, "second": 100.0005, "torch": 120}
    project.rows(*(row(name, time_us=time, baseline="torch") for name, time in times.items()))
    page = project.build().page()
    assert tables(page, "matrix")[0][1][1:] == [
        "100.00 µs near tie",
        "100.00 µs 1.00× near tie",
        "120.00 µs 1.20×",
    ]
    assert "second" in cohort_summaries(page)[0]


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
        assert [cells[0] for cells in matrix[2:]] == ["n=64", "n=256", "n=1024"]
    assert "pass=forward, dtype=bf16, hidden=1" in page.text


def test_like_stands_beside_like(project):
    sweeps = {"NVIDIA L4": "vocabulary", "T4": "tokens", "V100": "tokens"}
    project.rows(
        *(
            row(hardware=gpu, parameters={size: n})
            for gpu, size in sweeps.items()
            for n in (1, 2, 3)
        )
    )
    matrices = tables(project.build().page(), "matrix")
    assert [[cells[0] for cells in matrix[1:]] for matrix in matrices] == [
        ["T4", "tokens=1", "tokens=2", "tokens=3", "V100", "tokens=1", "tokens=2", "tokens=3"],
        ["NVIDIA L4", "vocabulary=1", "vocabulary=2", "vocabulary=3"],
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
        ["1", "steady", "1.59×", "", "1", "3 of 3"],
        ["2", "uneven", "2.00×", "", "0", "3 of 3"],
        ["–", "choosy", "1.000×", "", "0", "2 of 3 1 failed"],
    ]


def test_of_many_implementations_the_best_overall_have_columns_and_no_leader_is_lost(project):
    field = [row(f"try {k}", 2 + k, parameters={"n": n}) for k in range(12) for n in (1, 2, 3)]
    project.rows(*field, row("specialist", parameters={"n": 3}))
    ((head, _, *rows),) = tables(project.build().page(), "matrix")
    assert head == ["Workload", "try 0", "try 1", "try 2", "try 3", "Best of the rest", "Others"]
    assert rows[2][-2:] == ["specialist 100 µs best", "8 more"]


def test_a_sweep_says_where_the_winner_changes(project):
    times = {"small": lambda n: n, "large": lambda n: 5 + n / 10}
    sizes = (1, 4, 16, 64)
    project.rows(*(row(k, t(n), parameters={"n": n}) for k, t in times.items() for n in sizes))
    assert "Ahead: small at 1 and 4; large at 16 and 64." in project.build().page().text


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
    _, cheat, honest = tables(page, "matrix")[0][2]
    assert honest.endswith("50% of memory bandwidth") and cheat.endswith("above-peak")
    assert "50% of memory bandwidth" in tables(page, "timings")[0][2][1]
    assert tables(page, "overall")[0][1][1] == "cheat above-peak"
    assert all("above-peak" in text for text in cohort_summaries(page))
    assert "cheat: above-peak" in page.text


def test_a_card_of_unstated_variant_has_no_share_and_the_page_says_how_to_name_it(project):
    project.rows(row(hardware="H100", bytes=1e8))
    site = project.build()
    (advice,) = (w["message"] for w in site.kernel()["warnings"] if w["code"] == "unknown-peak")
    assert advice in site.page().text and "% of" not in tables(site.page(), "matrix")[0][1][1]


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
    assert "No clear lead at 1, 2 and 3." in page.text
    assert [cells[0] for cells in tables(page, "overall")[0][1:]] == ["1", "1"]


def test_ties_between_one_leaders_sizes_are_no_change_of_lead(project):
    scales = {1: 2, 2: 1, 3: 2, 4: 1.01, 5: 2}
    project.rows(
        *(
            row(k, s if k == "b" else 1, parameters={"n": n})
            for n, s in scales.items()
            for k in "ab"
        )
    )
    assert "Ahead: a at 1, 3 and 5. No clear lead at 2 and 4." in project.build().page().text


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
    assert "in all the tables: b, by 2.24×; ahead on 3 of 6 workloads." in page.text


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
