"""Makes the README's screenshot from the site in _site."""

import json
from pathlib import Path

from playwright.sync_api import sync_playwright

from scripts.browser import launch


def main() -> None:
    site = Path("_site").resolve()
    kernels = json.loads((site / "index.json").read_bytes())["kernels"]
    url = next(kernel["url"] for kernel in kernels if kernel["name"] == "RMSNorm")
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1200, "height": 1300})
        page.goto((site / url).as_uri())
        page.wait_for_selector('[data-chart="sequence"] svg')
        page.wait_for_timeout(500)
        page.screenshot(path="docs/screenshot.png")


if __name__ == "__main__":
    main()
