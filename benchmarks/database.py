"""NVIDIA's whole kernel database: the build, the site, and the answers for random shapes.

AICONFIGURATOR names its folder, which holds GPU/group/framework/version.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from playwright.sync_api import sync_playwright

from benchmarks.builds import REAL_DATA
from benchmarks.measure import SITE_BUILD, children_cpu_seconds, cpu_seconds_of, peak_megabytes
from scripts.browser import launch
from site_builder import urls

if TYPE_CHECKING:
    from benchmarks.database_shapes import Shape

RULES = Path(__file__).resolve().parents[1] / "examples" / "aiconfigurator" / "site.toml"
_FLOOR = REAL_DATA.parent / "tools" / "floor.py"
_SHAPES, _SHAPES_IN_A_BROWSER = 200, 40


class Answer(NamedTuple):
    seconds: float
    megabytes: float


class _Server(ThreadingHTTPServer):
    """Sends files uncompressed, and counts their bytes."""

    sent = 0

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"


class _Counting(SimpleHTTPRequestHandler):
    server: _Server

    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Content-Length":
            self.server.sent += int(value)
        super().send_header(keyword, value)

    def log_message(self, *_: Any) -> None:
        pass


def database_folder() -> Path | None:
    folder = Path(os.environ.get("AICONFIGURATOR", ""))
    return folder.resolve() if (folder / "h100_sxm").is_dir() else None


def whole_database(scratch: Path) -> None:
    if not (folder := database_folder()):
        print("\nThe whole database: skipped, since AICONFIGURATOR does not name its folder.")
        return
    print("\n| NVIDIA's whole database | Measured |\n|---|--:|")
    _build(folder, scratch)
    answers(folder, scratch / "_site")


def _build(folder: Path, scratch: Path) -> None:
    command = [*SITE_BUILD, str(folder), f"--config={RULES}", "--jobs=2", "--quiet", "-o_site"]
    cpu, start = children_cpu_seconds(), time.perf_counter()
    megabytes = peak_megabytes(command, scratch, seconds_between_looks=0.5)
    cpu, wall = children_cpu_seconds() - cpu, time.perf_counter() - start
    print(f"| The build, on two cores | {cpu:.0f} s of CPU, {wall:.0f} s in all |")
    if _FLOOR.exists():
        floor = cpu_seconds_of([sys.executable, str(_FLOOR), str(folder)], scratch)
        print(f"| Times the floor's {floor:.1f} s of CPU | {cpu / floor:.1f} |")
    sizes = [path.stat().st_size for path in (scratch / "_site").rglob("*") if path.is_file()]
    print(f"| Its memory | {megabytes:,.0f} MB |")
    print(f"| The site | {sum(sizes) / 1e6:.0f} MB in {len(sizes):,} files |", flush=True)


def answers(folder: Path, site: Path) -> None:
    # Only this benchmark needs pandas.
    from benchmarks.database_shapes import random_shapes

    shapes = list(random_shapes(folder, _SHAPES))
    with _serving(site) as server:
        picks, costs = zip(*(_picked(shape, server) for shape in shapes), strict=True)
        _print("`pick`", costs)
        _print("The page", list(_on_the_page(shapes[:_SHAPES_IN_A_BROWSER], site, server)))
    unequal = [
        (shape, figures)
        for shape, figures in zip(shapes, picks, strict=True)
        if not shape.is_answered_by(figures)
    ]
    print(f"| Shapes whose times equal pandas's | {len(shapes) - len(unequal)} of {len(shapes)} |")
    for shape, figures in unequal:
        print(f"\nUnequal: {shape}, for which pick gives {figures}")


@contextmanager
def _serving(site: Path) -> Iterator[_Server]:
    with _Server(("127.0.0.1", 0), partial(_Counting, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def _picked(shape: "Shape", server: _Server) -> tuple[dict[str, float | None], Answer]:
    """Each implementation's measured time."""
    words = [f"{name}={value}" for name, value in shape.parameters.items()]
    command = [*SITE_BUILD, "pick", shape.kernel, *words, f"--host={shape.gpu}", "--format=json"]
    server.sent, start = 0, time.perf_counter()
    done = subprocess.run([*command, f"--site={server.address}"], capture_output=True, check=False)
    cost = Answer(time.perf_counter() - start, server.sent / 1e6)
    figures = json.loads(done.stdout)["picks"][0]["implementations"]
    return {
        figure["implementation"]: figure["value"] if figure["basis"] == "measured" else None
        for figure in figures
    }, cost


def _on_the_page(shapes: Sequence["Shape"], site: Path, server: _Server) -> Iterator[Answer]:
    """From opening a shape's address with an empty cache, until its answer shows."""
    index = json.loads((site / "index.json").read_bytes())
    pages = {kernel["name"]: urls.html(urls.kernel(kernel["id"])) for kernel in index["kernels"]}
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for shape in shapes:
            page = browser.new_page()
            view = urls.shape(shape.parameters.items(), shape.gpu)
            server.sent, start = 0, time.perf_counter()
            page.goto(server.address + pages[shape.kernel] + view, wait_until="commit")
            page.locator("#panel .at").wait_for()
            yield Answer(time.perf_counter() - start, server.sent / 1e6)
            page.close()


def _print(who: str, costs: Sequence[Answer]) -> None:
    seconds, megabytes = zip(*costs, strict=True)
    waits = f"{median(seconds):.2f} and {max(seconds):.2f} s"
    sizes = f"{median(megabytes):.2f} and {max(megabytes):.2f} MB"
    print(f"| {who}: median and worst of {len(costs)} shapes | {waits}; {sizes} |", flush=True)
