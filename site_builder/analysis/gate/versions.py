"""Two undated versions of a sweep, compared in columns, with no finding for each workload."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from site_builder.analysis.cohorts.grouping import in_cohorts
from site_builder.analysis.gate.findings import CAUSES, GateOptions, Outcome
from site_builder.analysis.gate.revisions import Revisions, as_if_followed
from site_builder.analysis.history.versions import Step, Version, VersionLog, version_logs
from site_builder.analysis.inventory.kernel_runs import take_inventory
from site_builder.config import Config
from site_builder.model import Kernel, Runs
from site_builder.model.versions import version_number

_OUTCOMES: dict[str, Outcome] = {
    "worse": "slower",
    "newly_failing": "newly fails",
    "only_old": "missing",
    "better": "faster",
    "mended": "fixed",
    "same": "no clear difference",
    "noisy": "too few samples",
    "still_failing": "still fails",
    "only_new": "only in new",
}


class VersionPair(NamedTuple):
    """One implementation of one kernel in one setting. `step` is the new version's."""

    kernel: Kernel
    log: VersionLog
    new: Version
    step: Step


class VersionsResult(NamedTuple):
    # The worst on average come first.
    pairs: list[VersionPair]
    options: GateOptions

    @property
    def counts(self) -> Counter[Outcome]:
        """Under the gate's names."""
        return +Counter[Outcome](
            {
                outcome: sum(getattr(pair.step, field) for pair in self.pairs)
                for field, outcome in _OUTCOMES.items()
            }
        )

    @property
    def failure(self) -> str | None:
        """As in the gate, single values can pass only when the threshold alone is to judge."""
        counts, compared = self.counts, [own.step for own in self.pairs if own.step.compared]
        if self.options.allow_missing:
            del counts["missing"]
        if causes := [CAUSES[outcome] for outcome in counts if outcome in CAUSES]:
            return " and ".join(causes)
        if not compared:
            return "nothing could be compared"
        if not (self.options.single_values or all(step.has_intervals for step in compared)):
            return "there are too few samples; --single-values judges by the threshold alone"
        return None


def runs_of_versions(runs: Runs, revisions: Revisions, config: Config) -> Runs | None:
    """The runs of the two, if they are different version numbers and have no dates."""
    both = revisions.old | revisions.new
    numbers = set(map(version_number, both))
    if len(numbers) != len(both) or None in numbers:
        return None
    followed = runs.with_likes(as_if_followed(runs.likes, revisions, config))
    parts = zip(followed.parts, followed.likes, strict=True)
    chosen = Runs(part for part, like in parts if like.revision_name in both)
    return None if any(like.timed_at for like in chosen.likes) else chosen


def compare_versions(
    runs: Runs, revisions: Revisions, config: Config, options: GateOptions
) -> VersionsResult:
    """`runs` are those of `runs_of_versions`."""
    config = config.model_copy(update={"change_threshold": 100 * options.threshold})
    pairs = [_pair(kernel, log, revisions) for kernel, log in _logs(runs, config)]
    pairs.sort(key=lambda pair: pair.step.severity)
    return VersionsResult(pairs, options)


def _logs(runs: Runs, config: Config) -> Iterator[tuple[Kernel, VersionLog]]:
    inventory = take_inventory(runs, config)
    batches = inventory.batches(inventory.kernels)
    for batch in (machine for whole in batches for machine in whole.by_machine()):
        table = in_cohorts(batch, by_size=np.ones(len(batch.kernels), bool))
        for kernel, logs in zip(batch.kernels, version_logs(table, config), strict=True):
            yield from ((kernel.kernel, log) for log in logs)


def _pair(kernel: Kernel, log: VersionLog, revisions: Revisions) -> VersionPair:
    """Where only one of the two ran, the other stands as having run nothing."""
    (old,), (new,) = revisions.old, revisions.new
    version = log.versions[-1]
    if version.step:
        step = version.step
    elif version.name == new:
        wrong = version.wrong
        step = Step(old=old, newly_failing=wrong, only_new=version.workloads - wrong)
    else:
        step = Step(old=old, only_old=version.workloads)
        version = replace(version, name=new, workloads=0, failed=0, wrong=0, current=0)
    return VersionPair(kernel, log, replace(version, step=step), step)
