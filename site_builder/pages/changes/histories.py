"""What static/changes/between.js needs to compare any two revisions."""

from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.results import Change
from site_builder.analysis.summaries import DatedRevision, Foreseen, TimelineSummary, Verdicts
from site_builder.export.change_text import commit_url, short_revision
from site_builder.model import WRONG_OUTPUT, Facts, Machine, Metric
from site_builder.pages.numbering import Numbering
from site_builder.stats import jumps
from site_builder.units import shortened
from site_builder.words import machine_name

_TEXT_LENGTH = 160


def histories(overview: Overview) -> dict[str, object]:
    """Revisions are oldest first, and what repeats is referred to by its number."""
    revisions: dict[object, int] = {name: n for n, name in enumerate(overview.revisions)}
    texts, machines, metrics = Numbering[str](), Numbering[Machine](), Numbering[Metric]()
    software = Numbering[Facts]()
    followed = [
        kernel for kernel in overview.kernels if kernel.revisions or kernel.foresight.revisions
    ]
    timelines = [
        (
            timeline.id,
            number,
            texts[shortened(timeline.implementation, _TEXT_LENGTH)],
            texts[shortened(timeline.workload, _TEXT_LENGTH)],
            machines[timeline.machine],
            metrics[timeline.metric],
            timeline.is_baseline,
            [revisions.get(mark, -1) for mark in timeline.marks],
            list(timeline.values),
            _evidence(timeline, software),
        )
        for number, kernel in enumerate(followed)
        for timeline in (*kernel.timelines, *kernel.foresight.tracks)
        if timeline.marks
    ]
    repository = overview.config.repository
    return {
        "revisions": [_revision(dated, repository) for dated in overview.revisions.values()],
        "kernels": [
            (kernel.id, shortened(kernel.kernel.name, _TEXT_LENGTH)) for kernel in followed
        ],
        "machines": [(machine.hardware.id, machine_name(machine)) for machine in machines],
        "metrics": [*metrics],
        "software": [*software],
        "timelines": timelines,
        "verdicts": [
            _verdicts(verdicts, revisions, texts)
            for kernel in followed
            for verdicts in kernel.foresight.verdicts
        ],
        "texts": [*texts],
        "limits": {
            "large": jumps.LARGE,
            "largestSpike": jumps.LARGEST_SPIKE,
            "marginOverSpikes": jumps.MARGIN_OVER_SPIKES,
        },
    }


def _revision(dated: DatedRevision, repository: str | None) -> dict[str, object]:
    revision = dated.revision
    return {
        "name": revision.name,
        "short": short_revision(revision),
        "tags": sorted(dated.tags),
        "subject": shortened(revision.subject, _TEXT_LENGTH),
        "date": dated.moment.date(),
        "url": commit_url(revision, repository),
    }


def _verdicts(verdicts: Verdicts, revisions: dict[object, int], texts: Numbering[str]) -> object:
    """Within them, a timeline goes by its place in their own list."""
    places = {timeline_id: place for place, timeline_id in enumerate(verdicts.timelines)}

    def packed(found: Foreseen) -> object:
        sides = places.get(found.old or ""), places.get(found.new or "")
        return *sides, texts[found.outcome or ""], texts[found.note], int(found.is_judged)

    findings = {f"{old} {new}": own for (old, new), own in (verdicts.findings or {}).items()}
    return (
        verdicts.timelines,
        {revisions[name]: kind for name, kind in verdicts.kinds.items() if name in revisions},
        None if verdicts.findings is None else {k: [*map(packed, findings[k])] for k in findings},
    )


def _evidence(timeline: TimelineSummary, software: Numbering[Facts]) -> dict[str, object]:
    return {
        "threshold": timeline.threshold,
        "software": [(index, software[facts]) for index, facts in timeline.software.items()],
        "levels": [(level.start, level.end, level.value, level.final) for level in timeline.levels],
        "changes": [_change(change) for change in timeline.changes],
        "failures": {
            index: {"text": STATUS_WORDS[status], "isWrong": status in WRONG_OUTPUT}
            for index, status in timeline.failures.items()
        },
    }


def _change(change: Change) -> dict[str, object]:
    return {
        "before": change.before.index,
        "after": change.after.index,
        "undone": change.recovered and change.recovered.index,
        "isWorse": change.direction == "worse",
        "isFailure": change.size is None,
        "isConfirmed": change.confirmed,
        "isCollapse": change.is_collapse,
        "accepted": change.accepted,
    }
