"""The few lines that a comparison's report opens with."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from site_builder.analysis.gate.by_kernel import KernelNews, Movement, by_kernel, is_baseline
from site_builder.analysis.gate.caveats import UNCHECKED
from site_builder.analysis.gate.findings import Finding, GateResult
from site_builder.analysis.gate.overall import overall
from site_builder.export.change_text import by_how_much, on_average
from site_builder.units import counted, factor_of, listed, shortened
from site_builder.words import compared

_MOST_KERNELS = 16
_MOST_MOVEMENTS = 3


def conclusion(result: GateResult) -> str:
    outcomes = Counter(finding.outcome for finding in result.findings)
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    status = f"Failed: {result.failure}" if result.failure else "Passed"
    if result.not_judged:
        status += f", with {result.not_judged:,} of {len(result.findings):,} not judged"
    return f"{status}. {counts or 'No runs'}; threshold {result.options.threshold * 100:g}%."


def _overall_lines(result: GateResult) -> Iterator[str]:
    baselines = {mean.metric.name: mean for mean in overall(result.findings, of_baselines=True)}
    for metric, ratio, results in overall(result.findings):
        text = (
            f"Overall {metric.name}: {on_average(ratio, metric)}, "
            f"as a geometric mean of {counted(results, 'result')}."
        )
        if theirs := baselines.get(metric.name):
            text += f" The baselines: {on_average(theirs.ratio, metric)}."
        yield text


def kernel_lines(result: GateResult) -> tuple[list[tuple[str, str]], list[str]]:
    """A name and a sentence for each kernel that changed, and what is to be said of them all."""
    news = by_kernel(result.findings)
    own = [one for one in news if not one.movements[0].is_baseline]
    changed = own or news
    lines = [_line_of(one, with_baselines=not own) for one in changed[:_MOST_KERNELS]]
    remarks = []
    if rest := [one.kernel.name for one in changed[_MOST_KERNELS:]]:
        remarks.append(f"Also changed: {listed([shortened(name, 40) for name in rest], 12)}.")
    if own:
        remarks += _of_the_baselines(news)
    unsure = [f for f in result.findings if _looks_slower(f, result.options.threshold)]
    remarks += _doubtful(unsure)
    told_of = {one.kernel for one in changed} | {f.benchmark.kernel for f in unsure}
    if quiet := len({f.benchmark.kernel for f in result.findings if f.judged} - told_of):
        remarks.append(
            f"No clear change in {counted(quiet, 'other kernel' if told_of else 'kernel')}."
        )
    # No mean may seem to excuse a slowdown in a gate.
    if not result.is_gate:
        remarks += _overall_lines(result)
    return lines, remarks


def _line_of(news: KernelNews, *, with_baselines: bool) -> tuple[str, str]:
    told = [m for m in news.movements if with_baselines or not m.is_baseline]
    more = [f"{len(told) - _MOST_MOVEMENTS} more"] if len(told) > _MOST_MOVEMENTS else []
    return shortened(news.kernel.name, 60), "; ".join([*map(_told, told[:_MOST_MOVEMENTS]), *more])


def _of_the_baselines(news: list[KernelNews]) -> Iterator[str]:
    movements = [m for one in news for m in one.movements if m.is_baseline]
    if moved := [finding for m in movements for finding in m.findings if finding.change]:
        names = listed(sorted({shortened(f.benchmark.result.name, 40) for f in moved}))
        outcomes = Counter(finding.outcome for finding in moved)
        tally = ", ".join(f"{n:,} {outcome}" for outcome, n in outcomes.items())
        yield (
            f"The baselines moved as well ({names}: {tally}), "
            "so the machine or its software may be the cause."
        )


def _looks_slower(finding: Finding, threshold: float) -> bool:
    is_large = factor_of(1 + (finding.change or 0)) > 1 + threshold
    is_speed = finding.benchmark.cohort.metric.is_speed
    return bool(finding.doubt) and is_speed and is_large and not finding.is_gain


def _doubtful(findings: list[Finding]) -> Iterator[str]:
    """Those that look slower and pass, with a line for each reason."""

    def typically(own: list[Finding]) -> float:
        return median(factor_of(1 + (f.change or 0)) for f in own)

    def told(own: list[Finding]) -> str:
        return f"{counted(len(own), 'result')}, typically {compared(1 / typically(own))}"

    ours, theirs = ([f for f in findings if is_baseline(f) == wanted] for wanted in (False, True))
    for doubt in dict.fromkeys(finding.doubt for finding in ours):
        alike = [finding for finding in ours if finding.doubt == doubt]
        kernels = defaultdict(list)
        for finding in alike:
            kernels[shortened(finding.benchmark.kernel.name, 40)].append(finding)
        worst = sorted(((typically(own), name) for name, own in kernels.items()), reverse=True)
        names = listed([f"{name} ({compared(1 / factor)})" for factor, name in worst], 6)
        yield f"Not judged, since {doubt}: {told(alike)}, in {names}."
    if theirs:
        cause = ", so the machine may be the cause" * bool(ours)
        yield f"The baselines look slower{' as well' * bool(ours)}{cause}: {told(theirs)}."


def _told(movement: Movement) -> str:
    first, count = movement.findings[0], len(movement.findings)
    what: str = movement.outcome
    ratios = [1 + change for f in movement.findings if (change := f.change) is not None]
    # A median can leap against the way that its samples moved.
    agree = all(f.is_gain == (what == "faster") for f in movement.findings)
    if ratios and first.metric and agree:
        what = by_how_much(ratios, first.metric)
    text = f"{shortened(first.benchmark.result.name, 60)} {what}"
    text += f" on {count:,} of {movement.of:,}" if movement.of > 1 else ""
    if movement.outcome == "accepted":
        return f"{text} (accepted: {shortened(first.note, 200)})"
    if any(UNCHECKED in finding.note for finding in movement.findings):
        return f"{text} ({UNCHECKED})"
    share = "" if movement.with_baseline == count else f" on {movement.with_baseline:,}"
    return f"{text} (as did the baseline{share})" if movement.with_baseline else text
