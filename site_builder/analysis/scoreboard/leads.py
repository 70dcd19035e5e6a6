"""Who is ahead: on one kernel's workloads, and over many kernels."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from site_builder.analysis.results import PeakShare
from site_builder.analysis.scoreboard.overall import Overall, Ranking, ranking_of
from site_builder.analysis.summaries import CohortSummary, count_of
from site_builder.identity import natural_key
from site_builder.published.warning import Code

# To lead a smaller share of the comparisons than this is not to lead them.
_LEAST_SHARE = 0.25


class Leads(Struct, frozen=True, gc=False):
    """Of the cohorts that hold a comparison, how many each implementation leads alone."""

    cohorts: Sequence[CohortSummary]
    # The most first.
    ahead: list[tuple[str, int]]
    # Those in which several are level at the front.
    ties: int
    # How many of each one's leads rest on a run with a serious warning; on a reported figure
    # alone; and on an order that reruns did not keep.
    doubted: Counter[str]
    reported: Counter[str]
    unrepeatable: Counter[str]
    # The serious warnings behind `doubted`.
    doubts: dict[str, set[Code]]
    # Those that lead with code that gave wrong output on another workload of that kernel.
    wrong: set[str]

    @property
    def contested(self) -> int:
        return self.ties + sum(count for _, count in self.ahead)

    @property
    def without_interval(self) -> int:
        return self.reported.total()

    @property
    def is_reported(self) -> bool:
        """Whether every lead rests on figures with no interval."""
        return 0 < self.without_interval == self.contested - self.ties

    @property
    def is_scattered(self) -> bool:
        """As in a contest, where each kernel has a winner of its own."""
        most = self.ahead[0][1] if self.ahead else 0
        return 0 < most < _LEAST_SHARE * self.contested or (most == 1 and self.contested > 2)

    @property
    def front_runner(self) -> str | None:
        return None if self.is_scattered else sole_first(self.ahead)


class KernelLead(Struct, frozen=True, gc=False, kw_only=True):
    """One kernel on one host, protocol and metric, over all its workloads."""

    cohorts: Sequence[CohortSummary]
    # Of one workload, those at its front. Of several, the first in their ranking, if any is.
    leaders: Sequence[str]
    # Of a sole leader, over the next.
    margin: float | None
    ranking: Ranking | None
    # Of each workload's best run, least first.
    peaks: list[PeakShare]
    failed: int
    # Those that gave wrong output on some of its workloads, and have a time on others.
    wrong: list[str]
    doubted: int

    @property
    def runner_up(self) -> str:
        """Whom `margin` is over."""
        if self.ranking:
            return self.ranking.rows[1].implementation
        return self.cohorts[0].outcomes[1].name

    @property
    def more_often_ahead(self) -> Overall | None:
        """Whoever wins the most workloads, if that is not the one that leads on average."""
        if not self.ranking or not self.margin:
            return None
        most = max(self.ranking.rows, key=lambda row: row.ahead)
        return most if most.ahead > self.ranking.rows[0].ahead else None

    @property
    def is_contested(self) -> bool:
        return any(cohort.lead for cohort in self.cohorts)

    @property
    def is_reported(self) -> bool:
        """Whether every comparison rests on figures with no interval."""
        return {cohort.verdict for cohort in self.cohorts if cohort.lead} == {"reported"}

    def has_run(self, name: str) -> bool:
        return any(outcome.name == name for c in self.cohorts for outcome in c.outcomes)


def most_first(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], natural_key(item[0])))


def sole_first(counts: Sequence[tuple[str, int]]) -> str | None:
    """Of `most_first`'s, the one that has more than any other."""
    is_shared = len(counts) > 1 and counts[0][1] == counts[1][1]
    return counts[0][0] if counts and not is_shared else None


def leads(cohorts: Sequence[CohortSummary]) -> Leads:
    led = [cohort for cohort in cohorts if cohort.has_sole_leader]
    doubted = [c for c in led if c.outcomes[0].doubts or c.outcomes[1].doubts_a_rival]
    doubts: dict[str, set[Code]] = {}
    for best, rival, *_ in (cohort.outcomes for cohort in doubted):
        doubts.setdefault(best.implementation, set()).update(best.doubts or rival.doubts)
    return Leads(
        cohorts=cohorts,
        ahead=most_first(_by_leader(led)),
        ties=count_of(cohort for cohort in cohorts if len(cohort.leaders) > 1),
        doubted=_by_leader(doubted),
        doubts=doubts,
        reported=_by_leader(cohort for cohort in led if cohort.verdict == "reported"),
        unrepeatable=_by_leader(cohort for cohort in led if "unrepeatable" in cohort.flags),
        wrong=set(_by_leader(cohort for cohort in led if cohort.outcomes[0].is_wrong)),
    )


def _by_leader(cohorts: Iterable[CohortSummary]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for cohort in cohorts:
        counts[cohort.outcomes[0].implementation] += cohort.weight
    return counts


def kernel_lead(cohorts: Sequence[CohortSummary]) -> KernelLead:
    outcomes = [outcome for cohort in cohorts for outcome in cohort.outcomes]
    peaks = [peak for c in cohorts if c.leaders and (peak := c.outcomes[0].peak)]
    ranking = ranking_of(cohorts) if count_of(cohorts) > 1 else None
    leaders, margin = _front(cohorts, ranking)
    return KernelLead(
        cohorts=cohorts,
        leaders=leaders,
        margin=margin,
        ranking=ranking,
        peaks=sorted(peaks, key=lambda peak: peak.share),
        failed=count_of(c for c in cohorts for own in c.outcomes if own.kind == "failed"),
        wrong=sorted({own.name for own in outcomes if own.value and own.is_wrong}),
        doubted=count_of(c for c in cohorts for own in c.outcomes if own.doubts),
    )


def _front(
    cohorts: Sequence[CohortSummary], ranking: Ranking | None
) -> tuple[Sequence[str], float | None]:
    """The leaders, and the margin of one that leads alone."""
    if ranking:
        return [row.implementation for row in ranking.leaders], ranking.margin
    first = cohorts[0]
    if count_of(cohorts) == 1:
        return first.leaders, first.lead if first.has_sole_leader else None
    return list({name: None for cohort in cohorts for name in cohort.leaders}), None


def disagree(hosts: Sequence[KernelLead]) -> bool:
    """Whether one host's sole leader lost on another, to a rival that it beat on the first."""
    return any(
        winner not in other.leaders
        and other.has_run(winner)
        and any(lead.has_run(rival) for rival in other.leaders)
        for lead in hosts
        if len(lead.leaders) == 1 and (lead.margin or lead.wrong)
        for winner in lead.leaders
        for other in hosts
    )
