"""Works out what site.toml and a file's path say about it, before it is read."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from site_builder.config import NO_RULE, Config, Rule, glob_matches
from site_builder.config.patterns import SLOW_PATTERN_REMEDY, Allowance
from site_builder.diagnostics import refusal
from site_builder.identity import path_text
from site_builder.read.decode.text import data_stem
from site_builder.read.discover import SAYS_NOTHING
from site_builder.read.input_file import InputFile
from site_builder.read.stamps import STAMP
from site_builder.validation import quoted

_OF_A_SITTING = ("revision", "observed_at", "committed_at", "sitting")
# An IP address names a machine, though it looks like a version.
_ADDRESS = re.compile(r"(?<![v0-9.])[0-9]{1,3}([-._])[0-9]{1,3}\1[0-9]{1,3}\1[0-9]{1,3}(?![0-9])")
_SEPARATORS = "-_.@+ "

Span = tuple[int, int]
# A rule's index, and what its `path` took if it matched.
_Match = tuple[int, tuple[tuple[str, object], ...] | None]


class Applied(NamedTuple):
    file: InputFile
    rule: Rule
    # The index of each rule that matched, and whether its `path` did.
    matched: tuple[tuple[int, bool], ...]
    # The index of the rule that each setting came from, but for a path's revision and dates.
    sources: dict[str, int]

    @property
    def dated_by_name(self) -> bool:
        """Whether the file's own path gives its revision or date."""
        return any(getattr(self.rule, key) and key not in self.sources for key in _OF_A_SITTING)


class Rules:
    def __init__(self, config: Config) -> None:
        self._rules = config.source
        self._allowance = Allowance()
        # Most files match the same rules as the one before.
        self._merged = lru_cache(maxsize=64)(self._merge)

    def apply(self, file: InputFile) -> Applied:
        """Every rule that matches, merged; a later rule overrides an earlier one."""
        path = _Path(file) if file.sitting else None
        matches: list[_Match] = []
        for index, rule in enumerate(self._rules):
            if not any(
                glob_matches(g, file.path) or (path and path.matches(g)) for g in rule.globs
            ):
                continue
            groups = None
            if rule.path:
                path = path or _Path(file)
                groups = self._groups(index, rule.path, path)
                if groups is None and "match" not in rule.model_fields_set:
                    continue
            matches.append((index, None if groups is None else tuple(groups.items())))
        return Applied(path.renamed() if path else file, *self._merged(*matches))

    def _merge(self, *matches: _Match) -> tuple[Rule, tuple[tuple[int, bool], ...], dict[str, int]]:
        sources: dict[str, int] = {}
        values: dict[str, object] = {}
        for index, captured in matches:
            rule, groups = self._rules[index], dict(captured or ())
            stated = {name: getattr(rule, name) for name in rule.model_fields_set}
            values |= stated | groups
            sources |= dict.fromkeys(stated | groups, index)
            # These join nights into one history, so they never count as having no effect.
            for name in groups.keys() & _OF_A_SITTING:
                del sources[name]
        rule = NO_RULE.model_copy(update=values) if values else NO_RULE
        return rule, tuple((index, captured is not None) for index, captured in matches), sources

    def _groups(self, index: int, pattern: str, path: "_Path") -> dict[str, object] | None:
        field, name = f"source[{index}].path", path.file.published
        try:
            groups = path.capture(pattern, self._allowance)
        except TimeoutError:
            message = f"takes too long to match against {quoted(name)}"
            raise refusal(message, SLOW_PATTERN_REMEDY, field=field) from None
        if groups is None:
            return None
        values: dict[str, object] = dict(groups)
        if level := groups.get("level"):
            if not (number := re.fullmatch(r"\D*([0-9]{1,4})", level)):
                message = f"takes {quoted(level)} for the level of {quoted(name)}"
                raise refusal(message, r"Match only the number: (?P<level>\d+).", field=field)
            values["level"] = int(number[1])
        return values


class _Path:
    """A file's path as rules see it: without the folder that `add` made for its sitting."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        published = file.published.split("/")
        parts = path_text(file.path).split("/")[: -len(published)]
        # Where the input folder's own contents begin, and where the sitting's do.
        self._start = len(parts)
        self._parts = parts + published
        self._sitting = len(self._parts)
        if file.sitting:
            self._sitting = file.sitting.folder.count("/")
            del self._parts[self._sitting]
            self._start -= self._sitting < self._start
        self._taken: dict[int, list[Span]] = defaultdict(list)

    def matches(self, glob: str) -> bool:
        return glob_matches(glob, "/".join(self._parts))

    def capture(self, pattern: str, allowance: Allowance) -> dict[str, str] | None:
        """Tries the path inside the input folder first, and then with each folder above it."""
        for start in range(self._start, -1, -1):
            if found := allowance.search(pattern, "/".join(self._parts[start:])):
                groups = {name: text for name, text in found.groupdict().items() if text}
                pieces = {name: self._pieces(start, found.span(name)) for name in groups}
                if not all(self._may_take(part) for own in pieces.values() for part in own):
                    return None
                for name, own in pieces.items():
                    for part, span in own.items():
                        if self._frees(name, part):
                            self._taken[part].append(span)
                return groups
        return None

    def _pieces(self, start: int, span: Span) -> dict[int, Span]:
        """What a span covers of each part."""
        pieces, offset = {}, 0
        for index, part in enumerate(self._parts[start:], start):
            first, last = max(span[0] - offset, 0), min(span[1] - offset, len(part))
            if first < last:
                pieces[index] = first, last
            offset += len(part) + 1
        return pieces

    def _may_take(self, part: int) -> bool:
        """Where the inputs happen to lie on this disk must not reach the site."""
        typed = re.split(r"[/\\]", self.file.shown)
        relative = typed[0] and ":" not in typed[0] and ".." not in typed
        first = min(self._start - 1, len(self._parts) - len(typed) if relative else self._start)
        named = part >= first and not SAYS_NOTHING.fullmatch(self._parts[part])
        return named or part >= self._start

    def _frees(self, group: str, part: int) -> bool:
        """Whether what the group took stops naming the host, or the implementation."""
        in_folder = part < len(self._parts) - 1
        return group != "hardware" if in_folder else group not in ("kernel", "implementation")

    def renamed(self) -> InputFile:
        """The file, with the names that it would have without the parts that were taken."""
        last = len(self._parts) - 1
        file = self.file
        if last in self._taken:
            stem = _without(data_stem(self._parts[last]), self._taken[last])
            file = replace(file, own_stem=stem or "unnamed")
        if not file.sitting and not self._taken.keys() - {last}:
            return file
        folders = {
            index: _without(self._parts[index], self._taken.get(index, []))
            for index in range(self._start, last)
        }
        # Everything in one sitting was timed on one machine, whatever folders it is in.
        outer = [name for index, name in folders.items() if name and index < self._sitting]
        # An input folder inside a sitting still names the model that KernelBench evaluated.
        inherited = self._parts[self._sitting : self._start]
        return replace(
            file,
            folder_label=_label([*inherited, *folders.values()]),
            host_folder=(_label(outer), "/".join(outer)),
        )


def _without(name: str, spans: list[Span]) -> str:
    if not spans:
        return name
    edges = [0, *(edge for span in sorted(spans) for edge in span), len(name)]
    pieces = (name[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True))
    return "-".join(
        piece.strip(_SEPARATORS)
        for piece in pieces
        if _ADDRESS.search(piece) or not STAMP.fullmatch(piece)
    )


def _label(folders: list[str]) -> str:
    return next((name for name in reversed(folders) if not SAYS_NOTHING.fullmatch(name)), "")
