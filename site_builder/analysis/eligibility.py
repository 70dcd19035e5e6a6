"""Who may win. Ranks, means, boards, badges and exports all follow what is decided here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from site_builder.analysis.hosts import KnownHost
from site_builder.analysis.results import Result, Timeline
from site_builder.analysis.sittings import ages, sitting_of
from site_builder.model import MODIFIED, WRONG_OUTPUT, Host, Run
from site_builder.model.number_types import bits, number_types

SITTINGS_TO_GO_STALE = 3
# An error is gross at this many times a rival's, if rounding to so many bits cannot explain it.
_GROSS = 100
_ROUNDING = {8: 16.0, 16: 4.0}
_ROUNDING_OF_WIDER_TYPES = 0.5
_USUAL_BRANCHES = ("main", "master")
# One harness may stamp each implementation with its own time, or write each to its own file.
_SITTINGS: tuple[Callable[[Run], Hashable], ...] = (
    sitting_of,
    lambda run: (run.revision, run.observed_at and run.observed_at.date()),
)


def failing_together(results: list[Result], hosts: Callable[[Run], KnownHost]) -> list[Result]:
    """Wrong output fails whatever else that code recorded on that workload and machine."""
    wrong = [r.run for r in results if r.run.status in WRONG_OUTPUT and not r.run.details.withdrawn]
    if not wrong:
        return results

    def code(run: Run) -> Hashable:
        ids, name = run.details.given_ids, run.revision_name or MODIFIED
        when = (run.sitting or run.observed_at) if name.endswith(MODIFIED) else None
        return (
            (ids and ids.implementation) or run.implementation,
            run.workload.key,
            hosts(run).machine,
            name,
            when,
        )

    faults = {code(run): run for run in wrong}

    def failed(result: Result, fault: Run) -> Result:
        detail = f": {fault.reason}" if fault.reason else "."
        reason = f"Another run of this code gave wrong output{detail}"
        return replace(
            result, run=replace(result.run, status=fault.status, reason=reason, measurement=None)
        )

    return [
        failed(result, fault)
        if result.run.measurement and (fault := faults.get(code(result.run)))
        else result
        for result in results
    ]


def gross_errors(runs: Sequence[Run], hosts: Mapping[Host, KnownHost]) -> Iterator[Run]:
    """Of one kernel's runs, those that no tolerance allows and that err far beyond a rival."""
    suspects = [
        run
        for run in runs
        if (run.details.max_error or 0) > _ROUNDING_OF_WIDER_TYPES
        and run.measurement
        and run.details.tolerance is None
        and not run.details.withdrawn
    ]
    least: dict[Hashable, dict[str, float]] = defaultdict(dict)
    for run in runs if suspects else ():
        # A reference records no error of its own.
        if run.measurement and (
            run.details.max_error is not None or run.baseline == run.implementation
        ):
            errors, error = (
                least[run.workload.key, hosts[run.host].machine],
                run.details.max_error or 0,
            )
            errors[run.implementation] = min(error, errors.get(run.implementation, error))
    for run in suspects:
        errors, error = least[run.workload.key, hosts[run.host].machine], run.details.max_error or 0
        rivals = [theirs for name, theirs in errors.items() if name != run.implementation]
        if rivals and error > max(_GROSS * min(rivals), _rounding(run)):
            yield run


def _rounding(run: Run) -> float:
    text = f"{run.kernel.name} {run.implementation} {run.workload.label}".lower()
    widths = list(map(bits, number_types("type", text)))
    narrowest = min(widths, default=32)
    return next(
        (most for width, most in _ROUNDING.items() if narrowest <= width), _ROUNDING_OF_WIDER_TYPES
    )


def followed_branch(runs: Sequence[Run], configured: str | None) -> str:
    named = Counter(run.branch for run in runs if run.branch)
    commonest = min(
        named, key=lambda name: (name not in _USUAL_BRANCHES, -named[name], name), default=""
    )
    return configured or commonest


def eligible(
    current: list[Result], timelines: Mapping[str, Timeline], branch: str | None
) -> list[Result]:
    """A cohort's current runs, each with the reason if it may not win.

    `timelines` are those that end in the cohort. With `branch` None, every branch counts.
    """
    stale = _stale(current, timelines)

    def judged(result: Result) -> Result:
        run = result.run
        if why := stale.get(result.name):
            return replace(result, unranked=why, stale=True)
        if is_off(run, branch):
            return replace(result, unranked=f"It was timed only on the branch {run.branch}.")
        doubt = result.estimate and run.details.unranked
        return replace(result, unranked=doubt) if doubt else result

    return list(map(judged, current))


def is_off(run: Run, branch: str | None) -> bool:
    return branch is not None and run.branch not in ("", branch)


def _stale(current: list[Result], timelines: Mapping[str, Timeline]) -> dict[str, str]:
    """Those that the last few sittings all left out, each with the reason to show."""
    followed = [
        t for t in timelines.values() if t.ordered and len(t.points) >= SITTINGS_TO_GO_STALE
    ]
    if not followed or len(current) < 2:
        return {}
    results = [point.result for t in timelines.values() for point in t.points]
    results += [result for result in current if result.name not in timelines]
    # One undated run must not stop the others from being ordered by their commits.
    results = [result for result in results if result.run.timed_at]
    dated = [
        (age, r) for age, r in zip(ages([r.run for r in results]), results, strict=True) if age
    ]
    dated.sort(key=lambda pair: pair[0], reverse=True)
    for sign in _SITTINGS:
        sittings: dict[Hashable, set[str]] = defaultdict(set)
        for _, result in dated:
            sittings[sign(result.run)].add(result.name)
        newest, *earlier = sittings.values()
        if earlier[: SITTINGS_TO_GO_STALE - 1] == [newest] * (SITTINGS_TO_GO_STALE - 1):
            ago = {name: n for n, names in reversed(list(enumerate(earlier, 1))) for name in names}
            last = {r.name: r.run.timed_at for _, r in reversed(dated)}
            return {
                name: f"Stale: last timed on {last[name]:%Y-%m-%d}, {count} sittings ago."
                for name, count in ago.items()
                if name not in newest
            }
    return {}
