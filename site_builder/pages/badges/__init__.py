"""A badge and a chart for a README, as SVG files that need nothing else."""

from functools import partial

from site_builder import urls
from site_builder.analysis.across_kernels.badges import subject_of, wanted_badges
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.config import BadgeTable
from site_builder.pages.badges.chart import chart_of
from site_builder.pages.badges.claims import claim_of
from site_builder.pages.badges.text import width
from site_builder.pages.renderer import Renderer
from site_builder.units import shortened
from site_builder.words import device_name

_PADDING = 12


def badge_jobs(overview: Overview, renderer: Renderer) -> urls.Jobs:
    return {
        (stem := f"badges/{name}"): partial(_files, stem, wanted, places, overview, renderer)
        for name, (wanted, places) in wanted_badges(overview.config, overview.inventory).items()
    }


def _files(
    stem: str, wanted: BadgeTable, places: list[int], overview: Overview, renderer: Renderer
) -> urls.Files:
    subject = subject_of(wanted, places, overview)
    claim = claim_of(subject)
    parts = [shortened(subject.name, 40), subject.host and device_name(subject.host.hardware)]
    if len(subject.cohorts) == 1 and wanted.workload:
        parts.insert(1, wanted.workload)
    label = " · ".join(shortened(part, 40) for part in parts if part)
    left, right = (width(text) + _PADDING for text in (label, claim.text))
    badge = renderer.fragment("badges/badge.svg", label=label, claim=claim, left=left, right=right)
    chart = renderer.fragment("badges/chart.svg", claim=claim, chart=chart_of(subject))
    return {f"{stem}.svg": _as_xml(badge), f"{stem}.chart.svg": _as_xml(chart)}


def _as_xml(markup: str) -> bytes:
    """XML refuses the whole file for one control character."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in markup).encode()
