"""The cohorts that differ only in a size, and so make a sweep; and who leads along it."""

import math
from collections import Counter, defaultdict
from itertools import groupby, pairwise
from typing import NamedTuple

from site_builder.analysis.cohorts.places import places
from site_builder.analysis.cohorts.sizes import is_size
from site_builder.analysis.results import Cohort, measured
from site_builder.model import Parameter

# Neither is a size, and a seed does not even set two sweeps apart.
_SEED, _DEVICE = "seed", "device"
_MOST_AXES = 16


class Series(NamedTuple):
    cohorts: list[Cohort]
    # The parameter that varies, and its value in each cohort. None for cohorts in no sweep.
    axis: str | None = None
    sizes: tuple[float, ...] = ()


def series_of(cohorts: list[Cohort]) -> list[Series]:
    """Splits cohorts of one host, protocol and metric into sweeps, and then the rest."""
    if len(cohorts) < 2:
        return [Series(cohorts)]
    parameters = {
        cohort.id: {k: v for k, v in cohort.workload.parameters if k != _SEED} for cohort in cohorts
    }
    axes = {k: None for values in parameters.values() for k, v in values.items() if is_size(v)}
    options = [
        _along(axis, cohorts, parameters) for axis in list(axes)[:_MOST_AXES] if axis != _DEVICE
    ]
    sweeps = max(options, key=_quality, default=[])
    swept = {cohort.id for series in sweeps for cohort in series.cohorts}
    rest = [cohort for cohort in cohorts if cohort.id not in swept]
    return [*sweeps, Series(rest)] if rest else sweeps


class Stretch(NamedTuple):
    leader: str
    # The sizes at which it was seen to be ahead.
    sizes: list[float]


def lead_changes(series: Series) -> tuple[list[Stretch], list[float]]:
    """The stretches of one leader, and the sizes with several at the front, which end none."""
    fronts = list(zip(map(places, series.cohorts), series.cohorts, series.sizes, strict=True))
    led = [(c.contenders[0].name, size) for found, c, size in fronts if found[:1] == ["best"]]
    stretches = [
        Stretch(name, [size for _, size in own]) for name, own in groupby(led, lambda p: p[0])
    ]
    return stretches, [size for found, _, size in fronts if found[:1] in (["tie"], ["near"])]


def by_merit(series: Series, best_few: int) -> list[str]:
    """The best few over the whole sweep, the baseline, whoever is first at a size, and the rest."""
    cohorts = [cohort for cohort in series.cohorts if cohort.contenders]
    # Measured from each size's last place, so that a missing size earns nothing.
    ahead: dict[str, float] = defaultdict(float)
    for cohort in cohorts:
        last = measured(cohort.contenders[-1]).value
        for result in cohort.contenders:
            ahead[result.name] += abs(math.log(measured(result).value / last))
    overall = sorted(ahead, key=lambda name: (-ahead[name], name))
    baselines = [c.baseline.name for c in cohorts if c.baseline and c.baseline.estimate]
    firsts = Counter(cohort.contenders[0].name for cohort in cohorts).most_common()
    names = [*overall[:best_few], *baselines[:1], *(name for name, _ in firsts), *overall]
    return list(dict.fromkeys(names))


def _quality(sweeps: list[Series]) -> tuple[int, int]:
    """Most cohorts covered by fewest charts."""
    return sum(len(series.cohorts) - 1 for series in sweeps), -len(sweeps)


def _along(
    axis: str, cohorts: list[Cohort], parameters: dict[str, dict[str, Parameter]]
) -> list[Series]:
    sized = [cohort for cohort in cohorts if is_size(parameters[cohort.id].get(axis))]
    sized.sort(key=lambda cohort: float(parameters[cohort.id][axis]))
    followers = _followers(axis, [parameters[cohort.id] for cohort in sized])
    groups: dict[str, list[Cohort]] = defaultdict(list)
    for cohort in sized:
        fixed = [
            (k, v) for k, v in parameters[cohort.id].items() if k != axis and k not in followers
        ]
        groups[repr(sorted(fixed, key=lambda pair: pair[0]))].append(cohort)
    sweeps = []
    for members in groups.values():
        sizes = tuple(float(parameters[cohort.id][axis]) for cohort in members)
        if len(set(sizes)) == len(sizes) > 1 and sum(bool(c.passed) for c in members) > 1:
            sweeps.append(Series(members, axis, sizes))
    return sweeps


def _followers(axis: str, rows: list[dict[str, Parameter]]) -> set[str]:
    """Sizes that grow whenever the axis does, as in m = n = k, and so do not split a sweep."""

    def follows(key: str) -> bool:
        if not all(is_size(row.get(key)) for row in rows):
            return False
        points = sorted({(float(row[axis]), float(row[key])) for row in rows})
        return len(points) > 2 and all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(points))

    return {key for key in (rows[0] if rows else ()) if key != axis and follows(key)}
