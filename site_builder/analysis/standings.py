"""How each implementation fares across the kernels of one host."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from site_builder.analysis.overall import NEARLY_ALL
from site_builder.analysis.summaries import CohortSummary
from site_builder.analysis.tallies import Entry, Tally
from site_builder.identity import natural_key
from site_builder.model import Metric
from site_builder.stats.ranking import geometric_mean
from site_builder.units import counted

# A kernel and a workload.
_Case = tuple[str, str]
# The implementations that passed in each case.
Passed = Mapping[_Case, set[str]]


class Standing(Tally):
    def __init__(self, implementation: str, entries: list[Entry], has_baseline: bool) -> None:
        super().__init__(entries)
        self.implementation = implementation
        # Without a baseline the rival differs from row to row, so there is no mean to compare.
        self.speedups = self.ratios if has_baseline else []
        self.mean_speedup = geometric_mean(self.speedups) if self.speedups else None
        self.without_interval = sum(
            [not (e.outcome.has_interval and e.rival.has_interval) for e in entries if e.rival]
        )
        # Cases where it and the baseline both passed under one label, but on different devices.
        self.split_by_hardware = 0

    @property
    def tried(self) -> int:
        """What a share of speed-ups is taken of. A failure beats nothing, but counts."""
        return len(self.speedups) + self.results["failed"]

    def share_at_least(self, ratio: float) -> float:
        return sum([speedup >= ratio for speedup in self.speedups]) / self.tried


@dataclass
class Standings:
    """The cohorts that share a metric, a protocol and a baseline, and so one mean."""

    metric: Metric
    protocol: str
    baseline: str | None
    cases: int
    noun: str
    # All but the baseline's.
    standings: list[Standing]
    # Against the best of the others.
    of_baseline: Standing | None

    @property
    def everyone(self) -> list[Standing]:
        return [*self.standings, self.of_baseline] if self.of_baseline else self.standings

    @cached_property
    def by_name(self) -> dict[str, Standing]:
        return {standing.implementation: standing for standing in self.everyone}

    def coverage(self, standing: Standing) -> str:
        """`on 133 of 250 kernels; 117 were timed on different GPUs`."""
        text = f"on {standing.compared:,} of {counted(self.cases, self.noun)}"
        if split := standing.split_by_hardware:
            text += f"; {split:,} {'was' if split == 1 else 'were'} timed on different GPUs"
        elif alone := standing.kinds.count("alone"):
            text += f"; passed {alone:,} more, not compared"
        if standing.without_interval == standing.compared > 0:
            text += "; no intervals"
        elif standing.without_interval:
            text += f"; {standing.without_interval:,} without intervals"
        return text


def noun_for(cohorts: Sequence[CohortSummary]) -> str:
    """What a count of these is a count of: kernels, unless one has several workloads."""
    cases = {cohort.case for cohort in cohorts}
    return "kernel" if len({kernel for kernel, _ in cases}) == len(cases) else "workload"


def passed_in(cohorts: Sequence[CohortSummary]) -> Passed:
    passed: dict[_Case, set[str]] = defaultdict(set)
    for cohort in cohorts:
        passed[cohort.case] |= _names_that_passed(cohort)
    return passed


def leagues(
    cohorts: Sequence[CohortSummary],
    entries: Mapping[str, list[Entry]],
    passed: Passed,
) -> list[Standings]:
    """One for each baseline among cohorts of one protocol and metric, the widest first.

    `passed` is of every device under a host label that covers several models.
    """
    # A cohort that lacks a baseline is a gap in the coverage of the usual one.
    named = Counter(cohort.baseline for cohort in cohorts if cohort.baseline).most_common(1)
    usual = named[0][0] if named else None
    members = defaultdict(list)
    for cohort in cohorts:
        members[cohort.baseline or usual].append(cohort)
    counted_in: dict[str | None, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for name, own in entries.items():
        for entry in own:
            baseline = entry.cohort.baseline
            if baseline or not usual or entry.kind == "failed":
                counted_in[baseline or usual][name].append(entry)
    found = [_league(name, group, counted_in[name], passed) for name, group in members.items()]
    contested = [league for league in found if any(s.compared for s in league.standings)]
    return sorted(contested, key=lambda league: -league.cases)


def _names_that_passed(cohort: CohortSummary) -> set[str]:
    return {outcome.implementation for outcome in cohort.outcomes if outcome.kind != "failed"}


def _league(
    baseline: str | None,
    cohorts: list[CohortSummary],
    entries: dict[str, list[Entry]],
    passed: Passed,
) -> Standings:
    standings = {name: Standing(name, own, bool(baseline)) for name, own in entries.items()}
    cases = {cohort.case for cohort in cohorts}
    if passed:
        together = [(cohort.case, _names_that_passed(cohort)) for cohort in cohorts]
        met = {(name, case) for case, names in together if baseline in names for name in names}
        for case in cases:
            for name in passed[case] if baseline in passed[case] else ():
                if name != baseline and (name, case) not in met:
                    standings.setdefault(name, Standing(name, [], True)).split_by_hardware += 1
    own = standings.pop(baseline or "", None)
    # Means over different kernels are not comparable, so those that ran nearly all come first.
    enough = NEARLY_ALL * max((s.compared for s in standings.values()), default=0)
    ordered = sorted(
        standings.values(),
        key=lambda s: (
            -min(s.compared, enough),
            -s.kinds.count("win"),
            natural_key(s.implementation),
        ),
    )
    first = cohorts[0]
    noun = noun_for(cohorts)
    return Standings(first.metric, first.protocol, baseline, len(cases), noun, ordered, own)
