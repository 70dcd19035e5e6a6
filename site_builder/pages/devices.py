"""How many devices there are of each kind."""

from collections.abc import Collection

from site_builder.model import Hardware
from site_builder.model.hardware import is_processor
from site_builder.units import counted, listed


def devices_counted(models: Collection[Hardware]) -> str:
    """`2 GPUs and 1 CPU`. Empty if no device is known."""
    kinds = [_kind(model) for model in models if model.known]
    order = ("GPU", "CPU", "device")
    return listed([counted(kinds.count(kind), kind) for kind in order if kind in kinds])


def _kind(model: Hardware) -> str:
    if is_processor(model):
        return "CPU"
    is_graphics = model.vendor in ("nvidia", "amd") or "Arc" in model.name.split()
    return "GPU" if model.architecture or is_graphics else "device"
