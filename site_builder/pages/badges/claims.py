"""The few words on a badge. They claim no more than the verdicts behind them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from site_builder.analysis.across_kernels.badges import Subject
from site_builder.analysis.scoreboard.boards import Board
from site_builder.analysis.scoreboard.leads import leads
from site_builder.analysis.summaries import CohortSummary
from site_builder.pages.badges.text import fitted
from site_builder.units import amount, counted, listed
from site_builder.words import against, superlative

Tone = Literal["sure", "unsure", "bad"]
_MOST_NAMED = 2


class Claim(NamedTuple):
    text: str
    tone: Tone = "unsure"
    # The implementations that it speaks of.
    about: Sequence[str] = ()


def claim_of(subject: Subject) -> Claim:
    cohorts = subject.board.cohorts if subject.board else subject.cohorts
    if subject.board:
        claim = _of_standings(subject.board)
    elif any(cohort.leaders for cohort in cohorts):
        claim = _of_one(*cohorts) if len(cohorts) == 1 else _of_many(cohorts)
        claim = _with_failures(_with_doubts(claim, cohorts), cohorts)
    else:
        claim = Claim("no result", "bad" if cohorts else "unsure")
    if any("example" in cohort.flags for cohort in cohorts):
        return Claim(f"example data: {claim.text}")
    return claim


def _short(name: str) -> str:
    return fitted(name, 240)


def _of_one(cohort: CohortSummary) -> Claim:
    if cohort.outcomes[0].is_wrong:
        return Claim("no winner to trust", "bad")
    text, tone = _lead_in(cohort)
    return Claim(text, tone, cohort.leaders)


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


def _of_many(cohorts: Sequence[CohortSummary]) -> Claim:
    """Code that is wrong on any workload is never the one that it praises."""
    workloads = counted(len(cohorts), "workload")
    wrong = {own.implementation for c in cohorts for own in c.outcomes if own.is_wrong}
    ways: tuple[tuple[str, str, Tone], ...] = (
        ("clear", superlative(cohorts[0].metric), "sure"),
        ("reported", "best reported", "unsure"),
    )
    for verdict, words, tone in ways:
        ahead = leads([cohort for cohort in cohorts if cohort.verdict == verdict]).ahead
        if led := [(name, count) for name, count in ahead if name not in wrong]:
            most = led[0][1]
            names = [name for name, count in led if count == most]
            each = " each" if len(names) > 1 else ""
            text = f"{listed([*map(_short, names)], 3)}{each} {words} on {most:,} of {workloads}"
            return Claim(text, tone if 2 * most > len(cohorts) else "unsure", names)
    if leads(cohorts).contested:
        return Claim(f"no clear winner on {workloads}")
    return Claim(f"{workloads}, not compared")


def _with_doubts(claim: Claim, cohorts: Sequence[CohortSummary]) -> Claim:
    """Those of the figures that it rests on."""
    text, tone, about = claim
    led = [cohort for cohort in cohorts if not about or set(about) & set(cohort.leaders)]
    if any("unrepeatable" in cohort.flags for cohort in led):
        text, tone = f"{text}; not in every rerun", "unsure"
    doubts = (set(own.doubts) - {"wrong-elsewhere"} for c in led for own in c.outcomes)
    if flagged := sum(map(bool, doubts)):
        text, tone = f"{text}; {flagged:,} flagged", "bad"
    return Claim(text, tone, about)


def _with_failures(claim: Claim, cohorts: Sequence[CohortSummary]) -> Claim:
    """Each is put down to its own implementation, so that none seems to be the leader's."""
    text, tone, about = claim
    outcomes = [outcome for cohort in cohorts for outcome in cohort.outcomes]
    wrong = {own.name for own in outcomes if own.is_wrong}
    failed = {own.name for own in outcomes if own.kind == "failed"}
    for names, what in ((wrong, "gave wrong output"), (failed - wrong, "failed")):
        if len(names) > _MOST_NAMED:
            text += f"; {len(names):,} implementations {what}"
        elif names:
            text += f"; {listed([*map(_short, sorted(names))])} {what}"
    return Claim(text, "bad" if wrong & set(about) else tone, about)


def _of_standings(board: Board) -> Claim:
    """The first row's own figures. Whether it is truly ahead of the second is not tested."""
    row = board.rows[0]
    text = f"{_short(row.name)}: {row.correct:,} of {board.problems:,} correct"
    if row.geomean and board.baseline:
        text += f", {against(row.geomean, _short(board.baseline))}"
        text += f" on {len(row.timed):,}" if row.untimed else ""
    if row.flagged:
        return Claim(f"{text}; {len(row.flagged):,} flagged", "bad")
    if not row.correct:
        return Claim(text, "bad")
    is_wrong = any(entry.outcome.is_wrong for entry in row.entries)
    return Claim(text, "unsure" if is_wrong or (row.geomean or 1) < 1 else "sure")
