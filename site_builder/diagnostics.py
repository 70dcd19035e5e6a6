"""What we tell the publisher about an input."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

# A notice becomes an error under --strict; an info never does.
Level = Literal["error", "notice", "info"]
_MOST_CHOICES = 12


class Diagnostic(Struct, frozen=True):
    level: Level
    message: str
    remedy: str = ""
    file: str = ""
    line: int | None = None
    field: str = ""
    # Text to paste into site.toml.
    rule: str = ""
    # What a rule for the file should say. Whoever knows the file turns it into `rule`.
    keys: Mapping[str, object] = {}

    @property
    def location(self) -> str:
        file = f"{self.file}:{self.line}" if self.line else self.file
        return ": ".join(part for part in (file, self.field) if part)


class InputError(Exception):
    """Input that cannot be used. Whoever catches it fills in a missing file or line."""

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self.args


def refusal(
    message: str,
    remedy: str,
    *,
    file: str = "",
    line: int | None = None,
    field: str = "",
    keys: Mapping[str, object] | None = None,
) -> InputError:
    return InputError(Diagnostic("error", message, remedy, file, line, field, keys=keys or {}))


def choice_needed(message: str, remedy: str, choices: list[str]) -> InputError:
    left_out = len(choices) - _MOST_CHOICES
    more = [f"and {left_out:,} more"] if left_out > 0 else []
    lines = "\n".join(choices[:_MOST_CHOICES] + more)
    return InputError(Diagnostic("error", message, remedy, rule=lines))


def unusable_path(error: OSError) -> Diagnostic:
    return Diagnostic("error", str(error.strerror), "Check the path.", str(error.filename or ""))


def escalate(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [replace(d, level="error") if d.level == "notice" else d for d in diagnostics]


def errors(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [d for d in diagnostics if d.level == "error"]
