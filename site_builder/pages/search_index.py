"""The index that static/matching/index.js reads. What repeats is stored once and referred to."""

from collections import Counter, defaultdict

from site_builder import urls
from site_builder.analysis.across_kernels.operations import SAME, operation
from site_builder.analysis.across_kernels.overview import vendor_name
from site_builder.analysis.inventory.kernel_runs import Inventory, KernelRuns
from site_builder.model.hardware import Hardware, generation
from site_builder.model.number_types import SPELLINGS, number_types
from site_builder.model.peaks import listed_name
from site_builder.pages.numbering import Numbering
from site_builder.pages.renderer import script


def search_index(inventory: Inventory) -> bytes:
    """Kernels are in the order of the kernel list's rows.

    A line-up is a host, protocol and metric with the implementations that ran there, so that a
    search for a GPU and an implementation finds only kernels where they met.
    """
    hardware = {model.id: number for number, model in enumerate(inventory.hardware)}
    names = Numbering[str]()
    settings = Numbering[tuple[int, str, str]]()
    lineups = Numbering[tuple[int, ...]]()
    kernels = [
        (
            kernel.id,
            kernel.kernel.name,
            kernel.kernel.suite,
            kernel.kernel.detail,
            operation(kernel.kernel.name),
            *_labels(kernel),
            [
                lineups[settings[hardware[model], host, text], *[names[name] for name in own]]
                for (model, host, text), own in _lineups(kernel)
            ],
        )
        for kernel in inventory.kernels
    ]
    spanning = set(inventory.spanning_implementations)
    index = {
        "hardware": [_described(model) for model in inventory.hardware],
        "same": SAME,
        "types": SPELLINGS,
        "families": _families(inventory),
        "implementations": [
            (n, urls.html(urls.implementation(n)) if n in spanning else "") for n in names
        ],
        "settings": list(settings),
        "lineups": list(lineups),
        "kernels": kernels,
    }
    return script("receiveIndex", index)


def _described(model: Hardware) -> tuple[str, ...]:
    kind = model.architecture or "", model.family or "", model.vendor or "", generation(model)
    return model.id, model.name, *kind, listed_name(model)


def _lineups(kernel: KernelRuns) -> list[tuple[tuple[str, str, str], list[str]]]:
    found: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for setting, names in kernel.lineups.items():
        host, software = setting.host, map(" ".join, setting.host.software)
        labels = (host.own_label, *software, setting.protocol.name, setting.metric.name)
        found[host.hardware.id, host.id, ", ".join(labels)] |= names
    return sorted((setting, sorted(names)) for setting, names in found.items())


def _labels(kernel: KernelRuns) -> tuple[str, list[str]]:
    """Each distinct `n=4096` once, however many workloads hold it; and the number types."""
    pieces = sorted(kernel.workloads.label_parts())
    key = [kernel.kernel.key] if kernel.kernel.key != kernel.kernel.name else []
    stated = {setting.protocol for setting in kernel.lineups}
    fields = [pair for own in stated for pair in own.settings]
    fields += [(name, value or name) for name, _, value in (p.partition("=") for p in pieces)]
    fields += kernel.workloads.details()
    # An fp4 kernel whose output is bf16 is no bf16 kernel.
    named = number_types("name", kernel.kernel.name)
    types = set(named) or {name for field in fields for name in number_types(*field)}
    return ", ".join([*key, *pieces]), sorted(types)


def _families(inventory: Inventory) -> list[tuple[str, str]]:
    """Those that have a page of their own."""
    variants = Counter((vendor_name(m), m.family) for m in inventory.hardware if m.family)
    return [
        (name, urls.html(urls.family(vendor, name)))
        for (vendor, name), count in variants.items()
        if count > 1
    ]
