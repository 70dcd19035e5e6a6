"""One machine's workloads as a table: a row for each, and implementations across."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from site_builder import urls
from site_builder.analysis.results import Cohort
from site_builder.analysis.scoreboard.overall import Ranking
from site_builder.identity import natural_key
from site_builder.pages.kernel.labels import WorkloadLabels, readable

MOST_COLUMNS = 6
# Up to so many parameters are named once, above the rows.
_NAMED_ABOVE = 4


class MatrixRow(NamedTuple):
    cohort: Cohort
    # Under the matrix's heading, and on its own.
    label: str
    title: str
    # The query that chooses it.
    address: str


class Matrix(NamedTuple):
    heading: str
    # Empty where there are too many for a column each. A row then holds its own best two.
    columns: list[str]
    rows: list[MatrixRow]


def matrix_of(cohorts: Sequence[Cohort], labels: WorkloadLabels, ranking: Ranking | None) -> Matrix:
    varying = [labels.values[cohort.workload.key] for cohort in cohorts]
    are_alike = all(list(own) == labels.varying for own in varying)
    are_distinct = len({tuple(own.items()) for own in varying}) == len(cohorts)
    named_above = are_alike and are_distinct and len(labels.varying) <= _NAMED_ABOVE
    rows = []
    for cohort, own in zip(cohorts, varying, strict=True):
        query = {urls.parameter(name): value for name, value in own.items()}
        if not (are_alike and are_distinct):
            query["row"] = cohort.id
        label = title = labels.own[cohort.workload.key]
        if named_above:
            label = " · ".join(map(readable, own.values()))
            title = ", ".join(f"{name} = {readable(value)}" for name, value in own.items())
        rows.append(MatrixRow(cohort, label, title, urlencode(query)))
    heading = " · ".join(labels.varying) if named_above else "Workload"
    return Matrix(heading, _columns(cohorts, ranking), rows)


def _columns(cohorts: Sequence[Cohort], ranking: Ranking | None) -> list[str]:
    """The best overall comes first."""
    present = Counter([result.name for cohort in cohorts for result in cohort.current])
    if len(present) > MOST_COLUMNS:
        return []
    ranked = [row.implementation for row in ranking.rows] if ranking else []
    others = sorted(present, key=lambda name: (-present[name], natural_key(name), name))
    return list(dict.fromkeys([*ranked, *others]))
