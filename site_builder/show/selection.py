"""The part of a kernel's results that was asked for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.summaries import CohortSummary
from site_builder.diagnostics import InputError, refusal
from site_builder.identity import natural_key
from site_builder.model import Metric, Parameter
from site_builder.model.hardware import names_hardware
from site_builder.units import listed
from site_builder.validation import quoted

_MOST_CHOICES = 12
# `--where workload=LABEL` selects a workload that has no parameters.
_LABEL = "workload"
_Parameters = Sequence[tuple[str, Parameter]]


class Selection:
    """A parameter that `where` gives twice may have either value."""

    def __init__(
        self,
        hosts: Iterable[KnownHost],
        *,
        hardware: str | None = None,
        host: str | None = None,
        metric: str | None = None,
        where: Iterable[tuple[str, str]] = (),
    ) -> None:
        self.hosts = {known.id: known for known in hosts}
        self._hardware, self._host, self._metric = hardware, host, metric
        self._where: dict[str, list[str]] = defaultdict(list)
        for name, value in where:
            self._where[name.casefold()].append(value)
        wanted = list(filter(self._is_wanted, self.hosts.values()))
        self._host_ids = {known.id for known in wanted}
        self.hardware = {known.hardware.id for known in wanted}

    def _is_wanted(self, host: KnownHost) -> bool:
        on_hardware = names_hardware(self._hardware or "", host.hardware.id, host.hardware.name)
        return on_hardware and self._host in (None, host.label, host.id)

    def has_metric(self, metric: Metric) -> bool:
        """Set-up costs are never ranked, and are shown only when named."""
        if not self._metric:
            return metric.role != "setup"
        return self._metric.casefold() in (metric.name.casefold(), metric.title.casefold())

    @property
    def names_sizes(self) -> bool:
        return bool(self._where)

    def has(self, cohort: CohortSummary) -> bool:
        if cohort.host_id not in self._host_ids or not self.has_metric(cohort.metric):
            return False
        return self.has_workload(cohort.workload, cohort.parameters)

    def has_workload(self, label: str, parameters: _Parameters) -> bool:
        values = _values_of(label, parameters) if self._where else {}
        return all(
            name in values and any(_is_spelled(values[name], text) for text in texts)
            for name, texts in self._where.items()
        )

    def refusal_among(self, cohorts: Sequence[CohortSummary]) -> InputError:
        """Says which option left none of these."""
        mistakes = self._mistakes(cohorts)
        fallback = "no one result fits all of these options", "Give fewer of them."
        return refusal(*next(mistakes, fallback))

    def _mistakes(self, cohorts: Sequence[CohortSummary]) -> Iterator[tuple[str, str]]:
        hosts = [self.hosts[cohort.host_id] for cohort in cohorts]
        there = " at those parameters" if self._where else ""
        if not any(map(self._is_wanted, hosts)):
            asked = " and ".join(map(quoted, filter(None, (self._hardware, self._host))))
            yield f"nothing was measured on {asked}{there}", _choices(map(_host_words, hosts))
        if not any(self.has_metric(cohort.metric) for cohort in cohorts):
            message = "there are only set-up costs, which are shown when named"
            if self._metric:
                message = f"nothing measures {quoted(self._metric)}{there}"
            yield message, _choices(f"--metric {quoted(c.metric.title)}" for c in cohorts)
        workloads = [_values_of(cohort.workload, cohort.parameters) for cohort in cohorts]
        for name, texts in self._where.items():
            values = [workload[name] for workload in workloads if name in workload]
            if not values:
                names = (known for workload in workloads for known in workload)
                yield f"there is no parameter {quoted(name)}", _choices(names)
            elif not any(_is_spelled(value, text) for value in values for text in texts):
                message = f"nothing was measured at {name}={' or '.join(texts)}"
                yield message, _choices(f"{name}={value}" for value in values)


def _values_of(label: str, parameters: _Parameters) -> dict[str, Parameter]:
    return {_LABEL: label} | {name.casefold(): v for name, v in parameters}


def _is_spelled(value: Parameter, text: str) -> bool:
    if isinstance(value, bool | str):
        return str(value).casefold() == text.casefold()
    try:
        return float(text.replace(",", "")) == value
    except ValueError:
        return False


def _host_words(host: KnownHost) -> str:
    return host.hardware.name + (f" (--host {quoted(host.label)})" if host.own_label else "")


def _choices(choices: Iterable[str]) -> str:
    return f"Choose from {listed(sorted(set(choices), key=natural_key), _MOST_CHOICES)}."
