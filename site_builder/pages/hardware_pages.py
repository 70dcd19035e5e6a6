"""The hardware list, and a page for each device model."""

from functools import partial

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.peaks.devices import missing_peaks
from site_builder.model.hardware import generation
from site_builder.model.peaks import GIGA, MEBI, TERA, Peaks
from site_builder.pages.cards import family_url, summary
from site_builder.pages.chart_data import hardware_roofline_chart
from site_builder.pages.devices import devices_counted
from site_builder.pages.family_pages import family_page
from site_builder.pages.findings import of_majority
from site_builder.pages.grid_page import grid
from site_builder.pages.host_blocks import HostBlocks
from site_builder.pages.paging import Page, paginate
from site_builder.pages.renderer import Renderer
from site_builder.words import device_name


def jobs(overview: Overview, renderer: Renderer) -> urls.Jobs:
    found: urls.Jobs = {
        urls.HARDWARE: partial(hardware_list, overview, renderer),
        urls.GRID: partial(grid, overview, renderer),
    }
    for model in overview.hardware:
        found[urls.hardware(model)] = partial(hardware_page, model, overview, renderer)
    for family in overview.families:
        if len(family.variants) > 1:
            stem = urls.family(family.vendor, family.name)
            found[stem] = partial(family_page, family, overview, renderer)
    return found


def hardware_list(overview: Overview, renderer: Renderer) -> urls.Files:
    page = Page(renderer, urls.HARDWARE, "Hardware", overview.inventory.credits)
    families = {
        total.hardware.id: family_url(family)
        for family in overview.families
        for total in family.variants
        if len(family.variants) > 1
    }
    totals = overview.hardware.values()
    table = page.table(
        "tables/hardware.html",
        "hardware",
        "Hardware",
        [(total, of_majority(overview.majority_on([total]))) for total in totals],
        families=families,
        has_failures=any(total.failures for total in totals),
    )
    devices = devices_counted([total.hardware for total in totals])
    return page.write("hardware_list.html", table=table, devices=devices, count=len(totals))


def hardware_page(hardware_id: str, overview: Overview, renderer: Renderer) -> urls.Files:
    totals = overview.hardware[hardware_id]
    model = totals.hardware
    page = Page(renderer, urls.hardware(hardware_id), device_name(model), totals.credits)
    majority = overview.majority_on([totals])
    body = HostBlocks(page, overview, majority)
    current = [c for h in totals.hosts for c in overview.cohorts_by_host[h.id] if not c.outdated]
    roofline = hardware_roofline_chart(current)
    pages = paginate(list(body.blocks()), roofline.rows if roofline else 0)
    peaks = totals.hosts[0].peaks
    family = overview.family_of(model)
    return page.write_filtered(
        "hardware.html",
        pages,
        totals=totals,
        generation=generation(model),
        family_url=family_url(family) if family and len(family.variants) > 1 else None,
        summary=summary(majority, renderer),
        machines=len(overview.machines(hardware_id)),
        peaks=peaks,
        peak_figures=_peak_figures(peaks) if peaks else [],
        records_work=any(o.peak or o.flops or o.bytes_moved for c in current for o in c.outcomes),
        roofline=roofline,
        missing_peaks=missing_peaks(model),
        outcomes=page.data("outcomes", body.outcomes) if body.outcomes else None,
    )


def _peak_figures(peaks: Peaks) -> list[tuple[str, str, str]]:
    """(name, figure, unit)"""
    figures = [("Memory bandwidth", peaks.bandwidth / GIGA, "GB/s")] if peaks.bandwidth else []
    for name, rate in peaks.compute:
        figures.append((name, rate / TERA, "TOP/s" if name.startswith("int") else "TFLOP/s"))
    if peaks.cache:
        figures.append(("Last-level cache", peaks.cache / MEBI, "MB"))
    return [(name, f"{value:,.6g}", unit) for name, value, unit in figures]
