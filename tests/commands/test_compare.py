import random

import pytest
from markdown_it import MarkdownIt
from scipy import stats

from benchmarks import gate
from tests.read.examples import google_benchmark
from tests.support import Page, row


@pytest.fixture
def compare(project):
    def run(old, new, *words):
        project.rows(*old, name="../../old/rows.jsonl")
        project.rows(*new, name="../../new/rows.jsonl")
        return project.run("compare", "old", "new", "--format=json", *words)

    return run


def verdicts(outcome):
    return outcome.status, [result["verdict"] for result in outcome.json["results"]]


def summary(mean):
    return row(mean_us=mean, std_us=1, count=100)


@pytest.mark.parametrize(
    ("old", "new", "status", "verdict"),
    [
        (row(), row(), 0, "no clear difference"),
        (row(), row(scale=1.1), 1, "slower"),
        (row(), row(scale=0.9), 0, "faster"),
        (row(), row(scale=1.04), 0, "no clear difference"),
        (row(samples_us=[5] * 9), row(samples_us=[5] * 9), 0, "no clear difference"),
        (summary(100), summary(110), 1, "slower"),
        (summary(100), summary(100.1), 0, "no clear difference"),
        (row(samples_us=[4, 5, 6]), row(samples_us=[7, 8, 9]), 1, "too few samples"),
        (row(samples_us=[1, 2, 3]), row(samples_us=[7, 8, 9]), 1, "slower"),
        (row(samples_us=[1, 2, 8]), row(samples_us=[7, 8, 9]), 1, "too few samples"),
        (row(median_us=5), row(median_us=9), 1, "too few samples"),
        (row(median_us=1), row(median_us=9), 1, "slower"),
        (row(), row(status="timeout"), 1, "newly fails"),
        (row(timer="events"), row(status="timeout", hardware=None), 1, "newly fails"),
    ],
)
def test_verdicts(compare, old, new, status, verdict):
    assert verdicts(compare([old], [new])) == (status, [verdict])


def test_a_failure_that_is_not_new_does_not_fail_the_gate(compare):
    old = [row(), row("b", status="timeout"), row("c", status="timeout")]
    new = [row(), row("b", status="timeout"), row("c")]
    assert verdicts(compare(old, new)) == (0, ["fixed", "no clear difference", "still fails"])


def test_p_values_are_scipys(compare):
    dice = random.Random(0)
    sides = [
        [[dice.gauss(100 + shift, 2) for _ in range(count)] for shift in (0, 1)]
        for count in (8, 50, 8, 50, 70)
    ]
    old, new = ([row(str(n), samples_us=pair[at]) for n, pair in enumerate(sides)] for at in (0, 1))
    results = sorted(compare(old, new).json["results"], key=lambda found: found["implementation"])
    expected = [stats.mannwhitneyu(*pair).pvalue for pair in sides]
    assert [result["adjusted_p"] for result in results] == pytest.approx(expected)


def test_the_threshold_can_be_set(compare):
    assert verdicts(compare([row()], [row(scale=1.04)], "--threshold=3")) == (1, ["slower"])


def test_a_missing_shape_fails_unless_allowed_and_none_in_common_always_does(compare):
    def shapes(*sizes):
        return [row(parameters={"n": size}) for size in sizes]

    assert compare(shapes(1, 2, 3), shapes(3, 4)).json["failure"] == "a result is missing"
    outcome = compare(shapes(1, 2, 3), shapes(3, 4), "--allow-missing")
    assert outcome.status == 0
    assert {result["workload"]: result["verdict"] for result in outcome.json["results"]} == {
        "n=1": "missing",
        "n=2": "missing",
        "n=3": "no clear difference",
        "n=4": "only in new",
    }
    outcome = compare(shapes(1), shapes(2), "--allow-missing")
    assert (outcome.status, outcome.json["failure"]) == (1, "nothing could be compared")


@pytest.mark.parametrize(
    ("field", "old", "new", "across"),
    [
        ("host", "runner-1", "runner-2", "host"),
        ("software", "CUDA 12", "CUDA 13", "software"),
        ("hardware", "NVIDIA A10", "NVIDIA A10G", None),
        ("timer", "events", "wall", None),
    ],
)
def test_a_field_that_differs_is_named_and_may_be_crossed(compare, field, old, new, across):
    sides = [row(**{field: old})], [row(scale=0.5, **{field: new})]
    outcome = compare(*sides)
    assert verdicts(outcome) == (1, ["not comparable"])
    assert f"{field}: {old} → {new}" in compare(*sides, "--format=text").out

    crossed = compare(*sides, "--across", across or "host,software", "--format=text")
    assert crossed.status == (0 if across else 1)
    assert (f"Matched despite {field}: {old} → {new}" in crossed.out) == bool(across)


def test_single_figures_are_judged_only_when_asked(project):
    project.write("old.csv", "N,ours (GB/s)\n1,400\n")
    project.write("new.csv", "N,ours (GB/s)\n1,300\n")
    project.write("site.toml", '[[source]]\nmatch = "*.csv"\nkernel = "copy"')
    outcome = project.run("compare", "old.csv", "new.csv", "--format=json")
    assert verdicts(outcome) == (1, ["too few samples"])
    assert outcome.json["results"][0]["change"] == -0.25
    for new, expected in (("new.csv", (1, ["slower"])), ("old.csv", (0, ["no clear difference"]))):
        outcome = project.run("compare", "old.csv", new, "--format=json", "--single-values")
        assert verdicts(outcome) == expected


def test_file_names_alone_do_not_keep_runs_from_matching(project):
    for name in ("before.json", "after.json"):
        project.write(name, google_benchmark())
    outcome = project.run("compare", "before.json", "after.json", "--format=json")
    assert verdicts(outcome)[1] == ["too few samples", "still fails"]


@pytest.mark.parametrize(("count", "method"), [(20, "mann-whitney"), (1001, "intervals")])
def test_a_built_site_can_be_a_side(project, count, method):
    dice = random.Random(0)
    samples = [dice.gauss(100, 1) for _ in range(count)]
    project.rows(row(samples_us=samples))
    project.build()
    project.rows(row(samples_us=[sample * 1.2 for sample in samples]))
    outcome = project.run("compare", "_site", "content/records", "--format=json")
    assert verdicts(outcome) == (1, ["slower"])
    assert outcome.json["results"][0]["method"] == method


def test_names_stay_text_in_markdown(compare):
    name = "a|b *c* `d` [e](f) <img src=x> \\"
    markdown = compare([row(name)], [row(name, 2)], "--format=markdown").out
    page = Page(MarkdownIt("commonmark").enable("table").render(markdown))
    tags = [tag for tag, _ in page.elements]
    assert name in page.text and tags.count("td") == tags.count("th")
    assert {"img", "a", "em"}.isdisjoint(tags) and tags.count("code") == tags.count("pre")


def test_of_500_kernels_only_the_one_slowed_by_a_tenth_is_named(tmp_path):
    for seed in range(3):
        found = gate.simulated(tmp_path, seed, gate.Simulation("", 0.02, gate.raw), slowdown=0.1)
        assert len(found) == 500
        assert [kernel for kernel, verdict in found.items() if verdict == "slower"] == ["kernel 0"]


def test_500_unchanged_kernels_seldom_fail_though_noise_reaches_the_threshold(tmp_path):
    trials = [
        gate.simulated(tmp_path, seed, gate.Simulation("", 0.05, gate.raw)) for seed in range(4)
    ]
    assert sum("slower" in trial.values() for trial in trials) <= 1


def test_a_median_that_leaps_between_two_modes_is_told_beside_the_size_over_all_samples(compare):
    def modes(scale, fast):
        return row(samples_us=[scale * (10 if n < fast else 20) + n / 1e3 for n in range(100)])

    (result,) = compare([modes(1, 49)], [modes(1.3, 51)]).json["results"]
    assert (result["verdict"], result["change"]) == ("slower", pytest.approx(-0.35, abs=0.01))
    assert "over all samples, 1.30× slower" in result["note"]


def test_a_tie_does_not_hide_a_change_among_many_kernels(compare):
    samples = [100, 100, *range(101, 109)]
    old = [row(kernel=f"k{n}", samples_us=samples) for n in range(300)]
    new = [row(kernel="k0", samples_us=[1.5 * sample for sample in samples]), *old[1:]]
    assert compare(old, new).json["counts"] == {"slower": 1, "no clear difference": 299}


@pytest.mark.parametrize(
    ("spread", "new", "status", "verdict"),
    [
        (1, 100, 0, "no clear difference"),
        (1, 110, 1, "slower"),
        (15, 100, 0, "too few samples"),
        (15, 150, 1, "slower"),
    ],
)
def test_quantiles_are_compared(compare, spread, new, status, verdict):
    sides = ([row(median_us=m, p20_us=m - spread, p80_us=m + spread)] for m in (100, new))
    assert verdicts(compare(*sides)) == (status, [verdict])


def test_rates_meet_whatever_their_prefix(project):
    project.write("old/copy.csv", "N,ours (MB/s)\n1,500000\n")
    project.write("new/copy.csv", "N,ours (GB/s)\n1,250\n")
    (result,) = project.run("compare", "old", "new", "--format=json").json["results"]
    assert (result["verdict"], result["change"]) == ("slower", -0.5)
    assert (result["unit"], result["new"]["value"]) == ("MB/s", 250_000)


def test_each_of_many_hosts_meets_its_own(compare):
    old = [row(scale=1 + n, host=f"h{n}") for n in range(40)]
    new = [row(scale=1.5, host="h0"), *old[1:]]
    assert compare(old, new).json["counts"] == {"slower": 1, "no clear difference": 39}


def test_markdown_fits_a_job_summary(compare):
    def side(version):
        name = "\N{ROCKET}*" * 90
        fields = {"kernel": name, "host": name, "software": {"CUDA": version * 150}}
        return [row(f"{name}{n}", **fields) for n in range(700)]

    report = compare(side("\N{SNAIL}"), side("\N{TURTLE}"), "--format=markdown").out
    assert len(report.encode()) < 2**20 and "more; `--format json`" in report
