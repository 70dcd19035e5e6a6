"""Takes paths, secrets and control characters out of text that will be published."""

import hashlib
import re
from functools import lru_cache

HIDDEN = "[hidden]"

_CONTROL = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+"
)
_SECRET_WORDS = (
    r"(?:token|secret|passw(?:or)?d|passphrase|credentials?|cookie|authorization"
    r"|(?:api|access|secret|private|license|signing)[_-]?key(?:_id)?)"
)
_SECRET_NAME = re.compile(rf"(?i:{_SECRET_WORDS})$|[A-Z]_(?:KEY|PASS|PWD|PAT|AUTH|DSN)$")
_SECRET_ASSIGNMENT = re.compile(
    rf"((?:(?i:{_SECRET_WORDS})|[A-Z]_(?:KEY|PASS|PWD|PAT|AUTH))[\"']?\s?(?:=|:\s)\s?[\"']?)"
    r"(?![0-9]{1,7}\b)(?:(?:Bearer|Basic) )?[^\s\"'&,;]{4,}"
)
_SECRET_VALUE = re.compile(
    r"(?<![A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}"
    r"|hf_[A-Za-z0-9]{16,}|sk-[\w-]{16,}|xox[abprs]-[\w-]{10,}|A[KS]IA[0-9A-Z]{16}"
    r"|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+|Bearer [\w.~+/-]{16,})"
    r"|(?<=://)[^/\s@]+(?=@)|-----BEGIN [A-Z ]*PRIVATE KEY-----.*"
)

_PART = r"[^\s/\\:;,'\"`<>|()\[\]{}=]+"
_ACCOUNT = rf"(?:home|Users)[/\\]+{_PART}(?:(?: {_PART}){{1,2}}(?=[/\\]))?"
_TAIL = rf"(?:[/\\]+{_PART})"
_ROOTS = r"(?:home|Users|root|tmp|private|var|mnt|data|usr|opt|scratch|work|workspace)"
_PATH = re.compile(
    # Web addresses come first, so that their paths are matched and kept.
    rf"(?P<address>https?://[^\s'\"<>]+)"
    rf"|(?:file://[\w.]*|(?<![\w…<>.)\]}}*-])|(?<=-[ILo])|(?<=[>.)\]}}])(?<!\.\.)(?=/{_ROOTS}/))"
    rf"(?:(?:[A-Za-z]:)?[/\\]+{_ACCOUNT}(?P<under_home>{_TAIL}*)"
    rf"|(?:~\w*|[A-Za-z]:|(?:/|\\\\){_PART})(?P<elsewhere>{_TAIL}+))"
)
_NEEDS_A_LOOK = re.compile(r"[^A-Za-z0-9 .,()+×·]")


def looks_secret(name: str) -> bool:
    """Whether a value with this name should be withheld."""
    return _SECRET_NAME.search(name) is not None


def printable(text: str) -> str:
    """One line that cannot steer a terminal or reorder the text around it."""
    return text if text.isprintable() else _CONTROL.sub(" ", text)


@lru_cache(maxsize=4096)
def public_text(text: str) -> str:
    """Prose fit to publish: an absolute path keeps only its last part."""
    if not _NEEDS_A_LOOK.search(text) and len(text) < 20:
        return text
    text = _SECRET_VALUE.sub(HIDDEN, printable(text))
    text = _SECRET_ASSIGNMENT.sub(rf"\1{HIDDEN}", text)
    return _PATH.sub(_last_part, text)


def public_name(name: str) -> str:
    """Like `public_text`, but names that differed still differ, so nothing is merged."""
    public = public_text(name)
    if public == name:
        return name
    mark = hashlib.sha256(name.encode("utf-8", "backslashreplace")).hexdigest()[:6]
    return f"{public.strip()} #{mark}"


def public_url(url: str | None) -> str | None:
    """The address if it is a plain web link with nothing secret in it."""
    if url and re.fullmatch(r"https?://[^\s<>\"\\]{1,2000}", url) and public_text(url) == url:
        return url
    return None


def _last_part(match: re.Match[str]) -> str:
    if match["address"]:
        return match[0]
    tail = match["under_home"] or match["elsewhere"] or ""
    if re.search(rf"{_ACCOUNT}$", match[0]):
        return "…"
    return "…/" + re.split(r"[/\\]", tail)[-1]
