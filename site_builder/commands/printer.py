"""Diagnostics, progress and summaries, for a terminal, a log, GitHub or a script."""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic
from site_builder.privacy import printable
from site_builder.units import counted

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID

_COLOURS = {"error": "bold red", "notice": "bold yellow", "info": "bold cyan"}
_ANNOTATIONS = {"error": "error", "notice": "warning", "info": "notice"}
# Of each level, for a step. GitHub drops the rest.
_MOST_ANNOTATIONS = 10


def inert(text: str) -> str:
    """Text from a record that can steer neither a terminal nor the GitHub runner reading a log."""
    return printable(text).replace("##[", "## [")


def answer(text: str) -> None:
    """Prints to standard output. A reader that stops early, as `head` does, changes no status."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        # Or Python would try again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Printer:
    def __init__(self, style: str, *, quiet: bool) -> None:
        self._style, self._quiet = style, quiet
        self._report: dict[str, Any] = {"schema_version": 1, "diagnostics": [], "summary": None}
        self._to_annotate: list[Diagnostic] = []
        self._bar: tuple[Progress, TaskID] | None = None
        self._console: Console | None = None
        if sys.stderr.isatty():
            from rich import console

            self._console = console.Console(stderr=True, highlight=False, markup=False, emoji=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_bar()
        for level in _ANNOTATIONS:
            for diagnostic in _shown_by_github([d for d in self._to_annotate if d.level == level]):
                answer(_annotation(diagnostic))
        if self._style == "json":
            answer(json.dumps(self._report, indent=2))

    def diagnostics(self, found: Iterable[Diagnostic]) -> None:
        for diagnostic in found:
            if self._style == "json":
                self._report["diagnostics"].append(_as_json(diagnostic))
            elif diagnostic.level == "error" or not self._quiet:
                self._print_diagnostic(diagnostic)
                if self._style == "github":
                    self._to_annotate.append(diagnostic)

    def summary(self, counts: dict[str, Any]) -> None:
        self._report["summary"] = counts

    def say(self, text: str) -> None:
        if not self._quiet:
            self._line(text)

    def progress(self, stage: str, done: int, total: int) -> None:
        """A bar on a terminal, and nothing in a log."""
        if not self._console or self._quiet or done == total:
            self._stop_bar()
            return
        if not self._bar:
            from rich.progress import Progress

            # Refreshed by hand: a refreshing thread would make it unsafe to fork workers.
            bar = Progress(console=self._console, transient=True, auto_refresh=False)
            bar.start()
            self._bar = bar, bar.add_task(stage, total=total)
        self._bar[0].update(self._bar[1], completed=done, refresh=True)

    def _stop_bar(self) -> None:
        if self._bar:
            self._bar[0].stop()
            self._bar = None

    def _print_diagnostic(self, diagnostic: Diagnostic) -> None:
        text = ": ".join(filter(None, (diagnostic.location, diagnostic.message)))
        self._line(text, f"{diagnostic.level}: ", _COLOURS[diagnostic.level])
        for line in diagnostic.remedy.split("\n") if diagnostic.remedy else ():
            self._line(line, "  ")
        for line in diagnostic.rule.splitlines():
            self._line(line, "    ")

    def _line(self, text: str, label: str = "", colour: str | None = None) -> None:
        self._stop_bar()
        if self._console:
            self._console.print(label, style=colour, end="")
            self._console.print(inert(text), soft_wrap=True)
        else:
            print(label + inert(text), file=sys.stderr, flush=True)


def _as_json(diagnostic: Diagnostic) -> dict[str, object]:
    fields = ("level", "message", "remedy", "file", "line", "field", "rule")
    return {name: getattr(diagnostic, name) or None for name in fields}


def _shown_by_github(found: list[Diagnostic]) -> list[Diagnostic]:
    """Each file's first, then each file's second, and so on. The last says how many remain."""
    if len(found) <= _MOST_ANNOTATIONS:
        return found
    turns: defaultdict[str, Iterator[int]] = defaultdict(count)
    ordered = sorted(found, key=lambda diagnostic: next(turns[diagnostic.file]))
    *shown, last = ordered[:_MOST_ANNOTATIONS]
    rest = ordered[_MOST_ANNOTATIONS:]
    files = counted(len({diagnostic.file for diagnostic in rest}), "file")
    more = f"The log has {counted(len(rest), f'more {last.level}')}, in {files}."
    return [*shown, replace(last, remedy=f"{last.remedy} {more}".strip())]


def _annotation(diagnostic: Diagnostic) -> str:
    """A GitHub workflow command. Its file must be relative to the repository."""
    file = Path(diagnostic.file)
    workspace = os.environ.get("GITHUB_WORKSPACE") or Path.cwd()
    if file.absolute().is_relative_to(workspace):
        file = file.absolute().relative_to(workspace)
    properties = {"file": file.as_posix(), "line": diagnostic.line or 1} if diagnostic.file else {}
    properties["title"] = diagnostic.field or "site-build"
    listed = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    lines = (diagnostic.message, *diagnostic.remedy.split("\n"), *diagnostic.rule.splitlines())
    text = "%0A".join(map(_escaped, filter(None, lines)))
    return f"::{_ANNOTATIONS[diagnostic.level]} {listed}::{text}"


def _escaped(text: str) -> str:
    return inert(text).replace("%", "%25")
