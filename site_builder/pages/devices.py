"""What readers call a device."""

from collections.abc import Collection
from functools import lru_cache

from site_builder.model import Hardware, Machine
from site_builder.model.hardware import is_processor
from site_builder.model.peaks import listed_name, listed_variants
from site_builder.units import counted, listed


@lru_cache(maxsize=1024)
def device_name(model: Hardware) -> str:
    """`H100 PCIe`, or `H100, variant not recorded`."""
    name = model.name.removeprefix("NVIDIA ")
    is_vague = not listed_name(model) and len(listed_variants(model)) > 1
    return f"{name}, variant not recorded" if is_vague else name


def machine_name(machine: Machine) -> str:
    """`H100 PCIe (lab-1)`, less whichever part tells nothing."""
    if not machine.hardware.known:
        return machine.label
    device = device_name(machine.hardware)
    return device if machine.label == machine.hardware.name else f"{device} ({machine.label})"


def devices_counted(models: Collection[Hardware]) -> str:
    """`2 GPUs and 1 CPU`. Empty if no device is known."""
    kinds = [_kind(model) for model in models if model.known]
    order = ("GPU", "CPU", "device")
    return listed([counted(kinds.count(kind), kind) for kind in order if kind in kinds])


def _kind(model: Hardware) -> str:
    if is_processor(model):
        return "CPU"
    return "GPU" if model.architecture or model.vendor in ("nvidia", "amd") else "device"
