"""Globs, for paths and for names. Both ignore case, and a backslash makes a character plain."""

import re
from collections.abc import Callable
from functools import cache

from site_builder.identity import path_text


def glob_matches(glob: str, path: str) -> bool:
    """Whether the end of a `/`-separated path matches. `*` stops at a slash and `**` does not."""
    return _path_test(glob)(path_text(path).lstrip("/"))


def name_matches(glob: str, name: str) -> bool:
    """Whether a whole name matches, or is the glob letter for letter."""
    return glob.casefold() == name.casefold() or _name_test(glob)(name)


def literal_glob(text: str) -> str:
    """The glob that matches just this text."""
    return re.sub(r"[*?\[\\]", r"\\\g<0>", path_text(text))


@cache
def _path_test(pattern: str) -> Callable[[str], bool]:
    from wcmatch import glob

    # The library takes `**` for any folders only where it stands between slashes.
    pattern = re.sub(r"(?<![^/])\*\*(?=[^/])", "**/*", pattern.removeprefix("./").strip("/"))
    flags = glob.GLOBSTAR | glob.IGNORECASE | glob.DOTGLOB | glob.FORCEUNIX
    return glob.compile(f"**/{pattern}", flags=flags).match


@cache
def _name_test(pattern: str) -> Callable[[str], bool]:
    from wcmatch import fnmatch

    flags = fnmatch.IGNORECASE | fnmatch.DOTMATCH | fnmatch.FORCEUNIX
    return fnmatch.compile(pattern, flags=flags).match
