"""The figures that the rules of `judging` look at. All are logarithms."""

import math
from functools import cached_property
from statistics import median

from site_builder.analysis.gate.evidence import Evidence, Observation, weakest_kind
from site_builder.analysis.gate.findings import Method
from site_builder.stats.between_sittings import ENOUGH_SITTINGS, rise_p
from site_builder.stats.significance import ALPHA, mann_whitney, typical_ratio

# A busy machine does not slow an implementation and its baseline quite alike.
_DRIFT_LEFT_IN_A_RATIO = 0.15


class Trial:
    """Evidence, turned so that the new side has risen, whichever way it went."""

    def __init__(self, evidence: Evidence, threshold: float, *, single_values: bool) -> None:
        self.evidence, self.single_values = evidence, single_values
        self.threshold = math.log1p(threshold)
        self.method = _method(evidence)
        values = [self._judged_value(own) for own in evidence.new]
        self.ratio = values[evidence.new.index(evidence.after)] / evidence.before.value
        self._way = 1 if self.ratio >= 1 else -1
        self.shift = abs(math.log(self.ratio))
        self.old = [self.turned(own.value) for own in evidence.old]
        self.new = [self.turned(value) for value in values]
        self._of_samples: float | None = None
        if self.method == "mann-whitney":
            self._rank_samples()

    def _judged_value(self, new: Observation) -> float:
        """The median of samples with two modes can leap, even against the way that they moved."""
        if self.method != "mann-whitney":
            return new.value
        before = self.evidence.before
        typical = before.value * typical_ratio(before.samples, new.samples)
        return typical if abs(math.log(typical / new.value)) > self.threshold else new.value

    def turned(self, value: float) -> float:
        return self._way * math.log(value)

    @cached_property
    def p_value(self) -> float | None:
        if self.method not in ("sittings", "history"):
            return self._of_samples
        # Of two sittings, both must have moved.
        few = len(self.new) < ENOUGH_SITTINGS
        new = [min(self.new)] * len(self.new) if few else self.new
        return rise_p(self.old, new, self.threshold)

    def is_significant(self, bar: float) -> bool:
        return self.p_value is not None and self.p_value <= bar

    @property
    def gap(self) -> float:
        """From the highest old sitting to the lowest new one. Negative if they overlap."""
        return min(self.new) - max(self.old)

    @property
    def gap_between_ranges(self) -> float:
        """Likewise, between the ends of their intervals or quantiles."""
        old, new = (
            [self.turned(max(end, 1e-300)) for own in side for end in own.range]
            for side in (self.evidence.old, self.evidence.new)
        )
        return min(new) - max(old)

    @property
    def swing(self) -> float:
        """How far the old side's sittings differ among themselves."""
        return max(self.old) - min(self.old)

    @property
    def least_shift(self) -> float:
        """Of the new sitting that moved least."""
        return min(self.new) - median(self.old)

    @property
    def worst_spike(self) -> float:
        return max(self.old) - median(self.old)

    @property
    def disturbance(self) -> float:
        """A sitting that scatters more than the old ones, or whose baseline moved, is less sure."""
        old, new = self.evidence.old, self.evidence.new
        scatter = max(max(map(width, new)) - median(map(width, old)), 0)
        usual = median(own.baseline for own in old)
        drift = max(abs(math.log(own.baseline / usual)) for own in new)
        return 2 * (scatter + _DRIFT_LEFT_IN_A_RATIO * drift)

    def _rank_samples(self) -> None:
        """Of each new sitting."""
        before = self.evidence.before.samples
        tests = [mann_whitney(before, new.samples) for new in self.evidence.new]
        if all(test.least_possible > ALPHA for test in tests):
            self.method = None
        else:
            self._of_samples = min(test.p_value for test in tests)


def width(observation: Observation) -> float:
    low, high = observation.range
    return min((high - low) / observation.value, 1)


def _method(evidence: Evidence) -> Method | None:
    fewer, more = sorted((len(evidence.old), len(evidence.new)))
    if more >= ENOUGH_SITTINGS:
        return "sittings" if fewer >= ENOUGH_SITTINGS else "history"
    every = [*evidence.old, *evidence.new]
    return "mann-whitney" if all(own.samples for own in every) else weakest_kind(every)
