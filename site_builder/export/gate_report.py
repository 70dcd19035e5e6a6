"""A comparison as text, as Markdown for a job summary, or as JSON."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from site_builder.analysis.gate.findings import Finding, GateResult, Side, sittings_among
from site_builder.analysis.gate.overall import overall
from site_builder.export.change_text import by_how_much
from site_builder.export.gate_settings import settings_to_paste
from site_builder.export.gate_summary import conclusion, kernel_lines
from site_builder.export.job_summary import COMMENT_CHARACTERS, literal
from site_builder.model import Metric
from site_builder.units import amount, shortened, unit_scale

# The other half is ample for the lines above the tables, which are few and short.
_ROOM_FOR_TABLES = COMMENT_CHARACTERS // 2
_ROOM_FOR_SETTINGS = COMMENT_CHARACTERS // 16
_MARKDOWN_CHARACTERS_PER_TEXT = 200
_MOST_DIFFERENCES = 10
# A terminal cannot fold, so of more quiet rows than this it lists only those not judged.
_MOST_QUIET_ROWS = 20
_HEADER = ("Kernel", "Workload", "Implementation", "Machine", "Old", "New", "Change", "Evidence")
_WITHOUT_P = {
    "intervals": "by intervals",
    "quantiles": "by quantiles",
    "doubling": "twofold or more, with no overlap",
    "threshold": "by the threshold alone",
}


def as_text(result: GateResult) -> Iterator[str]:
    # The bar keeps a name that starts with "::" from being a GitHub workflow command.
    lines, remarks = kernel_lines(result)
    width = max((len(name) for name, _ in lines), default=0)
    yield from (f"  | {name.ljust(width)}  {text}" for name, text in lines)
    yield from (*remarks, "")
    quiet = [f for f in result.findings if f.outcome == "no clear difference" and f.judged]
    folded = {id(finding) for finding in quiet} if len(quiet) > _MOST_QUIET_ROWS else set()
    table = {
        id(finding): [shortened(cell, 60) for cell in cells[:-1]] + cells[-1:]
        for finding in result.findings
        if id(finding) not in folded and (cells := _cells(finding, result.options.relative))
    }
    widths = [max(map(len, column)) for column in zip(_HEADER, *table.values(), strict=True)]
    widths[-1] = 0
    for outcome, members in groupby(result.findings, lambda finding: finding.outcome):
        group = list(map(id, members))
        yield f"{outcome.capitalize()} ({len(group):,})"
        for cells in filter(None, map(table.get, group)):
            yield "  | " + "  ".join(map(str.ljust, cells, widths)).rstrip()
        yield ""
    for advice, settings in settings_to_paste(result):
        yield from (advice, *(f"    {line}" for line in settings.splitlines()), "")
    yield from _context(result)
    yield conclusion(result)


def as_markdown(result: GateResult) -> Iterator[str]:
    """Short enough for a comment or for release notes, which pass or fail nothing."""
    lines, remarks = kernel_lines(result)
    if result.is_gate:
        yield from ("## Benchmark comparison", "", f"**{conclusion(result)}**", "")
    else:
        span = f"{_span(result.old_revisions)} to {_span(result.new_revisions)}"
        yield from (f"## Performance from {_literal(span)}", "")
    if lines:
        yield from ("| Kernel | What changed |", "|---|---|")
        yield from (f"| {literal(name)} | {literal(text)} |" for name, text in lines)
    yield from (line for remark in remarks for line in ("", literal(remark)))
    if result.not_judged and not result.is_gate:
        share = f"{result.not_judged:,} of {len(result.findings):,}"
        yield from ("", f"In all, {share} results could not be judged.")
    for advice, settings in settings_to_paste(result) if result.is_gate else ():
        if len(settings) > _ROOM_FOR_SETTINGS:
            settings = "# Too long to show here. `--format json` gives it as `settings`."
        yield from ("", advice, "", *(f"    {line}" for line in settings.splitlines()))
    room = _ROOM_FOR_TABLES // max(len({finding.outcome for finding in result.findings}), 1)
    for outcome, members in groupby(result.findings, lambda finding: finding.outcome):
        group = list(members)
        yield from ("", f"<details><summary>{outcome.capitalize()} ({len(group):,})</summary>", "")
        yield from _markdown_table(group, room, result.options.relative)
        yield from ("", "</details>")
    yield from ("", "<details><summary>What was compared, and what this cannot see</summary>", "")
    yield from (f"- {literal(shortened(text, 400))}" for text in _context(result))
    yield from ("", "</details>")


def _markdown_table(findings: list[Finding], room: int, relative: bool) -> Iterator[str]:
    yield from (f"| {' | '.join(_HEADER)} |", "|---|---|---|---|--:|--:|--:|---|")
    for shown, finding in enumerate(findings):
        row = f"| {' | '.join(map(_literal, _cells(finding, relative)))} |"
        if (room := room - len(row)) < 0 and shown:
            yield from ("", f"And {len(findings) - shown:,} more; `--format json` lists them all.")
            return
        yield row


def as_record(result: GateResult) -> dict[str, object]:
    return {
        "schema_version": 1,
        "passed": result.failure is None,
        "failure": result.failure,
        "threshold": result.options.threshold,
        "relative": result.options.relative,
        "revisions": {"old": result.old_revisions, "new": result.new_revisions},
        "caveats": result.caveats,
        "counts": Counter(finding.outcome for finding in result.findings),
        "not_judged": result.not_judged,
        "overall": [
            {"metric": metric.name, "change": ratio - 1, "results": results}
            for metric, ratio, results in overall(result.findings)
        ],
        "decisions": [decision.text for decision in result.decisions],
        "settings": "\n".join(settings for _, settings in settings_to_paste(result)) or None,
        "results": [_result(finding, result.options.relative) for finding in result.findings],
    }


def _result(finding: Finding, relative: bool) -> dict[str, object]:
    benchmark, metric = finding.benchmark, finding.metric
    old, new = (side and _side(side, metric, relative) for side in (finding.old, finding.new))
    return {
        "verdict": finding.outcome,
        "kernel": benchmark.kernel.name,
        "workload": benchmark.cohort.workload.label or None,
        "implementation": benchmark.result.name,
        "host": benchmark.cohort.host.label,
        "hardware": benchmark.cohort.host.hardware.name,
        "metric": metric and metric.name,
        "unit": metric and metric.unit,
        "old": old,
        "new": new,
        "change": finding.change,
        "method": finding.method,
        "adjusted_p": finding.p_value,
        "differences": [difference._asdict() for difference in finding.pair.differences],
        "judged": finding.judged,
        "note": finding.note or None,
    }


def _side(side: Side, metric: Metric | None, relative: bool) -> dict[str, object]:
    result = side.result
    found = result.estimate if result.value else None
    scale = unit_scale(result.run.metric.unit)[1] / unit_scale(metric.unit)[1] if metric else 1
    return {
        "id": result.id,
        "status": result.run.status,
        "value": found and found.value * scale,
        "interval": found and found.interval and [end * scale for end in found.interval],
        "samples": found and found.figures.count,
        "revision": result.run.revision_name,
        "subject": result.run.subject,
        "command": result.run.details.command,
        "sittings": sittings_among(side.sittings),
        "ratio_to_baseline": side.figure.value if side.figure and relative else None,
    }


def _cells(finding: Finding, relative: bool) -> list[str]:
    benchmark, metric = finding.benchmark, finding.metric
    name = benchmark.kernel.name
    return [
        f"{name} ({metric.name})" if metric and metric.name != "latency" else name,
        benchmark.cohort.workload.label,
        benchmark.result.name,
        benchmark.cohort.host.label,
        *(_value(side, relative) if side else "" for side in (finding.old, finding.new)),
        "" if finding.change is None or not metric else by_how_much([1 + finding.change], metric),
        "; ".join(filter(None, _evidence(finding))),
    ]


def _value(side: Side, relative: bool) -> str:
    if side.figure and relative:
        return f"{side.figure.value:.3g}× baseline"
    result = side.result
    if result.value:
        return amount(result.value, side.benchmark.cohort.metric.unit)
    if result.gross_error:
        return "gross error"
    return "too small" if result.run.details.too_small else result.run.status


def _evidence(finding: Finding) -> Iterator[str]:
    p_value, found = finding.p_value, finding.evidence
    yield _WITHOUT_P.get(finding.method or "", "") if p_value is None else f"p = {p_value:.2g}"
    if found and len(found.old) + len(found.new) > 2:
        yield f"{sittings_among(found.old):,} and {sittings_among(found.new):,} reruns"
    yield finding.note
    yield from (d.text for d in finding.pair.differences if not d.tolerated)


def _context(result: GateResult) -> Iterator[str]:
    if result.old_revisions or result.new_revisions:
        yield f"Old: {_span(result.old_revisions)}. New: {_span(result.new_revisions)}."
    matched = (finding.pair for finding in result.findings if finding.pair.comparable)
    tolerated = sorted({d.text for pair in matched for d in pair.differences})
    yield from (f"Matched despite {text}" for text in tolerated[:_MOST_DIFFERENCES])
    yield from result.caveats
    used = {finding.note for finding in result.findings if finding.outcome == "accepted"}
    for decision in result.decisions[: _MOST_DIFFERENCES * 3]:
        is_idle = decision.accept and decision.accept not in used
        yield f"Covers nothing here: {decision.text}" if is_idle else decision.text


def _span(revisions: list[str]) -> str:
    names = [shortened(name, 60) for name in revisions]
    if len(names) > 2:
        return f"{len(names):,} revisions, {names[0]} to {names[-1]}"
    return " and ".join(names) or "revision not recorded"


def _literal(text: str) -> str:
    return literal(shortened(text, _MARKDOWN_CHARACTERS_PER_TEXT))
