"""The head-to-head page, and the data from which its script compares any pair.

There is a directory of the kernels and hosts, and a file for each host, never for each pair.
"""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import TypeVar

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.analysis.cohorts.verdicts import failure_text
from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary, Outcome, count_of
from site_builder.columns import Floats
from site_builder.identity import fingerprint, natural_key
from site_builder.model import Metric
from site_builder.pages.devices import device_name
from site_builder.pages.numbering import Numbering
from site_builder.pages.renderer import Renderer, script
from site_builder.units import shortened

Number = TypeVar("Number", float, Floats)

_DIRECTORY = "directory"
_MOST_HOSTS_LISTED = 200
# These are read by static/head-to-head/data.js.
_BOUND_STEP = 1e-5
_HAS_INTERVAL, _DOUBTED, _BASELINE, _WIN, _TIE, _LOSS = 1, 2, 4, 8, 16, 32
_FAILED, _WRONG, _CORRECT = 64, 128, 256
_FLAGS = {"baseline": _BASELINE, "win": _WIN, "tie": _TIE, "loss": _LOSS}


def data_jobs(overview: Overview) -> urls.Jobs:
    edition = _edition(overview)
    kernels = {kernel.id: number for number, kernel in enumerate(overview.kernels)}
    jobs: urls.Jobs = {_data_path(_DIRECTORY): partial(_directory, overview, edition)}
    for host_id in overview.hosts:
        jobs[_data_path(host_id)] = partial(_host_data, host_id, overview, kernels, edition)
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
            own.kernel.detail,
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
        "implementations": [names[name] for name in sorted(own, key=natural_key)],
    }


def _host_data(
    host_id: str, overview: Overview, kernels: dict[str, int], edition: str
) -> urls.Files:
    texts = Numbering[str]()
    workloads = Numbering[tuple[str, str]]()
    measures = Numbering[tuple[str, str, Metric, bool]]()
    cohorts: list[tuple[object, ...]] = []
    for cohort in _ranked(host_id, overview):
        baseline = next((o.value for o in cohort.outcomes if o.kind == "baseline"), None)
        anchor, kernel = cohort.id if cohort.whole else "", kernels[cohort.kernel_id]
        places = [workloads[own.key, shortened(own.label, 120)] for own in cohort.workloads]
        measure = measures[cohort.protocol_key, cohort.protocol, cohort.metric, cohort.outdated]
        runs = [_runs(outcome, baseline, cohort, texts) for outcome in cohort.outcomes]
        cohorts += zip(repeat(anchor), repeat(kernel), places, repeat(measure), *runs, strict=False)
    tables = [*texts], [*workloads], [*measures]
    return {_data_path(host_id): script("receiveResults", edition, host_id, *tables, cohorts)}


def _runs(
    outcome: Outcome, baseline: float | None, cohort: CohortSummary, texts: Numbering[str]
) -> Iterable[tuple[float, ...]]:
    """A name and flags; then why it failed, or else its value and how far its bounds lie off.

    There is one for each of the cohorts that this one stands for.
    """
    name, value = texts[outcome.implementation], outcome.value
    if not value or not outcome.bounds:
        flags = _FAILED + outcome.is_wrong * _WRONG + outcome.is_correct * _CORRECT
        reason = shortened(failure_text(outcome.status, outcome.reason), 120)
        return repeat((name, flags, texts[reason]))
    flags = outcome.has_interval * _HAS_INTERVAL + outcome.doubted * _DOUBTED + _CORRECT
    flags += _FLAGS.get(outcome.kind, 0)
    if every := outcome.figures:
        below, above = (
            own.astype(int).tolist() for own in _margins(every.value, every.low, every.high)
        )
        return zip(
            repeat(name), repeat(flags), map(_short, outcome.values), below, above, strict=False
        )
    run = name, flags, _short(value), *map(int, _margins(value, *outcome.bounds))
    # Paired rounds give a speed-up that is not the ratio of the two values.
    if (speedup := outcome.speedup) and baseline:
        plain = baseline / value if cohort.metric.better == "lower" else value / baseline
        if not math.isclose(speedup, plain):
            return [(*run, _short(speedup))]
    return [run]


def _margins(value: Number, low: Number, high: Number) -> tuple[Number, Number]:
    """Rounded outwards, so that rounding never makes a tie into a win."""
    below, above = (1 - low / value) / _BOUND_STEP, (high / value - 1) / _BOUND_STEP
    return -(-below // 1), -(-above // 1)


def _short(value: float) -> float:
    rounded = float(f"{value:.6g}")
    return int(rounded) if rounded.is_integer() and rounded < 1e15 else rounded
