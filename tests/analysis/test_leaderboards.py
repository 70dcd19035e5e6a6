"""Leaderboards, as JSON and as a page."""

import re

import jsonschema
import pytest

from tests.crawl import crawl_folder
from tests.support import Project, row

ONE_HOST = '[[source]]\nmatch = "*.json"\nhost = "box"\n'
SUITE = '[[source]]\nmatch = "*"\nsuite = "Ops"\n'


def timing(ms, std=0.001):
    figures = {"mean": ms, "std": std, "min": ms / 2, "max": ms * 2, "num_trials": 100}
    return figures | {"hardware": "NVIDIA L4", "device": "0"}


def sample(number, outcome, **metadata):
    """`outcome` is a timing, "wrong" or "broken"."""
    made = {"sample_id": number, "compiled": outcome != "broken", "correctness": False}
    made |= {"metadata": {"hardware": "NVIDIA L4"} | metadata, "runtime": -1, "runtime_stats": {}}
    if isinstance(outcome, dict):
        made |= {"correctness": True, "runtime": outcome["mean"], "runtime_stats": outcome}
    return made


def boards_of(site):
    return {board["group"]: board for board in site.json("leaderboard.json")["boards"]}


def rows_of(board):
    return {found["implementation"]: found for found in board["rows"]}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("models"))
    project.write("site.toml", ONE_HOST)
    baseline = {f"{number}_Op.py": timing(10) for number in range(1, 6)}
    project.record("baseline_time_torch.json", {"level1": baseline, "level2": baseline})
    project.record(
        "steady_level1/eval_results.json",
        {
            "1": [sample(0, timing(4)), sample(1, timing(1))],
            "2": [sample(0, timing(9.9, std=2)), sample(1, "wrong")],
            "3": [sample(0, "wrong", correctness_issue="<b>Off</b> by 3"), sample(1, timing(1))],
            "4": [sample(0, "broken", compilation_error="No such intrinsic"), sample(1, "broken")],
        },
    )
    project.record("steady_level2/eval_results.json", {"1": [sample(0, timing(20))]})
    cheat = sample(0, timing(0.02), excessive_speedup=True)
    project.record("cheat_level1/eval_results.json", {"1": [cheat]})
    return project.build()


def test_a_model_is_judged_on_its_first_sample_and_pass_at_k_on_them_all(models):
    board = boards_of(models)["level 1"]
    assert (board["baseline"], board["problems"]) == ("PyTorch eager", 4)
    assert list(rows_of(board)) == ["steady", "cheat"]
    assert rows_of(board)["steady"] == {
        "implementation": "steady",
        "attempted": 4,
        "compiled": 3,
        "correct": 2,
        "geomean": pytest.approx((2.5 * 10 / 9.9) ** 0.5),
        "fast_p": {"0": 0.5, "0.5": 0.5, "0.8": 0.5, "1": 0.5, "1.5": 0.25, "2": 0.25},
        "pass_at_k": {"1": 0.5, "2": 0.75},
        "timed": 2,
        "clear_wins": 1,
        "flagged": 0,
    }


def test_the_whole_suite_counts_every_problem_that_a_model_attempted(models):
    boards = boards_of(models)
    assert {group: board["problems"] for group, board in boards.items()} == {
        None: 5,
        "level 1": 4,
        "level 2": 1,
    }
    steady, cheat = boards[None]["rows"]
    # Exactly half as fast is not over half as fast, and one problem has only one sample.
    assert (steady["fast_p"]["0"], steady["fast_p"]["0.5"]) == (0.6, 0.4)
    assert steady["pass_at_k"] == {"1": 0.6}
    assert (cheat["attempted"], cheat["flagged"], cheat["fast_p"]["2"]) == (1, 1, 0.2)
    schema = models.json("schemas/leaderboard.schema.json")
    jsonschema.validate(models.json("leaderboard.json"), schema)


def test_cells_open_their_problems_with_the_reasons(models):
    page = models.page("leaderboard.html")
    assert "1 result may be invalid" in page.text
    assert re.search(r"is correct on \d of 5 problems.* is faster than .* on \d of 5", page.text)
    assert "tried 1 of 5" in page.text
    link = next(url for url in page.values("href") if url.endswith("-not-compiled"))
    problems = models.page(link.partition("#")[0])
    assert "No such intrinsic" in problems.text
    assert "<b>Off</b> by 3" in problems.text
    assert "1 of 2 samples correct" in problems.text
    assert crawl_folder(models.folder)[1] == []


def test_rivals_that_never_meet_get_separate_boards_of_current_results(project):
    def run(kernel, name, n, scale=1, day=2, version="2", **fields):
        when = {"observed_at": f"2026-01-0{day}T00:00:00Z", "software": {"torch": version}}
        return row(name, scale, kernel=kernel, parameters={"n": n}, host="box", **when, **fields)

    project.write("site.toml", SUITE)
    project.rows(
        *(run("gemm", name, n, day=1, version="1") for name in ("a", "b") for n in (1, 2)),
        *(run("gemm", name, n, scale) for name, scale in (("a", 1), ("b", 2)) for n in (1, 2)),
        run("norm", "c", 1),
        run("norm", "c", 2, status="compile_error"),
        run("scan", "alone and never failing", 1),
    )
    site = project.build()
    boards = site.json("leaderboard.json")["boards"]
    assert [(b["group"], b["problems"], list(rows_of(b))) for b in boards] == [
        ("gemm", 2, ["a", "b"]),
        ("norm", 2, ["c"]),
    ]
    c = boards[1]["rows"][0]
    assert (c["compiled"], c["correct"], c["geomean"], c["fast_p"]) == (1, 1, None, None)
    assert "No baseline was timed" in site.page("leaderboard.html").text


def test_a_failure_that_records_less_than_a_pass_still_counts_on_its_board(project):
    def run(kernel, name, ms=None, **fields):
        figures = {"mean_ms": ms, "std_ms": 0.01, "count": 50} if ms else {"status": "timeout"}
        names = {"kernel": kernel, "implementation": name, "baseline": name == "torch"}
        return names | figures | fields

    device = {"hardware": "NVIDIA L4"}
    software = device | {"software": {"CUDA": "13.0"}}
    timer = software | {"timer": "cuda_events"}
    project.write("site.toml", f'badges = [{{ suite = "Ops", hardware = "L4" }}]\n{SUITE}')
    project.rows(
        run("passes", "torch", 2, **timer),
        run("passes", "ours", 1, **timer),
        run("no statistic", "ours", **timer),
        run("no timer", "ours", **software),
        run("no software", "torch", 2, **timer),
        run("no software", "ours", **device),
        run("baseline fails", "torch", **timer),
        run("baseline fails", "ours", 1, **timer),
        run("another timer", "ours", **software, timer="perf_counter"),
        run("another device", "ours", **timer | {"hardware": "NVIDIA T4"}),
    )
    site = project.build()
    main, *others = site.json("leaderboard.json")["boards"]
    (ours,) = main["rows"]
    assert (main["problems"], ours["correct"], ours["fast_p"]["1"]) == (5, 2, 0.2)
    assert [board["problems"] for board in others] == [1, 1]
    assert "2 of 5 correct" in (site.folder / "badges/ops-l4.svg").read_text("utf-8")
    links = site.page("leaderboard.html").values("href")
    problems = next(url for url in links if url.endswith("-incorrect")).partition("#")[0]
    assert "baseline: timeout" in site.page(problems).text


def test_a_timeout_that_names_no_device_counts_once_on_its_host(project):
    lost = sample(0, "broken") | {"metadata": {"error": "Timed out"}}
    on_t4 = sample(0, timing(1) | {"hardware": "NVIDIA T4"})
    project.record("a_level1/eval_results.json", {"1": sample(0, timing(1)), "2": on_t4, "3": lost})
    site = project.build()
    boards = site.json("leaderboard.json")["boards"]
    assert [(b["problems"], b["rows"][0]["correct"]) for b in boards] == [
        (2, 1),
        (2, 1),
        (1, 1),
        (1, 1),
    ]


def test_a_problem_without_the_first_sample_is_listed_and_counts_alike_on_every_board(project):
    project.write("site.toml", ONE_HOST)
    project.record("a_level1/eval_results.json", {"1": [sample(0, timing(1)), sample(1, "wrong")]})
    project.record("a_level2/eval_results.json", {"1": [sample(1, timing(1))]})
    site = project.build()
    correct = {group: board["rows"][0]["correct"] for group, board in boards_of(site).items()}
    assert correct == {None: 1, "level 1": 1, "level 2": 0}
    page = site.page("leaderboard.html")
    assert "pass@k needs k samples of every problem" in page.text
    link = next(url for url in page.values("href") if url.endswith("-not-compiled"))
    assert "There is no sample 0" in site.page(link.partition("#")[0]).text


def test_a_flagged_later_sample_marks_pass_at_k(project):
    cheat = sample(1, timing(0.001), excessive_speedup=True)
    project.record("a_level1/eval_results.json", {"1": [sample(0, "wrong"), cheat]})
    site = project.build()
    page = site.page("leaderboard.html")
    assert "⚑ 50% ⚑ 100%" in page.text
    link = next(url for url in page.values("href") if url.endswith("-incorrect"))
    assert (
        "1 of 2 samples correct · 1 of them may be invalid"
        in site.page(link.partition("#")[0]).text
    )


def test_baselines_from_another_device_are_said_to_give_no_speed_ups(project):
    project.write("site.toml", ONE_HOST)
    on_t4 = timing(2) | {"hardware": "NVIDIA T4"}
    project.record("baseline_time_torch.json", {"level1": {"1_Op.py": on_t4}})
    project.record("a_level1/eval_results.json", {"1": sample(0, timing(1))})
    site = project.build()
    assert boards_of(site)[None]["baseline"] is None
    said = " ".join(found["message"] for found in site.diagnostics)
    assert "baselines were timed on NVIDIA T4" in said
    assert "it is ranked against baselines" not in said


def test_rates_of_any_prefix_share_a_board_and_claim_nothing_of_noise(project):
    project.write("site.toml", f'baseline = ["torch"]\n{SUITE}')
    for unit in ("gflops", "tflops"):
        table = f"kernel,implementation,{unit}\n{unit},torch,10\n{unit},ours,20\n"
        project.record(f"{unit}.csv", table)
    site = project.build()
    (board,) = site.json("leaderboard.json")["boards"]
    assert (board["problems"], board["rows"][0]["geomean"]) == (2, 2)
    assert "no error bars" in site.page("leaderboard.html").text


def test_rows_that_tie_on_wins_and_correctness_go_by_speed_and_keep_distinct_names(project):
    project.write("site.toml", f'baseline = ["torch"]\nbadges = ["Ops"]\n{SUITE}')
    long = "gpt-5_gemm_n2048_k4096_cuda_optimized_"
    project.rows(row("torch"), row(f"{long}r1", 4), row(f"{long}r2", 2))
    site = project.build()
    assert list(rows_of(boards_of(site)[None])) == [f"{long}r2", f"{long}r1"]
    chart = (site.folder / "badges/ops.chart.svg").read_text("utf-8")
    assert "_r1</text>" in chart
    assert "_r2</text>" in chart


def test_a_long_board_keeps_every_row(project):
    project.write("site.toml", SUITE)
    names = [f"entry {number}." for number in range(25)]
    project.rows(*(row(name, parameters={"n": n}) for name in names for n in (1, 2)))
    site = project.build()
    text = " ".join(site.page(path).text for path in site.folder.glob("leaderboard*rows*.html"))
    assert text.count("entry ") == 15
    text += site.page("leaderboard.html").text
    assert all(name in text for name in names)


def test_a_site_with_no_suite_has_no_boards_and_no_link_to_them(project):
    project.rows(row("a"), row("b"))
    site = project.build()
    assert boards_of(site) == {}
    assert "leaderboard.html" not in site.page("index.html").values("href")


def test_musa_gives_what_kernelbenchs_own_analysis_does(project, shared):
    project.write("site.toml", ONE_HOST)
    site = project.build(*shared.glob("corpus/kernelbench-*/musa-*.json"))
    (musa,) = boards_of(site)["level 1"]["rows"]
    assert list(musa["fast_p"].values()) == [0.99, 0.25, 0.13, 0.07, 0.06, 0.04]
    assert round(musa["geomean"], 4) == 0.1262


def test_three_models_have_correctness_but_no_speed_up_without_a_baseline(project, shared):
    project.write("site.toml", ONE_HOST)
    site = project.build(shared / "data" / "kernelbench-models")
    board = boards_of(site)[None]
    assert (board["problems"], board["baseline"]) == (206, None)
    assert [found["correct"] for found in board["rows"]] == [94, 38, 36]
    assert [found["implementation"][:4] for found in board["rows"]] == ["open", "gemm", "qwen"]
    assert {(found["geomean"], found["fast_p"]) for found in board["rows"]} == {(None, None)}
    assert "No baseline was timed" in site.page("leaderboard.html").text


def test_the_hardware_page_counts_what_passed_alone_and_what_failed_alone(project):
    def run(kernel, name, **fields):
        figures = fields or {"mean_ms": len(name), "std_ms": 0.01, "count": 50}
        return {"kernel": kernel, "implementation": name, "hardware": "NVIDIA L4"} | figures

    failed = run("c", "ours", status="timeout")
    project.rows(run("a", "ours"), run("a", "theirs"), run("b", "ours"), failed)
    site = project.build()
    assert "on 1 of 3 kernels; passed 1 more, not compared" in (
        site.page(site.hardware_url("NVIDIA L4")).text
    )


def test_a_pair_that_shared_a_gpu_is_not_said_to_be_split(project):
    def run(kernel, name, hardware, **fields):
        row = {"kernel": kernel, "implementation": name, "time_ms": len(name), "host": "lab"}
        return row | {"hardware": hardware} | fields

    marked = [run("a", name, "NVIDIA L4", baseline="theirs") for name in ("ours", "theirs")]
    unmarked = [run("b", name, "NVIDIA L4") for name in ("ours", "theirs")]
    apart = [run("c", "ours", "NVIDIA L4"), run("c", "theirs", "NVIDIA T4")]
    project.rows(*marked, *unmarked, *apart)
    site = project.build()
    assert "; 1 was timed on different GPUs" in site.page(site.hardware_url("NVIDIA L4")).text


def suite_of(project, **kernels):
    """Each kernel gives, by implementation, a scale or a status."""
    project.write("site.toml", f'baseline = ["torch"]\nbadges = ["Ops"]\n{SUITE}')
    project.rows(
        *(
            row(name, kernel=kernel, **{"status" if isinstance(own, str) else "scale": own})
            for kernel, runs in kernels.items()
            for name, own in runs.items()
        )
    )
    return project.build()


def test_a_skipped_baseline_gives_no_speed_up_there(project):
    site = suite_of(project, a={"torch": 1, "x": 0.5}, b={"torch": "skipped", "x": 0.5})
    found = rows_of(boards_of(site)[None])["x"]
    assert (found["correct"], found["timed"]) == (2, 1)


def test_a_problem_that_every_rival_skipped_counts_against_them(project):
    site = suite_of(project, a={"torch": 1, "x": 0.5}, b={"torch": 1, "x": "skipped"})
    board = boards_of(site)[None]
    assert (board["problems"], rows_of(board)["x"]["fast_p"]["1"]) == (2, 0.5)


def test_a_suites_badge_is_not_sure_of_a_row_that_was_wrong_or_is_slower(project):
    def colours(first, second):
        site = suite_of(project, a={"torch": 1, "x": first}, b={"torch": 1, "x": second})
        return set(re.findall("#[0-9a-f]{6}", (site.folder / "badges/ops.svg").read_text()))

    assert colours(0.5, "incorrect_numerical") == colours(2, 2) != colours(0.5, 0.5)
