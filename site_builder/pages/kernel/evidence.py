"""Plans a kernel's evidence: cohorts, folded by setting, in parts that each fit on a page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from site_builder.analysis.cohorts.panels import by_setting
from site_builder.analysis.results import Cohort, KernelAnalysis, Result, metric_title
from site_builder.identity import natural_key
from site_builder.pages.chart_data.samples import samples_rows
from site_builder.pages.kernel.labels import host_notes, protocol_notes, workload_labels
from site_builder.pages.paging import chunks
from site_builder.words import SETUP_COST

_ROWS_SHOWN = 15
_SPARE_ROWS = 5
_RUNS_IN_A_PART = 80
_EARLIER_IN_A_PART = 600
_EARLIER_IN_A_ROW = 5


class Setting(NamedTuple):
    """The cohorts that differ only in their workload. With several, they share a fold."""

    first: Cohort
    note: str
    shared: str
    workloads: int
    failed: int
    # It is the kernel's only one, and so needs no click.
    opened: bool


class Part(NamedTuple):
    """A cohort, or more of its runs."""

    setting: Setting
    cohort: Cohort
    title: str
    # Of its current runs. A part that continues the cohort has none that are unfolded.
    unfolded: range | None
    folded: range
    earlier: Sequence[Result]
    all_earlier: int

    @property
    def rows(self) -> float:
        own = 0 if self.unfolded is None else len(self.unfolded) + samples_rows(self.cohort)
        return 1 + own + len(self.folded) + len(self.earlier) / _EARLIER_IN_A_ROW

    @property
    def anchors(self) -> list[str]:
        start = self.folded.start if self.unfolded is None else 0
        results = (*self.cohort.current[start : self.folded.stop], *self.earlier)
        ids = [name for result in results for name in (result.id, *result.aliases)]
        return ids if self.unfolded is None else [self.cohort.id, *ids]


def evidence_parts(analysis: KernelAnalysis) -> Iterator[Part]:
    """Hosts that have since been upgraded come last."""
    cohorts = analysis.cohorts
    newest = by_setting([cohort for cohort in cohorts if not cohort.outdated])
    settings = newest + by_setting([cohort for cohort in cohorts if cohort.outdated])
    several_metrics = len({cohort.metric.name for cohort in cohorts}) > 1
    several_workloads = len({cohort.workload.key for cohort in cohorts}) > 1
    old_failures = _compacted_failures(analysis)
    hosts = host_notes({own[0].host for own in settings})
    for own, protocol in zip(settings, protocol_notes([own[0] for own in settings]), strict=True):
        metric = metric_title(own) if several_metrics else ""
        if own[0].metric.role == "setup":
            metric = f"{SETUP_COST}: {metric_title(own)}"
        labels = workload_labels(own)
        setting = Setting(
            first=own[0],
            note=" · ".join(filter(None, (hosts[own[0].host.id], protocol, metric))),
            shared=labels.shared,
            workloads=len(own),
            failed=sum([len(cohort.failed) for cohort in own]),
            opened=len(newest) == 1 and not own[0].outdated,
        )
        for cohort in own:
            title = labels.own[cohort.workload.key] or labels.shared * several_workloads
            yield from _parts(setting, cohort, title, old_failures[cohort.id])


def _parts(
    setting: Setting, cohort: Cohort, title: str, old_failures: list[Result]
) -> Iterator[Part]:
    count = len(cohort.current)
    shown = count if count <= _ROWS_SHOWN + _SPARE_ROWS else _ROWS_SHOWN
    earlier = sorted([*cohort.history, *old_failures], key=lambda r: (natural_key(r.name), r.name))
    folds = chunks(range(shown, count), _RUNS_IN_A_PART) or [range(count, count)]
    pieces = zip_longest(folds, chunks(earlier, _EARLIER_IN_A_PART))
    for number, (runs, some) in enumerate(pieces):
        yield Part(
            setting=setting,
            cohort=cohort,
            title=title,
            unfolded=None if number else range(shown),
            folded=runs if isinstance(runs, range) else range(0),
            earlier=some or (),
            all_earlier=len(earlier),
        )


def _compacted_failures(analysis: KernelAnalysis) -> dict[str, list[Result]]:
    """By cohort. Other old points are in the charts and the JSON alone."""
    found: dict[str, list[Result]] = defaultdict(list)
    failed = {result.id for result in analysis.compacted_failures}
    for timeline in analysis.timelines if failed else ():
        older = reversed(timeline.points[: timeline.compacted])
        found[timeline.cohort_id] += [
            result
            for point in older
            if point.repeats or not point.value
            for result in point.results
            if result.id in failed
        ]
    return found
