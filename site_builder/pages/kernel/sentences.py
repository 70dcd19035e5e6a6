"""The sentence that answers: who is fastest, by how much, and how sure that is.

It words the verdicts and the scoreboard's counts. Only a clear, undoubted lead is "fastest".
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from site_builder import words
from site_builder.analysis.cohorts.verdicts import STATUS_WORDS
from site_builder.analysis.scoreboard.leads import Leads, leads
from site_builder.analysis.scoreboard.overall import Ranking
from site_builder.analysis.summaries import CohortSummary, count_of, each_of
from site_builder.model import WRONG_OUTPUT, Metric
from site_builder.pages.findings import LONGEST_NAME, NO_ERROR_BARS, behind_the_count
from site_builder.pages.kernel.labels import readable, spelled
from site_builder.pages.kernel.notices import title_of
from site_builder.units import amount, counted, listed, shortened

_MOST_NAMED = 3

# Names some of a table's workloads: `n = 256 and 1,024`, or `7 sizes`.
Where = Callable[[Sequence[CohortSummary]], str]


class Sentence(NamedTuple):
    head: str
    # What follows the head, with its own punctuation.
    rest: str
    # For one cell of a table.
    brief: str
    # Wrong output and failures.
    trouble: str = ""
    # What keeps the winner that `brief` names from being sure.
    doubt: str = ""
    # The workloads that bear its head out, if not all do.
    evidence: Sequence[CohortSummary] = ()


_NO_WINNER = "No clear winner"
_AS_REPORTED = "as reported"
_SET_UP = Sentence(
    f"This is a {words.SETUP_COST}", f": it is {words.PAID_ONCE}, and is not ranked.", "Not ranked"
)


def of_one(cohort: CohortSummary, verdict: str) -> Sentence:
    """`verdict` is the cohort's own sentence, which says why it has no winner."""
    if cohort.verdict == "setup":
        return _SET_UP
    if not cohort.leaders:
        return Sentence(verdict.removesuffix("."), ".", verdict.removesuffix("."))
    trouble = _trouble([cohort], lambda _: "")
    if cohort.verdict == "alone":
        return _alone([cohort])._replace(trouble=trouble)
    sentence = _sole_lead(cohort) if cohort.has_sole_leader else _level(cohort)
    return sentence._replace(trouble=trouble)


def of_many(
    cohorts: Sequence[CohortSummary], ranking: Ranking | None, noun: str, where: Where
) -> Sentence:
    """The cohorts share a host, a protocol and a metric. `noun` is what each is called."""
    if cohorts[0].metric.role == "setup":
        return _SET_UP
    tally = leads(cohorts)
    if tally.ahead:
        sentence = _by_wins(cohorts, tally, _out_of(cohorts, ranking, noun), where)
    elif tally.ties:
        rest = f": the best are too close to tell apart at {where(_tied(cohorts))}."
        sentence = Sentence(_NO_WINNER, rest, _NO_WINNER, evidence=_tied(cohorts))
    elif any(cohort.leaders for cohort in cohorts):
        sentence = _alone(cohorts)
    else:
        sentence = Sentence(
            f"No result at any of {counted(count_of(cohorts), noun)}", ".", "No result"
        )
    return sentence._replace(trouble=_trouble(cohorts, lambda some: f" at {where(some)}"))


def of_contest(cohorts: Sequence[CohortSummary], ranking: Ranking) -> Sentence:
    """Among many entries no one wins most workloads, so it is the ranking that answers."""
    entries = counted(len(ranking.rows), "entry", "entries")
    over = f"over {counted(ranking.shared, 'workload')}"
    names = [row.implementation for row in ranking.leaders]
    if len(names) > 1:
        rest = f": {_names(names)} cannot be told apart {over}."
        sentence = Sentence(f"{_NO_WINNER} among {entries}", rest, _NO_WINNER)
    else:
        head = f"{_names(names)} is first of {entries}"
        rest = f" {over}{_on_average(ranking, cohorts[0].metric)}."
        won = [cohort for cohort in cohorts if set(cohort.leaders) == set(names)]
        sentence = Sentence(head, rest, _names(names), evidence=won)
    if any(cohort.verdict == "reported" for cohort in cohorts):
        sentence = sentence._replace(rest=f"{sentence.rest} {NO_ERROR_BARS}")
    if doubted := [row.implementation for row in ranking.leaders if row.doubts]:
        sentence = sentence._replace(
            rest=f"{sentence.rest} The results of {_names(doubted)} {words.IN_DOUBT}."
        )
    return sentence._replace(trouble=_trouble(cohorts, lambda some: ""))


def of_ranking(ranking: Ranking, metric: Metric) -> str:
    """`Triton is first, 1.33× faster than eager on average`."""
    names = [row.implementation for row in ranking.leaders]
    if not names:
        return "too few workloads in common for a rank"
    if len(names) > 1:
        return f"{_names(names)} cannot be told apart"
    return f"{_names(names)} is first{_on_average(ranking, metric)}"


def where_along(axis: str | None, cohorts: Sequence[CohortSummary]) -> str:
    """Never "from 256 to 4,096", which would claim what lies between."""
    if not axis or count_of(cohorts) > _MOST_NAMED:
        return counted(count_of(cohorts), "size" if axis else "workload")
    sizes = sorted(float(dict(cohort.parameters)[axis]) for cohort in each_of(cohorts))
    return f"{shortened(axis, 40)} = {listed([readable(spelled(size)) for size in sizes])}"


def _sole_lead(cohort: CohortSummary) -> Sentence:
    best, rival = (_names([outcome.name]) for outcome in cohort.outcomes[:2])
    metric, gain = cohort.metric, cohort.lead or 1
    margin = words.against(gain, rival, metric)
    if _is_doubted(cohort):
        doubt = "gave wrong output" if cohort.outcomes[0].is_wrong else f"that {words.IN_DOUBT}"
        head = f"{best} has {_extreme(metric)}, but {doubt}"
        return Sentence(head, f": {margin}.", best, doubt=words.IN_DOUBT)
    if cohort.verdict != "clear":
        head = f"{best} has {_extreme(metric, 'reported ')}"
        return Sentence(head, f", {margin}. {NO_ERROR_BARS}", best, doubt=_AS_REPORTED)
    has_third = sum(bool(outcome.value) for outcome in cohort.outcomes) > 2
    rest = ", the next best." if has_third else "."
    return Sentence(words.claim(best, gain, rival, metric), rest, best)


def _level(cohort: CohortSummary) -> Sentence:
    names = _names(cohort.leaders)
    widest = max(own.behind or 1 for own in cohort.outcomes if own.name in cohort.leaders)
    is_close = widest < words.CLOSE
    rest = f": {names} are " + ("level, within 2%." if is_close else "too noisy to tell apart.")
    return Sentence(_NO_WINNER, rest, _NO_WINNER)


def _alone(cohorts: Sequence[CohortSummary]) -> Sentence:
    names = list({name: None for cohort in cohorts for name in cohort.leaders})
    if len(names) > 1:
        rest = f": {_names(names)} never have a result on the same workload."
        return Sentence("Nothing can be compared", rest, "No rivals")
    name = _names(names)
    tried = {own.name for cohort in cohorts for own in cohort.outcomes}
    tried |= {own.name for cohort in cohorts for own in cohort.absences}
    metric = cohorts[0].metric
    timed = [cohort for cohort in cohorts if cohort.leaders]
    values = [value for cohort in timed for value in cohort.outcomes[0].values]
    ends = dict.fromkeys(amount(pick(values), metric.unit) for pick in (min, max))
    head = f"Only {name} has a result" if len(tried) > 1 else words.only_timed(name, metric)
    return Sentence(head, f": {' to '.join(ends)}.", f"Only {name}", evidence=timed)


def _by_wins(cohorts: Sequence[CohortSummary], tally: Leads, out_of: str, where: Where) -> Sentence:
    # Code that gave wrong output comes after all that did not.
    names = sorted((name for name, _ in tally.ahead), key=lambda name: name in tally.wrong)
    won: dict[str, list[CohortSummary]] = {name: [] for name in names}
    for cohort in cohorts:
        if cohort.has_sole_leader:
            won[cohort.outcomes[0].implementation].append(cohort)
    doubt = ""
    if 2 * tally.ties > tally.contested:
        head = brief = f"{_NO_WINNER} at {tally.ties:,} of {out_of}"
        rest = [".", *_other_wins(won, where)]
        evidence = _tied(cohorts)
    else:
        first, metric = names[0], cohorts[0].metric
        firsts, share = won.pop(first), f"at {dict(tally.ahead)[first]:,} of {out_of}"
        head, brief = f"{_names([first])} {_verb(firsts)} {share}", f"{_names([first])}, {share}"
        gaps = [gap for cohort in firsts for gap in cohort.outcomes[1].gaps]
        margins = words.compared_range(gaps, metric)
        rest = [f", {margins} than the next best.", *_other_wins(won, where)]
        rest += [f"{_NO_WINNER} at {where(_tied(cohorts))}."] if tally.ties else []
        rest += behind_the_count(first, tally)
        doubt, evidence = _doubt_of(firsts), firsts
        if first in tally.wrong:
            head, rest[0] = f"{head}, but gave wrong output", "."
    if doubted := [cohort for cohort in cohorts if cohort.has_sole_leader and _is_doubted(cohort)]:
        rest.append(_doubt_at(doubted, where))
    if tally.without_interval:
        rest.append(NO_ERROR_BARS)
    return Sentence(head, " ".join(rest), brief, doubt=doubt, evidence=evidence)


def _other_wins(won: dict[str, list[CohortSummary]], where: Where) -> Iterator[str]:
    for name, cohorts in list(won.items())[:_MOST_NAMED]:
        metric = cohorts[0].metric
        unsure = "is lowest" if metric.better == "lower" else "is highest"
        verb = words.is_best(metric) if all(map(is_sure, cohorts)) else unsure
        yield f"{_names([name])} {verb} at {where(cohorts)}."
    if more := [cohort for cohorts in list(won.values())[_MOST_NAMED:] for cohort in cohorts]:
        yield f"Others lead at {where(more)}."


def is_sure(cohort: CohortSummary) -> bool:
    """Whether its leader may be called fastest."""
    return cohort.verdict == "clear" and not _is_doubted(cohort)


def _doubt_of(won: Sequence[CohortSummary]) -> str:
    if any(map(_is_doubted, won)):
        return words.IN_DOUBT
    return "" if all(map(is_sure, won)) else _AS_REPORTED


def _doubt_at(cohorts: Sequence[CohortSummary], where: Where) -> str:
    codes = {code for cohort in cohorts for own in cohort.outcomes[:2] for code in own.doubts}
    codes |= {code for cohort in cohorts if cohort.is_undermined for code in cohort.doubts}
    if codes == {"unrepeatable"}:
        return f"At {where(cohorts)} the lead did not hold in every rerun."
    why = "; ".join(title_of(code) for code in sorted(codes))
    return f"The lead {words.IN_DOUBT} at {where(cohorts)} ({why})."


def _verb(won: Sequence[CohortSummary]) -> str:
    metric = won[0].metric
    if any(cohort.verdict != "clear" for cohort in won):
        return f"has {_extreme(metric, 'reported ')}"
    return words.is_best(metric) if all(map(is_sure, won)) else f"has {_extreme(metric)}"


def _out_of(cohorts: Sequence[CohortSummary], ranking: Ranking | None, noun: str) -> str:
    """As the ranking counts them: a workload that only one tried was no contest."""
    if ranking and ranking.workloads < count_of(cohorts):
        return counted(ranking.workloads, f"compared {noun}")
    return counted(count_of(cohorts), noun)


def _trouble(cohorts: Sequence[CohortSummary], at: Where) -> str:
    wrong: dict[str, list[CohortSummary]] = {}
    failed: dict[str, list[CohortSummary]] = {}
    elsewhere: dict[str, None] = {}
    statuses = set()
    for cohort in cohorts:
        for own in cohort.outcomes:
            if own.status in WRONG_OUTPUT:
                wrong.setdefault(own.name, []).append(cohort)
            elif own.kind == "failed":
                failed.setdefault(own.name, []).append(cohort)
                statuses.add(STATUS_WORDS[own.status])
            elif own.is_wrong:
                elsewhere[own.name] = None
    told = []
    if wrong:
        told.append(f"{_names(list(wrong))} gave wrong output{at(_any_of(wrong))}.")
    if others := [name for name in elsewhere if name not in wrong]:
        told.append(f"{_names(others)} gave wrong output on another workload.")
    if failed:
        why = listed(sorted(statuses - {"failed"}))
        told.append(f"{_names(list(failed))} failed{at(_any_of(failed))}{why and f' ({why})'}.")
    return " ".join(told)


def _any_of(by_name: dict[str, list[CohortSummary]]) -> list[CohortSummary]:
    return list({cohort.id: cohort for some in by_name.values() for cohort in some}.values())


def _tied(cohorts: Sequence[CohortSummary]) -> list[CohortSummary]:
    return [cohort for cohort in cohorts if len(cohort.leaders) > 1]


def _is_doubted(cohort: CohortSummary) -> bool:
    best, rival = cohort.outcomes[:1], cohort.outcomes[1:2]
    is_doubted = any(own.doubted for own in best) or any(own.doubts_a_rival for own in rival)
    return cohort.is_undermined or is_doubted


def _on_average(ranking: Ranking, metric: Metric) -> str:
    if not ranking.margin:
        return ""
    rival = _names([ranking.rows[1].implementation])
    return f", {words.against(ranking.margin, rival, metric)} on average"


def _extreme(metric: Metric, qualifier: str = "") -> str:
    quantity = "time" if metric.unit == "ns" else metric.name
    return f"the {'lowest' if metric.better == 'lower' else 'highest'} {qualifier}{quantity}"


def _names(names: Sequence[str]) -> str:
    return listed([shortened(name, LONGEST_NAME) for name in names], _MOST_NAMED)
