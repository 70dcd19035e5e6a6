"""Turns the text of an option into its value, or says what it should have been."""

import re
from argparse import ArgumentTypeError
from datetime import datetime
from pathlib import Path

from site_builder import limits


def line(text: str) -> str:
    if len(text) > limits.NAME_LENGTH or not text.isprintable():
        message = f"should be one line of at most {limits.NAME_LENGTH:,} characters"
        raise ArgumentTypeError(message)
    return text.strip()


def name(text: str) -> str:
    if not (stripped := line(text)):
        raise ArgumentTypeError("should not be empty")
    return stripped


def version(text: str) -> tuple[str, str]:
    key, _, value = line(text).partition("=")
    if not (key.strip() and value.strip("= ")):
        raise ArgumentTypeError("should be a name and a version, such as torch=2.9.1")
    return key.strip(), value.strip("= ")


def parameters(text: str) -> list[tuple[str, str]]:
    """`m=64,n=1,024`. Only a comma before a name and = parts them, and none parts a label."""
    is_label = text.startswith("workload=")
    parts = [line(text)] if is_label else re.split(r",(?=[^,=]*=)", line(text))
    pairs = [(key.strip(), value.strip()) for key, _, value in (p.partition("=") for p in parts)]
    if not all(key and value for key, value in pairs):
        raise ArgumentTypeError("should be a parameter and its value, such as n=4096")
    return pairs


def picture(text: str) -> Path:
    if Path(text).suffix.lower() not in (".svg", ".png"):
        raise ArgumentTypeError("should end in .svg or .png")
    return Path(text)


def _whole_number(text: str, least: int, most: int) -> int:
    if not text.isdecimal() or not least <= int(text) <= most:
        raise ArgumentTypeError(f"should be a whole number from {least} to {most}")
    return int(text)


def port(text: str) -> int:
    return _whole_number(text, 0, 65535)


def jobs(text: str) -> int:
    return _whole_number(text, 1, 256)


def sittings(text: str) -> int:
    return _whole_number(text, 1, 100)


def revisions(text: str) -> int:
    return _whole_number(text, 1, 100_000)


def command(text: str) -> str:
    if "{results}" not in text:
        example = "'./benchmark.sh {results}' or './bench > {results}/out.csv'"
        raise ArgumentTypeError(f"should say where its results go, as in {example}")
    return text


def percent(text: str) -> float:
    try:
        if 0 <= (number := float(text.removesuffix("%"))) < 1e6:
            return number / 100
    except ValueError:
        pass
    raise ArgumentTypeError("should be a percentage, such as 5 or 2.5%")


def across(text: str) -> frozenset[str]:
    fields = frozenset(field.strip() for field in text.split(","))
    if not fields <= {"host", "software"}:
        raise ArgumentTypeError("should be host, software or both; hardware must always match")
    return fields


def time(text: str) -> datetime | None:
    """None for an empty text, which is what an unset variable in a script leaves."""
    from site_builder.diagnostics import InputError
    from site_builder.read.decode.dates import moment

    try:
        return moment(text) if text else None
    except InputError as error:
        found = error.diagnostics[0]
        raise ArgumentTypeError(f"{found.message}. {found.remedy}") from None


def base_url(text: str) -> str:
    from site_builder.config import checked_base_url

    try:
        return checked_base_url(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
