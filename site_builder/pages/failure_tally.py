"""Failures as a tally: each reason once, with its count, opening on what failed that way."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from site_builder import urls
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.scoreboard.entries import Entry, tally
from site_builder.analysis.scoreboard.failures import causes
from site_builder.analysis.summaries import CohortSummary
from site_builder.pages.kernel_rows import detail_of
from site_builder.pages.paging import Block, Page, chunks
from site_builder.units import shortened

_LINES_IN_A_FOLD = 400
_TITLE_LENGTH, _REASON_LENGTH, _NAME_LENGTH = 160, 300, 120


class Problem(NamedTuple):
    # From the kernels' folder.
    link: str
    name: str
    detail: str


def problem_of(cohort: CohortSummary) -> Problem:
    kernel = cohort.kernel
    detail = ", ".join(filter(None, (detail_of(kernel), cohort.workload)))
    return Problem(
        cohort.link, shortened(kernel.name, _NAME_LENGTH), shortened(detail, _NAME_LENGTH)
    )


def tally_blocks(
    failures: Sequence[Entry], page: Page, note: Callable[[Entry], str]
) -> Iterator[Block]:
    """`note` gives what else to say of a failure."""
    for cause in causes(failures):
        title = shortened(cause.reason, _TITLE_LENGTH)
        for number, entries in enumerate(chunks(cause.entries, _LINES_IN_A_FOLD)):
            lines = [
                (problem_of(entry.cohort), note(entry), entry.weight, reason * (reason != title))
                for entry in entries
                for reason in [shortened(entry.outcome.reason or "", _REASON_LENGTH)]
            ]
            html = page.renderer.fragment(
                "parts/cause.html",
                root=urls.root_from(page.stem),
                count=tally(cause.entries),
                is_continued=number > 0,
                status=STATUS_WORDS[cause.status],
                reason=title,
                lines=lines,
            )
            yield Block(html, (1 + len(lines)) / 2)
