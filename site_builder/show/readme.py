"""Replaces what lies between two markers in a Markdown file, and no other byte of it."""

import codecs
import re
from collections.abc import Iterable
from pathlib import Path

from markdown_it import MarkdownIt

from site_builder import limits
from site_builder.diagnostics import Diagnostic, InputError, refusal
from site_builder.text import BYTE_ORDER_MARK, encoding_of

START, END = "<!-- site-build -->", "<!-- /site-build -->"
# These keep the mark as a character, and so put back the byte order that they found.
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Readme:
    """It is read and checked at once, so that a mistake is told before any work is done."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise self._without_markers("is not a file", "Make it, with these two lines in it:")
        if path.stat().st_size > limits.README_BYTES:
            message = f"is over the limit of {limits.README_BYTES // limits.MEGABYTE} MB"
            raise refusal(message, "Give a Markdown file.", file=str(path))
        self.content = path.read_bytes()
        marked = (name for name in _MARKED if self.content.startswith(BYTE_ORDER_MARK.encode(name)))
        self._encoding = next(marked, None) or encoding_of(self.content)
        if codecs.lookup(self._encoding).name == "ascii":
            self._encoding = "utf-8"
        try:
            self._lines = _LINE.findall(self.content.decode(self._encoding, "surrogateescape"))
        except UnicodeError:
            message = f"is not valid {self._encoding}"
            raise refusal(message, "Save it as UTF-8.", file=str(path)) from None
        self._start, self._end = self._markers()

    def with_block(self, lines: Iterable[str]) -> bytes:
        """The file's new content. What its encoding lacks is written as Markdown's `&#215;`."""
        marker = self._lines[self._start]
        line_end = marker[len(marker.rstrip("\r\n")) :]
        indent = marker[: marker.index(START)].removeprefix(BYTE_ORDER_MARK)
        # Without the blank lines, a table would run into the markers.
        block = "".join(f"{indent}{line}".rstrip() + line_end for line in ("", *lines, ""))
        before, after = (
            "".join(part).encode(self._encoding, "surrogateescape")
            for part in (self._lines[: self._start + 1], self._lines[self._end :])
        )
        return before + block.encode(self._encoding, "xmlcharrefreplace") + after

    def _markers(self) -> tuple[int, int]:
        """The index of each one's line. One that a fence only shows is none."""
        tokens = MarkdownIt().parse("".join(self._lines).removeprefix(BYTE_ORDER_MARK))
        fences = [range(*token.map) for token in tokens if token.type == "fence" and token.map]
        markers = [
            (index, text)
            for index, line in enumerate(self._lines)
            if (text := line.removeprefix(BYTE_ORDER_MARK).strip()) in (START, END)
            if not any(index in fence for fence in fences)
        ]
        if not markers:
            remedy = "Add these two lines where the table should go, each on a line of its own:"
            raise self._without_markers("has no markers", remedy)
        if [text for _, text in markers] != [START, END]:
            lines = ", ".join(str(index + 1) for index, _ in markers[:8])
            message = f"should have one pair of markers, and has {len(markers)} (line {lines})"
            raise self._without_markers(message, "Leave only these two, in this order:")
        return markers[0][0], markers[1][0]

    def _without_markers(self, message: str, remedy: str) -> InputError:
        rule = f"{START}\n{END}"
        return InputError(Diagnostic("error", message, remedy, str(self.path), rule=rule))
