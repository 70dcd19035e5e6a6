"""The sentence that the changes page opens with, and the rows that bear it out."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analysis.across_kernels.regressions import OpenRegression
from site_builder.export.change_text import subject
from site_builder.units import listed
from site_builder.words import UNCONFIRMED, comparative, compared


class Row(NamedTuple):
    regression: OpenRegression
    how_much: str


class Answer(NamedTuple):
    # Empty if nothing is known to be worse.
    finding: str
    worst: str
    seem_gone: int


def rows(regressions: Sequence[OpenRegression]) -> list[Row]:
    """Newest first. What seems gone, or is no longer timed, comes last."""
    ordered = sorted(
        regressions, key=lambda r: (r.seems_gone, bool(r.dropped), -r.since.timestamp())
    )
    return [Row(regression, _how_much(regression)) for regression in ordered]


def _how_much(regression: OpenRegression) -> str:
    if regression.change.is_masked:
        return "hidden by a gain too good to trust"
    if not regression.factor:
        return "seems gone"
    if math.isinf(regression.factor):
        return "failed" if regression.dropped else "fails"
    worse = compared(1 / regression.factor, regression.change.metric)
    if regression.dropped:
        return f"was {worse}"
    return f"up to {worse}" if regression.workloads > 1 else worse


def answer(regressions: Sequence[OpenRegression]) -> Answer:
    """`regressions` has the confirmed first, and of those the worst."""
    showing = [regression for regression in regressions if not regression.seems_gone]
    counts = Counter(map(_verbs, showing)).most_common()
    parts: list[str] = []
    for (one, many), count in counts:
        noun = "" if parts else " benchmark" if count == 1 else " benchmarks"
        parts.append(f"{count:,}{noun} {one if count == 1 else many}")
    return Answer(listed(parts), _worst(showing), len(regressions) - len(showing))


def _verbs(regression: OpenRegression) -> tuple[str, str]:
    """What is said of one such, and of several."""
    metric = regression.change.metric
    if regression.factor == math.inf:
        return "fails", "fail"
    worse = comparative(metric, better=False)
    return (f"is {worse}", f"are {worse}") if metric.is_speed else (f"uses {worse}", f"use {worse}")


def _worst(regressions: Sequence[OpenRegression]) -> str:
    if len(regressions) < 2:
        return ""
    are_all_confirmed = all(regression.change.confirmed for regression in regressions)
    for regression in regressions:
        change, factor = regression.change, regression.factor
        if factor and math.isfinite(factor) and not (regression.dropped or change.is_masked):
            which = f"{subject(change)}: {compared(1 / factor, change.metric)}"
            if not change.confirmed:
                return f"The worst is {which}, with {UNCONFIRMED}."
            return f"The worst {'' if are_all_confirmed else 'confirmed one '}is {which}."
    return ""
