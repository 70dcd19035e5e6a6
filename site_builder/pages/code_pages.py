"""A page for each source file that a run names, and the same as plain text."""

from collections.abc import Iterable
from functools import partial

from markupsafe import Markup, escape

from site_builder import urls
from site_builder.model import SourceCode, language_of
from site_builder.pages.renderer import Renderer
from site_builder.privacy import HIDDEN

# Some of Pygments' patterns are quadratic in a line's length, and no one reads a longer line.
_LONGEST_HIGHLIGHTED_LINE = 1_000


def code_jobs(sources: Iterable[SourceCode], renderer: Renderer) -> urls.Jobs:
    return {urls.code(source.id): partial(_files, source, renderer) for source in sources}


def _files(source: SourceCode, renderer: Renderer) -> urls.Files:
    stem = urls.code(source.id)
    path, plain = urls.html(stem), f"{stem}.txt"
    page = renderer.page(
        "code.html",
        path,
        source.file,
        lines=highlighted_lines(source),
        plain=urls.sibling(plain),
        has_hidden_parts=HIDDEN in source.text,
    )
    return {path: page, plain: source.text.encode()}


def highlighted_lines(source: SourceCode) -> list[Markup]:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name

    text = source.text.rstrip("\n")
    lines = text.split("\n")
    if max(map(len, lines)) > _LONGEST_HIGHLIGHTED_LINE:
        return list(map(escape, lines))
    lexer = get_lexer_by_name(language_of(source.file) or "text", stripnl=False)
    # It escapes the text, and closes every span at the end of its line.
    html = highlight(text, lexer, HtmlFormatter(nowrap=True))
    return list(map(Markup, html.removesuffix("\n").split("\n")))
