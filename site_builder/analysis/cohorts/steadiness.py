"""Whether a figure is one that a rerun would give again."""

from site_builder.published.kernel import Reruns

_UNSTEADY = 1.5


def is_unsteady(reruns: Reruns) -> bool:
    """Whether unchanged code has given figures half as far apart again."""
    return reruns.high >= _UNSTEADY * reruns.low
