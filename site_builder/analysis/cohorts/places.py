"""A cohort's places, as `placing` gave them."""

from site_builder.analysis.results import Cohort, Place, Result
from site_builder.published.warning import Code


def places(cohort: Cohort) -> list[Place]:
    """One for each of the cohort's contenders."""
    return [result.place for result in cohort.contenders]


def at_the_front(cohort: Cohort) -> list[Result]:
    """The leaders, and any within 2% of them."""
    return [result for result in cohort.contenders if result.place not in ("behind", "unranked")]


def doubts(result: Result) -> tuple[Code, ...]:
    return tuple([warning.code for warning in result.warnings if warning.severity == "serious"])
