"""Liger-Kernel's benchmark CSV: quantiles of speed and memory."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Json

from site_builder.diagnostics import refusal
from site_builder.model import Details, Measurement, Metric, Run, facts
from site_builder.read.decode import Row, Table
from site_builder.read.decode.dates import evident_order, moment
from site_builder.read.decode.numbers import MISSING, Numbers
from site_builder.read.fields import Name, NonNegative, OpenModel
from site_builder.read.format import TableFormat
from site_builder.read.reading import Reading
from site_builder.units import quantity, scaled
from site_builder.validation import quoted

_QUANTILES = {20: "y_value_20", 50: "y_value_50", 80: "y_value_80"}
_REFERENCE_PROVIDERS = ("huggingface", "torch")


class _Row(OpenModel):
    kernel_name: Name
    kernel_provider: Name
    kernel_operation_mode: str | None = None
    metric_unit: Name
    x_name: Name
    x_value: Name
    y_value_20: NonNegative | None = None
    y_value_50: NonNegative | None = None
    y_value_80: NonNegative | None = None
    extra_benchmark_config_str: Json[dict[str, Any]] | None = None
    gpu_name: str | None = None
    timestamp: str | None = None
    liger_version: str | None = None


def _recognises(names: Sequence[str], _: Sequence[str]) -> bool:
    return {"kernel_provider", "y_value_50"} <= {*names}


def _read(table: Table, reading: Reading) -> None:
    numbers = Numbers(table, reading.rule.decimal, _QUANTILES.values())
    order = reading.rule.dates or evident_order(c.get("timestamp", "") for c, _ in table.rows)
    providers = defaultdict(set)
    for cells, _ in table.rows:
        providers[cells.get("kernel_name")].add(cells.get("kernel_provider"))
    for row in table.rows:
        with reading.item(row.place):
            present = providers[row.cells.get("kernel_name")]
            baseline = next((name for name in _REFERENCE_PROVIDERS if name in present), None)
            reading.add(_run(row, numbers, order, baseline, reading))


def _run(
    row: Row, numbers: Numbers, date_order: str | None, baseline: str | None, reading: Reading
) -> Run:
    values: dict[str, object] = dict(row.cells)
    for column in _QUANTILES.values():
        text = row.cells.get(column, "-")
        values[column] = None if text.lower() in MISSING else numbers.number(column, text)
    line = reading.validate(_Row, values, row.place)
    measured = quantity(line.metric_unit)
    if not measured:
        message = f"the unit {quoted(line.metric_unit)} is not a time, a size or a rate"
        raise refusal(message, "Use one such as ms or MB.", field="metric_unit")
    points = {
        percent: scaled(value, measured.factor)
        for percent, column in _QUANTILES.items()
        if (value := getattr(line, column))
    }
    parameters = {
        "mode": line.kernel_operation_mode,
        line.x_name: numbers.parameter("x_value", line.x_value),
    }
    for key, value in (line.extra_benchmark_config_str or {}).items():
        parameters.setdefault(
            key if parameters.get(key, value) == value else f"config {key}", value
        )
    role: Literal["primary", "secondary"] = "primary" if measured.unit == "ns" else "secondary"
    return Run(
        kernel=reading.kernel(line.kernel_name, "Liger-Kernel"),
        workload=reading.workload(parameters),
        host=reading.host(line.gpu_name),
        protocol=reading.protocol("Liger-Kernel benchmark"),
        metric=Metric(measured.name, "median", measured.unit, measured.better, role),
        implementation=line.kernel_provider,
        origin=reading.origin,
        measurement=Measurement(points[50], quantiles=tuple(points.items()))
        if 50 in points
        else None,
        status="passed" if 50 in points else "failed",
        reason=None if 50 in points else "No value was recorded.",
        observed_at=moment(line.timestamp, date_order) if line.timestamp else None,
        baseline=baseline,
        details=Details(software=facts({"liger": line.liger_version})),
    )


FORMAT = TableFormat("liger", _recognises, _read)
