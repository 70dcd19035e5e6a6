"""What each undated version gained or lost on the one before, over the workloads that both ran.

There may be millions of workloads, so they are counted in columns, and have no timelines.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from site_builder.analysis.cohorts.branches import off_the_branch
from site_builder.analysis.cohorts.cohort_table import CohortTable
from site_builder.analysis.cohorts.newest import older_than_the_newest, undated_versions
from site_builder.analysis.inventory.result_table import Setting
from site_builder.analysis.inventory.sittings import place_of_middle
from site_builder.columns import Ints, Mask, first_that_holds, grouped, starts_of, stretches
from site_builder.config import Config
from site_builder.model import WRONG_OUTPUT
from site_builder.units import factor_of

# What became of a run, from the least grave. The gravest of a workload's repeats stands for them.
_UNTIMED, _TIMED, _FAILED, _WRONG = range(4)


class Loss(Struct, frozen=True, gc=False):
    workload: str
    gain: float


class Step(Struct, frozen=True, gc=False, kw_only=True):
    """One version against an earlier one. Each workload that either ran is in one count."""

    old: str
    better: int = 0
    worse: int = 0
    # Within the threshold.
    same: int = 0
    # Beyond it, though their intervals overlap.
    noisy: int = 0
    # Wrong output is new unless the old version gave it there too.
    newly_failing: int = 0
    mended: int = 0
    still_failing: int = 0
    only_old: int = 0
    only_new: int = 0
    # How many times better it is, as a geometric mean over the workloads where both have a figure.
    gain: float | None = None
    worst: Loss | None = None
    # Whether all of those figures have an interval.
    has_intervals: bool = False

    @property
    def compared(self) -> int:
        return self.better + self.worse + self.same + self.noisy

    @property
    def severity(self) -> float:
        """Sorts the worst on average first, after any that have nothing left but failures."""
        return self.gain or (0 if self.newly_failing else 1)

    @property
    def has_changes(self) -> bool:
        return bool(self.better or self.worse or self.newly_failing or self.mended)


class Version(Struct, frozen=True, gc=False, kw_only=True):
    name: str
    subject: str
    # How many it ran. Of those, how many it failed, with wrong output or otherwise.
    workloads: int
    failed: int
    wrong: int
    # On how many it is the newest, and so counts.
    current: int
    # Against the nearest earlier one that shares a workload with it.
    step: Step | None


class VersionLog(Struct, frozen=True, gc=False, kw_only=True):
    """One implementation of one kernel, on one host, in one protocol and metric."""

    setting: Setting
    implementation: str
    # The least change that counts, as a fraction.
    threshold: float
    # Oldest first.
    versions: tuple[Version, ...]

    def direction_of(self, step: Step) -> Literal["better", "worse", ""]:
        """Of its average, by the threshold."""
        if not step.gain or factor_of(step.gain) <= 1 + self.threshold:
            return ""
        return "better" if step.gain > 1 else "worse"


def by_setting(logs: Iterable[VersionLog]) -> list[list[VersionLog]]:
    settings = defaultdict(list)
    for log in logs:
        settings[log.setting.host, log.setting.protocol.key, log.setting.metric].append(log)
    return list(settings.values())


class _Cells(NamedTuple):
    """A row for each workload that a version ran, in the order of their cohorts."""

    cohort: Ints
    state: Ints
    # The run that stands for its repeats.
    row: Ints

    def at(self, rows: Ints | Mask | slice) -> "_Cells":
        return _Cells._make(column[rows] for column in self)


def version_logs(table: CohortTable, config: Config) -> list[list[VersionLog]]:
    """For each of the table's kernels. Dated runs have timelines in their place."""
    logs: list[list[VersionLog]] = [[] for _ in table.kernels]
    off_branch = off_the_branch(table.runs.branch, table.kernel, config.branch)
    place = undated_versions(table, off_branch) * ~(off_branch | table.is_setup)
    if not place.any():
        return logs
    is_current = ~older_than_the_newest(table, place, off_branch)
    threshold = config.change_threshold / 100
    for by_version in _cells_by_series(table, place):
        first = by_version[0].row[0]
        log = VersionLog(
            setting=table.cohorts.setting.of_row(table.cohort[first]),
            implementation=table.name.of_row(first),
            threshold=threshold,
            versions=tuple(_versions(table, by_version, is_current, threshold)),
        )
        logs[table.kernel[first]].append(log)
    return logs


def _cells_by_series(table: CohortTable, place: Ints) -> Iterator[list[_Cells]]:
    """Of each implementation in each setting: its versions' cells, oldest first."""
    state = _states(table)
    rows = np.flatnonzero((place > 0) & (state != _UNTIMED))
    setting = table.cohorts.setting.map(lambda own: (own.host, own.protocol.key, own.metric))
    sweep = grouped(table.cohorts.kernel, setting).of_row[table.cohort[rows]]
    name = table.name.order()[rows]
    releases = grouped(sweep, name, place[rows])
    firsts = releases.first_rows
    series = grouped(sweep[firsts], name[firsts]).of_row
    in_order = np.lexsort((place[rows[firsts]], name[firsts], sweep[firsts]))
    # Small numbers are sorted by counting.
    release = np.argsort(in_order).astype(np.min_scalar_type(len(firsts)))[releases.of_row]
    rows = rows[np.argsort(release, kind="stable")]
    of_release = np.split(rows, np.cumsum(releases.sizes[in_order])[:-1])
    for together in stretches(series[in_order]):
        yield [_cells(table, own, state) for own in of_release[together]]


def _states(table: CohortTable) -> Ints:
    runs = table.runs
    is_wrong = runs.status.where(lambda status: status in WRONG_OUTPUT) | table.gross_error.where()
    says_nothing = runs.status.where(lambda status: status == "skipped")
    says_nothing |= runs.details.where(lambda details: details.too_small)
    is_unsure = runs.details.where(lambda details: details.unranked)
    cases = [
        (is_wrong, _WRONG),
        (~runs.is_timed & ~says_nothing, _FAILED),
        (runs.is_timed & ~is_unsure, _TIMED),
    ]
    states = first_that_holds(cases, _UNTIMED)
    state: Ints = np.array(states.values, np.min_scalar_type(_WRONG))[states.codes]
    return state


def _cells(table: CohortTable, rows: Ints, state: Ints) -> _Cells:
    """Of repeats the middle one stands for all, as it does in a rank."""
    cohort = table.cohort[rows]
    starts = starts_of(cohort)
    if len(starts) == len(rows):
        return _Cells(cohort, state[rows], rows)
    value = table.figures.value[rows]
    best_first = rows[np.lexsort((-value if table.higher_is_better[rows[0]] else value, cohort))]
    middles = starts + place_of_middle(np.diff(starts, append=len(rows)))
    return _Cells(cohort[starts], np.maximum.reduceat(state[rows], starts), best_first[middles])


def _versions(
    table: CohortTable, by_version: Sequence[_Cells], is_current: Mask, threshold: float
) -> Iterator[Version]:
    for number, cells in enumerate(by_version):
        earlier = by_version[:number][::-1]
        old = next((own for own in earlier if _shared(own, cells)[0].size), None)
        name, subject = _name_and_subject(table, cells)
        yield Version(
            name=name,
            subject=subject,
            workloads=len(cells.row),
            failed=_count(cells.state >= _FAILED),
            wrong=_count(cells.state == _WRONG),
            current=_count(is_current[cells.row]),
            step=_step(table, old or earlier[0], cells, threshold) if earlier else None,
        )


def _name_and_subject(table: CohortTable, cells: _Cells) -> tuple[str, str]:
    """One version may have several names, such as `2.1+cu118` and `2.1+cu121`."""
    revisions = [own for own in table.runs.revision[cells.row].values if own]
    name = ", ".join(sorted({revision.name for revision in revisions}))
    return name, max(revision.subject for revision in revisions)


def _shared(old: _Cells, new: _Cells) -> tuple[Ints, Ints]:
    """The rows, in each, of the workloads that both ran."""
    nearest = np.minimum(np.searchsorted(old.cohort, new.cohort), len(old.cohort) - 1)
    in_new = np.flatnonzero(old.cohort[nearest] == new.cohort)
    return nearest[in_new], in_new


def _step(table: CohortTable, old: _Cells, new: _Cells, threshold: float) -> Step:
    in_old, in_new = _shared(old, new)
    then, now = old.state[in_old], new.state[in_new]
    wrong_on_new_workloads = _count(new.state == _WRONG) - _count(now == _WRONG)

    have_figures = (then == _TIMED) & (now == _TIMED)
    before, after = old.row[in_old[have_figures]], new.row[in_new[have_figures]]
    # A gain is `top` over `bottom`.
    top, bottom = (after, before) if table.higher_is_better[new.row[0]] else (before, after)
    figures = table.figures
    above, below = figures.value[top], figures.value[bottom]
    looks_better, looks_worse = above > below * (1 + threshold), below > above * (1 + threshold)
    is_better = looks_better & (figures.low[top] > figures.high[bottom])
    is_worse = looks_worse & (figures.high[top] < figures.low[bottom])
    gains = above / below

    worst = None
    if is_worse.any():
        at = np.argmin(np.where(is_worse, gains, np.inf))
        worst = Loss(table.cohorts.workload.of_row(table.cohort[after[at]]).label, gains.item(at))
    return Step(
        old=_name_and_subject(table, old)[0],
        better=_count(is_better),
        worse=_count(is_worse),
        same=_count(~looks_better & ~looks_worse),
        noisy=_count((looks_better & ~is_better) | (looks_worse & ~is_worse)),
        newly_failing=_count(now > then) + wrong_on_new_workloads,
        mended=_count((then >= _FAILED) & (now == _TIMED)),
        still_failing=_count((now >= _FAILED) & (now <= then)),
        only_old=len(old.row) - len(in_old),
        only_new=len(new.row) - len(in_new) - wrong_on_new_workloads,
        gain=float(np.exp(np.log(gains).mean())) if len(gains) else None,
        worst=worst,
        has_intervals=bool((figures.has_interval[top] & figures.has_interval[bottom]).all()),
    )


def _count(marked: Mask) -> int:
    return int(np.count_nonzero(marked))
