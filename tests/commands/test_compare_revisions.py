"""`compare --from --to` on histories in which something else could hide a slowdown."""

import pytest

from tests.analysis.test_what_became_of_changes import history


def between(project, old, new):
    words = "compare", project.records, f"--from=r{old}", f"--to=r{new}", "--format=json"
    outcome = project.run(*words)
    (result,) = outcome.json["results"]
    return outcome.status, result


@pytest.mark.parametrize(
    ("scales", "old", "new"),
    [
        pytest.param([1] * 8 + [3] * 2 + [1] * 6, 7, 8, id="the next night is slow too"),
        pytest.param([1] * 8 + [3] * 2 + [1] * 6, 7, 9, id="the night before was slow too"),
        pytest.param([1] * 20 + [3] + [1] * 10 + [3] * 2, 30, 32, id="there was once a spike"),
        pytest.param([1] * 8 + [2] * 6 + [1] * 6 + [2] * 2, 7, 10, id="it has just relapsed"),
    ],
)
def test_other_slow_nights_do_not_excuse_a_slow_revision(project, scales, old, new):
    project.rows(*history(scales))
    status, result = between(project, old, new)
    assert (status, result["verdict"]) == (1, "slower")


def test_a_revision_on_another_branch_is_compared_when_named(project):
    project.rows(*history([1] * 8, branch="main"), *history([3], 8, branch="idea"))
    status, result = between(project, 7, 8)
    assert (status, result["verdict"]) == (1, "slower")


def test_a_new_timer_is_named_as_what_stops_the_comparison(project):
    project.rows(*history([1] * 8, timer="events"), *history([3] * 6, 8, timer="clock"))
    status, result = between(project, 0, 13)
    assert (status, result["verdict"]) == (1, "not comparable")


def test_a_slowdown_among_the_new_revisions_sittings_is_not_cleared(project):
    nights = history([1] * 11 + [2] * 5)
    project.rows(*(one | {"revision": f"r{int(n > 4)}"} for n, one in enumerate(nights)))
    _, result = between(project, 0, 1)
    assert "it got slower in later reruns of the new revision" in result["note"]
