"""Whether two revisions of one timeline differ.

Each side is that revision's own figure. The rest of the timeline only judges, and it does so by
the levels and changes that the changes page shows, so a change there is a change here.
static/changes/between.js follows these rules in the browser, and is tested against them.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from site_builder.analysis.gate.judging import Ruling, ruling_on
from site_builder.analysis.gate.trials import Trial
from site_builder.analysis.results import Change, Timeline
from site_builder.stats.jumps import LARGE, LARGEST_SPIKE, MARGIN_OVER_SPIKES
from site_builder.words import UNCONFIRMED


class Hindsight(NamedTuple):
    timeline: Timeline
    # The indexes of each revision's points.
    old: Sequence[int]
    new: Sequence[int]
    # With --relative, how the baseline's usual value moved between them.
    baseline_moved: float = 1.0

    @property
    def changes(self) -> list[Change]:
        """Those that lie between the two, if only in part, and are not undone by then."""
        first, last = self.old[0], self.new[-1]
        return [
            change
            for change in self.timeline.changes
            if first < change.after.index and change.before.index < last
            if not (change.recovered and change.recovered.index <= last)
        ]

    def usual_ratio(self, old: int, new: int) -> float:
        before, after = self.timeline.level_at(old), self.timeline.level_at(new)
        return after / before / self.baseline_moved if before and after else 1

    @property
    def scatter(self) -> float:
        """How far the other points stray about their levels, as a logarithm.

        Those that stray along with either revision are left out, or a second slow night would
        excuse the first.
        """
        timeline = self.timeline
        strays = {
            index: math.log(value / (timeline.level_at(index) or value))
            for index, point in enumerate(timeline.points)
            if (value := point.value)
        }
        own = {*self.old, *self.new}
        order = list(strays)
        for way in (order, order[::-1]):
            for inner, outer in pairwise(way):
                is_far = abs(strays[inner]) > timeline.threshold
                if inner in own and is_far and strays[outer] / strays[inner] > 0.5:
                    own.add(outer)
        others = [stray for index, stray in strays.items() if index not in own]
        return max(others, default=0) - min(others, default=0)


def ruling_in(history: Hindsight, trial: Trial) -> Ruling:
    rulings = (rule(history, trial) for rule in RULES)
    return next(filter(None, rulings), None) or _no_lasting_change(history, trial)


def _a_change_lies_between(history: Hindsight, trial: Trial) -> Ruling | None:
    usual = trial.turned(history.usual_ratio(*_indexes(history, trial)))
    # A step is told from 5% down, which is a little less than 5% up in logarithms.
    if trial.shift <= trial.threshold or usual < 0.9 * trial.threshold:
        return None
    is_confirmed = all(change.confirmed for change in history.changes)
    note = "their history changes between them" + ("" if is_confirmed else f", with {UNCONFIRMED}")
    return Ruling(True, "timeline", note)


def _is_too_short(history: Hindsight, trial: Trial) -> Ruling | None:
    """The changes page says that it cannot judge, so their own sittings must."""
    return ruling_on(trial) if history.timeline.is_short else None


def _one_of_them_stands_alone(history: Hindsight, trial: Trial) -> Ruling | None:
    """It did not last, and so is no change; but no other sitting ever strayed so far."""
    # A lone fast or slow sitting must not make good news, unless no busy machine explains it.
    is_worse = (trial.ratio > 1) == (history.timeline.metric.better == "lower")
    least = LARGE * trial.threshold if is_worse else math.log(LARGEST_SPIKE)
    if trial.shift <= max(least, trial.threshold, MARGIN_OVER_SPIKES * history.scatter):
        return None
    note = "no lasting change: one of the two stands far from its neighbours"
    return Ruling(True, "timeline", note)


RULES: tuple[Callable[[Hindsight, Trial], Ruling | None], ...] = (
    _a_change_lies_between,
    _is_too_short,
    _one_of_them_stands_alone,
)


def _no_lasting_change(history: Hindsight, trial: Trial) -> Ruling:
    usual = history.usual_ratio(*_indexes(history, trial))
    is_worse = (usual > 1) == (history.timeline.metric.better == "lower")
    if is_worse and abs(math.log(usual)) > trial.threshold:
        note = "a slowdown lies between them, though their own figures do not show it"
        return Ruling(False, "timeline", note, unsure=True)
    later = (change for change in history.changes if change.before.index >= history.new[0])
    if any(change.direction == "worse" and change.size for change in later):
        note = "it got slower in later reruns of the new revision"
        return Ruling(False, "timeline", note, unsure=True)
    note = "no lasting change lies between them" if trial.shift > trial.threshold else ""
    return Ruling(False, "timeline", note)


def _indexes(history: Hindsight, trial: Trial) -> tuple[int, int]:
    """Of the two points whose figures are printed."""
    points, evidence = history.timeline.points, trial.evidence
    old = next(at for at in history.old if points[at].result is evidence.before.result)
    new = next(at for at in history.new if points[at].result is evidence.after.result)
    return old, new
