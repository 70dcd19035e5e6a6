"""Asks this machine what it is."""

import json
import os
import platform
import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path

# A GPU that has fallen off the bus can hang its tools for good.
_SECONDS = 60


def output_of(*command: str | Path) -> str | None:
    """None if the program is missing or fails."""
    try:
        done = subprocess.run(
            command,
            env=os.environ | {"LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.strip()


def now() -> datetime:
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    return datetime.fromtimestamp(int(epoch[:11]), UTC) if epoch.isdecimal() else datetime.now(UTC)


def gpus() -> dict[str, str]:
    """Each model, and its driver's version."""
    return _nvidia_gpus() | _amd_gpus()


def _nvidia_gpus() -> dict[str, str]:
    text = output_of("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader")
    drivers = dict(re.findall(r"(?m)^([^,\n]+), *([0-9][^,\s]*)", text or ""))
    # A card that is cut into MIG slices runs nothing as a whole.
    found: dict[str, str] = {}
    for card in re.split(r"(?m)^GPU [0-9]+: ", (drivers and output_of("nvidia-smi", "-L")) or "")[
        1:
    ]:
        name = card.partition(" (UUID")[0]
        slices = [f"{name} MIG {size}" for size in re.findall(r"MIG +([0-9][\w.+]+) +Device", card)]
        found |= dict.fromkeys(slices or [name], drivers.get(name, ""))
    return found or drivers


def _amd_gpus() -> dict[str, str]:
    text = output_of("amd-smi", "static", "--asic", "--driver", "--json") or ""
    try:
        # Warnings about group membership come first, on the same stream.
        found = json.loads(text[min(m.start() for m in re.finditer(r"(?m)^[\[{]", text)) :])
        # ROCm 7 wraps the list.
        cards = found["gpu_data"] if isinstance(found, dict) else found
        pairs = [
            (
                str(card["asic"]["market_name"]),
                str(driver.get("version") or driver.get("driver_version", "")),
            )
            for card in cards
            for driver in [card.get("driver", {})]
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return {}
    return {name: version.removeprefix("N/A") for name, version in pairs if name != "N/A"}


def cpu() -> str | None:
    if platform.system() == "Darwin":
        return output_of("sysctl", "-n", "machdep.cpu.brand_string") or None
    # Only lscpu names Arm cores, but not every image has it.
    text, kernel_file = output_of("lscpu") or "", Path("/proc/cpuinfo")
    text += "\n" + (kernel_file.read_text("utf-8", "replace") if kernel_file.exists() else "")
    found = re.search(r"(?im)^[ \t]*model name\s*:[ \t]*(\w.*)", text)
    return found[1].strip() if found else platform.processor() or None
