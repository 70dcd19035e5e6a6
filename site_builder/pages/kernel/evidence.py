"""A kernel's cohorts, folded by setting. Hosts that have since been upgraded come last."""

from collections.abc import Iterator

from markupsafe import Markup

from site_builder.analysis.panels import by_setting
from site_builder.analysis.results import Cohort, metric_title
from site_builder.pages.kernel.cohorts import ROWS_SHOWN, CohortWriter
from site_builder.pages.kernel.folds import Fold, Piece
from site_builder.pages.kernel.headings import Heading
from site_builder.pages.kernel.labels import setting_notes, text, workload_labels
from site_builder.pages.kernel.subject import Subject
from site_builder.pages.renderer import Renderer
from site_builder.units import counted

# A kernel this small is shown whole. Of a larger one, or below a history,
# only one cohort is unfolded.
_FEW_COHORTS = 4
_FEW_ROWS = 24
_MOST_UNFOLDED_WORKLOADS = 6


def evidence_pieces(subject: Subject, *, states_protocol: bool) -> Iterator[Piece]:
    """With `states_protocol`, each setting gives its protocol, which the page otherwise does."""
    cohorts, renderer, writer = subject.analysis.cohorts, subject.renderer, CohortWriter(subject)
    newest = by_setting([cohort for cohort in cohorts if not cohort.outdated])
    outdated = by_setting([cohort for cohort in cohorts if cohort.outdated])
    label = f"Earlier software: {counted(len({own[0].host for own in outdated}), 'host')}"
    earlier = Fold("details", 'class="outdated"', f"<summary>{label}, since upgraded</summary>")
    settings = newest + outdated
    notes = setting_notes([own[0] for own in settings])
    several_metrics = len({cohort.metric.name for cohort in cohorts}) > 1
    # The only workload is named once, above every setting.
    lone = len({cohort.workload.key for cohort in cohorts}) == 1
    workload = text(workload_labels(cohorts).shared) if lone else ""
    named = f' <span class="workload">{workload}</span>' if workload else ""
    section = Fold("section", 'class="evidence"', f"<h2>Evidence{named}</h2>")
    opened = _unfolded(newest, any(cohort.history for cohort in cohorts))
    for own, note in zip(settings, notes, strict=True):
        first = own[0]
        metric = metric_title(own) if several_metrics else ""
        if first.metric.role == "setup":
            metric = f"set-up cost: {metric_title(own)}"
        title = renderer.repeated_fragment(
            "kernel/setting_title.html",
            name=first.host.hardware.name,
            note=" · ".join(filter(None, (note, metric))),
        )
        facts = renderer.repeated_fragment(
            "kernel/setting_facts.html",
            host=first.host,
            protocol=first.protocol if states_protocol else None,
        )
        folds: tuple[Fold, ...] = (section, earlier) if first.outdated else (section,)
        if len(own) == 1:
            shared = "" if lone else workload_labels(own).shared
            headings = [Heading(shared, title, facts, first.host.hardware.id)]
        else:
            labels = workload_labels(own)
            folds += (_setting(own, title, facts, labels.shared, first.id in opened, renderer),)
            headings = [Heading(labels.own[cohort.workload.key]) for cohort in own]
        for cohort, heading in zip(own, headings, strict=True):
            if cohort.id in opened:
                heading = heading._replace(opened=True, charts_opened=cohort.id == opened[0])
            for html, anchors in writer.parts(cohort, heading):
                yield Piece(html, anchors, folds)


def _setting(
    cohorts: list[Cohort],
    title: Markup,
    facts: Markup,
    shared: str,
    opened: bool,
    renderer: Renderer,
) -> Fold:
    heading = renderer.fragment(
        "kernel/setting.html",
        title=title,
        facts=facts,
        shared=shared,
        workloads=len(cohorts),
        failed=sum([len(cohort.failed) for cohort in cohorts]),
    )
    attributes = f'class="setting" data-hardware="{cohorts[0].host.hardware.id}"'
    return Fold("details", attributes, heading, opened)


def _unfolded(settings: list[list[Cohort]], has_history: bool) -> list[str]:
    cohorts = [cohort for own in settings for cohort in own]
    if len(cohorts) <= (1 if has_history else _FEW_COHORTS):
        rows = sum(min(len(cohort.current), ROWS_SHOWN) for cohort in cohorts)
        if rows <= _FEW_ROWS:
            return [cohort.id for cohort in cohorts]
    widest = max(settings, key=lambda own: (own[0].metric.role == "primary", len(own[0].passed)))
    return [widest[0].id] if len(widest) <= _MOST_UNFOLDED_WORKLOADS else []
