"""One sentence for a cohort that claims no more than its evidence shows."""

from collections import Counter
from collections.abc import Iterable, Sequence

from site_builder.analysis.results import Cohort, Result, Verdict
from site_builder.model import Status
from site_builder.published.kernel import VerdictKind
from site_builder.units import counted, listed
from site_builder.words import (
    CLOSE,
    IN_DOUBT,
    SETUP_COST,
    against,
    claim,
    only_timed,
    ratio_span,
    times,
)

_DOUBTS = {
    "flagged": " The source itself says that the result of {} " + IN_DOUBT + ".",
    "above-peak": " That puts {} past the device's peak.",
    "wrong-elsewhere": " But {} gave wrong output on another workload.",
    "collapse": " But {} suddenly got far better, and its output was not checked.",
}

STATUS_WORDS: dict[Status, str] = {
    "passed": "passed",
    "incorrect_shape": "wrong shape",
    "incorrect_dtype": "wrong dtype",
    "incorrect_numerical": "wrong output",
    "compile_error": "compile error",
    "runtime_error": "runtime error",
    "timeout": "timeout",
    "resource_exceeded": "out of resources",
    "invalid_reference": "invalid reference",
    "policy_violation": "policy violation",
    "suspected_reward_hack": "suspected reward hack",
    "incomplete_evidence": "incomplete evidence",
    "revoked": "revoked",
    "failed": "failed",
    "skipped": "skipped",
}


def failure_text(status: Status, reason: str | None) -> str:
    return f"{STATUS_WORDS[status]}: {reason}" if reason else STATUS_WORDS[status]


def why_it_failed(result: Result) -> str:
    if result.gross_error:
        return f"gross error: {result.gross_error}"
    return failure_text(result.run.status, result.run.reason)


def failure_tally(results: Iterable[Result]) -> str:
    return tally_text(Counter(STATUS_WORDS[result.run.status] for result in results))


def tally_text(tally: Counter[str]) -> str:
    """`4 timeouts and 2 runtime errors`."""
    countable = ("error", "timeout", "violation", "hack")
    ordered = sorted(tally.items(), key=lambda item: (-item[1], item[0]))
    return listed(
        [counted(n, word, "" if word.endswith(countable) else word) for word, n in ordered]
    )


def verdict(cohort: Cohort, kind: VerdictKind, leaders: Sequence[Result]) -> Verdict:
    """In words. `placing` has decided its kind and its leaders."""
    if unseen := [result.name for result in cohort.failed if result.run.details.too_small]:
        return Verdict("none", f"No winner: too small for the file's rounding ({listed(unseen)}).")
    left_out = listed(list({result.name: None for result in cohort.unranked}))
    if not cohort.passed and left_out:
        return Verdict("none", f"Not ranked: {left_out}.")
    if not cohort.passed:
        why = failure_tally(cohort.failed) or "every run has been withdrawn"
        return Verdict("none", f"No result: {why}.")
    if kind == "setup":
        return Verdict("setup", f"A {SETUP_COST}, so not ranked.")
    text = _lead(cohort, kind, leaders)
    for code, sentence in _DOUBTS.items():
        if doubted := [r.name for r in leaders for found in r.warnings if found.code == code]:
            text += sentence.format(listed(doubted))
    return Verdict(kind, text + (left_out and f" Not ranked: {left_out}."), tuple(leaders))


def _lead(cohort: Cohort, kind: VerdictKind, leaders: Sequence[Result]) -> str:
    best, *rest = cohort.contenders
    if kind == "alone" and cohort.unranked:
        return f"Only {best.name} has a ranked result here."
    if kind == "alone":
        return f"{only_timed(best.name, cohort.metric)}."
    if kind == "tie":
        return _tie(cohort, leaders)
    if kind == "reported":
        return _reported(cohort, best, rest[0])
    if kind == "close":
        text = f"{best.name} and {rest[0].name} are within 2%; {best.name} led this time"
        return f"{text}{_over_baseline(cohort, [best, rest[0]])}."
    return _clear(cohort, best, rest[0])


def _tie(cohort: Cohort, leaders: Sequence[Result]) -> str:
    names = listed([result.name for result in leaders])
    return f"No clear difference between {names}{_over_baseline(cohort, leaders)}."


def _over_baseline(cohort: Cohort, leaders: Sequence[Result]) -> str:
    """The baseline's own speed-up has no interval."""
    least = min(own.speedup_interval[0] if own.speedup_interval else 0 for own in leaders)
    if least < CLOSE or not cohort.baseline:
        return ""
    return f"; each at least {against(least, cohort.baseline.name, cohort.metric)}"


def _reported(cohort: Cohort, best: Result, runner_up: Result) -> str:
    other = _yardstick(cohort, best, runner_up)
    lower = cohort.metric.better == "lower"
    ratio = other.behind or 1
    gap = "within 2% of" if ratio < CLOSE else f"{times(ratio)} {'below' if lower else 'above'}"
    rounds = f" in {counted(len(cohort.paired.ratios), 'paired round')}" if cohort.paired else ""
    extreme = "lowest" if lower else "highest"
    return (
        f"{best.name} has the {extreme} reported {cohort.metric.name}{rounds}, {gap} {other.name}."
    )


def _clear(cohort: Cohort, best: Result, runner_up: Result) -> str:
    text = claim(best.name, runner_up.behind or 1, runner_up.name, cohort.metric)
    text += _interval(cohort, runner_up)
    other = _yardstick(cohort, best, runner_up)
    if other is not runner_up:
        if other.behind_interval and best.direction > 0:
            text += f" and {against(other.behind or 1, other.name, cohort.metric)}"
            text += _interval(cohort, other)
    elif len(cohort.contenders) > 2:
        text += ", the next best"
    if paired := cohort.paired:
        several = len(paired.ratios) > 1
        text += f" over {len(paired.ratios)} paired rounds" if several else " within a single round"
    return f"{text}."


def _yardstick(cohort: Cohort, best: Result, runner_up: Result) -> Result:
    baseline = cohort.baseline
    return baseline if baseline and baseline.estimate and baseline is not best else runner_up


def _interval(cohort: Cohort, other: Result) -> str:
    """Of the best's lead over `other`."""
    interval = other.behind_interval
    return f" ({ratio_span(*interval)})" if interval and cohort.metric.is_speed else ""
