"""What a record says of a run beyond its figures. What all runs share is said once."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse

from site_builder.analysis.estimate import Estimate
from site_builder.analysis.results import Result
from site_builder.model import NO_DETAILS, Facts, IntervalMethod, Metric, Origin
from site_builder.pages.kernel.figures import Figures
from site_builder.pages.kernel.labels import text
from site_builder.units import amount, figure, shortened

_METHODS = {
    "reported": "interval as reported",
    "order-statistic": "order-statistic interval",
    "student-t": "Student t interval",
    None: "no interval",
}
_MOST_SOURCES = 5


def shared_and_own(
    results: Sequence[Result], metric: Metric, figures: Figures
) -> tuple[str, list[str]]:
    """Each as the items of a description list."""
    facts = [_facts(result, metric, figures) for result in results]
    first, *rest = facts or [[]]
    shared = set(first).intersection(*rest).__contains__
    return "".join(filter(shared, first)), ["".join(filterfalse(shared, own)) for own in facts]


def software(versions: Facts) -> str:
    return text(shortened(", ".join(f"{name} {value}" for name, value in versions), 300))


def _facts(result: Result, metric: Metric, figures: Figures) -> list[str]:
    run = result.run
    facts = _of_estimate(result.estimate, metric, figures) if result.estimate else []
    if run.observed_at:
        facts.append(f"<dt>Measured<dd>{run.observed_at.isoformat(' ')[:16]} UTC")
    if run.revision and run.revision.name:
        facts.append(f"<dt>Revision<dd>{text(run.revision.name)}")
    if run.details is not NO_DETAILS:
        facts += _of_details(result, metric)
    facts.append(_sources(result.origins))
    return facts


def _of_estimate(found: Estimate, metric: Metric, figures: Figures) -> list[str]:
    given, size = found.figures, figures.unit.size
    lone = metric.statistic == "median" and not found.is_median
    facts = [_basis("single" if lone else metric.statistic, given.count, found.method)]
    if given.deviation:
        facts.append(f"<dt>Deviation<dd>{figure(given.deviation / size)} {figures.unit_name}")
    if given.quantiles:
        quantiles = [f"p{percent} {figure(x / size)}" for percent, x in given.quantiles]
        facts.append(f"<dt>Quantiles<dd>{', '.join(quantiles)} {figures.unit_name}")
    return facts


@lru_cache(maxsize=1024)
def _basis(statistic: str, count: int | None, method: IntervalMethod | None) -> str:
    basis = "one figure" if statistic in ("reported", "single") else text(statistic)
    if count:
        basis = f"{basis} of {count:,} samples" if count > 1 else "one sample"
    return f"<dt>Value<dd>{basis}; {_METHODS[method]}"


def _of_details(result: Result, metric: Metric) -> list[str]:
    details, facts = result.run.details, []
    if result.estimate and metric.unit == "ns":
        nanoseconds = result.estimate.value
        work = ((details.flops, 1e3, "TFLOP/s"), (details.bytes_moved, 1, "GB/s"))
        if rates := [f"{figure(n / nanoseconds / per)} {name}" for n, per, name in work if n]:
            facts.append(f"<dt>Rate<dd>{', '.join(rates)}")
        if reference := details.reference_value:
            facts.append(
                f"<dt>Reported speed-up<dd>{figure(reference / nanoseconds)}× over the "
                f"{amount(reference, 'ns')} reference time that the run carries; not ranked"
            )
    if tool := details.utilisation:
        shares = (("DRAM", tool.memory), ("compute", tool.compute))
        if stated := [f"{name} {share:.1%}" for name, share in shares if share is not None]:
            facts.append(f"<dt>Utilisation, by the tool<dd>{', '.join(stated)}")
    if details.check:
        error = "" if details.max_error is None else f"; largest error {details.max_error:.3g}"
        facts.append(f"<dt>Output checked<dd>{text(details.check)}{error}")
    if details.software:
        facts.append(f"<dt>Software<dd>{software(details.software)}")
    if details.notes:
        notes = shortened("; ".join(f"{name}: {value}" for name, value in details.notes), 1200)
        facts.append(f"<dt>Also recorded<dd>{text(notes)}")
    if details.code_url:
        facts.append(f'<dt>Links<dd><a href="{text(details.code_url)}">its code</a>')
    return facts


@lru_cache(maxsize=1024)
def _sources(origins: tuple[Origin, ...]) -> str:
    cited = [f"{o.file} ({o.credit.text})" if o.credit else o.file for o in origins[:_MOST_SOURCES]]
    more = len(origins) - _MOST_SOURCES
    return f"<dt>Source<dd>{text('; '.join(cited))}" + (f"; and {more:,} more" if more > 0 else "")
