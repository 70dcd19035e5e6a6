"""Two revisions of one history as the gate's sides."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from msgspec.structs import replace

from site_builder.analysis.cohorts.branches import followed_branch, is_off
from site_builder.analysis.gate.comparing import (
    accepted_or_not,
    findings_of,
    result_of,
    withdrawn_in,
)
from site_builder.analysis.gate.differences import differences
from site_builder.analysis.gate.findings import Finding, GateOptions, GateResult
from site_builder.analysis.gate.hindsight import Hindsight, ruling_in
from site_builder.analysis.gate.judging import Ruling, ruling_on
from site_builder.analysis.gate.matching import Pair, match
from site_builder.analysis.gate.sides import Benchmark, Sittings, analyses_of, lone, standing_for
from site_builder.analysis.gate.trials import Trial
from site_builder.analysis.inventory.sittings import ages
from site_builder.analysis.results import Cohort, KernelAnalysis, Point, Timeline
from site_builder.config import Config
from site_builder.diagnostics import refusal
from site_builder.model import Run
from site_builder.model.versions import version_number
from site_builder.units import listed
from site_builder.validation import quoted

_HASH = re.compile("[0-9a-f]+")
_ANY_SOFTWARE = frozenset({"software", "host"})
# Every spelling that the runs have for a revision.
_Revision = frozenset[str]


class Revisions(NamedTuple):
    # As they were given.
    names: tuple[str, str]
    old: _Revision
    new: _Revision


def revisions_named(
    runs: Sequence[Run], names: tuple[str, str], commit_named: Callable[[str], str]
) -> Revisions:
    """`commit_named` is asked about a name that no run has, such as a tag made since."""
    old, new = (_revision_named(name, runs, commit_named) for name in names)
    _refuse_unless_in_order(runs, names, old, new)
    return Revisions(names, old, new)


def compare_revisions(
    runs: list[Run], revisions: Revisions, config: Config, options: GateOptions
) -> GateResult:
    names, old, new = revisions
    config = config.model_copy(update={"change_threshold": 100 * options.threshold})
    runs = as_if_followed(runs, revisions, config)
    analyses = analyses_of(runs, config, every_branch=False, every_version=True)
    findings = findings_in(analyses, old, new, options)
    result = result_of(findings, analyses, [], options)
    return dataclasses.replace(
        result, old_revisions=[names[0]], new_revisions=[names[1]], is_gate=False
    )


def findings_in(
    analyses: Sequence[KernelAnalysis],
    old: _Revision,
    new: _Revision,
    options: GateOptions,
    *,
    accepting: bool = True,
) -> list[Finding]:
    """Without `accepting`, the publisher's acceptances are not looked at."""
    found = [own for analysis in analyses for own in _pairs(analysis, old, new, options.relative)]
    histories = {id(pair): history for pair, history in found if history}
    pairs = [pair for pair, history in found if history]
    pairs += _joined([pair for pair, history in found if not history])

    def judge(pair: Pair, trial: Trial) -> Ruling:
        history = histories.get(id(pair))
        return ruling_in(history, trial) if history else ruling_on(trial)

    findings = findings_of(pairs, withdrawn_in(analyses, new), options, judge)
    if not accepting:
        return findings
    return [_accepted(own, histories.get(id(own.pair)), options) for own in findings]


def finding_between(
    analysis: KernelAnalysis,
    cohort: Cohort,
    timeline: Timeline,
    old: Sequence[int],
    new: Sequence[int],
) -> Finding:
    """On the points of two revisions, in a timeline that ends in `cohort`."""
    before, after = (
        _benchmark(analysis, cohort, Sittings(tuple(timeline.points[at] for at in indexes)), None)
        for indexes in (old, new)
    )
    history, options = Hindsight(timeline, old, new), GateOptions(timeline.threshold)
    (finding,) = findings_of(
        [Pair(before, after)], (), options, lambda _, trial: ruling_in(history, trial)
    )
    return finding


def _revision_named(
    name: str, runs: Sequence[Run], commit_named: Callable[[str], str]
) -> _Revision:
    def spellings(wanted: str) -> set[str]:
        return {own for run in distinct if (own := run.revision_name) and run.is_at(wanted)}

    distinct = {(run.revision, run.tags): run for run in runs}.values()
    found = spellings(name) or spellings(commit_named(name))
    # `a1b2c3d (modified)` and `a1b2c3d-patched` are other code than `a1b2c3d`, if that was timed.
    if name in found and not _HASH.fullmatch(name):
        return frozenset([name])
    found = set(filter(_HASH.fullmatch, found)) or found
    if found and all(own.startswith(min(found, key=len)) for own in found):
        return frozenset(found)
    if found:
        message = f"{quoted(name)} names several revisions: {listed(sorted(found))}"
        raise refusal(message, "Give the commit.")
    tags = sorted({tag for run in distinct for tag in run.tags})
    known = tags + sorted({own for run in distinct if (own := run.revision_name)})
    remedy = "Give a commit that was timed, or a tag of one."
    if known:
        remedy += f" There are {listed(get_close_matches(name, known) or known, 6)}."
    else:
        remedy = "No run names one. If folders do, docs/versions.md has the rule for site.toml."
    raise refusal(f"no run is of the revision {quoted(name)}", remedy)


def _refuse_unless_in_order(
    runs: Sequence[Run], names: tuple[str, str], old: _Revision, new: _Revision
) -> None:
    """Swapped, a slowdown would pass as a gain."""
    first, second = map(quoted, names)
    if old == new:
        raise refusal(f"{first} and {second} are one revision", "Name two.")
    both = old | new
    dated = [run for run in runs if run.revision_name in both and run.timed_at]
    aged = [(age, run) for age, run in zip(ages(dated), dated, strict=True) if age]
    before, after = ([age for age, r in aged if r.revision_name in own] for own in (old, new))
    is_swapped = max(after) < min(before) if before and after else _is_lower(new, old)
    if is_swapped:
        raise refusal(f"--to {second} is older than --from {first}", "Swap them.")


def _is_lower(revision: _Revision, other: _Revision) -> bool:
    ours, theirs = version_number(min(revision)), version_number(min(other))
    return bool(ours and theirs and ours < theirs)


def as_if_followed(runs: list[Run], revisions: Revisions, config: Config) -> list[Run]:
    """A revision that was timed only on another branch is on no timeline, until it is named."""
    for names in (revisions.old, revisions.new):
        branch = followed_branch((run.branch for run in runs), config.branch)
        if all(is_off(run.branch, branch) for run in runs if run.revision_name in names):
            runs = [replace(run, branch="") if run.revision_name in names else run for run in runs]
    return runs


def _pairs(
    analysis: KernelAnalysis, old: _Revision, new: _Revision, relative: bool
) -> Iterator[tuple[Pair, Hindsight | None]]:
    cohorts = {cohort.id: cohort for cohort in analysis.cohorts}
    timelines = {(p.cohort_id, t.implementation): t for t in analysis.timelines for p in t.points}

    def baseline_of(cohort: Cohort) -> Timeline | None:
        return timelines.get((cohort.id, cohort.baseline.name)) if cohort.baseline else None

    def side(points: Sequence[Point]) -> Benchmark | None:
        if not points:
            return None
        cohort = cohorts[points[-1].cohort_id]
        baseline = baseline_of(cohort)
        return _benchmark(analysis, cohort, Sittings(tuple(points)), baseline)

    for timeline in analysis.timelines:
        ours, theirs = _points_of(timeline, old), _points_of(timeline, new)
        before, after = (side([timeline.points[at] for at in own]) for own in (ours, theirs))
        if before and after:
            moved = _usual_ratio(baseline_of(after.cohort), old, new) if relative else 1
            pair = Pair(before, after, differences(before, after, _ANY_SOFTWARE))
            yield pair, Hindsight(timeline, ours, theirs, moved)
        elif before or after:
            yield Pair(before, after), None
    for cohort in analysis.cohorts:
        timed_once = defaultdict(list)
        for result in cohort.current:
            if (cohort.id, result.name) not in timelines:
                timed_once[result.name, result.run.revision_name].append(result)
        for (_, revision), results in timed_once.items():
            if revision in old or revision in new:
                only = _benchmark(analysis, cohort, lone(cohort, results), None)
                yield Pair(only, None) if revision in old else Pair(None, only), None


def _joined(halves: Sequence[Pair]) -> Iterator[Pair]:
    """A benchmark that went on under another timer has two timelines, each with one side."""
    on_machine = defaultdict(list)
    for half in halves:
        for benchmark in filter(None, (half.old, half.new)):
            on_machine[benchmark.cohort.host.machine].append(half)
    for own in on_machine.values():
        before, after = [p.old for p in own if p.old], [p.new for p in own if p.new]
        yield from match(before, after, _ANY_SOFTWARE)


def _benchmark(
    analysis: KernelAnalysis, cohort: Cohort, sittings: Sittings, baseline: Timeline | None
) -> Benchmark:
    return Benchmark(
        kernel_id=analysis.id,
        kernel=analysis.kernel,
        cohort=cohort,
        metric=cohort.metric,
        result=standing_for([point.result for point in sittings.points], cohort.metric),
        sittings=sittings,
        baseline=Sittings(baseline.points) if baseline else None,
        superseded=False,
        decisions=analysis.decisions,
    )


def _points_of(timeline: Timeline, revision: _Revision) -> list[int]:
    points = enumerate(timeline.points)
    return [index for index, point in points if point.result.run.revision_name in revision]


def _usual_ratio(timeline: Timeline | None, old: _Revision, new: _Revision) -> float:
    if not timeline or not (ours := _points_of(timeline, old)):
        return 1
    theirs = _points_of(timeline, new) or ours
    return Hindsight(timeline, ours, theirs).usual_ratio(ours[-1], theirs[-1])


def _accepted(finding: Finding, history: Hindsight | None, options: GateOptions) -> Finding:
    """Where the changes page shows what got worse between them, each of those must be accepted."""
    if finding.outcome not in ("slower", "newly fails"):
        return finding
    is_failure = finding.outcome == "newly fails"
    changes = history.changes if history else []
    worse = [c for c in changes if c.direction == "worse" and (c.size is None) == is_failure]
    if not worse:
        return accepted_or_not(finding, options)
    if all(change.accepted for change in worse):
        return dataclasses.replace(finding, outcome="accepted", note=worse[-1].accepted or "")
    return finding
