"""Whom a badge may praise for one kernel's workloads, and what it must own up to."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analysis.scoreboard.leads import leads
from site_builder.analysis.summaries import CohortSummary


class Praise(NamedTuple):
    # Empty if there is nobody to praise. Of one workload, all at its front.
    names: Sequence[str]
    # On how many workloads each of them leads, and whether those verdicts are clear.
    wins: int
    is_clear: bool
    # Of the workloads that they lead: whether reruns changed an order, and the doubted runs.
    is_unrepeatable: bool
    flagged: int
    # Whoever gave wrong output, and whoever else failed.
    wrong: list[str]
    failed: list[str]


def praise_for(cohorts: Sequence[CohortSummary]) -> Praise:
    """Code that is wrong on any workload is never praised."""
    outcomes = [outcome for cohort in cohorts for outcome in cohort.outcomes]
    wrong = {outcome.name for outcome in outcomes if outcome.is_wrong}
    failed = {outcome.name for outcome in outcomes if outcome.kind == "failed"} - wrong
    names, wins, is_clear = _leaders(cohorts)
    led = [cohort for cohort in cohorts if not names or set(names) & set(cohort.leaders)]
    doubts = (set(outcome.doubts) - {"wrong-elsewhere"} for c in led for outcome in c.outcomes)
    return Praise(
        names=names,
        wins=wins,
        is_clear=is_clear,
        is_unrepeatable=any("unrepeatable" in cohort.flags for cohort in led),
        flagged=sum(map(bool, doubts)),
        wrong=sorted(wrong),
        failed=sorted(failed),
    )


def _leaders(cohorts: Sequence[CohortSummary]) -> tuple[Sequence[str], int, bool]:
    """Clear verdicts decide, and reported figures only where there is none."""
    first = cohorts[0]
    if len(cohorts) == 1:
        is_sound = not first.outcomes[0].is_wrong
        return first.leaders if is_sound else (), int(is_sound), first.verdict == "clear"
    wrong = {o.implementation for cohort in cohorts for o in cohort.outcomes if o.is_wrong}
    for verdict in ("clear", "reported"):
        ahead = leads([cohort for cohort in cohorts if cohort.verdict == verdict]).ahead
        if sound := [(name, count) for name, count in ahead if name not in wrong]:
            most = sound[0][1]
            return [name for name, count in sound if count == most], most, verdict == "clear"
    return (), 0, False
