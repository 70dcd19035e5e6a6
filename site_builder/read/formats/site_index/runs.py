"""A published kernel as runs again."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC

from msgspec.structs import replace

from site_builder.diagnostics import refusal
from site_builder.model import (
    Details,
    GivenIds,
    Host,
    Kernel,
    Measurement,
    Metric,
    Origin,
    Pairing,
    Protocol,
    Run,
    SourceCode,
    Workload,
    facts,
    hardware_named,
    revision_of,
)
from site_builder.published.index import HardwareListing
from site_builder.published.kernel import (
    CohortData,
    KernelData,
    MetricData,
    PointData,
    RunData,
    RunDetails,
    TimelineData,
)
from site_builder.read.cleaning import name, publishable
from site_builder.read.reading import Reading
from site_builder.read.source_files import NotShown, read_source

_NO_DETAILS = RunDetails()


def runs_of(
    data: KernelData, hardware: Mapping[str, HardwareListing], reading: Reading
) -> Iterator[Run]:
    about = (data.detail or "", data.description or "", data.definition_url, data.group or "")
    kernel = Kernel(data.suite or "", data.key or data.name, data.name, *about, given_id=data.id)
    by_id = {}
    for cohort in data.cohorts:
        blank = _blank_run(kernel, cohort, hardware.get(cohort.hardware), reading)
        example = any(warning.code == "example" for warning in cohort.warnings)
        for found in cohort.runs:
            run = _with_outcome(_whole_run(blank, found, cohort), found)
            if code := _source_code(found, reading):
                run = replace(run, details=replace(run.details, source_code=code))
            for source in found.sources:
                credit = publishable(source.credit) if source.credit else reading.origin.credit
                origin = Origin(name(source.file), name(source.format), credit, example)
                by_id[found.id] = replace(run, origin=origin)
                yield by_id[found.id]
    for timeline in data.timelines:
        if later := by_id.get(timeline.runs[0]):
            # Which file a point came from is not published, so it cites the index.
            origin = replace(later.origin, file=reading.origin.file, format=reading.origin.format)
            metric = _metric(timeline.metric, later.metric)
            runs = _compacted_runs(timeline, replace(later, origin=origin, metric=metric))
            yield from (run for run_id, run in runs if run_id not in by_id)


def _blank_run(
    kernel: Kernel, cohort: CohortData, listing: HardwareListing | None, reading: Reading
) -> Run:
    where, inputs, how, what = cohort.environment, cohort.workload, cohort.protocol, cohort.metric
    model = hardware_named(
        None if cohort.hardware == "unknown" else where.hardware_name,
        name(listing.vendor) if listing and listing.vendor else None,
        name(listing.architecture) if listing and listing.architecture else None,
    )
    # A folder of another site is no folder of ours, whatever their names.
    site = reading.file.published.rpartition("/")[0] or reading.file.stem
    host = Host(
        label="" if cohort.host == where.hardware_name else cohort.host,
        hardware=model,
        software=tuple(where.software.items()),
        digest=where.digest or "",
        folder=f"{site}/{name(cohort.host)}" if where.from_folder else None,
        details=tuple(where.details.items()),
        site=site,
    )
    parameters, details = tuple(inputs.parameters.items()), tuple(inputs.details.items())
    settings = tuple(how.settings.items())
    return Run(
        kernel=kernel,
        workload=Workload(inputs.id or "", inputs.label or "", parameters, details),
        host=host,
        protocol=Protocol(how.name, how.timer or "", settings, how.notes or "", how.id, how.url),
        metric=_metric(what, Metric(role=cohort.role)),
        implementation="",
        origin=reading.origin,
        baseline=cohort.baseline,
    )


def _metric(what: MetricData | None, known: Metric) -> Metric:
    if not what:
        return known
    names = name(what.name), name(what.statistic), name(what.unit)
    return Metric(*names, what.better, "setup" if what.setup else known.role)


def _whole_run(blank: Run, run: RunData, cohort: CohortData) -> Run:
    more = run.details or _NO_DETAILS
    reference = run.value and run.reported_speedup and run.value * run.reported_speedup
    measurement = Measurement(
        value=run.value,
        count=run.samples,
        mean=run.mean,
        deviation=run.deviation,
        minimum=run.minimum,
        maximum=run.maximum,
        interval=run.interval,
        quantiles=tuple(
            sorted((int(key[1:]), value) for key, value in (run.quantiles or {}).items())
        ),
        samples=array("d", run.sample_values) if run.sample_values else (),
        rounding=run.rounding or 0.0,
        interval_method=run.interval_method or "reported",
    )
    details = Details(
        given_ids=GivenIds(run.id),
        pairing=_pairing(run, cohort),
        code_url=run.source_url,
        command=run.command,
        source_file=run.source_file,
        check=more.check,
        max_error=run.max_error,
        tolerance=more.tolerance,
        flops=run.flops,
        bytes_moved=run.bytes,
        reference_value=more.reference_value or reference,
        software=facts(run.software or {}),
        notes=tuple(more.notes.items()),
        withdrawn=run.withdrawn,
        named_by_file=run.named_by_file,
        flagged=more.flagged,
        unranked=more.unsure,
        too_small=more.too_small,
        attempt=more.attempt,
        utilisation=more.utilisation,
    )
    return replace(
        blank,
        implementation=run.implementation,
        measurement=measurement,
        details=details,
        sitting=run.sitting or "",
        branch=run.branch or "",
    )


def _source_code(run: RunData, reading: Reading) -> SourceCode | None:
    """A site that was fetched without its code is read all the same."""
    if run.code and run.source_file and re.fullmatch(r"code/[0-9a-f]+\.txt", run.code.text_url):
        with suppress(NotShown):
            if path := reading.side_file(run.code.text_url):
                return read_source(name(run.source_file), path, filed=run.code.filed)
    return None


def _pairing(run: RunData, cohort: CohortData) -> Pairing | None:
    if run.details and (pairing := run.details.pairing):
        if not all(0 < time < 1e30 for _, time in pairing.rounds):
            raise refusal("a paired round's time is not positive", "Build that site again.")
        return pairing
    if not cohort.paired or not run.value:
        return None
    # The first release published only each round's ratio.
    is_reference = run.implementation == cohort.paired.reference
    rounds = tuple(enumerate(ratio if is_reference else 1.0 for ratio in cohort.paired.ratios))
    return Pairing(cohort.id, rounds, len(rounds))


def _with_outcome(run: Run, point: RunData | PointData) -> Run:
    """How and when it ended, which whole runs and compact points both say."""
    observed, committed = (
        when.astimezone(UTC) if when else None for when in (point.observed_at, point.committed_at)
    )
    if point.status == "passed" and not point.value:
        raise refusal("a run passed, but has no value", "Build that site again.")
    return replace(
        run,
        status=point.status,
        reason=point.reason,
        measurement=run.measurement if point.status == "passed" else None,
        observed_at=observed,
        revision=revision_of(point.revision, committed, point.subject),
        tags=point.tags,
    )


def _compacted_runs(timeline: TimelineData, later: Run) -> Iterator[tuple[str, Run]]:
    """With their ids. All but their outcomes, dates and software is that of a `later` run."""
    moments = Counter((point.observed_at, point.revision) for point in timeline.points)
    starts = {stretch.first: stretch for stretch in timeline.software}
    host, own = later.host, facts({})
    for index, point in enumerate(timeline.points):
        if stretch := starts.get(index):
            versions, on_runs = stretch.versions, set(stretch.on_runs)
            own = facts({key: text for key, text in versions.items() if key in on_runs})
            of_host = facts({key: text for key, text in versions.items() if key not in on_runs})
            host = replace(later.host, software=of_host)
        # Sittings of one date and revision would merge without a label.
        sitting = point.id if moments[point.observed_at, point.revision] > 1 else ""
        for found in (point, *point.repeats):
            ids = GivenIds(found.id, compact=True)
            figures = Measurement(found.value, interval=found.interval)
            details = Details(given_ids=ids, software=own, too_small=found.too_small)
            run = replace(later, host=host, measurement=figures, details=details, sitting=sitting)
            yield found.id, _with_outcome(run, found)
