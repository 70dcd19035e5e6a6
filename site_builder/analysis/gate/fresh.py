"""The new side may be the old one's history and a little more. Only that little is new."""

from collections import defaultdict
from collections.abc import Hashable

from site_builder.analysis.estimate import estimate
from site_builder.model import Run


def fresh_runs(old: list[Run], new: list[Run]) -> list[Run]:
    """Less the sittings that the old side has too, on each machine that has others."""
    seen = set(map(identity, old))
    sittings: dict[Hashable, list[Run]] = defaultdict(list)
    for run in new:
        sittings[run.host.label, run.host.hardware.id, _when(run), run.revision_name].append(run)
    is_fresh = [not seen.issuperset(map(identity, runs)) for runs in sittings.values()]
    fresh = [
        run for runs, ok in zip(sittings.values(), is_fresh, strict=True) if ok for run in runs
    ]
    machines, timed_again = set(map(_machine, fresh)), set(map(_benchmark, fresh))
    # Undated sittings may agree by chance, but hardly all of them.
    whole = seen.issubset(map(identity, new))

    def is_history(run: Run) -> bool:
        if run.timed_at:
            return _machine(run) in machines
        return whole and _benchmark(run) in timed_again

    repeats = (runs for runs, ok in zip(sittings.values(), is_fresh, strict=True) if not ok)
    return fresh + [run for runs in repeats for run in runs if not is_history(run)]


def identity(run: Run) -> Hashable:
    """What a compact point keeps. Not the id, which differs when each side's folder is its host."""
    found = run.measurement and estimate(run.measurement, run.metric.statistic)
    return _benchmark(run), _when(run), run.revision_name, found and (found.value, found.interval)


def _when(run: Run) -> Hashable:
    return run.timed_at or run.origin.file


def _machine(run: Run) -> Hashable:
    return run.host.hardware.id, None if run.host.folder is not None else run.host.label


def _benchmark(run: Run) -> Hashable:
    return run.kernel.name, run.workload.key, run.implementation
