"""How the newest undated versions stand to those before them, over the whole site."""

from collections.abc import Iterable
from typing import NamedTuple

from site_builder.analysis.history.versions import Step, VersionLog
from site_builder.analysis.summaries import KernelSummary


class NewestStep(NamedTuple):
    """Of one implementation of one kernel in one setting."""

    kernel: KernelSummary
    log: VersionLog
    step: Step

    @property
    def direction(self) -> str:
        return self.log.direction_of(self.step)


def newest_steps(kernels: Iterable[KernelSummary]) -> list[NewestStep]:
    """The worst on average come first."""
    steps = [
        NewestStep(kernel, log, step)
        for kernel in kernels
        for log in kernel.versions
        if (step := log.versions[-1].step)
    ]
    return sorted(steps, key=lambda own: own.step.severity)
