"""A Parquet file as a table of text cells."""

from pathlib import Path
from typing import Any

from site_builder import limits
from site_builder.diagnostics import refusal
from site_builder.identity import one_spelling
from site_builder.read.decode.table import Table, cell_text, too_many_cells
from site_builder.read.decode.text import too_large


def parquet_table(path: Path | str) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        with Path(path).open("rb") as file:
            about = parquet.read_metadata(file)
            _check_size(about)
            # As dictionaries, so that a long text that many rows share is held once.
            names = about.schema.to_arrow_schema().names
            data = parquet.ParquetFile(file, read_dictionary=names).read(use_threads=False)
            table = Table([one_spelling(name) for name in data.column_names], 1)
            table.cells = dict(zip(table.columns, map(_cells, data.columns), strict=True))
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise refusal(f"is not a whole Parquet file: {error}", "Copy or write it again.") from None
    table.lines.extend(range(1, data.num_rows + 1))
    return table


def _check_size(about: Any) -> None:
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    if sum(group.total_byte_size for group in groups) > limits.DOCUMENT_BYTES:
        raise too_large("one JSON document, line or table", limits.DOCUMENT_BYTES)
    values = sum(g.column(number).num_values for g in groups for number in range(g.num_columns))
    if about.num_columns > limits.COLUMNS or values > limits.CELLS:
        raise too_many_cells()


def _cells(column: Any) -> list[str]:
    import pyarrow as pa

    if pa.types.is_nested(column.type):
        return [cell_text(value) for value in column.to_pylist()]
    cells: list[str] = []
    for chunk in column.chunks:
        coded = chunk.dictionary_encode()
        texts = [one_spelling(text) for text in coded.dictionary.cast(pa.string()).to_pylist()]
        cells += ["" if code is None else texts[code] for code in coded.indices.to_pylist()]
    return cells
