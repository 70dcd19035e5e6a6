"""A whole site, as recipes for its files. A build runs them all; a preview runs those asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import msgspec
from markupsafe import Markup

from site_builder.catalog.directory import KernelRuns, survey
from site_builder.catalog.kernels import judge
from site_builder.catalog.summaries import KernelSummary, summarise
from site_builder.config import Project
from site_builder.diagnostics import Diagnostic, errors
from site_builder.documents.shapes import PUBLISHED, Omission, json_schema
from site_builder.load import Loaded
from site_builder.privacy import public_text
from site_builder.render import hardware_pages, index_pages, urls
from site_builder.render.frame import Frame, script
from site_builder.render.implementation_pages import ImplementationPages
from site_builder.render.kernel_page import kernel_files
from site_builder.render.overview import Overview
from site_builder.render.prose import load_content, render_markdown
from site_builder.render.search_index import search_index
from site_builder.render.theme import load_theme
from site_builder.render.vega_runtime import vega_runtime

Recipes = dict[str, Callable[[], urls.Files]]


@dataclass(frozen=True)
class KernelRenderer:
    """All that a worker process needs to make a kernel's files."""

    frame: Frame
    baselines: list[str]
    notes: dict[str, Markup]

    def render(self, kernel: KernelRuns) -> tuple[urls.Files, KernelSummary, bytes]:
        """Also returns the kernel's summary and its rows of the site-wide CSV."""
        report = judge(kernel, self.baselines)
        summary = summarise(report)
        notes = self.notes.get(kernel.id, Markup())
        files, rows = kernel_files(report, self.frame, summary.all_credits, notes)
        return files, summary, rows


class Site:
    def __init__(self, project: Project, loaded: Loaded) -> None:
        config = project.config
        self.directory = survey(loaded.runs, config)
        self._theme = load_theme(project.folder)
        self._content = load_content(project.folder)
        self._left_out = [_omission(error, loaded) for error in errors(loaded.diagnostics)]
        self.static_files, assets = self._static_files()
        self.frame = Frame(
            config.title,
            config.base_url,
            assets,
            self._navigation(),
            frozenset(self.directory.spanning_implementations),
            len(self._left_out),
            self._theme.templates,
        )
        notes, self.diagnostics = self._content.notes_for(
            self.directory.kernels, loaded.unused_level
        )
        self.kernel_renderer = KernelRenderer(self.frame, config.baseline, notes)

    def plain_pages(self) -> Recipes:
        """By stem, the pages that need no kernel to be judged."""
        frame, static = self.frame, self._theme.static
        methods = render_markdown(frame.templates["methods.md"][0], "methods.md", urls.METHODS)
        recipes: Recipes = {
            stem: partial(index_pages.prose_page, stem, prose, frame)
            for stem, prose in {urls.METHODS: methods, **self._content.pages}.items()
        }
        recipes[urls.KERNELS] = partial(index_pages.kernel_list, self.directory, frame)
        recipes[urls.NOT_FOUND] = partial(
            index_pages.not_found, frame, static["site.css"], static["find-root.js"]
        )
        if self._left_out:
            recipes[urls.LEFT_OUT] = partial(index_pages.left_out_page, self._left_out, frame)
        return recipes

    def overview_pages(self, summaries: list[KernelSummary]) -> Recipes:
        """By stem, the pages that span kernels. `summaries` is in the directory's order."""
        overview, frame = Overview(self.directory, summaries), self.frame
        implementations = ImplementationPages(overview, frame)
        introduction = self._content.introduction
        recipes: Recipes = {
            urls.HOME: partial(index_pages.home, overview, frame, introduction, self._left_out),
            urls.HARDWARE: partial(hardware_pages.hardware_list, overview, frame),
            urls.GRID: partial(hardware_pages.grid, overview, frame),
            urls.IMPLEMENTATIONS: implementations.listing,
        }
        for model in self.directory.hardware:
            page = partial(hardware_pages.hardware_page, model.id, overview, frame)
            recipes[urls.hardware(model.id)] = page
        for name in self.directory.spanning_implementations:
            recipes[urls.implementation(name)] = partial(implementations.page, name)
        if frame.base_url:
            kernels = (urls.kernel(kernel.id) for kernel in self.directory.kernels)
            stems = sorted({*recipes, *self.plain_pages(), *kernels} - {urls.NOT_FOUND})
            recipes[urls.SITEMAP] = partial(index_pages.sitemap, frame.base_url, stems)
        return recipes

    def _static_files(self) -> tuple[urls.Files, dict[str, str]]:
        from site_builder.render.chart_specs import chart_specs

        contents = self._theme.static | {
            "vega.js": vega_runtime(),
            "chart-specs.js": script("receiveSpecs", chart_specs()),
            "search-index.js": search_index(self.directory),
        }
        files: urls.Files = {".nojekyll": b""}
        assets = {}
        for name, content in contents.items():
            # Pictures and fonts keep their names, since Markdown and style sheets refer to them.
            path = f"static/{name}"
            assets[name] = urls.versioned(path, content) if name.endswith((".css", ".js")) else path
            files[assets[name]] = content
        for name in PUBLISHED:
            files[urls.schema(name)] = msgspec.json.format(msgspec.json.encode(json_schema(name)))
        return files, assets

    def _navigation(self) -> list[tuple[str, str]]:
        stems = {urls.HARDWARE: "Hardware", urls.KERNELS: "Kernels"}
        if self.directory.spanning_implementations:
            stems[urls.IMPLEMENTATIONS] = "Implementations"
        stems[urls.METHODS] = "Methods"
        stems |= {stem: prose.title for stem, prose in self._content.pages.items()}
        return [(urls.html(stem), label) for stem, label in stems.items()]


def _omission(error: Diagnostic, loaded: Loaded) -> Omission:
    file = loaded.files.get(error.file) or error.file.replace("\\", "/").rpartition("/")[2]
    return Omission(
        public_text(file) or None,
        error.line,
        public_text(error.field) or None,
        public_text(error.message),
    )
