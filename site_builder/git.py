"""Asks git about the checkout that a folder lies in."""

import os
import re
import subprocess
from pathlib import Path

_SECONDS = 60
_COMMIT = re.compile("[0-9a-f]{7,}")


def is_commit(name: str) -> bool:
    """Whether it is a hash, whole or cut short."""
    return bool(_COMMIT.fullmatch(name))


def output(folder: Path, *words: str) -> str:
    """Empty if git is missing, or fails."""
    try:
        return _printed(folder, *words).decode(errors="replace").strip()
    except (OSError, ValueError, subprocess.SubprocessError):
        return ""


def names(folder: Path, command: str, *words: str) -> list[str]:
    """The files that a command lists. Raises OSError, since an empty list would be an answer."""
    try:
        listed = _printed(folder, command, "-z", *words)
    except subprocess.SubprocessError as error:
        raise OSError(0, f"`git {command}` failed", str(folder)) from error
    return [os.fsdecode(name) for name in listed.split(b"\0") if name]


def commit_named(name: str, folder: Path = Path()) -> str:
    """Empty if git knows no such name."""
    wanted = f"{name}^{{commit}}"
    return output(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", wanted)


def commit_of(name: str, folder: Path) -> str:
    """Of a tag or a hash. Empty for any other name, such as a branch, which moves."""
    return commit_named(name if is_commit(name) else f"refs/tags/{name}", folder)


def content(blob: str, folder: Path) -> bytes:
    """Raises OSError, since an empty file would be an answer."""
    try:
        return _printed(folder, "cat-file", "blob", blob)
    except subprocess.SubprocessError as error:
        raise OSError(0, "`git cat-file` failed", str(folder)) from error


def commits_holding(commit: str, folder: Path) -> list[str]:
    """It and all its descendants."""
    return [commit, *output(folder, "rev-list", "--ancestry-path", "--all", f"^{commit}").split()]


def _printed(folder: Path, *words: str) -> bytes:
    return subprocess.check_output(
        ["git", "-C", folder, *words],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        timeout=_SECONDS,
    )
