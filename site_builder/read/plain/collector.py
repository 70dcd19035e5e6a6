"""Turns plain rows into runs, gathering those that are samples of one."""

from array import array
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from site_builder.diagnostics import InputError, refusal
from site_builder.model import (
    NO_DETAILS,
    Details,
    Kernel,
    Measurement,
    Metric,
    Run,
    revision_of,
)
from site_builder.model.setting import UNNAMED_HARNESS
from site_builder.read.decode import Place
from site_builder.read.decode.dates import moment
from site_builder.read.plain.samples import CHECKED, Samples, gathered
from site_builder.read.plain.schema import Row, Times
from site_builder.read.reading import Reading
from site_builder.units import scaled

# Among a row's fields: one of its checks said that its output was right.
WAS_RIGHT = "$was right"
_MEDIAN = Metric()
STATISTICS = {"median": "median", "mean": "mean", "min": "minimum"}


class Figure(NamedTuple):
    """A time or a rate as its row gives it, not yet validated."""

    value: Any
    # The key or column it was found under.
    key: str
    factor: float


class RunCollector:
    def __init__(self, reading: Reading, date_order: str | None = None) -> None:
        self._reading = reading
        self._date_order = reading.rule.dates or date_order
        self._pools: dict[tuple[Run, bool], Samples] = {}

    def blank_run(
        self, fields: dict[str, Any], place: Place, protocol: str = UNNAMED_HARNESS
    ) -> Run:
        """The run that a row's fields describe, with no measurement."""
        reading, rule = self._reading, self._reading.rule
        row = reading.validate(Row, {k: v for k, v in fields.items() if k != WAS_RIGHT}, place)
        kernel, implementation = (
            row.kernel or rule.kernel,
            row.implementation or rule.implementation,
        )
        if not (kernel and implementation):
            raise self._unnamed(kernel, implementation)
        status = row.status or ("failed" if row.error else "passed")
        software = {"software": row.software} if isinstance(row.software, str) else row.software
        committed = self.moment(row.committed_at)
        return Run(
            kernel=Kernel(row.suite or rule.suite or "", kernel, kernel),
            workload=reading.workload(row.parameters),
            host=reading.host(row.hardware, label=row.host, software=software),
            protocol=reading.protocol(protocol, row.timer or ""),
            metric=_MEDIAN,
            implementation=implementation,
            origin=replace(reading.origin, example=True) if row.example else reading.origin,
            measurement=None,
            status=status,
            reason=None if status == "passed" else row.error,
            observed_at=self.moment(row.observed_at),
            baseline=implementation if row.baseline is True else row.baseline or None,
            details=_details_of(row, status, WAS_RIGHT in fields),
            revision=revision_of(row.revision, committed, row.subject),
            sitting=row.sitting or "",
            branch=row.branch or "",
        )

    def moment(self, text: str | None) -> datetime | None:
        return moment(text, self._date_order) if text else None

    def _pool(self, run: Run, place: Place) -> Samples:
        """Where the single samples of this run go, whatever their time stamps and errors."""
        details = replace(run.details, check=None, max_error=None)
        details = NO_DETAILS if details == NO_DETAILS else details
        key = replace(run, observed_at=None, details=details), run.observed_at is None
        if key not in self._pools:
            self._pools[key] = Samples(place)
        return self._pools[key]

    def add(
        self,
        run: Run,
        figures: Mapping[str, Figure],
        place: Place,
        *,
        count: int | None = None,
        counter: object = None,
        rounding: float = 0.0,
    ) -> Samples | None:
        """`figures` are keyed by statistic, and `counter` numbers a row among its like.

        If the row is one sample, returns where it went, so that more can follow it there.
        """
        if run.status != "passed":
            self._reading.add(run)
            return None
        times = self._validated(figures, place)
        if times.samples:
            factor = figures["samples"].factor
            samples = array("d", [sample * factor for sample in times.samples])
            self._reading.add(replace(run, measurement=Measurement(samples=samples)))
        elif times.time and is_a_sample(run, *figures):
            pool, value = self._pool(run, place), scaled(times.time, figures["time"].factor)
            pool.rounding = max(pool.rounding, rounding)
            if run.observed_at:
                pool.add_stamped(value, run.observed_at, counter)
            else:
                pool.values.append(value)
            pool.check = pool.check or run.details.check
            pool.note_error(run.details.max_error)
            return pool
        else:
            values = {name: scaled(getattr(times, name), f.factor) for name, f in figures.items()}
            self._reading.add(summarised(run, values, count, rounding))
        return None

    def finish(self) -> None:
        for run, place in gathered(self._pools):
            with self._reading.item(place):
                self._reading.add(run)

    def _validated(self, figures: Mapping[str, Figure], place: Place) -> Times:
        values = {name: figure.value for name, figure in figures.items()}
        if values.get("samples") == []:
            remedy = "Record at least one, or mark the row as failed with `status`."
            raise refusal("the list of samples is empty", remedy, field=figures["samples"].key)
        try:
            return self._reading.validate(Times, values, place)
        except InputError as error:
            # Name each field as the file does, unit and all.
            renamed = []
            for found in error.diagnostics:
                outer, dot, last = found.field.rpartition(".")
                name, bracket, index = last.partition("[")
                key = figures[name].key
                field = outer + dot + key + bracket + index
                renamed.append(replace(found, field=field, line=place.at(key).line))
            raise InputError(*renamed) from None

    def _unnamed(self, kernel: str | None, implementation: str | None) -> InputError:
        """The file's name is a safe stand-in: it never brings two files' runs into one rank."""
        names = {"kernel": kernel, "implementation": implementation}
        missing = [field for field, name in names.items() if not name]
        return refusal(
            "this field is missing",
            "Add it to the row, or add this rule to site.toml:",
            field=missing[0],
            keys=dict.fromkeys(missing, self._reading.file.stem),
        )


def _details_of(row: Row, status: str, was_right: bool) -> Details:
    details = Details(
        code_url=row.source_url,
        command=row.command,
        source_file=row.source_file,
        check=CHECKED if was_right or row.max_error is not None else None,
        max_error=row.max_error,
        flops=row.flops,
        bytes_moved=row.bytes,
        notes=(("error", row.error),) if row.error and status == "passed" else (),
    )
    return NO_DETAILS if details == NO_DETAILS else details


def is_a_sample(run: Run, *statistics: str) -> bool:
    """Whether a row with just these figures is one sample of its run."""
    return statistics == ("time",) and run.metric.statistic != "reported"


def summarised(run: Run, values: dict[str, float], count: int | None, rounding: float) -> Run:
    reported = run.metric.statistic == "reported" and "time" in values
    is_stated = "median" in values
    if "time" in values and not reported:
        # Beside a deviation, a bare time is a mean.
        values.setdefault("mean" if "std" in values else "median", values["time"])
    has_interval = "mean" in values and "std" in values and count
    order = ("mean", "median", "min") if has_interval else ("median", "mean", "min")
    statistic = "time" if reported else next((name for name in order if name in values), None)
    if not statistic:
        raise refusal(
            "the row has no time",
            "Add samples_<unit>, time_<unit>, mean_<unit> or median_<unit>, or a failed `status`.",
        )
    percents = {int(name[1:]): value for name, value in values.items() if name[0] == "p"}
    if "median" in values and is_stated:
        percents[50] = values["median"]
    measurement = Measurement(
        values[statistic],
        count,
        values.get("mean"),
        values.get("std"),
        values.get("min"),
        values.get("max"),
        quantiles=tuple(sorted(percents.items())),
        rounding=rounding,
    )
    name = STATISTICS.get(statistic, "reported")
    metric = run.metric if run.metric.statistic == name else _with_statistic(run.metric, name)
    return replace(run, metric=metric, measurement=measurement)


@cache
def _with_statistic(metric: Metric, statistic: str) -> Metric:
    """Cached, so that runs share one object."""
    return replace(metric, statistic=statistic)
