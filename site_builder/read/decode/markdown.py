"""The tables of a Markdown file."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from site_builder import limits
from site_builder.diagnostics import refusal
from site_builder.identity import one_spelling
from site_builder.read.decode.table import Table
from site_builder.read.decode.text import too_large

if TYPE_CHECKING:
    from markdown_it.token import Token

_MOST_BYTES = limits.MEGABYTE
# Other angle brackets are part of a name, as in gemm<half>.
_MARKUP = re.compile(r"<!--|</?(?:a|b|i|u|em|strong|code|span|font|sub|ins|div|center|img)\b[ >]")
_FIGURE_IN_HTML = re.compile(r"(?i)<td\b[^<>]{0,200}>\s*(?:<\w+>)?[0-9]")
_BREAKS = {"<br>": " ", "<br/>": " ", "<br />": " ", "<sup>": "^", "</sup>": ""}


def markdown_tables(text: str) -> list[Table]:
    """Each is named by the headings above it, and last by the paragraph that introduces it."""
    from markdown_it import MarkdownIt

    if len(text) > _MOST_BYTES:
        raise too_large("a Markdown file", _MOST_BYTES)
    tables: list[Table] = []
    above: dict[str, str] = {}
    rows: list[tuple[int, list[str]]] = []
    # HTML is parsed only so that a comment is no row. None of it is published.
    for before, token in pairwise(MarkdownIt("js-default", {"html": True}).parse(text)):
        if token.type == "tr_open" and token.map:
            rows.append((token.map[0] + 1, []))
        elif before.type in ("th_open", "td_open"):
            rows[-1][1].append(_words(token))
        elif token.type == "inline":
            # A heading ends the deeper ones, h2 to h6, and any paragraph, p.
            above = {tag: words for tag, words in above.items() if tag < before.tag}
            above[before.tag] = _words(token)[:100]
        elif token.type == "table_close":
            tables.append(_table(rows, above))
            rows = []
    if figure := _FIGURE_IN_HTML.search(text):
        tables.append(unread := Table([], text.count("\n", 0, figure.start()) + 1))
        message, remedy = "a table in HTML is not read", "Write it as a Markdown table, or as CSV."
        unread.faults.append(refusal(message, remedy, line=unread.header.line))
    return tables


def _table(rows: list[tuple[int, list[str]]], above: dict[str, str]) -> Table:
    (line, header), *body = rows
    body = [row for row in body if any(row[1])]
    # Markdown cannot merge cells, so people leave a row's first ones blank for "as above".
    for (_, earlier), (_, cells) in pairwise(body):
        blank = next(index for index, cell in enumerate(cells) if cell)
        cells[:blank] = earlier[:blank]
    table = Table(header, line, "|")
    table.extend(body)
    table.names, table.caption = tuple(above.values()) or ("",), above.get("p", "")
    return table


def _words(inline: "Token") -> str:
    pieces = (
        _BREAKS.get(piece.content, "" if _MARKUP.match(piece.content) else piece.content)
        if piece.type == "html_inline"
        else piece.content
        for piece in inline.children or ()
    )
    return one_spelling("".join(pieces))
