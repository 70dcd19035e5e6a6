"""The share of problems on which each implementation beats a baseline by over p times."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from site_builder.analysis.scoreboard.boards import Board
from site_builder.pages.chart_data.chart import MOST_SERIES, Chart, View, short, thinned
from site_builder.pages.renderer import embedded_json
from site_builder.stats.samples import cumulative_points

_MOST_STEPS = 100
# A curve is thinned, so tooltips give exact counts at these ratios.
_ROUND_RATIOS = (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.8, 1, 1.2, 1.5, 2, 3, 5, 10, 30, 100)

# A name, its speed-ups, and the number of problems that they are a share of.
_Curve = tuple[str, Sequence[float], int]


def profile_chart(league: Board) -> Chart | None:
    curves = [
        (standing.name, standing.speedups, standing.tried)
        for standing in league.rows
        if len(standing.speedups) > 2
    ]
    caption = (
        f"The share of the {league.noun}s it was tried on where each implementation beats"
        f" {league.baseline} by more than this. A failure beats nothing."
    )
    return _chart(curves, league.baseline or "", f"{league.noun}s", caption)


def fast_p_chart(
    speedups: Mapping[str, Sequence[float]], problems: int, baseline: str
) -> Chart | None:
    """`speedups` holds those of each row's correct solutions, best row first."""
    curves = [(name, own, problems) for name, own in speedups.items() if own]
    caption = (
        f"fast_p for every p: the share of the {problems:,} problems that are solved correctly"
        f" with a speed-up of more than p over {baseline}."
    )
    return _chart(curves, baseline, "problems", caption)


def _chart(curves: Sequence[_Curve], baseline: str, noun: str, caption: str) -> Chart | None:
    if not curves:
        return None
    shown = [(name, sorted(own), total) for name, own, total in curves[:MOST_SERIES]]
    least = min(1, *(own[0] for _, own, _ in shown))
    greatest = max(1, *(own[-1] for _, own, _ in shown))
    ratios = [p for p in _ROUND_RATIOS if least <= p <= greatest]
    data = {
        "title": f"speed-up over {baseline} (×)",
        "noun": noun,
        "ratios": ratios,
        "curves": [
            {
                "name": name,
                "total": total,
                "timed": len(own),
                "steps": [
                    (short(x), _over(x, own)) for x, _ in cumulative_points(own, _MOST_STEPS)
                ],
                "counts": [_over(p, own) for p in ratios],
            }
            for name, own, total in shown
        ],
    }
    label = f"Share of {noun} that beat the baseline by more than each ratio"
    caption += thinned(len(shown), len(curves), "implementations")
    return Chart("speedups", embedded_json(data), caption, [View("speedups", label)])


def _over(ratio: float, ordered: Sequence[float]) -> int:
    return len(ordered) - bisect_right(ordered, ratio)
