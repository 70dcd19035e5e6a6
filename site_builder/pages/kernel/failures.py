"""Failed runs, tallied by their reason, so that one error is told once."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from site_builder.analysis.cohorts.verdicts import STATUS_WORDS, tally_text
from site_builder.analysis.results import Result
from site_builder.units import shortened

_LONGEST_REASON = 200


class Reason(NamedTuple):
    status: str
    text: str
    # Those that are published whole, and how many there are in all.
    results: list[Result]
    runs: int


def by_reason(whole: Iterable[Result], slim: Iterable[tuple[Result, int]] = ()) -> list[Reason]:
    """The commonest first. Each of `slim` comes with how many runs it stands for."""
    results = defaultdict(list)
    for result in whole:
        results[_reason_of(result)].append(result)
    runs = Counter({reason: len(failed) for reason, failed in results.items()})
    for result, count in slim:
        runs[_reason_of(result)] += count
    return [Reason(*reason, results[reason], count) for reason, count in runs.most_common()]


def tally_of(reasons: Iterable[Reason]) -> str:
    tally: Counter[str] = Counter()
    for reason in reasons:
        tally[reason.status] += reason.runs
    return tally_text(tally)


def _reason_of(result: Result) -> tuple[str, str]:
    return STATUS_WORDS[result.run.status], shortened(result.run.reason or "", _LONGEST_REASON)
