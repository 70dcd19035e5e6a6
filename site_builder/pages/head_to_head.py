"""The head-to-head page, and the data from which its script compares any pair.

There is a directory of the kernels and hosts, and a file for each host, never for each pair. Of a
long sweep that file has only a listing, and the script reads the kernel's shards.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.cohorts.verdicts import failure_text
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary, Outcome, count_of
from site_builder.export.sides import is_only_in_shards, side_of, steps_to_bounds
from site_builder.export.workloads import setting_key
from site_builder.identity import fingerprint, natural_key
from site_builder.model import Metric
from site_builder.pages.kernel_rows import detail_of
from site_builder.pages.numbering import Numbering
from site_builder.pages.renderer import Renderer, script
from site_builder.units import shortened
from site_builder.words import device_name, harness_name

_DIRECTORY = "directory"
_MOST_HOSTS_LISTED = 200

# Of each kernel that is only in shards, the number of each of its settings there.
_SettingNumbers = dict[str, dict[tuple[object, ...], int]]


def data_jobs(overview: Overview) -> urls.Jobs:
    edition = _edition(overview)
    kernels = {kernel.id: number for number, kernel in enumerate(overview.kernels)}
    jobs: urls.Jobs = {_data_path(_DIRECTORY): partial(_directory, overview, edition)}
    sharded = {
        kernel.id: {key: at for at, key in enumerate(dict.fromkeys(map(setting_key, kernel.cases)))}
        for kernel in overview.kernels
        if is_only_in_shards(kernel.cases)
    }
    for host_id in overview.hosts:
        write = partial(_host_data, host_id, overview, kernels, sharded, edition)
        jobs[_data_path(host_id)] = write
    return jobs


def head_to_head_page(overview: Overview, renderer: Renderer) -> urls.Files:
    path = urls.html(urls.HEAD_TO_HEAD)
    hosts = [
        (host, count_of(cohorts))
        for host in overview.hosts.values()
        if (cohorts := [c for c in _ranked(host.id, overview) if len(c.outcomes) > 1])
    ]
    hosts.sort(key=lambda entry: -entry[1])
    page = renderer.page(
        "head_to_head.html",
        path,
        "Head to head",
        overview.inventory.credits,
        edition=_edition(overview),
        hosts=hosts[:_MOST_HOSTS_LISTED],
    )
    return {path: page}


def _edition(overview: Overview) -> str:
    """Kernels go by number, so a browser must not mix files from builds that number them apart."""
    return fingerprint([kernel.id for kernel in overview.kernels], list(overview.hosts))


def _data_path(name: str) -> str:
    return f"{urls.HEAD_TO_HEAD}/{name}.js"


def _ranked(host_id: str, overview: Overview) -> list[CohortSummary]:
    return [c for c in overview.cohorts_by_host[host_id] if c.metric.role != "setup" and c.outcomes]


def _directory(overview: Overview, edition: str) -> urls.Files:
    kernels = [
        (
            own.id,
            own.kernel.name,
            detail_of(own.kernel),
            any("suspect-workload" in c.flags for c in own.cases[:1]),
        )
        for own in overview.kernels
    ]
    names = Numbering[str]()
    hosts = [
        _listing(host, cohorts, names)
        for host in overview.hosts.values()
        if (cohorts := _ranked(host.id, overview))
    ]
    return {_data_path(_DIRECTORY): script("receiveDirectory", edition, kernels, hosts, [*names])}


def _listing(
    host: KnownHost, cohorts: Sequence[CohortSummary], names: Numbering[str]
) -> dict[str, object]:
    own = {outcome.implementation for cohort in cohorts for outcome in cohort.outcomes}
    return {
        "id": host.id,
        "label": host.own_label,
        "hardware": device_name(host.hardware),
        "hardwareId": host.hardware.id,
        "family": host.hardware.family,
        "software": dict(host.software),
        "details": dict(host.details),
        "protocols": sorted({cohort.protocol_key for cohort in cohorts}),
        "cohorts": count_of(cohorts),
        "contested": count_of(c for c in cohorts if len(c.outcomes) > 1 and not c.outdated),
        "hasWrong": any(outcome.is_wrong for cohort in cohorts for outcome in cohort.outcomes),
        "implementations": [names[name] for name in sorted(own, key=natural_key)],
    }


def _host_data(
    host_id: str,
    overview: Overview,
    kernels: dict[str, int],
    sharded: _SettingNumbers,
    edition: str,
) -> urls.Files:
    texts = Numbering[str]()
    workloads = Numbering[tuple[str, str]]()
    measures = Numbering[tuple[str, str, Metric, bool]]()
    cohorts: list[tuple[object, ...]] = []
    in_shards: dict[tuple[int, int, int], list[CohortSummary]] = defaultdict(list)
    for cohort in _ranked(host_id, overview):
        kernel = kernels[cohort.kernel_id]
        harness = harness_name(cohort.protocol)
        measure = measures[cohort.protocol_key, harness, cohort.metric, cohort.outdated]
        if settings := sharded.get(cohort.kernel_id):
            in_shards[kernel, measure, settings[setting_key(cohort)]].append(cohort)
        else:
            workload = workloads[cohort.workload_key, shortened(cohort.workload, 120)]
            runs = [_run(outcome, cohort, texts) for outcome in cohort.outcomes]
            cohorts.append((cohort.id if cohort.whole else "", kernel, workload, measure, *runs))
    sweeps = [(*place, *_extent(cases)) for place, cases in in_shards.items()]
    tables = [*texts], [*workloads], [*measures]
    content = script("receiveResults", edition, host_id, *tables, cohorts, sweeps)
    return {_data_path(host_id): content}


def _extent(cases: Sequence[CohortSummary]) -> tuple[int, list[str]]:
    """How many runs they have, and of which implementations."""
    names = {outcome.implementation for case in cases for outcome in case.outcomes}
    return sum(case.weight * len(case.outcomes) for case in cases), sorted(names)


def _run(outcome: Outcome, cohort: CohortSummary, texts: Numbering[str]) -> tuple[float, ...]:
    """A name and flags; then why it failed, or else its value and how far its bounds lie off."""
    side = side_of(outcome, cohort)
    name, value = texts[side.implementation], outcome.value
    if not value or not outcome.bounds:
        reason = shortened(failure_text(outcome.status, outcome.reason), 120)
        return name, side.flags, texts[reason]
    run = name, side.flags, _short(value), *map(int, steps_to_bounds(value, *outcome.bounds))
    return (*run, _short(side.paired_speedup)) if side.paired_speedup else run


def _short(value: float) -> float:
    rounded = float(f"{value:.6g}")
    return int(rounded) if rounded.is_integer() and rounded < 1e15 else rounded
