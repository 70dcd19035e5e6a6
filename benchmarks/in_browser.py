"""What a person waits for: the preview after a save, and a search."""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks import synthetic
from benchmarks.builds import REAL_DATA
from benchmarks.measure import SITE_BUILD, seconds_of
from scripts.browser import launch

_REPOSITORY = Path(__file__).resolve().parents[1]
_QUERIES = (
    "s",
    "softmax",
    "gemm relu",
    "h100 conv2d",
    "9999",
    "n=512",
    "sm_90 autotune",
    "zzz",
    "sofmax",
    "flash attention",
    "h100 layernrom matmul banana",
    "l4 max autotune n 77",
)
# From the keystroke to the results laid out.
_TIME_A_QUERY = """async (query) => {
  const input = document.getElementById("search"), list = document.getElementById("search-results");
  const shown = new Promise((done) => new MutationObserver(done).observe(list, {childList: true}));
  const start = performance.now();
  input.value = query;
  input.dispatchEvent(new Event("input"));
  await shown;
  list.getBoundingClientRect();
  return performance.now() - start;
}"""
_TIME_THE_INDEX = """async () => {
  const start = performance.now();
  await siteBuild.index();
  return performance.now() - start;
}"""


def preview(scratch: Path) -> None:
    projects = {"This repository's site": scratch / "own"}
    shutil.copytree(_REPOSITORY / "content", scratch / "own" / "content")
    shutil.copy(_REPOSITORY / "site.toml", scratch / "own")
    for real in REAL_DATA.glob("kernelbench-*"):
        shutil.copytree(real, scratch / "real" / "content" / "records" / real.name)
        projects["Both KernelBench sets (real)"] = scratch / "real"
    for shape in (synthetic.kernelbench, synthetic.bundles, synthetic.rows):
        folder = synthetic.project(scratch / shape.__name__, shape, 100_200)
        projects[f"100,200 runs, {shape.__name__}"] = folder
    print("\n| From a save to the reloaded page | A kernel's page | The home page |\n|---|--:|--:|")
    for name, folder in projects.items():
        kernel, home = seconds_after_a_save(SITE_BUILD, folder)
        print(f"| {name} | {kernel:.2f} s | {home:.2f} s |", flush=True)


def seconds_after_a_save(program: list[str], folder: Path) -> list[float]:
    """Until a kernel's page has reloaded, and until the home page has."""
    with sync_playwright() as playwright, _serving(program, folder) as address:
        page = launch(playwright).new_page()
        page.set_default_timeout(120_000)
        index = page.request.get(f"{address}index.json", timeout=120_000).json()
        urls = (index["kernels"][0]["url"], "index.html")
        return [_reload_seconds(page, address + url, folder) for url in urls]


def search(scratch: Path) -> None:
    folder = synthetic.project(scratch / "search", synthetic.lone_kernels, 10_000)
    seconds_of([*SITE_BUILD, "--quiet"], folder)
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.goto((folder / "_site" / "index.html").as_uri())
        # A browser that is still starting takes both cores of a small machine.
        page.wait_for_timeout(3000)
        loading = page.evaluate(_TIME_THE_INDEX)
        page.focus("#search")
        times = [page.evaluate(_TIME_A_QUERY, query) for query in _QUERIES]
    print(
        f"\nSearch among 10,000 kernels: median {median(times):.1f} ms, "
        f"slowest {max(times):.1f} ms, after {loading:.0f} ms to load the index once."
    )


@contextmanager
def _serving(program: list[str], folder: Path) -> Iterator[str]:
    command = [*program, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            lines = (re.search(r"Serving (\S+)", line) for line in server.stderr or ())
            yield next(filter(None, lines))[1]
        finally:
            server.terminate()


def _reload_seconds(page: Page, url: str, folder: Path) -> float:
    """Changes one figure in one file, five times over."""
    figure = re.compile(r'("(?:max|maximum)": |"samples_us": ?\[)([0-9.]+)')
    files = sorted(path for path in (folder / "content" / "records").rglob("*.json*"))
    file = next(path for path in files if figure.search(path.read_text()))
    page.goto(url)
    times = []
    for _ in range(5):
        page.wait_for_timeout(1500)
        text = figure.sub(lambda m: f"{m[1]}{json.loads(m[2]) + 1}", file.read_text(), count=1)
        with page.expect_navigation():
            start = time.perf_counter()
            file.write_text(text)
        times.append(time.perf_counter() - start)
    return median(times)
