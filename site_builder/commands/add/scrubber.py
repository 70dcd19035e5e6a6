"""What each value of one file becomes in its copy.

What a build hides is always replaced, and what it publishes as a name never is. All else is
scrubbed as hard as a log, unless the runs turn out to depend on it.
"""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from site_builder.identity import one_spelling
from site_builder.model import Run
from site_builder.privacy import (
    HIDDEN,
    is_secret,
    logs,
    looks_secret,
    paths,
    public_log,
    public_name,
    secrets,
)
from site_builder.read.cleaning import command, log_excerpt, prose, public_parameter
from site_builder.read.unseen import is_a_stand_in

# What stand for a field: keys and titles, each line that is no row of a CSV, and Parquet's notes.
KEYS, LINES, METADATA = "", "\n", "\0"
_NAMES_AN_ACCOUNT = re.compile(r"(?i)(?:^|\.)(?:user(?:_?name)?|logname|login|account)$")
_HOME = re.compile(r"""(?<![\w.])(?:home|Users)[/\\]+(?P<value>(?!\[hidden])[^\s/\\"',;:]+)""")
_WORD = re.compile(r"[\w.+-]+")
# A figure, and no part of an address or a key.
_FIGURE = re.compile(r"(?<![\w.:/+-])[0-9]{1,6}(?:\.[0-9]{1,17})?(?![\w.:/+-])")
_SHORT_AND_PLAIN = re.compile(r"[A-Za-z0-9_-]{0,11}|[0-9]*\.?[0-9]*(?:e[-+]?[0-9]+)?")
# A shorter secret is too likely to be part of some other word.
_SHORTEST_REPEATED = 8


def _as_a_log(text: str) -> str:
    return logs.without_private_words(paths.log_without_paths(secrets.without_likely_secrets(text)))


def _as_a_setting(text: str) -> str:
    return logs.without_accounts(paths.name_without_paths(secrets.without_likely_secrets(text)))


def _as_a_name(text: str) -> str:
    return paths.name_without_paths(secrets.without_sure_secrets(text))


# The most thorough first. Each is followed by hiding the owner of any home folder.
_LEVELS: tuple[Callable[[str], str], ...] = (
    _as_a_log,
    _as_a_setting,
    _as_a_name,
    secrets.without_sure_secrets,
)
_AS_A_NAME = _LEVELS.index(_as_a_name)
# Those that take no more than a build would.
GENTLE = range(_AS_A_NAME, len(_LEVELS))


def may_lose(name: str, text: str) -> bool:
    """Whether some copy may hold other text in its place, or this may be such text."""
    return _has_a_private_name(name.upper()) or HIDDEN in text or "…" in text or _needs_a_look(text)


@lru_cache(maxsize=4096)
def _has_a_private_name(name: str) -> bool:
    return looks_secret(name) or bool(_NAMES_AN_ACCOUNT.search(name))


@lru_cache(maxsize=4096)
def _needs_a_look(text: str) -> bool:
    """A log's lines differ mostly in their figures, and so share a few answers."""
    return not _SHORT_AND_PLAIN.fullmatch(text) and _holds_anything(_FIGURE.sub("0", text))


@lru_cache(maxsize=16384)
def _holds_anything(text: str) -> bool:
    line = " ".join(text.split())
    return public_log(text) != line or _at_level(1, line) != line


def _at_level(level: int, text: str) -> str:
    return _HOME.sub(secrets.hidden, _LEVELS[level](text))


class Published:
    """The texts that a build shows of some runs."""

    def __init__(self, runs: Iterable[Run]) -> None:
        names: set[object] = set()
        quotes: set[object] = set()
        self.commands: set[str] = set()
        for run in runs:
            if run.details.command:
                self.commands.add(run.details.command)
            names.update((run.kernel, run.workload, run.host, run.protocol, run.implementation))
            names.update((run.revision, run.sitting, run.branch, run.baseline))
            names.add(replace(run.details, notes=()) if run.details.notes else run.details)
            quotes.update((run.reason, run.details.notes))
        # Runs depend on these, and only quote the others.
        self.names = {part for part in _parts(names) if isinstance(part, str)}
        self.quotes = {part for part in _parts(quotes) if isinstance(part, str)}
        self.words = {word for name in self.names for word in _WORD.findall(name)}
        pairs = (part for part in _parts(names | quotes) if isinstance(part, tuple))
        self.hidden_fields = {pair[0] for pair in pairs if pair[1:] == (HIDDEN,)}


def _parts(values: Iterable[object]) -> Iterator[object]:
    for value in values:
        yield value
        if isinstance(value, Struct | tuple):
            yield from _parts(astuple(value) if isinstance(value, Struct) else value)


class Scrubber:
    """One pass over one file. `levels` has the fields that must be scrubbed less."""

    def __init__(
        self, published: Published, levels: Mapping[str, int], known: Iterable[str] = ()
    ) -> None:
        self._published, self._levels = published, levels
        self._known = sorted(known, key=len, reverse=True)
        self._texts: dict[tuple[str, str], str] = {}
        # The fields in which something was replaced.
        self.fields: dict[str, None] = {}
        # Those that were replaced only because nothing names them.
        self.unseen: dict[str, None] = {}
        # What was hidden for its name, and may stand elsewhere without it.
        self.secrets: set[str] = set()
        # Whether something must go, and could not be found in the file's text.
        self.is_stuck = False

    def note_unseen(self, field: str, value: object) -> None:
        if isinstance(value, str) and is_secret(field, value):
            self.text(field, value)
        elif not _has_a_private_name(field):
            self.unseen[field] = None
        self.fields[field] = None

    def tree(self, field: str, value: Any) -> Any:
        """The very value, if nothing in it must go."""
        if isinstance(value, str):
            return self.text(field, value)
        if value is None or isinstance(value, float):
            return value
        if isinstance(value, dict):
            public = {self.key(k): self.tree(f"{field}.{k}", item) for k, item in value.items()}
            same = all(k in public and public[k] is item for k, item in value.items())
            return value if same else public
        if isinstance(value, list):
            return self._list(field, value)
        return self._other(field, value)

    def _list(self, field: str, value: list[Any]) -> Any:
        if set(map(type, value)) <= {float}:
            return value
        if isinstance(value[0], str) and self._published.commands:
            typed = shlex.join(map(str, value))
            if (shown := command(typed)) != typed and shown in self._published.commands:
                self.fields[field] = None
                return shown
        # A command line names each value by the word before it.
        items = [
            self.tree(f"{field}.{word.lstrip('-')}" if _is_an_option(word, item) else field, item)
            for word, item in pairwise(["", *value])
        ]
        return value if all(a is b for a, b in zip(items, value, strict=True)) else items

    def setting(self, name: str, value: str) -> str:
        """A cell that the one before it names, as in a table of the environment."""
        is_a_name = one_spelling(value) in self._published.names
        return self.text(name, value) if is_secret(name, value) and not is_a_name else value

    def _other(self, field: str, value: Any) -> Any:
        """Parquet has bytes, and gives each member of a map as a pair."""
        if isinstance(value, tuple):
            pair = self.tree("", value[0]), self.tree(f"{field}.{value[0]}", value[1])
            return value if pair == value else pair
        if isinstance(value, bytes):
            text = self.text(field, value.decode(errors="surrogateescape"))
            return value if (data := text.encode(errors="surrogateescape")) == value else data
        if type(value) is int and is_secret(field.rpartition(".")[2], str(value)):
            return self.text(field, str(value))
        return value

    def key(self, text: str) -> str:
        """A key, a title or a heading. A mark at its end could stand where a unit should."""
        if text in self._published.names or not _needs_a_look(text) or _as_a_name(text) == text:
            return text
        self.fields[KEYS] = None
        name = public_name(one_spelling(text))
        is_marked = name in self._published.names or self._levels.get(KEYS) == _AS_A_NAME
        return name if is_marked else _as_a_name(text)

    def text(self, field: str, text: str) -> str:
        """The very text, if nothing in it must go."""
        if (public := self._texts.get((field, text))) is None:
            public = self._texts[field, text] = self._public(field, text) if text else text
        if public == text:
            return text
        self.fields[field] = None
        return public

    def _public(self, field: str, text: str) -> str:
        published, own_name = self._published, field.rpartition(".")[2]
        is_a_name = one_spelling(text) in published.names
        if is_secret(own_name if is_a_name else field, text):
            self.secrets.update([text] if len(text) >= _SHORTEST_REPEATED else [])
            shown = str(public_parameter(field, text))
            return shown if shown in published.names else HIDDEN
        if is_a_name or is_a_stand_in(text):
            return text
        level = self._levels.get(field, 0)
        if own_name in published.hidden_fields or (level == 0 and _is_private(own_name, text)):
            return HIDDEN
        text = self._without_known(text)
        return self._by_pattern(text, level) if _needs_a_look(text) else text

    def _by_pattern(self, text: str, level: int) -> str:
        """As the build shows it, if it does, and otherwise at this level."""
        published = self._published
        if (name := public_name(one_spelling(text))) in published.names:
            return name
        if published.commands and command(text) in published.commands:
            return command(text)
        if log_excerpt(text) in published.quotes:
            return _whole_log(text)
        if (shown := prose(text)) in published.names:
            return shown if HIDDEN in shown or "…" in shown else text
        if level == _AS_A_NAME and _as_a_name(text) != text:
            return name
        # A lone word is more often a commit or a digest than a key.
        is_prose = len(text.split()) > 2
        return _whole_log(text) if is_prose and not level else _at_level(max(level, 1), text)

    def lines(self, text: str) -> str:
        """Text that may hold rows, whose names stay as they are published."""
        public = secrets.without_private_keys(self._without_known(text))
        public = "\n".join(map(self._line, public.split("\n")))
        if public != text:
            self.fields[LINES] = None
        return public

    def _line(self, line: str) -> str:
        if not _needs_a_look(line):
            return line
        level = self._levels.get(LINES, 0)
        gentle = _at_level(max(level, _AS_A_NAME), line)
        needed = self._published.words.intersection(_WORD.findall(gentle)) - {"hidden"}
        harder = (_at_level(own, line) for own in range(level, _AS_A_NAME))
        return next((public for public in harder if needed <= {*_WORD.findall(public)}), gentle)

    def _without_known(self, text: str) -> str:
        for secret in self._known:
            text = text.replace(secret, HIDDEN)
        return text


def _is_an_option(word: object, following: object) -> bool:
    """Whether it is one that may take a secret, and is followed by its value."""
    is_secret_option = isinstance(word, str) and word.startswith("-") and looks_secret(word)
    return is_secret_option and not str(following).startswith("-")


def _is_private(field: str, text: str) -> bool:
    return _has_a_private_name(field) and not secrets.is_a_switch(text)


def _whole_log(text: str) -> str:
    """With its lines, unless a build finds more once it has joined them."""
    public = _at_level(0, text)
    joined = public_log(public)
    return joined if any(joined.count(m) > public.count(m) for m in (HIDDEN, "…")) else public
