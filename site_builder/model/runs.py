"""Runs as a reader gathers them: one at a time, or a sweep of them in columns."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from site_builder.model.run import Run
from site_builder.model.setting import Kernel, resized


class Sweep(Struct, frozen=True, gc=False):
    """Runs of one figure each, which are as `like` is but for that, their sizes and kernel."""

    like: Run
    figures: "array[float]"
    # By the name of a parameter.
    sizes: "dict[str, array[int]]"
    # Empty if all are of `like`'s kernel.
    kernels: list[Kernel]

    def __iter__(self) -> Iterator[Run]:
        like, count = self.like, len(self.figures)
        assert like.measurement
        for kernel, workload, figures in zip(
            self.kernels or [like.kernel] * count,
            resized(like.workload, self.sizes) if self.sizes else [like.workload] * count,
            map(like.measurement.with_figure, self.figures),
            strict=True,
        ):
            yield replace(like, kernel=kernel, workload=workload, measurement=figures)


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

    def __bool__(self) -> bool:
        return bool(self.single or self.sweeps)

    def __iter__(self) -> Iterator[Run]:
        return chain(self.single, chain.from_iterable(self.sweeps))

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
        """The single runs, and one for each sweep: enough for what ignores sizes and kernels."""
        return self.single + [sweep.like for sweep in self.sweeps]

    def with_likes(self, likes: Sequence[Run]) -> "Runs":
        """Each takes the place of one of `likes`, whose kernel, workload and figures it keeps."""
        pairs = zip(self.sweeps, likes[len(self.single) :], strict=True)
        return Runs(likes[: len(self.single)], (replace(own, like=like) for own, like in pairs))

    @property
    def kernels(self) -> set[Kernel]:
        return {run.kernel for run in self.likes}.union(*(sweep.kernels for sweep in self.sweeps))
