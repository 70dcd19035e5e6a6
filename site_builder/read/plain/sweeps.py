"""What lets rows go straight into columns: that they differ only in sizes and one figure.

Such a row is not read as a whole. Its `like` was, and has passed every check for it.
"""

from array import array

from msgspec.structs import replace

from site_builder import limits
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
    # A formula gives each workload its own work.
    if run.status != "passed" or reading.rule.flops or reading.rule.bytes:
        return None
    try:
        if not may_be_resized(run.workload, sizes):
            return None
        if is_a_sample(run, statistic):
            like = replace(run, measurement=Measurement(samples=array("d", [1.0])))
        else:
            like = summarised(run, {statistic: 1.0}, count, 0.0)
        like = reading.prepared(like)
    except InputError:
        # Each of its rows will say so, with its own line.
        return None
    return like if like.measurement else None


def figure_of(number: float, factor: float) -> float:
    """In the metric's unit. Zero if it needs a closer look."""
    if not 0 < number <= limits.LARGEST_VALUE:
        return 0.0
    figure = scaled(number, factor)
    return figure if limits.SMALLEST_VALUE <= figure <= limits.LARGEST_VALUE else 0.0


def subject_of(run: Run) -> tuple[object, ...]:
    """What is timed, apart from the kernel and workload. Samples that share it may be one run."""
    return run.implementation, run.host, run.protocol, run.metric.name, run.sitting, run.revision
