"""TritonBench's CSV: the input, then a `BACKEND-METRIC` column for each pair of the two."""

import re
from collections import Counter

from site_builder.diagnostics import refusal
from site_builder.read.decode import Table
from site_builder.read.decode.column import Column
from site_builder.read.decode.numbers import looks_numeric
from site_builder.read.format import TableFormat
from site_builder.read.reading import Reading
from site_builder.read.tables.headings import Heading
from site_builder.read.tables.home_made import read_table
from site_builder.read.tables.layout import CORRECT, IGNORE, PARAMETER, Tool
from site_builder.units import quantity

# The first of these that the file has is ranked. Its latency is a median.
_RANKED = {"latency": "ms", "tflops": "TFLOPS", "gbps": "GB/s"}
_METRICS = {*_RANKED, "speedup", "accuracy"}
_FOOTERS = {"average", "hashes"}
# With --simple-output the averages have no label, and share one cell.
_AVERAGES = re.compile(r"[-+.0-9e, ]+")
_TUPLE = re.compile(r"\((.+,.+)\)")


def _fits(table: Table) -> bool:
    first, *rest = table.columns.values()
    ours = (
        first == "x_val"
        or _TUPLE.fullmatch(first)
        or "average" in table.cells[next(iter(table.cells))]
    )
    return bool(ours or table.delimiter == ";") and any(map(_is_metric, rest))


def _is_metric(title: str) -> bool:
    return "-" in title and title.rpartition("-")[2] in _METRICS


def _read(report: Table, reading: Reading) -> None:
    turns = _inputs(report)
    kept = report.only(list(turns))
    columns = kept.by_title()
    axis = next(iter(columns))
    if _is_metric(axis):
        remedy = "Put the column of inputs first, as TritonBench writes it."
        raise refusal("the first column holds figures, and not inputs", remedy, field=axis)
    sizes = _sizes(axis, columns.pop(axis))
    if any(turn > 1 for turn in turns.values()):
        sizes["input"] = [str(turn) if turn > 1 else "" for turn in turns.values()]
    backends = _by_backend(columns)
    ranked = next((m for m in _RANKED if any(m in own for own in backends.values())), None)
    if not ranked:
        raise refusal("holds no latency, tflops or gbps", "Run it with --metrics latency.")
    for backend, metrics in backends.items():
        if ranked in metrics:
            columns[f"{backend}-{ranked}"] = _figures_or_errors(metrics, ranked)
    table = Table.of(sizes | columns, kept.lines, kept)
    roles, rivals = {}, {}
    for column, title in table.columns.items():
        backend, _, metric = title.rpartition("-")
        if backend in backends and metric == ranked:
            rivals[column] = Heading(backend, backend, "median", quantity(_RANKED[ranked]), True)
        elif backend in backends and metric == "accuracy":
            roles[column] = CORRECT
        else:
            roles[column] = PARAMETER if title in sizes else IGNORE
    read_table(table, reading, Tool("tritonbench", "TritonBench", roles, rivals))


def _by_backend(columns: dict[str, Column]) -> dict[str, dict[str, Column]]:
    """Each backend's columns, by metric. One under no backend is about the input, as FLOPs are."""
    backends: dict[str, dict[str, Column]] = {}
    for title, cells in columns.items():
        backend, _, metric = title.rpartition("-")
        if backend:
            backends.setdefault(backend, {})[metric] = cells
    return backends


def _figures_or_errors(metrics: dict[str, Column], ranked: str) -> list[str]:
    """A backend's error stands in its first column, whichever that is."""
    errors = ["" if looks_numeric(cell) else cell for cell in next(iter(metrics.values()))]
    return [figure or error for figure, error in zip(metrics[ranked], errors, strict=True)]


def _inputs(report: Table) -> dict[int, int]:
    """The rows that are no footers, each with its place among the inputs of the same label.

    A label need not say all: the `x_val` of `sum` is only one of a tensor's sides.
    """
    turns = {}
    seen: Counter[str] = Counter()
    for row, (label, *figures) in enumerate(report.keys(report.columns)):
        if label in _FOOTERS or (_AVERAGES.fullmatch(label) and not any(figures)):
            # Any rows below are another execution, of the same inputs.
            seen.clear()
        else:
            seen[label] += 1
            turns[row] = seen[label]
    return turns


def _sizes(title: str, cells: Column) -> dict[str, Column]:
    """`(M, N)` over `(8, 16)` is two columns."""
    names, *rows = (m[1].split(", ") if (m := _TUPLE.fullmatch(c)) else [] for c in (title, *cells))
    if names and len(set(names)) == len(names) and all(len(row) == len(names) for row in rows):
        return {name: [row[index] for row in rows] for index, name in enumerate(names)}
    return {title: cells}


FORMAT = TableFormat(
    "tritonbench",
    lambda names, _: len(names) > 1 and any(n.rpartition("_")[2] in _METRICS for n in names[1:]),
    _read,
    guessed=True,
    fits=_fits,
)
