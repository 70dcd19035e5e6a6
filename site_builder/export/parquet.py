"""A kernel's table of workloads as Parquet, for a site that would be too large with it as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from site_builder.export.sweeps import Block, Sweeps
from site_builder.export.workloads import COLUMNS
from site_builder.published.workloads import WorkloadTable

_TEXT = pa.dictionary(pa.int32(), pa.string())
_LARGEST_INTEGER = 2**53


def parquet_file(sweeps: Sweeps) -> bytes:
    """The JSON's columns, and `hardware`. What else the JSON has is in the file's metadata."""
    table = sweeps.table
    names = [f"parameter.{n}" if n in (*COLUMNS, "hardware") else n for n in table.parameters]
    types = [_type_of(name, sweeps) for name in table.parameters]
    types += [{"value": pa.float64(), "setting": pa.int32()}.get(name, _TEXT) for name in COLUMNS]
    fields = list(zip([*names, *COLUMNS, "hardware"], [*types, _TEXT], strict=True))
    rest = msgspec.structs.replace(table, columns=[name for name, _ in fields])
    schema = pa.schema(fields, metadata={"site-build": msgspec.json.encode(rest)})
    file = pa.BufferOutputStream()
    with pq.ParquetWriter(
        file,
        schema,
        compression="zstd",
        use_dictionary=[name for name in schema.names if name != "value"],
    ) as writer:
        for block in sweeps.blocks:
            writer.write_batch(pa.record_batch(list(_columns(block, table, schema)), schema))
    content: bytes = file.getvalue().to_pybytes()
    return content


def _type_of(name: str, sweeps: Sweeps) -> Any:
    """A parameter whose values are of several types is text."""
    table = sweeps.table
    if name in table.sizes:
        lines = (np.nan_to_num(block.sizes[table.sizes.index(name)]) for block in sweeps.blocks)
        is_whole = all(
            ((line == line.round()) & (line <= _LARGEST_INTEGER)).all() for line in lines
        )
        return pa.int64() if is_whole else pa.float64()
    at = table.parameters.index(name)
    values = [case.data.parameters[at] for block in sweeps.blocks for case in block.cases]
    types = set(map(type, values)) - {type(None)}
    if types == {bool}:
        return pa.bool_()
    if types <= {int, float} and all(abs(float(v or 0)) <= _LARGEST_INTEGER for v in set(values)):
        return pa.float64() if float in types else pa.int64()
    return _TEXT


def _columns(block: Block, table: WorkloadTable, schema: Any) -> Iterator[Any]:
    """In the order of the block's figures: each row of each case, once for each workload."""
    cases = [case.data for case in block.cases]
    workloads = np.array([case.workloads for case in cases])
    case_of_source = np.repeat(np.arange(len(cases)), [len(case.rows) for case in cases])
    repeats = workloads[case_of_source]
    source = np.repeat(np.arange(len(repeats)), repeats)
    case = case_of_source[source]
    member = np.arange(len(source)) - (np.cumsum(repeats) - repeats)[source]
    workload = (np.cumsum(workloads) - workloads)[case] + member

    types = iter(schema.types)
    for at, name in enumerate(table.parameters):
        if name in table.sizes:
            sizes = block.sizes[table.sizes.index(name), workload]
            yield pa.array(sizes, from_pandas=True).cast(next(types))
        else:
            yield _array([own.parameters[at] for own in cases], next(types)).take(case)
    sources = zip(*(row for own in cases for row in own.rows), strict=True)
    cells = dict(zip(COLUMNS, sources, strict=True))
    cells["hardware"] = tuple(table.settings[number].hardware_name for number in cells["setting"])
    for (name, values), kind in zip(cells.items(), types, strict=True):
        if name == "value":
            yield pa.array(block.figures()[0], from_pandas=True)
        else:
            yield _array(values, kind).take(source)


def _array(values: Sequence[object], kind: Any) -> Any:
    if kind == _TEXT:
        values = [value if value is None else str(value) for value in values]
    return pa.array(values, kind)
