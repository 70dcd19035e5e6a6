"""The few words on a badge. They claim no more than the verdicts behind them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from site_builder.analysis.across_kernels.badges import Subject
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.entries import tally
from site_builder.analysis.scoreboard.leads import leads
from site_builder.analysis.scoreboard.praise import Praise, praise_for
from site_builder.analysis.summaries import CohortSummary
from site_builder.pages.badges.text import fitted
from site_builder.units import amount, counted, listed
from site_builder.words import against, in_doubt, superlative

Tone = Literal["sure", "unsure", "bad"]
_MOST_NAMED = 2


class Claim(NamedTuple):
    text: str
    tone: Tone = "unsure"


def claim_of(subject: Subject) -> Claim:
    cohorts = subject.board.cohorts if subject.board else subject.cohorts
    if subject.board:
        claim = _of_standings(subject.board)
    elif any(cohort.leaders for cohort in cohorts):
        praise = praise_for(cohorts)
        claim = _of_one(cohorts[0], praise) if len(cohorts) == 1 else _of_many(cohorts, praise)
        claim = _with_failures(_with_doubts(claim, praise), praise)
    else:
        claim = Claim("no result", "bad" if cohorts else "unsure")
    if any("example" in cohort.flags for cohort in cohorts):
        return Claim(f"example data: {claim.text}")
    return claim


def _short(name: str) -> str:
    return fitted(name, 240)


def _of_one(cohort: CohortSummary, praise: Praise) -> Claim:
    return Claim(*_lead_in(cohort)) if praise.names else Claim("no winner to trust", "bad")


def _lead_in(cohort: CohortSummary) -> tuple[str, Tone]:
    best, *rest = cohort.outcomes
    name, figure = _short(best.implementation), amount(best.value or 0, cohort.metric.unit)
    match cohort.verdict:
        case "clear" if best.speedup and best.kind == "win" and best.has_interval:
            baseline = _short(cohort.baseline or "")
            return f"{name} {against(best.speedup, baseline, cohort.metric)}", "sure"
        case "clear" if cohort.lead:
            runner_up = _short(rest[0].implementation)
            return f"{name} {against(cohort.lead, runner_up, cohort.metric)}", "sure"
        case "close" | "reported" if not cohort.has_sole_leader:
            return f"{name} and {_short(rest[0].implementation)} within 2%", "unsure"
        case "tie":
            return f"no clear difference: {listed([*map(_short, cohort.leaders)], 3)}", "unsure"
        case "reported":
            return f"{name} best reported, {figure}", "unsure"
    return f"{name} {figure}, not compared", "unsure"


def _of_many(cohorts: Sequence[CohortSummary], praise: Praise) -> Claim:
    workloads = counted(len(cohorts), "workload")
    if not praise.names:
        is_contested = leads(cohorts).contested
        return Claim(
            f"no clear winner on {workloads}" if is_contested else f"{workloads}, not compared"
        )
    who = listed([*map(_short, praise.names)], 3) + (" each" if len(praise.names) > 1 else "")
    what = superlative(cohorts[0].metric) if praise.is_clear else "best reported"
    is_sure = praise.is_clear and 2 * praise.wins > len(cohorts)
    return Claim(f"{who} {what} on {praise.wins:,} of {workloads}", "sure" if is_sure else "unsure")


def _with_doubts(claim: Claim, praise: Praise) -> Claim:
    text, tone = claim
    if praise.is_unrepeatable:
        text, tone = f"{text}; not in every rerun", "unsure"
    if praise.flagged:
        text, tone = f"{text}; {in_doubt(praise.flagged)}", "bad"
    return Claim(text, tone)


def _with_failures(claim: Claim, praise: Praise) -> Claim:
    """Each is put down to its own implementation, so that none seems to be the leader's."""
    text, tone = claim
    for names, what in ((praise.wrong, "gave wrong output"), (praise.failed, "failed")):
        if len(names) > _MOST_NAMED:
            text += f"; {len(names):,} implementations {what}"
        elif names:
            text += f"; {listed([*map(_short, names)])} {what}"
    return Claim(text, "bad" if set(praise.wrong) & set(praise.names) else tone)


def _of_standings(board: Board) -> Claim:
    """The first row's own figures. Whether it is truly ahead of the second is not tested."""
    row = board.rows[0]
    text = f"{_short(row.name)}: {row.correct:,} of {board.problems:,} correct"
    if row.geomean and board.baseline:
        text += f", {against(row.geomean, _short(board.baseline))}"
        text += f" on {tally(row.timed):,}" if row.untimed else ""
    if row.flagged:
        return Claim(f"{text}; {in_doubt(tally(row.flagged))}", "bad")
    if not row.correct:
        return Claim(text, "bad")
    return Claim(text, "unsure" if row.is_wrong or (row.geomean or 1) < 1 else "sure")
