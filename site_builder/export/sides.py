"""What head to head needs of an outcome, besides its figures. static/head-to-head/ reads it."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from site_builder.analysis.summaries import CohortSummary, Outcome
from site_builder.columns import Floats
from site_builder.published.shards import BOUND_STEP, SideData

Number = TypeVar("Number", float, Floats)

_HAS_INTERVAL, _DOUBTED, _BASELINE, _WIN, _TIE, _LOSS = 1, 2, 4, 8, 16, 32
_FAILED, _WRONG, _CORRECT = 64, 128, 256
_FLAGS = {"baseline": _BASELINE, "win": _WIN, "tie": _TIE, "loss": _LOSS}


def is_only_in_shards(cases: Sequence[CohortSummary]) -> bool:
    """Whether some of a kernel's cases stand for other cohorts, which only its shards then have."""
    return any(case.weight > 1 for case in cases)


def side_of(outcome: Outcome, cohort: CohortSummary) -> SideData:
    if not outcome.value:
        flags = _FAILED + outcome.is_wrong * _WRONG + outcome.is_correct * _CORRECT
        return SideData(outcome.implementation, flags, None)
    flags = outcome.has_interval * _HAS_INTERVAL + outcome.doubted * _DOUBTED + _CORRECT
    flags += _FLAGS.get(outcome.kind, 0)
    return SideData(outcome.implementation, flags, _paired_speedup(outcome, cohort))


def _paired_speedup(outcome: Outcome, cohort: CohortSummary) -> float | None:
    """Paired rounds give a speed-up that is not the ratio of the two values."""
    if not outcome.speedup or not outcome.value:
        return None
    if not (baseline := next((o.value for o in cohort.outcomes if o.kind == "baseline"), None)):
        return None
    is_lower = cohort.metric.better == "lower"
    plain = baseline / outcome.value if is_lower else outcome.value / baseline
    return None if math.isclose(outcome.speedup, plain) else outcome.speedup


def steps_to_bounds(value: Number, low: Number, high: Number) -> tuple[Number, Number]:
    """Rounded outwards, so that rounding never makes a tie into a win."""
    below, above = (1 - low / value) / BOUND_STEP, (high / value - 1) / BOUND_STEP
    if isinstance(below, float):
        return math.ceil(below), math.ceil(above)
    return np.ceil(below), np.ceil(above)
