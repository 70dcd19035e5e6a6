"""The part of a kernel's results that was asked for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from site_builder.analysis.inventory.hosts import KnownHost
from site_builder.analysis.inventory.result_table import ResultTable, Setting
from site_builder.analysis.inventory.workloads import Pair, Workloads
from site_builder.analysis.summaries import CohortSummary
from site_builder.columns import Mask
from site_builder.diagnostics import InputError, refusal
from site_builder.identity import natural_key
from site_builder.model import Metric, Parameter
from site_builder.model.hardware import names_hardware
from site_builder.units import listed
from site_builder.validation import quoted
from site_builder.words import SETUP_COST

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

    def has_setting(self, setting: Setting) -> bool:
        return setting.host.id in self._host_ids and self.has_metric(setting.metric)

    def rows_of(self, table: ResultTable) -> Mask:
        return table.setting.where(self.has_setting) & self._among(table.runs.workload)

    def _among(self, workloads: Workloads) -> Mask:
        """Only a choice by label makes an object of each workload."""
        if _LABEL in self._where:
            return workloads.made().where(lambda own: self.has_workload(own.label, own.parameters))
        asked = np.ones(len(workloads), bool)
        for name, texts in self._where.items():
            asked &= _spelled_in(workloads, name, texts)
        return asked

    def has_metric(self, metric: Metric) -> bool:
        """Set-up costs are never ranked, and are shown only when named."""
        if not self._metric:
            return metric.role != "setup"
        return self._metric.casefold() in (metric.name.casefold(), metric.title.casefold())

    @property
    def where_text(self) -> str:
        return ", ".join(f"{name}={' or '.join(texts)}" for name, texts in self._where.items())

    def of(self, cases: Iterable[CohortSummary]) -> list[CohortSummary]:
        """Each stands only for what was asked."""
        narrowed = (case.narrowed(self._among) if self._where else case for case in cases)
        return [case for case in narrowed if case and self.has(case)]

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
        hosts = [self.hosts[cohort.host_id] for cohort in cohorts]
        pairs = chain(
            *(_values_of(own.workload, own.parameters).items() for own in cohorts),
            *(own.alike.workloads.pairs() for own in cohorts if own.alike),
        )
        return self._refusal(hosts, [cohort.metric for cohort in cohorts], pairs)

    def refusal_in(self, settings: Sequence[Setting], pairs: Iterable[Pair]) -> InputError:
        """Likewise, of a long sweep. `pairs` has each value of each parameter."""
        return self._refusal(
            [own.host for own in settings], [own.metric for own in settings], pairs
        )

    def _refusal(
        self, hosts: Sequence[KnownHost], metrics: Sequence[Metric], pairs: Iterable[Pair]
    ) -> InputError:
        mistakes = chain(self._wrong_settings(hosts, metrics), self._wrong_parameters(pairs))
        fallback = "no one result fits all of these options", "Give fewer of them."
        return refusal(*next(mistakes, fallback))

    def _wrong_settings(
        self, hosts: Sequence[KnownHost], metrics: Sequence[Metric]
    ) -> Iterator[tuple[str, str]]:
        there = " at those parameters" if self._where else ""
        if not any(map(self._is_wanted, hosts)):
            asked = " and ".join(map(quoted, filter(None, (self._hardware, self._host))))
            yield f"nothing was measured on {asked}{there}", _choices(map(_host_words, hosts))
        if not any(map(self.has_metric, metrics)):
            message = f"there are only {SETUP_COST}s, which are shown when named"
            if self._metric:
                message = f"nothing measures {quoted(self._metric)}{there}"
            yield message, _choices(f"--metric {quoted(metric.title)}" for metric in metrics)

    def _wrong_parameters(self, pairs: Iterable[Pair]) -> Iterator[tuple[str, str]]:
        values_of: dict[str, list[Parameter]] = defaultdict(list)
        for name, value in pairs:
            values_of[name.casefold()].append(value)
        for name, texts in self._where.items():
            if not (values := values_of.get(name)):
                yield f"there is no parameter {quoted(name)}", _choices(values_of)
            elif not any(_is_spelled(value, text) for value in values for text in texts):
                message = f"nothing was measured at {name}={' or '.join(texts)}"
                yield message, _choices(f"{name}={value}" for value in values)


def _spelled_in(workloads: Workloads, name: str, texts: Sequence[str]) -> Mask:
    return workloads.parameter(
        lambda like: next((pair for pair in like.parameters if pair[0].casefold() == name), None),
        lambda pair: pair and any(_is_spelled(pair[1], text) for text in texts),
    ).where()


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
