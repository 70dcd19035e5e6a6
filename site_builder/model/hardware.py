"""Device models: one id for every spelling of a model, and a different one for each variant."""

import re
from functools import lru_cache

from msgspec import Struct

from site_builder.identity import page_id, slug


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

_GENERATIONS = {
    "Volta": "sm_70",
    "Turing": "sm_75",
    "Ampere": "sm_80 sm_86",
    "Ada Lovelace": "sm_89",
    "Hopper": "sm_90",
    "Blackwell": "sm_100 sm_103 sm_120 sm_121",
    "CDNA 2": "gfx90a",
    "CDNA 3": "gfx942",
    "CDNA 4": "gfx950",
}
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
# Their model numbers may be those of an unrelated card, as in Iluvatar BI-V100 and Cortex-M4.
_OTHER_MAKERS = {
    *("cortex", "neoverse", "mali", "adreno", "snapdragon", "exynos", "tenstorrent", "ascend"),
    *("iluvatar", "metax", "hygon", "enflame", "kunlun", "kunlunxin", "biren", "cambricon"),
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
        "sm_89": "L4,L20,L40,L40S,RTX 4080,RTX 4090,RTX 6000 Ada",
        "sm_90": "H100,H200,H800,H20,GH200",
        "sm_100": "B200,GB200",
        "sm_103": "B300,GB300",
        "sm_120": "RTX 5070,RTX 5080,RTX 5090,RTX PRO 6000",
        "sm_121": "GB10",
        "gfx90a": "MI210,MI250,MI250X",
        "gfx942": "MI300A,MI300X,MI325X",
        "gfx950": "MI350P,MI350X,MI355X",
    }.items()
    for family in families.split(",")
}
_MODEL = re.compile(r"\b(?:[RG]TX (?:PRO |[A-Z])?\d{3,4}|[A-Z]{1,2}\d{1,4}[A-Z]?)\b")
_PROCESSOR_BRAND = re.compile(r"\b(?:EPYC|XEON|RYZEN|CORE(?= I\d| ULTRA))\b")
# The letters of NVIDIA's models, which other vendors use too.
_SHARED_LETTERS = re.compile(r"(?:[ABHKLMPTV]|G[BHPV])\d")
# ROCm's name for the architecture and its features, which some tools put after the model's.
_TARGET = re.compile(r"(.+) \(?(gfx[0-9a-f]+)(?::[a-z]+[-+])*\)?")


@lru_cache(maxsize=1024)
def hardware_named(
    name: str | None, vendor: str | None = None, architecture: str | None = None
) -> Hardware:
    name = " ".join(re.sub(r"\((?:R|TM)\)|[®™]", "", name or "", flags=re.I).split())
    if name.lower() in ("", "unknown") or re.fullmatch(r"(?:cuda|gpu):\d+", name):
        return UNKNOWN_HARDWARE
    if target := _TARGET.fullmatch(name):
        model, architecture = target.groups()
        # Unless the model implies it, it stays: nothing else tells "AMD Radeon Graphics" apart.
        if _ARCHITECTURES.get(_family(model, _words(model), vendor)) == architecture:
            name = model
    words = _words(name)
    named_vendor = next((v for v, hints in _VENDOR_WORDS.items() if hints & {*words}), None)
    vendor = named_vendor or vendor
    foreign = not vendor and _OTHER_MAKERS & {*words}
    family = name if foreign else _family(name, words, vendor)
    usual = _ARCHITECTURES.get(family)
    if usual and vendor in (None, maker := "nvidia" if usual.startswith("sm") else "amd"):
        vendor = maker
    else:
        usual = None
    identity = [vendor or "", *(word for word in words if word not in _OPTIONAL_WORDS)]
    stated = None if architecture == "unknown" else architecture
    return Hardware(page_id(" ".join(identity), identity), name, vendor, family, stated or usual)


def model_words(name: str) -> set[str]:
    """Those of a name's words that tell one model from another."""
    return {*_words(name)} - _OPTIONAL_WORDS


def _words(name: str) -> list[str]:
    return re.findall(r"[^\s_/,-]+", re.sub(r"(?<=\d) (?=gb\b)", "", name.casefold()))


def _family(name: str, words: list[str], vendor: str | None) -> str:
    """What a device's variants share. It spans neither vendors nor architectures of GPU."""
    upper = name.upper().replace("_", " ")
    if brand := _PROCESSOR_BRAND.search(upper):
        return brand[0] if brand[0] == "EPYC" else brand[0].title()
    if not (found := _MODEL.search(upper)):
        return name
    model = found[0]
    if "arc" in words:
        return f"Arc {model}"
    if vendor and vendor != "nvidia" and _SHARED_LETTERS.match(model):
        return f"{VENDOR_NAMES.get(vendor, vendor)} {model}"
    # NVIDIA reuses its workstation numbers: a Quadro RTX 6000 is no RTX 6000 Ada.
    generation = next((word for word in words if word in ("ada", "blackwell")), "")
    return (
        f"{model} {generation.title()}"
        if generation and re.fullmatch(r"RTX \d[05]00", model)
        else model
    )


def is_processor(model: Hardware) -> bool:
    return bool(_PROCESSOR_BRAND.search(model.name.upper()))


def generation(model: Hardware) -> str:
    """What people call its architecture, such as Hopper."""
    found = (name for name, own in _GENERATIONS.items() if model.architecture in own.split())
    return next(found, "")


def names_hardware(typed: str, hardware_id: str, name: str) -> bool:
    """Whether what a person typed is a model's id, or some of the words of its name."""
    words = set(slug(typed).split("-")) - {""}
    return typed == hardware_id or words <= set(slug(name).split("-"))
