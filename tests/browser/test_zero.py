"""The page treats a size of 0 as `pick` does."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.browser.test_shape import address
from tests.commands.test_pick import pick
from tests.commands.test_pick_zero import SETTINGS, build


@pytest.fixture(scope="module", params=SETTINGS)
def built(tmp_path_factory, request):
    return build(tmp_path_factory.mktemp("zero"), SETTINGS[request.param])


def test_the_page_and_the_command_agree_at_and_beside_zero(built, open_page):
    page = open_page(built.output / "methods.html")
    for step, batch in product((0, 1, 3, 4), (0, 4, 6)):
        page.goto(f"{address(built, 'softmax', step=step, batch=batch)}#shape")
        expect(page.locator("#shape [name=step]")).to_have_value(str(step))
        shown = page.evaluate("siteBuild.shape.answer")
        told = pick(built, f"softmax step={step} batch={batch}")
        assert (shown["basis"], shown["reason"]) == (told["basis"], told["reason"])
        assert [near[:2] for near in shown["neighbours"]] == [
            list(near["parameters"].values()) for near in told["neighbours"]
        ]
        for ours, theirs in zip(shown["figures"], told["implementations"], strict=True):
            assert [ours["value"], *(ours["range"] or ())] == pytest.approx(
                [theirs["value"], *(theirs["range"] or ())]
            )


def test_zero_can_be_typed_and_chosen_on_the_map(built, open_page):
    page = open_page(f"{address(built, 'softmax', step=6, batch=6)}#shape")
    page.fill("#shape [name=step]", "0")
    expect(page.locator("#panel")).to_contain_text(re.compile("Estimated at .*step = 0"))
    page.fill("#shape [name=step]", "6")
    page.get_by_role("heading", name="Map").click()
    page.locator("#map rect").first.click()
    expect(page).to_have_url(re.compile("(?=.*step=0)(?=.*batch=1)"))
    expect(page.locator("#shape [name=step]")).to_have_value("0")
    expect(page.locator("#panel")).to_contain_text("1.00 ms")
