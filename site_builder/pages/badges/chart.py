"""The rows of a standalone chart. Lengths and positions are in hundredths of its width."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from site_builder import words
from site_builder.analysis.across_kernels.badges import Subject
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.entries import tally
from site_builder.analysis.scoreboard.scores import THRESHOLDS, Score
from site_builder.analysis.summaries import CohortSummary, Outcome
from site_builder.identity import natural_key
from site_builder.pages.axis import log_ticks
from site_builder.pages.badges.text import fitted
from site_builder.units import amount, counted, shortened
from site_builder.words import compared

_MOST_WORKLOADS = 6
_MOST_ROWS = 8
_NAME_PIXELS = 165
# There is room before the best for its interval, and after the last for its dot.
_BEST_AT = 5
_HEADROOM = 1.04
# Or a difference of 1% would fill the chart.
_LEAST_END = 2


class Bar(NamedTuple):
    name: str
    # (kind, start, length)
    segments: list[tuple[str, float, float]]
    figure: str
    interval: tuple[float, float] | None = None
    is_fault: bool = False
    # (kind, position)
    dot: tuple[str, float] | None = None


class Group(NamedTuple):
    title: str
    bars: list[Bar]


class Chart(NamedTuple):
    title: str
    groups: Sequence[Group] = ()
    # (kind of segment, meaning)
    key: Sequence[tuple[str, str]] = ()
    note: str = ""
    # (position, label)
    ticks: Sequence[tuple[float, str]] = ()


def chart_of(subject: Subject) -> Chart:
    if not subject.host:
        return Chart(shortened(subject.name, 64))
    where = " · ".join(
        filter(None, (words.device_name(subject.host.hardware), subject.host.own_label))
    )
    title = f"{shortened(subject.name, 36)} on {shortened(where, 44)}"
    return _standings(title, subject.board) if subject.board else _kernel(title, subject.cohorts)


def _kernel(title: str, cohorts: Sequence[CohortSummary]) -> Chart:
    ordered = sorted(cohorts, key=lambda cohort: natural_key(cohort.workload))
    count = min(len(ordered), _MOST_WORKLOADS)
    # Evenly from the first to the last, whoever wins them.
    shown = [ordered[round(at * (len(ordered) - 1) / max(count - 1, 1))] for at in range(count)]
    metric = cohorts[0].metric
    note = f"{metric.name.capitalize()} against each workload's best, on a log scale."
    if count < len(ordered):
        note += f" {count} of {len(ordered):,} workloads are shown."
    scale = _Scale(max((o.behind or 1 for c in shown for o in c.outcomes[:_MOST_ROWS]), default=1))
    groups = [_workload(cohort, scale) for cohort in shown]
    key = []
    if any(bar.dot and bar.dot[0] == "faster" for group in groups for bar in group.bars):
        key = [("faster", f"clearly {words.superlative(metric)}"), ("plain", "others")]
    if any(bar.interval for group in groups for bar in group.bars):
        note += " A line is the 95% interval."
    return Chart(title, groups, key, note, scale.ticks())


class _Scale:
    """Times behind the best. On a linear one, a naive kernel would leave no room for the rest."""

    def __init__(self, furthest: float) -> None:
        self._end = max(furthest, _LEAST_END) ** _HEADROOM

    def position(self, behind: float) -> float:
        share = math.log(max(behind, 1e-9)) / math.log(self._end)
        return min(max(_BEST_AT + (100 - _BEST_AT) * share, 0), 100)

    def ticks(self) -> list[tuple[float, str]]:
        ratios = [ratio for ratio in log_ticks(1, self._end) if ratio > 1]
        return [(_BEST_AT, "best"), *((self.position(r), f"{r:,.0f}×") for r in ratios)]


def _workload(cohort: CohortSummary, scale: _Scale) -> Group:
    title = fitted(cohort.workload, 400)
    if rest := cohort.outcomes[_MOST_ROWS:]:
        failed = sum(outcome.kind == "failed" for outcome in rest)
        title += f" (and {len(rest):,} more{f', of which {failed:,} failed' if failed else ''})"
    return Group(title, [_dot(outcome, cohort, scale) for outcome in cohort.outcomes[:_MOST_ROWS]])


def _dot(outcome: Outcome, cohort: CohortSummary, scale: _Scale) -> Bar:
    name = fitted(outcome.implementation, _NAME_PIXELS)
    if not outcome.value or not outcome.bounds:
        return Bar(name, [], STATUS_WORDS[outcome.status], is_fault=True)
    leads = cohort.verdict == "clear" and outcome is cohort.outcomes[0]
    kind = "suspect" if outcome.doubted else "faster" if leads else "plain"
    behind, metric = outcome.behind or 1, cohort.metric
    parts = [amount(outcome.value, metric.unit)]
    if outcome.place == "behind":
        parts.append(words.compared(1 / behind, metric))
    if outcome.doubted:
        parts.append(words.IN_DOUBT)
    elif outcome.peak:
        share = outcome.peak.share
        parts.append(f"{share:.0%} of peak" if share >= 0.01 else "under 1% of peak")
    way = 1 if metric.better == "lower" else -1
    ends = (behind * max(bound / outcome.value, 1e-9) ** way for bound in outcome.bounds)
    low, high = sorted(map(scale.position, ends))
    interval = (low, high) if outcome.has_interval else None
    dot = kind, scale.position(behind)
    return Bar(name, [], " · ".join(parts), interval, outcome.doubted, dot)


def _standings(title: str, board: Board) -> Chart:
    bars = []
    for row in board.rows[:_MOST_ROWS]:
        tried = f" of {row.attempted:,} tried" if row.attempted < board.problems else ""
        figure = f"{row.correct:,} correct{tried}"
        figure += f" · {compared(row.geomean)}" if row.geomean else ""
        figure += f" · {tally(row.flagged):,} {words.IN_DOUBT}" if row.flagged else ""
        name, segments = fitted(row.name, _NAME_PIXELS), _outcome_bar(row, board.problems)
        bars.append(Bar(name, segments, figure, is_fault=bool(row.flagged)))
    key = [("correct", "correct"), ("incorrect", "failed"), ("not-compiled", "did not compile")]
    note = f"Of {counted(board.problems, 'problem')}. "
    if board.baseline:
        key.insert(0, ("faster", "faster"))
        note += f"Speed is the geometric mean against {fitted(board.baseline, _NAME_PIXELS)}."
    else:
        note += "No baseline was timed, so there are no speed-ups."
    if any(row.flagged_over(1) for row in board.rows[:_MOST_ROWS]):
        key.insert(1, ("suspect", f"faster, but {words.IN_DOUBT}"))
    if len(board.rows) > _MOST_ROWS:
        note += f" {_MOST_ROWS} of {len(board.rows):,} rows."
    return Chart(title, [Group("", bars)], key, note)


def _outcome_bar(row: Score, problems: int) -> list[tuple[str, float, float]]:
    faster = row.faster[THRESHOLDS.index(1)]
    flagged = row.flagged_over(1)
    counts = {
        "faster": faster - flagged,
        "suspect": flagged,
        "correct": row.correct - faster,
        "incorrect": tally(row.incorrect),
        "not-compiled": tally(row.not_compiled),
    }
    ends = accumulate(counts.values())
    return [
        (kind, round(100 * (end - count) / problems, 1), round(100 * count / problems, 1))
        for (kind, count), end in zip(counts.items(), ends, strict=True)
        if count
    ]
