"""What a comparison found, kernel by kernel."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from site_builder.analysis.gate.findings import Finding, Outcome
from site_builder.model import Kernel

_NEWS: tuple[Outcome, ...] = ("newly fails", "slower", "missing", "accepted", "fixed", "faster")
# A baseline has moved with a result once it has gone this share of the way.
_WITH_IT = 0.5


class Movement(NamedTuple):
    """The like findings of one implementation of a kernel."""

    findings: list[Finding]
    # How many results of this implementation and metric there are.
    of: int
    is_baseline: bool
    # On how many of them the baseline went the same way.
    with_baseline: int

    @property
    def outcome(self) -> Outcome:
        return self.findings[0].outcome


class KernelNews(NamedTuple):
    kernel: Kernel
    # The gravest first, and the baseline's own last.
    movements: list[Movement]


def by_kernel(findings: Sequence[Finding]) -> list[KernelNews]:
    """The gravest first. Kernels in which nothing changed are left out."""
    baselines = {f.benchmark.cohort.id: f.change for f in findings if is_baseline(f)}
    totals = Counter(map(_subject, findings))
    alike = defaultdict(list)
    for finding in (finding for finding in findings if finding.outcome in _NEWS):
        alike[_subject(finding), finding.outcome, finding.change is None].append(finding)
    news = defaultdict(list)
    for (subject, *_), own in alike.items():
        of_baseline = is_baseline(own[0])
        moved = [
            f
            for f in own
            if not of_baseline and _went_along(f, baselines.get(f.benchmark.cohort.id))
        ]
        news[own[0].benchmark.kernel].append(
            Movement(own, totals[subject], of_baseline, len(moved))
        )
    found = [KernelNews(kernel, sorted(own, key=_gravity)) for kernel, own in news.items()]
    return sorted(found, key=lambda one: (_gravity(one.movements[0]), one.kernel.name))


def _subject(finding: Finding) -> tuple[str, str, str]:
    """Sizes are told metric by metric, and what is missing all together."""
    benchmark = finding.benchmark
    metric = benchmark.cohort.metric.name if finding.pair.new else ""
    return benchmark.kernel_id, benchmark.result.name, metric


def is_baseline(finding: Finding) -> bool:
    baseline = finding.benchmark.cohort.baseline
    return baseline is not None and baseline.name == finding.benchmark.result.name


def _went_along(finding: Finding, theirs: float | None) -> bool:
    return bool(
        finding.change and theirs and math.log1p(theirs) / math.log1p(finding.change) >= _WITH_IT
    )


def _gravity(movement: Movement) -> tuple[object, ...]:
    """What the baseline shared is less likely the code's doing."""
    findings = movement.findings
    size = fmean(abs(math.log1p(finding.change or 0)) for finding in findings)
    shared = 2 * movement.with_baseline > len(findings)
    speed = findings[0].benchmark.cohort.metric.is_speed
    return movement.is_baseline, shared, _NEWS.index(movement.outcome), not speed, -size
