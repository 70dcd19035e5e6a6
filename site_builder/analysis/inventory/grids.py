"""Numbers the workloads of runs and sweeps, without making or hashing one for each row."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from site_builder.analysis.inventory.workloads import Grid, Workloads
from site_builder.columns import ROW_NUMBER, Coded, Ints, grouped, narrowed
from site_builder.model import Run, Sweep, Workload
from site_builder.model.setting import identity_of, workload_of

# As an integer is written, if it is small enough for a column.
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")


class Folded(NamedTuple):
    """A sweep that is one row of a table, with what its other rows need."""

    sweep: Sweep
    # The place of each run's workload in the row's grid.
    places: Ints
    # The `Workloads.key` of each of the grid's workloads.
    keys: Ints


def workloads_of(
    likes: Sequence[Run], sweeps: Mapping[int, Sweep]
) -> tuple[Workloads, dict[int, Folded]]:
    """A row for each of `likes`, which for a sweep is its first. `sweeps` are by their rows."""
    alike = defaultdict(list)
    places: dict[int, Ints] = {}
    for row, sweep in sweeps.items():
        if sweep.sizes:
            alike[_spelt_form(sweep)].append(row)
        else:
            places[row] = np.zeros(len(sweep.figures), ROW_NUMBER)
    is_lone = np.ones(len(likes), bool)
    is_lone[[row for rows in alike.values() for row in rows]] = False
    lone = Coded.of([run.workload for run in likes])[is_lone]
    grids = [Grid(workload, {}) for workload in lone.values]
    number = np.zeros(len(likes), np.intp)
    number[is_lone] = lone.codes

    for rows in alike.values():
        grid, in_grid = _grid_of([sweeps[row] for row in rows])
        number[rows] = len(grids)
        grids.append(grid)
        places.update(zip(rows, in_grid, strict=True))

    keys = _keys(grids)
    place = np.zeros(len(likes), ROW_NUMBER)
    place[list(places)] = [in_grid[0] for in_grid in places.values()]
    lengths = np.array(list(map(len, keys)), np.intp)
    key = np.concatenate([lengths[:0], *keys])[(np.cumsum(lengths) - lengths)[number] + place]
    folded = {row: Folded(sweep, places[row], keys[number[row]]) for row, sweep in sweeps.items()}
    return Workloads(Coded(number, grids), place, key.astype(ROW_NUMBER)), folded


def _spelt_form(sweep: Sweep) -> Hashable:
    """Its parameters without their sizes."""
    parameters = sweep.like.workload.parameters
    form = [repr(name if name in sweep.sizes else (name, value)) for name, value in parameters]
    return None if sweep.kernels else sweep.like.kernel, *form


def _grid_of(alike: Sequence[Sweep]) -> tuple[Grid, list[Ints]]:
    """With the places in it of each sweep's runs."""
    sizes = {
        name: Coded.of_integers(np.concatenate([sweep.sizes[name] for sweep in alike]))
        for name in alike[0].sizes
    }
    distinct = grouped(*sizes.values())
    columns = {name: column[distinct.first_rows] for name, column in sizes.items()}
    ends = np.cumsum([len(sweep.figures) for sweep in alike])
    return Grid(alike[0].like.workload, columns), np.split(narrowed(distinct.of_row), ends[:-1])


def _keys(grids: Sequence[Grid]) -> list[Ints]:
    """A number for each workload of each grid, which is the same wherever its key would be."""
    forms = {_form(grid.like) for grid in grids if grid.sizes}
    by_form, by_key = defaultdict(list), defaultdict(list)
    for at, grid in enumerate(grids):
        if grid.sizes or (forms and _form(grid.like) in forms and _is_plain(grid.like)):
            by_form[_form(grid.like)].append(at)
        else:
            by_key[grid.like.key].append(at)
    keys: dict[int, Ints] = {}
    for number, same in zip(np.arange(len(by_key))[:, None], by_key.values(), strict=True):
        keys |= dict.fromkeys(same, number)
    taken = len(by_key)
    for same in by_form.values():
        wholes = [_wholes(grids[at]) for at in same]
        columns = (np.concatenate([own[name] for own in wholes]) for name in wholes[0])
        distinct = grouped(*map(Coded.of_integers, columns))
        ends = np.cumsum([len(next(iter(own.values()))) for own in wholes])
        keys.update(zip(same, np.split(taken + distinct.of_row, ends[:-1]), strict=True))
        taken += len(distinct.first_rows)
    return [keys[at] for at in range(len(grids))]


def _form(workload: Workload) -> Hashable:
    """What its key is made of, apart from whole numbers."""
    parts = identity_of(workload)
    return frozenset((name, None if _WHOLE.fullmatch(text) else text) for name, text in parts)


def _is_plain(workload: Workload) -> bool:
    """Whether its parameters alone decide its key."""
    return workload_of(dict(workload.parameters)).key == workload.key


def _wholes(grid: Grid) -> dict[str, Ints]:
    """The whole numbers that `_form` leaves out, with a row for each workload."""
    count = max(map(len, grid.sizes.values()), default=1)
    wholes = {}
    for (name, _), (spelling, text) in zip(
        grid.like.parameters, identity_of(grid.like), strict=True
    ):
        if name in grid.sizes:
            wholes[spelling] = np.array(grid.sizes[name].values)[grid.sizes[name].codes]
        elif _WHOLE.fullmatch(text):
            wholes[spelling] = np.full(count, int(text))
    return wholes
