"""Building blocks for the readers' pydantic models."""

import shlex
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from site_builder import limits


class OpenModel(BaseModel):
    """Another tool's object, which may hold fields we have no use for."""

    model_config = ConfigDict(strict=True, defer_build=True, allow_inf_nan=False)


class ClosedModel(OpenModel):
    """An object with a published schema, where an unknown field is worth a notice."""

    model_config = ConfigDict(extra="forbid")


def as_whole(value: object) -> object:
    """JSON does not tell 100 from 100.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _as_one_line(value: object) -> object:
    """A command may come as its words, as `sys.argv` has them."""
    return shlex.join(map(str, value)) if isinstance(value, list) else value


WHOLE = BeforeValidator(as_whole)
SAFE_INTEGER = 2**53 - 1

Positive = Annotated[float, Field(gt=0, le=limits.LARGEST_VALUE)]
NonNegative = Annotated[float, Field(ge=0, le=limits.LARGEST_VALUE)]
# A size of error, which may rightly be huge or NaN.
AnyFloat = Annotated[float, Field(allow_inf_nan=True)]
Count = Annotated[int, Field(gt=0, le=SAFE_INTEGER), WHOLE]
Index = Annotated[int, Field(ge=0, le=SAFE_INTEGER), WHOLE]
Integer = Annotated[int, Field(ge=-SAFE_INTEGER, le=SAFE_INTEGER), WHOLE]
Name = Annotated[str, Field(pattern=r"\S")]
Command = Annotated[str, BeforeValidator(_as_one_line)]
Samples = Annotated[list[Positive], Field(min_length=1)]
