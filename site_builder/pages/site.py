"""Every page of a site, and the static files that they share."""

from collections.abc import Callable
from functools import partial

from msgspec import Raw

from site_builder import urls
from site_builder.analysis.across_kernels.leaderboards import may_have_boards
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.across_kernels.related import Relatives
from site_builder.analysis.inventory.kernel_runs import Inventory
from site_builder.analysis.scoreboard.boards import Board
from site_builder.config import Project
from site_builder.diagnostics import Level
from site_builder.pages import hardware_pages, head_to_head, index_pages
from site_builder.pages.badges import badge_jobs
from site_builder.pages.changes import changes_page
from site_builder.pages.colours import colours_of
from site_builder.pages.implementation_pages import ImplementationPages
from site_builder.pages.kernel_page import KernelPages
from site_builder.pages.leaderboard import leaderboard_pages
from site_builder.pages.prose import load_content, render_markdown
from site_builder.pages.renderer import Renderer, script
from site_builder.pages.search_index import search_index
from site_builder.pages.theme import load_theme
from site_builder.pages.vega_runtime import encoded_specs, vega_runtime
from site_builder.published.index import Omission

# The parts of matching.js. Each needs only those before it.
_MATCHING = ("term", "spelling", "query", "ranking", "index")


class Pages:
    def __init__(
        self, project: Project, inventory: Inventory, left_out: list[Omission], unused: Level
    ) -> None:
        """A note that matches no kernel is reported in `diagnostics`, at the level `unused`."""
        self._inventory, self._left_out = inventory, left_out
        self._theme = load_theme(project.folder)
        self._content = load_content(project.folder)
        colours = colours_of(inventory)
        self.static_files, assets = self._static_files(colours)
        self.renderer = Renderer(
            title=project.config.title,
            base_url=project.config.base_url,
            assets=assets,
            navigation=self._navigation(),
            more_navigation=self._more_navigation(),
            has_several_gpus=sum(model.known for model in inventory.hardware) > 1,
            has_slim_runs=bool(project.config.workload_detail or project.config.history_detail),
            implementation_pages=frozenset(inventory.spanning_implementations),
            colours=colours,
            left_out=len(left_out),
            templates=self._theme.templates,
        )
        notes, self.diagnostics = self._content.notes_for(inventory.kernels, unused)
        relatives = Relatives(kernel.kernel for kernel in inventory.kernels)
        self.kernels = KernelPages(self.renderer, notes, relatives, project.config.repository)

    def plain(self) -> urls.Jobs:
        """The pages that need no analysis."""
        renderer, static = self.renderer, self._theme.static
        jobs: urls.Jobs = {
            stem: partial(index_pages.prose_page, stem, prose, renderer)
            for stem, prose in self._content.pages.items()
        }
        jobs[urls.METHODS] = self._methods
        jobs[urls.NOT_FOUND] = partial(
            index_pages.not_found, renderer, static["site.css"], static["find-root.js"]
        )
        for old, new in self._inventory.moved.items():
            jobs[urls.kernel(old)] = partial(self.kernels.moved, old, new)
        if self._left_out:
            jobs[urls.LEFT_OUT] = partial(index_pages.left_out_page, self._left_out, renderer)
        return jobs

    def across_kernels(self, overview: Overview, boards: Callable[[], list[Board]]) -> urls.Jobs:
        renderer = self.renderer
        jobs = index_pages.jobs(overview, renderer, self._content.introduction)
        jobs |= hardware_pages.jobs(overview, renderer)
        jobs |= ImplementationPages(overview, renderer).jobs()
        jobs[urls.CHANGES] = partial(changes_page, overview, renderer)
        jobs[urls.HEAD_TO_HEAD] = partial(head_to_head.head_to_head_page, overview, renderer)
        if may_have_boards(self._inventory):
            jobs[urls.LEADERBOARD] = lambda: leaderboard_pages(boards(), overview, renderer)
        if renderer.base_url:
            kernels = (urls.kernel(kernel.id) for kernel in overview.kernels)
            unlisted = {urls.NOT_FOUND, *map(urls.kernel, self._inventory.moved)}
            stems = sorted({*jobs, *self.plain(), *kernels} - unlisted)
            jobs[urls.SITEMAP] = partial(index_pages.sitemap, renderer.base_url, stems)
        return jobs | head_to_head.data_jobs(overview) | badge_jobs(overview, renderer)

    def _methods(self) -> urls.Files:
        text, _ = self.renderer.templates["methods.md"]
        prose = render_markdown(text, "methods.md", urls.METHODS)
        return index_pages.prose_page(urls.METHODS, prose, self.renderer)

    def _static_files(self, colours: dict[str, int]) -> tuple[urls.Files, dict[str, str]]:
        views = [
            urls.versioned(f"static/{name}", content)
            for name, content in self._theme.static.items()
            if name.startswith("charts/") and name.endswith(".js")
        ]
        contents = dict(self._theme.static)
        contents |= {
            "matching.js": b"\n".join(contents.pop(f"matching/{name}.js") for name in _MATCHING),
            "vega.js": vega_runtime(),
            "chart-specs.js": script(
                "receiveSpecs", Raw(encoded_specs()), views, list(colours.items())
            ),
            "search-index.js": search_index(self._inventory),
        }
        files: urls.Files = {".nojekyll": b""}
        assets = {}
        for name, content in contents.items():
            # Pictures and fonts keep their names, since Markdown and style sheets refer to them.
            path = f"static/{name}"
            assets[name] = urls.versioned(path, content) if name.endswith((".css", ".js")) else path
            files[assets[name]] = content
        return files, assets

    def _navigation(self) -> list[tuple[str, str]]:
        """So few that they fit one line on a phone."""
        stems = {urls.KERNELS: "Kernels", urls.HARDWARE: "Hardware"}
        if may_have_boards(self._inventory):
            stems[urls.LEADERBOARD] = "Leaderboards"
        if self._inventory.has_history:
            stems[urls.CHANGES] = "Changes"
        return [(urls.html(stem), label) for stem, label in stems.items()]

    def _more_navigation(self) -> list[tuple[str, str]]:
        stems = {urls.HEAD_TO_HEAD: "Head to head"}
        if self._inventory.spanning_implementations:
            stems[urls.IMPLEMENTATIONS] = "Implementations"
        stems[urls.METHODS] = "Methods"
        stems |= {stem: prose.title for stem, prose in self._content.pages.items()}
        return [(urls.html(stem), label) for stem, label in stems.items()]
