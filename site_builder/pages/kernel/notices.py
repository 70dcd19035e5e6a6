"""Which warnings a kernel's page gives once, and where."""

from collections import defaultdict
from typing import NamedTuple

from site_builder.analysis.results import KernelAnalysis
from site_builder.published.warning import EvidenceWarning
from site_builder.units import listed, shortened
from site_builder.words import SETUP_COST, WARNING_TAGS

_MOST_OF_A_KIND = 6
# They bear on the table of machines, and on no one comparison.
_ACROSS_MACHINES = ("suspect-workload", "different-host", "different-protocol", "mixed-hardware")
# Beside `WARNING_TAGS`: those that only this page names, and whose codes are not plain words.
_TITLES = WARNING_TAGS | {
    "unknown-workload": "inputs not recorded",
    "unknown-software": "software not recorded",
    "unknown-hardware": "device not recorded",
    "unknown-peak": "peak not known",
    "host-timer": "includes launch overhead",
    "setup-cost": SETUP_COST,
    "single-sample": "measured once",
}


class Notices(NamedTuple):
    # They hold for the whole page.
    serious: tuple[EvidenceWarning, ...]
    serious_across_machines: tuple[EvidenceWarning, ...]
    across_machines: tuple[EvidenceWarning, ...]
    notes: tuple[EvidenceWarning, ...]
    # Of protocols and of peaks.
    remarks: list[str]
    # What the kernel has in place of a time or a rate, if it has neither.
    untimed: str
    # What no cohort or run need repeat: warnings, and the codes of notes.
    stated: set[object]


def title_of(code: str) -> str:
    return _TITLES.get(code) or code.replace("-", " ")


def notices_of(analysis: KernelAnalysis) -> Notices:
    """A caution that holds for every workload is left to the panel, beside what it bears on."""
    mixed = {w for c in analysis.cohorts for w in c.warnings if w.code == "mixed-hardware"}
    across = [w for w in analysis.warnings if w.code in _ACROSS_MACHINES and w not in mixed]
    others = [w for w in analysis.warnings if w.code not in _ACROSS_MACHINES]
    serious, notes = _of_severity(others, "serious"), _of_severity(others, "note")
    cautions = _of_severity(across, "caution")
    return Notices(
        serious=serious,
        serious_across_machines=_of_severity(across, "serious"),
        across_machines=(*cautions, *(_mixed_hardware(analysis) if mixed else ())),
        notes=notes,
        remarks=_remarks(analysis),
        untimed=_untimed(analysis),
        stated={*serious, *mixed, *(warning.code for warning in notes)},
    )


def _of_severity(warnings: list[EvidenceWarning], severity: str) -> tuple[EvidenceWarning, ...]:
    return tuple([warning for warning in warnings if warning.severity == severity])


def _remarks(analysis: KernelAnalysis) -> list[str]:
    cohorts = analysis.cohorts
    protocols = {c.protocol.notes: None for c in cohorts if c.protocol.notes}
    peaks = {r.peak.note: None for c in cohorts for r in c.passed if r.peak and r.peak.note}
    return [*list(protocols)[:_MOST_OF_A_KIND], *list(peaks)[:_MOST_OF_A_KIND]]


def _mixed_hardware(analysis: KernelAnalysis) -> list[EvidenceWarning]:
    """A label that covers several models matters only where several of them are on the page."""
    models: dict[str, set[str]] = defaultdict(set)
    for cohort in analysis.cohorts:
        if cohort.host.hardware.name in cohort.host.mixed_hardware:
            models[cohort.host.label].add(cohort.host.hardware.name)
    messages = [
        f"The machine name {label} covers {listed(sorted(names))}; each model is ranked apart."
        for label, names in models.items()
        if len(names) > 1
    ]
    return [EvidenceWarning("mixed-hardware", "caution", m) for m in messages[:_MOST_OF_A_KIND]]


def _untimed(analysis: KernelAnalysis) -> str:
    metrics = {
        cohort.metric: None for cohort in analysis.cohorts if cohort.passed or cohort.unranked
    }
    if any(m.role != "setup" and m.is_speed for m in metrics):
        return ""
    names = listed(list({shortened(metric.name, 60): None for metric in metrics}))
    only_setup = metrics and all(metric.role == "setup" for metric in metrics)
    return f"{SETUP_COST}s ({names})" if only_setup else names
