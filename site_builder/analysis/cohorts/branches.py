"""The branch that ranks and timelines follow."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from site_builder.columns import Coded, Ints, Mask, combined, grouped

USUAL_BRANCHES = ("main", "master")


def followed_branch(branches: Iterable[str], configured: str | None) -> str:
    """`branches` has each run's."""
    return configured or likeliest_branch(Counter(filter(None, branches)))


def likeliest_branch(named: Counter[str]) -> str:
    """A usual one, or else the commonest. Empty if none is named."""
    return min(named, key=lambda name: (name not in USUAL_BRANCHES, -named[name], name), default="")


def is_off(branch: str, followed: str) -> bool:
    return branch not in ("", followed)


def off_the_branch(branch: Coded[str], kernel: Ints, configured: str | None) -> Mask:
    """Each kernel follows a branch of its own, unless one is configured."""
    pairs = grouped(kernel, branch)
    named: list[Counter[str]] = [Counter() for _ in range(np.max(kernel) + 1)]
    rows = pairs.first_rows
    for place, name, runs in zip(kernel[rows], branch.at(rows), pairs.sizes, strict=True):
        if name:
            named[place][name] = runs
    followed = Coded.of(configured or likeliest_branch(own) for own in named)
    return combined(is_off, branch, followed[kernel]).where()
