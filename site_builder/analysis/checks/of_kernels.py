"""Warnings about a kernel's page as a whole, and the notes that it states only once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.results import Cohort, measured
from site_builder.model import Protocol
from site_builder.published.warning import Code, EvidenceWarning
from site_builder.units import amount, counted, listed, shortened

_SUSPECT = 5
_MOST_FIELDS = 6
_RUN_NOTES: dict[Code, str] = {
    "rounded": "{runs}: the source's rounding is coarser than the interval, and counts in ranks.",
    "no-interval": "{runs}: the source gives too little for an interval, so there is no verdict.",
}
# Badges, unless every run would carry one.
_SHARED_BY_ALL: dict[Code, str] = {
    "single-sample": "Every run was measured once.",
    "few-samples": "Every run has fewer than 6 samples.",
}


def kernel_warnings(cohorts: Sequence[Cohort]) -> tuple[EvidenceWarning, ...]:
    newest = [cohort for cohort in cohorts if not cohort.outdated]
    found = (_suspect_workload(newest), _different_host(newest), _different_protocol(newest))
    return (*filter(None, found), *_from_cohorts(cohorts), *_from_runs(cohorts))


def host_fields(host: KnownHost) -> dict[str, str]:
    return {
        "hardware": host.hardware.name,
        "name": host.own_label,
        **dict(host.software + host.details),
    }


def _different_host(cohorts: Sequence[Cohort]) -> EvidenceWarning | None:
    hosts = tuple({cohort.host: None for cohort in cohorts})
    return _hosts_differ(hosts) if len(hosts) > 1 else None


@lru_cache(maxsize=256)
def _hosts_differ(hosts: tuple[KnownHost, ...]) -> EvidenceWarning:
    fields = _differences(map(host_fields, hosts)) or "their environment digests"
    message = f"These {len(hosts)} machines cannot be ranked together. They differ in {fields}."
    return EvidenceWarning("different-host", "caution", message)


def _different_protocol(cohorts: Sequence[Cohort]) -> EvidenceWarning | None:
    timed = [cohort for cohort in cohorts if cohort.metric.role != "setup"]
    statistics = defaultdict(set)
    for cohort in timed:
        statistics[cohort.protocol, cohort.metric.name].add(cohort.metric.statistic)
    protocols = {protocol.key: protocol for protocol, _ in statistics}
    mixed = [found for found in statistics.values() if len(found) > 1]
    if len(protocols) > 1:
        fields = _differences(map(_protocol_fields, protocols.values())) or "their protocol digests"
    elif mixed:
        fields = f"statistic ({listed(sorted(mixed[0]))})"
    else:
        return None
    message = f"Runs timed in different ways cannot be ranked together. These differ in {fields}."
    return EvidenceWarning("different-protocol", "caution", message)


def _protocol_fields(protocol: Protocol) -> dict[str, str]:
    return {"harness": protocol.name, "timer": protocol.timer, **dict(protocol.settings)}


def _differences(descriptions: Iterable[dict[str, str]]) -> str:
    described = list(descriptions)
    parts = []
    for field in {field: None for fields in described for field in fields}:
        values = {shortened(f.get(field) or "not recorded", 80): None for f in described}
        if len(values) > 1:
            parts.append(f"{field} ({listed(list(values))})")
    return listed(parts, _MOST_FIELDS)


def _suspect_workload(cohorts: Sequence[Cohort]) -> EvidenceWarning | None:
    alike = defaultdict(list)
    for cohort in cohorts:
        if not cohort.workload.key and cohort.host.hardware.known:
            alike[cohort.host.hardware, cohort.metric].append(cohort)
    gaps = []
    for (hardware, metric), peers in alike.items():
        values = defaultdict(list)
        for cohort in peers if len(peers) > 1 else ():
            for result in cohort.contenders:
                values[result.name].append(
                    (measured(result).value, cohort.host.id, cohort.host.label)
                )
        for name, found in values.items():
            low, high = min(found), max(found)
            if high[0] >= _SUSPECT * low[0] and low[1] != high[1]:
                message = (
                    f"On {hardware.name}, {name} gives {amount(low[0], metric.unit)} on {low[2]} "
                    f"but {amount(high[0], metric.unit)} on {high[2]}. No input shape is recorded, "
                    "so the inputs probably differed."
                )
                gaps.append((high[0] / low[0], message))
    return EvidenceWarning("suspect-workload", "serious", max(gaps)[1]) if gaps else None


def _from_cohorts(cohorts: Sequence[Cohort]) -> Iterator[EvidenceWarning]:
    """Notes, and whatever holds for every cohort of several."""
    total = sum([cohort.weight for cohort in cohorts])
    counts: Counter[EvidenceWarning] = Counter()
    for cohort in cohorts:
        for warning in cohort.warnings:
            counts[warning] += cohort.weight
    for warning, count in counts.items():
        if count == total and (count > 1 or warning.severity == "note"):
            yield warning
        elif warning.severity == "note":
            clause = warning.message[0].lower() + warning.message[1:]
            message = f"{count:,} of {total:,} comparisons: {clause}"
            yield EvidenceWarning(warning.code, "note", message)


def _from_runs(cohorts: Sequence[Cohort]) -> Iterator[EvidenceWarning]:
    timed = [cohort for cohort in cohorts if cohort.metric.role != "setup"]
    total = sum([len(cohort.passed) * cohort.weight for cohort in timed])
    counts: Counter[Code] = Counter()
    for cohort in timed:
        for code in (warning.code for result in cohort.passed for warning in result.warnings):
            counts[code] += cohort.weight
    for code, message in _SHARED_BY_ALL.items():
        if counts[code] == total > 1:
            yield EvidenceWarning(code, "note", message)
    for code, template in _RUN_NOTES.items():
        if counts[code]:
            runs = f"{counts[code]:,} of {counted(total, 'run')}"
            yield EvidenceWarning(code, "note", template.format(runs=runs))
