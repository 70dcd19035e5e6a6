"""A run's share of the peak."""

import math
from functools import lru_cache

from msgspec.structs import replace

from site_builder.analysis.results import PeakShare, Roof
from site_builder.model import Details, Metric, Protocol, Run, Utilisation, Workload
from site_builder.model.number_types import bits, number_types
from site_builder.model.peaks import GIGA, Peaks
from site_builder.published.kernel import Limit
from site_builder.units import unit_scale

_NANOSECOND = 1e-9
_NO_PEAKS = Peaks()
_NO_BANDWIDTH = "The memory bandwidth is not known, so the run may be nearer its limit than this."


def states_work(details: Details) -> bool:
    """Without this a time has no share. A rate needs nothing more."""
    return bool(details.flops or details.bytes_moved or details.utilisation)


def peak_share(run: Run, value: float, metric: Metric, peaks: Peaks | None) -> PeakShare | None:
    """None unless both the work and the peak are known, or the tool gave a share of its own."""
    details, peaks = run.details, peaks or _NO_PEAKS
    operations, traffic = achieved_rates(run, value, metric)
    tool = details.utilisation
    if operations or traffic:
        roof = roof_of(peaks, run.workload, run.protocol)
        if tool and tool.peak_bandwidth:
            roof = replace(roof, bandwidth=tool.peak_bandwidth)
        if found := _share(run, operations, traffic, roof, peaks):
            past_memory = found.limit == "memory" and found.share > 1
            cached = (details.bytes_moved or math.inf) <= (peaks.cache or 0)
            note = _cache_note(run, peaks)
            return replace(found, note=note, cached=cached) if past_memory else found
    return _tools_own(tool) if tool else None


def achieved_rates(run: Run, value: float, metric: Metric) -> tuple[float, float]:
    """Operations and bytes a second. Either is 0 if it is not known."""
    if metric.role == "setup" or not value:
        return 0.0, 0.0
    if metric.unit == "ns":
        seconds = value * _NANOSECOND
        return (run.details.flops or 0.0) / seconds, (run.details.bytes_moved or 0.0) / seconds
    operations, traffic = _rates_in(metric.unit)
    return value * operations, value * traffic


@lru_cache(maxsize=256)
def roof_of(peaks: Peaks, workload: Workload, protocol: Protocol) -> Roof:
    """The peaks that bound a workload. Where its types leave the unit open, the fastest counts."""
    named = types_of(workload, protocol)
    rates = dict(peaks.compute)
    if not named or not rates.keys() >= set(named):
        return Roof(peaks.bandwidth)
    note = ""
    fastest = max(named, key=rates.__getitem__)
    if len({rates[name] for name in named}) > 1:
        note = f"Of the types {' and '.join(named)}, the one with the higher peak is used."
    if "fp32" in named and rates.get("tf32", 0) > rates[fastest]:
        fastest, note = "tf32", "fp32 may have run as TF32, so that higher peak is used."
    return Roof(peaks.bandwidth, rates[fastest], fastest, dict(peaks.notes).get(fastest, note))


def types_of(workload: Workload, protocol: Protocol) -> list[str]:
    fields = (*workload.parameters, *workload.details, *protocol.settings)
    texts = [(name, value) for name, value in fields if isinstance(value, str)]
    if not workload.parameters:
        texts.append(("label", workload.label))
    return list({found: None for name, text in texts for found in number_types(name, text)})


@lru_cache(maxsize=64)
def _rates_in(unit: str) -> tuple[float, float]:
    """The operations and bytes a second in one of this unit."""
    base, size = unit_scale(unit)
    # Plain ops/s counts calls; GOPS and TOPS count arithmetic.
    is_arithmetic = base == "flop/s" or (base == "op/s" and size >= GIGA)
    return size if is_arithmetic else 0.0, size if base == "b/s" else 0.0


def _share(
    run: Run, operations: float, traffic: float, roof: Roof, peaks: Peaks
) -> PeakShare | None:
    memory = traffic / roof.bandwidth if roof.bandwidth else 0.0
    if operations and not roof.compute:
        rates = _bounding_rates(peaks, run.workload, run.protocol)
        if not rates and operations / _slowest_named(peaks, run) > memory:
            return None
        return _share_of_unknown_type(operations, memory, roof, rates)
    compute = operations / roof.compute if roof.compute else 0.0
    if compute > memory:
        note = _NO_BANDWIDTH if traffic and not roof.bandwidth else ""
        return PeakShare(compute, "compute", f"{roof.note} {note}".strip(), roof)
    return PeakShare(memory, "memory", "", roof) if memory else None


@lru_cache(maxsize=256)
def _bounding_rates(peaks: Peaks, workload: Workload, protocol: Protocol) -> dict[str, float]:
    """The listed rates, unless the workload's type is wider or narrower than all of theirs."""
    rates = dict(peaks.compute)
    widths = [*map(bits, rates)]
    named = map(bits, types_of(workload, protocol))
    return rates if widths and all(min(widths) <= width <= max(widths) for width in named) else {}


def _slowest_named(peaks: Peaks, run: Run) -> float:
    """int4 weights with fp16 activations may well be multiplied as fp16."""
    named = types_of(run.workload, run.protocol)
    return min((rate for name, rate in peaks.compute if name in named), default=math.inf)


def _share_of_unknown_type(
    operations: float, memory: float, roof: Roof, rates: dict[str, float]
) -> PeakShare | None:
    """Only what holds whichever type it was."""
    if not rates:
        note = "The compute peak is not known, so the run may be nearer its limit than this."
        return PeakShare(memory, "memory", note, roof) if memory else None
    fastest = max(rates, key=rates.__getitem__)
    if operations / rates[fastest] > max(memory, 1):
        note = "No peak is known for its number type, so the device's highest is used."
        highest = Roof(roof.bandwidth, rates[fastest], fastest, note)
        return PeakShare(operations / rates[fastest], "compute", note, highest)
    is_sure = memory >= min(operations / min(rates.values()), 1)
    return PeakShare(memory, "memory", "", roof) if is_sure else None


def _cache_note(run: Run, peaks: Peaks) -> str:
    moved, cache = run.details.bytes_moved, peaks.cache
    if not moved or not cache:
        return "Its data may have stayed in the cache, which is faster than memory."
    how_much = "Its data" if moved <= cache else "Only part of its data"
    return f"{how_much} fits in the cache, which is faster than memory."


def _tools_own(tool: Utilisation) -> PeakShare | None:
    memory, compute = tool.memory or 0.0, tool.compute or 0.0
    limit: Limit = "compute" if compute > memory else "memory"
    share = max(memory, compute)
    note = "As the measuring tool reports it: the higher of its figures for DRAM and for compute."
    return PeakShare(share, limit, note) if share else None
