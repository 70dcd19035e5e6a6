"""Failed runs, tallied by their reason, so that one error is told once."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.results import Result
from site_builder.units import shortened

_LONGEST_REASON = 200


class Reason(NamedTuple):
    status: str
    text: str
    results: list[Result]


def by_reason(failed: Iterable[Result]) -> list[Reason]:
    """The commonest first."""
    alike = defaultdict(list)
    for result in failed:
        run = result.run
        alike[STATUS_WORDS[run.status], shortened(run.reason or "", _LONGEST_REASON)].append(result)
    reasons = [Reason(status, text, results) for (status, text), results in alike.items()]
    return sorted(reasons, key=lambda reason: -len(reason.results))
