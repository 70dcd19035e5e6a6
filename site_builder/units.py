"""Units, and how numbers and lists are written for people."""

import math
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

NANOSECONDS_PER = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}

_TIME_SPELLINGS = {
    spelling: unit
    for unit, spellings in {
        "ns": "ns nsec nsecond nanosecond nanoseconds nanos",
        "us": "us µs μs usec usecond microsecond microseconds micros",
        "ms": "ms msec msecond millisecond milliseconds millis",
        "s": "s sec secs second seconds",
    }.items()
    for spelling in spellings.split()
}
_SIZE_UNITS = {"b", "byte", "bytes", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "tib"}
_SIGNIFICANT = [f"#.{digits}g" for digits in range(10)]
_RATE_ENDINGS = ("/s", "/sec", "flops", "bps", "ops", "_s", "hz")


class Quantity(NamedTuple):
    """What a unit measures, and the unit we hold it in."""

    name: str
    unit: str
    factor: float
    better: Literal["lower", "higher"]


def time_unit(spelling: str) -> str | None:
    return _TIME_SPELLINGS.get(spelling.strip().lower())


def quantity(unit: str) -> Quantity | None:
    """None for a unit that does not tell which direction is better."""
    if time := time_unit(unit):
        return Quantity("latency", "ns", NANOSECONDS_PER[time], "lower")
    if unit.lower() in _SIZE_UNITS:
        return Quantity("memory", unit, 1.0, "lower")
    if unit.lower().endswith(_RATE_ENDINGS):
        return Quantity("throughput", unit, 1.0, "higher")
    return None


def unit_scale(unit: str) -> tuple[str, float]:
    """A unit without its prefix, and its size in those: `GB/s` is 1e9 of `b/s`."""
    plain = unit.lower().replace("/sec", "/s")
    match = re.fullmatch(r"([kmgtp]?)(i?)(?:(flop)(?:s?/s|s)|(op)(?:s?/s|s)|b(/s|_s|ps)?)", plain)
    # A small b after a capital prefix, as in Gb/s, is a bit.
    if not match or re.match(r"[KMGTP]i?b", unit):
        return unit, 1.0
    prefix, binary, flop, op, per_second = match.groups()
    base = f"{flop or op}/s" if flop or op else "b/s" if per_second else "b"
    return base, (1024.0 if binary else 1000.0) ** " kmgtp".index(prefix or " ")


def scaled(value: float, factor: float) -> float:
    """Converts without binary dust: 6.68 ms is 6680000 ns, not 6679999.999999999."""
    product = float(value * factor)
    return product if product.is_integer() else round(product, 6)


def half_last_digit(value: float, significant_digits: int) -> float:
    return 0.5 * 10.0 ** (math.floor(math.log10(value)) - significant_digits + 1)


class DisplayUnit(NamedTuple):
    name: str
    size: float


_DISPLAY_TIMES = (DisplayUnit("s", 1e9), DisplayUnit("ms", 1e6), DisplayUnit("µs", 1e3))


def display_unit(unit: str, magnitude: float) -> DisplayUnit:
    if unit == "ns":
        for candidate in _DISPLAY_TIMES:
            if magnitude >= candidate.size:
                return candidate
    return DisplayUnit(unit, 1.0)


def figure(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, with no exponent: 6.50, 20.9, 12,300."""
    text = format(value, _SIGNIFICANT[digits])
    if "e" not in text:
        return text.rstrip(".") if value else "0"
    if value > 1:
        return f"{value:,.0f}"
    return f"{value:.{digits - 1 - math.floor(math.log10(value))}f}"


def amount(value: float, unit: str) -> str:
    shown = display_unit(unit, value)
    return f"{figure(value / shown.size)} {shown.name}"


def factor_of(ratio: float) -> float:
    """How many times apart, whichever is larger: 2 for both 2 and 0.5."""
    return max(ratio, 1 / ratio)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 4) -> str:
    """`a, b and c`, or `a, b, c and 7 more`."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
