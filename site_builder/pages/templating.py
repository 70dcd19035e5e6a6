"""The Jinja environment: autoescaping, and strict about undefined names."""

from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from platformdirs import user_cache_path

from site_builder import __version__, urls, words
from site_builder.pages.findings import NO_ERROR_BARS
from site_builder.pages.flags import flag_words
from site_builder.pages.kernel_rows import detail_of
from site_builder.units import counted

# A template's name to its source and the path of its file.
Sources = dict[str, tuple[str, str]]

# One for each process, kept while the theme's sources stay the same.
_current: tuple[Sources, jinja2.Environment] | None = None


def template(sources: Sources, name: str) -> jinja2.Template:
    global _current
    known, environment = _current or (None, None)
    if environment is None or (known is not sources and known != sources):
        environment = _environment(sources)
    _current = sources, environment
    return environment.get_template(name)


def _environment(sources: Sources) -> jinja2.Environment:
    environment = _Environment(
        loader=_Loader(sources),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
        cache_size=-1,
        bytecode_cache=_Compiled(),
    )
    environment.globals |= {
        "urls": urls,
        "words": words,
        "version": __version__,
        "no_error_bars": NO_ERROR_BARS,
    }
    environment.filters |= {
        "counted": counted,
        "detail": detail_of,
        "device": words.device_name,
        "flag_words": flag_words,
        "harness": words.harness_name,
        "number": "{:,}".format,
        "times": words.times,
    }
    return environment


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a chain of mappings, which every fragment would copy slowly."""
        return {**self.globals, **(d or {})}


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Compiling would be a fifth of a small build. Without a cache, a build is only slower."""

    def __init__(self) -> None:
        folder = user_cache_path("site-build") / f"templates-{__version__}-{jinja2.__version__}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        super().__init__(str(folder))

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


class _Loader(jinja2.BaseLoader):
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        if template not in self._sources:
            raise jinja2.TemplateNotFound(template)
        text, path = self._sources[template]
        # Indentation is for the template's reader; on 100,000 rows it is megabytes.
        return "\n".join(line.lstrip() for line in text.split("\n")), path, None
