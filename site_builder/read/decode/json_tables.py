"""The tables in home-made JSON: one for each path that leads to objects.

The scalars of the objects around a row are its columns too, and the objects inside it flatten to
`triton.p50_ms`.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from site_builder import limits
from site_builder.read.decode.records import Place, Records
from site_builder.read.decode.table import Table, cell_text, too_many_cells

_Path = tuple[str, ...]
_Cells = dict[str, str]
# Stands in a path for every key of an object that is used as a list.
_EACH = "*"


def json_tables(records: Records) -> list[Table]:
    found: dict[_Path, list[tuple[int, _Cells]]] = defaultdict(list)
    size = 0
    for value, place in records:
        for path, line, cells in _rows(value, place, (), {}):
            found[path].append((line, cells))
            if (size := size + len(cells)) > limits.CELLS:
                raise too_many_cells()
    tables = [Table.of_rows(rows) for rows in found.values()]
    for table, path in zip(tables, found, strict=True):
        table.names = (".".join(path) or ".",)
    return tables


def _rows(
    value: Any, place: Place, path: _Path, around: _Cells
) -> Iterator[tuple[_Path, int, _Cells]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _rows(item, place.at(index), path, around)
    elif _is_keyed(value):
        title = "key" if "key" not in around else f"key {path.count(_EACH) + 1}"
        for key, item in value.items():
            yield from _rows(item, place.at(key), (*path, _EACH), around | {title: key})
    elif isinstance(value, dict):
        leaves = dict(_leaves(value, ()))
        inner = {steps: leaf for steps, leaf in leaves.items() if _holds_rows(leaf)}
        own = {".".join(steps): leaf for steps, leaf in leaves.items() if steps not in inner}
        cells = around | {title: cell_text(leaf) for title, leaf in own.items()}
        if own:
            yield from ((path, place.line or 1, cells | row) for row in _side_by_side(own, place))
        # A list of the sizes that were swept says nothing of any one row.
        lists = {title for title, leaf in own.items() if isinstance(leaf, list) and not place.path}
        shared = {title: cell for title, cell in cells.items() if title not in lists}
        for steps, leaf in inner.items():
            yield from _rows(leaf, place.at(*steps), path + steps, shared)


def _leaves(value: dict[str, Any], steps: _Path) -> Iterator[tuple[_Path, Any]]:
    for key, item in value.items():
        if isinstance(item, dict) and not _is_keyed(item):
            yield from _leaves(item, (*steps, key))
        else:
            yield (*steps, key), item


def _holds_rows(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and dict in map(type, value))


def _is_keyed(value: Any) -> bool:
    """Whether an object is used as a list: {"naive": {"ms": 2}, "tiled": {"ms": 1}}."""
    if not isinstance(value, dict) or len(value) < 2 or not all(map(_holds_rows, value.values())):
        return False
    samples = [item[0] if isinstance(item, list) else item for item in value.values()]
    keys = [set(sample) if isinstance(sample, dict) else set() for sample in samples]
    return 2 * sum(bool(own & keys[0]) for own in keys[1:]) >= len(keys) - 1


def _side_by_side(own: dict[str, Any], place: Place) -> list[_Cells]:
    """{"n": [64, 128], "ms": [1.5, 2.5]} is two rows. In a list's row, a list is one cell."""
    lists = {title: leaf for title, leaf in own.items() if isinstance(leaf, list) and leaf}
    in_a_list = any(isinstance(step, int) for step in place.path)
    if in_a_list or len(lists) < 2 or float in map(type, own.values()):
        return [{}]
    if len({len(leaf) for leaf in lists.values()}) > 1:
        return [{}]
    rows = zip(*lists.values(), strict=True)
    return [dict(zip(lists, map(cell_text, row), strict=True)) for row in rows]
