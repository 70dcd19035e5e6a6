"""An estimate's range is set by the sweep at hand, and holds about as often as it says."""

import math
import random
from itertools import product
from statistics import fmean, median

import pytest

from benchmarks import estimates
from tests.commands.test_pick import pick
from tests.support import row

POWERS = [2**power for power in range(13)]


def range_at(project, law, n):
    """In µs, from the powers of two."""
    project.rows(*(row(time_us=law(size), parameters={"n": size}) for size in POWERS))
    project.build()
    (figure,) = pick(project, f"softmax n={n}")["implementations"]
    return [end / 1e3 for end in figure["range"]]


def test_a_cliff_that_the_smallest_sizes_show_is_within_the_range_of_an_odd_size(project):
    def law(n):
        return (100 + n / 10) * (1.6 if n % 4 else 1)

    low, high = range_at(project, law, 255)
    assert low < law(256) < law(255) < high


def test_one_more_than_a_whole_tile_may_cost_the_next_tile(project):
    low, high = range_at(project, lambda n: n, 513)
    assert (low, high) == pytest.approx((513 / 1.02, 768 * 1.02))


def test_a_time_that_falls_with_the_size_is_no_cliff(project):
    low, high = range_at(project, lambda threads: 4096 / threads, 24)
    assert low < 4096 / 24 < high < 1.05 * low


def test_a_rates_range_grows_on_its_low_side_at_an_odd_size(project):
    project.write(
        "rates.csv",
        "kernel,implementation,hardware,n,tflops\n"
        + "".join(f"gemm,a,NVIDIA L4,{n},{n**0.5}\n" for n in POWERS),
    )
    project.build("rates.csv")
    (figure,) = pick(project, "gemm n=513")["implementations"]
    (low, high), value = figure["range"], figure["value"]
    assert 1.01 < high / value < value / low - 0.001 < 1.05


def test_on_noisy_sweeps_the_range_holds_about_nine_in_ten():
    held, dice = [], random.Random(0)
    for noise in (0.02, 0.05, 0.1, 0.2):
        times = {
            point: {"a": math.prod(point) * dice.lognormvariate(0, noise)}
            for point in product(range(256, 4096, 256), repeat=3)
        }
        held += scored(times, estimates.gaps(times, estimates.GEMM, dice), 150).held
    assert 0.85 < fmean(held) < 0.95


@pytest.mark.parametrize("kind", ["bfloat16", "fp8_block"])
def test_on_real_sweeps_estimates_are_close_and_their_ranges_hold(shared, kind):
    files = sorted((shared / "data" / "aiconfigurator-h100").glob("*/gemm_perf.parquet"))
    times = estimates.times_of(files, estimates.GEMM)[kind,]
    score = scored(times, estimates.coarse(times, estimates.GEMM, random.Random(0)), 150)
    assert median(score.errors) < 0.07 and median(score.widths) < 0.2
    assert 0.82 < fmean(score.held) < 0.96


def scored(times, split, count):
    asked, score = random.Random(0).sample(split.asked, count), estimates.Score()
    for answer, point in estimates.answers(times, estimates.GEMM, split._replace(asked=asked)):
        score.add(answer, point, times)
    return score


def test_a_size_that_only_an_older_version_ran_does_not_bend_an_estimate(project):
    project.rows(
        *(row(time_us=n, parameters={"n": n}, revision="0.10") for n in POWERS),
        row(time_us=50, parameters={"n": 384}, revision="0.9"),
    )
    project.build()
    (figure,) = pick(project, "softmax n=320")["implementations"]
    assert (figure["revision"], figure["value"]) == ("0.10", pytest.approx(320e3))
    assert figure["range"] == pytest.approx([320e3 / 1.02, 320e3 * 1.02])
    (figure,) = pick(project, "softmax n=384")["implementations"]
    assert (figure["revision"], figure["basis"]) == ("0.9", "measured")
