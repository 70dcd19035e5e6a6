"""A host's standings as rows, and the lists of wins and losses behind their counts."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from site_builder import urls, words
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.results import OutcomeKind
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.entries import Entry, entries_in, tally
from site_builder.analysis.scoreboard.result_sets import ResultSet
from site_builder.analysis.scoreboard.scores import Score
from site_builder.identity import fingerprint
from site_builder.pages.bars import Segment, rival_kinds, stacked
from site_builder.pages.flags import flag_words, flags_of
from site_builder.pages.renderer import Renderer
from site_builder.units import counted, factor_of, shortened

COUNTED: tuple[OutcomeKind, ...] = ("win", "tie", "loss", "failed")
# Past this many rows, an implementation with a single result is left to its kernel's page.
_MOST_LONE_RESULTS = 200
_REASON_LENGTH = 160


class StandingRow(NamedTuple):
    standing: Score
    league: Board
    url: str | None
    # Against the baseline: `1.74× faster`.
    mean: str
    coverage: str
    is_baseline: bool
    bar: list[Segment]
    # Each count, with the link from the root to what it counts.
    counts: list[tuple[str, int, str]]
    head_to_head: str


def league_id(results: ResultSet, league: Board) -> str:
    """It stays the same as results are added, so that a link to a list of losses lasts."""
    metric = results.metric
    setting = (results.protocol_key, metric.name, metric.statistic, metric.unit, metric.role)
    return f"{results.host.id}-{fingerprint(*setting, metric.better, league.baseline, length=6)}"


def listed_standings(league: Board) -> list[Score]:
    return [
        standing
        for place, standing in enumerate(league.everyone)
        if place < _MOST_LONE_RESULTS
        or tally(standing.judged) > 1
        or standing is league.of_baseline
    ]


def standing_row(
    standing: Score, league: Board, results: ResultSet, renderer: Renderer
) -> StandingRow:
    page = urls.html(urls.hardware(results.host.hardware.id))
    name, is_baseline = standing.name, standing is league.of_baseline
    counts = [(str(kind), standing.results[kind]) for kind in COUNTED]
    won, lost = rival_kinds(name, league.baseline, renderer.colours)
    parts = [({"win": won, "loss": lost}.get(kind, kind), count) for kind, count in counts]
    query, anchor = urlencode({"implementation": name}), league_id(results, league)
    pair = {"a": name} | ({"b": league.baseline} if league.baseline and not is_baseline else {})
    pair["host"] = results.host.id
    return StandingRow(
        standing=standing,
        league=league,
        url=renderer.implementation_url(name),
        mean=words.compared(standing.geomean, league.metric) if standing.geomean else "",
        coverage=coverage(standing, league),
        is_baseline=is_baseline,
        bar=stacked(parts, max(league.problems, sum(count for _, count in counts))),
        counts=[(kind, count, f"{page}?{query}&outcome={kind}#{anchor}") for kind, count in counts],
        head_to_head=f"{urls.html(urls.HEAD_TO_HEAD)}?{urlencode(pair)}"
        if standing.compared
        else "",
    )


def coverage(score: Score, league: Board) -> str:
    """`on 133 of 250 kernels; 117 were timed on different GPUs`. Empty if it covers them all."""
    parts = []
    if score.compared < league.problems:
        parts.append(f"on {score.compared:,} of {counted(league.problems, league.noun)}")
    if split := league.split_by_hardware.get(score.name):
        parts.append(f"{split:,} {'was' if split == 1 else 'were'} timed on different GPUs")
    elif alone := score.results["alone"]:
        parts.append(f"passed {alone:,} more, not compared")
    if not split and (gaps := score.attempted - tally(score.judged)):
        parts.append(f"passed {gaps:,} that the baseline lacks")
    if 0 < score.without_intervals < score.compared:
        parts.append(f"{score.without_intervals:,} with no error bars")
    return "; ".join(parts)


def outcome_lists(league: Board, colours: Mapping[str, int]) -> dict[str, object]:
    """What static/outcomes.js shows: each implementation's results, the best ratio first."""
    places: dict[str, int] = {}
    cohorts: list[tuple[object, ...]] = []
    lists = []
    for standing in listed_standings(league):
        rows: list[tuple[object, ...]] = []
        widest = [(_widest(entry), entry.weight) for entry in standing.judged]
        for entry, count in sorted(widest, key=lambda pair: -(pair[0].ratio or 0)):
            cohort, outcome, rival = entry.cohort, entry.outcome, entry.rival
            if entry.kind == "alone":
                continue
            if cohort.id not in places:
                places[cohort.id] = len(cohorts)
                detail = cohort.workload or cohort.kernel.detail
                flags = [*map(flag_words, flags_of([cohort]))] if cohort.flags else []
                cohorts.append((cohort.link, cohort.kernel.name, detail, flags))
            row = places[cohort.id], entry.kind, count, entry.doubted
            if rival and entry.ratio:
                against = "" if rival.kind == "baseline" else rival.implementation
                rows.append((*row, round(entry.ratio, 6), outcome.value, against))
            else:
                reason = shortened(outcome.reason or "", _REASON_LENGTH)
                rows.append((*row, None, STATUS_WORDS[outcome.status], reason))
        lists.append((standing.name, rival_kinds(standing.name, league.baseline, colours), rows))
    return {
        "baseline": league.baseline,
        "metric": league.metric,
        "cohorts": cohorts,
        "lists": lists,
    }


def _widest(entry: Entry) -> Entry:
    """Of a long sweep's workloads that ended alike, only the widest gap is listed."""
    if entry.weight == 1 or not entry.ratios:
        return entry
    widest = max(max(entry.ratios), min(entry.ratios), key=factor_of)
    member = entry.cohort.member(entry.ratios.index(widest))
    return next(own for own in entries_in(member) if own.outcome.name == entry.outcome.name)
