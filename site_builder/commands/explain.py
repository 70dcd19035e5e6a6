"""`check --explain`: how each file was understood, and a few of the cohorts that it gave."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from site_builder.analysis.inventory.kernel_runs import Inventory
from site_builder.analysis.kernels import every_workload
from site_builder.analysis.results import Cohort, Result
from site_builder.config import Config
from site_builder.model import Metric
from site_builder.read.reading import FileResult
from site_builder.units import amount, counted, listed

_MOST_COHORTS = 3
_MOST_RUNS = 6


class Explanation(NamedTuple):
    file: str
    format: str | None
    runs: int
    # What its reader says of it, such as each column's role.
    understood: list[str]
    measures: list[str]
    cohorts: list[str]

    def lines(self) -> Iterator[str]:
        yield f"{self.file}: {self.format or 'no known format'}, {counted(self.runs, 'run')}"
        parts = {"Read as": self.understood, "Measures": self.measures, "Cohorts": self.cohorts}
        for title, part in parts.items():
            yield from [f"  {title}:", *(f"    {line}" for line in part)] if part else ()


def explanations(
    results: Sequence[FileResult], inventory: Inventory, config: Config
) -> list[Explanation]:
    by_file: dict[str, list[int]] = {}
    for number, origins in enumerate(inventory.by_kernel(inventory.table.runs.origin)):
        for file in {origin.file for origin in origins}:
            by_file.setdefault(file, []).append(number)

    @cache
    def described(number: int) -> list[tuple[set[str], str]]:
        (analysis,) = every_workload(inventory, config, [inventory.kernels[number]])
        return [
            (
                {origin.file for result in cohort.results for origin in result.origins},
                _cohort_line(analysis.kernel.name, cohort),
            )
            for cohort in analysis.cohorts
        ]

    def explain(result: FileResult) -> Explanation:
        name = result.file.published
        numbers = by_file.get(name, ())
        cohorts = (line for number in numbers for files, line in described(number) if name in files)
        metrics = dict.fromkeys(run.metric for run in result.runs if run.measurement)
        measures = list(map(_metric_line, metrics))
        shown = list(islice(cohorts, _MOST_COHORTS))
        return Explanation(
            result.file.shown, result.format, len(result.runs), result.understood, measures, shown
        )

    return [explain(result) for result in results if result.format or result.diagnostics]


def _metric_line(metric: Metric) -> str:
    unit = "" if metric.unit == "ns" else f" in {metric.unit}"
    return f"{metric.title}{unit}; {metric.better} is better"


def _cohort_line(kernel: str, cohort: Cohort) -> str:
    where = ", ".join(filter(None, (kernel, cohort.workload.label)))
    return f"{where}, on {cohort.host.label}: {runs_line(cohort)}"


def runs_line(cohort: Cohort) -> str:
    runs = [_run_text(result, cohort) for result in cohort.current]
    return listed(runs, _MOST_RUNS) or "earlier runs only"


def _run_text(result: Result, cohort: Cohort) -> str:
    if not result.estimate:
        return f"{result.name} ({result.run.status.replace('_', ' ')})"
    rank = f"#{result.rank} " if result.rank and len(cohort.passed) > 1 else ""
    value = amount(result.estimate.value, cohort.metric.unit)
    return f"{rank}{result.name} {value}{' (unranked)' * bool(result.unranked)}"
