"""Which results the publisher's aliases and decisions are about."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import cache

from msgspec.structs import replace

from site_builder.analysis.hosts import KnownHost
from site_builder.config import Config, Decision, alias_key, name_matches
from site_builder.model import Host, Kernel, Run
from site_builder.units import factor_of

# How long before its `until` an acceptance begins.
_WINDOW = timedelta(days=30)


def renamed(runs: list[Run], config: Config) -> tuple[list[Run], dict[str, str]]:
    """Under their aliases, with the new id of each kernel's old one."""
    if not (config.kernels or config.implementations):
        return runs, {}
    found = {run.kernel: None for run in runs}
    by_name = {(kernel.suite, kernel.name): kernel for kernel in found}
    for kernel in found:
        if (name := _alias(config.kernels, kernel.name)) != kernel.name:
            by_name.setdefault(
                (kernel.suite, name), replace(kernel, key=name, name=name, given_id="")
            )
    kernels = {
        k: k if (name := _alias(config.kernels, k.name)) == k.name else by_name[k.suite, name]
        for k in found
    }
    named = cache(lambda name: _alias(config.implementations, name))

    def under_aliases(run: Run) -> Run:
        details, name = run.details, named(run.implementation)
        if name != run.implementation and details.given_ids:
            details = replace(details, given_ids=replace(details.given_ids, implementation=""))
        baseline = run.baseline and named(run.baseline)
        return replace(
            run, kernel=kernels[run.kernel], implementation=name, baseline=baseline, details=details
        )

    moved = {old.id: new.id for old, new in kernels.items() if old.id != new.id}
    return list(map(under_aliases, runs)), moved


def idle_aliases(runs: list[Run], config: Config) -> list[tuple[str, str]]:
    idle = []
    for table, aliases in (
        ("kernels", config.kernels),
        ("implementations", config.implementations),
    ):
        names = {r.kernel.name if table == "kernels" else r.implementation for r in runs if aliases}
        used = {alias_key(aliases, name) for name in (*names, *aliases.values())}
        idle += [(table, key) for key in aliases if key not in used]
    return idle


def _alias(aliases: Mapping[str, str], name: str) -> str:
    """A name that was changed twice follows both steps."""
    for _ in aliases:
        if (key := alias_key(aliases, name)) is None or aliases[key] == name:
            break
        name = aliases[key]
    return name


def of_kernel(decisions: Iterable[Decision], kernel: Kernel) -> list[Decision]:
    return [d for d in decisions if _fits(d.kernel, kernel.name, kernel.id)]


def selects(decision: Decision, run: Run, host: KnownHost) -> bool:
    """By all but its kernel and revision."""
    label, wanted = run.workload.label, decision.workload or ""
    parts = label.replace(" ", "").split(",")
    return (
        _fits(decision.implementation, run.implementation)
        and _fits(decision.host, host.label, host.hardware.name)
        and (
            _fits(wanted, label)
            or all(_fits(part, *parts) for part in wanted.replace(" ", "").split(","))
        )
    )


def _fits(glob: str | None, *names: str) -> bool:
    return not glob or any(name_matches(glob, name) for name in names)


def is_about(decision: Decision, run: Run, host: KnownHost) -> bool:
    return selects(decision, run, host) and (not decision.revision or run.is_at(decision.revision))


def with_withdrawals(
    runs: list[Run], decisions: Sequence[Decision], hosts: Mapping[Host, KnownHost]
) -> list[Run]:
    for decision in (decision for decision in decisions if decision.withdraw):
        runs = [
            replace(run, details=replace(run.details, withdrawn=decision.withdraw))
            if is_about(decision, run, hosts[run.host])
            else run
            for run in runs
        ]
    return runs


def threshold_for(decisions: Sequence[Decision], run: Run, host: KnownHost) -> Decision | None:
    """The last that selects it, as with rules."""
    return next((d for d in reversed(decisions) if d.threshold and selects(d, run, host)), None)


def acceptance(
    decisions: Sequence[Decision],
    runs: Sequence[Run],
    host: KnownHost,
    ratio: float | None,
    today: date | None = None,
) -> str | None:
    """Why the change that came with these runs is intended.

    `ratio` is new over old, or None for a failure. `today` dates undated runs.
    """
    dates = [run.timed_at.date() for run in runs if run.timed_at]
    when = max(dates, default=today)
    percent = 100 * (factor_of(ratio) - 1) if ratio else math.inf
    for decision in decisions:
        if not decision.accept or percent > (decision.up_to or math.inf):
            continue
        until = decision.until
        # A date also covers what others merge meanwhile, so it never excuses a failure.
        in_time = not until or (ratio and when and timedelta(0) <= until - when <= _WINDOW)
        if in_time and any(is_about(decision, run, host) for run in runs):
            return decision.accept
    return None
