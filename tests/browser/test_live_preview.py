import json

from playwright.sync_api import expect

from tests.serving import serving
from tests.support import row


def test_a_record_saved_half_and_then_whole_updates_the_open_page(project, open_page):
    project.record("a.json", [row()])
    whole = json.dumps([row(), row("b", 2)])
    url = project.build().url()
    with serving(project) as preview:
        page = open_page(preview.address + url)
        verdict, errors = page.locator(".answer"), page.locator("#preview-errors")

        project.record("a.json", whole[:-30])
        expect(errors).to_contain_text("the JSON ends before it is complete")
        expect(verdict).to_contain_text("Only a was timed here")

        project.record("a.json", whole)
        expect(verdict).to_contain_text("a is 2.0× faster than b")
        expect(errors).to_be_hidden()
        page.close()
