"""Nsight Compute CSV: the details page, its per-kernel summary, and the raw page."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from site_builder.diagnostics import refusal
from site_builder.model import Details, Measurement, Metric, Run, Utilisation, facts
from site_builder.read.decode import Place, Row, Table
from site_builder.read.decode.numbers import Numbers
from site_builder.read.decode.table import column_name
from site_builder.read.fields import Count, Name, OpenModel, Positive
from site_builder.read.format import TableFormat
from site_builder.read.names import function_named
from site_builder.read.reading import Reading
from site_builder.units import NANOSECONDS_PER, scaled, time_unit
from site_builder.validation import quoted

_DURATIONS = ("Duration", "gpu__time_duration.sum", "gpu__time_active.avg")
_LAUNCH_SIZES = {"grid_size": "launch_grid_size", "block_size": "launch_block_size"}
# Shares of the device's peaks, by their names on the details page and on the raw page.
_SHARES = {
    "memory": ("dram_throughput", "gpu_dram_throughput_avg_pct_of_peak_sustained_elapsed"),
    "compute": ("compute_sm_throughput", "sm_throughput_avg_pct_of_peak_sustained_elapsed"),
}
_NOTES = "Timed under the profiler, which by default locks clocks and flushes caches."


class _Launch(OpenModel):
    kernel_name: Name
    metric_value: Positive


class _Summary(OpenModel):
    kernel_name: Name
    invocations: Count
    minimum: Positive
    maximum: Positive
    average: Positive


class _Timed(NamedTuple):
    cells: dict[str, str]
    # The column that holds the time of a single launch.
    column: str
    place: Place


def _recognises(names: Sequence[str], _: Sequence[str]) -> bool:
    raw_page = "process_id" in names and "kernel_name" in names
    return raw_page or {"kernel_name", "metric_name", "metric_unit"} <= {*names}


def _read(table: Table, reading: Reading) -> None:
    # Nsight groups thousands with commas; a spreadsheet that saved semicolons may not.
    decimal = reading.rule.decimal or ("." if table.delimiter == "," else None)
    numbers = Numbers(table, decimal, ("metric_value", "minimum", "maximum", "average"))
    timed = list(_details_page(table) if "metric_name" in table.columns else _raw_page(table))
    if not timed:
        raise refusal(
            "this Nsight Compute report holds no kernel durations",
            "Profile again with --metrics gpu__time_duration.sum, or add the file to `ignore`.",
        )
    reading.pass_over("Nsight Compute rows that are not times", len(table.lines) - len(timed))
    grids = defaultdict(set)
    for cells, _, _ in timed:
        grids[cells.get("kernel_name")].add(cells.get("grid_size"))
    samples: dict[Run, list[float]] = defaultdict(list)
    launches: dict[Run, list[dict[str, str]]] = defaultdict(list)
    for cells, column, place in timed:
        with reading.item(place):
            factor = _nanoseconds_per(cells)
            sources = {name: name for name in _Summary.model_fields} | {"metric_value": column}
            values = {k: numbers.number(c, cells[c]) for k, c in sources.items() if c in cells}
            values["kernel_name"] = cells.get("kernel_name", "")
            model = _Summary if "average" in table.columns else _Launch
            line = reading.validate(model, values, place)
            run = _blank_run(cells, len(grids[cells.get("kernel_name")]) > 1, reading)
            if isinstance(line, _Launch):
                samples[run].append(scaled(line.metric_value, factor))
                launches[run].append(cells)
            elif isinstance(line, _Summary):
                low, mean, high = (
                    scaled(x, factor) for x in (line.minimum, line.average, line.maximum)
                )
                figures = Measurement(mean, line.invocations, mean, None, low, high)
                run = _with_shares(run, [cells], numbers, column="average")
                reading.add(replace(run, metric=Metric(statistic="mean"), measurement=figures))
    for run, times in samples.items():
        with reading.item(table.header):
            run = _with_shares(run, launches[run], numbers, column="metric_value")
            reading.add(replace(run, measurement=Measurement(samples=array("d", times))))


def _with_shares(run: Run, launches: list[dict[str, str]], numbers: Numbers, column: str) -> Run:
    """Adds the median of each throughput percentage that the launches give."""
    shares = {}
    for share, names in _SHARES.items():
        texts = (cells[name] for cells in launches for name in names if name in cells)
        percents = [p for text in texts if isinstance(p := numbers.number(column, text), float)]
        if percents and 0 <= median(percents) <= 100:
            shares[share] = round(median(percents) / 100, 6)
    utilisation = Utilisation(shares.get("memory"), shares.get("compute"))
    return replace(run, details=replace(run.details, utilisation=utilisation)) if shares else run


def _details_page(table: Table) -> Iterator[_Timed]:
    """One row for each launch: that of its best measure of time."""
    launches: dict[tuple[str | None, ...], dict[str, list[Row]]] = defaultdict(dict)
    for row in table.rows:
        keys = ("id", "process_id", "kernel_name", "grid_size", "block_size", "device")
        metrics = launches[tuple(map(row.cells.get, keys))]
        metrics.setdefault(column_name(row.cells.get("metric_name", "")), []).append(row)
    for metrics in launches.values():
        # Old reports give the launch's size as metrics, not as columns.
        sizes = {
            size: rows[0].cells.get("metric_value", "")
            for size, alias in _LAUNCH_SIZES.items()
            if (rows := metrics.get(size) or metrics.get(alias))
        }
        percents = {
            name: row.cells.get("metric_value") or row.cells.get("average", "")
            for names in _SHARES.values()
            for name in names
            for row in metrics.get(name, ())
            if row.cells.get("metric_unit") == "%"
        }
        times = next(filter(None, (metrics.get(column_name(name)) for name in _DURATIONS)), [])
        yield from (
            _Timed(sizes | percents | cells, "metric_value", place) for cells, place in times
        )


def _raw_page(table: Table) -> Iterator[_Timed]:
    """A column for each metric, with the units in the first row."""
    column = next((c for c in map(column_name, _DURATIONS) if c in table.columns), None)
    rows = table.rows
    if column and (units := next(rows, None)):
        unit = {"metric_unit": units.cells.get(column, "")}
        yield from (_Timed(cells | unit, column, place) for cells, place in rows)


def _nanoseconds_per(cells: dict[str, str]) -> float:
    if unit := time_unit(cells.get("metric_unit", "")):
        return NANOSECONDS_PER[unit]
    message = f"should be a unit of time; found {quoted(cells.get('metric_unit', ''))}"
    raise refusal(message, "Export the report again.", field="Metric Unit")


def _blank_run(cells: dict[str, str], several_grids: bool, reading: Reading) -> Run:
    function = function_named(cells["kernel_name"], reading)
    stated = function.implementation
    launch = {"grid": cells.get("grid_size"), "block": cells.get("block_size")}
    # Rivals for one workload launch different grids, so a stated workload replaces them.
    parameters = {} if reading.rule.workload and not several_grids else launch
    device = cells.get("device_attribute_display_name") or cells.get("device_name")
    device = device or re.sub(r"^\d+$| ?\(\d+\)$", "", cells.get("device", ""))
    machine = cells.get("host_name")
    capability = cells.get("cc", "").replace(",", ".")
    host = reading.host(
        device,
        label=None if machine in ("127.0.0.1", "localhost") else machine,
        details=facts({"compute capability": capability}),
    )
    return Run(
        kernel=reading.kernel(function.kernel),
        workload=reading.workload({k: v for k, v in parameters.items() if v} | function.parameters),
        # Unnamed devices of different generations are certainly not one device.
        host=host if host.hardware.known else replace(host, digest=capability),
        protocol=reading.protocol("Nsight Compute", "profiler", notes=_NOTES),
        metric=Metric(),
        implementation=stated or reading.file.stem,
        origin=reading.origin,
        details=Details(notes=facts({"signature": function.signature}), named_by_file=not stated),
    )


FORMAT = TableFormat("nsight-compute", _recognises, _read)
