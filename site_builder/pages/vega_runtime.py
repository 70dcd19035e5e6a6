"""The Vega script, and the charts' specs. Making them takes seconds, so both are cached."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from site_builder.diagnostics import refusal

# In a process of its own, because vl-convert starts threads and keeps a JavaScript engine's memory.
_RUN = (
    "import sys, vl_convert; spec = sys.stdin.buffer.read().decode(); sys.stdout.buffer.write({})"
)
_BUNDLE = "vl_convert.javascript_bundle().encode()"
_PICTURES = {
    "svg": "vl_convert.vegalite_to_svg(spec).encode()",
    "png": "vl_convert.vegalite_to_png(spec, ppi=216)",
}
_NOTICE = b"/*! Vega, Vega-Lite and Vega-Embed, BSD-3-Clause, https://github.com/vega */\n"


def vega_runtime() -> bytes:
    return _NOTICE + _cached(f"vega-{version('vl-convert-python')}.js", _bundle)


def encoded_specs() -> bytes:
    source = hashlib.sha256(Path(__file__).with_name("chart_specs.py").read_bytes()).hexdigest()
    return _cached(f"specs-{version('altair')}-{source[:16]}.json", _specs)


def picture_of(spec: str, kind: str) -> bytes:
    """A Vega-Lite chart as `svg` or `png`."""
    return _converted(_PICTURES[kind], spec, "draw the chart", "Draw it")


@cache
def _cached(name: str, make: Callable[[], bytes]) -> bytes:
    path = user_cache_path("site-build") / name
    with suppress(OSError):
        return path.read_bytes()
    content, partial = make(), path.with_suffix(f".{os.getpid()}")
    # Without a cache, the next build is only slower.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        partial.replace(path)
    return content


def _specs() -> bytes:
    from site_builder.pages.chart_specs import chart_specs

    return msgspec.json.encode(chart_specs())


def _bundle() -> bytes:
    cache = user_cache_path("site-build")
    once = f" The script is then kept in {cache}, and later builds only read it."
    return _converted(_BUNDLE, "", "make the chart script", "Build once", once)


def _converted(call: str, given: str, task: str, again: str, afterwards: str = "") -> bytes:
    """`task`, `again` and `afterwards` word the error and its remedy."""
    command = [sys.executable, "-P", "-c", _RUN.format(call)]
    made = subprocess.run(command, input=given.encode(), capture_output=True, check=False)
    if not (status := made.returncode):
        return made.stdout
    start = f"vl-convert could not {task}"
    last_line = made.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if "ModuleNotFoundError" not in last_line and (limit := _memory_limit()):
        message = f"{start}: its JavaScript engine reserves more memory than `{limit}` allows"
        raise refusal(message, f"{again} without that limit.{afterwards}")
    if status < 0:
        message = f"{start}: it was stopped by signal {-status}, perhaps for want of memory"
        raise refusal(message, f"{again} with more memory free.{afterwards}")
    raise refusal(f"{start}: {last_line}", "Reinstall vl-convert-python.")


def _memory_limit() -> str | None:
    """The engine asks for tens of gigabytes of addresses, though it uses few of them."""
    if sys.platform == "win32":
        return None
    import resource

    for flag, kind in (("v", resource.RLIMIT_AS), ("d", resource.RLIMIT_DATA)):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            return f"ulimit -{flag} {limit // 1024}"
    return None
