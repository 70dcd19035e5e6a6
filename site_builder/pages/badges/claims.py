"""The few words on a badge. They claim no more than the verdicts behind them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from site_builder.analysis.badges import Subject
from site_builder.analysis.leaderboards.boards import Board
from site_builder.analysis.leads import leads
from site_builder.analysis.summaries import CohortSummary
from site_builder.pages.badges.text import fitted
from site_builder.units import amount, counted, listed, times

Tone = Literal["sure", "unsure", "bad"]


class Claim(NamedTuple):
    text: str
    tone: Tone = "unsure"


def claim_of(subject: Subject) -> Claim:
    cohorts = subject.board.cohorts if subject.board else subject.cohorts
    if subject.board:
        claim = _of_standings(subject.board)
    elif any(cohort.leaders for cohort in cohorts):
        claim = _with_faults(_of_one(*cohorts) if len(cohorts) == 1 else _of_many(cohorts), cohorts)
    else:
        claim = Claim("no result", "bad" if cohorts else "unsure")
    if any("example" in cohort.flags for cohort in cohorts):
        return Claim(f"example data: {claim.text}")
    return claim


def _short(name: str) -> str:
    return fitted(name, 240)


def _of_one(cohort: CohortSummary) -> Claim:
    best, *rest = cohort.outcomes
    name, figure = _short(best.implementation), amount(best.value or 0, cohort.metric.unit)
    match cohort.verdict:
        case "clear" if best.speedup and best.kind == "win" and best.has_interval:
            lead = f"{times(best.speedup)} faster than {_short(cohort.baseline or '')}"
            return Claim(f"{name} {lead}", "sure")
        case "clear" if cohort.lead:
            lead = f"{times(cohort.lead)} faster than {_short(rest[0].implementation)}"
            return Claim(f"{name} {lead}", "sure")
        case "close" | "reported" if not cohort.has_sole_leader:
            return Claim(f"{name} and {_short(rest[0].implementation)} within 2%")
        case "tie":
            return Claim(f"no clear difference: {listed([*map(_short, cohort.leaders)], 3)}")
        case "reported":
            return Claim(f"{name} best reported, {figure}")
    return Claim(f"{name} {figure}, not compared")


def _of_many(cohorts: Sequence[CohortSummary]) -> Claim:
    workloads = counted(len(cohorts), "workload")
    ways: tuple[tuple[str, str, Tone], ...] = (
        ("clear", "fastest", "sure"),
        ("reported", "best reported", "unsure"),
    )
    for verdict, words, tone in ways:
        if led := leads([cohort for cohort in cohorts if cohort.verdict == verdict]).ahead:
            most = led[0][1]
            names = [_short(name) for name, count in led if count == most]
            each = " each" if len(names) > 1 else ""
            text = f"{listed(names, 3)}{each} {words} in {most:,} of {workloads}"
            return Claim(text, tone if 2 * most > len(cohorts) else "unsure")
    if leads(cohorts).ties:
        return Claim(f"no clear winner in {workloads}")
    return Claim(f"{workloads}, not compared")


def _with_faults(claim: Claim, cohorts: Sequence[CohortSummary]) -> Claim:
    outcomes = [outcome for cohort in cohorts for outcome in cohort.outcomes]
    text, tone = claim
    if failed := sum(outcome.kind == "failed" for outcome in outcomes):
        text += f"; {failed:,} failed"
    if any("unrepeatable" in cohort.flags for cohort in cohorts):
        text, tone = f"{text}; not in every rerun", "unsure"
    if flagged := sum(outcome.doubted for outcome in outcomes):
        text, tone = f"{text}; {flagged:,} flagged", "bad"
    return Claim(text, tone)


def _of_standings(board: Board) -> Claim:
    """The first row's own figures. Whether it is truly ahead of the second is not tested."""
    row = board.rows[0]
    text = f"{_short(row.name)}: {row.correct:,} of {board.problems:,} correct"
    if row.geomean and board.baseline:
        text += f", geomean {times(row.geomean)} vs {_short(board.baseline)}"
        text += f" on {len(row.timed):,}" if row.untimed else ""
    if row.flagged:
        return Claim(f"{text}; {len(row.flagged):,} flagged", "bad")
    return Claim(text, "sure" if row.correct else "bad")
