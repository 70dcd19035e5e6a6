"""The pages and files about the whole site: the kernel list and the like."""

import base64
import hashlib
from collections.abc import Iterable
from functools import partial
from urllib.parse import urlsplit
from xml.sax.saxutils import escape

from markupsafe import Markup

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.inventory.kernel_runs import Inventory
from site_builder.pages.home_page import home
from site_builder.pages.paging import Page
from site_builder.pages.prose import Prose
from site_builder.pages.renderer import Renderer
from site_builder.published.index import Omission
from site_builder.units import listed

_KERNELS_SHOWN = 100
_URLS_IN_A_SITEMAP = 50_000
_SITEMAP = '<?xml version="1.0" encoding="UTF-8"?>\n<{0} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{1}</{0}>\n'


def jobs(overview: Overview, renderer: Renderer, introduction: Prose | None) -> urls.Jobs:
    return {
        urls.HOME: partial(home, overview, renderer, introduction),
        urls.KERNELS: partial(kernel_list, overview.inventory, renderer),
    }


def kernel_list(inventory: Inventory, renderer: Renderer) -> urls.Files:
    page = Page(renderer, urls.KERNELS, "Kernels", inventory.credits)
    names = {model.id: model.name.removeprefix("NVIDIA ") for model in inventory.hardware}
    kernels = inventory.kernels
    rows = [(k, listed([names[model] for model in k.hardware], 3)) for k in kernels]
    table = page.table(
        "tables/kernels.html",
        "kernels",
        "Kernels",
        rows,
        shown=_KERNELS_SHOWN,
        has_suites=len({kernel.kernel.suite for kernel in kernels}) > 1,
        has_hardware=len(names) > 1,
        has_rivals=any(len(kernel.implementations) > 1 for kernel in kernels),
        has_workloads=any(kernel.workload_count > 1 for kernel in kernels),
    )
    return page.write("kernel_list.html", table=table, count=len(rows))


def prose_page(stem: str, prose: Prose, renderer: Renderer) -> urls.Files:
    return Page(renderer, stem, prose.title).write("prose.html", body=prose.html)


def left_out_page(left_out: list[Omission], renderer: Renderer) -> urls.Files:
    page = Page(renderer, urls.LEFT_OUT, "Left out of this site")
    table = page.table("tables/left_out.html", "problems", "Problems", rows=left_out)
    return page.write("left_out.html", table=table)


def not_found(renderer: Renderer, style: bytes, finder: bytes) -> urls.Files:
    """It is served at any depth, so it needs absolute links or none at all."""
    page = Page(renderer, urls.NOT_FOUND, "Page not found")
    if renderer.base_url:
        return page.write("404.html", root=urlsplit(renderer.base_url).path)
    inline: dict[str, str] = {}
    for name, content in (("style", style), ("finder", finder)):
        text = content.decode(errors="replace").replace("\r\n", "\n").replace("</", "<\\/")
        digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        inline |= {name: Markup(text), f"{name}_digest": digest}
    return page.write("404_standalone.html", **inline)


def sitemap(base_url: str, stems: Iterable[str]) -> urls.Files:
    entries = [f"<url><loc>{escape(base_url + urls.html(stem))}</loc></url>\n" for stem in stems]
    parts = {
        f"{urls.SITEMAP}.{number}.xml": _SITEMAP.format(
            "urlset", "".join(entries[at : at + _URLS_IN_A_SITEMAP])
        )
        for number, at in enumerate(range(0, len(entries), _URLS_IN_A_SITEMAP), start=1)
    }
    if len(parts) == 1:
        return {f"{urls.SITEMAP}.xml": parts.popitem()[1].encode()}
    index = "".join(f"<sitemap><loc>{escape(base_url + name)}</loc></sitemap>\n" for name in parts)
    parts[f"{urls.SITEMAP}.xml"] = _SITEMAP.format("sitemapindex", index)
    return {name: text.encode() for name, text in parts.items()}
