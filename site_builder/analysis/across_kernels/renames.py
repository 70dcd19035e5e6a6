"""Notices a name that stops as a like one starts, which would cut a history in two."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from datetime import datetime
from difflib import SequenceMatcher
from functools import cache
from operator import attrgetter
from statistics import median

import numpy as np

from site_builder.analysis.inventory.run_table import RunTable
from site_builder.columns import Coded, Ints, combined, members
from site_builder.model import Run
from site_builder.units import factor_of

# The value of each thing that was timed under one name.
Figures = dict[Hashable, float]

_MOST_CANDIDATES = 50
_LIKE_VALUES = 1.5
_LIKE_NAMES = 0.6
_when: Callable[[Run], datetime] = attrgetter("observed_at")


def renames(runs: RunTable) -> Iterator[tuple[str, dict[str, str]]]:
    """The table of site.toml, and the aliases that it lacks."""
    dated = np.flatnonzero(runs.observed_at.where() & ~runs.is_withdrawn)
    kernel = runs.kernel.map(attrgetter("name"))
    if found := _renamed(runs, dated, kernel, attrgetter("implementation")):
        yield "kernels", found
    if found := _renamed(runs, dated, runs.implementation, attrgetter("kernel")):
        yield "implementations", found


def _renamed(
    runs: RunTable, dated: Ints, names: Coded[str], rest: Callable[[Run], Hashable]
) -> dict[str, str]:
    timings = combined(lambda *pair: pair, names[dated], runs.observed_at[dated]).values
    spans: dict[str, tuple[datetime, datetime]] = {}
    for name, when in timings:
        first, last = spans.get(name, (when, when))
        spans[name] = min(first, when), max(last, when)
    moments = sorted({when for _, when in timings})
    started = defaultdict(list)
    for name, (first, _) in spans.items():
        started[first.date()].append(name)
    rows_of = cache(lambda: {names.of_row(own[0]): own for own in members(names.codes, dated)})

    @cache
    def figures(name: str, when: datetime) -> Figures:
        own = (run for run in runs.at(rows_of()[name]) if _when(run).date() == when.date())
        return {(rest(r), r.workload.key, r.host.hardware.id, r.metric): _value(r) for r in own}

    found = {}
    for old, (first, last) in spans.items():
        # A name that was timed once, as in a contest, has no history to lose.
        if not first < last < moments[-1]:
            continue
        next_day = min(bisect_right(moments, last.date(), key=datetime.date), len(moments) - 1)
        candidates = {*started[last.date()], *started[moments[next_day].date()]}
        stopped = old, figures(old, last)
        for new in sorted(name for name in candidates if spans[name][0] > last)[:_MOST_CANDIDATES]:
            found[old, new] = likeness(stopped, (new, figures(new, spans[new][0])))
    return likeliest(found)


def likeness(old: tuple[str, Figures], new: tuple[str, Figures]) -> float:
    """Zero unless they timed mostly the same things, with like values or under like names."""
    ours, theirs = old[1], new[1]
    ratios = [ours[key] / theirs[key] for key in ours if ours[key] and theirs.get(key)]
    if 2 * len(ratios) <= max(len(ours), len(theirs)):
        return 0
    gap = factor_of(median(ratios))
    spelling = SequenceMatcher(None, old[0], new[0]).ratio()
    if spelling > _LIKE_NAMES:
        # Values only settle a tie, since the work may have changed with the name.
        return 1 + spelling + 0.01 / gap
    return 1 / gap if gap < _LIKE_VALUES else 0


def likeliest(pairs: Mapping[tuple[str, str], float]) -> dict[str, str]:
    """Each old name's new one, by their likeness. Two never become one, which would hide one."""
    aliases: dict[str, str] = {}
    for old, new in sorted(pairs, key=lambda pair: (-pairs[pair], pair)):
        if pairs[old, new] and old not in aliases and new not in aliases.values():
            aliases[old] = new
    return aliases


def _value(run: Run) -> float:
    figures = run.measurement
    return (figures.value or median(figures.samples)) if figures else 0.0
