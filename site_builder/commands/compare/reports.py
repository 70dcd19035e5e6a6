"""What `compare` prints: the gate's report, the counts of two versions, or both."""

import json
from collections.abc import Iterator, Sequence

from site_builder.analysis.gate.findings import GateResult
from site_builder.analysis.gate.revisions import Revisions
from site_builder.analysis.gate.versions import VersionPair, VersionsResult
from site_builder.commands.printer import inert
from site_builder.export import gate_report
from site_builder.export.job_summary import literal
from site_builder.show import formats
from site_builder.show.versions import pairs_report

MOST_RUNS_JUDGED = 20_000
_COUNTED = (
    f"These versions have over {MOST_RUNS_JUDGED:,} runs, so their workloads are counted, and not "
    "listed or tested one by one. No decision accepts a slowdown or changes the threshold."
)


def of_gate(result: GateResult, pairs: Sequence[VersionPair], style: str) -> str:
    """With the counts of `pairs`, which are those that the kernels' pages give."""
    if style == "json":
        return _json(gate_report.as_record(result), pairs)
    counts = list(_counts(pairs, style))
    if style == "text":
        return _text([*counts, *gate_report.as_text(result)])
    return _text([*gate_report.as_markdown(result), *([""] if counts else []), *counts[:-1]])


def of_versions(result: VersionsResult, revisions: Revisions, style: str) -> str:
    failure, counts, threshold = result.failure, result.counts, result.options.threshold
    if style == "json":
        old, new = revisions.names
        record: dict[str, object] = {
            "schema_version": 1,
            "passed": failure is None,
            "failure": failure,
            "threshold": threshold,
            "revisions": {"old": [old], "new": [new]},
            "caveats": [_COUNTED],
            "counts": counts,
        }
        return _json(record, result.pairs)
    tally = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items()) or "No runs"
    status = f"Failed: {failure}" if failure else "Passed, as reported"
    ending = [_COUNTED, f"{status}. {tally}; threshold {threshold * 100:g}%."]
    if style == "markdown":
        ending = [literal(_COUNTED), "", f"**{literal(ending[-1])}**"]
    return _text([*_counts(result.pairs, style), *ending])


def _counts(pairs: Sequence[VersionPair], style: str) -> Iterator[str]:
    if pairs:
        yield from (formats.as_text if style == "text" else formats.as_markdown)(
            [pairs_report(pairs)]
        )
        yield ""


def _json(record: dict[str, object], pairs: Sequence[VersionPair]) -> str:
    versions = {"versions": list(pairs_report(pairs).records())} if pairs else {}
    return json.dumps(record | versions, indent=2)


def _text(lines: Sequence[str]) -> str:
    return "\n".join(map(inert, lines))
