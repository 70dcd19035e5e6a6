"""Takes paths, secrets and control characters out of text that will be published.

A log is scrubbed of whatever may be private. A name is changed only for what surely is.
"""

import hashlib
import re
from functools import lru_cache

from site_builder.privacy import logs, paths, secrets
from site_builder.privacy.secrets import HIDDEN, is_secret, looks_secret

__all__ = [
    "HIDDEN",
    "is_secret",
    "looks_secret",
    "printable",
    "public_command",
    "public_file_name",
    "public_label",
    "public_log",
    "public_name",
    "public_text",
    "public_url",
]

_CONTROL = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+"
)
_NEEDS_A_LOOK = re.compile(r"[^A-Za-z0-9 .,()+×·]")
_DATA_SUFFIX = re.compile(
    r"(?i)(?:\.(?:[ct]sv|(?:nd)?jsonl?|js|ya?ml|md|html?|txt|log|out|bin|parquet|gz|zst)){1,2}$"
)
# Colours as `repr` and JSON spell them, and the erasure that GCC adds to each.
_SPELT_COLOUR = re.compile(r"\\(?:x1b|u001b|033)\[[0-9;]*[mK]")


def printable(text: str) -> str:
    """One line that cannot steer a terminal or reorder the text around it."""
    return text if text.isprintable() else _CONTROL.sub(" ", text)


@lru_cache(maxsize=4096)
def public_log(text: str) -> str:
    """An error or a log, which may quote any command, reply or environment."""
    line = " ".join(printable(_SPELT_COLOUR.sub(" ", text)).split())
    line = paths.log_without_paths(secrets.without_likely_secrets(line))
    return logs.without_private_words(line)


def public_command(text: str) -> str:
    """As a log, but it keeps its lines, which part one command from the next."""
    lines = secrets.without_private_keys(text).replace("\\\n", " ").splitlines()
    return "\n".join(filter(None, map(public_log, lines)))


@lru_cache(maxsize=4096)
def public_text(text: str) -> str:
    """Prose, fit to publish: an absolute path keeps only its last part."""
    if _is_plain(text):
        return text
    return paths.log_without_paths(secrets.without_likely_secrets(printable(text)))


@lru_cache(maxsize=4096)
def public_label(text: str) -> str:
    """Letter for letter, but for an absolute path, an e-mail address or a known secret."""
    if _is_plain(text):
        return text
    return paths.name_without_paths(secrets.without_sure_secrets(printable(text)))


def public_name(name: str) -> str:
    """Like `public_label`, but names that differed still differ, so nothing is merged.

    A password counts for no difference, or the mark would confirm a guess at it.
    """
    public = public_label(name)
    if public == name:
        return name
    without_passwords = secrets.without_named_secrets(name)
    if public == without_passwords:
        return public
    mark = hashlib.sha256(without_passwords.encode("utf-8", "backslashreplace")).hexdigest()[:6]
    return f"{public.strip()} #{mark}"


def public_file_name(name: str) -> str:
    """Of one file or folder. Its suffix is set aside, or gemm@h100.csv would be an address."""
    if len(name) < 20 and "@" not in name and "=" not in name:
        return name
    stem = _DATA_SUFFIX.sub("", name)
    if secrets.without_sure_secrets(stem) == stem:
        return name
    return public_name(stem) + name[len(stem) :]


def public_url(url: str | None) -> str | None:
    """The address if it is a plain web link with nothing secret in it."""
    if url and re.fullmatch(r"https?://[^\s<>\"\\]{1,2000}", url) and public_label(url) == url:
        return url
    return None


def _is_plain(text: str) -> bool:
    """Too short for a key, and without the marks of a path or a setting."""
    return len(text) < 20 and not _NEEDS_A_LOOK.search(text)
