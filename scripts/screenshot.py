"""Makes the README's screenshot from the site in _site."""

import json
from pathlib import Path

from playwright.sync_api import sync_playwright

from scripts.browser import launch


def main() -> None:
    site = Path("_site").resolve()
    kernels = json.loads((site / "index.json").read_bytes())["kernels"]
    url = next(k["url"] for k in kernels if (k["suite"], k["name"]) == ("LLM kernels", "softmax"))
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1200, "height": 1355})
        page.goto(f"{(site / url).as_uri()}?n=1024")
        page.locator("#panel .at", has_text="1,024").wait_for()
        page.locator(".sweep-chart .save").wait_for()
        page.screenshot(path="docs/screenshot.png")


if __name__ == "__main__":
    main()
