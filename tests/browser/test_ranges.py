"""The page's ranges are the command's, on grids with holes, failures, cliffs and ties."""

import math
import random
from itertools import product

import pytest

from site_builder.stats.interpolation import Grid
from tests.commands.test_pick import pick
from tests.support import row

SIZES = (1, 2, 4, 8, 16, 32, 33, 64, 128, 256, 512, 1024, 2048)
NEWER_SIZES, OLDER_SIZES = (64, 128, 256, 512, 1024), (384, 2048, 4096)
RANGES = """([points, asked, higherIsBetter]) => {
  const grid = new siteBuild.shape.Grid(points.map(([point, value]) => [point, value || NaN]));
  return asked.map((point) => grid.rangeOf(point, grid.blend(point), higherIsBetter));
}"""


@pytest.mark.parametrize("higher_is_better", [False, True])
def test_the_page_gives_the_commands_ranges(site, open_page, higher_is_better):
    dice = random.Random(0)

    def time_at(m, n, k):
        has_failed, cliff = dice.random() < 0.02, 1.4 if m % 4 else 1
        return math.nan if has_failed else (50 + m * n * k / 1e4) * cliff * dice.uniform(0.9, 1.1)

    shapes = [shape for shape in product(SIZES, repeat=3) if dice.random() < 0.9]
    points = [(shape, time_at(*shape)) for shape in shapes]
    grid = Grid(points)
    sizes = (3, 12, 24, 64, 100, 128, 257, 384, 513, 768)
    blends = {point: grid.blend(point) for point in dice.sample([*product(sizes, repeat=3)], 80)}
    asked = [point for point, blend in blends.items() if blend and blend.value > 0]
    page = open_page(site.folder / site.url("scan"))
    page.wait_for_function("() => siteBuild.shape?.Grid !== undefined")
    shown = page.evaluate(RANGES, [points, asked, higher_is_better])
    told = [grid.range_of(one, blends[one], higher_is_better=higher_is_better) for one in asked]
    assert len(asked) > 50 and shown == [pytest.approx(ends) for ends in told]


@pytest.mark.parametrize(("n", "revision"), [(320, "0.10"), (3072, "0.9"), (1536, "0.10, 0.9")])
def test_an_estimate_keeps_to_the_newest_version_where_it_can(project, open_page, n, revision):
    project.rows(
        *(row(time_us=size, parameters={"n": size}, revision="0.10") for size in NEWER_SIZES),
        *(row(time_us=1.3 * size, parameters={"n": size}, revision="0.9") for size in OLDER_SIZES),
    )
    site = project.build()
    (told,) = pick(project, f"softmax n={n}")["implementations"]
    page = open_page(f"{(site.folder / site.url('softmax')).as_uri()}?n={n}#shape")
    shown = page.wait_for_function("() => siteBuild.shape?.answer?.figures[0]").json_value()
    assert told["revision"] == shown["revision"] == revision
    assert shown["range"] == pytest.approx(told["range"])
