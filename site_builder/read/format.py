"""What a format provides."""

from collections.abc import Callable
from typing import Any, NamedTuple

from site_builder.read.decode import Records, Table
from site_builder.read.decode.table import HeaderTest
from site_builder.read.reading import FileResult, Reading

OR_IGNORE = (
    "See docs/formats.md for what can be read. "
    "If it holds no results, add it to `ignore` in site.toml."
)


class RecordFormat(NamedTuple):
    """JSON, JSON Lines or YAML. `recognises` is shown each of a file's first objects."""

    name: str
    recognises: Callable[[dict[str, Any]], bool]
    read: Callable[[Records, Reading], None]
    # Completes what one file leaves to another. Given every file's result, it returns them all,
    # with copies in place of those it changes: a preview keeps the originals.
    join: Callable[[list[FileResult]], list[FileResult]] | None = None


class TableFormat(NamedTuple):
    name: str
    recognises: HeaderTest
    read: Callable[[Table, Reading], None]
    # Has no signature, so it is tried last, and only on a file that claims to be a table.
    guessed: bool = False
    # The tool gives several columns one name, which in any other table is an error.
    repeats_names: bool = False
    # A closer look, where the header's names are not enough. A rule's `format` overrides it.
    fits: Callable[[Table], bool] = lambda _: True
