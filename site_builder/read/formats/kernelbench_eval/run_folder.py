"""What an evaluation leaves to its rule, its `generation_config.yaml` and its path."""

import re
from typing import Any, NamedTuple

from site_builder.diagnostics import Diagnostic, InputError
from site_builder.model import Protocol
from site_builder.read.decode import Record
from site_builder.read.decode.text import open_lines
from site_builder.read.decode.yaml_records import yaml_records
from site_builder.read.reading import Reading
from site_builder.read.suites import kernelbench_protocol

_LEVEL = re.compile(r"[_ -]?level[_ -]?([0-9]{1,4})", re.IGNORECASE)
_SHORT_LEVEL = re.compile(r"(?:^|[_ .-])(?:l|lvl?)([1-4])(?![^_ .-])", re.IGNORECASE)
_SETTINGS = {"dataset_src", "model_name", "server_type", "precision"}


class Evaluation(NamedTuple):
    level: int
    model: str
    protocol: Protocol
    notes: dict[str, object]


def is_companion(record: object) -> bool:
    """Whether this is one of the other files that upstream leaves in a run's folder."""
    if not isinstance(record, dict):
        return False
    is_settings = {"run_name", "level"} <= record.keys() and not _SETTINGS.isdisjoint(record)
    has_averages = "metadata" in record and isinstance(record.get("averages"), dict)
    return is_settings or (has_averages and "pass@" in str(record))


def evaluation_of(reading: Reading, devices: set[str]) -> Evaluation:
    file, rule = reading.file, reading.rule
    in_run_folder = file.stem.lower() == "eval_results"
    settings = _settings(reading) if in_run_folder else {}
    name = file.folder_label if in_run_folder else file.stem
    name = name or str(settings.get("run_name") or "")
    level = _whole(settings.get("level"))
    if spelled_out := _LEVEL.findall(f"{file.folder.name}/{file.published}"):
        level = int(spelled_out[-1]) if level is None else level
    elif (short := _short_level(f"{file.folder.name} {file.stem}", devices)) is not None:
        level = short if level is None else level
        if rule.level is None and level == short:
            name = _SHORT_LEVEL.sub("", name)
    precision = rule.precision or str(settings.get("precision") or "")
    return Evaluation(
        _settled_level(level, reading),
        rule.implementation or _LEVEL.sub("", name).strip("_- ") or "generated kernel",
        kernelbench_protocol(rule.timer, precision),
        {key: settings.get(key) for key in ("model_name", "backend", "temperature")},
    )


def _settled_level(found: int | None, reading: Reading) -> int:
    ruled = reading.rule.level
    if ruled is not None:
        if found not in (None, ruled):
            message = f"its rule says level {ruled}, but its folder or name says level {found}"
            remedy = "The rule is followed. If it is wrong, remove its `level`."
            reading.report("info", message, remedy)
        return ruled
    if found is None:
        message = "neither the file nor its path gives the KernelBench level"
        remedy = "Put the level in its name, as in model_level2.json, or complete this rule:"
        rule = reading.rule_to_paste({}) + "\n# level = the number that you gave KernelBench"
        raise InputError(Diagnostic("error", message, remedy, rule=rule))
    return found


def _short_level(path: str, devices: set[str]) -> int | None:
    """The 2 of `model_l2`, unless the path is ambiguous or may be naming an NVIDIA L2 or L4."""
    words = {word for device in devices for word in re.findall(r"[a-z0-9]+", device.lower())}
    levels = {int(digit) for digit in _SHORT_LEVEL.findall(path) if f"l{digit}" not in words}
    return levels.pop() if len(levels) == 1 else None


def _settings(reading: Reading) -> dict[str, Any]:
    """Empty if the file is missing or faulty. Its own reading reports a fault."""
    if not (path := reading.side_file("generation_config.yaml")):
        return {}
    with open_lines(path) as lines:
        first = next(iter(yaml_records(lines.rest())), None)
    return first.value if isinstance(first, Record) and isinstance(first.value, dict) else {}


def _whole(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"[0-9]{1,4}", str(value)) else None
