"""A pick is no surer than its cohort, names everyone, and carries its doubts."""

import csv
import gzip
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.commands.test_pick import pick, values
from tests.support import row

SIZES = (64, 128, 256, 512, 1024)


def sweep(name, scale, sizes=SIZES, **fields):
    return [row(name, scale * n, parameters={"n": n}, **fields) for n in sizes]


def reasons(found):
    return {own["implementation"]: own["reason"] for own in found["implementations"]}


def built(project, *rows):
    project.rows(*rows)
    project.build()
    return project


def test_clear_cohorts_give_a_clear_estimate(project):
    built(project, *sweep("a", 1), *sweep("b", 2))
    found = pick(project, "softmax n=384")
    assert (found["basis"], found["clear"], found["margin"]) == (
        "estimated",
        True,
        pytest.approx(2),
    )


def test_single_values_are_lowest_reported(project):
    built(project, row(time_us=21.2), row("b", time_us=21.9))
    assert pick(project, "softmax")["lead"] == "reported"
    assert "a has the lowest reported value, by 1.03×" in project.run("pick", "softmax").out


def test_there_is_no_clear_lead_between_two_ties(project):
    wide = [0.6, 0.8, 0.9, 1, 1.1, 1.2, 1.4]
    built(
        project,
        *(
            row(name, samples_us=[n * scale * at for at in wide], parameters={"n": n})
            for n in SIZES
            for name, scale in (("a", 1), ("b", 1.2))
        ),
    )
    assert "every measured neighbour" in pick(project, "softmax n=384")["caveat"]


def test_a_withdrawn_shape_is_not_estimated_over(project):
    decision = '[[decision]]\nimplementation = "a"\nworkload = "n=256"\nwithdraw = "Cached"'
    project.write("site.toml", decision)
    built(project, *sweep("a", 1), *sweep("b", 2))
    for n in (256, 300):
        found = pick(project, f"softmax n={n}")
        assert values(found)["a"] is None and "Withdrawn: Cached" in reasons(found)["a"]


@pytest.mark.parametrize(
    ("status", "best", "doubt"),
    [("incorrect_numerical", "b", "wrong-elsewhere"), ("runtime_error", "a", "fails-elsewhere")],
)
def test_a_fault_at_an_odd_size_travels_to_the_dispatch_table(project, status, best, doubt):
    odd = *sweep("a", 1, [100], status=status), *sweep("b", 2, [100])
    built(project, *sweep("a", 1), *sweep("b", 2), *odd)
    found = pick(project, "softmax n=777")
    doubts = {own["implementation"]: own["doubts"] for own in found["implementations"]}
    assert (found["best"], found["clear"], doubts["a"]) == (best, False, [doubt])
    table = project.run("pick", "softmax", "n=777", "--format=csv").out
    (line,) = csv.DictReader(io.StringIO(table))
    assert (line["clear"], line["lead"]) == ("false", "unclear") and found["caveat"] in line[
        "reason"
    ]


def test_running_out_of_memory_at_the_largest_size_casts_no_doubt_on_the_small(project):
    built(project, *sweep("a", 1), *sweep("b", 2), *sweep("a", 1, [2048], status="oom"))
    assert pick(project, "softmax n=96")["clear"]


def test_a_rival_that_skipped_this_shape_is_named_and_may_be_better(project):
    built(project, *sweep("a", 1, (64, 128, 512, 1024)), *sweep("b", 2), *sweep("c", 3))
    found = pick(project, "softmax n=256")
    assert (found["basis"], found["best"], found["clear"]) == ("measured", "b", False)
    assert reasons(found)["a"] == "not timed at this shape"


def test_rivals_that_were_timed_with_another_parameter_are_named(project):
    windowed = (row(name, parameters={"n": 64, "window": 0}) for name in "bc")
    built(project, row(parameters={"n": 64}), *windowed)
    assert "window=0" in reasons(pick(project, "softmax n=64"))["b"]
    assert "no window" in reasons(pick(project, "softmax n=64 window=0"))["a"]


@pytest.mark.parametrize("label", ["seed", "layer"])
def test_a_parameter_that_only_labels_a_workload_need_not_be_given(project, label):
    def tag(n):
        return n + 7 if label == "seed" else f"block {n}"

    built(
        project,
        *(
            row(k, n * s, parameters={"n": n, label: tag(n)})
            for n in SIZES
            for k, s in (("a", 1), ("b", 2))
        ),
    )
    assert pick(project, "softmax n=128")["parameters"] == {"n": 128, label: tag(128)}
    assert pick(project, "softmax n=192")["basis"] == "estimated"


def test_a_range_too_wide_to_help_gives_way_to_the_neighbours(project):
    times = dict(zip(SIZES, (9, 46, 27, 400, 30), strict=True))
    built(project, *(row(scale=t, parameters={"n": n}) for n, t in times.items()), *sweep("b", 9))
    found = pick(project, "softmax n=192")
    assert found["basis"] == "none" and "too irregular" in found["reason"]
    assert [(near["parameters"]["n"], near["best"]) for near in found["neighbours"]] == [
        (128, "a"),
        (256, "a"),
    ]


def test_a_refusal_names_the_size_that_is_out_of_range(project):
    built(project, *(row(parameters={"m": m, "n": n}) for m in (1, 2, 4) for n in (8, 16)))
    reason = pick(project, "softmax m=2 n=99")["reason"]
    assert reason == "n=99 lies outside what was measured, which is n=8 to 16"


@pytest.mark.parametrize("is_cut", [False, True])
def test_a_published_site_is_fetched_packed_and_a_cut_is_no_fault_of_the_site(
    project, monkeypatch, is_cut
):
    built(project, row(), row("b", 2))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Packing(BaseHTTPRequestHandler):
        def do_GET(self):
            assert self.headers["Accept-Encoding"] == "gzip"
            body = (project.output / self.path.lstrip("/")).read_bytes()
            self.send_response(200)
            if not is_cut:
                body = gzip.compress(body)
                self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body[:-9] if is_cut else body)

    with HTTPServer(("127.0.0.1", 0), Packing) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        outcome = project.run("pick", "softmax", f"--site=http://127.0.0.1:{server.server_port}")
        server.shutdown()
    assert "connection was cut" in outcome.err if is_cut else "a is clearly best" in outcome.out


def nights(name, scale, count, size, **fields):
    return [
        row(name, scale, parameters={"n": size}, observed_at=f"2026-03-{n + 1:02}", **fields)
        for n in range(count)
    ]


def test_output_that_is_wrong_on_and_off_is_never_clearly_best(project):
    def doubts(*wrong_on):
        own = [one | {"correct": n not in wrong_on} for n, one in enumerate(nights("a", 1, 12, 64))]
        found = pick(built(project, *own, *nights("b", 2, 12, 64)), "softmax n=64")
        return found["clear"], found["doubts"]

    assert doubts(6, 7) == (True, [])
    assert doubts(6, 8) == (False, ["intermittent"])


def test_dropping_the_shape_does_not_clear_wrong_code(project):
    rival = nights("b", 2, 14, 64) + nights("b", 4, 14, 128)
    built(project, *nights("a", 1, 14, 64), *nights("a", 2, 4, 128, correct=False), *rival)
    assert pick(project, "softmax n=64")["best"] == "b"
    assert "It failed then (wrong output" in reasons(pick(project, "softmax n=128"))["a"]


def test_wrong_code_with_no_estimate_is_called_wrong_and_holds_up_no_other(project):
    wrong = sweep("a", 1, SIZES[:3]) + sweep("a", 1, SIZES[3:], correct=False)
    found = pick(built(project, *wrong, *sweep("b", 2)), "softmax n=96")
    assert (found["best"], found["clear"]) == ("b", False)
    assert reasons(found)["a"] == "it gave wrong output at another shape"


def test_a_rival_with_no_estimate_does_not_leave_the_best_alone(project):
    times = dict(zip(SIZES, (9e3, 46e3, 27e3, 4e5, 3e4), strict=True))
    built(project, *(row(scale=t, parameters={"n": n}) for n, t in times.items()), *sweep("b", 1))
    found = pick(project, "softmax n=192")
    assert (found["lead"], found["caveat"]) == ("unclear", "there is no figure for a")
