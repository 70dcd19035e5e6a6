"""Source code loses only what is surely private, since `token = tl.load(at)` must still read."""

import re

from site_builder.privacy import paths, printable, secrets

# As in `API_KEY: str = "…"`, `char password[] = "…"` and `#define HF_TOKEN "…"`.
_NAMED_TEXT = re.compile(
    r"""(?<!\w)(?P<name>\w{3,60}+)"""
    r"""(?=(?:(?:\[\d*\]|\s*:\s*\w+)?\s*:?=\s*|\s+)[bru]?(["'])(?P<value>[^"']{4,500})\2)"""
)


def public_code(text: str) -> str:
    """With its lines and its indentation."""
    lines = secrets.without_private_keys(text).replace("\r\n", "\n").split("\n")
    return "\n".join(map(_public_line, lines))


def _public_line(line: str) -> str:
    line = "\t".join(map(printable, line.split("\t")))
    for found in _NAMED_TEXT.finditer(line):
        if secrets.is_secret(found["name"], found["value"]):
            line = line.replace(found["value"], secrets.HIDDEN)
    return paths.name_without_paths(secrets.without_sure_secrets(line))
