"""Validates with pydantic, and words its complaints for a publisher."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from site_builder.privacy import HIDDEN, looks_secret, public_text
from site_builder.units import shortened

Model = TypeVar("Model", bound=BaseModel)
FieldPath = tuple[str | int, ...]

UNKNOWN_FIELD = "extra_forbidden"
_MOST_ITEMS_PER_LIST = 10


def field_name(path: Sequence[str | int]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return shortened("".join(steps).removeprefix("."), 200)


def quoted(value: object) -> str:
    """A value as its file shows it, short and safe to print or publish."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else f"a list of {len(value)}"
    if isinstance(value, str):
        value = public_text(value[:1000])
    return shortened(json.dumps(value, ensure_ascii=False, default=str), 90)


def complaints(error: ValidationError, value: Any) -> Iterator[tuple[FieldPath, str, str, str]]:
    """`(path in value, pydantic's type, message, remedy)`, once for each field."""
    problems = [(_path_in(value, problem), problem) for problem in error.errors(include_url=False)]
    # With a fault inside a union, its other branches complain about the whole field too.
    seen = {
        path[:length]
        for path, problem in problems
        if problem["type"] != UNKNOWN_FIELD
        for length in range(len(path))
    }
    items: dict[FieldPath, int] = {}
    for path, problem in problems:
        if path in seen:
            continue
        seen.add(path)
        if path and isinstance(path[-1], int):
            # A million bad samples are one mistake.
            items[path[:-1]] = items.get(path[:-1], 0) + 1
            if items[path[:-1]] > _MOST_ITEMS_PER_LIST:
                continue
        yield path, problem["type"], *_wording(problem, path)


def _path_in(value: Any, problem: ErrorDetails) -> FieldPath:
    """Pydantic's location, less the names it adds for the branches of a union."""
    path: list[str | int] = []
    for step in problem["loc"]:
        in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
        if in_list or (isinstance(value, dict) and step in value):
            path.append(step)
            value = value[step]
    if problem["type"] == "missing":
        path.append(problem["loc"][-1])
    return tuple(path)


def _wording(problem: ErrorDetails, path: FieldPath) -> tuple[str, str]:
    if problem["type"] == "missing":
        return "this field is missing", "Add it."
    if problem["type"] == UNKNOWN_FIELD:
        return "unknown field", "Check its spelling, or remove it."
    expected = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if problem["type"] in ("model_type", "dict_type"):
        expected = "should be an object"
    secret = any(looks_secret(str(step)) or step == "environmentVariables" for step in path)
    found = HIDDEN if secret else quoted(problem["input"])
    return f"{expected[0].lower()}{expected[1:]}; found {found}", "Correct the value."
