"""Each implementation's runs on each workload, divided among the revisions that they timed."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from site_builder.analysis.inventory.sittings import Sitting, ages
from site_builder.analysis.results import Cohort, KernelAnalysis, Point, Timeline
from site_builder.identity import natural_key
from site_builder.model import MODIFIED
from site_builder.model.versions import version_order

# A revision's name. Code with none, or with changes since, may differ in each sitting.
Version = tuple[str, Sitting | None]


class Career(NamedTuple):
    """One implementation on one workload."""

    implementation: str
    # Where its newest run is.
    cohort: Cohort
    points: Sequence[Point]
    # None if it was timed in one sitting only.
    timeline: Timeline | None

    def indexes_by_version(self) -> dict[Version, list[int]]:
        indexes = defaultdict(list)
        for index, point in enumerate(self.points):
            indexes[version_of(point)].append(index)
        return indexes


def version_of(point: Point) -> Version:
    name = point.revision_name or ""
    return name, point.sitting if not name or name.endswith(MODIFIED) else None


def careers_by_setting(analysis: KernelAnalysis) -> Iterator[list[Career]]:
    """Of one machine, protocol and metric. They span its upgrades, as timelines do."""
    on_machine: dict[Hashable, list[Career]] = defaultdict(list)
    for career in _careers(analysis):
        cohort = career.cohort
        on_machine[cohort.host.machine, cohort.protocol.key, cohort.metric].append(career)
    for careers in on_machine.values():
        cases = {(career.implementation, career.cohort.workload.key) for career in careers}
        if len(cases) == len(careers):
            yield careers
            continue
        # Its software was not upgraded, but runs side by side.
        on_host = defaultdict(list)
        for career in careers:
            on_host[career.cohort.host].append(career)
        yield from on_host.values()


def _careers(analysis: KernelAnalysis) -> Iterator[Career]:
    timelines: dict[str, list[Timeline]] = defaultdict(list)
    followed: set[tuple[str, str]] = set()
    for timeline in analysis.timelines:
        timelines[timeline.cohort_id].append(timeline)
        followed |= {(point.cohort_id, timeline.implementation) for point in timeline.points}
    for cohort in analysis.cohorts:
        for timeline in timelines[cohort.id]:
            yield Career(timeline.implementation, cohort, timeline.points, timeline)
        timed_once = defaultdict(list)
        for result in cohort.current:
            if (cohort.id, result.name) not in followed and result.bar != "off the branch":
                timed_once[result.name].append(Point.of(result, cohort.id, cohort.host))
        for name, points in timed_once.items():
            yield Career(name, cohort, points, None)


def versions_in_order(careers: Sequence[Career]) -> tuple[list[Version], bool]:
    """Oldest first, and whether dates say so. Without them they are in order of name."""
    firsts = {version_of(point): point for career in careers for point in reversed(career.points)}
    age_of = dict(zip(firsts, ages(list(firsts.values())), strict=True))
    by_name = sorted(firsts, key=lambda own: (version_order(own[0]), natural_key(own[0])))
    if None in age_of.values():
        return by_name, False
    return sorted(by_name, key=lambda version: age_of[version] or ()), True
