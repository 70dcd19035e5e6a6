"""Places each failure where it would have been had it passed.

A failure often records less than a success: no statistic, and perhaps no timer, software or device.
Left in a setting of its own, it would make its implementation look wholly correct.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping

import numpy as np
from msgspec.structs import astuple, replace

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.result_table import Setting
from site_builder.analysis.inventory.run_table import RunTable
from site_builder.analysis.inventory.sittings import Sitting
from site_builder.columns import Coded, Floats, Ints, grouped
from site_builder.model import Run


def with_failures_placed(
    stated: Coded[Setting], runs: RunTable, sittings: Coded[Sitting]
) -> Coded[Setting]:
    """Each run's setting, from the one that it states."""
    failures = np.flatnonzero(~runs.is_timed)
    if not len(failures):
        return stated

    def circles_of(rows: Ints) -> list[list[Hashable]]:
        return list(map(list, map(_circles, runs.at(rows), stated.at(rows), sittings.at(rows))))

    around_failures = circles_of(failures)
    # For each circle around a failure, the settings in which something passed, and when last.
    near: dict[Hashable, dict[Setting, float]] = {
        circle: {} for circles in around_failures for circle in circles
    }
    moments = runs.observed_at.numbers(lambda when: when.timestamp() if when else 0)
    passes = _passes_that_matter(stated, runs, moments)
    for circles, setting, when in zip(
        circles_of(passes), stated.at(passes), moments[passes].tolist(), strict=True
    ):
        for circle in circles:
            if (passed := near.get(circle)) is not None and passed.get(setting, -1) < when:
                passed[setting] = when
    homes = [
        _home(own, map(near.__getitem__, circles))
        for own, circles in zip(stated.at(failures), around_failures, strict=True)
    ]
    return stated.changed(failures, homes)


def _passes_that_matter(stated: Coded[Setting], runs: RunTable, moments: Floats) -> Ints:
    """Those on a failure's own workload. For the wider circles, the newest of each kind will do."""
    machine = stated.map(lambda setting: setting.host.label)
    problem = runs.kernel.map(lambda kernel: (kernel.suite, kernel.key))
    matters = grouped(machine, problem, runs.workload_key).beside(~runs.is_timed)
    newest_first = np.argsort(-moments, kind="stable")
    kind = grouped(stated, problem, runs.implementation, runs.is_timed).of_row
    matters[newest_first[grouped(kind[newest_first]).first_rows]] = True
    return np.flatnonzero(matters & runs.is_timed)


def _circles(run: Run, stated: Setting, sitting: Sitting) -> Iterator[Hashable]:
    """The nearest first."""
    label, kernel = stated.host.label, run.kernel
    yield label, kernel.suite, kernel.key, run.workload.key, sitting
    yield label, kernel.suite, kernel.key, run.workload.key
    yield label, kernel.suite, kernel.key
    yield label, kernel.suite, (run.implementation,)
    yield label, kernel.suite


def _home(own: Setting, circles: Iterable[Mapping[Setting, float]]) -> Setting:
    elsewhere = None
    for circle in circles:
        fitting = {home: when for home, when in circle.items() if _could_be(own, home)}
        for home in sorted(
            fitting,
            key=lambda h: (
                _distance(own, h),
                -fitting[h],
                h.host.id,
                h.protocol.key,
                astuple(h.metric),
            ),
        ):
            if _says_less(own.host, home.host):
                return home
            elsewhere = elsewhere or home
    # Under software with which nothing passed, it would still have measured the same.
    return replace(elsewhere, host=own.host) if elsewhere else own


def _could_be(own: Setting, other: Setting) -> bool:
    ours, theirs = own.protocol, other.protocol
    vaguer = not (ours.timer or ours.digest) and ours.name == theirs.name
    vaguer = vaguer and {*ours.settings} <= {*theirs.settings}
    model = own.host.hardware
    same_device = not model.known or model.id == other.host.hardware.id
    return (
        own.metric.role == other.metric.role and same_device and (ours.key == theirs.key or vaguer)
    )


def _says_less(ours: KnownHost, theirs: KnownHost) -> bool:
    return {*ours.software} <= {*theirs.software} and ours.digest in ("", theirs.digest)


def _distance(own: Setting, other: Setting) -> tuple[bool, ...]:
    return (
        own.host != other.host,
        own.protocol.key != other.protocol.key,
        own.metric.name != other.metric.name,
        own.metric != other.metric,
    )
