"""Keeps apart the rows that only a `variant` tells apart, since they time different code.

The table's usual variant keeps the implementation's plain name. So every workload has a run under
that name, to meet its rivals and its other versions, and no time decides which.
"""

from copy import copy
from dataclasses import replace

import numpy as np

from site_builder.columns import Coded, Groups, Ints, grouped
from site_builder.read.decode import Table
from site_builder.read.decode.column import CodedColumn
from site_builder.read.reading import Reading
from site_builder.read.tables.layout import NAMED_VARIANT, VARIANT, Layout
from site_builder.read.tables.values import Values
from site_builder.read.tallies import Tally, Topic
from site_builder.validation import quoted

_NAMED = Topic(
    'rows that only a variant tells from another, and so are named as in "mine (tiled)": {}',
    "A file's commonest variant keeps the plain name. If they do different work, give their"
    ' column the role "parameter" or "kernel".',
)


def with_variants(layout: Layout, reading: Reading) -> Layout:
    """With a column of what each row adds to its implementation's name, if any adds something."""
    table, columns = layout.table, layout.having(VARIANT)
    if not columns or len((kinds := table.alike(columns)).first_rows) < 2:
        return layout
    firsts = table.only(kinds.first_rows).keys(columns)
    variant = Coded(kinds.of_row, [" ".join(filter(None, cells)) for cells in firsts]).map(str)
    rival = table.alike(layout.having("implementation"))
    runs = table.alike([*layout.work_columns(), *layout.occasion_columns()], rival.of_row)
    places = _places(variant, rival)
    first_place = np.full(len(runs.first_rows), places.max())
    np.minimum.at(first_place, runs.of_row, places)
    rows = np.flatnonzero(places > first_place[runs.of_row])
    if not len(rows):
        return layout
    example = f"{layout.titles(*columns)} is {quoted(variant.of_row(rows[0]))}"
    reading.result.tallies.append(Tally(_NAMED, (len(rows),), table.lines[rows[0]], example))
    named = _with_column(table, variant[rows].spread(rows, len(variant), ""))
    roles = layout.roles | {NAMED_VARIANT: NAMED_VARIANT}
    return replace(layout, table=named, values=Values(named), roles=roles)


def _places(variant: Coded[str], rival: Groups) -> Ints:
    """A number for each row, which is least for a blank and then for its rival's commonest."""
    pairs = grouped(rival.of_row, variant)
    sizes, names = pairs.sizes.tolist(), variant.at(pairs.first_rows)
    orders = [(bool(name), -size, name) for size, name in zip(sizes, names, strict=True)]
    return Coded(pairs.of_row, orders).order()


def _with_column(table: Table, cells: Coded[str]) -> Table:
    wider = copy(table)
    wider.columns = table.columns | {NAMED_VARIANT: ""}
    wider.cells = table.cells | {NAMED_VARIANT: CodedColumn(cells)}
    return wider
