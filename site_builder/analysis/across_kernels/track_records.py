"""One implementation's wins and losses everywhere, with times, rates and memory apart."""

from collections import defaultdict
from typing import NamedTuple

from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.entries import Entry
from site_builder.analysis.scoreboard.result_sets import ResultSet
from site_builder.analysis.scoreboard.scores import Score
from site_builder.model import Metric


class TrackRecord(NamedTuple):
    quantity: str
    total: Score
    hosts: list[tuple[ResultSet, Board, Score]]
    # By kernel id.
    kernels: dict[str, Score]
    has_examples: bool

    @property
    def metric(self) -> Metric:
        return self.total.entries[0].cohort.metric

    @property
    def rival(self) -> str | None:
        """Whom all its results are against, if that is one implementation."""
        rivals = {entry.rival.implementation for entry in self.total.entries if entry.rival}
        return rivals.pop() if len(rivals) == 1 else None


def track_records(name: str, overview: Overview) -> list[TrackRecord]:
    """One for each quantity, times first. Metrics of one quantity may share a count of wins."""
    by_quantity = defaultdict(list)
    for results in overview.sets_with(name):
        metric = results.metric
        by_quantity["time" if metric.unit == "ns" else metric.name].append(results)
    ordered = sorted(by_quantity, key=lambda own: (own != "time", own))
    return [_record(name, own, by_quantity[own]) for own in ordered]


def by_host(score: Score) -> dict[str, list[Entry]]:
    """Its entries, by the host's id."""
    entries = defaultdict(list)
    for entry in score.entries:
        entries[entry.cohort.host_id].append(entry)
    return entries


def _record(name: str, quantity: str, sets: list[ResultSet]) -> TrackRecord:
    entries = [entry for results in sets for entry in results.entries[name]]
    by_kernel: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_kernel[entry.cohort.kernel_id].append(entry)
    hosts = [
        (results, league, league.by_name[name])
        for results in sets
        for league in results.leagues
        if name in league.by_name
    ]
    kernels = {kernel_id: Score(name, own) for kernel_id, own in by_kernel.items()}
    has_examples = any(results.has_examples for results in sets)
    return TrackRecord(quantity, Score(name, entries), hosts, kernels, has_examples)
