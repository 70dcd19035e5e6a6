"""What every page shares, and the rendering of templates within it."""

import traceback
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from markupsafe import Markup

from site_builder import urls
from site_builder.diagnostics import refusal
from site_builder.model import Credit
from site_builder.pages import templating


@dataclass(frozen=True)
class Renderer:
    """Templates see this as `site`."""

    title: str
    base_url: str | None
    # A static file's name to its address.
    assets: dict[str, str]
    # (address, label), in view and then under "More".
    navigation: list[tuple[str, str]]
    more_navigation: list[tuple[str, str]]
    has_several_gpus: bool
    # Whether a setting may keep some runs out of the spreadsheet.
    has_slim_runs: bool
    implementation_pages: frozenset[str]
    colours: dict[str, int]
    left_out: int
    templates: templating.Sources
    _repeated: dict[object, Markup] = field(default_factory=dict, compare=False)

    def page(
        self, template: str, path: str, title: str, credits: Sequence[Credit] = (), **values: Any
    ) -> bytes:
        values.setdefault("root", urls.root_from(path))
        return self._render(
            template, values | {"path": path, "title": title, "credits": credits}
        ).encode()

    def fragment(self, template: str, **values: Any) -> Markup:
        return Markup(self._render(template, values))

    def repeated_fragment(self, template: str, **values: Hashable) -> Markup:
        """For a fragment that is the same on many pages."""
        key = (template, *values.values())
        if key not in self._repeated:
            self._repeated[key] = self.fragment(template, **values)
        return self._repeated[key]

    def in_navigation(self, path: str) -> str | None:
        return path if path in dict(self.navigation + self.more_navigation) else None

    def implementation_url(self, name: str) -> str | None:
        return urls.html(urls.implementation(name)) if name in self.implementation_pages else None

    def _render(self, template: str, values: dict[str, Any]) -> str:
        try:
            return templating.template(self.templates, template).render(values, site=self)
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
