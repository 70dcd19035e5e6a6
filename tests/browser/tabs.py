"""Pages that are watched for what no page may do."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

_PATIENCE_MS = 30_000
expect.set_options(timeout=_PATIENCE_MS)


class Tabs:
    """Any error, dialog or request to another origin is noted in `faults`."""

    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self.faults = []

    def blank(self, address, *, allowed=(), **options):
        """A new visitor's tab, for the pages of the origin of `address`."""
        origin = "file:" if address.startswith("file:") else "/".join(address.split("/")[:3])
        self._contexts.append(self._browser.new_context(**options))
        page = self._contexts[-1].new_page()
        page.set_default_timeout(_PATIENCE_MS)
        note = self.faults.append

        def logged(message):
            if message.type == "error" and not any(text in message.text for text in allowed):
                note(message.text)

        page.on("console", logged)
        page.on("pageerror", lambda error: note(error))
        page.on("dialog", lambda dialog: (note(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(origin) or note(sent.url))
        return page

    def open(self, target, **options):
        url = target if isinstance(target, str) else target.as_uri()
        page = self.blank(url, **options)
        page.goto(url)
        return page

    def check(self):
        found = self.faults.copy()
        self.faults.clear()
        assert not found, found

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for context in self._contexts:
            context.close()
        self.check()


def check_width_and_axe(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "it is too wide"
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    assert found.violations_count == 0, found.generate_report()
