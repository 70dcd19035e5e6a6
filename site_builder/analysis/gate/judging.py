"""Says what evidence shows. A change must be both significant and large enough to matter.

Each pair is judged by its own sittings alone, so that no other kernel can hide it. The bars are
strict enough for hundreds of pairs.
"""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from site_builder.analysis.gate.evidence import Evidence, Figure, weaker_kind
from site_builder.analysis.gate.findings import Finding, GateOptions, Method, Outcome
from site_builder.analysis.gate.matching import Pair
from site_builder.stats.between_sittings import ENOUGH_SITTINGS, rise_p
from site_builder.stats.significance import ALPHA, Significance, mann_whitney, typical_ratio

# The p-value that counts by itself.
_BARS = {"sittings": 2e-4, "history": 1e-4, "mann-whitney": 1e-4}
_BAR_WITH_NO_OVERLAP = 2e-3
_BAR_WHEN_SINGLED_OUT = 5e-6
# A busy machine does not slow an implementation and its baseline quite alike.
_DRIFT_LEFT_IN_A_RATIO = 0.15
_DOUBLING = math.log(2) - 1e-9
# How far a change must exceed the swings that the old side shows by itself.
_MARGIN_OVER_SWINGS = 1.25
_MARGIN_OVER_SPIKES = 1.5
# One or two sittings must lie this many times as far.
_MARGIN_OF_ONE = 6


class Case(NamedTuple):
    pair: Pair
    evidence: Evidence
    higher_is_better: bool
    threshold: float


class _Test(NamedTuple):
    method: Method | None
    significant: bool
    p_value: float | None = None
    # Why even a significant difference would not count.
    doubt: str = ""


def judge(cases: Sequence[Case], options: GateOptions) -> list[Finding]:
    methods = [_method(case.evidence) for case in cases]
    sampled = (c.evidence for c, m in zip(cases, methods, strict=True) if m == "mann-whitney")
    ranked = iter(mann_whitney([(e.before.samples, e.after.samples) for e in sampled]))
    return [
        _finding(
            case,
            _of_samples(case, next(ranked)) if method == "mann-whitney" else _test(case, method),
            options,
        )
        for case, method in zip(cases, methods, strict=True)
    ]


def _method(evidence: Evidence) -> Method | None:
    fewer, more = sorted((len(evidence.old), len(evidence.new)))
    before, after = evidence.before, evidence.after
    if more >= ENOUGH_SITTINGS:
        return "sittings" if fewer >= ENOUGH_SITTINGS else "history"
    if before.samples and after.samples:
        return "mann-whitney"
    return weaker_kind(before, after)


def _test(case: Case, method: Method | None) -> _Test:
    evidence, least = case.evidence, math.log1p(case.threshold)
    if method not in ("sittings", "history"):
        return _Test(method, bool(method) and _gap(evidence) > 0, None, _swing_doubt(evidence))
    # As if it had risen, whichever way it went.
    way = math.copysign(1, _shift(evidence))
    old, new = ([way * value for value in _logs(side)] for side in (evidence.old, evidence.new))
    doubt = ""
    if len(new) < ENOUGH_SITTINGS:
        # Of two sittings, both must have moved.
        nearer, centre = evidence.new[new.index(min(new))], median(old)
        new = [min(new)] * len(new)
        reach = _MARGIN_OVER_SPIKES * (max(old) - centre) + _disturbance(nearer, evidence.old)
        doubt = "single sittings on this machine stray as far" if new[0] - centre <= reach else ""
    p_value = rise_p(old, new, least)
    gap = min(new) - max(old)
    if evidence.singled_out and method == "history":
        return _Test(method, p_value <= _BAR_WHEN_SINGLED_OUT, p_value, doubt)
    large = method == "sittings" and gap > 0 and median(new) - median(old) > 3 * least
    apart = large and p_value <= _BAR_WITH_NO_OVERLAP
    margin = max(least, _MARGIN_OVER_SWINGS * (max(old) - min(old)))
    clear = p_value <= ALPHA and gap > margin * (1 if method == "sittings" else _MARGIN_OF_ONE)
    return _Test(method, p_value <= _BARS[method] or apart or clear, p_value, doubt)


def _of_samples(case: Case, found: Significance) -> _Test:
    """Few samples cannot reach the bar, but may lie well apart."""
    if found.least_possible > ALPHA:
        return _Test(None, False)
    apart = found.p_value <= ALPHA and _gap(case.evidence) > math.log1p(case.threshold) / 2
    significant = found.p_value <= _BARS["mann-whitney"] or apart
    return _Test("mann-whitney", significant, found.p_value, _swing_doubt(case.evidence))


def _disturbance(figure: Figure, history: Sequence[Figure]) -> float:
    """A sitting that scatters more than the others, or whose baseline moved, is less sure."""
    drift = math.log(figure.baseline / median(other.baseline for other in history))
    scatter = max(_width(figure) - median(map(_width, history)), 0)
    return 2 * (scatter + _DRIFT_LEFT_IN_A_RATIO * abs(drift))


def _finding(case: Case, test: _Test, options: GateOptions) -> Finding:
    evidence, least = case.evidence, math.log1p(case.threshold)
    method, significant, p_value, doubt = test
    ratio, note = evidence.after.value / evidence.before.value, ""
    wide = max(_width(evidence.before), _width(evidence.after)) > 2 * case.threshold
    if method == "quantiles" and wide and not significant:
        method, note = None, "the quantiles overlap, and are wide"
    if significant and method == "mann-whitney":
        ratio, note = _size_over_samples(evidence, ratio, least)
    shift = math.log(ratio)
    # Where the test falls short, a change may still be too large to doubt.
    if (not significant or doubt) and not evidence.singled_out:
        if abs(shift) >= _DOUBLING and _gap(evidence) > 0 and not _swing_doubt(evidence):
            method, significant, doubt, p_value = "doubling", True, "", None
        elif not method and options.single_values:
            method, significant, note = "threshold", abs(shift) > least, ""
    if (jump := evidence.jumped_to) and not doubt and abs(shift) > least:
        since = math.log(evidence.after.value / jump.value)
        doubt = "" if since * shift > 0 and abs(since) > least else "the old side had just jumped"
    worse = (shift < 0) == case.higher_is_better
    # A whole timeline is better evidence than the few sittings around each revision.
    if (
        (new := case.pair.new)
        and ("worse" if worse else "better") in new.changed
        and (doubt or not significant)
    ):
        method, significant, doubt, p_value = "history", True, "", None
        note = "a confirmed change lies between them"
    outcome: Outcome = "no clear difference" if method else "too few samples"
    if abs(shift) <= least:
        note = "significant, but within the threshold" if significant else note
    elif significant and not doubt:
        outcome = "slower" if worse else "faster"
    elif method:
        note = doubt or ("it may be slower, but the noise is as large" if worse else note)
    unsure = outcome == "no clear difference" and worse and abs(shift) > least
    return Finding(case.pair, outcome, note, evidence, ratio - 1, method, p_value, unsure)


def _size_over_samples(evidence: Evidence, of_medians: float, least: float) -> tuple[float, str]:
    """The median of samples with two modes can leap from one to the other."""
    typical = typical_ratio(evidence.before.samples, evidence.after.samples)
    if abs(math.log(typical / of_medians)) <= least:
        return of_medians, ""
    return typical, f"over all samples; the medians alone say {of_medians - 1:+.1%}"


def _logs(figures: Sequence[Figure]) -> list[float]:
    return [math.log(figure.value) for figure in figures]


def _shift(evidence: Evidence) -> float:
    return math.log(evidence.after.value / evidence.before.value)


def _gap(evidence: Evidence) -> float:
    """How far every sitting of one side lies from every one of the other. Negative if any meet."""
    old, new = ([end for f in side for end in f.range] for side in (evidence.old, evidence.new))
    return math.log(max(min(new) / max(old), min(old) / max(new), 1e-9))


def _width(figure: Figure) -> float:
    return min((figure.range[1] - figure.range[0]) / figure.value, 1)


def _swing_doubt(evidence: Evidence) -> str:
    """Even the nearest new sitting must lie beyond what the old side does by itself."""
    old, way = _logs(evidence.old), math.copysign(1, _shift(evidence))
    nearest = min(way * (value - math.log(evidence.before.value)) for value in _logs(evidence.new))
    beyond = nearest >= _MARGIN_OVER_SWINGS * (max(old) - min(old))
    return "" if beyond else "sittings of one side differ as much"
