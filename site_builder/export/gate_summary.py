"""The few lines that a comparison's report opens with, and what to add to site.toml if it fails."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from statistics import median

from site_builder.analysis.gate.by_kernel import Movement, by_kernel, is_baseline
from site_builder.analysis.gate.findings import Finding, GateResult
from site_builder.config import literal_glob, toml_table
from site_builder.export.change_text import by_how_much
from site_builder.model import Metric
from site_builder.units import counted, listed, shortened

_MOST_KERNELS = 16
_MOST_MOVEMENTS = 3
_MOST_SETTINGS = 3
# Time for a pull request to be merged, and then timed.
_DAYS_TO_MERGE = timedelta(days=21)


def conclusion(result: GateResult) -> str:
    outcomes = Counter(finding.outcome for finding in result.findings)
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    status = f"Failed: {result.failure}" if result.failure else "Passed"
    if result.not_judged:
        status += f", with {result.not_judged:,} of {len(result.findings):,} not judged"
    return f"{status}. {counts or 'No runs'}; threshold {result.options.threshold * 100:g}%."


def kernel_lines(result: GateResult) -> tuple[list[tuple[str, str]], list[str]]:
    """A name and a sentence for each kernel that changed, and what is to be said of them all."""
    news = by_kernel(result.findings)
    own = [one for one in news if not one.movements[0].is_baseline]
    shown = (own or news)[:_MOST_KERNELS]
    lines = []
    for kernel, movements in shown:
        told = [m for m in movements if not (own and m.is_baseline)]
        more = [f"{len(told) - _MOST_MOVEMENTS} more"] if told[_MOST_MOVEMENTS:] else []
        lines.append(
            (shortened(kernel.name, 60), "; ".join([*map(_told, told[:_MOST_MOVEMENTS]), *more]))
        )
    remarks = []
    if rest := [one.kernel.name for one in (own or news)[len(shown) :]]:
        remarks.append(f"Also changed: {listed([shortened(name, 40) for name in rest], 12)}.")
    baselines = [f for one in news for m in one.movements if m.is_baseline for f in m.findings]
    baselines = [finding for finding in baselines if finding.change]
    if own and baselines:
        names = listed(sorted({shortened(f.benchmark.result.name, 40) for f in baselines}))
        tally = ", ".join(
            f"{n:,} {outcome}" for outcome, n in Counter(f.outcome for f in baselines).items()
        )
        remarks.append(
            f"The baselines moved as well ({names}: {tally}), "
            "so the machine or its software may be the cause."
        )
    unsure = [
        f for f in result.findings if f.unsure and f.change and f.benchmark.cohort.metric.is_speed
    ]
    remarks += _doubtful(unsure)
    told_of = {one.kernel for one in own or news} | {f.benchmark.kernel for f in unsure}
    if quiet := len({f.benchmark.kernel for f in result.findings if f.judged} - told_of):
        remarks.append(
            f"No clear change in {counted(quiet, 'other kernel' if told_of else 'kernel')}."
        )
    return lines, remarks


def _doubtful(findings: list[Finding]) -> Iterator[str]:
    """Those that look slower, by no more than their sittings differ anyway."""

    def typically(own: list[Finding]) -> str:
        factor = median(max(1 + (f.change or 0), 1 / (1 + (f.change or 0))) for f in own)
        return f"{counted(len(own), 'result')}, typically {by_how_much([factor], Metric())}"

    ours, theirs = ([f for f in findings if is_baseline(f) == wanted] for wanted in (False, True))
    if ours:
        kernels = Counter(shortened(f.benchmark.kernel.name, 40) for f in ours).most_common()
        names = listed([name for name, _ in kernels], 6)
        yield f"Perhaps slower, but sittings differ as much: {typically(ours)}, in {names}."
    if theirs:
        cause = ", so the machine may be the cause" * bool(ours)
        yield f"The baselines look slower{' as well' * bool(ours)}{cause}: {typically(theirs)}."


def _told(movement: Movement) -> str:
    first, count = movement.findings[0], len(movement.findings)
    what: str = movement.outcome
    ratios = [1 + change for f in movement.findings if (change := f.change) is not None]
    if ratios and first.metric:
        what = by_how_much(ratios, first.metric)
    text = f"{shortened(first.benchmark.result.name, 60)} {what}"
    text += f" on {count:,} of {movement.of:,}" if movement.of > 1 else ""
    if movement.outcome == "accepted":
        return f"{text} (accepted: {shortened(first.note, 200)})"
    share = "" if movement.with_baseline == count else f" on {movement.with_baseline:,}"
    return f"{text} (as did the baseline{share})" if movement.with_baseline else text


def settings_to_paste(result: GateResult) -> Iterator[tuple[str, str]]:
    """For each cause of a failure, when to use it and the TOML that lets it pass."""
    worse = [f for f in result.failing if f.outcome != "missing"]
    missing = [f for f in result.failing if f.outcome == "missing"]
    if worse:
        tables = _decisions(worse, {"accept": "Why it is intended"} | _when(worse, result))
        yield "If this is intended, say why in site.toml:", tables
    added = [finding for finding in result.findings if finding.outcome == "only in new"]
    if missing and (aliases := _aliases(missing, added)):
        yield "If it was renamed, add this to site.toml:", aliases
    elif missing:
        tables = _decisions(missing, {"withdraw": "Why it is no longer timed"}, result)
        yield "If it is gone for good, say why in site.toml, or else pass --allow-missing:", tables


def _when(findings: list[Finding], result: GateResult) -> dict[str, object]:
    """A pull request cannot know its final commit, so it is given a date."""
    runs = (f.benchmark.sittings.newest_code[0].result.run for f in findings)
    dates = [
        when.date() if (when := r.observed_at or r.committed_at) else result.options.today
        for r in runs
    ]
    first = min(filter(None, dates), default=None)
    return {"until": first + _DAYS_TO_MERGE} if first else {}


def _decisions(
    findings: list[Finding], action: dict[str, object], among: GateResult | None = None
) -> str:
    """With `among`, each selects nothing else of it."""
    chosen = {id(finding) for finding in findings}
    others = [_names(f) for f in among.findings if id(f) not in chosen] if among else []
    selections: dict[tuple[str, ...], None] = {}
    for names in map(_names, findings):
        size = next((n for n in (2, 3) if names[:n] not in {other[:n] for other in others}), 4)
        selections[names[:size]] = None
        if len(selections) > _MOST_SETTINGS:
            break
    keys = ("kernel", "implementation", "workload", "host")
    tables = [
        toml_table(
            "[[decision]]",
            {k: literal_glob(n) for k, n in zip(keys, names, strict=False) if n} | action,
        )
        for names in list(selections)[:_MOST_SETTINGS]
    ]
    more = ["# And likewise for the rest. Globs such as * select several."] * (
        len(selections) > _MOST_SETTINGS
    )
    return "\n".join(tables + more)


def _names(finding: Finding) -> tuple[str, ...]:
    own = finding.benchmark
    return (
        own.kernel.name,
        own.result.run.implementation,
        own.cohort.workload.label,
        own.cohort.host.label,
    )


def _aliases(missing: list[Finding], added: list[Finding]) -> str:
    """One name stopped, and one started, with all else the same."""
    for place, table in enumerate(("[kernels]", "[implementations]")):
        started: dict[tuple[str, ...], set[str]] = {}
        for names in map(_names, added):
            started.setdefault(names[:place] + names[place + 1 : 3], set()).add(names[place])
        found = {
            names[place]: min(new)
            for names in map(_names, missing)
            if len(new := started.get(names[:place] + names[place + 1 : 3], set())) == 1
        }
        if found:
            return toml_table(table, dict(list(found.items())[:20]))
    return ""
