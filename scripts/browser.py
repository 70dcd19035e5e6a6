"""Starts Chromium for the tests, the benchmarks and the screenshot."""

import shutil

from playwright.sync_api import Browser, Playwright


def chromium_on_path() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright: Playwright) -> Browser:
    """The Chromium on PATH, or else Playwright's own."""
    return playwright.chromium.launch(executable_path=chromium_on_path())


if __name__ == "__main__":
    raise SystemExit(0 if chromium_on_path() else 1)
