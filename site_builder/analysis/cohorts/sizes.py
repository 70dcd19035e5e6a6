"""Workloads as sizes."""

from itertools import zip_longest

import numpy as np

from site_builder.columns import Coded, Ints
from site_builder.model import Parameter, Workload


def is_size(value: Parameter | None) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def order_of_size(workload: Coded[Workload]) -> Ints:
    """A number for each row that sorts by the first parameter, then by the second, and so on."""
    distinct = Coded(np.arange(len(workload.values)), workload.values)
    by_place = zip_longest(*(own.parameters for own in distinct.values))
    keys = [Coded.of(parameters).order(_order_of_value) for parameters in by_place]
    keys.append(distinct.order(lambda own: (own.label, own.key)))
    return np.argsort(np.lexsort(keys[::-1]))[workload.codes]


def _order_of_value(parameter: tuple[str, Parameter] | None) -> tuple[object, ...]:
    """Numbers come before text, and a workload that lacks the parameter before both."""
    return (isinstance(parameter[1], str), parameter[1]) if parameter else ()
