"""Warnings about a cohort's setting."""

import re
from collections import defaultdict

from site_builder.analysis.peaks.checks import unknown_peak
from site_builder.analysis.results import Cohort
from site_builder.model import Pairing
from site_builder.published.warning import EvidenceWarning
from site_builder.units import counted, figure, listed
from site_builder.words import PAID_ONCE, SETUP_COST

# The share of sittings that must agree with a verdict.
_HOLDS = 0.8
_HOST_TIMER = re.compile(
    r"wall|host|perf_counter|monotonic|chrono|clock_gettime|cpu|^time(it|\.|$)", re.I
)


def cohort_warnings(cohort: Cohort) -> tuple[EvidenceWarning, ...]:
    return tuple([warning for check in _CHECKS if (warning := check(cohort))])


def _example(cohort: Cohort) -> EvidenceWarning | None:
    if not any(result.run.origin.example for result in cohort.results):
        return None
    message = "Example data: these figures are made up, and were never measured."
    return EvidenceWarning("example", "serious", message)


def _mixed_hardware(cohort: Cohort) -> EvidenceWarning | None:
    host = cohort.host
    if not host.mixed_hardware:
        return None
    models = listed(host.mixed_hardware)
    message = f"The machine name {host.label} covers {models}; each is ranked apart."
    return EvidenceWarning("mixed-hardware", "caution", message)


def _mixed_software(cohort: Cohort) -> EvidenceWarning | None:
    versions = defaultdict(set)
    for software in {result.run.details.software for result in cohort.passed}:
        for name, version in software:
            versions[name].add(version)
    mixed = [
        f"{name} {listed(sorted(found))}"
        for name, found in sorted(versions.items())
        if len(found) > 1
    ]
    if not mixed:
        return None
    message = f"These runs state different software: {'; '.join(mixed[:3])}."
    return EvidenceWarning("mixed-software", "caution", message)


def _unknown_workload(cohort: Cohort) -> EvidenceWarning | None:
    if cohort.workload.label:
        return None
    message = "The inputs' shapes and types are not recorded."
    return EvidenceWarning("unknown-workload", "note", message)


def _unknown_software(cohort: Cohort) -> EvidenceWarning | None:
    if cohort.host.software or all(result.run.details.software for result in cohort.results):
        return None
    return EvidenceWarning("unknown-software", "note", "Software versions are not recorded.")


def _unknown_hardware(cohort: Cohort) -> EvidenceWarning | None:
    if cohort.host.hardware.known:
        return None
    return EvidenceWarning("unknown-hardware", "note", "The GPU or CPU is not recorded.")


def _unknown_precision(cohort: Cohort) -> EvidenceWarning | None:
    generated = {bool(result.run.details.attempt) for result in cohort.passed}
    if len(generated) < 2 or "precision" in dict(cohort.protocol.settings):
        return None
    message = "The precision is not recorded, so generated kernels and baselines may differ in it."
    return EvidenceWarning("unknown-precision", "caution", message)


def _host_timer(cohort: Cohort) -> EvidenceWarning | None:
    if not _HOST_TIMER.search(cohort.protocol.timer):
        return None
    message = "Times come from the CPU's clock, so any launch overhead is included."
    return EvidenceWarning("host-timer", "note", message)


def _setup_cost(cohort: Cohort) -> EvidenceWarning | None:
    if cohort.metric.role != "setup":
        return None
    message = f"A {SETUP_COST} is {PAID_ONCE}, so it is shown apart and never ranked."
    return EvidenceWarning("setup-cost", "note", message)


def pairing_of(cohort: Cohort) -> Pairing | None:
    results = cohort.passed or cohort.current
    return results[0].run.details.pairing if results else None


def _incomplete_pairs(cohort: Cohort) -> EvidenceWarning | None:
    pairing = pairing_of(cohort)
    complete = len(cohort.paired.ratios) if cohort.paired else 0
    if not pairing or complete >= pairing.planned_rounds:
        return None
    planned = counted(pairing.planned_rounds, "round")
    message = f"{pairing.planned_rounds - complete} of {planned} lost a variant and gave no ratio."
    return EvidenceWarning("incomplete-pairs", "caution", message)


def _artifacts_changed(cohort: Cohort) -> EvidenceWarning | None:
    pairing = pairing_of(cohort)
    if not pairing or pairing.artifacts_unchanged:
        return None
    if pairing.artifacts_unchanged is None:
        message = "The experiment stopped before it checked that its binaries were unchanged."
        return EvidenceWarning("interrupted", "caution", message)
    message = "The binaries changed while the experiment ran."
    return EvidenceWarning("artifacts-changed", "serious", message)


def _summary_mismatch(cohort: Cohort) -> EvidenceWarning | None:
    pairing = pairing_of(cohort)
    if not pairing or not pairing.disputed_ratio or cohort.metric.role != "primary":
        return None
    stated = figure(pairing.disputed_ratio)
    message = f"The report states a ratio of {stated}, which its rounds do not give."
    return EvidenceWarning("summary-mismatch", "serious", message)


def _unrepeatable(cohort: Cohort) -> EvidenceWarning | None:
    held = cohort.held
    if not held or cohort.verdict.kind == "tie" or held.ahead >= _HOLDS * held.sittings:
        return None
    reruns = f"{held.ahead:,} of {held.sittings:,} reruns"
    message = f"{held.leader} beat {held.rival} in only {reruns}."
    return EvidenceWarning("unrepeatable", "caution", message)


_CHECKS = (
    _example,
    _mixed_hardware,
    _mixed_software,
    _unknown_workload,
    _unknown_software,
    _unknown_hardware,
    _unknown_precision,
    _host_timer,
    _setup_cost,
    _incomplete_pairs,
    _artifacts_changed,
    _summary_mismatch,
    _unrepeatable,
    unknown_peak,
)
