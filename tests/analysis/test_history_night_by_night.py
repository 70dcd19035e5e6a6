"""What `changes` says as a regression comes, is confirmed and is fixed."""

import pytest

from tests.support import row

QUIET = [100, 101, 99, 100, 101, 99, 100]
SPIKED = [100, 101, 99, 100, 130, 100, 101, 99, 100]
SLOW = [120, 121, 119, 120]


def told(project, times):
    project.rows(
        *(
            row(median_us=time, observed_at=f"2026-03-{night:02}", revision=f"r{night}", host="ci")
            for night, time in enumerate(times, start=1)
        )
    )
    project.build()
    return project.run("changes").out


def test_a_confirmed_regression_is_fixed_when_the_times_come_back(project):
    report = told(project, QUIET + SLOW[:3])
    assert "1.20× slower between r7 and r8" in report.partition("Worse:")[2]
    report = told(project, QUIET + SLOW[:3] + QUIET[:3])
    assert "1.20× slower between r7 and r8" in report.partition("Since fixed or lost:")[2]
    assert "1.20× faster between r10 and r11" in report
    assert "Worse:" not in report


@pytest.mark.parametrize(("nights", "heading"), [(3, "Too few reruns to be sure:"), (4, "Worse:")])
def test_an_earlier_spike_delays_only_the_confirmation_of_a_step(project, nights, heading):
    report = told(project, SPIKED + SLOW[:nights])
    assert "1.20× slower between r9 and r10" in report.partition(heading)[2]
