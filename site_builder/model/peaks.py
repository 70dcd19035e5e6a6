"""The most that a device can do, and the table of devices in peaks.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from msgspec import Struct

from site_builder.model.hardware import Hardware, hardware_named, model_words

GIGA, TERA, MEBI = 1e9, 1e12, 2**20


class PeakSource(Struct, frozen=True, gc=False):
    text: str
    url: str | None = None


class Peaks(Struct, frozen=True, cache_hash=True, gc=False):
    # Bytes a second.
    bandwidth: float | None = None
    # Dense operations a second, by number type, widest first.
    compute: tuple[tuple[str, float], ...] = ()
    # Bytes in the last level of cache.
    cache: int | None = None
    sources: tuple[PeakSource, ...] = ()
    # What a reader must know of a type's peak.
    notes: tuple[tuple[str, str], ...] = ()


class _Device(NamedTuple):
    name: str
    # Of all its names.
    words: set[str]
    peaks: Peaks


def listed_peaks(hardware: Hardware) -> Peaks | None:
    device = _devices().get(hardware.id)
    return device.peaks if device else None


def listed_name(hardware: Hardware) -> str:
    """Its maker's name for it, which a driver may not give: "H100 80GB HBM3" is an H100 SXM."""
    device = _devices().get(hardware.id)
    return device.name if device else ""


def listed_variants(hardware: Hardware) -> list[str]:
    """The listed devices that a name may stand for. "H100" may be any, and "H100 MIG" none."""
    # AMD's driver gives two models one name, "MI250X/MI250".
    choices = map(hardware_named, hardware.name.split("/"))
    return list(
        {
            device.name: None
            for choice in choices
            for device in _devices().values()
            if hardware_named(device.name).family == choice.family
            # AMD's number names the chip. What follows, such as "VF", is how it is attached.
            and (choice.vendor == "amd" or model_words(choice.name) <= device.words)
        }
    )


@cache
def _devices() -> dict[str, _Device]:
    """By the hardware id of each of their names, with and without the vendor's."""
    table = tomllib.loads((files(__package__) / "peaks.toml").read_text("utf-8"))
    devices = {}
    for entry in table["device"]:
        peaks = Peaks(
            entry["bandwidth_gbs"] * GIGA,
            tuple((name, rate * TERA) for name, rate in entry.get("tflops", {}).items()),
            round(entry["cache_mb"] * MEBI) if "cache_mb" in entry else None,
            tuple(PeakSource(**table["source"][name]) for name in entry["sources"]),
            tuple(entry.get("notes", {}).items()),
        )
        vendor, _, model = entry["name"].partition(" ")
        names = model, *entry.get("also", ())
        device = _Device(entry["name"], model_words(" ".join(names)), peaks)
        for name in names:
            devices[hardware_named(name).id] = device
            devices[hardware_named(f"{vendor} {name}").id] = device
    return devices
