"""Workloads as sizes."""

import re
from collections.abc import Iterable
from itertools import chain, zip_longest

import numpy as np

from site_builder.columns import Coded, Ints, sorted_by
from site_builder.model import Parameter, Workload

# Ratios of numbers within this bound cannot overflow.
VAST = 1e60
_NO_SIZE = re.compile(r"(.*_)?seed|device", re.IGNORECASE)


def is_size(value: Parameter | None) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def size_names(workloads: Iterable[Iterable[tuple[str, Parameter]]]) -> set[str]:
    """The parameters of a kernel that may be interpolated: sizes, wherever they are given."""
    pairs = set(chain.from_iterable(workloads))
    others = {
        name for name, value in pairs if not (is_size(value) and 1 / VAST <= float(value) <= VAST)
    }
    return {name for name, _ in pairs if name not in others and not _NO_SIZE.fullmatch(name)}


def order_of_size(workload: Coded[Workload]) -> Ints:
    """A number for each row that sorts by the first parameter, then by the second, and so on."""
    distinct = workload.values
    by_place = zip_longest(*[own.parameters for own in distinct])
    keys = [Coded.of(parameters).order(_order_of_value) for parameters in by_place]
    order = sorted_by(
        keys or [np.zeros(len(distinct))],
        lambda tied: [f"{distinct[at].label}\0{distinct[at].key}" for at in tied.tolist()],
    )
    return np.argsort(order)[workload.codes]


def _order_of_value(parameter: tuple[str, Parameter] | None) -> tuple[object, ...]:
    """Numbers come before text, and a workload that lacks the parameter before both."""
    return (isinstance(parameter[1], str), parameter[1]) if parameter else ()
