"""Joins evaluations to baseline timings: for problem names, and to say what keeps them apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from site_builder.config import literal_glob, toml_table
from site_builder.diagnostics import Diagnostic
from site_builder.model import Host, Kernel, Protocol, Run, Runs
from site_builder.read.reading import FileResult
from site_builder.read.suites import KERNELBENCH_TIMINGS
from site_builder.units import listed

NAME = "kernelbench-eval"
_ADD_BASELINES = "For speed-ups, add the baseline timings of the same machine."
_GIVE_PRECISION = (
    "Give each side's `precision` in a [[source]] rule. Upstream's baseline script uses bf16, "
    "and its evaluation fp32 unless told otherwise."
)


def join(results: list[FileResult]) -> list[FileResult]:
    evaluations = [result for result in results if result.format == NAME and result.runs]
    if not evaluations:
        return results
    timings = [run for r in results if r.format == KERNELBENCH_TIMINGS for run in r.runs]
    baselines = _Baselines(timings)
    joined = {}
    for result in evaluations:
        advice: Iterable[Diagnostic] = ()
        if timings:
            advice = baselines.advice(result)
        elif result is evaluations[0]:
            advice = _advice_without_baselines(evaluations)
        runs = [baselines.named(run) for run in result.runs]
        joined[result.file] = replace(
            result, runs=Runs(runs), diagnostics=[*result.diagnostics, *advice]
        )
    return [joined.get(result.file, result) for result in results]


class _Baselines:
    def __init__(self, runs: list[Run]) -> None:
        # By a problem's level and number, then by host.
        self._kernels: dict[str, dict[str, set[Kernel]]] = defaultdict(lambda: defaultdict(set))
        self._protocols: dict[Host, set[Protocol]] = defaultdict(set)
        for run in runs:
            self._kernels[run.kernel.detail][run.host.label].add(run.kernel)
            self._protocols[run.host].add(run.protocol)

    def named(self, run: Run) -> Run:
        """An evaluation knows a problem only by number; baseline timings know its name."""
        by_host = self._kernels[run.kernel.detail]
        # Numbers have been reused for other problems, so only an unambiguous name is taken.
        options = by_host.get(run.host.label) or set().union(*by_host.values())
        return replace(run, kernel=next(iter(options))) if len(options) == 1 else run

    def advice(self, result: FileResult) -> Iterator[Diagnostic]:
        host, ours, shown = (
            result.runs.likes[0].host,
            result.runs.likes[0].protocol,
            result.file.shown,
        )
        theirs = {p for h, found in self._protocols.items() if h.label == host.label for p in found}
        if not theirs:
            message = "no baseline timings share this file's machine, so it has no speed-ups"
            remedy = "If one machine timed both, give them the same `host` in [[source]] rules."
            alike = {h.label for h in self._protocols if h.hardware.id == host.hardware.id}
            rule = ""
            if len(alike) == 1 and (label := alike.pop()):
                remedy = f"If it was timed on the machine of the {label} baselines, add this rule:"
                match = literal_glob(result.file.published)
                rule = toml_table("[[source]]", {"match": match, "host": label})
            yield Diagnostic("info", message, remedy, shown, rule=rule)
        elif apart := self._other_devices(result):
            message = f"its machine's baselines were timed on {apart}, so it has no speed-ups"
            yield Diagnostic("info", message, _ADD_BASELINES, shown)
        elif ours not in theirs:
            other = min(theirs, key=lambda protocol: protocol.key)
            message = (
                f"it is not ranked against its machine's baselines: it has {_described(ours)}, "
                f"and they have {_described(other)}"
            )
            known = ours.settings and other.settings
            remedy = "Time both alike." if known or ours.timer != other.timer else _GIVE_PRECISION
            yield Diagnostic("info", message, remedy, shown)
        elif not ours.settings:
            message = "it is ranked against baselines, but the precision of neither is recorded"
            yield Diagnostic("info", message, _GIVE_PRECISION, shown)

    def _other_devices(self, result: FileResult) -> str:
        """Those of its host's baselines, if none of its own runs was on any of them."""
        label = result.runs.likes[0].host.label
        theirs = {h.hardware.id: h.hardware.name for h in self._protocols if h.label == label}
        ours = {run.host.hardware.id for run in result.runs if run.host.hardware.known}
        return listed(sorted(theirs.values())) if ours and ours.isdisjoint(theirs) else ""


def _described(protocol: Protocol) -> str:
    precision = dict(protocol.settings).get("precision", "unknown")
    return f"{precision} precision and the timer {protocol.timer}"


def _advice_without_baselines(evaluations: list[FileResult]) -> Iterator[Diagnostic]:
    """Said once, on the first file, since it holds for them all."""
    result = evaluations[0]
    message = "there are no baseline timings, so evaluations have no speed-ups"
    yield Diagnostic("info", message, _ADD_BASELINES, result.file.shown)
    folders = {run.host.folder for other in evaluations for run in other.runs} - {None}
    if len(folders) > 1 and all(other.file.name == result.file.name for other in evaluations):
        message = f"each of the {len(folders)} folders of evaluations is taken for a machine"
        rule = toml_table("[[source]]", {"match": literal_glob(result.file.name), "host": "my-gpu"})
        remedy = "If one machine ran them all, compare the models with this rule:"
        yield Diagnostic("info", message, remedy, result.file.shown, rule=rule)
