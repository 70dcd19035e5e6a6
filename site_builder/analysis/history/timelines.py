"""Follows each implementation across sittings, and across upgrades of one machine."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.inventory.kernel_runs import KernelRuns
from site_builder.analysis.inventory.sittings import ages
from site_builder.analysis.results import Point, Timeline
from site_builder.config import Config
from site_builder.identity import fingerprint, natural_key, slug
from site_builder.model import Facts
from site_builder.stats.jumps import POINTS_TO_CONFIRM
from site_builder.units import listed

# An implementation of this name is written with the tool, and is not the tool.
_TOOLS = {"torch", "pytorch", "triton", "cuda", "hip", "jax", "numpy", "helion", "python"}


def timelines_of(
    series: Sequence[Point], table: CohortTable, kernel: KernelRuns, config: Config
) -> Iterator[Timeline]:
    """Usually one, as yet without its changes."""
    for points, ordered, host_id in _followed(series):
        row, cohorts = points[-1].row, table.cohorts
        name, cohort = table.name.of_row(row), table.cohort[row]
        workload, setting = cohorts.workload.of_row(cohort), cohorts.setting.of_row(cohort)
        machine, metric, whole = setting.host.machine, setting.metric, config.history_detail
        yield Timeline(
            id=fingerprint(
                (kernel.id, name, workload.key, setting.protocol.key),
                (machine.label, machine.hardware.id, host_id),
                (metric.name, metric.statistic, metric.unit),
            ),
            implementation=name,
            workload=workload,
            machine=machine,
            protocol=setting.protocol,
            metric=metric,
            points=points,
            ordered=ordered,
            upgrades=tuple(_upgrades(points, name, kernel, config)) if ordered else (),
            compacted=max(len(points) - whole, 0) if ordered and whole else 0,
        )


def outdated_cohorts(timelines: Sequence[Timeline]) -> list[int]:
    """A row of each cohort that its machine has left behind."""
    left: dict[str, int] = {}
    reached: set[str] = set()
    for timeline in timelines:
        passed_through = {point.cohort_id: point.row for point in timeline.points}
        del passed_through[timeline.cohort_id]
        if passed_through:
            left |= passed_through
            reached.add(timeline.cohort_id)
    return [row for cohort_id, row in left.items() if cohort_id not in reached]


def _followed(series: Sequence[Point]) -> Iterator[tuple[tuple[Point, ...], bool, str]]:
    """`(points, whether in order of time, the host's id if it is kept apart from the rest)`."""
    points, ordered, simultaneous = _in_order(series)
    stays = [(host, len(list(own))) for host, own in groupby(point.host.id for point in points)]
    hosts = dict.fromkeys(host for host, _ in stays)
    # An upgrade may be tried for a night or two before it stays.
    (newest, length), earlier = stays[-1], stays[:-1]
    stayed = length >= POINTS_TO_CONFIRM and all(
        n < POINTS_TO_CONFIRM for h, n in earlier if h == newest
    )
    # Software that takes turns or runs side by side was not upgraded, but is being compared.
    taking_turns = len(earlier) > 2 * len(hosts) and not stayed
    if earlier and (not ordered or simultaneous or taking_turns):
        by_host = defaultdict(list)
        for point in points:
            by_host[point.host.id].append(point)
        for host_id, on_host in by_host.items():
            if len(on_host) > 1:
                yield *_in_order(on_host)[:2], host_id
    else:
        yield points, ordered, ""


def _in_order(points: Sequence[Point]) -> tuple[tuple[Point, ...], bool, bool]:
    """Also whether all are dated, and whether two hosts share a moment."""
    dates = ages(points)
    if None in dates or len(set(dates)) == 1:
        by_file = sorted(points, key=lambda point: (natural_key(point.origins[0].file), point.id))
        return tuple(by_file), False, False
    dated = sorted(zip(dates, [point.id for point in points], points, strict=True))
    simultaneous = any(a[0] == b[0] and a[2].host != b[2].host for a, b in pairwise(dated))
    return tuple([point for _, _, point in dated]), True, simultaneous


def _upgrades(
    points: Sequence[Point], implementation: str, kernel: KernelRuns, config: Config
) -> Iterator[tuple[int, str]]:
    """A version that one sitting leaves unsaid has not changed. Nor is new code an upgrade."""
    projects = kernel.kernel.suite, (config.repository or "").rstrip("/").rpartition("/")[2]
    is_a_tool = slug(implementation).partition("-")[0] in _TOOLS
    ours = [f"{slug(name)}-" for name in (*projects, *([] if is_a_tool else [implementation]))]
    known: dict[str, str] = {}
    previous: Facts = ()
    for index, point in enumerate(points):
        if (software := point.software) != previous:
            changed = [(k, v) for k, v in software if known.get(k, v) != v]
            new = [
                f"{k} {known[k]} → {v}"
                for k, v in changed
                if not any(name.startswith(f"{slug(k)}-") for name in ours)
            ]
            if new:
                yield index, listed(new)
            known |= software
            previous = software
