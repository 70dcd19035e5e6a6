"""Runs as a reader gathers them: one at a time, or a sweep of them in columns."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from site_builder.model.measurement import Measurement
from site_builder.model.run import Run
from site_builder.model.setting import Kernel, resized


class Sweep(Struct, frozen=True, gc=False):
    """Runs that are as `like` is, but for their figures, sizes and kernel."""

    like: Run
    # Each run's one figure, or the median of its `samples`. Zeros, if `like` is a failure.
    figures: "array[float]"
    # By the name of a parameter, each in the smallest type that holds it.
    sizes: "dict[str, array[int]]"
    # Empty if all are of `like`'s kernel.
    kernels: list[Kernel]
    # Where runs were timed several times: as many for each as `like` has, one run after another.
    samples: "array[float] | None" = None

    @property
    def samples_each(self) -> int:
        return len(self.samples or ()) // len(self.figures)

    def __iter__(self) -> Iterator[Run]:
        like, count = self.like, len(self.figures)
        for kernel, workload, figures in zip(
            self.kernels or [like.kernel] * count,
            resized(like.workload, self.sizes) if self.sizes else [like.workload] * count,
            self._measurements(),
            strict=True,
        ):
            yield replace(like, kernel=kernel, workload=workload, measurement=figures)

    def _measurements(self) -> Iterable[Measurement | None]:
        if samples := self.samples:
            each = self.samples_each
            starts = range(0, len(samples), each)
            return (Measurement(samples=samples[start : start + each]) for start in starts)
        form = self.like.measurement
        return (form and form.with_figure(figure) for figure in self.figures)


class Runs(Collection[Run]):
    """Files keep the order in which they were read. The rows of one file need not."""

    __slots__ = ("parts",)

    def __init__(self, parts: Iterable[Run | Sweep] = ()) -> None:
        self.parts = list(parts)

    @staticmethod
    def joined(files: Iterable["Runs"]) -> "Runs":
        return Runs(chain.from_iterable(own.parts for own in files))

    def __len__(self) -> int:
        return sum([len(part.figures) if isinstance(part, Sweep) else 1 for part in self.parts])

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __iter__(self) -> Iterator[Run]:
        for part in self.parts:
            if isinstance(part, Sweep):
                yield from part
            else:
                yield part

    def __contains__(self, run: object) -> bool:
        return any(own == run for own in self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Runs) and self.parts == other.parts

    def __reduce__(self) -> tuple[type["Runs"], tuple[list[Run | Sweep]]]:
        return Runs, (self.parts,)

    @property
    def likes(self) -> list[Run]:
        """A run for each part: enough for whatever ignores sizes and kernels."""
        return [part.like if isinstance(part, Sweep) else part for part in self.parts]

    def with_likes(self, likes: Sequence[Run]) -> "Runs":
        """Each takes the place of one of `likes`, whose kernel, workload and figures it keeps."""
        return Runs(
            replace(part, like=like) if isinstance(part, Sweep) else like
            for part, like in zip(self.parts, likes, strict=True)
        )

    @property
    def kernels(self) -> set[Kernel]:
        listed = (part.kernels for part in self.parts if isinstance(part, Sweep))
        return {run.kernel for run in self.likes}.union(*listed)
