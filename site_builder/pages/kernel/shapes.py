"""What a page needs of a kernel's table of workloads. static/shape/ does the rest."""

from collections import defaultdict
from collections.abc import Sequence

from site_builder import urls
from site_builder.analysis.summaries import CohortSummary
from site_builder.export.tables import Tables
from site_builder.pages.kernel.labels import spelled
from site_builder.published.workloads import WorkloadTable

_Fixed = tuple[tuple[str, str], ...]


def shapes_address(tables: Tables) -> str | None:
    """Of the index of its shards. It changes with that file, so that no cache serves an old one."""
    path = tables.paths.shard_index
    return path and f"{path}?{urls.digest_of(tables.files[path])}"


def dense_sweeps(
    settings: Sequence[Sequence[CohortSummary]], table: WorkloadTable
) -> list[tuple[dict[str, str], list[list[CohortSummary]]]]:
    """For each metric and choice, such as a number type, its workloads in each setting.

    Times come first, and then the best measured.
    """
    free = {*table.sizes, *table.labels}
    alike: dict[tuple[bool, str, _Fixed], list[list[CohortSummary]]] = defaultdict(list)
    for cohorts in settings:
        by_choice = defaultdict(list)
        for cohort in cohorts:
            choices = [(name, spelled(v)) for name, v in cohort.parameters if name not in free]
            by_choice[tuple(choices)].append(cohort)
        metric = cohorts[0].metric
        for fixed, some in by_choice.items():
            alike[metric.role != "primary" or not metric.is_speed, metric.name, fixed].append(some)
    for on_each in alike.values():
        on_each.sort(key=_results, reverse=True)
    in_order = sorted(alike.items(), key=lambda item: (item[0][0], -_results(item[1][0])))
    return [(dict(fixed), on_each) for (_, _, fixed), on_each in in_order]


def _results(cohorts: Sequence[CohortSummary]) -> int:
    return sum([cohort.weight * len(cohort.outcomes) for cohort in cohorts])
