"""Runs as a reader gathers them: one at a time, or a sweep of them in columns."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from site_builder.model.run import Run
from site_builder.model.setting import Kernel, Workload


class Sweep(Struct, frozen=True, gc=False):
    """Runs of one figure each, which are as `like` is but for that, their kernel and workload."""

    like: Run
    kernels: list[Kernel]
    workloads: list[Workload]
    figures: "array[float]"

    def __iter__(self) -> Iterator[Run]:
        like = self.like
        assert like.measurement
        measurements = map(like.measurement.with_figure, self.figures)
        for kernel, workload, own in zip(self.kernels, self.workloads, measurements, strict=True):
            yield replace(like, kernel=kernel, workload=workload, measurement=own)


class Runs(Collection[Run]):
    __slots__ = ("single", "sweeps")

    def __init__(self, single: Iterable[Run] = (), sweeps: Iterable[Sweep] = ()) -> None:
        self.single, self.sweeps = list(single), list(sweeps)

    @staticmethod
    def joined(parts: Collection["Runs"]) -> "Runs":
        single = chain.from_iterable(part.single for part in parts)
        return Runs(single, chain.from_iterable(part.sweeps for part in parts))

    def __len__(self) -> int:
        return len(self.single) + sum([len(sweep.figures) for sweep in self.sweeps])

    def __iter__(self) -> Iterator[Run]:
        return chain(self.single, *self.sweeps)

    def __contains__(self, run: object) -> bool:
        return any(own == run for own in self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Runs):
            return NotImplemented
        return (self.single, self.sweeps) == (other.single, other.sweeps)

    def __reduce__(self) -> tuple[type["Runs"], tuple[list[Run], list[Sweep]]]:
        return Runs, (self.single, self.sweeps)

    @property
    def likes(self) -> list[Run]:
        """One run stands for each sweep. Enough for whatever ignores kernels and workloads."""
        return self.single + [sweep.like for sweep in self.sweeps]

    def changed(self, change: Callable[[Run], Run]) -> "Runs":
        """`change` must neither read nor alter a run's kernel, workload or figures."""
        sweeps = (replace(sweep, like=change(sweep.like)) for sweep in self.sweeps)
        return Runs(map(change, self.single), sweeps)
