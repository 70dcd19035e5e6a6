"""What is slower now, how the whole has moved, and then every change by its revision."""

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.across_kernels.regressions import open_regressions
from site_builder.analysis.across_kernels.trend import trends
from site_builder.analysis.across_kernels.versions import newest_steps
from site_builder.export import change_text
from site_builder.pages.changes import versions, worse_now
from site_builder.pages.changes.events import event_blocks
from site_builder.pages.changes.histories import histories
from site_builder.pages.changes.trend_chart import trend_chart
from site_builder.pages.paging import Page, paginate
from site_builder.pages.renderer import Renderer
from site_builder.pages.result_tables.by_version import method
from site_builder.words import machine_name

_REGRESSIONS_SHOWN = 6
_VERSIONS_SHOWN = 12
_MOST_TRENDS = 4
# What stands above the list of changes weighs about as much as this many of its rows.
_ROWS_ABOVE = 120


def changes_page(overview: Overview, renderer: Renderer) -> urls.Files:
    page = Page(renderer, urls.CHANGES, "Changes", overview.inventory.credits)
    config, timelines = overview.config, overview.timelines
    stories = [story for event in overview.events for story in event.stories]
    machines = {timeline.machine: None for timeline in timelines}
    with_versions = [log.setting.host.machine for own in overview.kernels for log in own.versions]
    regressions = open_regressions(overview)
    ours = [regression for regression in regressions if not regression.change.is_baseline]
    of_baselines = [regression for regression in regressions if regression.change.is_baseline]
    shared = {
        "text": change_text,
        "machine_name": machine_name,
        "repository": config.repository,
        "several_machines": len({story.gravest.machine for story in stories}) > 1,
    }
    tables = {
        key: page.table(
            "changes/regressions.html",
            key,
            caption,
            worse_now.rows(listed),
            shown=_REGRESSIONS_SHOWN,
            kind="regressions",
            **shared,
        )
        for key, caption, listed in (
            ("open", "Worse now", ours),
            ("baselines", "Baselines that are worse now", of_baselines),
        )
        if listed
    }
    blocks = event_blocks(overview, regressions, renderer, shared)
    short = sum(timeline.is_short for timeline in timelines)
    can_compare = bool(timelines) and len(overview.revisions) > 1
    return page.write_filtered(
        "changes.html",
        paginate(list(blocks), _ROWS_ABOVE),
        timelines=len(timelines),
        machines=len(machines),
        has_changes=bool(stories),
        answer=worse_now.answer(ours),
        tables=tables,
        versions=_versions(overview, page),
        worse_baselines=sum(not regression.seems_gone for regression in of_baselines),
        accepted=sum(story.status == "accepted" for story in stories),
        trends=[
            trend_chart(trend, config.repository)
            for trend in trends(timelines, overview.revisions)[:_MOST_TRENDS]
        ],
        decisions=config.decision,
        hardware=list({machine.hardware: None for machine in (*machines, *with_versions)}),
        histories=page.data("histories", histories(overview)) if can_compare else None,
        long_enough=len(timelines) - short,
        too_short=change_text.too_short(short, len(timelines)),
        threshold=f"{config.change_threshold:g}%",
        **shared,
    )


def _versions(overview: Overview, page: Page) -> dict[str, object] | None:
    if not (steps := newest_steps(overview.kernels)):
        return None
    table = page.table(
        "changes/versions.html",
        "versions",
        "The newest versions",
        versions.rows(steps),
        shown=_VERSIONS_SHOWN,
        kind="versions",
        machine_name=machine_name,
    )
    newest = [(own.log, own.log.versions[-1]) for own in steps]
    return {"answer": versions.answer(steps), "table": table, "method": method(newest)}
