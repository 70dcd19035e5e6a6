"""LuisaCompute's paired A/B report: two variants, timed in alternating rounds."""

import math
import re
from array import array
from collections import defaultdict
from statistics import median
from typing import Any

from msgspec.structs import replace

from site_builder.diagnostics import refusal
from site_builder.identity import fingerprint
from site_builder.model import NO_DETAILS, Details, Measurement, Metric, Pairing, Run, Status, facts
from site_builder.read.decode import Place, Records
from site_builder.read.format import RecordFormat
from site_builder.read.formats.paired.schema import Case, Metadata, Report, Result, Timings
from site_builder.read.reading import Reading

_VARIANTS = ("baseline", "candidate")
# The report's `throughput_us` is a time per call in a batch: lower is better.
_TIME_PER_CALL = Metric("time per call")
_SINGLE_CALL = Metric("single-call latency", role="secondary")
_SETUP_COSTS = {"compile_ms": "compilation", "cold_call_ms": "first call"}
_SETTINGS = {"samples", "sample_ms", "warmup_ms", "packet_width", "workers", "kernel_only"}

_Rounds = dict[int, Timings]


def _recognises(record: dict[str, Any]) -> bool:
    return {"metadata", "results", "summaries"} <= record.keys()


def _read(records: Records, reading: Reading) -> None:
    for value, place in records:
        with reading.item(place):
            _read_report(reading.validate(Report, value, place), place, reading)


def _read_report(report: Report, place: Place, reading: Reading) -> None:
    cases: dict[tuple[str | int, ...], list[tuple[Result, Place]]] = defaultdict(list)
    for index, value in enumerate(report.results):
        with reading.item(at := place.at("results", index)):
            result = reading.validate(Result, value, at)
            cases[result.case].append((result, at))
    for results in cases.values():
        blank = _blank_run(results[0][0], report.metadata, reading)
        rounds: dict[str, _Rounds] = {variant: {} for variant in _VARIANTS}
        failed = {
            result.variant for result, _ in results if not (result.valid or result.not_retried)
        }
        pairing = _pairing(report.metadata, len({result.round for result, _ in results}))
        for result, at in results:
            with reading.item(at):
                if result.round in rounds[result.variant]:
                    raise refusal("this round of this variant is listed twice", "Remove one.")
                if result.valid:
                    timings = reading.validate(Timings, result.measurement, at.at("measurement"))
                    rounds[result.variant][result.round] = timings
                elif result.not_retried and result.variant in failed:
                    reading.pass_over("rounds that were not tried after a failure")
                else:
                    reading.add(_failure(blank, result, pairing))
        disputed = _disputed_ratio(report, results[0][0], rounds, place, reading)
        for variant, timed in rounds.items():
            if timed:
                details = _check([result for result, _ in results], variant, timed)
                commands = (r.command for r, _ in results if r.variant == variant and r.valid)
                details = replace(details, command=next(commands))
                run = replace(blank, implementation=variant, details=details)
                _add_timings(run, timed, replace(pairing, disputed_ratio=disputed), reading)


def _blank_run(case: Case, metadata: Metadata, reading: Reading) -> Run:
    workload = reading.workload({f"dim{i}": size for i, size in enumerate(case.dimensions)})
    if not reading.rule.workload:
        workload = replace(workload, label=" × ".join(map(str, case.dimensions)))
    settings = facts(metadata.model_dump(include=_SETTINGS))
    return Run(
        kernel=reading.kernel(case.operation, "LuisaCompute"),
        workload=workload,
        host=reading.host(
            software={"platform": metadata.platform}, fallback_label=metadata.platform
        ),
        protocol=reading.protocol("Paired A/B rounds", metadata.timing, settings),
        metric=_TIME_PER_CALL,
        implementation="",
        origin=reading.origin,
        observed_at=reading.date(metadata.date),
        baseline="baseline",
    )


def _pairing(metadata: Metadata, rounds_seen: int) -> Pairing:
    baseline, candidate = (
        {(re.split(r"[/\\]", path)[-1], digest) for path, digest in files.items()}
        for files in (metadata.artifacts_sha256.get(variant, {}) for variant in _VARIANTS)
    )
    return Pairing(
        fingerprint(metadata.date, sorted(baseline), sorted(candidate)),
        (),
        max(metadata.rounds or 0, rounds_seen),
        tuple(sorted({name for name, _ in baseline ^ candidate})),
        metadata.artifacts_unchanged,
    )


def _failure(blank: Run, result: Result, pairing: Pairing) -> Run:
    status: Status = "failed"
    reason = result.error
    if timeout := re.search(r"timed out after [0-9.]+ seconds", reason or ""):
        status, reason = "timeout", timeout[0]
    elif result.returncode:
        status = "runtime_error"
    details = Details(pairing=pairing, notes=facts({"round": result.round}), command=result.command)
    return replace(
        blank, implementation=result.variant, status=status, reason=reason, details=details
    )


def _disputed_ratio(
    report: Report, case: Case, rounds: dict[str, _Rounds], place: Place, reading: Reading
) -> float | None:
    baseline, candidate = (rounds[variant] for variant in _VARIANTS)
    ratios = [
        median(baseline[number].throughput_us) / median(candidate[number].throughput_us)
        for number in baseline.keys() & candidate.keys()
    ]
    for index, summary in enumerate(report.summaries):
        stated = summary.median_ratio if summary.case == case.case else None
        if stated and not (ratios and math.isclose(stated, median(ratios), rel_tol=1e-3)):
            actual = f"{median(ratios):.6g}" if ratios else "none"
            message = f"the summary's ratio is {stated:.6g}, but its rounds give {actual}"
            at = place.at("summaries", index, "median_ratio")
            reading.report("notice", message, "The site shows the rounds' ratio.", at)
            return stated
    return None


def _check(results: list[Result], variant: str, timed: _Rounds) -> Details:
    """The harness checks each output against an oracle, apart from the benchmark's own check."""
    oracles = [r.oracle for r in results if r.variant == variant and r.valid and r.oracle]
    checks = oracles or [timings.correctness for timings in timed.values() if timings.correctness]
    check = "by the benchmark itself" if checks and not oracles else "against the harness's oracle"
    return Details(
        check=check, max_error=max((c.max_abs_error or 0.0 for c in checks), default=None)
    )


def _add_timings(run: Run, timed: _Rounds, pairing: Pairing, reading: Reading) -> None:
    timed = dict(sorted(timed.items()))
    for metric, field in ((_TIME_PER_CALL, "throughput_us"), (_SINGLE_CALL, "latency_us")):
        series = {n: [us * 1e3 for us in getattr(t, field) or ()] for n, t in timed.items()}
        medians = tuple((number, median(times)) for number, times in series.items() if times)
        if medians:
            # Rounds are the independent units; one round has only its own samples to show.
            samples = series[medians[0][0]] if len(medians) == 1 else [m for _, m in medians]
            details = replace(run.details, pairing=replace(pairing, rounds=medians))
            measurement = Measurement(samples=array("d", samples))
            reading.add(replace(run, metric=metric, measurement=measurement, details=details))
    for field, name in _SETUP_COSTS.items():
        if costs := [ms * 1e6 for t in timed.values() if (ms := getattr(t, field))]:
            measurement = Measurement(samples=array("d", costs))
            metric = Metric(name, role="setup")
            reading.add(replace(run, metric=metric, measurement=measurement, details=NO_DETAILS))


FORMAT = RecordFormat("paired", _recognises, _read)
