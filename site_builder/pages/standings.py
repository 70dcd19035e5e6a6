"""A host's standings as rows, and the lists of wins and losses behind their counts."""

from typing import NamedTuple
from urllib.parse import urlencode

from site_builder import urls
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.results import OutcomeKind
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.result_sets import ResultSet
from site_builder.analysis.scoreboard.scores import Score
from site_builder.analysis.summaries import CohortSummary
from site_builder.identity import fingerprint
from site_builder.pages.renderer import Renderer
from site_builder.published.warning import Code
from site_builder.units import amount, shortened, times

COUNTED: tuple[OutcomeKind, ...] = ("win", "tie", "loss", "failed")
# Past this many rows, an implementation with a single result is left to its kernel's page.
_MOST_LONE_RESULTS = 200
_REASON_LENGTH = 160


class Segment(NamedTuple):
    """A part of a stacked bar, in percent of its width."""

    kind: str
    start: float
    width: float


class StandingRow(NamedTuple):
    standing: Score
    league: Board
    url: str | None
    mean: str
    coverage: str
    # The share that are at least twice as fast, which the chart shows for every ratio.
    doubled: str
    is_baseline: bool
    bar: list[Segment]
    # Each count, with the link from the root to what it counts.
    counts: list[tuple[str, int, str]]
    head_to_head: str


def own_flags(cohort: CohortSummary) -> list[Code]:
    """Inputs that differ between hosts change no comparison on one, so that is said apart."""
    return [code for code in cohort.flags if code != "suspect-workload"]


def stacked(parts: list[tuple[str, int]], whole: int) -> list[Segment]:
    segments, start = [], 0.0
    for kind, count in parts:
        if count:
            segments.append(Segment(kind, round(start, 1), round(100 * count / whole, 1)))
            start += 100 * count / whole
    return segments


def league_id(results: ResultSet, league: Board) -> str:
    """It stays the same as results are added, so that a link to a list of losses lasts."""
    metric = results.metric
    setting = (results.protocol_key, metric.name, metric.statistic, metric.unit, metric.role)
    return f"{results.host.id}-{fingerprint(*setting, metric.better, league.baseline, length=6)}"


def listed_standings(league: Board) -> list[Score]:
    return [
        standing
        for place, standing in enumerate(league.everyone)
        if place < _MOST_LONE_RESULTS or len(standing.judged) > 1 or standing is league.of_baseline
    ]


def standing_row(
    standing: Score, league: Board, results: ResultSet, renderer: Renderer
) -> StandingRow:
    page = urls.html(urls.hardware(results.host.hardware.id))
    name, is_baseline = standing.name, standing is league.of_baseline
    counts = [(str(kind), standing.results[kind]) for kind in COUNTED]
    query, anchor = urlencode({"implementation": name}), league_id(results, league)
    pair = {"a": name} | ({"b": league.baseline} if league.baseline and not is_baseline else {})
    pair["host"] = results.host.id
    return StandingRow(
        standing=standing,
        league=league,
        url=renderer.implementation_url(name),
        mean=times(standing.geomean) if standing.geomean else "",
        coverage=league.coverage(standing),
        doubled=f"{standing.share_at_least(2):.0%}" if standing.speedups else "",
        is_baseline=is_baseline,
        bar=stacked(counts, max(league.problems, sum(count for _, count in counts))),
        counts=[(kind, count, f"{page}?{query}&outcome={kind}#{anchor}") for kind, count in counts],
        head_to_head=f"{urls.html(urls.HEAD_TO_HEAD)}?{urlencode(pair)}"
        if standing.compared
        else "",
    )


def outcome_lists(league: Board) -> dict[str, object]:
    """What static/outcomes.js shows: each implementation's results, the best ratio first."""
    places: dict[str, int] = {}
    cohorts: list[tuple[object, ...]] = []
    lists = []
    unit = league.metric.unit
    for standing in listed_standings(league):
        rows = []
        for entry in sorted(standing.judged, key=lambda entry: -(entry.ratio or 0)):
            cohort, own, rival = entry.cohort, entry.outcome, entry.rival
            if entry.kind == "alone":
                continue
            if cohort.id not in places:
                places[cohort.id] = len(cohorts)
                detail = cohort.workload or cohort.kernel.detail
                cohorts.append((cohort.link, cohort.kernel.name, detail, own_flags(cohort)))
            if rival and entry.ratio and own.value:
                against = "" if rival.kind == "baseline" else rival.implementation
                figures = times(entry.ratio), amount(own.value, unit), against
            else:
                figures = "", STATUS_WORDS[own.status], shortened(own.reason or "", _REASON_LENGTH)
            rows.append((places[cohort.id], entry.kind, *figures, entry.doubted))
        lists.append((standing.name, rows))
    return {"baseline": league.baseline, "cohorts": cohorts, "lists": lists}
