"""What a comparison's figures would hide, and what it cannot see."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from site_builder.analysis.gate.evidence import Evidence
from site_builder.analysis.gate.findings import Finding, GateOptions, sittings_among
from site_builder.analysis.gate.fresh import identity
from site_builder.analysis.gate.sides import Benchmark
from site_builder.analysis.history.changes import COLLAPSE
from site_builder.stats.between_sittings import ENOUGH_SITTINGS
from site_builder.units import amount, factor_of

NO_BASELINE = "no baseline timed with it"
UNCHECKED = "too good to trust: its output was not checked"
_DISAGREE = "repeats disagree"


def with_remarks(finding: Finding, options: GateOptions) -> Finding:
    assert finding.evidence
    remarks = [finding.note, *_of_the_new_side(finding.benchmark, options.threshold)]
    is_collapse = finding.outcome == "faster" and factor_of(1 + (finding.change or 0)) >= COLLAPSE
    if is_collapse and not finding.evidence.after.result.run.details.is_checked:
        remarks.append(UNCHECKED)
    unsure = finding.unsure or _is_repeat(finding.evidence)
    return replace(finding, note="; ".join(filter(None, remarks)), unsure=unsure)


def _of_the_new_side(new: Benchmark, threshold: float) -> Iterator[str]:
    points = new.sittings.points
    if failed := sum(point.result.has_failed for point in points):
        yield f"failed in {failed:,} of {len(points):,} new reruns"
    results = (result for point in points for result in point.results)
    repeats = [r.estimate for r in results if r.estimate and r.sitting == new.result.sitting]
    if len(repeats) > 1:
        low, *_, high = sorted(repeats, key=lambda estimate: estimate.value)
        if high.bounds[0] > low.bounds[1] * (1 + threshold):
            unit = new.cohort.metric.unit
            yield f"{_DISAGREE}: {amount(low.value, unit)} to {amount(high.value, unit)}"


def _is_repeat(evidence: Evidence) -> bool:
    old, new = evidence.old[-1].result.run, evidence.new[-1].result.run
    is_simultaneous = bool(new.observed_at) and old.observed_at == new.observed_at
    return is_simultaneous and identity(old) == identity(new)


def caveats_of(findings: Sequence[Finding], options: GateOptions) -> Iterator[str]:
    judged = [f.evidence for f in findings if f.evidence and f.compared and not f.is_by_timeline]
    sizes = [sorted((sittings_among(own.old), sittings_among(own.new))) for own in judged]
    if lone := sum(more < ENOUGH_SITTINGS for _, more in sizes):
        yield (
            f"{_results(lone)} one or two reruns a side, which cannot tell drift from change. "
            "Time each side five times, taking turns."
        )
    if same := sum(map(_is_repeat, judged)):
        yield f"{_results(same)} the same newest run on both sides, so nothing new was compared."
    if uneven := sum(fewer < ENOUGH_SITTINGS <= more for fewer, more in sizes):
        yield f"{_results(uneven)} a history on one side only, so a small change may go unseen."
    if few := sum(finding.outcome == "too few samples" for finding in findings):
        yield f"{_results(few)} too few samples; --single-values judges by the threshold alone."
    if disputed := sum(_DISAGREE in finding.note for finding in findings):
        yield f"{_results(disputed)} repeats in one file that disagree, which may hide a change."
    if lost := sum(finding.is_lost for finding in findings):
        yield (
            f"{_results(lost)} another setting than before, which could hide a slowdown. Time both "
            "sides alike. If only the machine or its software differs, --across host,software "
            "compares them all the same."
        )
    if options.relative:
        yield "Changes are in the ratio to the baseline, so this cannot see the baseline slow down."
    if unpaired := sum(finding.note == NO_BASELINE for finding in findings):
        yield f"{_results(unpaired)} no baseline timed with them; name one in site.toml."


def _results(count: int) -> str:
    return "1 result has" if count == 1 else f"{count:,} results have"
