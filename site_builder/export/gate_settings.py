"""What to add to site.toml, if what failed a comparison is intended."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import product

from site_builder.analysis.gate.findings import Finding, GateResult
from site_builder.analysis.renames import Figures, likeliest, likeness
from site_builder.config import literal_glob, toml_table
from site_builder.units import factor_of

_KEYS = ("kernel", "implementation", "workload", "host")
_MOST_DECISIONS = 3
_MOST_RENAMES = 50
# Time for a pull request to be merged, and then timed.
_DAYS_TO_MERGE = timedelta(days=21)
# Another night may measure the same slowdown as this much larger.
_LEEWAY = 1.25


def settings_to_paste(result: GateResult) -> Iterator[tuple[str, str]]:
    """For each cause of a failure, when to use it and the TOML that lets it pass."""
    slower, failed, missing = (
        [finding for finding in result.failing if finding.outcome == outcome]
        for outcome in ("slower", "newly fails", "missing")
    )
    if slower and result.is_gate:
        tables = _decisions(slower, [], lambda own: _acceptance(own, result.options.today))
        yield "If this is intended, say why in site.toml:", tables
    if failed:
        tables = _decisions(failed, result.findings, lambda _: {"withdraw": "Why it may fail"})
        yield "If it is no longer meant to work, say why in site.toml:", tables
    added = [finding for finding in result.findings if finding.outcome == "only in new"]
    for place, table in enumerate(("[kernels]", "[implementations]")):
        if aliases := _aliases(missing, added, place):
            yield "If it was renamed, add this to site.toml:", toml_table(table, aliases)
            missing = [finding for finding in missing if _names(finding)[place] not in aliases]
    if missing:
        why = {"withdraw": "Why it is no longer timed"}
        tables = _decisions(missing, result.findings, lambda _: why)
        yield "If it is gone for good, say why in site.toml, or else pass --allow-missing:", tables


def _acceptance(findings: list[Finding], today: date | None) -> dict[str, object]:
    """A pull request cannot know its final commit, so it is given a date and a size."""
    runs = (f.benchmark.sittings.newest_code[0].result.run for f in findings)
    dates = [run.timed_at.date() if run.timed_at else today for run in runs]
    worst = max(factor_of(1 + (finding.change or 0)) for finding in findings)
    return {
        "accept": "Why it is intended",
        "until": min(filter(None, dates)) + _DAYS_TO_MERGE,
        "up_to": 10 * math.ceil(10 * (worst * _LEEWAY - 1)),
    }


def _decisions(
    findings: list[Finding],
    among: Sequence[Finding],
    action: Callable[[list[Finding]], Mapping[str, object]],
) -> str:
    """Each selects by as few names as leave the rest of `among` alone."""
    chosen = {id(finding) for finding in findings}
    spared = {_names(f)[:size] for f in among if id(f) not in chosen for size in (2, 3)}
    selections = defaultdict(list)
    for finding in findings:
        names = _names(finding)
        selections[next((names[:n] for n in (2, 3) if names[:n] not in spared), names)].append(
            finding
        )
    tables = [
        toml_table(
            "[[decision]]",
            {
                **{k: literal_glob(n) for k, n in zip(_KEYS, names, strict=False) if n},
                **action(own),
            },
        )
        for names, own in list(selections.items())[:_MOST_DECISIONS]
    ]
    if len(selections) > _MOST_DECISIONS:
        tables.append("# And likewise for the rest. Globs such as * select several.")
    return "\n".join(tables)


def _names(finding: Finding) -> tuple[str, ...]:
    own = finding.benchmark
    return (
        own.kernel.name,
        own.result.run.implementation,
        own.cohort.workload.label,
        own.cohort.host.label,
    )


def _aliases(missing: list[Finding], added: list[Finding], place: int) -> dict[str, str]:
    """For the name at this place: those that stopped as a like one started."""

    def by_name(findings: list[Finding]) -> list[tuple[str, Figures]]:
        figures: dict[str, Figures] = defaultdict(dict)
        for finding in findings:
            names, found = _names(finding), finding.benchmark.result.estimate
            rest = *names[:place], *names[place + 1 : 3], finding.metric
            figures[names[place]][rest] = found.value if found else 0
        return list(figures.items())[:_MOST_RENAMES]

    pairs = product(by_name(missing), by_name(added))
    return likeliest({(old[0], new[0]): likeness(old, new) for old, new in pairs})
