"""A kernel's analysis as objects, for the runs that are published whole and for the gate.

They copy their judgements from the table. Only words, and a cohort's warnings, are made here.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter, itemgetter

import numpy as np
from msgspec.structs import replace

from site_builder.analysis.checks import cohort_warnings, kernel_warnings
from site_builder.analysis.cohorts.grouping import in_cohorts
from site_builder.analysis.cohorts.ranking import NONE
from site_builder.analysis.cohorts.verdicts import verdict
from site_builder.analysis.inventory.kernel_runs import Batch, Inventory, KernelRuns
from site_builder.analysis.inventory.sittings import LONG_AGO, ages
from site_builder.analysis.judging import Judged, judge
from site_builder.analysis.results import Cohort, KernelAnalysis, Result
from site_builder.columns import Ints, split
from site_builder.config import Config
from site_builder.model import Workload
from site_builder.model.versions import version_order

_by_name = attrgetter("name", "id")


def every_workload(
    inventory: Inventory,
    config: Config,
    kernels: Sequence[KernelRuns] | None = None,
    *,
    every_branch: bool = False,
    every_version: bool = False,
) -> Iterator[KernelAnalysis]:
    """Of these kernels, or of all, whatever `workload_detail` says."""
    for batch in inventory.batches(inventory.kernels if kernels is None else kernels):
        yield from some_workloads(
            batch, config, lambda _: True, every_branch=every_branch, every_version=every_version
        )


def some_workloads(
    batch: Batch,
    config: Config,
    is_wanted: Callable[[Workload], bool],
    *,
    every_branch: bool,
    every_version: bool,
) -> list[KernelAnalysis]:
    """All are judged, and only these have cohorts. If none is wanted, all have."""
    table = in_cohorts(batch, by_size=np.zeros(len(batch.kernels), bool))
    judged = judge(table, config, every_branch=every_branch, every_version=every_version)
    is_made = judged.exists & table.cohorts.workload.made().where(is_wanted)
    return as_objects(judged, (is_made if is_made.any() else judged.exists).astype(np.intp))


def as_objects(judged: Judged, weights: Ints) -> list[KernelAnalysis]:
    """`weights` has each cohort's `Cohort.weight`. None is made for a weight of 0."""
    table, history, count = judged.table, judged.history, len(judged.table.kernels)
    numbers = np.flatnonzero(weights)
    cohorts = split(_cohorts(judged, numbers, weights), table.cohorts.kernel[numbers], count)
    timelines = split(history.timelines, table.kernel[history.ends], count)
    compacted = np.bincount(table.kernel[~judged.is_shown], minlength=count).tolist()
    failed = np.flatnonzero(~judged.is_shown & ~table.runs.is_timed)
    failures = split(table.results(failed), table.kernel[failed], count)
    return [
        KernelAnalysis(
            id=kernel.id,
            kernel=kernel.kernel,
            cohorts=tuple(cohorts[at]),
            timelines=tuple(timelines[at]),
            warnings=kernel_warnings(cohorts[at]),
            compacted=compacted[at],
            compacted_failures=tuple(failures[at]),
            decisions=tuple(kernel.decisions_in_use),
        )
        for at, kernel in enumerate(table.kernels)
    ]


def _cohorts(judged: Judged, numbers: Ints, weights: Ints) -> list[Cohort]:
    table, ranking = judged.table, judged.ranking
    is_made = weights[table.cohort] > 0
    rows = np.flatnonzero(is_made & judged.is_shown)
    result_in = dict(zip(rows.tolist(), _results(judged, rows), strict=True))
    place_of_cohort = np.cumsum(weights > 0) - 1

    def by_cohort(some: Ints) -> list[list[Result]]:
        some = some[is_made[some]]
        results = list(map(result_in.__getitem__, some.tolist()))
        return split(results, place_of_cohort[table.cohort[some]], len(numbers))

    is_ranked = np.zeros(len(table), bool)
    is_ranked[ranking.passed] = True
    # Equal values may differ in rank.
    passed = by_cohort(ranking.passed[np.argsort(ranking.rank[ranking.passed], kind="stable")])
    contenders = by_cohort(ranking.contenders)
    leaders = by_cohort(ranking.contenders[judged.placing.is_leader[ranking.contenders]])
    others = by_cohort(np.flatnonzero(judged.is_current & ~is_ranked))
    earlier = by_cohort(np.flatnonzero(judged.is_shown & ~judged.is_current))
    ids, settings = table.cohorts.ids(numbers), table.cohorts.setting.at(numbers)
    workloads, kinds = table.cohorts.workload.at(numbers), judged.placing.verdict.at(numbers)
    baselines, held = ranking.baseline[numbers].tolist(), judged.held.at(numbers)
    outdated = judged.history.is_outdated[numbers].tolist()
    workload_numbers = table.cohorts.workload.key[numbers].tolist()
    cohorts = []
    for at, (number, weight) in enumerate(
        zip(numbers.tolist(), weights[numbers].tolist(), strict=True)
    ):
        set_up, failed, unranked = _by_fate(others[at])
        cohort = Cohort(
            id=ids[at],
            workload=workloads[at],
            host=settings[at].host,
            protocol=settings[at].protocol,
            metric=settings[at].metric,
            passed=(*passed[at], *set_up),
            failed=failed,
            unranked=unranked,
            history=_newest_first(earlier[at]),
            contenders=tuple(contenders[at]),
            baseline=None if baselines[at] == NONE else result_in[baselines[at]],
            paired=ranking.paired.get(number),
            held=held[at],
            outdated=outdated[at],
            weight=weight,
            workload_number=workload_numbers[at],
        )
        cohort = replace(cohort, verdict=verdict(cohort, kinds[at], leaders[at]))
        cohorts.append(replace(cohort, warnings=cohort_warnings(cohort)))
    return cohorts


def _results(judged: Judged, rows: Ints) -> list[Result]:
    ranking, placing = judged.ranking, judged.placing
    copied: Mapping[str, Sequence[object]] = {
        "warnings": judged.warnings.at(rows),
        "peak": judged.peak.at(rows),
        "reruns": judged.reruns.at(rows),
        "rank": [rank or None for rank in ranking.rank[rows].tolist()],
        "behind": ranking.behind.ratios(rows),
        "behind_interval": ranking.behind.intervals(rows),
        "speedup": ranking.speedup.ratios(rows),
        "speedup_interval": ranking.speedup.intervals(rows),
        "direction": ranking.speedup.direction[rows].tolist(),
        "unranked": judged.exclusion.map(lambda own: own and own.reason).at(rows),
        "bar": judged.exclusion.map(lambda own: own and own.bar).at(rows),
        "place": placing.place.at(rows),
        "outcome": placing.outcome.at(rows),
    }
    unjudged = judged.table.results(rows)
    columns = (
        copied.get(name) or map(attrgetter(name), unjudged) for name in Result.__struct_fields__
    )
    return list(map(Result, *columns))


def _by_fate(results: list[Result]) -> tuple[tuple[Result, ...], ...]:
    """Of current runs with no rank, by name: set-up costs, failures, and those that may not win."""
    if not results:
        return (), (), ()
    results.sort(key=_by_name)
    return (
        tuple([result for result in results if result.estimate and not result.unranked]),
        tuple([result for result in results if not (result.estimate or result.unranked)]),
        tuple([result for result in results if result.unranked]),
    )


def _newest_first(results: list[Result]) -> tuple[Result, ...]:
    if not results:
        return ()
    keys = [
        (age or (LONG_AGO,), version_order(result.run.revision_name), result.id)
        for age, result in zip(ages([result.run for result in results]), results, strict=True)
    ]
    ordered = sorted(zip(keys, results, strict=True), key=itemgetter(0), reverse=True)
    return tuple([result for _, result in ordered])
