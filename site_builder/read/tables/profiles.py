"""What profilers' tables share: each function is a kernel, and the file is the implementation."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

from msgspec.structs import replace

from site_builder.diagnostics import refusal
from site_builder.model import Run, facts
from site_builder.read.decode import Table
from site_builder.read.decode.column import Column
from site_builder.read.names import function_named
from site_builder.read.reading import Reading
from site_builder.read.tables.layout import FIGURE, IGNORE, PARAMETER, Layout, Series, Source
from site_builder.read.tables.rows import RowReader
from site_builder.read.tables.values import Values
from site_builder.units import quantity

_STATISTICS = {
    **dict.fromkeys(("avg", "average", "mean"), "mean"),
    **dict.fromkeys(("med", "median"), "median"),
    **dict.fromkeys(("min", "minimum"), "min"),
    **dict.fromkeys(("max", "maximum"), "max"),
    "stddev": "std",
    "duration": "time",
}
_FIGURE = re.compile(f"({'|'.join(_STATISTICS)})([num]?s(?:ec|econds?)?)?")
_ROLES = {
    **dict.fromkeys(("name", "kernelname"), "kernel"),
    **dict.fromkeys(("instances", "calls", "count"), "count"),
}
_ADDED_ROLES = {"hardware": "hardware"} | dict.fromkeys(("grid", "block", "device"), PARAMETER)


def letters(names: Iterable[str]) -> set[str]:
    """`AverageNs`, `AVERAGE_NS` and `Average (ns)` are all `averagens`."""
    return {name.replace("_", "") for name in names}


def cells_by_letters(table: Table) -> dict[str, Column]:
    return {column.replace("_", ""): cells for column, cells in table.cells.items()}


def read_profile(
    report: Table,
    reading: Reading,
    tool: str,
    stem: str,
    added: Mapping[str, Sequence[str]],
    keep: Sequence[bool] | None = None,
) -> None:
    """Reads the rows to `keep`. `added` are columns that the reader has worked out."""
    table = _table_of(report, added, keep)
    series, roles = Series(fields={"implementation": stem}), {}
    for column in table.columns:
        name = column.replace("_", "")
        roles[column] = _ROLES.get(name) or _ADDED_ROLES.get(name, FIGURE)
        if figure := _FIGURE.fullmatch(name):
            # Older reports name no unit, and are in nanoseconds.
            series.sources[_STATISTICS[figure[1]]] = Source(column, quantity(figure[2] or "ns"))
        elif roles[column] == "kernel":
            _refuse_unnamed(table, column)
    named = [column for column in roles if roles[column] == "kernel"]
    launches = set(table.keys([*named, *roles.keys() & {"grid"}]))
    if reading.rule.workload and len({launch[0] for launch in launches}) == len(launches):
        # Rivals for one workload launch different grids, so a stated workload replaces them.
        roles |= {column: IGNORE for column in ("grid", "block") if column in roles}
    layout = Layout(table, Values(table), roles=roles, series=[series])
    reading.result.understood += layout.described()
    protocol = reading.protocol(tool, "profiler")

    def adapt(run: Run) -> Run:
        function = function_named(run.kernel.name, reading)
        notes = facts({"signature": function.signature})
        return replace(
            run,
            kernel=reading.kernel(function.kernel),
            workload=reading.workload(dict(run.workload.parameters) | function.parameters),
            protocol=protocol,
            implementation=function.implementation or stem,
            details=replace(run.details, notes=notes, named_by_file=not function.implementation),
        )

    RowReader(layout, reading, adapt).read()


def _table_of(
    report: Table, added: Mapping[str, Sequence[str]], keep: Sequence[bool] | None
) -> Table:
    used = [c for c in report.columns for n in letters([c]) if n in _ROLES or _FIGURE.fullmatch(n)]
    if not letters(used).isdisjoint(("calls", "instances", "count")):
        # In a summary, a duration is that of all the launches.
        used = [column for column in used if not column.startswith("duration")]
    columns = {report.title(column): report.cells[column] for column in used} | dict(added)
    table = Table.of(columns, report.lines, report)
    if keep is not None:
        table = table.only(list(compress(range(len(keep)), keep)))
    if not table.lines:
        raise refusal("this report holds no kernels", "Profile again, or add the file to `ignore`.")
    return table


def pass_over_report(reading: Reading, what: str, remedy: str) -> None:
    """A profiler's folder holds many such. One that was named is worth a word."""
    reading.pass_over(what)
    if reading.file.explicit:
        reading.report("info", "this report holds no times of kernels, and is not read", remedy)


def _refuse_unnamed(table: Table, column: str) -> None:
    if "" in table.cells[column]:
        line = table.lines[table.cells[column].index("")]
        remedy = "Remove the row, or export the report again."
        raise refusal("the row names no kernel", remedy, line=line, field=table.title(column))


def joined(table: Table, *names: str) -> list[str]:
    """`(256, 1, 1)` from a column for each side, as Nsight Compute writes a launch's size."""
    present = [column for column in table.columns if letters([column]) <= {*names}]
    texts = {}
    for cells in set(table.keys(sorted(present))):
        sides = " ".join(cells).split()
        texts[cells] = f"({', '.join(sides)})" if len(sides) > 1 else "".join(sides)
    return [texts[cells] for cells in table.keys(sorted(present))]


def which_device(ids: Sequence[str]) -> list[str]:
    """Each row's device where several ran kernels, so that their launches are not pooled."""
    return list(ids) if len(set(ids)) > 1 else [""] * len(ids)
