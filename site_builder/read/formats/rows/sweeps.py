"""Takes the JSON rows that are plain runs straight into columns."""

from array import array
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace
from pydantic import ValidationError

from site_builder.diagnostics import InputError
from site_builder.model import Kernel, Run, Sweep, parameter_of
from site_builder.read.cleaning import publishable
from site_builder.read.decode import Place
from site_builder.read.plain.collector import Figure, RunCollector, is_a_sample
from site_builder.read.plain.schema import Row, field_for, is_time, time_field
from site_builder.read.plain.sweeps import LONE_FIGURES, figure_of, like_of, subject_of
from site_builder.read.reading import Reading

_MOST_REMEMBERED = 4096


class Described(NamedTuple):
    """A row, read as far as its figures."""

    run: Run
    figures: dict[str, Figure]
    samples: int | None
    counter: object


class _Kind(NamedTuple):
    """Rows that differ only in their kernel, their sizes and their figure."""

    sweep: Sweep
    factor: float
    # If their figures are single samples: their run as it was read.
    sampled: Run | None


class SweepFiller:
    def __init__(
        self, reading: Reading, collector: RunCollector, describe: Callable[[Any, Place], Described]
    ) -> None:
        self._reading, self._collector, self._describe = reading, collector, describe
        self._kinds: dict[bytes, _Kind | None] = {}
        # Samples are runs of their own until the file times something twice. Then this is None.
        self._samples: dict[object, tuple[_Kind, str, dict[str, Any], float, Place]] | None = {}

    def add(self, row: Any, place: Place) -> bool:
        """False if the row must be read as a whole."""
        key = _figure_key(tuple(row)) if type(row) is dict else None
        if not key or len(self._kinds) > _MOST_REMEMBERED:
            return False
        number, name, parameters = row[key], row.get("kernel", ""), row.get("parameters", {})
        if (
            type(number) not in (float, int)
            or type(name) is not str
            or type(parameters) is not dict
        ):
            return False
        sizes = {n: size for n, v in parameters.items() if type(size := parameter_of(v)) is int}
        blanks = {key: 0, "kernel": bool(name), "parameters": parameters | dict.fromkeys(sizes, 0)}
        try:
            # Unlike a tuple, this tells true from 1.
            form = msgpack.encode(row | blanks)
        except (TypeError, ValueError, OverflowError):
            return False
        if form not in self._kinds:
            self._kinds[form] = self._kind_of(row, list(sizes), place)
        if not (kind := self._kinds[form]) or not (figure := figure_of(number, kind.factor)):
            return False
        sweep = kind.sweep
        if not (kernel := _kernel(sweep.like.kernel.suite, name) if name else sweep.like.kernel):
            return False
        if kind.sampled:
            workload = frozenset((dict(kind.sampled.workload.parameters) | sizes).items())
            timed = subject_of(kind.sampled), kernel, workload
            if self._samples is None or timed in self._samples:
                return False
            self._samples[timed] = kind, name, parameters, figure, place
        sweep.figures.append(figure)
        sweep.kernels.append(kernel)
        for parameter, size in sizes.items():
            sweep.sizes[parameter].append(size)
        return True

    def _kind_of(self, row: Any, sizes: list[str], place: Place) -> _Kind | None:
        try:
            run, figures, count, counter = self._describe(row, place)
        except InputError:
            return None
        if counter or len(figures) != 1:
            return None
        ((statistic, figure),) = figures.items()
        if not (like := like_of(run, statistic, count, sizes, self._reading)):
            return None
        sweep = Sweep(like, array("d"), {name: array("q") for name in sizes}, [])
        return _Kind(sweep, figure.factor, run if is_a_sample(run, statistic) else None)

    def give_up_samples(self) -> None:
        """A sample is about to be pooled, and may belong with any that came before it."""
        for kind, name, parameters, figure, place in (self._samples or {}).values():
            assert kind.sampled
            run = replace(kind.sampled, workload=self._reading.workload(parameters))
            run = replace(run, kernel=Kernel(run.kernel.suite, name, name)) if name else run
            self._collector.add(run, {"time": Figure(figure, "time", 1.0)}, place)
        self._samples = None

    def finish(self) -> None:
        kinds = (kind for kind in self._kinds.values() if kind and kind.sweep.figures)
        kept = [kind.sweep for kind in kinds if self._samples is not None or not kind.sampled]
        # The first row of its kind may have gone another way.
        self._reading.result.runs.parts += [
            replace(sweep, like=replace(sweep.like, kernel=sweep.kernels[0])) for sweep in kept
        ]


@lru_cache(maxsize=256)
def _figure_key(keys: tuple[str, ...]) -> str | None:
    """The key of a row's figure, if it has just one and that makes a run."""
    fields = {key: field_for(key) for key in keys}
    statistics = {key: (time_field(field) or [field])[0] for key, field in fields.items()}
    times = [key for key, statistic in statistics.items() if is_time(statistic)]
    is_spelt_otherwise = any(f in ("kernel", "parameters") and k != f for k, f in fields.items())
    is_plain = len(times) == 1 and statistics[times[0]] in LONE_FIGURES and not is_spelt_otherwise
    return times[0] if is_plain else None


@lru_cache(maxsize=16384)
def _kernel(suite: str, name: str) -> Kernel | None:
    """None if the name is refused. `suite` is fit to publish already."""
    try:
        Row.model_validate({"kernel": name})
        return replace(publishable(Kernel("", name, name)), suite=suite)
    except (ValidationError, InputError):
        return None
