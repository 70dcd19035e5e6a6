"""One state of the site. It runs a build's own jobs, each when one of its files is asked for."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from site_builder import urls
from site_builder.analysis.dense import analysed
from site_builder.analysis.inventory.kernel_runs import Inventory, KernelRuns
from site_builder.analysis.summaries import KernelSummary
from site_builder.build import Site
from site_builder.export import spreadsheet

_JOBS_KEPT = 16

# By kernel id: what a summary was made from, and the summary.
Summaries = dict[str, tuple[object, KernelSummary]]


class Snapshot:
    def __init__(self, site: Site, summaries: Summaries) -> None:
        """`summaries` outlives the snapshot, so that only changed kernels are analysed again."""
        self.site = site
        self._summaries = summaries
        self._kernels = {urls.kernel(kernel.id): kernel for kernel in site.inventory.kernels}
        self._plain = site.pages.plain()
        self._files = lru_cache(_JOBS_KEPT)(self._make)

    def get(self, path: str) -> bytes | None:
        if path in self.site.static_files:
            return self.site.static_files[path]
        # Browsers ask for this unbidden, and finding that it is absent would analyse every kernel.
        if path == "favicon.ico":
            return None
        found = self._files(urls.stem_of(path)).get(path)
        return self._files(path).get(path) if found is None else found

    def _make(self, name: str) -> urls.Files:
        if name in self._kernels:
            batch = self.site.inventory.batch([self._kernels[name]])
            return self.site.kernel_job.files(analysed(batch, self.site.config)[0])
        if name == spreadsheet.ALL_RUNS:
            sheets = (self.get(spreadsheet.path_of(k.id)) or b"" for k in self._kernels.values())
            return {name: b"".join(spreadsheet.joined(sheets))}
        make = self._plain.get(name) or self._overview.get(name)
        return make() if make else {}

    @cached_property
    def _overview(self) -> urls.Jobs:
        inventory, config = self.site.inventory, self.site.config
        inputs = {kernel.id: (rows, config) for kernel, rows in _rows_by_kernel(inventory)}
        known = {
            kernel_id: summary
            for kernel_id, (made_from, summary) in self._summaries.items()
            if inputs.get(kernel_id) == made_from
        }
        for batch in inventory.batches([own for own in inventory.kernels if own.id not in known]):
            known |= {own.summary.id: own.summary for own in analysed(batch, config)}
        self._summaries.clear()
        self._summaries |= {key: (made_from, known[key]) for key, made_from in inputs.items()}
        return self.site.overview_jobs([known[kernel.id] for kernel in inventory.kernels])


def _rows_by_kernel(inventory: Inventory) -> Iterator[tuple[KernelRuns, object]]:
    """Each kernel's rows in a form that can be compared with an earlier table's."""
    table = inventory.table
    sweeps = [folded and folded.sweep for folded in table.runs.folded.at()]
    columns = table.runs.at(), table.setting.at(), table.sitting.at(), sweeps
    for kernel in inventory.kernels:
        yield kernel, [column[kernel.rows.start : kernel.rows.stop] for column in columns]
