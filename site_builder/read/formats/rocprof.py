"""AMD's rocprof, rocprofv3 and rocprof-compute: kernel summaries, and traces of launches."""

import re
from collections.abc import Sequence

from site_builder.diagnostics import refusal
from site_builder.read.decode import Table, decode
from site_builder.read.format import TableFormat
from site_builder.read.reading import Reading
from site_builder.read.tables.profiles import (
    cells_by_letters,
    joined,
    letters,
    pass_over_report,
    read_profile,
    which_device,
)
from site_builder.validation import quoted

# The report's name, which the tools add to the file's.
_REPORT = re.compile(r"[._]?(?:kernels?_)?(?:stats|trace|summary|counter_collection)$")
# By default rocprofv3 starts a file's name with the id of the process, which differs each night.
_PROCESS = re.compile(r"^[0-9]+(?:_results)?$")
# Summaries of API calls and copies have the same columns as that of kernels.
_NOT_KERNELS = re.compile(
    r"(?:api|hip|hsa|cop(?:y|ies)|domain|memory|allocation|roctx|marker|region)s?_(?:stats|summary)$"
)
_ENDS = (("beginns", "endns"), ("starttimestamp", "endtimestamp"))


def _is_summary(names: Sequence[str], _: Sequence[str] = ()) -> bool:
    found = letters(names)
    ours = {"totaldurationns", "averagens"} <= found or {"durationnsec", "percentinc"} <= found
    return ours and {"name", "calls"} <= found


def _is_top_kernels(names: Sequence[str], _: Sequence[str] = ()) -> bool:
    found = letters(names)
    summed = not found.isdisjoint(("sumns", "sumus", "summs", "sums"))
    return summed and {"kernelname", "count"} <= found and not found.isdisjoint(("pct", "percent"))


def _is_trace(names: Sequence[str], _: Sequence[str] = ()) -> bool:
    found = letters(names)
    ours = not found.isdisjoint(("agentid", "gpuid", "dispatchid", "dispatchns"))
    return ours and "kernelname" in found and any(map(found.issuperset, _ENDS))


def _is_agents(names: Sequence[str], _: Sequence[str] = ()) -> bool:
    return {"node_id", "agent_type", "product_name"} <= {*names}


def _is_other(names: Sequence[str], _: Sequence[str] = ()) -> bool:
    traced = {"correlation_id", "start_timestamp"} <= {*names} and "kernel_name" not in names
    untimed = {"kernelname", "gpuid", "grd", "wgr"} <= letters(names)
    return traced or untimed or _is_agents(names)


def _read_summary(table: Table, reading: Reading) -> None:
    if _NOT_KERNELS.search(reading.file.stem):
        _pass_over(table, reading)
        return
    models = set(_models(reading).values())
    added = {"hardware": [models.pop() if len(models) == 1 else ""] * len(table.lines)}
    read_profile(table, reading, "rocprof", _stem(reading), added)


def _read_top_kernels(table: Table, reading: Reading) -> None:
    # A long name is wrapped inside its cell.
    names = cells_by_letters(table)["kernelname"]
    names[:] = [name.replace("\n", "") for name in names]
    read_profile(table, reading, "rocprof-compute", _stem(reading), {})


def _read_trace(table: Table, reading: Reading) -> None:
    cells, models = cells_by_letters(table), _models(reading)
    start, end = next(ends for ends in _ENDS if {*ends} <= cells.keys())
    spans = list(zip(cells[start], cells[end], strict=True))
    devices = cells.get("agentid") or cells.get("gpuid") or [""] * len(spans)
    added = {
        "grid": joined(table, "grd", "gridsize", *(f"gridsize{axis}" for axis in "xyz")),
        "block": joined(table, "wgr", "workgroupsize", *(f"workgroupsize{a}" for a in "xyz")),
        "device": which_device(devices),
        "hardware": [models.get(device.removeprefix("Agent "), "") for device in devices],
    }
    if cells.keys().isdisjoint(("durationns", "duration")):
        added["Duration (ns)"] = list(map(_duration, spans, table.lines))
    # With counters, a launch has a row for each.
    firsts: dict[object, int] = {}
    launches = enumerate(zip(cells["kernelname"], devices, spans, strict=True))
    keep = [firsts.setdefault(launch, row) == row for row, launch in launches]
    counted = "countername" in cells or reading.file.stem == "pmc_perf"
    tool = "rocprof with counters" if counted else "rocprof"
    read_profile(table, reading, tool, _stem(reading), added, keep)


def _duration(ends: tuple[str, ...], line: int) -> str:
    """In integers, since a clock that has run for months has more digits than a float."""
    if bad := [end for end in ends if not re.fullmatch("[0-9]{1,20}", end)]:
        message = f"should be a whole number of nanoseconds; found {quoted(bad[0])}"
        remedy = "Use the file as the profiler wrote it: a spreadsheet rounds such numbers."
        raise refusal(message, remedy, line=line, field="timestamp")
    return str(int(ends[1]) - int(ends[0]))


def _models(reading: Reading) -> dict[str, str]:
    """Each GPU's name by its id, from the `agent_info.csv` that rocprofv3 writes alongside."""
    prefix = _REPORT.sub("", reading.file.stem)
    path = reading.side_file(f"{prefix}_agent_info.csv".lstrip("_"))
    if not path:
        return {}
    with decode(path, [_is_agents]) as (agents, _):
        rows = [cells for cells, _ in agents.rows] if isinstance(agents, Table) else []
    return {
        cells.get("logical_node_id", cells.get("node_id", "")): cells.get("product_name", "")
        for cells in rows
        if cells.get("agent_type") == "GPU"
    }


def _stem(reading: Reading) -> str:
    return _PROCESS.sub("", _REPORT.sub("", reading.file.stem)) or "rocprof"


def _pass_over(_: Table, reading: Reading) -> None:
    remedy = "Use the summary of kernels that `--stats` writes."
    pass_over_report(reading, "rocprof files that are not of kernels", remedy)


FORMATS = (
    TableFormat("rocprof", _is_summary, _read_summary),
    TableFormat("rocprof", _is_top_kernels, _read_top_kernels),
    TableFormat("rocprof", _is_trace, _read_trace),
    TableFormat("rocprof", _is_other, _pass_over),
)
