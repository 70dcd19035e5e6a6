"""Nothing that the gate could not judge counts as fine."""

import random
import tomllib

import pytest

from tests.commands.test_compare_sittings import QUIET, as_rows, compare, dated, day
from tests.support import row

WRONG = {"status": "incorrect_numerical"}


def gate(project, old, new, *words):
    as_rows(project, "old", old)
    as_rows(project, "new", new)
    return compare(project, *words)


@pytest.mark.parametrize(
    "new",
    [dated("new", [10] * 3), [row(observed_at=day(0, "new"), **WRONG)]],
    ids=["slow", "wrong"],
)
def test_one_timeout_of_the_old_side_excuses_nothing(project, new):
    old = [*dated("old", QUIET), row(status="timeout", observed_at=day(20))]
    assert gate(project, old, new).status == 1


def test_a_skipped_benchmark_is_missing(project):
    outcome = gate(project, [row(), row("b")], [row(), row("b", status="skipped")])
    assert (outcome.status, outcome.json["counts"]["missing"]) == (1, 1)


def test_a_sitting_of_an_older_commit_is_still_the_new_side(project):
    old = [row(scale=s, revision=f"r{n}", committed_at=day(n + 5)) for n, s in enumerate(QUIET)]
    new = [*old, row(scale=5, revision="pr", committed_at=day(0))]
    assert gate(project, old, new).json["counts"] == {"slower": 1}


def test_one_lucky_night_is_not_the_bar(project):
    assert gate(project, dated("old", (*QUIET, 1, 0.5)), dated("new", [1])).status == 0


def test_the_headline_counts_what_was_not_judged(project):
    as_rows(project, "old", [row(), row("b", time_us=5)])
    as_rows(project, "new", [row(), row("b", time_us=6)])
    assert "Passed, with 1 of 2 not judged" in project.run("compare", "old", "new").out


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (dated("old", (1, 1.03, 0.97)), dated("new", [1.2]), "there is only one new rerun"),
        (dated("old", (1, 1.04, 0.96)), dated("new", [1.2, 1.21]), "there are too few reruns"),
        (dated("old", (1, 1.3, 0.9)), dated("new", [1.2]), "reruns differ as much"),
        (dated("old", (1, 1.1, 1)), dated("new", [1.2, 1.09, 1.2]), "old and new reruns overlap"),
        (
            [row(samples_us=[60, 80, 100, 120, 140, 160, 180])],
            [row(samples_us=[72, 96, 120, 144, 168, 192, 216])],
            "old and new intervals overlap",
        ),
        (dated("old", (*QUIET, 1.2)), dated("new", [1.2]), "the old side had just jumped"),
    ],
)
def test_what_looks_slower_and_passes_is_given_its_true_reason(project, old, new, reason):
    (result,) = gate(project, old, new).json["results"]
    assert result["note"].endswith(reason)
    report = " ".join(project.run("compare", "old", "new").out.split())
    assert f"Not judged, since {reason}: 1 result" in report


def _sides(dice):
    noise, factor = dice.choice([0.005, 0.03, 0.1]), dice.choice([1.08, 1.2, 1.6, 3])
    counts = dice.choice([(1, 1), (3, 3), (5, 5), (8, 1), (8, 2), (2, 5)])
    named = dice.choice([{}, {"revision": "b"}])
    old, new = ([dice.lognormvariate(0, noise) for _ in range(count)] for count in counts)
    return dated("old", old), dated("new", [scale * factor for scale in new], **named)


@pytest.mark.parametrize("seed", range(40))
def test_nothing_worse_and_no_other_kernel_turns_a_failure_into_a_pass(project, seed):
    dice = random.Random(seed)
    old, new = next(
        sides for sides in iter(lambda: _sides(dice), None) if gate(project, *sides).status
    )
    other = [dated(side, QUIET[:5], kernel=f"k{n}") for n in range(6) for side in ("old", "new")]
    quiet_old, quiet_new = ([one for own in other[at::2] for one in own] for at in (0, 1))
    old += quiet_old
    at, factor = dice.randrange(len(new)), dice.choice([1.05, 1.5, 20])
    worse = new[at] | {"samples_us": [sample * factor for sample in new[at]["samples_us"]]}
    failed = {key: value for key, value in new[at].items() if key != "samples_us"} | WRONG
    for changed in (new[at], worse, failed):
        assert gate(project, old, [*new[:at], changed, *new[at + 1 :], *quiet_new]).status == 1
    assert gate(project, old, quiet_new).status == 1


@pytest.mark.parametrize(
    ("new", "verdict"),
    [
        ([row(scale=2), row("b")], "accepted"),
        ([row("b")], "no clear difference"),
        ([row("a2"), row("b")], "no clear difference"),
        ([row(**WRONG), row("b")], "no clear difference"),
        ([row("other", 100), row("b")], "only in new"),
    ],
    ids=["slower", "gone", "renamed", "wrong", "replaced"],
)
def test_the_setting_that_a_failure_prints_lets_it_pass(project, new, verdict):
    settings = gate(project, [row(), row("b")], new).json["settings"]
    assert tomllib.loads(settings)
    project.write("site.toml", settings)
    outcome = compare(project)
    assert outcome.status == 0 and verdict in outcome.json["counts"]


def test_an_acceptance_does_not_loosen_the_gate_for_good(project):
    project.write("site.toml", '[[decision]]\naccept = "Fused"\nuntil = 2026-02-10')
    assert gate(project, [row()], [row(scale=2, observed_at="2026-02-01")]).status == 0
    assert gate(project, [row()], [row(scale=2, observed_at="2026-02-11")]).status == 1


@pytest.mark.parametrize("later", [row(scale=10), row(**WRONG)], ids=["far slower", "wrong"])
def test_an_accepted_slowdown_lets_nothing_worse_through_meanwhile(project, later):
    dated = {"observed_at": "2026-02-01"}
    project.write("site.toml", gate(project, [row()], [row(scale=1.3) | dated]).json["settings"])
    assert compare(project).status == 0
    assert gate(project, [row()], [later | dated]).status == 1


def test_two_names_are_never_offered_one_alias(project):
    old = [row(kernel="layernorm"), row(kernel="scan")]
    settings = tomllib.loads(gate(project, old, [row(kernel="layer_norm")]).json["settings"])
    assert settings["kernels"] == {"layernorm": "layer_norm"}
    assert [decision["kernel"] for decision in settings["decision"]] == ["scan"]


def test_one_noisy_kernel_may_have_its_own_threshold(project):
    project.write("site.toml", '[[decision]]\nkernel = "tiny_*"\nthreshold = 20')
    old, new = ([row(scale=s, kernel=k) for k in ("tiny_add", "gemm")] for s in (1, 1.1))
    slower = [
        r["kernel"] for r in gate(project, old, new).json["results"] if r["verdict"] == "slower"
    ]
    assert slower == ["gemm"]


@pytest.mark.parametrize("lacks", [{"host": None}, {"host": None, "parameters": None}])
def test_a_crash_row_that_says_less_is_still_that_benchmarks_failure(project, lacks):
    full = {"host": "lab", "parameters": {"n": 4}}
    crash = row(status="runtime_error", observed_at=day(9, "new"), **full | lacks)
    outcome = gate(project, dated("old", QUIET, **full), [*dated("new", QUIET, **full), crash])
    assert outcome.json["failure"] == "a run newly fails"


def test_an_upgrade_beside_a_slowdown_fails_until_the_sides_are_compared_across_it(project):
    old, new = [row(), row("b")], [row(scale=2, software={"triton": "3.2"}), row("b")]
    assert gate(project, old, new).json["failure"] == "a result can no longer be compared"
    assert compare(project, "--across=software").json["failure"] == "something got slower"


def test_a_site_that_left_workloads_out_is_no_side(project):
    project.write("site.toml", "workload_detail = 2")
    project.rows(*(row(parameters={"n": n}) for n in range(1, 6)))
    project.build()
    outcome = project.run("compare", "_site", project.records)
    assert outcome.status == 1 and "read its records instead" in outcome.err


def test_a_printed_decision_accepts_its_change_on_the_page_and_no_later_one(project):
    old, new = dated("old", QUIET), dated("new", [1.25 * scale for scale in QUIET])
    project.write("site.toml", gate(project, old, new).json["settings"])
    again = [row(scale=1.56 * s, observed_at=day(n + 9, "new")) for n, s in enumerate(QUIET)]
    project.rows(*old, *new, *again)
    found = project.build().json("changes.json")["changes"]
    assert [change["status"] for change in found] == ["open", "accepted"]


@pytest.mark.parametrize(
    ("fault", "verdict", "status"),
    [({"correct": False}, "newly fails", 1), ({"status": "timeout"}, "only in new", 0)],
)
def test_wrong_output_on_a_new_workload_fails(project, fault, verdict, status):
    as_rows(project, "old", [row(parameters={"n": 1})])
    as_rows(project, "new", [row(parameters={"n": 1}), row(parameters={"n": 2}, **fault)])
    outcome = compare(project)
    assert (outcome.status, outcome.json["counts"][verdict]) == (status, 1)


def test_a_decision_for_one_host_does_not_cover_another_with_that_device(project):
    def time(side, slow):
        scales = {host: [s * (1.3 if host in slow else 1) for s in QUIET] for host in "ab"}
        as_rows(project, side, [r for h in "ab" for r in dated(side, scales[h], host=h)])

    time("old", "")
    time("new", "a")
    project.write("site.toml", compare(project).json["settings"])
    assert compare(project).status == 0
    time("new", "ab")
    assert compare(project).json["counts"] == {"slower": 1, "accepted": 1}


def test_undated_sittings_that_the_old_side_has_too_do_not_dilute_the_new(project):
    for number, scale in enumerate(QUIET[:5]):
        as_rows(project, f"old/{number}", [row(scale=scale, host="ci", revision="aaaaaaa")])
        as_rows(project, f"new/old/{number}", [row(scale=scale, host="ci", revision="aaaaaaa")])
        as_rows(project, f"new/pr/{number}", [row(scale=3 * scale, host="ci", revision="bbbbbbb")])
    assert compare(project).json["counts"] == {"slower": 1}
