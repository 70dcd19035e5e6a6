"""What lets rows go straight into columns: that they differ only in sizes and one figure.

Such a row is not read as a whole. Its `like` was, and has passed every check for it.
"""

from array import array

import numpy as np
from msgspec.structs import replace

from site_builder import limits
from site_builder.columns import Floats
from site_builder.diagnostics import InputError
from site_builder.model import Measurement, Run
from site_builder.read.cleaning import may_be_resized
from site_builder.read.plain.collector import is_a_sample, summarised
from site_builder.read.reading import Reading
from site_builder.units import scaled

# The statistics of which one alone makes a run.
LONE_FIGURES = ("time", "median", "mean", "min")


def like_of(
    run: Run, statistic: str, count: int | None, sizes: list[str], reading: Reading
) -> Run | None:
    """A row's run with 1 for its figure. None if rows like it must be read one by one.

    `sizes` names the parameters in which they differ.
    """
    if run.status != "passed":
        return None
    if is_a_sample(run, statistic):
        run = replace(run, measurement=Measurement(samples=array("d", [1.0])))
    else:
        run = summarised(run, {statistic: 1.0}, count, 0.0)
    like = resizable(run, sizes, reading)
    return like if like and like.measurement else None


def resizable(run: Run, sizes: list[str], reading: Reading) -> Run | None:
    """The run fit to publish, if it would be the same with any other `sizes`."""
    # A formula gives each workload its own work.
    if reading.rule.flops or reading.rule.bytes:
        return None
    try:
        return reading.prepared(run) if may_be_resized(run.workload, sizes) else None
    except InputError:
        # Each of its rows will say so, with its own line.
        return None


def figure_of(number: float, factor: float) -> float:
    """In the metric's unit. Zero if it needs a closer look."""
    if not 0 < number <= limits.LARGEST_VALUE:
        return 0.0
    figure = scaled(number, factor)
    return figure if limits.SMALLEST_VALUE <= figure <= limits.LARGEST_VALUE else 0.0


def figures_of(numbers: Floats, factor: float) -> Floats:
    """`figure_of` each."""
    in_range = (numbers > 0) & (numbers <= limits.LARGEST_VALUE)
    figures = without_dust(np.where(in_range, numbers, 0) * factor)
    figures[(figures < limits.SMALLEST_VALUE) | (figures > limits.LARGEST_VALUE)] = 0
    return figures


def without_dust(numbers: Floats) -> Floats:
    """Exactly as `round(number, 6)`, since a run's id hashes its figure."""
    millionths = numbers * 1e6
    whole = np.rint(millionths)
    rounded = whole / 1e6
    # The product was itself rounded, which may have taken it across a half.
    doubtful = np.flatnonzero(np.abs(millionths - whole) + millionths * 2.0**-52 >= 0.5)
    rounded[doubtful] = [round(number, 6) for number in numbers[doubtful].tolist()]
    return rounded


def subject_of(run: Run) -> tuple[object, ...]:
    """What is timed, apart from the kernel and workload. Samples that share it may be one run."""
    return run.implementation, run.host, run.protocol, run.metric.name, run.sitting, run.revision
