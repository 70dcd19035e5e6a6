import json
import random
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.steps import NOISES, creeps, is_one_drift, planted, scores
from site_builder.stats.cuts import cheapest_cuts
from site_builder.stats.steps import Step, find_steps

QUIET = [100, 101, 99, 100, 100.5, 99.5, 101, 99]


def times(factor, count=None):
    return [value * factor for value in QUIET[:count]]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([], []),
        ([1, 1.1], []),
        ([1, 9], [Step(0, 1, 1, 9, False, tested=False)]),
        ([129, 125, 132, 163, 163], [Step(2, 3, 129, 163, False, tested=False)]),
        ([5] * 40, []),
        ([4] * 3 + [8] * 3, [Step(2, 3, 4, 8, True)]),
        (QUIET + times(1.25), [Step(7, 8, 100, 125, True)]),
        (QUIET + times(0.5) + QUIET, [Step(7, 8, 100, 50, True), Step(15, 16, 50, 100, True)]),
        (QUIET + times(1.04), []),
        ([*QUIET, 900, *QUIET], []),
        ([200, *QUIET, *QUIET], []),
        ([900, *QUIET, *QUIET], [Step(0, 1, 900, 100, False, tested=False)]),
        ([*QUIET, 125], [Step(7, 8, 100, 125, False)]),
        ([*QUIET, 124, 126], [Step(7, 8, 100, 125, False)]),
        (QUIET + times(1.25, 3), [Step(7, 8, 100, 125, True)]),
        # It has spiked as far before.
        ([*QUIET, 130, *QUIET, 125], []),
        ([10, 11, 10, 10, 11, 11, 10, 11, 10, 10, 11, 11, 11], []),
    ],
)
def test_steps(values, expected):
    assert find_steps(values, 0.05) == expected


def test_a_long_creep_is_one_drift():
    (drift,) = find_steps([1.003**n * QUIET[n % 8] for n in range(600)], 0.05)
    assert drift.drift and drift.after / drift.before == pytest.approx(6, rel=0.02)


@pytest.mark.parametrize("noise", [0.005, 0.02])
def test_simulated_creeps_are_told_as_one_drift(noise):
    found = [is_one_drift(values, factor) for values, factor in creeps(noise, 3)]
    assert sum(found) >= 0.9 * len(found)


def test_a_step_is_placed_at_its_jump_though_the_points_after_it_are_far_from_both_levels():
    values = QUIET * 2 + [3, 0.5, 4] + times(0.02) * 2
    assert (find_steps(values, 0.05)[0].last, find_steps(values, 0.05)[0].start) == (15, 16)


def test_the_threshold_can_be_lowered():
    assert [step.start for step in find_steps(QUIET + times(1.04), 0.03)] == [8]


@pytest.mark.parametrize("noise", NOISES)
def test_simulated_steps_are_found(noise):
    assert scores(planted(NOISES[noise], 60, 100))[2] > (0.7 if "modes" in noise else 0.88)


def test_short_series_of_noise_seldom_show_a_step():
    dice = random.Random(0)
    series = [[100 * dice.lognormvariate(0, 0.1) for _ in range(n)] for n in [*range(2, 41)] * 10]
    steps = [step for values in series for step in find_steps(values, 0.05)]
    assert sum(step.tested for step in steps) <= len(series) / 100
    assert len(steps) <= len(series) / 20


def test_a_series_that_flips_between_two_levels_has_no_step_where_the_mix_shifts():
    dice = random.Random(0)
    odds = [0.1] * 25 + [0.55] * 70
    values = [(135 if dice.random() < high else 115) + dice.random() for high in odds]
    assert find_steps(values, 0.05) == []


def test_steps_planted_in_a_real_history_are_found(shared):
    rows = map(json.loads, (shared / "data" / "planted-steps.jsonl").read_text().splitlines())
    assert scores((row["values"], row["steps"]) for row in rows)[2] >= 0.9


def test_cuts_cost_no_more_than_the_best_that_a_plain_search_finds():
    dice = random.Random(0)
    values = [level + dice.gauss(0, 1) for _ in range(14) for level in [dice.randrange(9)] * 21]
    levels = np.unique(np.round(np.array(values) * 2)) / 2
    totals = np.minimum(np.subtract.outer([0, *values], levels) ** 2, 9).cumsum(axis=0)
    least = [0.0]
    for end in range(1, len(values) + 1):
        least.append((least + (totals[end] - totals[:end]).min(axis=1)).min() + 17.5)
    edges = [0, *cheapest_cuts(values, 1), len(values)]
    found = sum((totals[end] - totals[start]).min() + 17.5 for start, end in pairwise(edges))
    assert found == pytest.approx(least[-1])


@pytest.mark.parametrize("nights", [1, 2])
def test_a_relapse_leaves_the_earlier_changes_standing(nights):
    steps = find_steps(QUIET + times(2, 6) + times(1, 6) + times(2, nights), 0.05)
    assert [(step.start, step.confirmed) for step in steps[:2]] == [(8, True), (14, True)]
    assert [(step.start, step.confirmed) for step in steps[2:]] == [(20, False)]


def told(values):
    return [(step.start, step.confirmed) for step in find_steps(values, 0.05)]


@pytest.mark.parametrize("before", [4, 7, 30])
@pytest.mark.parametrize("factor", [0.7, 1.1, 1.2, 3])
@pytest.mark.parametrize("nights", [3, 4, 7, 9])
def test_a_confirmed_step_stays_on_every_night_after_it_is_undone(before, factor, nights):
    values = (QUIET * 4)[:before] + (times(factor) * 2)[:nights]
    assert told(values) == [(before, True)]
    for back in range(1, 13):
        assert told(values + (QUIET * 2)[:back]) == [(before, True), (len(values), back >= 3)]


def test_two_fixed_regressions_are_not_taken_for_each_others_noise():
    values = QUIET + times(1.2, 3) + QUIET[:4] + times(1.2, 3) + QUIET[:3]
    assert find_steps(values, 0.05) == [
        Step(7, 8, 100, 120),
        Step(10, 11, 120, 100),
        Step(14, 15, 100, 120),
        Step(17, 18, 120, 100),
    ]


def test_one_good_night_does_not_end_a_regression():
    assert told(QUIET + times(1.2, 3) + [100] + times(1.2, 3)) == [(8, True)]


@pytest.mark.parametrize(("nights", "expected"), [(3, []), (4, [(17, True), (21, True)])])
def test_a_spell_that_ended_needs_one_more_night_for_a_spike_like_it(nights, expected):
    assert told([*QUIET, 120, *QUIET, *times(1.2, nights), *QUIET[:3]]) == expected


def test_spikes_in_a_row_that_differ_in_size_are_no_spell():
    assert told([*QUIET, 108, 130, 112, *QUIET]) == []


@pytest.mark.parametrize("spike", [70, 120, 130, 200])
@pytest.mark.parametrize("before", [1, 4, 8])
def test_one_earlier_spike_hides_a_step_for_its_first_night_at_most(spike, before):
    values = [*QUIET[:before], spike, *QUIET[:4]]
    for nights in range(2, 9):
        (step,) = find_steps(values + times(1.2, nights), 0.05)
        assert step.start == len(values)
        assert (step.before, step.after) == pytest.approx((100, 120), rel=0.01)
        assert step.confirmed or nights < 5


def test_two_slow_nights_do_not_outweigh_two_spikes():
    assert told([*QUIET, 125, *QUIET, 125, *QUIET, 120, 121]) == []
