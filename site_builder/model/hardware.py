"""Device models: one id for every spelling of a model, and a different one for each variant."""

import re
from functools import lru_cache

from msgspec import Struct

from site_builder.identity import page_id


class Hardware(Struct, frozen=True, cache_hash=True, gc=False):
    id: str
    name: str
    vendor: str | None = None
    family: str | None = None
    architecture: str | None = None

    @property
    def known(self) -> bool:
        return self.id != UNKNOWN_HARDWARE.id


UNKNOWN_HARDWARE = Hardware("unknown", "Unknown hardware")

VENDOR_NAMES = {
    "nvidia": "NVIDIA",
    "amd": "AMD",
    "intel": "Intel",
    "apple": "Apple",
    "mthreads": "Moore Threads",
}
_VENDOR_WORDS = {
    "nvidia": {"nvidia", "tesla", "quadro", "geforce", "rtx", "gtx"},
    "amd": {"amd", "instinct", "radeon", "epyc", "ryzen"},
    "intel": {"intel", "xeon"},
    "apple": {"apple"},
    "mthreads": {"mtt"},
}
# Brand words that one tool prints and another leaves out.
_OPTIONAL_WORDS = {"nvidia", "amd", "intel", "tesla", "geforce", "instinct", "processor"}

_ARCHITECTURES = {
    family: architecture
    for architecture, families in {
        "sm_60": "P100,GP100",
        "sm_70": "V100,GV100",
        "sm_75": "T4",
        "sm_80": "A100,A800,A30",
        "sm_86": "A10,A10G,A40,RTX 3080,RTX 3090,RTX A6000",
        "sm_89": "L4,L20,L40,L40S,RTX 4080,RTX 4090",
        "sm_90": "H100,H200,H800,H20,GH200",
        "sm_100": "B200,GB200",
        "sm_120": "RTX 5080,RTX 5090",
        "gfx90a": "MI210,MI250,MI250X",
        "gfx942": "MI300A,MI300X,MI325X",
        "gfx950": "MI350X,MI355X",
    }.items()
    for family in families.split(",")
}
_FAMILY = re.compile(
    r"\b(?:[RG]TX [A-Z]?\d{3,4}|EPYC|XEON|RYZEN|CORE(?= I\d| ULTRA)|[A-Z]{1,2}\d{1,4}[A-Z]?)\b"
)


@lru_cache(maxsize=1024)
def hardware_named(
    name: str | None, vendor: str | None = None, architecture: str | None = None
) -> Hardware:
    name = " ".join(re.sub(r"\((?:R|TM)\)|[®™]", "", name or "", flags=re.I).split())
    if name.lower() in ("", "unknown") or re.fullmatch(r"(?:cuda|gpu):\d+", name):
        return UNKNOWN_HARDWARE
    words = re.findall(r"[^\s_/,-]+", re.sub(r"(?<=\d) (?=gb\b)", "", name.casefold()))
    model = _FAMILY.search(name.upper().replace("_", " "))
    family = _family_name(model[0]) if model else name
    named_vendor = next((v for v, hints in _VENDOR_WORDS.items() if hints & {*words}), None)
    vendor = named_vendor or vendor
    usual = _ARCHITECTURES.get(family)
    if usual and vendor in (None, maker := "nvidia" if usual.startswith("sm") else "amd"):
        vendor = maker
    else:
        usual = None
    identity = [vendor or "", *(word for word in words if word not in _OPTIONAL_WORDS)]
    stated = None if architecture == "unknown" else architecture
    return Hardware(page_id(" ".join(identity), identity), name, vendor, family, stated or usual)


def _family_name(model: str) -> str:
    return model.title() if model in ("XEON", "RYZEN", "CORE") else model
