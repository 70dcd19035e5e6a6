"""A result file's text without what is private in it, and otherwise as it was."""

import json
import re
from collections.abc import Callable, Container, Iterator
from contextlib import suppress

from site_builder.identity import one_spelling
from site_builder.privacy import logs, paths, public_log, public_name, secrets

# A string in quotes, or else a cell or a stretch of a line.
_PIECE = re.compile(r'"(?:[^"\\\n]|\\.)*+"|[^",;\t|\r\n]+')
_WORTH_A_LOOK = re.compile(r"[/\\@=]|[A-Za-z].{18}")
_ACCOUNT = re.compile(
    r"""(?:(?<![\w.])(?:home|Users)[/\\]+|(?i:"(?:user_?name|login|account)"\s*:\s*"))"""
    r"""(?P<value>(?!\[hidden])[^\s/\\"',;:]+)"""
)


def scrubbed_versions(text: str, names: Container[str]) -> Iterator[str]:
    """The most thorough first, for the caller to take the first that reads to the same runs.

    `names` are those that its runs are published under, each of which replaces its original.
    """
    yield _scrubbed(text, names, _as_a_log, secrets.without_likely_secrets)
    yield _scrubbed(text, names, logs.without_accounts, secrets.without_likely_secrets)
    yield _scrubbed(text, names, logs.without_accounts, secrets.without_sure_secrets)


def _scrubbed(
    text: str, names: Container[str], of_a_line: Callable[[str], str], of_all: Callable[[str], str]
) -> str:
    def cleaned(piece: str) -> str:
        quoted, value = piece.startswith('"'), piece.strip()
        with suppress(ValueError):
            value = json.loads(piece) if quoted else value
        name = public_name(one_spelling(value))
        public = value if name == one_spelling(value) else name
        if name not in names:
            public = "\n".join(map(of_a_line, value.split("\n")))
        if public == value:
            return piece
        is_json = quoted and value != piece
        return json.dumps(public, ensure_ascii=False) if is_json else piece.replace(value, public)

    pieces = (piece for piece in set(_PIECE.findall(text)) if _WORTH_A_LOOK.search(piece))
    if changed := {piece: new for piece in pieces if (new := cleaned(piece)) != piece}:
        text = _PIECE.sub(lambda found: changed.get(found[0], found[0]), text)
    return _ACCOUNT.sub(secrets.hidden, of_all(text))


def _as_a_log(line: str) -> str:
    """A lone word is more often a commit or a digest than a key."""
    is_prose = len(line.split()) > 2 and secrets.HIDDEN in (public := public_log(line))
    return public if is_prose else logs.without_accounts(paths.name_without_paths(line))
