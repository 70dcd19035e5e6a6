import pytest
from playwright.sync_api import expect

from tests.browser.tabs import check_width_and_axe
from tests.support import Project, row

CODE = '@jit\ndef f(x):  # </pre>\n\n\treturn len("' + "wide " * 40 + '") + 1\n'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("code"))
    project.record("k.py", CODE)
    about = {"source_file": "k.py", "revision": "v1", "command": "./bench " + "x" * 200}
    project.rows(row("a", parameters={"n": 1}, **about), row("b", 2, parameters={"n": 1}))
    return project.build()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_way_to_the_winners_code_fits_a_phone_and_copies_whole(site, open_page, scheme):
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": scheme}
    page = open_page(site.folder / site.url(), **phone)
    page.get_by_text("How to reproduce").click()
    expect(page.locator(".reproducing pre")).to_be_visible()
    check_width_and_axe(page)
    page.get_by_role("link", name="a's code").click()
    page.wait_for_url("**/code/*.html")
    expect(page.locator("h1")).to_have_text("k.py")
    check_width_and_axe(page)
    copied = page.locator(".source").evaluate(
        "pre => { getSelection().selectAllChildren(pre); return getSelection().toString(); }"
    )
    assert copied.rstrip("\n") == CODE.rstrip("\n")
