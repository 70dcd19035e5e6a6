"""The gate, from two sets of runs to its result."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from site_builder.analysis.decisions import acceptance, threshold_for
from site_builder.analysis.gate.evidence import Evidence, evidence_of
from site_builder.analysis.gate.findings import OUTCOMES, Finding, GateOptions, GateResult, Side
from site_builder.analysis.gate.fresh import fresh_runs, identity
from site_builder.analysis.gate.judging import Case, judge
from site_builder.analysis.gate.matching import Pair, match
from site_builder.analysis.gate.pooling import pooled
from site_builder.analysis.gate.sides import Benchmark, analyses_of, benchmarks_of, has_failed
from site_builder.analysis.results import KernelAnalysis, Result, measured
from site_builder.analysis.sittings import LONG_AGO, ages, sitting_of
from site_builder.config import Config
from site_builder.identity import natural_key
from site_builder.model import WRONG_OUTPUT, Run
from site_builder.stats.between_sittings import ENOUGH_SITTINGS
from site_builder.units import amount, listed, times

_DISAGREE = "repeats disagree"
_NO_BASELINE = "no baseline in its sitting"
_MOST_POOLS_NAMED = 6


def compare_runs(
    old: list[Run], new: list[Run], config: Config, options: GateOptions
) -> GateResult:
    any_host = "host" in options.across
    new = fresh_runs(old, new)
    sides = pooled(old, new, config, any_host), pooled(new, old, config, any_host)
    before = analyses_of(sides[0].runs, config, every_branch=False)
    after = analyses_of(sides[1].runs, config, every_branch=True)
    pairs = match(benchmarks_of(before, new=False), benchmarks_of(after, new=True), options.across)
    caveats = [
        f"Taken as sittings of one benchmark: {listed(names, 3)}."
        for names in (sides[0].names + sides[1].names)[:_MOST_POOLS_NAMED]
    ]
    return result_of(pairs, [*before, *after], list(dict.fromkeys(caveats)), options)


def result_of(
    pairs: list[Pair], analyses: list[KernelAnalysis], caveats: list[str], options: GateOptions
) -> GateResult:
    withdrawn = {
        (analysis.id, cohort.workload.key, result.name)
        for analysis in analyses
        for cohort in analysis.cohorts
        for result in cohort.history
        if result.run.details.withdrawn
    }
    findings = _findings(pairs, withdrawn, options)
    return GateResult(
        options=options,
        findings=findings,
        old_revisions=_revisions(finding.old for finding in findings),
        new_revisions=_revisions(finding.new for finding in findings),
        caveats=[*caveats, *_caveats(findings, options)],
        decisions=list(dict.fromkeys(d for analysis in analyses for d in analysis.decisions)),
    )


def _findings(
    pairs: list[Pair], withdrawn: Container[object], options: GateOptions
) -> list[Finding]:
    found: dict[int, Finding] = {}
    cases: list[Case] = []
    for pair in pairs:
        if plain := _without_statistics(pair, withdrawn, options):
            found[id(pair)] = plain
        elif pair.old and pair.new:
            own = threshold_for(pair.new.decisions, pair.new.result.run, pair.new.cohort.host)
            threshold = own.threshold / 100 if own and own.threshold else options.threshold
            higher = pair.old.cohort.metric.better == "higher"
            cases += (
                Case(pair, e, higher, threshold)
                for e in evidence_of(pair.old, pair.new, options.relative)
            )
    for finding in judge(cases, options):
        first = found.setdefault(id(finding.pair), finding)
        if first.outcome != "slower" and (
            finding.outcome == "slower" or _belies(finding, first, options.threshold)
        ):
            found[id(finding.pair)] = finding
    findings = [
        _accepted(
            _with_remarks(
                found.get(id(pair)) or Finding(pair, "not comparable", _NO_BASELINE), options
            ),
            options,
        )
        for pair in pairs
    ]
    return sorted(findings, key=lambda f: (OUTCOMES.index(f.outcome), -abs(f.change or 0)))


def _belies(newest: Finding, recent: Finding, threshold: float) -> bool:
    """A gain of earlier revisions is no news if the newest has lost it."""
    if not (newest.evidence and newest.evidence.singled_out and recent.metric):
        return False
    way = 1 if recent.metric.better == "higher" else -1
    return way * (recent.change or 0) > threshold >= way * (newest.change or 0)


def _without_statistics(
    pair: Pair, withdrawn: Container[object], options: GateOptions
) -> Finding | None:
    old, new, _ = pair
    if not old:
        return Finding(pair, "only in new", _reason(new.failure if new else None))
    if not new or (pair.comparable and not new.failure and _did_not_run(new.result)):
        name = old.kernel_id, old.cohort.workload.key, old.result.name
        if _did_not_run(old.result) or (not new and name in withdrawn):
            return Finding(
                pair, "only in old" if not new else "not comparable", old.result.unranked or ""
            )
        return Finding(
            pair, "missing", (new and (new.result.unranked or _reason(new.result))) or ""
        )
    if not pair.comparable:
        return Finding(pair, "not comparable", _reason(new.failure))
    if failure := new.failure:
        wrong = failure.run.status in WRONG_OUTPUT and old.result.run.status not in WRONG_OUTPUT
        return Finding(
            pair, "still fails" if old.is_broken and not wrong else "newly fails", _reason(failure)
        )
    if (doubt := new.result.run.details.unranked) and not old.result.run.details.unranked:
        return Finding(pair, "newly fails", doubt)
    if not new.result.estimate:
        return Finding(pair, "not comparable", _reason(new.result))
    if old.is_broken or not any(point.value for point in old.sittings.points):
        return _without_an_old_time(pair, old, new, options.threshold)
    if new.cohort.metric.role == "setup":
        return Finding(pair, "not comparable", "a set-up cost")
    if options.relative and (then := old.cohort.baseline) and (now := new.cohort.baseline):
        if now.name == new.result.name:
            return Finding(pair, "not comparable", "the baseline")
        if then.name != now.name:
            return Finding(pair, "not comparable", f"baseline: {then.name} → {now.name}")
    return None


def _did_not_run(result: Result) -> bool:
    return result.stale or result.run.status == "skipped"


def _without_an_old_time(pair: Pair, old: Benchmark, new: Benchmark, threshold: float) -> Finding:
    was = "too small to read" if old.result.run.details.too_small else old.result.run.status
    note, earlier = f"was {was}", [value for point in old.sittings.points if (value := point.value)]
    ratio = measured(new.result).value / earlier[-1] if earlier else 1
    ratio = ratio if old.cohort.metric.better == "lower" else 1 / ratio
    if unsure := ratio > 1 + threshold:
        note += f", and is {times(ratio)} worse than when it last passed"
    return Finding(pair, "fixed" if old.is_broken else "not comparable", note, unsure=unsure)


def _accepted(finding: Finding, options: GateOptions) -> Finding:
    new = finding.pair.new
    if not new or finding.outcome not in ("slower", "newly fails"):
        return finding
    runs = [point.result.run for point in new.sittings.newest_code][:1]
    ratio = None if finding.change is None else 1 + finding.change
    reason = new.accepted or acceptance(new.decisions, runs, new.cohort.host, ratio, options.today)
    return replace(finding, outcome="accepted", note=reason) if reason else finding


def _reason(result: Result | None) -> str:
    return ": ".join(filter(None, (result.run.status, result.run.reason))) if result else ""


def _with_remarks(finding: Finding, options: GateOptions) -> Finding:
    if not finding.evidence:
        return finding
    remarks = [finding.note, *_remarks(finding.benchmark, options.threshold)]
    unsure = finding.unsure or _is_repeat(finding.evidence)
    return replace(finding, note="; ".join(filter(None, remarks)), unsure=unsure)


def _is_repeat(evidence: Evidence) -> bool:
    old, new = evidence.old[-1].result.run, evidence.new[-1].result.run
    return (
        bool(new.observed_at)
        and old.observed_at == new.observed_at
        and identity(old) == identity(new)
    )


def _remarks(new: Benchmark, threshold: float) -> Iterator[str]:
    """What the one figure that stands for the new side would hide."""
    points = new.sittings.points
    if failed := sum(has_failed(point.result) for point in points):
        yield f"failed in {failed:,} of {len(points):,} new sittings"
    results = (result for point in points for result in point.results)
    sitting = sitting_of(new.result.run)
    repeats = [r.estimate for r in results if r.estimate and sitting_of(r.run) == sitting]
    if len(repeats) > 1:
        low, *_, high = sorted(repeats, key=lambda estimate: estimate.value)
        if high.bounds[0] > low.bounds[1] * (1 + threshold):
            unit = new.cohort.metric.unit
            yield f"{_DISAGREE}: {amount(low.value, unit)} to {amount(high.value, unit)}"


def _revisions(sides: Iterable[Side | None]) -> list[str]:
    used = (result.run for side in sides if side for result in side.results)
    runs = {name: run for run in used if (name := run.revision_name)}
    age = dict(zip(runs, ages(list(runs.values())), strict=True))
    return sorted(runs, key=lambda name: (age[name] or (LONG_AGO,), natural_key(name)))


def _caveats(findings: Sequence[Finding], options: GateOptions) -> Iterator[str]:
    methods = Counter(finding.method for finding in findings)
    judged = [f.evidence for f in findings if f.evidence and f.compared]
    if lone := sum(max(len(e.old), len(e.new)) < ENOUGH_SITTINGS for e in judged):
        yield (
            f"{_results(lone)} one or two sittings a side, which cannot tell drift from change. "
            "Time each side in five sittings, taking turns."
        )
    if same := sum(map(_is_repeat, judged)):
        yield f"{_results(same)} the same newest run on both sides, so nothing new was compared."
    if methods["history"]:
        yield (
            f"{_results(methods['history'])} a history on one side only, "
            "so a small change may go unseen."
        )
    if few := sum(finding.outcome == "too few samples" for finding in findings):
        yield f"{_results(few)} too few samples; --single-values judges by the threshold alone."
    if disputed := sum(_DISAGREE in finding.note for finding in findings):
        yield f"{_results(disputed)} repeats in one file that disagree, which may hide a change."
    if options.relative:
        yield "Changes are in the ratio to the baseline, so this cannot see the baseline slow down."
    if unpaired := sum(finding.note == _NO_BASELINE for finding in findings):
        yield f"{_results(unpaired)} no baseline in the same sitting; name one in site.toml."


def _results(count: int) -> str:
    return "1 result has" if count == 1 else f"{count:,} results have"
