"""Adds a rule to site.toml, in one step."""

import tomllib
from pathlib import Path

from site_builder.commands.saving import save
from site_builder.diagnostics import Diagnostic, InputError
from site_builder.text import encoding_of, text_of


def append_rule(file: Path, rule: str) -> None:
    """At the end, where it overrides earlier rules, and leaves the comments as they are."""
    before = file.read_bytes() if file.exists() else b""
    text = text_of(before)
    added = ("\n" if text.endswith("\n") else "\n\n" if text else "") + rule + "\n"
    added = added.replace("\n", "\r\n") if "\r\n" in text else added
    try:
        tomllib.loads(text + added)
        after = (text + added).encode(encoding_of(before) if before else "utf-8")
    except (tomllib.TOMLDecodeError, UnicodeError):
        remedy = "Add these settings to its list of sources yourself:"
        raise _unwritten(file, "cannot take another [[source]]", remedy, rule) from None
    try:
        save(file, after)
    except OSError as error:
        message = f"cannot be written, and is as it was: {error.strerror}"
        raise _unwritten(file, message, "Once it can be, add this rule to it:", rule) from None


def _unwritten(file: Path, message: str, remedy: str, rule: str) -> InputError:
    return InputError(Diagnostic("error", message, remedy, str(file), rule=rule))
