"""What every page shares, and the rendering of templates within it."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from site_builder import __version__
from site_builder.diagnostics import refusal
from site_builder.model import Credit
from site_builder.render import urls
from site_builder.units import counted

# One for each process, kept while the theme's sources stay the same.
_environment: tuple[object, jinja2.Environment] | None = None


@dataclass(frozen=True)
class Frame:
    """Templates see this as `site`."""

    title: str
    base_url: str | None
    # A static file's name to its address.
    assets: dict[str, str]
    # (address, label)
    navigation: list[tuple[str, str]]
    implementation_pages: frozenset[str]
    left_out: int
    templates: dict[str, tuple[str, str]]

    def page(
        self, template: str, path: str, title: str, credits: Sequence[Credit] = (), **values: Any
    ) -> bytes:
        values.setdefault("root", urls.root_from(path))
        return self._render(
            template, values | {"path": path, "title": title, "credits": credits}
        ).encode()

    def fragment(self, template: str, **values: Any) -> Markup:
        return Markup(self._render(template, values))

    def implementation_url(self, name: str) -> str | None:
        return urls.html(urls.implementation(name)) if name in self.implementation_pages else None

    def _render(self, template: str, values: dict[str, Any]) -> str:
        try:
            return _environment_for(self.templates).get_template(template).render(values, site=self)
        except Exception as error:
            # A template can raise anything, and its author needs the line, not a traceback.
            files = {path for _, path in self.templates.values()}
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
            if not frames:
                raise
            message = f"the template failed: {type(error).__name__}: {error}"
            file, line = frames[-1].filename, frames[-1].lineno
            raise refusal(message, "Correct the template.", file=file, line=line) from None


def embedded_json(value: object) -> Markup:
    """JSON that cannot close the script element around it."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))


def script(function: str, *arguments: object) -> bytes:
    """Data as a script, which a page can load from `file://` where it could not fetch JSON."""
    listed = b",".join(map(msgspec.json.encode, arguments))
    return b"siteBuild.%s(%s);\n" % (function.encode(), listed)


def _environment_for(templates: dict[str, tuple[str, str]]) -> jinja2.Environment:
    global _environment
    if _environment and _environment[0] is templates:
        return _environment[1]
    if _environment and _environment[0] == templates:
        _environment = templates, _environment[1]
        return _environment[1]

    def source(name: str) -> tuple[str, str, None] | None:
        if name not in templates:
            return None
        text, path = templates[name]
        # Indentation is for the template's reader; on 100,000 rows it is megabytes.
        return "\n".join(line.lstrip() for line in text.split("\n")), path, None

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"urls": urls, "version": __version__}
    environment.filters["counted"] = counted
    _environment = templates, environment
    return environment
