"""The new side may be the old one's history and a little more. Only that little is new."""

from collections import defaultdict
from collections.abc import Hashable
from operator import itemgetter

from site_builder.analysis.estimate import estimate
from site_builder.analysis.inventory.run_table import RunTable
from site_builder.analysis.inventory.sittings import Sitting, sittings_of
from site_builder.model import Run
from site_builder.model.versions import version_order


def fresh_runs(old: list[Run], new: list[Run]) -> list[Run]:
    """Less the sittings that the old side has too, on each machine that has others."""
    seen = set(map(identity, old))
    identities = list(map(identity, new))
    if seen.isdisjoint(identities):
        return new
    table = RunTable.of(new)
    sittings = sittings_of(table, table.host.map(lambda host: host.label or host.hardware.name))
    of_sitting: dict[Sitting, list[Run]] = defaultdict(list)
    fresh_sittings = set()
    for run, own, sitting in zip(new, identities, sittings.at(), strict=True):
        of_sitting[sitting].append(run)
        if own not in seen:
            fresh_sittings.add(sitting)
    fresh = [run for own, runs in of_sitting.items() if own in fresh_sittings for run in runs]
    known = [run for own, runs in of_sitting.items() if own not in fresh_sittings for run in runs]
    machines, timed_again = set(map(_machine, fresh)), set(map(_benchmark, fresh))
    # Undated sittings may agree by chance, but hardly all of them.
    has_all_the_old = seen.issubset(identities)

    def is_history(run: Run) -> bool:
        if run.timed_at:
            return _machine(run) in machines
        return has_all_the_old and _benchmark(run) in timed_again

    return fresh + [run for run in known if not is_history(run)]


def without_older_versions(runs: list[Run]) -> list[Run]:
    """A side is its newest undated version, or an older one would cover for a missing result."""
    numbers = [() if run.timed_at else version_order(run.revision_name) for run in runs]
    if not any(numbers):
        return runs
    code = [(_machine(run), run.implementation, run.branch) for run in runs]
    newest = dict(sorted(zip(code, numbers, strict=True), key=itemgetter(1)))
    return [
        run
        for run, own, number in zip(runs, code, numbers, strict=True)
        if not number or number == newest[own]
    ]


def identity(run: Run) -> Hashable:
    """What a compact point keeps. Not the id, which differs when each side's folder is its host."""
    found = run.measurement and estimate(run.measurement, run.metric.statistic)
    # The folders above a file depend on what else was read with it.
    when = run.timed_at or (None if run.revision else run.origin.file)
    return _benchmark(run), when, run.revision_name, found and (found.value, found.interval)


def _machine(run: Run) -> Hashable:
    return run.host.hardware.id, None if run.host.folder is not None else run.host.label


def _benchmark(run: Run) -> Hashable:
    return run.kernel.name, run.workload.key, run.implementation
