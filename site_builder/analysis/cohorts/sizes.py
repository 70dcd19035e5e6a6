"""Workloads as sizes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import chain

import numpy as np

from site_builder.analysis.inventory.workloads import Workloads
from site_builder.columns import Ints, in_order, sorted_by
from site_builder.model import Parameter, Workload

# Ratios of numbers within this bound cannot overflow.
VAST = 1e60
_NO_SIZE = re.compile(r"(.*_)?seed|device", re.IGNORECASE)
# With fewer values than this beside it, 0 is taken for "off", and its parameter for a choice.
_FEWEST_BESIDE_ZERO = 8


def is_size(value: Parameter | None) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def size_names(workloads: Iterable[Iterable[tuple[str, Parameter]]]) -> set[str]:
    """The parameters of a kernel that may be interpolated: sizes, wherever they are given."""
    values = defaultdict(list)
    for name, value in set(chain.from_iterable(workloads)):
        values[name].append(value)
    return {name for name in values if _are_sizes(values[name]) and not _NO_SIZE.fullmatch(name)}


def is_in_range(size: float) -> bool:
    return size == 0 or 1 / VAST <= size <= VAST


def _are_sizes(distinct: list[Parameter]) -> bool:
    if not all(is_size(value) and is_in_range(float(value)) for value in distinct):
        return False
    return 0 not in distinct or len(distinct) > _FEWEST_BESIDE_ZERO


def order_of_size(workload: Workloads) -> Ints:
    """A number for each row that sorts by the first parameter, then by the second, and so on."""
    spellings = workload.spellings()
    distinct = workload[spellings.first_rows]
    most = max(distinct.like(lambda like: len(like.parameters)).values, default=0)
    keys = [
        distinct.parameter(partial(_parameter_at, place), _order_of_value).order()
        for place in range(most)
    ]
    order = sorted_by(
        keys or [np.zeros(len(distinct))],
        lambda tied: [f"{own.label}\0{own.key}" for own in distinct.at(tied)],
    )
    return in_order(order)[spellings.of_row]


def _parameter_at(place: int, workload: Workload) -> tuple[str, Parameter] | None:
    return workload.parameters[place] if place < len(workload.parameters) else None


def _order_of_value(parameter: tuple[str, Parameter] | None) -> tuple[object, ...]:
    """Numbers come before text, and a workload that lacks the parameter before both."""
    return (isinstance(parameter[1], str), parameter[1]) if parameter else ()
