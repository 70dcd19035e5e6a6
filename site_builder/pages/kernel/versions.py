"""The versions that counted, and the fold that says what each gained or lost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from site_builder.analysis.history.versions import Step, Version, VersionLog, by_setting
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary
from site_builder.identity import natural_key
from site_builder.model import Metric
from site_builder.model.versions import version_number, version_order
from site_builder.pages.bars import Segment, stacked
from site_builder.pages.result_tables import by_version
from site_builder.units import counted, listed, shortened

# The kernel's JSON has them all.
_MOST_FOLDS, _MOST_IMPLEMENTATIONS, _NEWEST_VERSIONS = 40, 12, 6
_MOST_NAMED = 8
_IN_THE_BAR = ("better", "same", "noisy", "worse", "newly_failing", "still_failing", "mended")


class StepView(NamedTuple):
    old: str
    average: str
    # "better" or "worse", if the average is beyond the threshold.
    tone: str
    # Of the workloads that both ran. Each count is under the kind of its segment.
    segments: list[Segment]
    counts: dict[str, str]
    unshared: str


class VersionsFold(NamedTuple):
    host: KnownHost
    metric: Metric
    # Only a host's first has one.
    anchor: str
    finding: str
    # By implementation, newest first.
    rows: dict[str, list[tuple[Version, StepView | None]]]
    notes: list[str]


def versions_that_count(cohorts: Iterable[CohortSummary]) -> dict[str, list[tuple[str, int]]]:
    """Each implementation's, newest first, with the number of workloads that each answers for."""
    workloads: dict[str, Counter[str]] = defaultdict(Counter)
    for cohort in cohorts:
        for outcome in cohort.outcomes:
            if outcome.revision and version_number(outcome.revision):
                workloads[outcome.name][outcome.revision] += cohort.weight
    return {
        name: sorted(own.items(), key=lambda pair: version_order(pair[0]), reverse=True)
        for name, own in sorted(workloads.items(), key=lambda pair: natural_key(pair[0]))
    }


def versions_line(cohorts: Iterable[CohortSummary]) -> str:
    """`Versions: sglang 0.5.14 (0.5.10 at 12 workloads) and vllm 0.24.0.`"""
    named = []
    for name, ((newest, _), *older) in versions_that_count(cohorts).items():
        others = listed([f"{version} at {counted(count, 'workload')}" for version, count in older])
        named.append(f"{shortened(name, 60)} {newest}" + (f" ({others})" if others else ""))
    noun = "Version" if len(named) == 1 else "Versions"
    return f"{noun}: {listed(named, _MOST_NAMED)}." if named else ""


def anchor_of(host: KnownHost) -> str:
    return f"versions-{host.id}"


def step_view(log: VersionLog, step: Step) -> StepView:
    names = by_version.count_words([log])
    counts = {field: count for field in names if (count := getattr(step, field))}
    shared = [(field, count) for field, count in counts.items() if field in _IN_THE_BAR]
    unshared = [f"{n:,} {names[field]}" for field, n in counts.items() if field not in _IN_THE_BAR]
    return StepView(
        old=step.old,
        average=by_version.average(step, log.setting.metric),
        tone=log.direction_of(step),
        segments=stacked(shared, sum(count for _, count in shared)),
        counts={field: f"{count:,} {names[field]}" for field, count in shared},
        unshared=", ".join(unshared),
    )


def versions_folds(logs: Sequence[VersionLog]) -> list[VersionsFold]:
    folds: list[VersionsFold] = []
    for together in by_setting(logs)[:_MOST_FOLDS]:
        setting = together[0].setting
        is_first = all(fold.host != setting.host for fold in folds)
        folds.append(_fold(together, anchor_of(setting.host) if is_first else ""))
    return folds


def _has_news(version: Version) -> bool:
    """The oldest is otherwise named only by the row that is set against it."""
    return bool(version.step or version.current or version.failed)


def _fold(logs: Sequence[VersionLog], anchor: str) -> VersionsFold:
    rows = {
        log.implementation: [
            (version, step_view(log, version.step) if version.step else None)
            for version in log.versions[::-1][:_NEWEST_VERSIONS]
            if _has_news(version)
        ]
        for log in logs[:_MOST_IMPLEMENTATIONS]
    }
    every = [(log, version) for log in logs for version in log.versions]
    notes = [by_version.method(every)]
    if left_out := sum(_has_news(version) for _, version in every) - sum(map(len, rows.values())):
        notes.append(f"The kernel's JSON has {counted(left_out, 'more version')}.")
    setting = logs[0].setting
    return VersionsFold(setting.host, setting.metric, anchor, by_version.finding(logs), rows, notes)
