"""What a record says of a run beyond its figures. What all runs share is said once."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse

from site_builder import urls
from site_builder.analysis.estimate import Estimate
from site_builder.analysis.results import Result
from site_builder.model import NO_DETAILS, Details, Facts, IntervalMethod, Metric, Origin
from site_builder.units import DisplayUnit, amount, figure, shortened
from site_builder.words import against

Fact = tuple[str, str]

_METHODS = {
    "reported": "interval as reported",
    "order-statistic": "order-statistic interval",
    "student-t": "Student t interval",
    None: "no interval",
}
_MOST_SOURCES = 5


def shared_and_own(
    results: Sequence[Result], metric: Metric, unit: DisplayUnit
) -> tuple[list[Fact], list[list[Fact]]]:
    facts = [_facts(result, metric, unit) for result in results]
    first, *rest = facts or [[]]
    shared = set(first).intersection(*rest).__contains__
    return list(filter(shared, first)), [list(filterfalse(shared, own)) for own in facts]


def software(versions: Facts) -> str:
    return shortened(", ".join(f"{name} {value}" for name, value in versions), 300)


def code_page(details: Details) -> str | None:
    """From a kernel's page."""
    return f"../{urls.html(urls.code(details.source_code.id))}" if details.source_code else None


def _facts(result: Result, metric: Metric, unit: DisplayUnit) -> list[Fact]:
    run = result.run
    facts = _of_estimate(result.estimate, metric, unit) if result.estimate else []
    if run.observed_at:
        facts.append(("Measured", f"{run.observed_at.isoformat(' ')[:16]} UTC"))
    if run.revision and run.revision.name:
        facts.append(("Revision", run.revision.name))
        if run.revision.subject:
            facts.append(("Subject", run.revision.subject))
    if run.details is not NO_DETAILS:
        facts += _of_details(result, metric) + _of_code(run.details)
    facts.append(("Source", _sources(result.origins)))
    return facts


def _of_estimate(found: Estimate, metric: Metric, unit: DisplayUnit) -> list[Fact]:
    given = found.figures
    lone = metric.statistic == "median" and not found.is_median
    facts = [("Value", _basis("single" if lone else metric.statistic, given.count, found.method))]
    if given.deviation:
        facts.append(("Deviation", f"{figure(given.deviation / unit.size)} {unit.name}"))
    if given.quantiles:
        quantiles = [f"p{percent} {figure(x / unit.size)}" for percent, x in given.quantiles]
        facts.append(("Quantiles", f"{', '.join(quantiles)} {unit.name}"))
    return facts


@lru_cache(maxsize=1024)
def _basis(statistic: str, count: int | None, method: IntervalMethod | None) -> str:
    basis = "one figure" if statistic in ("reported", "single", "value") else statistic
    if count:
        basis = f"{basis} of {count:,} samples" if count > 1 else "one sample"
    return f"{basis}; {_METHODS[method]}"


def _of_details(result: Result, metric: Metric) -> list[Fact]:
    details, facts = result.run.details, []
    if result.estimate and metric.unit == "ns":
        nanoseconds = result.estimate.value
        work = ((details.flops, 1e3, "TFLOP/s"), (details.bytes_moved, 1, "GB/s"))
        if rates := [f"{figure(n / nanoseconds / per)} {name}" for n, per, name in work if n]:
            facts.append(("Rate", ", ".join(rates)))
        if reference := details.reference_value:
            rival = f"the {amount(reference, 'ns')} reference time that the run carries"
            reported = against(reference / nanoseconds, rival)
            facts.append(("Reported speed-up", f"{reported}; not ranked"))
    if tool := details.utilisation:
        shares = (("DRAM", tool.memory), ("compute", tool.compute))
        if stated := [f"{name} {share:.1%}" for name, share in shares if share is not None]:
            facts.append(("Utilisation, by the tool", ", ".join(stated)))
    if details.check:
        error = "" if details.max_error is None else f"; largest error {details.max_error:.3g}"
        facts.append(("Output checked", details.check + error))
    if details.software:
        facts.append(("Software", software(details.software)))
    if details.notes:
        notes = "; ".join(f"{name}: {value}" for name, value in details.notes)
        facts.append(("Also recorded", shortened(notes, 1200)))
    return facts


def _of_code(details: Details) -> list[Fact]:
    facts = []
    if details.command:
        facts.append(("Command", details.command))
    if details.source_file:
        changed = details.source_code and not details.source_code.filed
        facts.append(("File", details.source_file + (", as it is now" if changed else "")))
    if link := code_page(details) or details.code_url:
        facts.append(("Links", link))
    return facts


@lru_cache(maxsize=1024)
def _sources(origins: tuple[Origin, ...]) -> str:
    cited = [f"{o.file} ({o.credit.text})" if o.credit else o.file for o in origins[:_MOST_SOURCES]]
    more = len(origins) - _MOST_SOURCES
    return "; ".join(cited) + (f"; and {more:,} more" if more > 0 else "")
