"""Number types, under the many names that tools give them."""

import re
from functools import lru_cache
from string import ascii_lowercase

# Those that vendors give a peak for, widest first.
SPELLINGS = {
    "fp64": r"(?:fp|f|float)64",
    "fp32": r"(?:fp|f|float)32",
    "tf32": r"(?:tf|tfloat|tensorfloat)32",
    "fp16": r"(?:fp|f|float)16",
    "bf16": r"(?:bf|bfloat)16",
    "fp8": r"(?:mx)?(?:fp|f|float)8|f?e4m3\w*|f?e5m2\w*",
    "fp6": r"(?:mx)?(?:fp|f|float)6|f?e2m3|f?e3m2",
    "fp4": r"(?:mx|nv)?(?:fp|f|float)4|f?e2m1",
    "int8": r"(?:u?int|[isu])8",
    "int4": r"(?:u?int|[isu])4",
}
NUMBER_TYPES = tuple(SPELLINGS)

_NAMED = re.compile("|".join(f"(?P<{name}>{words})" for name, words in SPELLINGS.items()))
# These are types only where a type is expected: a buffer can be "double", and a mask "half".
_C_NAMES = {"double": "fp64", "float": "fp32", "half": "fp16"}
_HOLDS_A_TYPE = re.compile(r"type|precision|^t\b|^template$", re.IGNORECASE)


def bits(name: str) -> int:
    """The width of one of `NUMBER_TYPES`."""
    return int(name.lstrip(ascii_lowercase))


def number_type(word: str) -> str | None:
    """`torch.bfloat16` is bf16."""
    found = number_types("type", word)
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=4096)
def number_types(field: str, text: str) -> tuple[str, ...]:
    """Those that a field's value names, such as `f16:column` or `float8_e4m3fn [4, 128]`."""
    plain = _C_NAMES if _HOLDS_A_TYPE.search(field) else {}
    found = {
        named.lastgroup if (named := _NAMED.fullmatch(word)) else plain.get(word)
        for word in re.findall(r"[a-z0-9]+", text.lower())
    }
    return tuple(name for name in NUMBER_TYPES if name in found)
