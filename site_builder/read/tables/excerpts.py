"""What is kept of a long table, for the questions that are asked once every file is read."""

from zlib import crc32

import numpy as np

from site_builder.columns import Mask
from site_builder.read.decode import Table
from site_builder.read.tables.layout import FIGURE, IGNORE, Layout
from site_builder.read.tables.proposals import describes_work

ROWS_KEPT_WHOLE = 2_000
_ROWS_KEPT = 500
# A column with more distinct cells holds figures or stamps, of which no one matters.
_MOST_WORDS = 50
_ODD_NUMBER = np.uint64(0x9E3779B97F4A7C15)


def excerpt(layout: Layout) -> Table:
    """All the runs of a few workloads, one row for each, and a row for each word."""
    table = layout.table
    told_apart_by = [c for c in table.columns if layout.roles[c] not in (FIGURE, IGNORE)]
    # What `add` may publish of the text around a table depends on all of it.
    if not table.around:
        is_kept = _of_a_few_workloads(layout)
        for column in told_apart_by:
            cells = table.coded(column)
            if 1 < len(cells.values) <= _MOST_WORDS and layout.values.text(column):
                is_kept[[np.argmax(cells.codes == code) for code in range(len(cells.values))]] = (
                    True
                )
        is_kept[0] = True
        table = table.only(np.flatnonzero(is_kept))
    return table.only(table.alike(told_apart_by).first_rows)


def _of_a_few_workloads(layout: Layout) -> Mask:
    """Those whose sizes have the least hashes, so that other files keep the same ones."""
    table = layout.table
    hashes = np.zeros(len(table.lines), np.uint64)
    for column in sorted(c for c in layout.work_columns() if describes_work(layout, c)):
        cells = table.coded(column)
        hashes += np.array([crc32(cell.encode()) for cell in cells.values], np.uint64)[cells.codes]
        hashes *= _ODD_NUMBER
    is_kept: Mask = hashes <= np.partition(hashes, _ROWS_KEPT)[_ROWS_KEPT]
    return is_kept
