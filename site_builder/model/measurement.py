"""The figures a source gives for one run, in its metric's unit."""

from array import array
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

IntervalMethod = Literal["reported", "order-statistic", "student-t"]


class Measurement(Struct, frozen=True, gc=False):
    # The metric's statistic. It may be left to be computed from `samples`.
    value: float | None = None
    count: int | None = None
    mean: float | None = None
    deviation: float | None = None
    minimum: float | None = None
    maximum: float | None = None
    interval: tuple[float, float] | None = None
    # (percent, value), ascending.
    quantiles: tuple[tuple[int, float], ...] = ()
    # In the order measured; an array("d") takes a quarter of a list's memory.
    samples: Sequence[float] = ()
    # Half the last digit of `value`, where the source is known to round.
    rounding: float = 0.0
    interval_method: IntervalMethod = "reported"

    def with_figure(self, figure: float) -> "Measurement":
        """Of one figure alone: another in its place, be it a sample, a median or a mean."""
        return Measurement(
            self.value and figure,
            self.count,
            self.mean and figure,
            None,
            self.minimum and figure,
            None,
            None,
            self.quantiles and ((self.quantiles[0][0], figure),),
            array("d", [figure]) if self.samples else (),
        )

    def scaled(self, factor: float) -> "Measurement":
        """The same figures in another unit."""

        def convert(figure: float) -> float:
            return float(f"{figure * factor:.12g}")

        plain = (self.value, self.mean, self.deviation, self.minimum, self.maximum)
        value, mean, deviation, minimum, maximum = (x and convert(x) for x in plain)
        return Measurement(
            value=value,
            count=self.count,
            mean=mean,
            deviation=deviation,
            minimum=minimum,
            maximum=maximum,
            interval=self.interval and (convert(self.interval[0]), convert(self.interval[1])),
            quantiles=tuple((percent, convert(x)) for percent, x in self.quantiles),
            samples=tuple(map(convert, self.samples)),
            rounding=convert(self.rounding),
            interval_method=self.interval_method,
        )
