"""Jumps too large to wait for, where there are too few points to test them. All are logarithms."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

POINTS_TO_CONFIRM = 3
# A stretch with fewer points than this may be a noisy week.
BURST = 8
# A busy machine can make a whole sitting twice as slow, and no more.
LARGEST_SPIKE = 2.5
# A jump is large at this many times the threshold.
LARGE = 3
# It must go this far beyond what earlier points did by themselves.
MARGIN_OVER_SPIKES = 1.5
# In a longer series the tests have points enough, and what they passed over was a spike.
_POINTS_TO_KNOW_SPIKES = 12


def large_jumps(logs: Sequence[float], cuts: Sequence[int], threshold: float) -> set[int]:
    """The index of the first point after each, apart from the `cuts` that are known already."""
    beyond_any_spike = max(math.log(LARGEST_SPIKE), threshold)
    if len(logs) < _POINTS_TO_KNOW_SPIKES:
        gaps = enumerate((abs(b - a) for a, b in pairwise(logs)), start=1)
        jumps, least = {index for index, gap in gaps if gap > beyond_any_spike}, LARGE * threshold
    else:
        jumps, least = set(), beyond_any_spike
    for start, end in pairwise(sorted({0, *cuts, *jumps, len(logs)})):
        jumps.update(start + index for index in _lasting(logs[start:end], least))
    return jumps - set(cuts)


def gap_between(old: Sequence[float], new: Sequence[float]) -> float:
    """From the nearest point of one to the nearest of the other. Negative if they overlap."""
    return max(min(new) - max(old), min(old) - max(new))


def _lasting(logs: Sequence[float], least: float) -> Iterator[int]:
    """Those after which no point comes back."""
    start = 0
    for index in range(1, len(logs)):
        if abs(logs[index] - logs[index - 1]) < least:
            continue
        old, new = logs[start:index], logs[index:]
        if gap_between(old, new) >= max(least, MARGIN_OVER_SPIKES * (max(old) - min(old))):
            yield index
            start = index
