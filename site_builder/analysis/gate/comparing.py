"""The gate, from two sets of runs to its result."""

from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from dataclasses import replace

from site_builder.analysis.gate.caveats import NO_BASELINE, caveats_of, with_remarks
from site_builder.analysis.gate.evidence import evidence_of
from site_builder.analysis.gate.findings import (
    OUTCOMES,
    Finding,
    GateOptions,
    GateResult,
    Outcome,
    Side,
)
from site_builder.analysis.gate.fresh import fresh_runs, without_older_versions
from site_builder.analysis.gate.judging import Ruling, ruling_on
from site_builder.analysis.gate.matching import Pair, match
from site_builder.analysis.gate.outcomes import outcome_of, subject
from site_builder.analysis.gate.pooling import pooled
from site_builder.analysis.gate.sides import analyses_of, benchmarks_of
from site_builder.analysis.gate.trials import Trial
from site_builder.analysis.history.acceptance import Setback, acceptance
from site_builder.analysis.inventory.decisions import threshold_for
from site_builder.analysis.inventory.sittings import LONG_AGO, ages
from site_builder.analysis.results import KernelAnalysis
from site_builder.config import RELATIVE, Config
from site_builder.identity import natural_key
from site_builder.model import Run
from site_builder.units import listed
from site_builder.words import compared, gain_of

_MOST_POOLS_NAMED = 6


def compare_runs(
    old: list[Run], new: list[Run], config: Config, options: GateOptions
) -> GateResult:
    any_host = "host" in options.across
    old, new = without_older_versions(old), without_older_versions(fresh_runs(old, new))
    sides = pooled(old, new, config, any_host), pooled(new, old, config, any_host)
    before = analyses_of(sides[0].runs, config, every_branch=False)
    after = analyses_of(sides[1].runs, config, every_branch=True)
    pairs = match(benchmarks_of(before, new=False), benchmarks_of(after, new=True), options.across)
    findings = findings_of(pairs, withdrawn_in(after), options, lambda _, trial: ruling_on(trial))
    pools = (sides[0].names + sides[1].names)[:_MOST_POOLS_NAMED]
    caveats = {f"Taken as reruns of one benchmark: {listed(names, 3)}.": None for names in pools}
    findings = [accepted_or_not(finding, options) for finding in findings]
    return result_of(findings, [*before, *after], list(caveats), options)


def withdrawn_in(
    analyses: Sequence[KernelAnalysis], revisions: Container[str | None] | None = None
) -> set[Hashable]:
    return {
        subject(cohort, analysis.id, result)
        for analysis in analyses
        for cohort in analysis.cohorts
        for result in cohort.history
        if result.run.details.withdrawn
        if revisions is None or result.run.revision_name in revisions
    }


def findings_of(
    pairs: Sequence[Pair],
    withdrawn: Container[Hashable],
    options: GateOptions,
    judge: Callable[[Pair, Trial], Ruling],
) -> list[Finding]:
    """One for each pair. `judge` is asked about those that only their figures can decide."""
    findings = []
    for pair in pairs:
        outcome = outcome_of(pair, withdrawn, options)
        trials = [] if outcome else _trials(pair, options)
        if looks := [_finding(pair, trial, judge(pair, trial)) for trial in trials]:
            findings.append(with_remarks(_gravest(looks, options.threshold), options))
        else:
            findings.append(outcome or Finding(pair, "not comparable", NO_BASELINE))
    return findings


def _trials(pair: Pair, options: GateOptions) -> list[Trial]:
    old, new, _ = pair
    assert old and new
    own = threshold_for(new.decisions, new.result.run, new.cohort.host)
    threshold = own.threshold / 100 if own and own.threshold else options.threshold
    return [
        Trial(evidence, threshold, single_values=options.single_values)
        for evidence in evidence_of(old, new, options.relative)
    ]


def _finding(pair: Pair, trial: Trial, ruling: Ruling) -> Finding:
    assert pair.old
    evidence = trial.evidence
    ratio = evidence.after.value / evidence.before.value
    is_worse = (trial.ratio > 1) == (pair.old.cohort.metric.better == "lower")
    may_be_slower = is_worse and trial.shift > trial.threshold
    notes, doubt = [ruling.note], ""
    outcome: Outcome = "no clear difference"
    if ruling.differs:
        outcome = "slower" if is_worse else "faster"
    elif not ruling.method:
        outcome = "too few samples"
        notes.append("the quantiles overlap, and are wide" if trial.method == "quantiles" else "")
    elif ruling.note and (may_be_slower or ruling.unsure):
        doubt = ruling.note
    elif may_be_slower:
        doubt = _what_is_lacking(trial)
        notes.append(f"it may be slower, but {doubt}")
    if trial.ratio != ratio:
        metric = pair.old.cohort.metric
        typically = compared(gain_of(trial.ratio, metric), metric)
        notes.append(f"the median leaps; over all samples, {typically}")
    return Finding(
        pair,
        outcome,
        note="; ".join(filter(None, notes)),
        evidence=evidence,
        change=ratio - 1,
        method=ruling.method,
        p_value=trial.p_value if ruling.has_p_value else None,
        unsure=bool(doubt),
        doubt=doubt,
    )


def _what_is_lacking(trial: Trial) -> str:
    """Why a shift beyond the threshold satisfied no rule."""
    if max(trial.swing, max(trial.new) - min(trial.new)) >= trial.shift:
        return "reruns differ as much"
    if trial.method in ("sittings", "history") and trial.gap <= 0:
        return "old and new reruns overlap"
    if trial.method not in ("sittings", "history") and trial.gap_between_ranges <= 0:
        return "old and new intervals overlap"
    return "there is only one new rerun" if len(trial.new) == 1 else "there are too few reruns"


def _gravest(looks: Sequence[Finding], threshold: float) -> Finding:
    """The first look is at all the sittings, and stands unless a later one has worse news."""
    first, *others = looks
    if slower := [look for look in looks if look.outcome == "slower"]:
        # Where the old side has just jumped, its few newest sittings give the true size.
        return min(slower, key=lambda look: len(look.evidence.old) if look.evidence else 0)
    newest = next((look for look in others if look.evidence and look.evidence.singled_out), None)
    # A gain of earlier revisions is no news if the newest has lost it.
    is_lost = newest and (newest.change or 0) / (first.change or 1) < 0.5
    is_news = first.is_gain and abs(first.change or 0) > threshold
    return newest if newest and is_news and is_lost else first


def accepted_or_not(finding: Finding, options: GateOptions) -> Finding:
    old, new, _ = finding.pair
    if not (old and new) or finding.outcome not in ("slower", "newly fails"):
        return finding
    evidence = finding.evidence
    setback = Setback(
        host=new.cohort.host,
        runs=[new.sittings.newest_code[0].result.run],
        previous=None,
        figures=(evidence.before.value, evidence.after.value) if evidence else None,
        unit=RELATIVE if options.relative else old.cohort.metric.unit,
        today=options.today,
    )
    decision = acceptance(new.decisions, setback)
    return replace(finding, outcome="accepted", note=decision.accept or "") if decision else finding


def result_of(
    findings: Sequence[Finding],
    analyses: Sequence[KernelAnalysis],
    caveats: list[str],
    options: GateOptions,
) -> GateResult:
    ordered = sorted(findings, key=lambda f: (OUTCOMES.index(f.outcome), -abs(f.change or 0)))
    return GateResult(
        options=options,
        findings=ordered,
        old_revisions=_revisions(finding.old for finding in ordered),
        new_revisions=_revisions(finding.new for finding in ordered),
        caveats=[*caveats, *caveats_of(ordered, options)],
        decisions=list(dict.fromkeys(d for analysis in analyses for d in analysis.decisions)),
    )


def _revisions(sides: Iterable[Side | None]) -> list[str]:
    used = (result.run for side in sides if side for result in side.results)
    runs = {name: run for run in used if (name := run.revision_name)}
    age = dict(zip(runs, ages(list(runs.values())), strict=True))
    return sorted(runs, key=lambda name: (age[name] or (LONG_AGO,), natural_key(name)))
