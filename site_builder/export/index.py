"""`index.json`, and the JSON Schemas that a site publishes beside it."""

from functools import cache

import msgspec

from site_builder import urls
from site_builder.analysis.across_kernels.overview import Overview
from site_builder.export.tables import table_paths
from site_builder.model.peaks import GIGA, TERA, Peaks
from site_builder.published.index import HardwareListing, Index, KernelListing, Omission, PeaksData
from site_builder.published.schemas import PUBLISHED, json_schema


def index_file(overview: Overview, title: str, left_out: list[Omission]) -> urls.Files:
    hardware = [
        HardwareListing(
            id=model.id,
            name=model.name,
            vendor=model.vendor,
            family=model.family,
            architecture=model.architecture,
            url=urls.html(urls.hardware(model.id)),
            runs=total.runs,
            peaks=_peaks(total.hosts[0].peaks) if total.hosts else None,
        )
        for total in overview.hardware.values()
        for model in [total.hardware]
    ]
    kernels = [
        KernelListing(
            id=summary.id,
            name=summary.kernel.name,
            suite=summary.kernel.suite or None,
            url=urls.html(stem := urls.kernel(summary.id)),
            data=f"{stem}.json",
            csv=f"{stem}.csv",
            hardware=tuple(kernel.hardware),
            runs=sum(summary.runs.values()),
            workloads=paths.whole,
            shards=paths.shard_index,
        )
        for summary, kernel in zip(overview.kernels, overview.inventory.kernels, strict=True)
        for paths in [table_paths(summary, overview.inventory.run_count)]
    ]
    return {f"{urls.HOME}.json": msgspec.json.encode(Index(1, title, hardware, kernels, left_out))}


def _peaks(peaks: Peaks | None) -> PeaksData | None:
    if not peaks:
        return None
    return PeaksData(
        peaks.bandwidth and round(peaks.bandwidth / GIGA, 6),
        {name: round(rate / TERA, 9) for name, rate in peaks.compute},
        peaks.cache,
        peaks.sources,
    )


@cache
def schema_files() -> urls.Files:
    return {
        urls.schema(name): msgspec.json.format(msgspec.json.encode(json_schema(name)))
        for name in PUBLISHED
    }
