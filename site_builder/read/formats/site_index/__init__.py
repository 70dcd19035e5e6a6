"""A built site's `index.json`: its runs, with their ids, figures and credit as published."""

from collections import Counter
from typing import Any

import msgspec

from site_builder import limits
from site_builder.diagnostics import refusal
from site_builder.published.index import Index
from site_builder.published.kernel import CohortData, KernelData
from site_builder.read.decode import Records
from site_builder.read.format import RecordFormat
from site_builder.read.formats.site_index.runs import runs_of
from site_builder.read.reading import Reading
from site_builder.units import counted
from site_builder.validation import quoted

# The field of the notice that a site holds only some of its runs.
THINNED = "slim_cohorts"
_REBUILD = "Build or download that site again."


def _recognises(record: dict[str, Any]) -> bool:
    return {"schema_version", "hardware", "kernels"} <= record.keys()


def _read(records: Records, reading: Reading) -> None:
    for value, place in records:
        try:
            index = msgspec.convert(value, Index)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise refusal(f"is not as site-build wrote it: {error}", _REBUILD) from None
        if index.left_out:
            message = f"that site left out what {counted(len(index.left_out), 'error')} had spoilt"
            reading.report("info", message, "Those runs are missing here too.")
        hardware = {model.id: model for model in index.hardware}
        kernels = {}
        for number, listing in enumerate(index.kernels):
            with reading.item(place.at("kernels", number)):
                kernels[number] = _kernel(listing.data, reading)
        if slim := sum(kernel.slim_cohorts for kernel in kernels.values()):
            message = (
                f"that site's `workload_detail` left out the runs of {counted(slim, 'comparison')}"
            )
            reading.report(
                "notice", message, "To have them all, read its records instead.", place.at(THINNED)
            )
        _place_failures([cohort for kernel in kernels.values() for cohort in kernel.cohorts])
        for number, kernel in kernels.items():
            with reading.item(at := place.at("kernels", number)):
                for run in runs_of(kernel, hardware, reading):
                    with reading.item(at):
                        reading.add(run)


def _place_failures(cohorts: list[CohortData]) -> None:
    """A cohort of failures has no metric. Without its protocol's usual one it is counted apart."""
    uses = Counter((c.protocol.id, c.role, c.metric) for c in cohorts if c.metric)
    usual = {(protocol, role): what for (protocol, role, what), _ in reversed(uses.most_common())}
    for cohort in cohorts:
        cohort.metric = cohort.metric or usual.get((cohort.protocol.id, cohort.role))


def _kernel(name: str, reading: Reading) -> KernelData:
    path = reading.side_file(name)
    if not path:
        remedy = "Keep the site's kernels folder beside its index.json."
        raise refusal(f"{quoted(name)} is missing, or lies outside the site", remedy)
    if path.stat().st_size > limits.FILE_BYTES:
        limit = f"{limits.FILE_BYTES // limits.MEGABYTE} MB on file size"
        raise refusal(f"{quoted(name)} is over the limit of {limit}", "Read its records instead.")
    try:
        return msgspec.json.decode(path.read_bytes(), type=KernelData)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise refusal(f"{quoted(name)} is not as site-build wrote it: {error}", _REBUILD) from None


FORMAT = RecordFormat("site-index", _recognises, _read)
