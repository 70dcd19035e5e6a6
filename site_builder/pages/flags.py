"""The warnings of a row, in a few plain words. Each is linked to its method."""

from collections import Counter
from collections.abc import Collection, Sequence

from site_builder.analysis.summaries import CohortSummary
from site_builder.pages.kernel.notices import title_of
from site_builder.published.warning import Code

_NEARLY_EVERY = 0.8
# These must make sense with no chart beside them.
_AWAY_FROM_THE_FIGURES = {"no-interval": "no error bars", "unrepeatable": "reruns disagree"}


def flag_words(code: Code) -> str:
    return _AWAY_FROM_THE_FIGURES.get(code) or title_of(code)


def flags_of(cohorts: Sequence[CohortSummary]) -> list[Code]:
    """Inputs that differ between hosts change no comparison on one, so that is said apart."""
    codes = {code: None for cohort in cohorts for code in cohort.flags}
    return [code for code in codes if code != "suspect-workload"]


def common_flags(rows: Sequence[Collection[Code]]) -> dict[Code, int]:
    """Those of nearly every row, which are said once, with the number of rows that have each."""
    counts = Counter(code for codes in rows for code in codes)
    least = max(2, _NEARLY_EVERY * len(rows))
    return {code: count for code, count in counts.items() if count >= least}
