"""Gives each run its id, and makes one run of a measurement that arrived twice.

Hashing is the dearest thing that is done to a plain run, so ids are worked out only when asked for.
"""

import dataclasses
import hashlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

import numpy as np
from msgspec import Struct, msgpack
from msgspec.structs import replace

from site_builder.analysis.inventory.result_table import Fault, ResultTable, Setting
from site_builder.analysis.inventory.sittings import Sitting
from site_builder.columns import Coded, Ints, Mask, combined, grouped, members, sort_key
from site_builder.identity import fingerprint
from site_builder.model import Host, Measurement, Metric, Origin, Protocol, Run, Status


def ids_of(table: ResultTable, rows: Ints) -> list[str]:
    runs = table.runs
    given = runs.details[rows].map(lambda details: details.given_ids and details.given_ids.run)
    ids = combined(lambda settled, own: settled or own or "", table.settled_id[rows], given)
    unknown = ~ids.where()
    return ids.appended(unknown, _hashed(table, rows[unknown])).at()


def _hashed(table: ResultTable, rows: Ints) -> list[str]:
    runs = table.runs
    key = runs.workload[rows].made().map(lambda workload: workload.key)
    where = runs.host[rows], runs.protocol[rows], runs.metric[rows]
    contents = zip(
        combined(_setting_id, table.kernel_id[rows], key, *where).at(),
        runs.implementation.at(rows),
        combined(_when, runs.observed_at[rows], runs.sitting[rows]).at(),
        runs.revision[rows].map(lambda revision: (revision and revision.name) or None).at(),
        map(_figures, runs.measurements(rows), runs.status.at(rows), runs.reason.at(rows)),
        strict=True,
    )
    return [hashlib.sha256(text).hexdigest()[:16] for text in map(msgpack.encode, contents)]


def _setting_id(
    kernel_id: str, workload_key: str, host: Host, protocol: Protocol, metric: Metric
) -> str:
    """From the host as its file gives it, so that neither aliases nor other files move an id."""
    return fingerprint(
        (kernel_id, workload_key, protocol.key),
        (host.label, host.hardware.id, host.software, host.digest),
        (metric.name, metric.statistic, metric.unit),
    )


def _when(observed_at: datetime | None, sitting: str) -> str | None:
    """Two undated sittings that agree to the last digit are still two."""
    return observed_at.isoformat() if observed_at else sitting or None


def _figures(own: Measurement | None, status: Status, reason: str | None) -> tuple[object, ...]:
    if not own:
        return status, reason
    if own.samples:
        return (hashlib.sha256(array("d", sorted(own.samples))).hexdigest(),)
    return own.value, own.count, own.deviation, own.minimum, own.maximum, own.quantiles


class _Copy(Struct, frozen=True, gc=False):
    """A row that may repeat another."""

    row: int
    # Where its workload is, which is another's row if it restates that one.
    workload_row: int
    id: str
    run: Run
    setting: Setting
    sitting: Sitting
    fault: Fault | None
    origins: tuple[Origin, ...]
    aliases: tuple[str, ...] = ()


def distinct(table: ResultTable) -> ResultTable:
    """Each measurement once, with all the files that it came in."""
    suspected = _may_repeat(table)
    rows = np.flatnonzero(suspected)
    if not len(rows):
        return table
    columns = (table.setting, table.sitting, table.fault, table.origins)
    copies = list(
        map(
            _Copy,
            rows.tolist(),
            rows.tolist(),
            ids_of(table, rows),
            table.runs.at(rows),
            *(column.at(rows) for column in columns),
        )
    )
    kept = [
        copy
        for of_kernel in members(table.kernel_id.codes[rows], np.arange(len(rows)))
        for copy in _without_restated(_without_twins([copies[at] for at in of_kernel]))
    ]
    places = [copy.row for copy in kept]
    workload_rows = np.arange(len(table))
    workload_rows[places] = [copy.workload_row for copy in kept]
    runs = dataclasses.replace(table.runs, workload=table.runs.workload[workload_rows])
    table = dataclasses.replace(
        table,
        runs=runs.changed(places, [copy.run for copy in kept]),
        setting=table.setting.changed(places, [copy.setting for copy in kept]),
        fault=table.fault.changed(places, [copy.fault for copy in kept]),
        origins=table.origins.changed(places, [copy.origins for copy in kept]),
        settled_id=table.settled_id.changed(places, [copy.id for copy in kept]),
        aliases=table.aliases.changed(places, [copy.aliases for copy in kept]),
    )
    stays = ~suspected
    stays[places] = True
    return table[stays]


def _may_repeat(table: ResultTable) -> Mask:
    """Rows that agree with another in much of what is hashed, or whose kernel has given ids."""
    runs = table.runs
    rough = runs.measurement.numbers(lambda own: (own.value or min(own.samples)) if own else 0)
    of_sweep = np.where(runs.repeats.start, runs.repeats.least(runs.sample_counts()), runs.figure)
    figure = np.where(of_sweep > 0, of_sweep, rough)
    when = combined(_when, runs.observed_at, runs.sitting)
    label = runs.host.map(lambda host: host.label)
    revision = runs.revision.map(lambda revision: (revision and revision.name) or None)
    alike = grouped(table.kernel_id, runs.workload_key, runs.implementation, label, when, revision)
    repeats = alike.shared()
    repeats[repeats] = grouped(alike.of_row[repeats], sort_key([figure[repeats]])).shared()
    has_ids = runs.details.where(lambda details: details.given_ids)
    return repeats | grouped(table.kernel_id).beside(has_ids)


def _without_twins(copies: Sequence[_Copy]) -> list[_Copy]:
    kept: dict[tuple[str, str, int], _Copy] = {}
    in_file: Counter[tuple[str, str, str]] = Counter()
    for copy in copies:
        run = copy.run
        # Equal rows of one file are separate runs; the nth of them matches a copy's nth.
        in_file[row := (copy.id, run.host.label, run.origin.file)] += 1
        if twin := kept.get(key := (copy.id, run.host.label, in_file[row])):
            theirs = twin.run.details.given_ids
            if run.details.withdrawn or (theirs and theirs.compact):
                twin = replace(twin, run=run, setting=copy.setting, fault=copy.fault)
            kept[key] = replace(twin, origins=(*twin.origins, run.origin))
        else:
            kept[key] = copy
    seen: Counter[str] = Counter()
    for key in sorted(kept):
        run_id = key[0]
        seen[run_id] += 1
        if seen[run_id] > 1:
            kept[key] = replace(kept[key], id=f"{run_id}-{seen[run_id]}")
    return list(kept.values())


def _without_restated(copies: list[_Copy]) -> list[_Copy]:
    """A run with a given id that restates a run in a suite's own file takes that run's cohort."""
    originals: dict[object, list[_Copy]] = defaultdict(list)
    for copy in copies:
        if not copy.run.details.given_ids:
            originals[_summary_key(copy)].append(copy)
    merged = {copy.id: copy for copy in copies}
    for record in sorted(copies, key=lambda copy: copy.id) if originals else ():
        key = record.run.details.given_ids and _summary_key(record)
        if key and originals[key]:
            original = merged.pop(originals[key].pop().id)
            merged[record.id] = _restating(record, original)
    return list(merged.values())


def _restating(record: _Copy, original: _Copy) -> _Copy:
    theirs = original.run
    return replace(
        record,
        workload_row=original.workload_row,
        run=replace(
            record.run,
            host=theirs.host,
            protocol=theirs.protocol,
            baseline=theirs.baseline,
        ),
        setting=original.setting,
        fault=record.fault or original.fault,
        origins=record.origins + original.origins,
        aliases=(original.id,),
    )


def _summary_key(copy: _Copy) -> tuple[object, ...] | None:
    run, figures = copy.run, copy.run.measurement
    if not figures:
        return None
    four = (figures.mean, figures.deviation, figures.minimum, figures.maximum)
    if None in four:
        return None
    # A restatement may hold whole nanoseconds.
    whole = tuple(int((figure or 0) + 0.5) for figure in four)
    return run.host.label, copy.setting.host.hardware.id, run.implementation, run.metric, whole


def with_runs(table: ResultTable, rows: Ints, runs: Sequence[Run]) -> ResultTable:
    """With these in place of the runs in those rows, whose ids they keep."""
    settled: Coded[str] = table.settled_id.changed(rows, ids_of(table, rows))
    return dataclasses.replace(table, runs=table.runs.changed(rows, runs), settled_id=settled)
