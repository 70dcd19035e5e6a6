"""Nsight Systems: what `nsys stats --format csv` writes of kernels, summed or launch by launch."""

import re
from collections.abc import Sequence

from site_builder.diagnostics import refusal
from site_builder.read.decode import Table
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

# The report's name, which nsys adds to the file's.
_REPORT = re.compile(r"_?(?:cuda_(?:api_)?gpu_|gpu)(?:kern_?)?(?:gb_)?(?:sum|trace)\w*$")
_COUNTS = {"instances", "numcalls", "count", "operations"}
_TRACE = {"corrid", "grdx", "name"}
# Reports that repeat the kernels' times by API call or by NVTX range, or that give sizes.
_OTHERS = (
    {"apiname", "kernelname", "qcount"},
    {"apifunction", "kernelname", "devid"},
    {"nvtxrange", "kerninst"},
    {"range", "rangeinstances"},
    {"totalmb", "avgmb", "operation"},
)
_OTHER_REPORTS = "Nsight Systems reports that are not of kernels"
_EXPORT = "Export it with `nsys stats --report cuda_gpu_kern_sum --format csv --output . FILE`."


def _recognises(names: Sequence[str], _: Sequence[str]) -> bool:
    found = letters(names)
    total = any(re.fullmatch("totaltime(?:[num]?s.*)?", name) for name in found)
    spread = any(name.startswith("min") for name in found)
    summary = "time" in found and total and spread and found & _COUNTS
    return bool(summary) or found >= _TRACE or any(map(found.issuperset, _OTHERS))


def _read(table: Table, reading: Reading) -> None:
    cells = cells_by_letters(table)
    trace = cells.keys() >= _TRACE
    mixed = {"instances", "category", "operation"} <= cells.keys()
    if not (trace or mixed or {"instances", "name"} <= cells.keys()):
        table.faults.clear()
        if any(re.match(r"Processing .*kern_?sum", cell) for cell in next(iter(cells.values()))):
            raise refusal("holds several reports, and the kernels' is not the first", _EXPORT)
        pass_over_report(reading, _OTHER_REPORTS, _EXPORT)
        return
    keep = _own_rows(table, reading)
    added = {
        "grid": joined(table, "grdx", "grdy", "grdz", "gridxyz"),
        "block": joined(table, "blkx", "blky", "blkz", "blockxyz"),
    }
    if mixed:
        added["Name"] = list(cells["operation"])
        kinds = zip(keep, cells["category"], strict=True)
        keep = [kept and "kernel" in category.lower() for kept, category in kinds]
        reading.pass_over("memory copies and API calls in a profile", keep.count(False))
    if trace:
        keep = [kept and bool(grid) for kept, grid in zip(keep, cells["grdx"], strict=True)]
        reading.pass_over("memory copies in a profile", keep.count(False))
        devices = cells.get("device", [""] * len(keep))
        added["hardware"] = [re.sub(r"^\d+$| ?\(\d+\)$", "", device) for device in devices]
        added["device"] = which_device([re.sub(r".*\(|\)", "", device) for device in devices])
    stem = _REPORT.sub("", reading.file.stem) or reading.file.stem
    read_profile(table, reading, "Nsight Systems", stem, added, keep)


def _own_rows(table: Table, reading: Reading) -> list[bool]:
    """Printed to a terminal, each report follows the last, under a line that announces it."""
    first = next(iter(table.cells.values()))
    end = next((row for row, cell in enumerate(first) if cell.startswith("Processing")), len(first))
    if end < len(first):
        last = table.lines[end]
        table.faults[:] = [f for f in table.faults if (f.diagnostics[0].line or 0) < last]
        reading.pass_over(_OTHER_REPORTS)
    return [row < end for row in range(len(first))]


FORMAT = TableFormat("nsight-systems", _recognises, _read)
