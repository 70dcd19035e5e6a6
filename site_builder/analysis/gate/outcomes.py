"""What can be said of a pair without statistics: an ordered list of rules, the gravest first.

A failure is looked at before comparability, or an upgrade would excuse wrong output.
"""

from collections.abc import Callable, Container, Hashable
from typing import NamedTuple

from site_builder.analysis.gate.findings import Finding, GateOptions
from site_builder.analysis.gate.matching import Pair
from site_builder.analysis.gate.sides import Benchmark
from site_builder.analysis.inventory.wrong_output import gross_error_text, is_gross
from site_builder.analysis.results import Cohort, Result
from site_builder.stats.jumps import LARGEST_SPIKE
from site_builder.words import SETUP_COST, against, times


class Matched(NamedTuple):
    """A pair that has both its sides."""

    pair: Pair
    old: Benchmark
    new: Benchmark
    options: GateOptions


def subject(cohort: Cohort, kernel_id: str, result: Result) -> Hashable:
    """What a withdrawal excuses. A side's folder may be its host, so that is left out."""
    return kernel_id, cohort.workload.key, cohort.host.hardware.id, result.name


def outcome_of(pair: Pair, withdrawn: Container[Hashable], options: GateOptions) -> Finding | None:
    """None if its figures must decide. `withdrawn` has the `subject` of such new runs."""
    old, new, _ = pair
    if not old:
        # A new shape may be too large to run, but no shape excuses wrong output.
        failure = new.failure if new else None
        is_wrong = failure and failure.is_wrong
        return Finding(pair, "newly fails" if is_wrong else "only in new", _reason(failure))
    if not new:
        excused = (
            _did_not_run(old.result) or subject(old.cohort, old.kernel_id, old.result) in withdrawn
        )
        return (
            Finding(pair, "only in old", old.result.unranked or "")
            if excused
            else Finding(pair, "missing")
        )
    matched = Matched(pair, old, new, options)
    return next(filter(None, (rule(matched) for rule in RULES)), None)


def _fails(matched: Matched) -> Finding | None:
    pair, old, new, _ = matched
    if not (failure := new.failure):
        return None
    is_no_worse = old.is_broken and (old.result.is_wrong or not failure.is_wrong)
    return Finding(pair, "still fails" if is_no_worse else "newly fails", _reason(failure))


def _errs_far_more(matched: Matched) -> Finding | None:
    """It may have no rival on its own side to show that its error is gross."""
    pair, old, new, _ = matched
    if (error := old.result.run.details.max_error) is not None:
        for result in new.newest_results:
            if is_gross(result.run, error):
                return Finding(pair, "newly fails", gross_error_text(result.run))
    return None


def _is_newly_unsure(matched: Matched) -> Finding | None:
    pair, old, new, _ = matched
    doubt = new.result.run.details.unranked
    return (
        Finding(pair, "newly fails", doubt)
        if doubt and not old.result.run.details.unranked
        else None
    )


def _was_not_run(matched: Matched) -> Finding | None:
    pair, old, new, _ = matched
    if not _did_not_run(new.result):
        return None
    if _did_not_run(old.result):
        return Finding(pair, "not comparable", old.result.unranked or _reason(old.result))
    return Finding(pair, "missing", new.result.unranked or _reason(new.result))


def _missed_sittings(matched: Matched) -> Finding | None:
    """A harness that dies leaves no failure, only fewer rows, and so less to prove a slowdown."""
    pair, old, new, options = matched
    (had, old_most), (has, most) = old.attendance, new.attendance
    has_fewer = has < most and has < len(old.sittings.points)
    if had == old_most and has_fewer and not (options.allow_missing or new.superseded):
        return Finding(pair, "missing", f"timed in {has:,} of the {most:,} newest reruns")
    return None


def _differs_in_setting(matched: Matched) -> Finding | None:
    """Whatever else changed with a slowdown must not hide it, so this fails the gate too."""
    pair, old, _, options = matched
    if pair.comparable:
        return None
    # On another machine it is a new result, and the old one is merely missing.
    elsewhere = any(d.field in ("host", "hardware") and not d.tolerated for d in pair.differences)
    excused = old.superseded or not old.result.value or (elsewhere and options.allow_missing)
    return Finding(pair, "not comparable", is_lost=not excused)


def _has_no_new_time(matched: Matched) -> Finding | None:
    """It is too quick for its file to show."""
    result = matched.new.result
    return None if result.estimate else Finding(matched.pair, "not comparable", _reason(result))


def _was_far_too_quick(matched: Matched) -> Finding | None:
    """A time that printed as zero was under one unit of the file's last digit."""
    pair, old, new, _ = matched
    limits = [point.result.run.details.under for point in old.sittings.newest_code]
    is_timed = all(limits) and new.cohort.metric.unit == "ns"
    if not is_timed or (least := (new.result.value or 0) / max(limits)) <= LARGEST_SPIKE:
        return None
    note = f"was too small to read, so it is at least {times(least)} slower"
    return Finding(pair, "slower", note)


def _had_no_time(matched: Matched) -> Finding | None:
    pair, old, new, options = matched
    earlier = [value for point in old.sittings.points if (value := point.value)]
    if earlier and not old.is_broken:
        return None
    was = "too small to read" if old.result.run.details.too_small else _status(old.result)
    ratio = (new.result.value or 1) / earlier[-1] if earlier else 1
    ratio = ratio if old.cohort.metric.better == "lower" else 1 / ratio
    is_worse = ratio > 1 + options.threshold
    note = f"was {was}" + (
        f", and now {against(1 / ratio, 'when it last passed', old.cohort.metric)}"
        if is_worse
        else ""
    )
    return Finding(pair, "fixed" if old.is_broken else "not comparable", note, unsure=is_worse)


def _is_a_setup_cost(matched: Matched) -> Finding | None:
    is_setup = matched.new.cohort.metric.role == "setup"
    return Finding(matched.pair, "not comparable", f"a {SETUP_COST}") if is_setup else None


def _has_no_ratio_to_judge(matched: Matched) -> Finding | None:
    pair, old, new, options = matched
    then, now = old.cohort.baseline, new.cohort.baseline
    if not (options.relative and then):
        return None
    if then.name == old.result.name:
        return Finding(pair, "not comparable", "the baseline")
    if not now or now.name != then.name:
        note = f"baseline: {then.name} → {now.name if now else 'none'}"
        return Finding(pair, "not comparable", note, is_lost=True)
    return None


RULES: tuple[Callable[[Matched], Finding | None], ...] = (
    _fails,
    _errs_far_more,
    _is_newly_unsure,
    _was_not_run,
    _missed_sittings,
    _differs_in_setting,
    _has_no_new_time,
    _was_far_too_quick,
    _had_no_time,
    _is_a_setup_cost,
    _has_no_ratio_to_judge,
)


def _did_not_run(result: Result) -> bool:
    return result.stale or result.run.status == "skipped"


def _status(result: Result) -> str:
    return "gross error" if result.gross_error else result.run.status


def _reason(result: Result | None) -> str:
    if not result:
        return ""
    return result.gross_error or ": ".join(filter(None, (result.run.status, result.run.reason)))
