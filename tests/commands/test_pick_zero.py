"""A size may be 0, which is matched exactly and never leads to an estimate at another size."""

from itertools import product

import pytest

from tests.commands.test_pick import pick, values
from tests.support import Project, row

STEPS = (0, *(2**power for power in range(1, 9)))
BATCHES = (1, 2, 4, 8, 16, 32)
SETTINGS = {"whole": "", "thinned": "workload_detail = 3"}


def time_of(step, batch):
    """Far off the power law at 0, so that any use of it shows."""
    return batch * (step or 1000)


def build(folder, settings="", steps=STEPS):
    project = Project(folder)
    project.write("site.toml", settings)
    project.rows(
        *(
            row(name, time_us=scale * time_of(step, n), parameters={"step": step, "batch": n})
            for step, n, (name, scale) in product(steps, BATCHES, (("a", 1), ("b", 2)))
        )
    )
    project.build()
    return project


@pytest.fixture(scope="module", params=SETTINGS)
def built(tmp_path_factory, request):
    return build(tmp_path_factory.mktemp("zero"), SETTINGS[request.param])


@pytest.mark.parametrize(
    ("step", "batch", "basis"),
    [(0, 4, "measured"), (0, 6, "estimated"), (6, 4, "estimated"), (6, 6, "estimated")],
)
def test_zero_and_the_other_sizes_answer_each_for_themselves(built, step, batch, basis):
    found = pick(built, f"softmax step={step} batch={batch}")
    assert (found["basis"], found["parameters"]) == (basis, {"step": step, "batch": batch})
    assert values(found)["a"] == pytest.approx(1e3 * time_of(step, batch))
    assert all((near["parameters"]["step"] == 0) == (step == 0) for near in found["neighbours"])
    if ends := found["implementations"][0]["range"]:
        assert ends[1] / ends[0] < 1.05


def test_nothing_is_estimated_between_zero_and_the_next_size(built):
    found = pick(built, "softmax step=1 batch=4")
    assert found["basis"] == "none" and found["reason"].endswith("step=0 and 2 to 256")


def test_a_size_below_zero_is_refused(built):
    outcome = built.run("pick", "softmax", "step=-1", "batch=4")
    assert outcome.status and "step should be a number, 0 or more" in outcome.err


def test_with_fewer_than_eight_other_values_it_is_a_choice(tmp_path):
    project = build(tmp_path, steps=STEPS[:-1])
    assert "step=6 was not measured" in pick(project, "softmax step=6 batch=4")["reason"]
    assert pick(project, "softmax step=0 batch=6")["basis"] == "estimated"


def test_a_size_that_moves_with_another_may_be_zero_too(project):
    project.rows(
        *(row(time_us=n + 1, kernel="both", parameters={"m": n, "n": 2 * n}) for n in STEPS),
        *(row(time_us=n + 1, kernel="one", parameters={"m": n + 2, "n": n}) for n in STEPS),
    )
    project.build()
    lines = "both m=0 n=0", "both m=0 n=4", "both m=6 n=0", "both m=6", "one m=2 n=0", "one m=3 n=1"
    bases = [pick(project, line)["basis"] for line in lines]
    assert bases == ["measured", "none", "none", "estimated", "measured", "none"]
