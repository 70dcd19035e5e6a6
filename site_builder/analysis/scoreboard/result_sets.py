"""A host's cohorts, in the widest groups that a count or a mean may cover."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.scoreboard.boards import Board, noun_for
from site_builder.analysis.scoreboard.entries import Entry
from site_builder.analysis.scoreboard.leads import KernelLead, Leads, kernel_lead, leads
from site_builder.analysis.scoreboard.leagues import Passed, every_board, leagues, passed_in
from site_builder.analysis.scoreboard.scores import Score
from site_builder.analysis.summaries import CohortSummary, count_of
from site_builder.model import Metric
from site_builder.published.warning import Code

_ROLES = ("primary", "secondary", "setup")
# A protocol's key, a metric, and whether the cohorts are outdated.
SetKey = tuple[str, Metric, bool]


@dataclass(frozen=True, eq=False)
class AcrossLabel:
    """Cohorts of one protocol and metric, on every device of a label that covers several models."""

    # One of the label's hosts.
    host: KnownHost
    cohorts: list[CohortSummary]

    @cached_property
    def passed(self) -> Passed:
        return passed_in(self.cohorts)

    @cached_property
    def split_scores(self) -> list[tuple[Board, Score]]:
        """Of those that the devices kept apart from the baseline, over the pairs that did meet."""
        return [
            (league, score)
            for league in leagues(every_board(self.host, self.cohorts), self.passed)
            for score in league.rows
            if league.split_by_hardware.get(score.name) and score.geomean
        ]


@dataclass(frozen=True, eq=False)
class ResultSet:
    """The cohorts of one host, protocol and metric, kernel by kernel."""

    host: KnownHost
    protocol: str
    protocol_key: str
    metric: Metric
    # The machine has since measured these with other software, so they count in no standings.
    outdated: bool
    cohorts: list[CohortSummary]
    across_label: AcrossLabel

    @property
    def counts(self) -> bool:
        return not self.outdated and self.metric.role != "setup"

    @cached_property
    def noun(self) -> str:
        return noun_for(self.cohorts)

    @cached_property
    def leads(self) -> Leads:
        return leads(self.cohorts)

    @cached_property
    def by_kernel(self) -> list[list[CohortSummary]]:
        return [list(own) for _, own in groupby(self.cohorts, lambda c: c.kernel_id)]

    @cached_property
    def kernels(self) -> list[KernelLead]:
        return list(map(kernel_lead, self.by_kernel))

    @cached_property
    def boards(self) -> list[Board]:
        return every_board(self.host, self.cohorts) if self.counts else []

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """By implementation."""
        entries: dict[str, list[Entry]] = defaultdict(list)
        for score in (score for board in self.boards for score in board.everyone):
            entries[score.name] += score.entries
        return entries

    @cached_property
    def leagues(self) -> list[Board]:
        return leagues(self.boards, self.across_label.passed)

    @cached_property
    def has_examples(self) -> bool:
        return self.kernels_flagged("example") > 0

    @cached_property
    def contested_kernels(self) -> int:
        return len({cohort.kernel_id for cohort in self.cohorts if cohort.lead})

    @cached_property
    def rivals(self) -> set[str]:
        """The implementations that were compared with another."""
        return {o.implementation for cohort in self.cohorts if cohort.lead for o in cohort.outcomes}

    def of_suite(self, suite: str) -> "ResultSet":
        own = [cohort for cohort in self.cohorts if cohort.kernel.suite == suite]
        return self if len(own) == len(self.cohorts) else replace(self, cohorts=own)

    def kernels_flagged(self, code: Code) -> int:
        return len({cohort.kernel_id for cohort in self.cohorts if code in cohort.flags})


def across_label(host: KnownHost, cohorts: Sequence[CohortSummary]) -> dict[SetKey, AcrossLabel]:
    return {key: AcrossLabel(host, own) for key, own in _alike(cohorts).items()}


def result_sets(
    host: KnownHost, cohorts: Sequence[CohortSummary], wider: Mapping[SetKey, AcrossLabel]
) -> list[ResultSet]:
    """What a reader most likely wants comes first."""
    found = [
        ResultSet(host, own[0].protocol, *key, own, wider.get(key) or AcrossLabel(host, []))
        for key, own in _alike(cohorts).items()
    ]
    return sorted(
        found, key=lambda s: (s.outdated, _ROLES.index(s.metric.role), -count_of(s.cohorts))
    )


def _alike(cohorts: Sequence[CohortSummary]) -> dict[SetKey, list[CohortSummary]]:
    alike = defaultdict(list)
    for cohort in cohorts:
        alike[cohort.protocol_key, cohort.metric, cohort.outdated].append(cohort)
    return alike
