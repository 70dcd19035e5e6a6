"""What "ahead" means in one cohort. Every page, badge and export takes it from here."""

from typing import Literal

from site_builder.analysis.results import Cohort, Result
from site_builder.published.warning import Code
from site_builder.words import CLOSE

# "best" is alone at the front, by 2% or more and beyond any interval.
# "near" is within 2% of another at the front, which a rerun could reverse.
Place = Literal["best", "tie", "near", "behind", "alone", "unranked"]


def places(cohort: Cohort) -> list[Place]:
    """One for each of the cohort's contenders."""
    contenders, leaders = cohort.contenders, cohort.verdict.leaders
    if len(contenders) < 2 or not leaders:
        return ["alone" if leaders else "unranked"] * len(contenders)
    tied = {result.id for result in leaders} if len(leaders) > 1 else ()

    def place_of(result: Result) -> Place:
        if result.id in tied:
            return "tie"
        return "near" if (result.behind or 1) < CLOSE else "behind"

    first, *rest = map(place_of, contenders)
    leads_alone = first == "near" and rest[0] == "behind"
    return ["best" if leads_alone else first, *rest]


def at_the_front(cohort: Cohort) -> list[Result]:
    """The leaders, and any within 2% of them."""
    placed = zip(cohort.contenders, places(cohort), strict=True)
    return [result for result, place in placed if place not in ("behind", "unranked")]


def doubts(result: Result) -> tuple[Code, ...]:
    return tuple([warning.code for warning in result.warnings if warning.severity == "serious"])
