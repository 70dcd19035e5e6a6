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
_REPORT = re.compile(r"[._]?(?:kernels?_)?(?:stats|trace|summary|counter_collection)(?:_by_rank)?$")
# By default rocprofv3 starts a file's name with the id of the process, which differs each night.
_PROCESS = re.compile(r"^[0-9]+(?:_results)?$")
# Summaries of API calls and copies have the same columns as that of kernels, so only the file's
# name tells them apart. rocprof and rocprofv3 write a fixed few.
_OTHER_STATS = re.compile(
    r"(?:api|hip|hsa|cop(?:y|ies)|domain|memory|allocation|roctx|marker|region)s?_stats$"
)
# rocpd writes one for whatever kind of event it finds.
_SUMMARY_OF = re.compile(r"([^_]+)_summary(?:_by_rank)?$")
_OTHER_REPORTS = "rocprof files that are not of kernels"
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
    """What else these tools leave in their output folder."""
    found = letters(names)
    events = found & {"correlationid", "queueid"} and found & {"starttimestamp", "dispatchid"}
    other_events = bool(events) and ("kernelname" not in found or "countername" in found)
    untimed = {"kernelname", "gpuid", "grd", "wgr"} <= found
    databases = found - {"rank"} == {"processid", "hostname", "filename"}
    return other_events or untimed or databases or _is_agents(names)


def _read_summary(table: Table, reading: Reading) -> None:
    if _OTHER_STATS.search(reading.file.stem):
        _pass_over(table, reading)
        return
    subject = _SUMMARY_OF.search(reading.file.stem)
    if subject and subject[1] not in ("kernel", "kernels"):
        _pass_over_summary(reading)
        return
    models = set(_models(reading).values())
    added = {
        "hardware": [models.pop() if len(models) == 1 else ""] * len(table.lines),
        "device": which_device(_ranks(table)),
    }
    read_profile(table, reading, "rocprof", _stem(reading), added)


def _ranks(summary: Table) -> list[str]:
    """Each row's process. Without MPI's rank it goes by its order, since its id differs nightly."""
    cells = cells_by_letters(summary)
    if "rank" in cells:
        return [f"rank {rank}" for rank in cells["rank"]]
    columns = [c for c in summary.columns if letters([c]) <= {"processid", "hostname"}]
    order: dict[tuple[str, ...], int] = {}
    return [f"rank {order.setdefault(process, len(order))}" for process in summary.keys(columns)]


def _read_top_kernels(table: Table, reading: Reading) -> None:
    # A long name is wrapped inside its cell.
    column = next(column for column in table.columns if letters([column]) == {"kernelname"})
    table.cells[column] = [name.replace("\n", "") for name in table.cells[column]]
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
    pass_over_report(reading, _OTHER_REPORTS, "Use the summary of kernels that `--stats` writes.")


def _pass_over_summary(reading: Reading) -> None:
    """Away from the kernels' own summary, it may be that one under a new name."""
    reading.pass_over(_OTHER_REPORTS)
    if reading.file.explicit or not any(reading.file.folder.glob("*kernels_summary*")):
        message = "is not read, since its name says that it is no summary of kernels"
        remedy = "If it is one, end its name in `_kernels_summary.csv`. If not, add it to `ignore`."
        reading.report("notice", message, remedy)


FORMATS = (
    TableFormat("rocprof", _is_summary, _read_summary),
    TableFormat("rocprof", _is_top_kernels, _read_top_kernels),
    TableFormat("rocprof", _is_trace, _read_trace),
    TableFormat("rocprof", _is_other, _pass_over),
)
