"""A Parquet file as a table, whose cells stay numbers or codes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from site_builder import limits
from site_builder.columns import Coded
from site_builder.diagnostics import InputError, refusal
from site_builder.identity import one_spelling
from site_builder.read.decode.column import CodedColumn, Column, FloatColumn, joined
from site_builder.read.decode.table import Table, cell_text, column_name, too_many_cells
from site_builder.read.decode.text import too_large

# A plain row holds these as objects. Any other struct is flattened, as in JSON.
_OBJECTS = ("parameters", "params", "software")
_NAMELESS_INDEX = re.compile(r"__index_level_[0-9]+__")


def parquet_table(path: Path | str) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        with Path(path).open("rb") as file:
            about = parquet.read_metadata(file)
            _check_size(about)
            # As dictionaries, so that a long text that many rows share is held once.
            leaves = [about.schema.column(number) for number in range(about.num_columns)]
            texts = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
            data = parquet.ParquetFile(file, metadata=about, read_dictionary=texts).read(
                use_threads=False
            )
            data.validate()
            columns = list(_range_index(data))
            for name, column in zip(data.column_names, data.columns, strict=True):
                columns += _columns("" if _NAMELESS_INDEX.fullmatch(name) else name, column)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise refusal(f"is not a whole Parquet file: {error}", "Copy or write it again.") from None
    rows = data.num_rows
    # Arrow would keep the memory for itself.
    del data
    pa.default_memory_pool().release_unused()
    table = Table([one_spelling(title) for title, _ in columns], 1)
    table.cells = dict(zip(table.columns, (cells for _, cells in columns), strict=True))
    table.lines.frombytes(np.arange(1, rows + 1, dtype=np.int64).tobytes())
    return table


def _check_size(about: Any) -> None:
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    if sum(group.total_byte_size for group in groups) > limits.DOCUMENT_BYTES:
        raise _too_much_text()
    if about.num_rows > limits.ROWS:
        message = f"has {about.num_rows:,} rows, and the limit is {limits.ROWS:,}"
        raise refusal(message, "Record a summary of each run, or split the file.")
    # Arrow aborts the process if a column's own metadata is damaged, so only a list's is asked for.
    lists = [at for at in range(about.num_columns) if about.schema.column(at).max_repetition_level]
    values = sum(group.num_rows for group in groups) * (about.num_columns - len(lists))
    values += sum(group.column(at).num_values for group in groups for at in lists)
    if about.num_columns > limits.COLUMNS or values > limits.CELLS:
        raise too_many_cells()


def _too_much_text() -> InputError:
    return too_large("one JSON document, line or table", limits.DOCUMENT_BYTES)


def _range_index(data: Any) -> Iterator[tuple[str, Column]]:
    """pandas writes evenly spaced labels, such as sizes, as a note and not as a column."""
    match data.schema.pandas_metadata:
        case {"index_columns": [{"name": name, "start": int(start), "step": int(step)}]}:
            if name or (start, step) != (0, 1):
                yield str(name or ""), [str(start + step * row) for row in range(data.num_rows)]


def _columns(title: str, column: Any) -> Iterator[tuple[str, Column]]:
    import pyarrow as pa

    kind = column.type
    if isinstance(kind, pa.BaseExtensionType):
        storage = pa.chunked_array([chunk.storage for chunk in column.chunks], kind.storage_type)
        yield from _columns(title, storage)
    elif pa.types.is_struct(kind) and column_name(title) not in _OBJECTS:
        for field, inner in zip(kind, column.flatten(), strict=True):
            yield from _columns(f"{title}.{field.name}", inner)
    else:
        try:
            yield title, _nested(column) if pa.types.is_nested(kind) else _flat(column)
        except (pa.ArrowException, ValueError, OverflowError, KeyError):
            remedy = "Drop that column, or write it as numbers or text."
            raise refusal(
                f"its values, of type {kind}, cannot be read", remedy, field=title
            ) from None


def _flat(column: Any) -> Column:
    import pyarrow as pa

    if pa.types.is_null(column.type) or not len(column):
        return [""] * len(column)
    if pa.types.is_float64(column.type) and not column.null_count:
        return FloatColumn(np.array(column.to_numpy()))
    chunks = [_coded(chunk) for chunk in column.chunks if len(chunk)]
    return joined(chunks) if len(chunks) > 1 else chunks[0]


def _coded(chunk: Any) -> Column:
    import pyarrow as pa

    encoded = chunk.dictionary_encode()
    texts = [one_spelling(text or "") for text in _texts(encoded.dictionary)]
    codes = encoded.indices
    if codes.null_count:
        codes = codes.cast("int64").fill_null(len(texts))
        texts.append("")
    cells = Coded(codes.to_numpy(), texts)
    if pa.types.is_dictionary(chunk.type) and len(texts) > 1:
        # The file's own dictionary may hold values that no row has.
        cells = cells[:]
    return CodedColumn(cells if len(set(texts)) == len(texts) else cells.map(str))


def _texts(values: Any) -> list[str | None]:
    import pyarrow as pa

    kind = values.type
    if pa.types.is_duration(kind):
        return [f"{count} {kind.unit}" for count in values.cast(pa.int64()).to_pylist()]
    if "binary" in str(kind):
        return [_plain(value) for value in values.to_pylist()]
    if pa.types.is_timestamp(kind) and kind.tz:
        universal = values.cast(pa.timestamp(kind.unit)).cast(pa.string())
        return [f"{text}Z" for text in universal.to_pylist()]
    return list(values.cast(pa.string()).to_pylist())


def _nested(column: Any) -> list[str]:
    if "duration[" in str(column.type):
        raise ValueError("a list of numbers has no place for their unit")
    cells, size = [], 0
    for value in column:
        cells.append(cell_text(_plain(value.as_py(maps_as_pydicts="strict"))))
        if (size := size + len(cells[-1])) > limits.DOCUMENT_BYTES:
            raise _too_much_text()
    return cells


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, dict):
        return {str(_plain(key)): _plain(item) for key, item in value.items() if item is not None}
    return list(map(_plain, value)) if isinstance(value, list) else value
