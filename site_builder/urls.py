"""Every address on the site, relative to its root. These are a promise to readers.

The files of one page share a stem, and no stem holds a dot: `kernels/x.html`, `kernels/x.2.html`
and `kernels/x.json` all come from `kernels/x`.
"""

import hashlib
from collections.abc import Callable, Iterable
from functools import lru_cache
from urllib.parse import urlencode

from site_builder.identity import page_id, slug

# A file's path to its content.
Files = dict[str, bytes]
# How to make the files of each page, by its stem, or of a lone file, by its path.
Jobs = dict[str, Callable[[], Files]]

HOME = "index"
METHODS = "methods"
LEFT_OUT = "left-out"
NOT_FOUND = "404"
SITEMAP = "sitemap"
RUNS = "runs"
CHANGES = "changes"
LEADERBOARD = "leaderboard"
HEAD_TO_HEAD = "head-to-head"
KERNELS = "kernels/index"
HARDWARE = "hardware/index"
GRID = "hardware/grid"
IMPLEMENTATIONS = "implementations/index"


def kernel(kernel_id: str) -> str:
    return f"kernels/{kernel_id}"


def shard_index(stem: str) -> str:
    return f"{stem}.shards.js"


def shard(stem: str, digest: str) -> str:
    return f"{stem}.shard.{digest}.js"


def shape(parameters: Iterable[tuple[str, object]], host_id: str) -> str:
    """What follows a kernel's address, to open it on one shape."""
    pairs = [_in_query(name, str(value), isinstance(value, bool)) for name, value in parameters]
    return f"?{''.join(pairs)}host={host_id}#shape"


@lru_cache(maxsize=4096)
def _in_query(name: str, value: str, is_flag: bool) -> str:
    return f"{urlencode({parameter(name): value.lower() if is_flag else value})}&"


def parameter(name: str) -> str:
    """Its key in the address of a kernel's page, which has other keys too."""
    taken = (
        "metric",
        "rows",
        "row",
        "table",
        "hardware",
        "host",
        "setting",
        "gpu",
        "q",
        "change",
        "sittings",
        "map",
        "type",
    )
    return f"parameter.{name}" if name in taken else name


def code(source_id: str) -> str:
    return f"code/{source_id}"


def hardware(hardware_id: str) -> str:
    return f"hardware/{hardware_id}"


def family(vendor: str, name: str) -> str:
    return f"hardware/family-{page_id(name, vendor, name)}"


@lru_cache(maxsize=16384)
def implementation(name: str) -> str:
    return f"implementations/{page_id(name, name)}"


def prose_page(name: str) -> str:
    """`about` keeps its name; a name that could collide with another gets a mark."""
    reserved = name in ("con", "prn", "aux", "nul")
    return f"pages/{name if name == slug(name) and not reserved else page_id(name, name)}"


def schema(name: str) -> str:
    return f"schemas/{name}.schema.json"


def html(stem: str, number: int = 1) -> str:
    return f"{stem}.html" if number == 1 else f"{stem}.{number}.html"


def versioned(path: str, content: bytes) -> str:
    """An address that changes with its content, so that no cache serves an old copy."""
    stem, _, suffix = path.rpartition(".")
    return f"{stem}.{digest_of(content)}.{suffix}"


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


def stem_of(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    return folder + slash + name.partition(".")[0]


def root_from(path: str) -> str:
    return "../" * path.count("/")


def sibling(path: str) -> str:
    """The link to `path` from a page in the same folder."""
    return path.rpartition("/")[2]
